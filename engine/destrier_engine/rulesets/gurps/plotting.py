"""Turns a rider's `move` into a ride that keeps to the horse's speed and turning."""

from collections.abc import Sequence

from msgspec import Struct

from destrier_engine.rules import Cell, Malformed, Refusal, hindrances, movement
from destrier_engine.rules.going import told
from .book import Steed, book
from .commands import MOST_HEXES, GurpsMove
from .pace import ACCELERATION
from .steering import GALLOP, TURNING, Course, Pose


class Leeway(Struct, frozen=True):
    """The fewest and the most hexes that the horse can cover in what is left of this turn."""

    least: int
    most: int
    speed: int = 0
    set: bool = False
    """The rider has named the `speed`, so a move may cover only part of it."""
    ridden: int = 0
    """The hexes of this turn's earlier rides, to which this one adds."""

    def check(self, horse: Steed, hexes: int) -> None:
        if hexes > self.most:
            why = "is stunned, and " if horse.has("stunned") else ""
            detail = f"{horse.name} {why}cannot go that fast this turn: go slower, or part of the way."
            raise Refusal(ACCELERATION, detail)
        if hexes < self.least and not self.set:
            detail = (
                f'{horse.name} cannot slow that much: go further, pass through with speed "slow", or risk hard_stop.'
            )
            raise Refusal(ACCELERATION, detail)

    def gaits(self) -> list[tuple[int, int]]:
        """Each way of turning that is open, tighter first: a speed that has it, and the most hexes at that speed."""
        if self.set:
            return [(self.speed, self.most)]
        to_gallop = GALLOP - self.ridden
        slow = [(0, min(self.most, to_gallop - 1))] if self.least < to_gallop else []
        return slow + ([(GALLOP, self.most)] if self.most >= to_gallop else [])


def plot(course: Course, command: GurpsMove, leeway: Leeway) -> tuple[list[Pose], int]:
    """The ride, and the hexes that it counts as. It may be only the first of those that the horse must cover."""
    table, horse, start = course.table, course.horse, course.start
    facing = movement.facing_of(table, command.facing)
    if command.path:
        path = command.path[1:] if command.path[0] == start.at else command.path
        hexes = _counts_as(course, path)
        if not table.forced:
            leeway.check(horse, hexes)
        ride = course.follow(path, leeway.speed if leeway.set else leeway.ridden + hexes)
    elif command.to is not None and table.forced:
        ride = _beeline(course, command.to)
    elif command.to is not None:
        ride = _to(course, command.to, facing, leeway)
    elif command.toward is not None:
        ride = _toward(course, command.toward, leeway, any_will_do=table.trial and not facing)
    elif leeway.set:
        hexes = min(leeway.most, leeway.most if command.distance is None else command.distance)
        ride = _ahead(course, hexes, leeway, any_will_do=table.trial and not facing)
    else:
        raise Malformed("to", "say where, with to, toward or path, or how fast to ride straight on, with speed")
    hexes = course.cost(ride)
    course.going.announce([pose.at for pose in ride])
    total = min(MOST_HEXES, max(hexes, leeway.least))
    end = (start, *ride)[-1]
    if facing and (barrier := course.going.barrier(end.at, end.at, end.facing, facing)):
        detail = f"{horse.name} has no room to face {facing}: {told(barrier).title} is in the way."
        raise Refusal(book.map, detail, field="facing")
    if not table.forced and not course.may_face(end, facing, leeway.speed if leeway.set else leeway.ridden + total):
        detail = f"{horse.name} cannot turn to face {facing} there: turn one hexside, after riding straight."
        raise Refusal(TURNING, detail, field="facing")
    return ride, hexes


def _counts_as(course: Course, path: Sequence[Cell]) -> int:
    """The hexes of a path, with what rough ground adds to them."""
    tolls = course.going.tolls((cell, None) for cell in (course.start.at, *path))
    return len(path) + sum(toll[0] - 1 for toll in tolls if isinstance(toll, tuple))


def _to(course: Course, cell: Cell, facing: str | None, leeway: Leeway) -> list[Pose]:
    horse, apart = course.horse, course.grid.distance(course.start.at, cell)
    course.going.check_end(cell)
    if not course.open(cell):
        raise Refusal(book.map, f"{course.table.standing_at(cell)[0].name} is at {list(cell)}: stop on a free cell.")
    leeway.check(horse, max(apart, leeway.least))
    for speed, most in leeway.gaits():
        ride = course.to(cell, facing, speed, 0 if leeway.set else leeway.least, most) if apart <= most else None
        if ride is not None:
            return ride
    leeway.check(horse, apart)
    cannot = f"{horse.name} cannot turn tightly enough, or find room, to end on {list(cell)} this turn"
    raise Refusal(TURNING, f"{cannot}{_hindered(course, cell, leeway.most)}: stop short of it.", field="to")


def _hindered(course: Course, cell: Cell, hexes: int) -> str:
    """A clause that names what is on the way to a cell or else, since a horse is long, just beyond it."""
    if clause := hindrances.on_the_way(course.going, cell, hexes, course.open):
        return clause
    other = course.crowding(Pose(cell, course.grid.bearing(course.start.at, cell), 0))
    return f", with {other} in the way" if other else ""


def _toward(course: Course, goal: str | Cell, leeway: Leeway, *, any_will_do: bool) -> list[Pose]:
    cells, gap = (course.table.target(goal, "toward").cells, 1) if isinstance(goal, str) else ((goal,), 0)
    nose = course.grid.step(course.start.at, course.start.facing, gap)
    far = any_will_do and leeway.most and all(course.grid.distance(nose, cell) > gap for cell in cells)
    if ride := course.setting_off(*leeway.gaits()[-1]) if far else []:
        return ride
    # The tighter gait is tried first only if it might arrive. Otherwise it is for want of room to gallop.
    close = min(course.grid.distance(course.start.at, cell) for cell in cells or [course.start.at]) <= GALLOP + gap
    for speed, most in leeway.gaits()[:: 1 if close else -1] if leeway.most and goal != course.horse.id else ():
        found, arrives = course.toward(cells, gap, speed, most, leeway.least)
        ride = found if found or arrives else ride
        if arrives or (ride and not close):
            break
    if not ride:
        raise Refusal(book.map, f"{course.horse.name} is already there, or can get no nearer.")
    return ride


def _ahead(course: Course, hexes: int, leeway: Leeway, *, any_will_do: bool) -> list[Pose]:
    if any_will_do and course.run(course.start.facing, leeway.speed, hexes).cost >= hexes:
        return []
    ride, used = course.onward(course.start.facing, leeway.speed, hexes) if hexes else ([], 0)
    if used < hexes:
        hindered = _hindered(course, course.grid.step(course.start.at, course.start.facing, hexes), hexes)
        raise Refusal(book.map, f"{course.horse.name} is hemmed in{hindered}, and cannot ride that far.")
    return ride


def _beeline(course: Course, cell: Cell) -> list[Pose]:
    """The GM's forced move, which heeds neither turning nor bodies."""
    if course.grid.distance(course.start.at, cell) > MOST_HEXES:
        raise Refusal(ACCELERATION, "No horse covers that much in a turn: use place.", field="to")
    ride = [course.start]
    while ride[-1].at != cell:
        ride.append(course.stride(ride[-1], course.grid.bearing(ride[-1].at, cell)))
    return ride[1:]
