"""Bounds a search that must not miss a way to a cell.

Where there is no way, it would look at everything within the allowance: seconds, for a fast horse. The cell is then
mostly shut in a small pocket, which a short search back from it shows.
"""

from collections.abc import Callable, Iterator
from itertools import chain, islice

from destrier_engine import limits
from destrier_engine.errors import Refusal
from destrier_engine.map.search import PLAIN, N, Toll, Trail, search
from destrier_engine.rules import beelines
from destrier_engine.rules.game import M, S
from destrier_engine.rules.going import Going
from destrier_events.facts import Cell

PATIENCE = 200
"""After so many trails, the search looks for a pocket."""
POCKET = 1_000
"""The most cells that a pocket has."""


def exhaustive(
    trails: Iterator[Trail[N]], going: Going[S, M], cell: Cell, may_pass: Callable[[Cell], bool]
) -> Iterator[Trail[N]]:
    """All the trails that might lead to the cell, or a refusal if they are too many."""
    yield from islice(trails, PATIENCE)
    if (further := next(trails, None)) and not _is_shut_in(going, cell, may_pass):
        yield from islice(chain([further], trails), limits.SEARCH - PATIENCE)
        if next(trails, None):
            detail = "That covers too much ground to work out: go part of the way toward it."
            raise Refusal(None, detail, code="too_far")


def _is_shut_in(going: Going[S, M], cell: Cell, may_pass: Callable[[Cell], bool]) -> bool:
    """By walls, solid ground and figures, which stop any mover whatever its length and its jump."""
    grid, ground, start = going.table.grid, going.ground, going.body.at
    assert start is not None

    def toll(here: Cell, before: Cell, _: int) -> Toll | None:
        return PLAIN if may_pass(here) and not (ground and ground.barrier(before, here)) else None

    back = search(cell, grid.moves, toll, POCKET, beelines.ranking(grid, start))
    return not any(trail.node == start or looked_at == POCKET for looked_at, trail in enumerate(back))
