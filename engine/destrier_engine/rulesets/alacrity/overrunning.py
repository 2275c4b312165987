"""Overrun and trample."""

from contextlib import suppress

from destrier_engine.rules import Cell, Going, Modifier, Mount, Move, Refusal, Route, Ruled, limits, riding
from . import actions, commanding, duress, ground, harm, moving, ridden, seat, skills, weapons, wounds
from .book import Anyone, Field, Fighter, Steed, book
from .charts import SIZES
from .commands import Overrun
from .conditions import PRONE, is_surprised, prone_penalty

OVERRUN = book.rule(
    "alacrity.overrun",
    "Overrun",
    "With a Command Mount action, a Large or bigger mount rides through a smaller foe: Riding against his Dodge or "
    "Athletics. If the rider wins, the foe is knocked prone and takes 3d10 plus the mount's SDA.",
    reading="One Riding roll is both the command and the rider's side of the contest. If it fails, the mount balks as "
    "at any failed command, and there is no contest. The foe picks his skill, by default the higher. If the rider "
    "loses, the mount stops short and nobody is hurt. The ride counts toward a charge.",
    says={
        "success": "{subject} rides hard at {against}",
        "failure": "{subject} fails to drive the mount at {against}",
        "evade:success": "{subject} tries a deft leap aside",
        "evade:failure": "{subject} is slow to get clear",
        "contest:success": "{subject} rides {against} down",
        "contest:failure": "{against} escapes the hooves",
        "damage:rolled": "{subject} tramples",
        "dodge": "{subject} trusts to Dodge",
        "athletics": "{subject} trusts to Athletics",
    },
    steps=["", "evade", "damage"],
    choices=["dodge", "athletics"],
    counts_as={"": (commanding.COMMAND, "")},
)
OVERRUN_DASH = book.rule(
    "alacrity.overrun-dash",
    "Overrun at a dash",
    "An overrun does 1d10 more if the mount covers its full dashing rate in the manoeuvre.",
    reading="The dashing rate is twice Movement. The squares beyond the foe count, so a dashing mount runs straight "
    "on; if anything stops or slows it, there is no extra die. It must not have moved yet in the round.",
)


def overrun(table: Field, actor: Fighter, command: Overrun) -> None:
    mount, victim = riding.in_hand(actor, OVERRUN), table.target(command.target).body
    _check(table, mount, victim, dash=command.dash)
    dashing_rate = min(mount.sheet.movement * table.options.dash_multiple // table.grid.size, limits.PATH)
    squares = dashing_rate if command.dash else moving.squares_left(table, mount)
    approach, onward = _routes(table, actor, mount, victim, squares, dash=command.dash)
    risk = ground.first_risk(table, mount, [*approach.path, *onward.path])
    actions.spend(table, actor)
    roll = commanding.riding_test(
        table, OVERRUN, actor, victim, command.difficulty, actions.penalty(table, actor), risk=risk
    )
    if roll.failed:
        commanding.obeys(table, actor, mount, roll)
        if actor.mount:
            ridden.ride_balking(table, mount, approach, OVERRUN, risk)
    elif ridden.ride(table, mount, approach, OVERRUN) == approach:
        bowled_over = _contest(table, actor, victim, roll)
        table.mark(mount, commanding.COMMANDED, True, OVERRUN)
        duress.note_attack(table, actor, victim, OVERRUN, shot=False)
        if bowled_over:
            _ride_through(table, mount, victim, onward, dashing_rate - approach.cells + approach.rough)


def _ride_through(table: Field, mount: Steed, victim: Anyone, onward: Route, rest_of_a_dash: int) -> None:
    """Ride on and trample the victim. A hazard or a leap that stops the mount saves him only if he stands in it."""
    sheltered = any(crossing.step == 0 for crossing in ground.crossings(table, mount, onward.path))
    beyond = ridden.ride(table, mount, onward, OVERRUN)
    if beyond.cells or not sheltered:
        _trample(table, mount, victim, dashed=beyond.cells - beyond.rough >= rest_of_a_dash)


def _contest(table: Field, rider: Fighter, victim: Anyone, roll: Ruled) -> bool:
    if is_surprised(victim):
        return True
    if isinstance(victim, Mount):
        skill = victim.sheet.dodge
    else:
        skill = skills.chosen(table, OVERRUN, victim, ("dodge", "athletics"))
    evasion = skills.test(table, OVERRUN, victim, skill, [prone_penalty(victim)], step="evade", against=rider)
    return skills.wins(table, OVERRUN, roll, evasion)


def _check(table: Field, mount: Steed, victim: Anyone, *, dash: bool) -> None:
    size = SIZES[mount.sheet.size]
    if size < SIZES["large"] or size <= SIZES[victim.sheet.size]:
        raise Refusal(OVERRUN, f"{mount.name} is not big enough to overrun {victim.name}: attack instead.")
    if not victim.able:
        raise Refusal(OVERRUN, f"{victim.name} is out of the fight, and in nobody's way: just move.")
    slowed = moving.is_held(table, mount) or mount[commanding.BALKED] or mount[moving.MOVED] or mount.has(PRONE)
    if dash and table.budgeted and slowed:
        raise Refusal(OVERRUN_DASH, f"{mount.name} no longer has its whole dashing rate: overrun without dash.")


def _trample(table: Field, mount: Steed, victim: Anyone, *, dashed: bool) -> None:
    table.gain(victim, PRONE, OVERRUN)
    modifiers = [Modifier(OVERRUN, weapons.sda(mount), "SDA"), Modifier(OVERRUN_DASH, 0, dice=int(dashed))]
    amount = table.roll(OVERRUN, mount, "3d10", modifiers=modifiers, step="damage", against=victim, floor=0).amount
    if isinstance(victim, Mount):
        seat.mount_goes_down(table, victim)
    harm.suffer(table, victim, wounds.after_soak(table, victim, amount), OVERRUN)


def _routes(
    table: Field, rider: Fighter, mount: Steed, victim: Anyone, squares: int, *, dash: bool
) -> tuple[Route, Route]:
    """The way up to the victim, and the way through and beyond him."""
    approach = Route(mount.at, (), 0, None)
    if not table.mapped or mount.at is None or victim.at is None:
        return approach, Route(mount.at, (), squares if dash else 2, None)
    allowed = limits.PATH if table.forced else squares
    if allowed > 2 and table.grid.distance(mount.at, victim.at) > 1:
        approach = _approach(table, rider, mount, victim, allowed - 2)
    entry = approach.to or mount.at
    too_far = f"{mount.name} cannot get through {victim.name} this round: move closer first."
    if allowed < 2 or table.grid.distance(entry, victim.at) > 1:
        raise Refusal(OVERRUN, too_far)
    going = Going(table, mount)
    path = [victim.at, _way_out(table, mount, entry, victim.at)]
    cost = sum(going.check([(cell, None) for cell in (entry, *path)], "target"))
    if approach.cells + cost > allowed:
        raise Refusal(OVERRUN, too_far)
    heading = table.grid.bearing(victim.at, path[-1])
    while dash and going.fits(ahead := table.grid.step(path[-1], heading)):
        toll = going.toll(path[-1], ahead)
        if toll is None or approach.cells + cost + toll[0] > squares:
            break
        path.append(ahead)
        cost += toll[0]
    going.announce([*approach.path, *path])
    return approach, Route(path[-1], tuple(path), cost, None, cost - len(path))


def _approach(table: Field, rider: Fighter, mount: Steed, victim: Anyone, squares: int) -> Route:
    route = moving.plan(table, rider, Move(actor=rider.id, toward=victim.id), squares, OVERRUN)
    short = route.to and victim.at and table.grid.distance(route.to, victim.at) > 1
    if short and (line := ground.line_to(table, mount, victim)):
        with suppress(Refusal):
            return moving.plan(table, rider, Move(actor=rider.id, path=line), squares, OVERRUN)
    return route


def _way_out(table: Field, mount: Steed, entry: Cell, through: Cell) -> Cell:
    grid, going = table.grid, Going(table, mount)
    heading = grid.bearing(entry, through)
    for notches in (0, -1, 1):
        cell = grid.step(through, grid.turned(heading, notches))
        if going.fits(cell) and not going.barrier(through, cell):
            return cell
    raise Refusal(OVERRUN, f"{mount.name} has no room to come out on the far side: attack instead.")
