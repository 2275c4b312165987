"""Keeps tokens and combatants in the same places: reads drags, and puts tokens where the fight has them."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import dist

from destrier_client.shapes import Combatant, Json, State
from destrier_planarally import marks
from destrier_planarally.layout import Cell
from destrier_planarally.pairing import player_of
from destrier_planarally.scene import Scene
from destrier_planarally.shapes import Point, Shape

_SLACK = 0.5
"""In pixels."""
_SADDLE = 0.2
"""How far a rider sits from his mount's centre, in cells, so that each can be seen and picked up."""


@dataclass(frozen=True)
class Drag:
    token: Shape
    combatant: str
    command: Json
    seat: str | None = None
    """The player whose move it is. PlanarAlly does not say who made a drag."""
    insistent: bool = False
    """Whether to force it if the rules refuse, as when two who are being laid out change places."""


@dataclass(frozen=True)
class _Record:
    """Where a token was left, and the cell that its combatant then had. A token that is elsewhere has been dragged."""

    centre: Point
    extent: Point
    at: Cell | None
    riding: str | None


class Tokens:
    def __init__(self) -> None:
        self._records: dict[tuple[str, str], _Record] = {}

    def next_drag(self, scene: Scene) -> Drag | None:
        """One to a free cell comes first, since it may make room for the others."""
        taken = {_at(combatant) for combatant in scene.state["combatants"].values()}
        return min(self._drags(scene), key=lambda drag: scene.layout.cell_under(drag.token) in taken, default=None)

    def _drags(self, scene: Scene) -> Iterator[Drag]:
        for id, token in scene.tokens.items():
            combatant, cell = scene.state["combatants"][id], scene.layout.cell_under(token)
            if cell == _at(combatant):
                continue
            record = self._records.get((id, token.uuid))
            if record is None:
                # Until the fight begins, a token that is new to the bridge says where its combatant stands.
                laying = scene.state["status"] == "setup" or not combatant["at"]
                if laying and combatant["riding"] not in scene.tokens:
                    yield Drag(token, id, {"type": "place", "target": id, "at": cell}, insistent=True)
            elif (record.at, record.extent) == (_at(combatant), token.extent) and _apart(record.centre, token.centre):
                yield _drag(scene, token, combatant, cell)

    def settle(self, drag: Drag) -> None:
        """The drag has had its answer, so from now on the token follows the fight."""
        self._records[drag.combatant, drag.token.uuid] = _Record(drag.token.centre, drag.token.extent, None, None)

    async def follow(self, scene: Scene) -> None:
        """Move tokens to their combatants. A hidden one's stays, since every browser would be told of the move."""
        before, self._records, moves = self._records, {}, []
        for id, token in scene.tokens.items():
            combatant = scene.state["combatants"][id]
            centre = _spot(scene, token, id) or token.centre
            self._records[id, token.uuid] = _Record(centre, token.extent, _at(combatant), combatant["riding"])
            if _apart(centre, token.centre):
                moves.append((token, centre))
        await marks.move(scene.game, moves)
        for id, token in scene.tokens.items():
            record = before.get((id, token.uuid))
            mount = scene.public["combatants"][id]["riding"] if id in scene.public["combatants"] else None
            if mount and not (record and record.riding == mount):
                top = sum(shape.layer == token.layer for shape in scene.shapes) - 1
                await scene.game.call("Shape.Order.Set", {"uuid": token.uuid, "index": top, "temporary": False})


def _drag(scene: Scene, token: Shape, combatant: Combatant, cell: Cell) -> Drag:
    """A move, or a `place`. That ignores the rules, so in a fight it is only for a token no player may drag."""
    state, id = scene.state, combatant["id"]
    actor = _rider(state, id) or id
    unplayable = actor in state["pairs"] or combatant["visibility"] == "hidden"
    unplaced = state["status"] == "setup" or not combatant["at"]
    if unplaced or (unplayable and not scene.game.board.players_may(token, "movement")):
        return Drag(token, id, {"type": "place", "target": id, "at": cell})
    return Drag(token, id, {"type": "move", "actor": actor, "to": cell}, player_of(state, actor))


def _rider(state: State, id: str) -> str | None:
    pair = state["pairs"].get(id)
    return pair["rider"] if pair and pair["rider"] in pair["aboard"] else None


def _spot(scene: Scene, token: Shape, id: str) -> Point | None:
    combatant = scene.public["combatants"].get(id)
    if not combatant or not (at := _at(combatant)):
        return None
    x, y = scene.layout.spot_for(token, at)
    if (mount := combatant["riding"]) and mount in scene.tokens:
        seat, step = scene.public["pairs"][mount]["aboard"].index(id), _SADDLE * scene.layout.width
        return x + step * (-1) ** seat, y + step * (-1) ** (seat // 2)
    return x, y


def _at(combatant: Combatant) -> Cell | None:
    return (at[0], at[1]) if (at := combatant["at"]) else None


def _apart(a: Point, b: Point) -> bool:
    return dist(a, b) > _SLACK
