"""Says things in PlanarAlly: to everyone in its chat, or to the DMs alone on their layer."""

import re
from collections import deque
from time import monotonic
from uuid import uuid4

from destrier_planarally import marks
from destrier_planarally.game import Game
from destrier_planarally.shapes import Shape

NOTICE_SECONDS = 8
_BACKLOG = 200
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


class Chat:
    def __init__(self) -> None:
        self._unsaid = deque[str](maxlen=_BACKLOG)
        self._notice: tuple[str, float] | None = None

    def say(self, text: str) -> None:
        """Queue a message for `flush`. It is kept through an outage."""
        if text.strip():
            self._unsaid.append(text)

    async def flush(self, game: Game) -> None:
        # Each is taken off before it is sent: a lost answer must not make it be said twice.
        while self._unsaid:
            message = {"id": str(uuid4()), "author": "Destrier", "data": [_literal(self._unsaid.popleft())]}
            await game.call("Chat.Add", message)
        if self._notice and self._notice[1] <= monotonic():
            await self._withdraw(game)

    async def tell_dms(self, game: Game, shape: Shape, text: str) -> None:
        """Show it above a shape until a `flush` finds it old. It is not stored."""
        await self._withdraw(game)
        uuid, (x, y) = str(uuid4()), shape.centre
        notice = marks.text_shape(uuid, text, (x, y - shape.extent[1]), shape.floor, "dm", font_size=20)
        await game.call("Shape.Add", notice | {"temporary": True})
        self._notice = uuid, monotonic() + NOTICE_SECONDS

    def forget_notice(self) -> None:
        """PlanarAlly withdraws it when the connection that made it ends."""
        self._notice = None

    async def _withdraw(self, game: Game) -> None:
        if self._notice:
            (uuid, _), self._notice = self._notice, None
            await game.call("Shapes.Remove", {"uuids": [uuid], "temporary": True})


def _literal(text: str) -> str:
    """Escape the chat's Markdown, and add a space: PlanarAlly's server fetches a message that begins with `http`."""
    return " " + "  \n".join(_PUNCTUATION.sub(r"\\\g<0>", line.strip()) for line in text.splitlines())
