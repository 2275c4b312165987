"""Moving in the saddle: which rides are free, which take a Command Mount, and what the rules remember of them."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from msgspec.structs import replace

from destrier_engine.rules import Cell, Needless, Refusal, Route, limits, movement, riding
from . import actions, commanding, duress, ground, moving, seat
from .book import Field, Fighter, Round, Steed, book
from .commanding import COMMAND, COMMANDED, MOVED_IN, Risk
from .commands import AlacrityMove, CommandMount, Halt, Pace
from .conditions import PRONE
from .moving import HALTED, MOVED, PACE, RUN, TRAIL, Square, squares_left
from .sheet import Difficulty

CALM_WALK = book.rule(
    "alacrity.calm-walk",
    "Calm walk",
    "A calm walk takes no action and no roll. Nor does a sidestep or a pivot. Anything faster, riskier or under fire "
    "takes a Command Mount.",
    reading="A walk covers up to half the mount's Movement. A pair is under fire if it sets out within 10 ft of a foe "
    "or rides past one within 5 ft, if either has been shot at or hurt by a power in this round or the last, even "
    "before he mounted, or if the move says `duress`. On a trusted map, a blow or an overrun, given or taken, counts "
    "as a shot does. One square a round is a sidestep: it comes out of the walk, but needs no command even under "
    "fire, and the mount still counts as standing.",
    says={"halts": "{subject} comes to a halt"},
)
SIDESTEPPED = book.mark("sidestepped", False, until="round_end")
GALLOPED_IN = book.mark("galloped_in_round", 0, until="fight_end", kind=Round)


def move(table: Field, actor: Fighter, command: AlacrityMove) -> None:
    if actor.mount:
        _move_in_the_saddle(table, actor, riding.in_hand(actor, COMMAND), command)
    else:
        moving.move_on_foot(table, actor, command)


def reach(table: Field, actor: Fighter) -> Iterator[Collection[Cell]]:
    """The cells to which he can move. A rider who can give no command has only a sidestep, and perhaps a walk."""
    whole, mount = squares_left(table, actor.body), actor.mount
    if mount is None or _can_command(table, actor, mount):
        yield movement.reach(table, actor, whole)
    else:
        squares = _free_squares(table, mount, calm=_is_calm(table, actor, mount))
        yield movement.reach(table, actor, squares, halts=duress.beside_foes(table, actor, squares))


def _can_command(table: Field, rider: Fighter, mount: Steed) -> bool:
    return mount[COMMANDED] or actions.has_actions(table, rider)


def _is_calm(table: Field, rider: Fighter, mount: Steed) -> bool:
    return not (duress.under_fire(table, mount, rider) or ground.underfoot(table, mount))


def _may_sidestep(table: Field, mount: Steed) -> bool:
    if mount[RUN] or mount[SIDESTEPPED] or mount.has(PRONE):
        return False
    return squares_left(table, mount, table.options.walk_percent if mount[MOVED] else 100) > 0


def _free_squares(table: Field, mount: Steed, *, calm: bool) -> int:
    """How far it can go with no command."""
    return max(calm * squares_left(table, mount, table.options.walk_percent), int(_may_sidestep(table, mount)))


def _move_in_the_saddle(table: Field, rider: Fighter, mount: Steed, move: AlacrityMove) -> None:
    demanding = move.difficulty is not None or move.pace not in (None, "walk")
    calm = not (demanding or move.duress or mount[COMMANDED]) and _is_calm(table, rider, mount)
    may_sidestep, can_command = not demanding and _may_sidestep(table, mount), _can_command(table, rider, mount)
    # A route that the engine picks stays within what is free, for a rider who has no action left to ask for more.
    picked = move.toward is not None or (move.to is not None and table.ground is not None)
    if picked and not (can_command or demanding or move.duress):
        squares = _free_squares(table, mount, calm=calm)
    else:
        squares = max(_squares_at(table, mount, move.pace), int(may_sidestep))
    route = moving.plan(table, rider, move, squares, COMMAND if mount[COMMANDED] else CALM_WALK)
    if calm and (walk := _as_a_walk(table, rider, mount, move, route)):
        route = walk
    else:
        calm = False
    risky = can_command and bool(ground.crossings(table, mount, route.path))
    if route.cells <= may_sidestep and not (demanding or risky):
        _sidestep(table, mount, route)
    elif mount[COMMANDED] and move.difficulty is None:
        ride(table, mount, route, COMMAND, move.pace)
    elif calm and not risky and _is_within_a_walk(table, mount, move, route):
        ride(table, mount, route, CALM_WALK)
    elif not (can_command or demanding or calm):
        why = f"{mount.name} is under fire, so more than a sidestep takes a Command Mount, and no action is left."
        raise Refusal(actions.DECLARE, why)
    else:
        command_and_ride(table, rider, mount, route, move.difficulty, move.pace)


def _as_a_walk(table: Field, rider: Fighter, mount: Steed, move: AlacrityMove, route: Route) -> Route | None:
    """A way for a calm walk to make this move without passing beside a foe: the route itself, a detour, or None."""
    squares, can_command = _squares_at(table, mount, "walk"), _can_command(table, rider, mount)
    may_detour = move.to is not None or move.pace == "walk"
    if route.cells > squares and can_command and not may_detour:
        return None
    halts = duress.beside_foes(table, rider, squares)
    if halts.isdisjoint(route.path[:-1]):
        return route
    if not can_command:
        return moving.plan(table, rider, move, squares, CALM_WALK, halts)
    if may_detour:
        with suppress(Refusal):
            return moving.plan(table, rider, move, squares, CALM_WALK, halts)
    return None


def _is_within_a_walk(table: Field, mount: Steed, move: AlacrityMove, route: Route) -> bool:
    """Whether the route is short enough for a calm walk. With free turns, the round's earlier moves count too."""
    earlier = 0 if table.budgeted or table.forced else mount[MOVED]
    return earlier + route.cells <= _squares_at(table, mount, "walk") or (move.pace == "walk" and table.forced)


def _sidestep(table: Field, mount: Steed, route: Route) -> None:
    start, route = mount.at, movement.travel(table, mount, route, CALM_WALK)
    table.mark(mount, SIDESTEPPED, mount[SIDESTEPPED] or route.cells > 0, CALM_WALK)
    table.mark(mount, MOVED, mount[MOVED] + route.cells, CALM_WALK)
    if mount[COMMANDED] and route.cells:
        _extend_run(table, mount, start, route)


def command_mount(table: Field, actor: Fighter, command: CommandMount) -> None:
    mount, route = riding.in_hand(actor, COMMAND), None
    if moving.goes_somewhere(command) or command.facing:
        route = moving.plan(table, actor, command, _squares_at(table, mount, command.pace), COMMAND)
    leaps = route and any(each.area.kind == "obstacle" for each in ground.crossings(table, mount, route.path))
    obeyed = command_and_ride(table, actor, mount, route, command.difficulty, command.pace)
    if command.reckless and obeyed and actor.mount and not leaps:
        seat.keeps_seat(table, actor, seat.KEEP_SEAT, step="leap")


def _squares_at(table: Field, mount: Steed, pace: Pace | None) -> int:
    return squares_left(table, mount, table.options.walk_percent if pace in ("walk", "trot") else 100)


def command_and_ride(
    table: Field, rider: Fighter, mount: Steed, route: Route | None, difficulty: Difficulty | None, pace: Pace | None
) -> bool:
    """Make a Command Mount, and ride as much of the route as its roll allows. Returns whether the mount obeyed."""
    route = route or Route(mount.at, (), 0, None)
    risk = ground.first_risk(table, mount, route.path)
    if obeyed := commanding.command(table, rider, mount, difficulty, risk):
        ride(table, mount, route, COMMAND, pace)
    elif rider.mount:
        ride_balking(table, mount, route, COMMAND, risk)
    return obeyed


def ride_balking(table: Field, mount: Steed, route: Route, rule: str, risk: Risk | None) -> None:
    """After a failed command: as much of the route as half Movement covers, and never past the edge of a risk."""
    left = limits.PATH if table.forced else squares_left(table, mount)
    edge = risk.step if risk else None
    if table.mapped and (edge is not None or not table.forced):
        route = movement.cut_short(table, mount, replace(route, path=route.path[:edge]), left)
    elif not table.mapped and (mount.at is None or route.to == mount.at):
        route = replace(route, cells=min(route.cells, left))
    ride(table, mount, route, rule)
    if risk and risk.area.kind == "hazard" and len(route.path) == edge:
        ground.slip(table, mount, risk.area)


def ride(table: Field, mount: Steed, route: Route, rule: str, pace: Pace | None = None) -> Route:
    """Carry out a ride, and note what the rules for shooting, rearing and charging will ask about it.

    Returns the part that was ridden: a hazard or a leap may cut it short.
    """
    start, ahead = mount.at, ground.crossings(table, mount, route.path)
    if route.cells:
        moving.get_up(table, mount)
    if ahead:
        if ahead[0].step:
            table.mark(mount, MOVED_IN, table.round, rule)
        route = movement.travel(table, mount, route, rule)
        _count(table, mount, start, route, rule)
    elif route.cells or route.facing:
        _count(table, mount, start, route, rule)
        movement.travel(table, mount, route, rule)
    past_a_trot = mount[MOVED] * table.grid.size * 100 > moving.feet(mount) * table.options.walk_percent
    if pace in ("gallop", "jink") or (route.cells and past_a_trot and rule != CALM_WALK):
        table.mark(mount, PACE, "gallop", rule)
    elif (pace or route.cells) and mount[PACE] == "standing":
        table.mark(mount, PACE, "trot", rule)
    return route


def _count(table: Field, mount: Steed, start: Cell | None, route: Route, rule: str) -> None:
    if route.cells:
        if rule != CALM_WALK and mount.rider:
            _extend_run(table, mount, start, route)
        table.mark(mount, MOVED, mount[MOVED] + route.cells, rule)
        table.mark(mount, MOVED_IN, table.round, rule)


def _extend_run(table: Field, mount: Steed, start: Cell | None, route: Route) -> None:
    table.mark(mount, RUN, mount[RUN] + route.cells - route.rough, COMMAND)
    if table.mapped and start is not None:
        trail = [*moving.trail_to(mount, start), *route.path][-limits.PATH :]
        table.mark(mount, TRAIL, tuple(Square(*cell) for cell in trail), COMMAND)


def pace_of(mount: Steed) -> str:
    """The fastest of this round. Until it moves or halts, a mount keeps the pace of the last."""
    if mount[PACE] != "standing" or not commanding.is_moving(mount):
        return mount[PACE]
    return "gallop" if mount[GALLOPED_IN] == mount[MOVED_IN] else "trot"


def halt(table: Field, actor: Fighter, command: Halt) -> None:
    mount = riding.in_hand(actor, CALM_WALK)
    if not commanding.is_moving(mount):
        raise Needless(CALM_WALK, f"{mount.name} is standing already.")
    if mount[PACE] != "standing":
        raise Refusal(CALM_WALK, f"{mount.name} has been ridden in this round: halt at the start of the next.")
    table.judge(CALM_WALK, mount, "halts")
    table.mark(mount, MOVED_IN, 0, CALM_WALK)
    table.mark(mount, HALTED, True, CALM_WALK)


def round_ended(table: Field) -> None:
    """End each mount's command and run, which last until `parted` but no longer than the round, and note a gallop."""
    for id in table.state.pairs:
        mount = table.mount(id)
        table.lapse(mount, "parted")
        if mount[PACE] == "gallop":
            table.mark(mount, GALLOPED_IN, table.round, COMMAND)
