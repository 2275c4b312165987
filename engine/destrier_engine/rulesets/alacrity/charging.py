"""The shock of the charge."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from destrier_engine.rules import Cell, Going, Modifier, Move, Refusal, Route, limits, riding
from destrier_engine.rules.going import told
from . import actions, ground, moving, ridden, seat
from .book import Anyone, Field, Fighter, Steed, book
from .commanding import BALKED, COMMAND, COMMANDED
from .commands import Declare
from .sheet import Difficulty, Weapon
from .weapons import SPLINTERED

CHARGE = book.rule(
    "alacrity.charge",
    "Charge",
    "After a Command Mount that carries him half the mount's Movement or more, fairly straight at the target, a "
    "rider's melee attack has +10 and two more dice of damage.",
    reading="The dice are d10s. The command and the attack are two declared actions, and both take the penalty for "
    "that. After a balk it is an ordinary attack at -10. A run is straight while each step heads within 45 degrees of "
    "the target, and it serves one attack in that turn, by a rider who has neither left the saddle nor delayed since. "
    "It is the distance covered that counts, not what rough ground makes it cost.",
    says={"charges": "{subject} charges {against}", "no_charge": "{subject} has no charge at {against}"},
)


def is_charging(table: Field, rider: Fighter, target: Anyone) -> bool:
    mount = rider.mount
    if mount is None or mount.state != "mounted" or not mount.able or mount[BALKED] or not mount[moving.RUN]:
        return False
    run = _straight_run(table, _trail(mount), target) if table.mapped else mount[moving.RUN]
    if not _long_enough(table, mount, run):
        return False
    return table.judge(CHARGE, rider, "charges", outcomes=("charges", "no_charge"), against=target) == "charges"


def lose_run(table: Field, rider: Fighter) -> None:
    """A run does not outlast its rider's turn or a delay, since the foe may have moved by the time that he strikes."""
    if rider.mount and rider.holds_reins:
        moving.end_run(table, rider.mount, CHARGE)


def _long_enough(table: Field, mount: Steed, squares: int) -> bool:
    return squares > 0 and squares * table.grid.size * 2 >= mount.sheet.movement


def _trail(mount: Steed) -> list[Cell]:
    return moving.trail_to(mount, mount.at) if mount.at else []


def _straight_run(table: Field, cells: Sequence[Cell], target: Anyone) -> int:
    """How many of the last steps head for the target."""
    grid, goal, run = table.grid, target.at, 0
    for here, there in pairwise(cells):
        on_line = goal is not None and abs(grid.notches(grid.bearing(here, there), grid.bearing(here, goal))) <= 1
        run = run + 1 if on_line else 0
    return run


def ride_at(table: Field, rider: Fighter, target: Anyone, weapon: Weapon, difficulty: Difficulty | None) -> None:
    """The first step of a charge. It is refused unless the second could follow."""
    mount = riding.in_hand(rider, CHARGE)
    if mount[BALKED]:
        raise Refusal(CHARGE, f"{mount.name} has balked, and will not charge this round: move and attack instead.")
    route = _run_up(table, rider, mount, target, weapon)
    if mount[COMMANDED] and difficulty is None:
        actions.check_left(table, rider)
        ridden.ride(table, mount, route, COMMAND, "gallop")
        return
    if actions.may_declare(rider):
        actions.declare(table, rider, Declare(actor=rider.id, actions=2))
    if not actions.has_actions(table, rider, 2):
        raise Refusal(CHARGE, "A charge takes two declared actions: the Command Mount and the attack.")
    ridden.command_and_ride(table, rider, mount, route, difficulty, "gallop")


def _run_up(table: Field, rider: Fighter, mount: Steed, target: Anyone, weapon: Weapon) -> Route:
    if target is mount:
        raise Refusal(CHARGE, f"{rider.name} is riding {mount.name}: name another target.", field="target")
    if not table.mapped:
        return Route(mount.at, (), -(-mount.sheet.movement // (2 * table.grid.size)), None)
    if (table.distance(mount, target) or 0) <= 1:
        raise Refusal(CHARGE, _too_short(mount, target))
    try:
        return _checked_run(table, rider, mount, target, weapon, Move(actor=rider.id, toward=target.id))
    except Refusal:
        if not (line := ground.line_to(table, mount, target)):
            raise
        if barrier := Going(table, mount).along(line, limits.PATH).barrier:
            detail = f"A charge at {target.name} has {told(barrier).title} in its way: find a clear run first."
            raise Refusal(CHARGE, detail, field="target") from None
        with suppress(Refusal):
            return _checked_run(table, rider, mount, target, weapon, Move(actor=rider.id, path=line))
        raise


def _checked_run(table: Field, rider: Fighter, mount: Steed, target: Anyone, weapon: Weapon, move: Move) -> Route:
    squares = limits.PATH if table.forced else moving.squares_left(table, mount)
    route = moving.plan(table, rider, move, squares, CHARGE)
    if route.to and target.at and table.grid.distance(route.to, target.at) * table.grid.size > weapon.reach:
        raise Refusal(CHARGE, f"{mount.name} cannot reach {target.name} this round: move closer first.")
    if route.to and target.at and not table.touches(route.to, target.at):
        raise Refusal(CHARGE, f"{mount.name} finds no open way to {target.name}: move round first.")
    if not _long_enough(table, mount, _straight_run(table, [*_trail(mount), *route.path], target)):
        raise Refusal(CHARGE, _too_short(mount, target))
    return route


def _too_short(mount: Steed, target: Anyone) -> str:
    return f"{mount.name} has no straight run of half its Movement at {target.name}: draw off, or just attack."


CHARGE_FUMBLE = book.rule(
    "alacrity.charge-fumble",
    "Fumbled charge",
    "A critical failure on a charge's attack splinters the lance or unseats the rider. A seat test at -10 decides.",
    reading="If he passes, the lance splinters; if he fails, he falls and keeps it. No other weapon splinters.",
    says={
        "success": "{subject} rides out the botched charge",
        "failure": "The botched charge lifts {subject} out of the saddle",
        "splinters": "{subject}'s lance splinters",
        "holds": "{subject}'s lance holds",
    },
    steps=[""],
    counts_as={"": (seat.KEEP_SEAT, "")},
)


def fumble(table: Field, rider: Fighter, weapon: Weapon) -> None:
    seated = seat.keeps_seat(table, rider, CHARGE_FUMBLE, Modifier(CHARGE_FUMBLE, -10))
    if seated and weapon.lance:
        outcome = table.judge(CHARGE_FUMBLE, rider, "splinters", outcomes=("splinters", "holds"), step="lance")
        if outcome == "splinters":
            table.mark(rider, SPLINTERED, (*rider[SPLINTERED], weapon.name), CHARGE_FUMBLE)
