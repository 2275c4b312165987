"""The `move` command, and how it goes in the saddle."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from destrier_engine.rules import Cell, Going, Malformed, Needless, Refusal, hindrances, limits, movement
from . import budget, engagement, gaits, morale, paths, rout, walking
from .book import Field, Fighter, Steed, book
from .budget import Progress
from .charge import opportunity
from .commands import Gait, HarnMove
from .gaits import FOOTPRINT, GAIT, LAST_GAIT, Numbered, Pose
from .sheet import MountSheet, Sheet

Allowances = Mapping[Gait, int]
"""The gaits to try, slowest first, each with the points that it has left."""


class Ride(NamedTuple):
    gait: Gait
    poses: list[Pose]
    """From the start on."""


def move(table: Field, actor: Fighter, command: HarnMove) -> None:
    budget.check_upright(table, actor)
    rout.check_steady(table, actor)
    if sum(map(bool, (command.to, command.toward, command.path, command.steps))) > 1:
        raise Malformed("to", "give one of to, toward, path and steps")
    if actor.mount is None:
        walking.move(table, actor, command)
        return
    mount = rout.steady_mount(table, actor, GAIT)
    budget.check_may_move(table, actor)
    allowed = _allowances(table, actor, mount, command.gait)
    first = not budget.so_far(table, actor).begun
    if mount.at is not None and (table.mapped or command.steps):
        _ride(table, actor, mount, command, allowed)
    else:
        _believe(table, actor, mount, command, allowed)
    if first and gaits.overloaded(mount):
        table.judge(gaits.OVERLOAD, mount, "at_risk")


def reach(table: Field, actor: Fighter) -> Iterator[Collection[Cell]]:
    mount = actor.mount
    if mount is None:
        walked, anywhere = walking.ends(table, actor)
    else:
        going, start = Going(table, mount), _start(table, actor)
        allowed = _allowances(table, actor, mount)
        # A gallop has twice the points and at most twice the costs, so it goes wherever a trot does.
        needed = [gait for gait in allowed if gait != "trot" or "gallop" not in allowed]
        ends = {gait: paths.ends(going, start, gait, allowed[gait]) for gait in needed}
        walked, anywhere = ends.get("walk", set()), set[Cell]().union(*ends.values())
    yield morale.dared(table, actor, walked, anywhere)


def _start(table: Field, rider: Fighter) -> Pose:
    assert rider.at is not None
    return Pose(rider.at, rider.facing or "east", budget.so_far(table, rider).odd)


def _allowances(table: Field, rider: Fighter, mount: Steed, wanted: Gait | None = None) -> Allowances:
    if wanted == "run":
        raise Refusal(GAIT, "A mount does not run: it walks, trots or gallops.", field="gait")
    if wanted == "gallop":
        gaits.check_can_gallop(table, mount)
    done = budget.so_far(table, rider)
    usable = [wanted] if wanted else [gait for gait in gaits.GAITS if gait != "gallop" or not gaits.overloaded(mount)]
    if done.begun:
        fitting = gaits.GAITS[:1] if done.walk_only else gaits.GAITS[gaits.GAITS.index(rider[LAST_GAIT]) :]
        if wanted and wanted not in fitting:
            detail = f"A turn's move has one gait, and this one cannot now be a {wanted}: leave gait out."
            raise Refusal(GAIT, detail, field="gait")
        usable = [gait for gait in usable if gait in fitting]
    left = {gait: points for gait in usable if (points := gaits.points(mount, gait) - done.spent(gait)) >= 0}
    if not any(left.values()) and not (table.mapped and "walk" in left):
        raise budget.no_move_left(rider)
    return left


def _believe(table: Field, rider: Fighter, mount: Steed, command: HarnMove, allowed: Allowances) -> None:
    """A ride on a trusted map, whose way is not checked."""
    if command.steps:
        raise Refusal(book.map, f"{mount.name} has no place to take steps from: give to or distance.", field="steps")
    route = movement.plan(table, rider, command, next(filter(None, allowed.values())), GAIT)
    gait = next((gait for gait, left in allowed.items() if route.cells <= left), [*allowed][-1])
    done, start = budget.so_far(table, rider), mount.at
    budget.note_move(table, rider, replace(done, points=done.points + route.cells))
    if route.cells and command.distance is None and not (start and (command.to or command.path)):
        budget.end_move(table, rider)
    table.mark(rider, LAST_GAIT, gait, GAIT)
    movement.travel(table, rider, route, GAIT)
    # The lane ahead is known only if the tabletop has kept the mount's place and facing up to date.
    if gait == "gallop" and start and route.to and route.to != start:
        heading = route.facing or table.grid.bearing(start, route.to, table.grid.facings)
        if heading == mount.facing:
            morale.Threat(table, [rider]).loom_ahead()


def _ride(table: Field, rider: Fighter, mount: Steed, command: HarnMove, allowed: Allowances) -> None:
    going, done = Going(table, mount), budget.so_far(table, rider)
    foes = engagement.holders(table, rider) if done.engaged or not done.begun else []
    gait, poses = _planned(table, rider, mount, command, allowed, engaged=bool(foes))
    path, now = [pose.at for pose in gaits.entering(mount.at, poses)], _progress_after(going, done, poses)
    movement.check_distance(table, command, len(path), now.points - done.points)
    if table.trial and not foes:
        return
    if table.mapped:
        going.announce(path)
    squares = len(path) + bool(done.points)
    stays = bool(foes) and gait != "gallop" and engagement.is_a_shift(table, rider, squares, poses[-1].cells)
    budget.note_move(table, rider, replace(now, engaged=stays))
    if foes and not stays and not (engagement.disengage(table, rider, foes) and going.fits(*poses[-1][:2])):
        budget.end_move(table, rider)
        return
    table.mark(rider, LAST_GAIT, gait, GAIT)
    if not opportunity.ride_past(table, rider, mount, poses, resumed=done.begun):
        budget.end_move(table, rider)
    elif gait == "gallop":
        morale.Threat(table, [rider]).loom_ahead()


def _progress_after(going: Going[Sheet, MountSheet], done: Progress, poses: Sequence[Pose]) -> Progress:
    """The turn's progress once these poses are ridden too."""
    points, quarters, walk_only = done.points, done.quarter_turns, done.walk_only
    for pose, after in pairwise(poses):
        way = gaits.between(pose, after)
        toll = going.toll(pose.at, after.at) if going.table.mapped else None
        points += gaits.cost(pose, way, "walk") * (toll[0] if toll else 1)
        quarters += gaits.QUARTERS.get(way, 0)
        walk_only = walk_only or way in gaits.WALK_ONLY
    return Progress(points=points, quarter_turns=quarters, odd=poses[-1].odd, walk_only=walk_only)


def _planned(
    table: Field, rider: Fighter, mount: Steed, command: HarnMove, allowed: Allowances, *, engaged: bool
) -> Ride:
    search = partial(_searched, any_step=walking.any_step_will_do(table, rider, command, engaged=engaged))
    plan, start = search if command.to or command.toward else _spelt_out, _start(table, rider)
    ride = plan(table, mount, start, command, allowed)
    if morale.held_to_a_walk(table, rider, [ride.poses[-1].at]) and ride.gait != "walk":
        if command.toward is None or "walk" not in allowed:
            raise morale.too_fast(rider)
        return plan(table, mount, start, command, {"walk": allowed["walk"]})
    return ride


def _searched(
    table: Field, mount: Steed, start: Pose, command: HarnMove, allowed: Allowances, *, any_step: bool
) -> Ride:
    going, goal = Going(table, mount), _goal(table, mount, command)
    if command.to:
        going.check_end(command.to)
    else:
        going, to_go = going.toward(goal.cells, goal.gap)
        if to_go:
            goal = goal._replace(
                squares_from=to_go, by_terrain=True, direct=to_go(start.at) <= goal.squares_from(start.at)
            )
    if goal.facing in (None, start.facing) and any(not goal.squares_from(at) for at in start.cells[: 1 + goal.gap]):
        raise Needless(book.map, f"{mount.name} is already there.")
    if any_step:
        goal = goal._replace(near_enough=max(0, goal.squares_from(start.at) - 1))
    found: dict[Gait, paths.Way] = {}
    attempts = list(allowed.items())
    if table.forced and command.to:
        # The search for a way of any length is cut short on the open plane, so the last gait's own still follows it.
        attempts.insert(-1, (attempts[-1][0], limits.PATH))
    for gait, allowance in attempts:
        if way := (paths.to if command.to else paths.toward)(going, start, goal, gait, allowance):
            found[gait] = way
            if way.short_by <= goal.near_enough:
                break
    gait, way = min(found.items(), key=lambda entry: entry[1].short_by, default=("walk", paths.Way([], 1)))
    if command.to and way.short_by:
        rule = gaits.OVERLOAD if gaits.overloaded(mount) and not command.gait else GAIT
        hindered = hindrances.on_the_way(going, command.to, max(allowed.values()), movement.passing(table, mount))
        detail = f"{mount.name} has no way to {list(command.to)} in one move{hindered}: stop short of it."
        raise Refusal(rule, detail, field="to")
    if not way.poses:
        raise Refusal(book.map, f"{mount.name} can get no nearer.")
    return Ride(gait, [start, *way.poses])


def _goal(table: Field, mount: Steed, command: HarnMove) -> paths.Goal:
    facing, where = movement.facing_of(table, command.facing), command.to or command.toward
    assert where is not None
    cells, gap = (table.target(where, "toward").cells, 1) if isinstance(where, str) else ((where,), 0)
    for other in table.standing_at(command.to) if command.to else ():
        if other is not mount:
            raise Refusal(book.map, f"{other.name} is at {list(cells[0])}: stop on a free cell.", field="to")
    return paths.Goal(cells, gap, facing, movement.straight(table, cells, gap))


def _spelt_out(table: Field, mount: Steed, start: Pose, command: HarnMove, allowed: Allowances) -> Ride:
    steps = list(enumerate(command.steps, 1)) or list(gaits.along(start, command.path))
    poses = gaits.follow(start, (way for _, way in steps))
    if facing := movement.facing_of(table, command.facing):
        for turn in gaits.turn_to(poses[-1].facing, facing):
            steps.append((steps[-1][0] if steps else 1, turn))
            poses.append(poses[-1].after(turn))
    if facing and not steps:
        raise Needless(book.map, f"{mount.name} already faces {facing}.")
    if not steps:
        raise Malformed("to", "say where, with to, toward, path or steps: only a trusted map takes a bare distance")
    ground = Going(table, mount).check([(pose.at, pose.facing) for pose in poses]) if table.mapped else []
    if table.mapped:
        _check_clear(table, mount, steps, poses)
    tried = [*allowed][:1] if any(way in gaits.WALK_ONLY for _, way in steps) else [*allowed]
    for gait in tried:
        try:
            gaits.check_steps(mount, start, steps, gait, allowed[gait], ground)
        except Refusal:
            if gait != tried[-1]:
                continue
            if table.mapped and not table.forced:
                raise
        break
    return Ride(gait, poses)


def _check_clear(table: Field, mount: Steed, steps: Sequence[Numbered], poses: Sequence[Pose]) -> None:
    """A mount passes through allies, and stops on nobody."""
    for (number, _), pose in zip(steps, poses[1:], strict=True):
        last = pose is poses[-1]
        for cell in pose.cells:
            for other in table.standing_at(cell):
                if other is not mount and (last or (other.side != mount.side and not table.forced)):
                    part = "" if cell == pose.at else f" of {mount.name}'s rear"
                    raise Refusal(FOOTPRINT, f"Step {number}: {other.name} is in the way{part} at {list(cell)}.")
