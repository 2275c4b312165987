"""Where Destrier puts a figure itself: at set-up, after a fall, and when the ground changes under it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, takewhile
from typing import Any

from destrier_engine import limits
from destrier_engine.errors import Refusal
from destrier_engine.map.grids import Grid
from destrier_engine.map.ground import Ground
from destrier_engine.map.search import PLAIN, search
from destrier_engine.rules.figures import Mount, Person
from destrier_engine.rules.game import M, S
from destrier_engine.rules.table import Table
from destrier_events.facts import Cell

ASIDE = 150
"""How many of the nearest cells are tried for someone who falls or makes way."""


def around(grid: Grid, ground: Ground | None, centre: Cell) -> Iterator[Cell]:
    """The cells that can be walked to from `centre`, nearest first. Nobody is put into an obstacle or past one."""
    if ground is None:
        return grid.outwards(centre)

    def is_open(a: Cell, b: Cell) -> bool:
        crossed = ground.crossed(a, b)
        return isinstance(crossed, tuple) and all(area.kind != "obstacle" for area in crossed)

    trails = search(
        centre,
        grid.moves,
        lambda a, b, _: PLAIN if is_open(a, b) else None,
        limits.PATH,
        lambda trail: (trail.cost, grid.crow_flies(centre, trail.node), trail.node[::-1]),
    )
    return (trail.node for trail in trails)


def nearest(table: Table[S, M, Any], centre: Cell, suits: Callable[[Cell], bool]) -> Cell:
    """The nearest cell that suits, with no wall between, and no hazard if that can be helped. Failing all, `centre`."""
    ground = table.ground
    if ground is None:
        return next(filter(suits, table.grid.outwards(centre)))
    near = islice(around(table.grid, ground, centre), ASIDE)
    cells = (cell for cell in near if suits(cell) and not ground.wall_between(centre, cell, windows=True))
    first = next(cells, centre)
    steps = table.grid.distance(centre, first)
    as_near = [first, *takewhile(lambda cell: table.grid.distance(centre, cell) == steps, cells)]
    return min(as_near, key=lambda cell: any(area.kind == "hazard" for area in ground.areas_at(cell)))


def beside(table: Table[S, M, Any], body: Person[S, M] | Mount[S, M], at: Cell) -> Cell:
    """Where someone lands who gets off at `at`: the nearest free cell that `body` does not fill."""
    return nearest(table, at, lambda cell: cell not in body.cells and table.free(cell))


def facings_from(grid: Grid, facing: str | None) -> Sequence[str | None]:
    """This facing and then, where it decides what a mount fills, the others by how far they are from it."""
    if facing not in grid.facings or len(grid.mount_body) == 1:
        return [facing]
    return sorted(grid.facings, key=lambda other: abs(grid.notches(facing or other, other)))


def misplaced(table: Table[S, M, Any]) -> list[Person[S, M] | Mount[S, M]]:
    """Who is in solid ground, beyond the edge or across a wall, hidden or not. On a trusted map, nobody."""
    ground = table.ground
    if ground is None or not table.mapped:
        return []
    bodies = [table.figure(id) for id, facts in table.state.combatants.items() if not facts.riding]
    return [body for body in bodies if ground.misfit(body.cells)]


def clear_of_terrain(table: Table[S, M, Any]) -> None:
    """Put whoever is misplaced on the nearest free place, unhurt, and on his own side of the walls if there is one."""
    for body in misplaced(table):
        at, facing = _refuge(table, body)
        table.shift(body, at, table.ruleset.book.gm, facing=facing)


def _refuge(table: Table[S, M, Any], body: Person[S, M] | Mount[S, M]) -> tuple[Cell, str | None]:
    grid, ground, mount = table.grid, table.ground, isinstance(body, Mount)
    assert ground is not None and body.at is not None
    start, facings = ground.onto_field(body.at), facings_from(grid, body.facing)

    def places() -> Iterator[tuple[Cell, str | None]]:
        for trail in search(start, grid.moves, lambda _, b, __: PLAIN if ground.on_field(b) else None, limits.PATH):
            cell = trail.node
            if not any(area.kind in ("solid", "obstacle") for area in ground.areas_at(cell)):
                for facing in facings:
                    cells = grid.body(cell, facing, mount=mount)
                    if not ground.misfit(cells) and all(table.free(part, [body]) for part in cells):
                        yield cell, facing
                        break

    near = list(islice(places(), 24))
    if not near:
        raise Refusal(table.ruleset.book.map, f"That would leave {body.name} no room to stand anywhere.")
    return min(
        near,
        key=lambda place: (bool(ground.wall_between(start, place[0], windows=True)), grid.crow_flies(start, place[0])),
    )


def in_the_way(table: Table[S, M, Any], body: Person[S, M] | Mount[S, M], cells: Sequence[Cell]) -> str | None:
    """The name of whoever already stands there. The GM's `force` and a trusted map let figures share a cell."""
    if table.forced or not table.mapped or not body.able or body.facts.visibility == "hidden":
        return None
    return next((other.name for cell in cells for other in table.standing_at(cell) if other is not body), None)


def make_way(table: Table[S, M, Any], body: Person[S, M] | Mount[S, M], toward: Cell | None = None) -> None:
    """A newcomer whose place is taken stands on the nearest that is free, and faces from there `toward` a cell."""
    grid = table.grid

    def facing_at(cell: Cell) -> str | None:
        return grid.bearing(cell, toward, grid.facings) if toward and toward != cell else body.facing

    def fits(cell: Cell) -> bool:
        cells = grid.body(cell, facing_at(cell), mount=isinstance(body, Mount))
        return not in_the_way(table, body, cells) and not (table.ground and table.ground.misfit(cells))

    if body.at and in_the_way(table, body, body.cells):
        at = nearest(table, body.at, fits)
        table.shift(body, at, table.ruleset.book.gm, facing=facing_at(at))


def settle(table: Table[S, M, Any], body: Person[S, M] | Mount[S, M], toward: Cell | None) -> None:
    """A newcomer who is only to be near a cell gives way both to the terrain and to whoever stands there."""
    if table.mapped and table.ground and table.ground.misfit(body.cells):
        at, facing = _refuge(table, body)
        table.shift(body, at, table.ruleset.book.gm, facing=facing)
    make_way(table, body, toward)
