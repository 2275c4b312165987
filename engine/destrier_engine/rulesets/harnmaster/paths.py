"""Finds a mount's way: the engine's search, over square, facing and the count of diagonals."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from destrier_engine.rules import Cell, Going, Toll, Trail, arriving, limits, movement, reaching, search
from . import gaits
from .commands import Gait, Manoeuvre
from .gaits import GRID, Pose

SEARCH_LIMIT = 700
"""Poses that a search may look at if it wants only the nearest place, or is forced and has no edge to stop it."""
DETOUR = 3
"""Among walls, a search gives up once its best hope is this much further from the goal than it has been."""


class Goal(NamedTuple):
    cells: Sequence[Cell]
    gap: int
    """0 to stand on the cell, 1 to stand beside it."""
    facing: str | None
    squares_from: Callable[[Cell], int]
    """How far a cell is from the goal."""
    by_terrain: bool = False
    """`squares_from` goes round the terrain. It is straight on the open plane, or if there is no way."""
    near_enough: int = 0
    """`toward` looks no further once it is within so many squares."""
    direct: bool = False
    """The way round the terrain is, from the start, as short as the straight one."""

    def least_cost(self, pose: Pose, gait: Gait) -> int:
        """The search's estimate of the points still needed. It is a lower bound, unless it goes `by_terrain`."""
        if not self.by_terrain:
            return self._on_the_plain(pose, gait)
        # The guess is high, or the search would try every pose in a ruin. At speed it is higher still, so that a turn
        # is tried before the search has fallen back by a whole DETOUR.
        left = self.squares_from(pose.at)
        return (1 + gaits.QUARTER_TURN[gait] // DETOUR) * left + (
            self._on_the_plain(pose, gait) if self.direct else left
        )

    def _on_the_plain(self, pose: Pose, gait: Gait) -> int:
        costs = []
        for cell in self.cells:
            ahead, right = pose.sees(cell)
            along, across = max(0, abs(ahead) - self.gap), max(0, abs(right) - self.gap)
            if ahead < 0 and along:
                quarters = 1 if across >= along else 2
            else:
                quarters = 1 if across > ahead + self.gap and across else 0
            steps = max(along, across) + (min(along, across) + pose.odd) // 2
            costs.append(steps + quarters * gaits.QUARTER_TURN[gait])
        return min(costs)


class Way(NamedTuple):
    poses: list[Pose]
    """Without the start."""
    short_by: int
    """Squares. 0 if it arrives."""


@cache
def _moves(gait: Gait) -> Callable[[Pose], list[tuple[Pose, int, int]]]:
    ways: tuple[Manoeuvre, ...] = (*gaits.FORWARDS, *gaits.TURNS, *(gaits.WALK_ONLY if gait == "walk" else ()))
    starts = [Pose((0, 0), facing, odd) for facing in GRID.facings for odd in (False, True)]
    at_origin = {pose[1:]: [(pose.after(way), gaits.cost(pose, way, gait), way) for way in ways] for pose in starts}

    def moves(pose: Pose) -> list[tuple[Pose, int, int]]:
        (x, y), facing, odd = pose
        return [
            (Pose((x + dx, y + dy), faces, parity), cost, way != "forward")
            for ((dx, dy), faces, parity), cost, way in at_origin[facing, odd]
        ]

    return moves


def _passing(going: Going[Any, Any]) -> Callable[[Cell], bool]:
    return cache(movement.passing(going.table, going.body))


def _trails(
    going: Going[Any, Any], start: Pose, goal: Goal, gait: Gait, allowance: int, may_pass: Callable[[Cell], bool]
) -> Iterator[Trail[Pose]]:
    def toll(pose: Pose, after: Pose, airborne: int) -> Toll | None:
        if may_pass(after.at) and may_pass(after.beside("back")):
            return going.toll(pose.at, after.at, airborne, pose.facing, after.facing)
        return None

    def rank(trail: Trail[Pose]) -> tuple[int, int, int]:
        # Among equals, the straightest: a free turn at a walk is not worth making for nothing.
        return trail.cost + (left := goal.least_cost(trail.node, gait)), left, trail.bends

    return search(start, _moves(gait), toll, allowance, rank)


def _may_stop(going: Going[Any, Any], trail: Trail[Pose]) -> bool:
    return not trail.airborne and all(going.table.free(cell, [going.body]) for cell in trail.node.cells)


def ends(going: Going[Any, Any], start: Pose, gait: Gait, allowance: int) -> set[Cell]:
    """Where the front square can be when a move ends."""
    return reaching.ends(going, start, _moves(gait), allowance, _passing(going)) - {start.at}


def to(going: Going[Any, Any], start: Pose, goal: Goal, gait: Gait, allowance: int) -> Way | None:
    """The cheapest way that arrives, round any test that it can avoid."""
    to_the_end = going.ground is not None or allowance < limits.PATH

    def find(going: Going[Any, Any]) -> Way | None:
        may_pass = _passing(going)
        trails = _trails(going, start, goal, gait, allowance, may_pass)
        whole = arriving.exhaustive(trails, going, goal.cells[0], may_pass)
        for trail in whole if to_the_end else islice(trails, SEARCH_LIMIT):
            pose = trail.node
            if trail.cost + goal.least_cost(pose, gait) > allowance:
                break
            if not goal.squares_from(pose.at) and goal.facing in (None, pose.facing) and _may_stop(going, trail):
                return Way(trail.nodes(), 0)
        return None

    return going.safest(find, lambda way: [pose.at for pose in gaits.entering(start.at, way.poses)])


def toward(going: Going[Any, Any], start: Pose, goal: Goal, gait: Gait, allowance: int) -> Way:
    """The cheapest way to the goal or, if the points run out first, the one found that ends nearest."""
    best, least = Trail(start), goal.squares_from(start.at) + 1
    trails = _trails(going, start, goal, gait, allowance, _passing(going))
    for trail in islice(trails, SEARCH_LIMIT):
        left = goal.squares_from(trail.node.at)
        if goal.by_terrain and left > least + DETOUR and goal.facing is None:
            break
        if goal.facing in (None, trail.node.facing) and _may_stop(going, trail):
            if left < least:
                best, least = trail, left
            if left <= goal.near_enough or trail.cost >= allowance:
                break
    return Way(best.nodes(), least)
