"""What stands in a mover's way, in words for a refusal. Nobody hidden fills a cell, so nobody hidden is named."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice, pairwise, takewhile

from destrier_engine.map import geometry
from destrier_engine.map.search import PLAIN, Toll, search
from destrier_engine.rules import beelines
from destrier_engine.rules.game import M, S
from destrier_engine.rules.going import Going, told
from destrier_events.facts import Cell

SEARCH_LIMIT = 1_000
"""Cells that the search for a way through doors and figures may look at. After that, the straight line is used."""


def on_the_way(going: Going[S, M], to: Cell, allowance: int, may_pass: Callable[[Cell], bool]) -> str:
    """A clause such as ", with Gate in the way" for a move that cannot arrive, or "" if nothing is to blame.

    A door or a figure without which it would arrive comes first, and then whatever is first on the straight line.
    """
    table, start = going.table, going.body.at
    if table.trial or start is None:
        return ""
    line = geometry.line(start, to, hexes=table.grid.shape == "hex")
    cleared = _cleared_way(going, start, to, allowance)
    found = _first(going, cleared, may_pass) or _first(going, line, may_pass) or _rough(going, line)
    return f", with {found} in the way" if found else ""


def _cleared_way(going: Going[S, M], start: Cell, to: Cell, allowance: int) -> list[Cell]:
    """The way that there would be with every door open and nobody about, from its start. Empty if there is none."""
    grid = going.table.grid

    def toll(a: Cell, b: Cell, airborne: int) -> Toll | None:
        found = going.step(a, b, airborne)
        return found if isinstance(found, tuple) else PLAIN if found.kind == "door" else None

    to_go = partial(grid.distance, to)
    trails = islice(search(start, grid.moves, toll, allowance, beelines.ranking(grid, to, to_go)), SEARCH_LIMIT)
    hopeful = takewhile(lambda trail: trail.cost + to_go(trail.node) <= allowance, trails)
    return next(([start, *trail.nodes()] for trail in hopeful if trail.node == to), [])


def _first(going: Going[S, M], way: Sequence[Cell], may_pass: Callable[[Cell], bool]) -> str | None:
    table = going.table
    for (a, b), found in zip(pairwise(way), going.tolls((cell, None) for cell in way), strict=False):
        if a in going.halts:
            near = (other for cell in table.grid.neighbours(a) for other in table.standing_at(cell))
            return next((other.name for other in near if other.side != going.body.side), "a foe")
        if not isinstance(found, tuple):
            return told(found).title
        if not may_pass(b):
            return table.standing_at(b)[0].name
    return None


def _rough(going: Going[S, M], way: Sequence[Cell]) -> str | None:
    ground = going.ground
    met = (area for step in pairwise(way) for area in ground.areas_met(*step)) if ground else ()
    return next((area.title for area in met if (going.passage(area).cost or area.cost) > 1), None)
