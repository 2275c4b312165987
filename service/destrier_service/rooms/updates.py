"""New commits, encoded once for each audience, and the clients that are listening for them."""

from collections.abc import Callable
from functools import cache
from typing import Protocol

import msgspec
from msgspec import Struct
from websockets.frames import Frame, Opcode

from destrier_engine.facade import Appended, Audience, Change, Moment, Seat, Undoing, update
from destrier_service.pictures import Picture
from destrier_service.problems import Problem
from destrier_service.tokens import Credential

Subscription = tuple[Audience, bool]
"""An audience, and whether it wants narration."""

SMALL = 4 * 2**10

_encode = msgspec.json.Encoder().encode


class Outgoing(Struct, frozen=True, gc=False):
    """A message, and the WebSocket frame that holds it."""

    text: bytes
    frame: bytes


def framed(message: bytes) -> Outgoing:
    if len(message) > SMALL:
        return Outgoing(message, Frame(Opcode.TEXT, message).serialize(mask=False))
    return Outgoing(message, _header(len(message)) + message)


@cache
def _header(length: int) -> bytes:
    """A server's frames are not masked, so all of one length begin alike."""
    return Frame(Opcode.TEXT, bytes(length)).serialize(mask=False)[: -length or None]


class Next(Struct, tag="next", tag_field="type"):
    """The newest fight of this one's series. It is null if those that came after have all been deleted."""

    encounter: str | None


def next_fight(id: str | None) -> Outgoing:
    return framed(_encode(Next(id)))


class PictureChanged(Struct, tag="picture", tag_field="type"):
    """The picture is another, lies elsewhere, or is gone."""

    picture: Picture | None


def picture_changed(picture: Picture | None) -> Outgoing:
    return framed(_encode(PictureChanged(picture)))


class EncodedUpdate:
    __slots__ = ("_after", "_before", "_change", "_encoded", "appended", "repeated", "undone")

    def __init__(
        self,
        before: Moment,
        after: Moment,
        appended: Appended,
        *,
        repeated: bool = False,
        undone: Undoing | None = None,
    ) -> None:
        self._before, self._after = before, after
        self._change: Change | None = None
        self._encoded: dict[Subscription, bytes] = {}
        self.appended = appended
        self.repeated = repeated
        """The command had already landed, and these are its commits of that time."""
        self.undone = undone

    def encode(self, subscription: Subscription) -> bytes:
        encoded = self._encoded.get(subscription)
        if encoded is None:
            change = self._change = self._change or Change(self._before, self._after)
            message = update(self._after, self.appended, change, subscription[0], text=subscription[1])
            message.repeated, message.undone = self.repeated, self.undone
            encoded = self._encoded[subscription] = _encode(message)
        return encoded


class Listener(Protocol):
    """A connection to a room."""

    credential: Credential
    seat: Seat
    subscription: Subscription

    push: Callable[[Outgoing], None]
    """Sends a message without waiting, or drops a client that has stopped reading."""

    def close(self, code: int, problem: Problem) -> None: ...
