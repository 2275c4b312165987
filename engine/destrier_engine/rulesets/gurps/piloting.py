"""How a bot rides: toward its foe, no faster than leaves the horse room to pull up."""

from collections.abc import Iterator
from functools import cache
from heapq import nsmallest
from itertools import pairwise

from destrier_engine.rules import Cell, Dismount, Mount, Play, placing
from . import pace
from .book import Anyone, Field, Fighter, Steed
from .commands import GurpsMove
from .steering import Course, Pose

WIDE = 8
"""The hexes from wall to wall in which a galloping horse can get round another."""
WATCHED, WATCHED_HEXES = 4, 40
"""In a narrower way, a bot allows for the moves of so many of its nearest neighbours, if they are no further off."""


def ride_at(table: Field, rider: Fighter, horse: Steed, foe: Fighter, *, charging: bool) -> Iterator[Play]:
    """A charge goes on past the foe. Any other ride tries to draw up beside him.

    Others can close a narrow way. There it takes the fastest ride that leaves room wherever they may
    go, or else the slowest that leaves room now.
    """
    if not table.mapped or horse.at is None:
        yield GurpsMove(actor=rider.id, toward=foe.id, speed="full" if charging else "slow")
        return
    course, move = Course(table, horse, horse.at), None
    after_the_blow = course.shunning(_landing(table, foe)) if table.ground else course
    later = cache(lambda: course.shunning({cell for other in _neighbours(course) for cell in _may_fill(table, other)}))
    for ride, speed, owed in _rides(course, foe, charging=charging):
        end = _run_out(after_the_blow, ride[-1], speed, owed)
        if end and (way := _way_to_pull_up(course, end, speed)):
            move = GurpsMove(actor=rider.id, path=tuple(pose.at for pose in ride), speed=speed)
            if not any(_is_narrow(course, pose) for pose in way[::3]) or _way_to_pull_up(later(), end, speed):
                break
    if move:
        yield move


def _rides(course: Course, foe: Fighter, *, charging: bool) -> Iterator[tuple[list[Pose], int, int]]:
    """Rides toward the foe, fastest first, each with its speed and the hexes that it leaves owing."""
    horse = course.horse
    speeds, gap = pace.speeds(horse), course.table.distance(horse, foe) or 0
    possible = range(speeds.fastest, max(1, speeds.slowest) - 1, -1)
    wanted = [speed for speed in possible if charging or speed + _pulling_up(horse, speed) <= gap]
    for speed in dict.fromkeys([*wanted[::2], *possible[-1:]]):
        ride, _ = course.toward(foe.cells, 1, speed, speed, speed if charging else speeds.slowest)
        if ride:
            covered = course.cost(ride)
            kept = speed if charging else max(covered, speeds.slowest)
            yield ride, kept, kept - covered


def _landing(table: Field, foe: Fighter) -> set[Cell]:
    """Where the foe would fall, if he were unhorsed."""
    return {placing.beside(table, foe, foe.at)} if foe.mount and foe.at else set()


def _neighbours(course: Course) -> list[Anyone]:
    table, at = course.table, course.start.at
    around = (table.figure(facts.id) for facts in table.around([at], WATCHED_HEXES) if not facts.riding)
    others = (other for other in around if other.able and other is not course.horse)
    return nsmallest(WATCHED, others, key=lambda other: table.grid.distance(at, other.at or at))


def _may_fill(table: Field, other: Anyone) -> Iterator[Cell]:
    """The cells on and beside a figure and, for a horse, along the way that two turns' riding on would take it."""
    cells = list(other.cells)
    if isinstance(other, Mount) and other.at and (other.rider or other[pace.SPEED]):
        course = Course(table, other, other.at)
        cells += [pose.at for pose in course.run(course.start.facing, 0, 2 * pace.speeds(other).fastest + 1).nodes()]
    for cell in cells:
        yield from (cell, *table.grid.neighbours(cell))


def _pulling_up(horse: Steed, speed: int) -> int:
    """The hexes that it runs in later turns, if it slows as fast as is safe."""
    hexes = 0
    while speed := pace.speeds(horse, speed).safe:
        hexes += speed
    return hexes


def _run_out(course: Course, pose: Pose, speed: int, owed: int) -> Pose | None:
    """Where the hexes that are still owed will carry the horse as the turn ends. None if it has no room for them."""
    ride, used = course.starting(pose).onward(pose.facing, speed, owed) if owed else ([], 0)
    return (pose, *ride)[-1] if used >= owed else None


def _way_to_pull_up(course: Course, pose: Pose, speed: int) -> list[Pose]:
    """From the pose on. Empty if there is no room."""
    hexes = _pulling_up(course.horse, speed)
    trail = course.starting(pose).run(pose.facing, speed, hexes)
    return [pose, *trail.nodes()] if trail.cost >= hexes else []


def _is_narrow(course: Course, pose: Pose) -> bool:
    grid, ground = course.grid, course.going.ground

    def room(notches: int) -> int:
        line = (grid.step(pose.at, grid.turned(pose.facing, notches), hexes) for hexes in range(WIDE + 1))
        return next((n for n, step in enumerate(pairwise(line)) if ground and ground.barrier(*step)), WIDE)

    return ground is not None and any(room(side) + 1 + room(side + 3) < WIDE for side in (1, 2))


def break_out(table: Field, rider: Fighter, horse: Steed) -> Iterator[Play]:
    """Turn a standing horse toward a way that is open. With none, and no foe to blame, leave it."""
    if not table.mapped or horse.at is None:
        return
    course, grid = Course(table, horse, horse.at), table.grid
    start, sides = course.start, [1, -1]
    for notches in (1, 2, 3):
        poses = {side: Pose(start.at, grid.turned(start.facing, side * notches), 0) for side in sides}
        sides = [side for side in sides if course.fits(poses[side])]
        for side in sides:
            if course.starting(poses[side]).run(poses[side].facing, 1, 3).cost >= 3:
                yield GurpsMove(actor=rider.id, facing=grid.turned(start.facing, side))
                return
    if start.straight and all(other.side == rider.side or isinstance(other, Mount) for other in table.near(horse, 2)):
        yield Dismount(actor=rider.id)
