"""Keeps a game and a fight in step. Whenever either changes it compares the two whole, so nothing missed matters."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from secrets import randbits

from destrier_client import Change, Destrier, Mismatch, Problem, StatusChange
from destrier_client.requests import PASSING, backoff
from destrier_client.service import parse_link
from destrier_client.shapes import Json
from destrier_planarally import marks, turns
from destrier_planarally.chat import NOTICE_SECONDS, Chat
from destrier_planarally.game import Account, Game, LinkError, Lost, join
from destrier_planarally.layout import Layout, layout_of
from destrier_planarally.pairing import pair
from destrier_planarally.scene import Scene
from destrier_planarally.shapes import Shape
from destrier_planarally.tokens import Tokens
from destrier_planarally.walls import Walls
from destrier_planarally.welding import welded

Report = Callable[[str], None]
_PAUSE = 0.05
"""Between passes, in seconds. A drag sends an event for every frame."""
_PARTING = 5


async def link(account: Account, gm_link: str, report: Report, floor: str | None = None) -> None:
    """Run until cancelled, through outages of either side. `report` takes lines for the GM's eyes alone."""
    url, id, token = parse_link(gm_link)
    async with Destrier(url, token) as service:
        await _Bridge(service, id, report, floor).run(account)


class _Bridge:
    def __init__(self, service: Destrier, id: str, report: Report, floor: str | None) -> None:
        self._service, self._report, self._floor = service, report, floor
        self._fight, self._table = service.encounter(id), service.encounter(id, seat="spectator")
        self._stirred, self._chat = asyncio.Event(), Chat()
        self._ruleset: Json = {}
        self._cards: tuple[str, dict[str, Json]] = "", {}
        self._location: Json = {}
        self._paired: dict[str, str] = {}
        self._notes: list[str] = []
        self._layout: Layout | None = None
        self._ended: Problem | None = None
        self._undone = False
        """Whether the GM's last word was an undo, with nothing done in PlanarAlly since."""
        self._last_edit: tuple[str, Json] | None = None
        """The last change of walls, and the hash of the commit that it followed. If refused, it waits for another."""
        self._narrated = 0
        self._outrun = ""
        """The hash of a commit that is known not to be the newest."""
        self._start_afresh()

    def _start_afresh(self) -> None:
        """Forget where tokens and doors were left, so that none counts as moved and all follow the fight."""
        self._tokens = Tokens()
        self._walls = Walls(partial(welded, self._service, self._fight.id, self._ruleset))

    async def run(self, account: Account) -> None:
        await self._follow_fight()
        failures, number = count(), randbits(30)
        while True:
            try:
                async with join(account, self._stirred.set, number) as game:
                    self._location, failures = self._location or game.board.location, count()
                    self._report(f"Linked {account.room} to {self._fight.state['name']}.")
                    await self._serve(game)
            except Lost as cause:
                if not self._location:
                    raise LinkError(f"no answer from PlanarAlly at {account.origin}: {cause}") from None
                if not (failed := next(failures)):
                    self._report(f"Lost PlanarAlly ({cause}). Trying again.")
                await asyncio.sleep(backoff(failed))

    async def _follow_fight(self) -> None:
        if (await self._fight.connect()).seat != "gm":
            raise LinkError("this takes the GM's link, and that is another seat's")
        await self._table.connect(text=True)
        self._narrated = self._table.seq
        self._table.on(Change, self._narrate)
        self._ruleset = await self._fight.ruleset()
        self._fight.on(Mismatch, lambda found: self._report(f"A die failed its check: {found.reason}"))
        self._fight.on(StatusChange, self._tell_status)
        for seat in (self._fight, self._table):
            seat.on(Change, lambda _: self._stirred.set())
            seat.on(StatusChange, self._note_status)

    def _narrate(self, change: Change) -> None:
        self._narrated = change.seq
        for commit in change.commits:
            self._chat.say(commit.get("text", ""))
            self._undone = commit.get("kind") == "jump" or (self._undone and commit.get("kind") == "aside")

    def _tell_status(self, change: StatusChange) -> None:
        if change.status != "closed":
            self._report("Destrier is back." if change.status == "live" else "Lost Destrier. Trying again.")

    def _note_status(self, change: StatusChange) -> None:
        self._ended = change.problem if change.status == "closed" else self._ended
        self._outrun = ""
        self._stirred.set()

    async def _serve(self, game: Game) -> None:
        self._layout = None
        self._chat.forget_notice()
        try:
            while not self._ended:
                self._stirred.clear()
                await self._try_pass(game)
                await asyncio.sleep(_PAUSE)
                await self._stirred.wait()
            raise self._ended
        except (asyncio.CancelledError, Problem):
            # Figures that nobody keeps up would mislead.
            with suppress(Lost, TimeoutError):
                async with asyncio.timeout(_PARTING):
                    await game.catch_up()
                    await marks.clear(game)
            raise

    async def _try_pass(self, game: Game) -> None:
        await game.catch_up()
        await self._chat.flush(game)
        if not (self._is_current() and game.board.loaded and (scene := self._scene(game))):
            return
        try:
            await marks.hide(scene)
            if await self._play(scene):
                self._stirred.set()
            else:
                await self._show(scene)
        except Problem as problem:
            if problem.status not in PASSING:
                raise
            self._stirred.set()

    def _is_current(self) -> bool:
        """Whether both seats have the newest commit that the bridge knows of."""
        fight, table = self._fight, self._table
        live = fight.status == table.status == "live"
        return live and fight.hash == table.hash != self._outrun and table.seq == self._narrated

    def _scene(self, game: Game) -> Scene | None:
        board, state = game.board, self._fight.state
        if board.location["id"] != self._location["id"]:
            self._layout = None
            self._note([f"Waiting until this account is back in the location {self._location['name']}."])
            return None
        floor = self._floor or board.floors[min(board.floors)]
        if floor not in board.floors.values():
            raise LinkError(f"there is no floor {floor!r}, only {', '.join(map(repr, board.floors.values()))}")
        shapes = [shape for shape in board.shapes.values() if shape.floor == floor]
        tokens, notes = pair(board, shapes, state, self._paired)
        self._paired = {id: token.uuid for id, token in tokens.items()}
        if (layout := layout_of(board, self._ruleset["grid"], shapes)) != self._layout:
            self._layout = layout
            self._start_afresh()
        self._note([*notes, *self._walls.notes(), *([layout.warning] if layout.warning else [])])
        return Scene(game, floor, shapes, layout, tokens, state, self._table.state, self._fight.seq, self._fight.hash)

    def _note(self, notes: list[str]) -> None:
        """Report each once, for as long as it holds."""
        known, self._notes = set(self._notes), notes
        for note in notes:
            if note not in known:
                self._report(note)

    async def _play(self, scene: Scene) -> bool:
        """Send the first thing that was done in PlanarAlly and is not in the fight, if there is one."""
        drag, board = self._tokens.next_drag(scene), scene.game.board
        if await self._lay_walls(scene, pressing=drag is not None):
            return True
        if drag:
            if await self._send(scene, drag.command, drag.token, drag.seat, insistent=drag.insistent):
                self._tokens.settle(drag)
            return True
        passed, board.passed, actor = board.passed, None, scene.state["turn"]
        if actor and actor in scene.tokens and scene.tokens[actor].uuid == passed:
            await self._send(scene, {"type": "end_turn", "actor": actor}, scene.tokens[actor])
            return True
        return False

    async def _lay_walls(self, scene: Scene, *, pressing: bool) -> bool:
        """Send any change of walls. After an undo that waits until play goes on, or the GM could not undo past it."""
        if not scene.tokens:
            return False  # This may be the wrong location.
        self._undone &= not (await self._walls.survey(scene) or pressing)
        command = None if self._undone else self._walls.edit(scene)
        if not command or self._last_edit == (scene.hash, command):
            return False
        await self._send(scene, command, self._walls.shape_of(command) or next(iter(scene.tokens.values())))
        self._last_edit = scene.hash, command
        return True

    async def _send(
        self, scene: Scene, command: Json, shape: Shape, seat: str | None = None, *, insistent: bool = False
    ) -> bool:
        """Send a command, and return False if it was stale.

        Only a player's refusal is safe to say in the chat. Any other is shown to the DMs, at the shape.
        """
        sender = self._service.encounter(self._fight.id, seat=seat) if seat else self._fight
        try:
            await sender.send(command | {"expect": scene.seq})
            self._outrun = scene.hash
        except Problem as problem:
            if problem.code == "stale":
                self._outrun = scene.hash
                return False
            if insistent and problem.code == "refused":
                return await self._send(scene, command | {"force": True}, shape)
            self._report(f"Refused: {problem.detail}")
            if seat and problem.status not in PASSING:
                self._chat.say(problem.detail)
            else:
                await self._chat.tell_dms(scene.game, shape, problem.detail)
                asyncio.get_running_loop().call_later(NOTICE_SECONDS + _PAUSE, self._stirred.set)
        return True

    async def _show(self, scene: Scene) -> None:
        await self._tokens.follow(scene)
        await marks.reveal(scene)
        await self._walls.follow(scene)
        await turns.show(scene)
        if self._cards[0] != scene.hash:
            self._cards = scene.hash, (await self._table.cards())["cards"]
        await marks.draw(scene, self._cards[1], self._ruleset["out"])
