"""Turning: the paths that a horse three hexes long can take, and the search for one."""

from collections.abc import Callable, Collection, Iterator, Sequence
from copy import copy
from functools import cache, partial
from itertools import islice, pairwise
from typing import Any, NamedTuple, Self

from destrier_engine.rules import (
    EDGE,
    HEX_FACINGS,
    Cell,
    Feature,
    Going,
    Refusal,
    Toll,
    Trail,
    arriving,
    limits,
    movement,
    reaching,
    search,
)
from destrier_engine.rules.going import told
from . import pace
from .book import Field, Steed, book

TURNING = book.rule(
    "gurps.turning",
    "Turning",
    "A horse turns one hexside at a time, and must then go straight for one hex, or for two at speed 4 or more.",
    reading="At exactly 4 it is two hexes. The count runs on from turn to turn. A horse pivots on its middle hex, "
    "where the rider sits, never goes backwards, and passes through nobody. One that ends a turn standing may turn "
    "again in the next.",
)
GALLOP = 4
SEARCH_LIMIT = 1_500
"""Poses that a search for the best ride may look at. One for a named cell looks at all that it needs."""
LOOK_AHEAD = 14
"""How far past this turn's ride a search goes, so that a horse will start a wide turn. A full circle is 12."""
_NAMES = list(HEX_FACINGS)
_WAYS = {way: (way, _NAMES[at - 1], _NAMES[(at + 1) % 6]) for at, way in enumerate(_NAMES)}


class Pose(NamedTuple):
    at: Cell
    facing: str
    straight: int
    """Hexes since it last turned, up to 2."""
    covered: int = 0
    """In a search, how much of the least that the ride must cover lies behind."""


def straight_needed(speed: int) -> int:
    return 2 if speed >= GALLOP else 1


class Course:
    """The ground as one horse sees it from where it stands."""

    def __init__(self, table: Field, horse: Steed, at: Cell) -> None:
        self.table, self.grid, self.horse = table, table.grid, horse
        self.going = Going(table, horse)
        self.start = Pose(at, horse.facing or "east", horse[pace.STRAIGHT])
        self._own, self._filled = horse.cells, table.filled()
        self._shunned: Collection[Cell] = ()

    def starting(self, pose: Pose) -> Self:
        """The same course from a place that the horse has yet to reach."""
        later = copy(self)
        later.start = Pose(*pose[:3])
        return later

    def shunning(self, cells: Collection[Cell]) -> Self:
        """The same course, as if these cells were filled too."""
        wary = copy(self)
        wary._shunned = cells
        return wary

    def open(self, cell: Cell) -> bool:
        """Whether nobody is in the way. Its own hexes always count, so that figures set down together can part."""
        free = cell not in self._filled or cell in self._own or not self.table.standing_at(cell)
        return free and cell not in self._shunned

    def fits(self, pose: Pose) -> bool:
        cells, ground = self.grid.body(pose.at, pose.facing, mount=True), self.going.ground
        return all(map(self.open, cells)) and not (ground and ground.misfit(cells))

    def crowding(self, pose: Pose) -> str | None:
        """The name of whoever or whatever keeps the pose from fitting."""
        cells, ground = self.grid.body(pose.at, pose.facing, mount=True), self.going.ground
        if misfit := ground and ground.misfit(cells):
            return told(misfit).title
        return next((self.table.standing_at(cell)[0].name for cell in cells if not self.open(cell)), None)

    def cost(self, ride: Sequence[Pose]) -> int:
        """The hexes that a ride counts as. Refuses one that the ground bars."""
        return sum(self.going.check([(pose.at, pose.facing) for pose in (self.start, *ride)]))

    def stride(self, pose: Pose, facing: str) -> Pose:
        return Pose(self.grid.step(pose.at, facing), facing, min(2, pose.straight + 1) if facing == pose.facing else 1)

    def ways(self, pose: Pose, speed: int) -> tuple[str, ...]:
        return _WAYS[pose.facing] if pose.straight >= straight_needed(speed) else (pose.facing,)

    def turns_tightly(self, ride: Sequence[Pose]) -> bool:
        """Whether the ride has a turn that a galloping horse could not make."""
        return any(after.facing not in self.ways(pose, GALLOP) for pose, after in pairwise((self.start, *ride)))

    def in_the_way(self, pose: Pose) -> Feature | None:
        """The ground that bars the next few hexes straight on."""
        ahead = [(self.grid.step(pose.at, pose.facing, hexes), pose.facing) for hexes in range(4)]
        return next((toll for toll in self.going.tolls(ahead) if not isinstance(toll, tuple)), None)

    def off_the_edge(self, heading: str, speed: int) -> list[Pose] | None:
        """A ride of less than `speed` hexes that leaves the horse running at the edge, more or less along `heading`."""
        ground = self.going.ground
        if not (ground and ground.size):
            return None
        far = self.grid.step(self.start.at, heading, speed + 1)
        if ground.on_field(far):
            return None
        trails = self._trails(self.going, speed, 0, speed - 1, lambda pose: self.grid.distance(pose.at, far))
        for trail in islice(trails, SEARCH_LIMIT):
            pose = trail.node
            along = abs(self.grid.notches(pose.facing, heading)) <= 1 and not trail.airborne
            if along and ground.barrier(*(self.grid.step(pose.at, pose.facing, hexes) for hexes in (1, 2))) is EDGE:
                return trail.nodes()
        return None

    def may_face(self, pose: Pose, facing: str | None, speed: int) -> bool:
        return facing is None or (facing in self.ways(pose, speed) and self.fits(pose._replace(facing=facing)))

    def follow(self, path: Sequence[Cell], speed: int) -> list[Pose]:
        """The poses along a path that a user drew, which must be legal unless the GM forces it."""
        poses, forced = [self.start], self.table.forced
        for number, cell in enumerate(path, 1):
            last, where = poses[-1], f"Step {number} of the path"
            if self.grid.distance(last.at, cell) != 1:
                raise Refusal(book.map, f"{where}: {list(cell)} is not next to {list(last.at)}.", field="path")
            pose = self.stride(last, self.grid.bearing(last.at, cell))
            if not forced and pose.facing not in self.ways(last, speed):
                detail = f"{where} turns too sharply or too soon: turn one hexside, then ride straight."
                raise Refusal(TURNING, detail, field="path")
            if barrier := self.going.barrier(last.at, cell, last.facing, pose.facing):
                detail = f"{where}: {self.horse.name} cannot get past {told(barrier).title}."
                raise Refusal(book.map, detail, field="path")
            if not forced and (other := self.crowding(pose)):
                raise Refusal(book.map, f"{where}: {other} is in {self.horse.name}'s way.", field="path")
            poses.append(pose)
        return poses[1:]

    def _strides(self, speed: int, pose: Pose) -> list[tuple[Pose, int, int]]:
        return [(self.stride(pose, facing), 1, facing != pose.facing) for facing in self.ways(pose, speed)]

    def _toll(self, going: Going[Any, Any], pose: Pose, after: Pose, airborne: int) -> Toll | None:
        if self.open(after.at) and self.open(self.grid.step(after.at, after.facing)):
            return going.toll(pose.at, after.at, airborne, pose.facing, after.facing)
        return None

    def _trails(
        self, going: Going[Any, Any], speed: int, least: int, most: int, away: Callable[[Pose], int]
    ) -> Iterator[Trail[Pose]]:
        """The rides of at most `most` hexes, the most promising first. `away` estimates the hexes still to go."""

        def rank(trail: Trail[Pose]) -> tuple[int, int, int]:
            left = away(trail.node)
            return max(least, trail.cost + left), left, trail.bends

        def settle(pose: Pose, hexes: int) -> Pose:
            return Pose(*pose[:3], min(hexes, least))

        toll = partial(self._toll, going)
        return search(self.start, partial(self._strides, speed), toll, most, rank, settle if least else None)

    def ends(self, speed: int, least: int, most: int) -> set[Cell]:
        """Where a ride of `least` to `most` hexes can end."""
        strides = partial(self._strides, speed)
        return reaching.ends(self.going, self.start, strides, most, self.open, least=least, may_stop=self.open)

    def to(self, cell: Cell, facing: str | None, speed: int, least: int, most: int) -> list[Pose] | None:
        """A shortest ride of `least` to `most` hexes that ends on the cell."""

        def away(pose: Pose) -> int:
            return self.grid.distance(pose.at, cell)

        def find(going: Going[Any, Any]) -> list[Pose] | None:
            for trail in arriving.exhaustive(self._trails(going, speed, least, most, away), going, cell, self.open):
                if trail.cost + away(trail.node) > most:
                    break
                if trail.cost >= least and trail.node.at == cell and self.may_face(trail.node, facing, speed):
                    return trail.nodes()
            return None

        return self.going.safest(find, lambda ride: [pose.at for pose in ride])

    def toward(self, cells: Sequence[Cell], gap: int, speed: int, most: int, pressing: int) -> tuple[list[Pose], bool]:
        """A ride toward the cells, and whether it ends with them ahead and within `gap`.

        `pressing` is the least that the horse must cover this turn. A shorter ride ends only where it can run on.
        """
        going, to_go = self.going.toward(cells, gap)
        trail, arrives = self._approach(
            going, to_go or movement.straight(self.table, cells, gap), gap, speed, most, pressing
        )
        return _first(trail, most), arrives and trail.cost <= most

    def setting_off(self, speed: int, most: int) -> list[Pose]:
        """One legal stride, which proves to a trial that a search would find a ride. Empty if that is in doubt."""
        ground = self.going.ground
        near = (
            (area for cell in self.grid.neighbours(self.start.at) for area in ground.areas_at(cell)) if ground else ()
        )
        if any(area.kind in ("obstacle", "hazard") or area.cost > most for area in near):
            return []
        strides = (self.stride(self.start, way) for way in self.ways(self.start, speed))
        return next(([pose] for pose in strides if self._toll(self.going, self.start, pose, 0)), [])

    def _approach(
        self, going: Going[Any, Any], to_go: Callable[[Cell], int], gap: int, speed: int, most: int, pressing: int
    ) -> tuple[Trail[Pose], bool]:
        """A ride that arrives or goes on to the horizon, or else the one that comes nearest."""
        grid, horizon = self.grid, most + LOOK_AHEAD
        # Among walls a horse must turn more than `to_go` knows, and a search for the very shortest ride takes long.
        haste = 2 if going.ground else 1

        def away(pose: Pose) -> int:
            return haste * to_go(grid.step(pose.at, pose.facing) if gap else pose.at)

        def way_on(pose: Pose) -> bool:
            nose, *ahead = (grid.step(pose.at, pose.facing, hexes) for hexes in (1, 2, 3))
            return all(map(self.open, ahead)) and not (going.ground and going.ground.misfit([nose, *ahead]))

        best, nearest = Trail(self.start), None
        # On rough ground a ride may not be able to end just at the horizon.
        trails = self._trails(going, speed, 0, horizon + (limits.ROUGH_COST if going.ground else 0), away)
        for trail in islice(trails, SEARCH_LIMIT):
            left = away(trail.node)
            if trail.airborne:
                continue
            if trail.cost >= horizon if left else trail.cost >= pressing or way_on(trail.node):
                return trail, True
            if trail.previous and (nearest is None or left < nearest):
                best, nearest = trail, left
        return best, False

    def onward(self, heading: str, speed: int, hexes: int) -> tuple[list[Pose], int]:
        """A ride as nearly along the heading as may be, and the hexes that it uses up: fewer if it is hemmed in."""

        @cache
        def longest(going: Going[Any, Any]) -> Trail[Pose]:
            roomy = self.run(heading, speed, hexes + LOOK_AHEAD, going)
            return roomy if roomy.cost >= hexes else self.run(heading, speed, hexes, going)

        safest = self.going.safest(
            lambda going: longest(going) if longest(going).cost >= hexes else None,
            lambda trail: [pose.at for pose in _first(trail, hexes)],
        )
        trail = safest or longest(self.going)
        return _first(trail, hexes), min(hexes, trail.cost)

    def run(self, heading: str, speed: int, hexes: int, going: Going[Any, Any] | None = None) -> Trail[Pose]:
        """A ride along the heading of at least so many hexes, or else the longest that is found."""
        far, best = self.grid.step(self.start.at, heading, hexes), Trail(self.start)
        haste, spare = (2, limits.ROUGH_COST) if self.going.ground else (1, 0)
        trails = self._trails(
            going or self.going, speed, 0, hexes + spare, lambda p: haste * self.grid.distance(p.at, far)
        )
        for trail in islice(trails, SEARCH_LIMIT):
            if not trail.airborne and trail.cost > best.cost and (best := trail).cost >= hexes:
                break
        return best


def _first(trail: Trail[Pose], hexes: int) -> list[Pose]:
    """As much of a ride as fits into so many hexes, without ending in the air."""
    while trail.previous and (trail.cost > hexes or trail.airborne):
        trail = trail.previous
    return trail.nodes()
