"""Turns a `move` into a route, for figures that may turn freely. What the route costs is the rule set's to charge."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import islice, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

from msgspec import Struct

from destrier_engine import limits
from destrier_engine.errors import Malformed, Refusal
from destrier_engine.inputs.commands import Move
from destrier_engine.inputs.reading import one_of
from destrier_engine.map.ground import Feature
from destrier_engine.map.search import PLAIN, Toll, Trail, search
from destrier_engine.rules import beelines, hindrances, reaching
from destrier_engine.rules.arriving import exhaustive
from destrier_engine.rules.figures import Mount, Person
from destrier_engine.rules.game import M, S
from destrier_engine.rules.going import Going
from destrier_engine.rules.table import Table
from destrier_events.facts import Cell

SEARCH_LIMIT = 4_000
"""Cells that a search for the nearest place may look at. The plane has no edge, so a walled-in goal needs a bound."""


class Route(Struct, frozen=True):
    """A way that is legal, and not yet taken."""

    to: Cell | None
    path: tuple[Cell, ...]
    """The cells entered, in order. Empty on a trusted map, unless the tabletop sent them."""
    cells: int
    """What to charge: how far it goes, plus `rough`. A trusted move that does not say counts as the whole allowance."""
    facing: str | None
    rough: int = 0
    """What rough ground adds."""
    facings: tuple[str, ...] = ()
    """For a mount that turns as it goes, its facing as it enters each cell."""


def facing_of(table: Table[S, M, Any], name: str | None, field: str = "facing") -> str | None:
    """A facing that a user gave. Where facing plays no part, it is kept for the tabletop's sake."""
    return name and one_of(name, table.grid.facings or table.grid.directions, "facing", field)


def plan(
    table: Table[S, M, Any],
    figure: Person[S, M] | Mount[S, M],
    move: Move,
    allowance: int,
    rule: str,
    *,
    through: Callable[[Person[S, M] | Mount[S, M]], bool] | None = None,
    halts: Collection[Cell] = (),
) -> Route:
    """The route of at most `allowance` cells that `move` asks for. It may pass allies, and whom `through` accepts.

    It goes no further than the first of the `halts` that it enters.
    """
    if (move.to is not None) + (move.toward is not None) + bool(move.path) > 1:
        raise Malformed("to", "give one of to, toward and path")
    body, facing = figure.body, facing_of(table, move.facing)
    if not table.mapped or body.at is None:
        return _trusted(table, body, move, allowance, facing)
    going, may_pass = Going(table, body, halts), passing(table, figure, through)
    if table.forced and move.toward is None:
        allowance = limits.PATH
    if move.path:
        path = _followed(table, body.at, move.path, may_pass)
        if halt := next(filter(going.halts.__contains__, path[:-1]), None):
            raise Refusal(
                rule, f"{body.name} must stop on coming to {list(halt)}: end there, or go round.", field="path"
            )
    elif move.to is not None or move.toward is not None:
        path = _found(going, body.at, move, allowance, rule, may_pass)
    elif facing and facing != body.facing:
        check_distance(table, move, 0, 0)
        return Route(body.at, (), 0, facing)
    else:
        raise Malformed("to", "say where, with to, toward or path: only a trusted map takes a bare distance")
    if not path:
        raise Refusal(table.ruleset.book.map, f"{body.name} is already there, or can get no nearer.")
    cost = sum(going.check([(cell, None) for cell in (body.at, *path)])) if going.ground else len(path)
    if cost > allowance:
        raise Refusal(rule, f"That is too far for {body.name} in one move: go part of the way toward it.")
    _check_free(table, body, path[-1])
    if move.distance is not None:
        check_distance(table, move, len(path), cost)
    if table.grid.facings and not facing:
        facing = table.grid.bearing((body.at, *path)[-2], path[-1], table.grid.facings)
    going.announce(path)
    return Route(path[-1], tuple(path), cost, facing, cost - len(path))


def check_distance(table: Table[S, M, Any], move: Move, cells: int, cost: int) -> None:
    """An enforced map measures the way itself. A tabletop may still say how far it is, with or without rough ground."""
    size, unit = table.grid.size, table.grid.unit
    if move.distance is not None and move.toward is not None:
        table.reject("distance", "toward goes as far as it can: leave this out, or give to", table.ruleset.book.map)
    elif move.distance is not None and -(-move.distance // size) not in (cells, cost):
        why = f"that way is {cells * size} {unit}, and the map is enforced: leave this out, or give that"
        table.reject("distance", why, table.ruleset.book.map)


def reach(
    table: Table[S, M, Any],
    figure: Person[S, M] | Mount[S, M],
    allowance: int,
    *,
    through: Callable[[Person[S, M] | Mount[S, M]], bool] | None = None,
    halts: Collection[Cell] = (),
) -> set[Cell]:
    """Every cell to which `plan` has a route."""
    body = figure.body
    assert body.at is not None
    moves = [(_Walking(cell), 1, 0) for cell in table.grid.neighbours((0, 0))]
    going, may_pass = Going(table, body, halts), passing(table, figure, through)
    return reaching.ends(going, _Walking(body.at), lambda _: moves, allowance, may_pass) - {body.at}


class _Walking(NamedTuple):
    at: Cell
    facing: None = None


def cut_short(table: Table[S, M, Any], figure: Person[S, M] | Mount[S, M], route: Route, allowance: int) -> Route:
    """As much of a route as a smaller allowance covers, up to a place where it can stop."""
    path, cost, _ = Going(table, figure).along(route.path, allowance)
    return Route(path[-1] if path else figure.at, path, cost, route.facing, cost - len(path))


def travel(
    table: Table[S, M, Any],
    figure: Person[S, M] | Mount[S, M],
    route: Route,
    rule: str,
    checks: Sequence[tuple[int, Callable[[], bool]]] = (),
) -> Route:
    """Take a route, and make each crossing's `attempt` on the way. Returns the route, or the part that was taken.

    `checks` are whatever else may stop the mover, such as a blow: each is made after so many steps, as an attempt is.
    """
    body, path, taken = figure.body, route.path, 0
    crossings = Going(table, body).crossings(path) if table.state.terrain and table.mapped else ()
    if not (body.at and (crossings or checks)):
        _shift(table, body, route, rule)
        return route
    going = Going(table, body)
    costs = [found[0] for found in going.tolls((cell, None) for cell in (body.at, *path)) if isinstance(found, tuple)]

    def part(start: int, end: int) -> Route:
        facing = route.facings[end - 1] if route.facings and 0 < end < len(path) else route.facing
        cost = sum(costs[start:end])
        return Route(path[end - 1] if end else body.at, path[start:end], cost, facing, cost - end + start)

    attempts: list[tuple[int, Callable[[], bool]]] = [
        (each.step, partial(test, table, body, each)) for each in crossings if (test := each.passage.attempt)
    ]
    for step, goes_on in sorted([*attempts, *checks], key=itemgetter(0)):
        stops = (n for n in range(step, taken, -1) if going.fits(path[n - 1], part(0, n).facing))
        if (brink := next(stops, taken)) > taken:
            _shift(table, body, part(taken, brink), rule)
        taken, at = brink, body.at
        if not goes_on() or not body.able or body.at != at:
            return part(0, taken)
    if taken < len(path):
        _shift(table, body, part(taken, len(path)) if taken else route, rule)
    return route


def _shift(table: Table[S, M, Any], body: Person[S, M] | Mount[S, M], route: Route, rule: str) -> None:
    distance = (route.cells - route.rough) * table.grid.size
    table.shift(body, route.to, rule, facing=route.facing, path=route.path, distance=distance)


def run(
    table: Table[S, M, Any], figure: Person[S, M] | Mount[S, M], heading: str, cells: int, rule: str
) -> Feature | None:
    """Run straight on, past anyone in the way, and stop on the last free cell. Returns the ground that barred the way.

    A trusted map is told only how far.
    """
    body, grid = figure.body, table.grid
    if not table.mapped or body.at is None:
        table.shift(body, body.at, rule, distance=cells * grid.size)
        return None
    facing = heading if heading in grid.facings else body.facing
    path, cost, barrier = Going(table, body).ahead(heading, min(cells, limits.PATH))
    if path and table.ground is None:
        table.shift(body, path[-1], rule, facing=facing, distance=len(path) * grid.size)
    elif path and travel(table, body, Route(path[-1], path, cost, facing, cost - len(path)), rule).path != path:
        return None
    return barrier


def passing(
    table: Table[S, M, Any],
    figure: Person[S, M] | Mount[S, M],
    through: Callable[[Person[S, M] | Mount[S, M]], bool] | None = None,
) -> Callable[[Cell], bool]:
    """Whether the figure may cross a cell: any who stand there are of its side, or may be gone `through`."""
    body, filled = figure.body, table.filled()

    def may_pass(cell: Cell) -> bool:
        return cell not in filled or all(
            other is body or other.side == figure.side or bool(through and through(other))
            for other in table.standing_at(cell)
        )

    return may_pass


def _toll(going: Going[S, M], may_pass: Callable[[Cell], bool]) -> Callable[[Cell, Cell, int], Toll | None]:
    step, halts = going.step, going.halts
    if going.ground is None:
        return lambda a, b, _: PLAIN if may_pass(b) and a not in halts else None
    return lambda a, b, airborne: (
        paid if a not in halts and isinstance(paid := step(a, b, airborne), tuple) and may_pass(b) else None
    )


def _trusted(
    table: Table[S, M, Any], body: Person[S, M] | Mount[S, M], move: Move, allowance: int, facing: str | None
) -> Route:
    if isinstance(move.toward, str):
        table.target(move.toward, "toward")
    to = move.path[-1] if move.path else move.to
    if move.distance is not None:
        cells = -(-move.distance // table.grid.size)
    elif to is not None and body.at is not None:
        cells = sum(table.grid.distance(a, b) for a, b in pairwise((body.at, *(move.path or (to,)))))
    else:
        cells = 0 if facing and to is None and move.toward is None else allowance
    return Route(to or body.at, move.path, cells, facing)


def _followed(
    table: Table[S, M, Any], start: Cell, path: tuple[Cell, ...], may_pass: Callable[[Cell], bool]
) -> list[Cell]:
    steps = list(path[1:] if path[0] == start else path)
    for number, (last, cell) in enumerate(pairwise((start, *steps)), 1):
        if table.grid.distance(last, cell) != 1:
            fault = f"{list(cell)} is not next to {list(last)}"
        elif not (table.forced or may_pass(cell)):
            fault = f"{table.standing_at(cell)[0].name} is in the way at {list(cell)}"
        else:
            continue
        raise Refusal(table.ruleset.book.map, f"Step {number} of the path: {fault}.", field="path")
    return steps


def _found(
    going: Going[S, M], start: Cell, move: Move, allowance: int, rule: str, may_pass: Callable[[Cell], bool]
) -> list[Cell]:
    table, body, grid, to = going.table, going.body, going.table.grid, move.to
    if to is None:
        goal = move.toward
        assert goal is not None
        goals, gap = (table.target(goal, "toward").cells or (start,), 1) if isinstance(goal, str) else ((goal,), 0)
        if going.ground is None and len(goals) == 1:
            line = beelines.beeline(grid, start, goals[0], gap, allowance)
            if line and _is_clear(going, start, line, may_pass):
                return line
        going, to_go = going.toward(goals, gap)
        return _nearest(going, start, goals[0], to_go or straight(table, goals, gap), allowance, may_pass)
    _check_free(table, body, to)
    going.check_end(to)
    if grid.distance(start, to) > allowance:
        raise Refusal(rule, f"That is too far for {body.name} in one move: go part of the way toward it.")

    def arriving(going: Going[S, M]) -> list[Cell] | None:
        trails = search(start, grid.moves, _toll(going, may_pass), allowance, beelines.ranking(grid, to))
        for trail in exhaustive(trails, going, to, may_pass) if going.ground else islice(trails, SEARCH_LIMIT):
            if trail.node == to:
                return trail.nodes()
            if trail.cost + grid.distance(trail.node, to) > allowance:
                break
        return None

    path = going.safest(arriving, list)
    if path is None:
        hindered = hindrances.on_the_way(going, to, allowance, may_pass)
        detail = f"{body.name} has no way to {list(to)} in one move{hindered}: go part of the way toward it."
        raise Refusal(table.ruleset.book.map, detail, field="to")
    return path


def _is_clear(going: Going[S, M], start: Cell, path: list[Cell], may_pass: Callable[[Cell], bool]) -> bool:
    toll = _toll(going, may_pass)
    return all(toll(a, b, 0) for a, b in pairwise((start, *path))) and going.table.free(path[-1], [going.body])


def straight(table: Table[S, M, Any], goals: Sequence[Cell], gap: int) -> Callable[[Cell], int]:
    """The steps still to go on the open plane, to come within `gap` of one of the goals."""
    distance = table.grid.distance
    if len(goals) == 1:
        (only,) = goals
        return lambda cell: max(0, distance(cell, only) - gap)
    return lambda cell: max(0, min([distance(cell, goal) for goal in goals]) - gap)


def _nearest(
    going: Going[S, M],
    start: Cell,
    goal: Cell,
    to_go: Callable[[Cell], int],
    allowance: int,
    may_pass: Callable[[Cell], bool],
) -> list[Cell]:
    """The cheapest path to a cell with nothing to go, or else to the one with least."""
    table, rank = going.table, beelines.ranking(going.table.grid, goal, to_go)
    best, least = Trail(start), to_go(start)
    for trail in islice(search(start, table.grid.moves, _toll(going, may_pass), allowance, rank), SEARCH_LIMIT):
        left = to_go(trail.node)
        if trail.cost + left - allowance >= least:
            break
        if left < least and not trail.airborne and table.free(trail.node, [going.body]):
            best, least = trail, left
        if not least:
            break
    return best.nodes()


def _check_free(table: Table[S, M, Any], body: Person[S, M] | Mount[S, M], cell: Cell) -> None:
    for other in table.standing_at(cell):
        if other is not body:
            raise Refusal(table.ruleset.book.map, f"{other.name} is at {list(cell)}: stop on a free cell.")
