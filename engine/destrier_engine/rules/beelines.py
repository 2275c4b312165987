"""The order in which a search heads for a goal, and the way that it would take if nothing were in it.

Most moves that `/actions` tries cross open ground. There the best step depends only on where the goal lies from the
mover, so it is searched for once and remembered.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from itertools import islice
from typing import Any

from destrier_engine.map.grids import Grid
from destrier_engine.map.search import PLAIN, Trail, search
from destrier_events.facts import Cell


def ranking(
    grid: Grid, goal: Cell, to_go: Callable[[Cell], int] | None = None
) -> Callable[[Trail[Cell]], tuple[Any, ...]]:
    """A `rank` for `search`: the shortest way first, and of those the straightest.

    `to_go` estimates the steps that are left, and is the distance to the goal unless it is given.
    """
    estimate, crow_flies = to_go or partial(grid.distance, goal), grid.crow_flies

    def rank(trail: Trail[Cell]) -> tuple[Any, ...]:
        left = estimate(trail.node)
        return trail.cost + left, left, crow_flies(trail.node, goal), trail.cost, trail.node

    return rank


def beeline(grid: Grid, start: Cell, goal: Cell, gap: int, allowance: int) -> list[Cell]:
    """The path across an empty plane to within `gap` of the goal, or as much of it as the allowance covers."""
    path, offset = [], (start[0] - goal[0], start[1] - goal[1])
    for _ in range(min(allowance, grid.distance(start, goal) - gap)):
        offset = _step(grid, offset)
        path.append((goal[0] + offset[0], goal[1] + offset[1]))
    return path


@lru_cache(maxsize=8192)
def _step(grid: Grid, cell: Cell) -> Cell:
    """The next cell on the way to [0, 0]."""
    _, first = islice(search(cell, grid.moves, lambda *_: PLAIN, 1, ranking(grid, (0, 0))), 2)
    return first.node
