"""The ground as one mover finds it. The engine says what is there, and the rule set's `passage` what it does."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from copy import copy
from functools import lru_cache
from itertools import pairwise
from typing import Any, Generic, NamedTuple, Self, TypeVar

from msgspec.structs import replace

from destrier_engine.errors import Refusal
from destrier_engine.map.bitmaps import Bitmap, sort_of
from destrier_engine.map.ground import EDGE, Feature
from destrier_engine.map.passages import BARRED, Crossing, Passage
from destrier_engine.map.search import PLAIN, Toll
from destrier_engine.rules.figures import Mount, Person
from destrier_engine.rules.game import M, S
from destrier_engine.rules.table import Table
from destrier_events.facts import Cell
from destrier_events.terrain import Area, Wall

T = TypeVar("T")
Stance = tuple[Cell, str | None]
"""A place and a facing. The facing matters only to a mount that fills several cells."""


class Stretch(NamedTuple):
    """As much of a way as the ground and an allowance let a mover take."""

    path: tuple[Cell, ...]
    cost: int
    barrier: Feature | None
    """What bars the next step, if anything does."""


def told(barrier: Feature) -> Feature:
    """A barrier as the table is told of it: a door that has no name is not called by its id."""
    nameless_door = isinstance(barrier, Wall) and barrier.kind == "door" and not barrier.name
    return replace(barrier, name="a shut door") if nameless_door else barrier


class Going(Generic[S, M]):
    """Every mover goes through its `step`. With no terrain, every step is plain. It heeds no figures but in `fits`."""

    def __init__(
        self, table: Table[S, M, Any], figure: Person[S, M] | Mount[S, M], halts: Collection[Cell] = ()
    ) -> None:
        self.table, self.body, self.ground = table, figure.body, table.ground
        self.halts = {*halts} - {figure.at}
        """Cells that a planned move may end on but not go on from, such as those beside a foe."""
        self._long = isinstance(self.body, Mount) and len(table.grid.mount_body) > 1
        self._passages: dict[str, Passage] = {}
        self._body, self._directions = table.grid.mount_body, table.grid.directions
        self._dared: frozenset[str] | None = None
        """If set, the ids of the only risky areas that may be entered."""

    def passage(self, area: Area) -> Passage:
        if area.id not in self._passages:
            self._passages[area.id] = self.table.ruleset.passage(self.table, self.body, area)
        return self._passages[area.id]

    def cells(self, at: Cell, facing: str | None = None) -> tuple[Cell, ...]:
        """Those that it would fill there."""
        return self.table.grid.body(at, facing or self.body.facing, mount=self._long)

    def _risky(self, area: Area) -> bool:
        return area.kind == "hazard" or self.passage(area).test is not None

    def step(
        self, a: Cell, b: Cell, airborne: int = 0, was: str | None = None, facing: str | None = None
    ) -> Toll | Feature:
        """What bars the step to a neighbouring cell, or a turn on the spot; or else its toll."""
        ground = self.ground
        if ground is None:
            return PLAIN
        met = ground.crossed(a, b)
        if not isinstance(met, tuple):
            return met
        if self._long and facing and (barrier := self._bars_body(a, b, was, facing)):
            return barrier
        if not met:
            return PLAIN
        if a == b:
            return (airborne and self._obstacle(b)) or PLAIN
        times, jumps = 1, False
        for area in met:
            passage = self.passage(area)
            if passage.widest is not None and passage.widest <= airborne * (area.kind == "obstacle"):
                return area
            if self._dared is not None and area.id not in self._dared and self._risky(area):
                return area
            times = max(times, passage.cost or area.cost)
            jumps = jumps or (area.kind == "obstacle" and area in ground.areas_at(b))
        return times, airborne + 1 if jumps else 0

    def _bars_body(self, a: Cell, b: Cell, was: str | None, facing: str) -> Feature | None:
        """A long mount must fit where it ends, and its other cells must be able to follow."""
        (x, y), ground = b, self.ground
        assert ground is not None
        for ax, ay, bx, by in _body_steps(self._body, self._directions[facing], x - a[0], y - a[1], was == facing):
            if not isinstance(met := ground.crossed((x + ax, y + ay), (x + bx, y + by)), tuple):
                return met
        return None

    def toll(
        self, a: Cell, b: Cell, airborne: int = 0, was: str | None = None, facing: str | None = None
    ) -> Toll | None:
        """`step`, as `search` wants it."""
        if self.ground is None:
            return PLAIN
        found = self.step(a, b, airborne, was, facing)
        return found if isinstance(found, tuple) else None

    def barrier(self, a: Cell, b: Cell, was: str | None = None, facing: str | None = None) -> Feature | None:
        """`step`, for those who ask only what is in the way."""
        found = self.step(a, b, 0, was, facing)
        return None if isinstance(found, tuple) else found

    def misfit(self, cell: Cell, facing: str | None = None) -> Feature | None:
        """Why the ground does not let a move end here. An obstacle is crossed, never stood in."""
        if self.ground is None:
            return None
        return self.ground.misfit(self.cells(cell, facing)) or self._obstacle(cell)

    def fits(self, cell: Cell, facing: str | None = None) -> bool:
        """Whether a move can end here, for the ground and for whoever stands on it."""
        free = all(self.table.free(part, [self.body]) for part in self.cells(cell, facing))
        return free and not self.misfit(cell, facing)

    def is_open(self, cells: Sequence[Cell]) -> bool:
        """True if no wall, area or edge is on or near these cells, so that any step among them is surely plain."""
        return self.ground is None or Bitmap.of(self.ground).is_open(cells, 2)

    def at_the_edge(self) -> bool:
        """Whether one step from where it stands would take it off the field."""
        at = self.body.at
        return at is not None and any(self.barrier(at, near) is EDGE for near in self.table.grid.neighbours(at))

    def can_shift(self, cell: Cell) -> bool:
        """Whether it can be pushed, thrown or dodge to a neighbouring cell, without turning."""
        at, facing = self.body.at, self.body.facing
        return self.fits(cell) and not (at and self.barrier(at, cell, facing, facing))

    def tolls(self, stances: Iterable[Stance]) -> Iterator[Toll | Feature]:
        """Each step through these stances, from the first of them, up to one that is barred."""
        airborne = 0
        for (a, was), (b, facing) in pairwise(stances):
            yield (found := self.step(a, b, airborne, was, facing))
            if not isinstance(found, tuple):
                return
            airborne = found[1]

    def check(self, stances: Sequence[Stance], field: str = "path") -> list[int]:
        """How many times its usual cost each step costs. Refuses a way that is barred, or ends in an obstacle."""
        costs, name, rule = [], self.body.name, self.table.ruleset.book.map
        for number, found in enumerate(self.tolls(stances), 1):
            if not isinstance(found, tuple):
                detail = f"Step {number}: {name} cannot get past {told(found).title} at {list(stances[number][0])}."
                raise Refusal(rule, detail, field=field)
            costs.append(found[0])
        if stances[-1][0] != stances[0][0]:
            self.check_end(stances[-1][0], field)
        return costs

    def check_end(self, cell: Cell, field: str = "to") -> None:
        """Refuse a cell on which no move can end, whatever the facing."""
        if self.ground and (misfit := self.ground.solid(cell) or self._obstacle(cell)):
            detail = f"{self.body.name} cannot stop at {list(cell)}: {told(misfit).title} is in the way."
            raise Refusal(self.table.ruleset.book.map, detail, field=field)

    def _obstacle(self, cell: Cell) -> Area | None:
        for area in self.ground.areas_at(cell) if self.ground else ():
            if area.kind == "obstacle":
                return area
        return None

    def along(self, path: Sequence[Cell], allowance: int, facing: str | None = None) -> Stretch:
        """Follow a path, past anyone in the way, as far as may be, and go back to the last place that `fits`."""
        body, costs, barrier = self.body, [0], None
        assert body.at is not None
        for found in self.tolls([(body.at, body.facing), *((cell, facing or body.facing) for cell in path)]):
            if costs[-1] + (found[0] if isinstance(found, tuple) else 1) > allowance:
                break
            if isinstance(found, tuple):
                costs.append(costs[-1] + found[0])
            else:
                barrier = found
        steps = next((n for n in range(len(costs) - 1, 0, -1) if self.fits(path[n - 1], facing)), 0)
        return Stretch(tuple(path[:steps]), costs[steps], barrier)

    def ahead(self, heading: str, allowance: int) -> Stretch:
        """`along` a straight line, facing that way if it can."""
        at, grid = self.body.at, self.table.grid
        assert at is not None
        path = [grid.step(at, heading, steps) for steps in range(1, allowance + 1)]
        return self.along(path, allowance, heading if heading in grid.facings else None)

    def crossings(self, path: Sequence[Cell]) -> list[Crossing]:
        """The obstacles and hazards that a path from where it stands enters, and any other area that sets a test."""
        ground, found = self.ground, list[Crossing]()
        if ground is None or self.body.at is None or not ground.has_areas:
            return found
        cells = (self.body.at, *path)
        met = [ground.areas_at(cells[0]), *map(ground.areas_met, cells, path)]
        for step in range(len(path)):
            for area in met[step + 1]:
                if area not in met[step] and (area.kind == "obstacle" or self._risky(area)):
                    end = next((n for n in range(step + 1, len(met)) if area not in met[n]), len(met))
                    found.append(Crossing(area, self.passage(area), step, tuple(cells[step + 1 : end])))
        return found

    def announce(self, path: Sequence[Cell]) -> None:
        """This is the path that the play means to take. A preview lists its tests."""
        if self.ground:
            self.table.crossings = self.crossings(path)

    def _daring(self, ids: Iterable[str]) -> Self:
        """The same mover, shunning every risky area but these, and those that it is in already."""
        wary = copy(self)
        own = self.ground.areas_at(self.body.at) if self.ground and self.body.at else ()
        wary._dared = frozenset((*ids, *(area.id for area in own)))
        return wary

    def safest(self, find: Callable[[Self], T | None], path_of: Callable[[T], Sequence[Cell]]) -> T | None:
        """What `find` finds, which is None if it does not arrive, with no test on its path that it can do without."""
        best = find(self)

        def risks(way: T) -> list[str]:
            return [each.area.id for each in self.crossings(path_of(way)) if self._risky(each.area)]

        if best is None or self.ground is None or not (risked := risks(best)):
            return best
        if (safe := find(self._daring(()))) is not None:
            return safe
        for id in dict.fromkeys(risked) if len(set(risked)) > 1 else ():
            if id in risks(best) and (better := find(self._daring(set(risks(best)) - {id}))) is not None:
                best = better
        return best

    def toward(self, goals: Sequence[Cell], gap: int) -> tuple[Self, Callable[[Cell], int] | None]:
        """How to head for the goals, to stand on one (`gap` 0) or beside one (1): the mover, and its cost to go.

        It goes round tests if it can, else through them, else to a door. With no way there, the cost is None.
        """
        if self.ground is not None:
            wary = [(self._daring(()), True)] if any(map(self._is_tested, Bitmap.of(self.ground).sorts)) else []
            for going, doors in (*wary, (self, True), (self, False)):
                if to_go := going._distances(goals, gap, doors=doors):
                    return going, to_go
        return self, None

    def shut_out(self, goals: Sequence[Cell]) -> bool:
        """Whether there is a way to stand beside the goals, but only through a door that is shut."""
        return not self._distances(goals, 1, doors=True) and bool(self._distances(goals, 1, doors=False))

    def _distances(self, goals: Sequence[Cell], gap: int, *, doors: bool) -> Callable[[Cell], int] | None:
        ground, start, grid = self.ground, self.body.at, self.table.grid
        if ground is None or start is None:
            return None
        bitmap = Bitmap.of(ground)
        if bitmap.frame.bit(goals[0]) is None and not ground.size:
            if not ground.wall_between(start, bitmap.frame.nearest(goals[0]), windows=True):
                return None
            goals, gap = [bitmap.frame.nearest(goals[0])], 0
        ends = [near for cell in goals for near in grid.neighbours(cell) if gap and not ground.barrier(cell, near)]
        ends = [cell for cell in (*goals, *ends) if not self._obstacle(cell)]
        own = [area for area in ground.areas_at(start) if self._dared is not None and self._risky(area)]
        tolls = tuple([self._toll_of(sort, own) for sort in bitmap.sorts])
        spared = frozenset([cell for area in own for cell in area.every_cell()])
        return bitmap.land_for(tolls, spared, doors).distances(start, tuple(ends))

    def _toll_of(self, sort: Area, own: Sequence[Area]) -> int:
        """As `Bitmap.land_for` wants it. `own` are the risky areas that a wary mover is in already."""
        passage = self._passage_of(sort)
        if passage.widest == 0:
            return 0
        if self._dared is not None and self._is_tested(sort):
            return -1 if sort in map(sort_of, own) else 0
        return passage.cost or sort.cost

    def _passage_of(self, sort: Area) -> Passage:
        """Sorts of one kind share an id, so `passage` would mistake one for another."""
        return BARRED if sort.kind == "solid" else self.table.ruleset.passage(self.table, self.body, sort)

    def _is_tested(self, sort: Area) -> bool:
        return sort.kind == "hazard" or self._passage_of(sort).test is not None


@lru_cache(maxsize=1024)
def _body_steps(body: tuple[int, ...], ahead: Cell, dx: int, dy: int, steady: bool) -> list[tuple[int, int, int, int]]:
    """The steps that must be open, beside a long mount's own, as offsets from where that one ends.

    They run along its body and, if it goes aside or back with a `steady` facing, to each cell from its last place.
    """
    cells = [(ahead[0] * steps, ahead[1] * steps) for steps in body]
    if steady and (dx, dy) == ahead:
        # It has stood on all but the foremost cell.
        links = [(cells[1], cells[0])]
    else:
        links = [*pairwise([cells[0], *cells]), *(((x - dx, y - dy), (x, y)) for x, y in cells if steady)]
    known = (((-dx, -dy), (0, 0)), ((0, 0), (0, 0)))
    return [(*a, *b) for a, b in links if (a, b) not in known]
