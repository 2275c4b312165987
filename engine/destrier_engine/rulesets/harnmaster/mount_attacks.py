"""The mount's own attacks outside a charge (4.1 to 4.3)."""

from collections.abc import Sequence

from destrier_engine.rules import Cell, Dice, Feature, Going, Refusal
from . import aiming, budget, gaits, ground, horsemanship, melee, receiving, rout, shock, weapons
from .book import Anyone, Field, Fighter, Steed, book
from .commands import MountAttack
from .matrices import LEVELS
from .sheet import Weapon

MOUNT_ATTACK = book.rule(
    "harnmaster.mount-attack",
    "Mount attacks",
    "In place of his own attack, a rider who passes a Charge Test can have his mount use its Hoof, at a walk or "
    "standing, or its Frame. Only the mount itself decides to Bite. In a charge it makes one Frame attack for each "
    "square that it enters, with neither the gallop's -20 nor its extra d6.",
    reading="The table of mounts' attacks is lost, so the sheet gives them, and its defaults are ours. They neither "
    "take nor add to the rider's penalty for repeated attacks. Against a pair they strike the mount. A loose mount "
    "bites as its counterstrike, and the GM can force a bite at any time. A charging rider with a long spear is "
    "asked, once for each foe straight ahead, whether he thrusts first or leaves that foe to the mount.",
    says={
        **{f"attack:{level}": "{subject} goes for {against}: {outcome}" for level in LEVELS},
        "spear": "{subject} levels the spear at {against}",
        "mount": "{subject} lifts the spear, and leaves {against} to the mount",
    },
    steps=("attack",),
    choices=("spear", "mount"),
    counts_as={"attack": (melee.MELEE, "attack")},
)


def blow_of(
    mount: Steed,
    target: Anyone,
    name: str,
    *,
    defences: Sequence[str] = melee.DEFENCES,
    charge: bool = False,
    received_on: Weapon | None = None,
) -> melee.Blow:
    weapon = weapons.natural(mount, name)
    victim, zone, for_aim = aiming.aim_at(mount, target.body, None)
    aspect = weapons.best_aspect(weapon)
    return melee.Blow(mount, victim, weapon, aspect, zone, [for_aim], MOUNT_ATTACK, (), defences, charge, received_on)


def mount_attack(table: Field, actor: Fighter, command: MountAttack) -> None:
    mount, target = rout.steady_mount(table, actor, MOUNT_ATTACK), table.target(command.target).body
    aiming.check_target(actor, target)
    aiming.check_reach(table, actor, target)
    rout.check_steady(table, actor)
    budget.spend_action(table, actor)
    if not table.forced:
        _check_may_start(actor, mount, command)
    heading = table.grid.bearing(mount.at, target.at, table.grid.facings) if mount.at and target.at else None
    is_set = command.attack == "frame" and any(receiving.covers(target, cell) for cell in mount.cells)
    if command.attack != "bite" and not horsemanship.charge_test(table, actor, target, heading, is_set=is_set):
        return
    if command.attack == "frame":
        _push(table, mount, target)
    else:
        melee.exchange(table, blow_of(mount, target, command.attack))


def _check_may_start(rider: Fighter, mount: Steed, command: MountAttack) -> None:
    gait = rider[gaits.LAST_GAIT]
    if shock.helpless(mount):
        raise Refusal(MOUNT_ATTACK, f"{mount.name} is in shock, and cannot attack.")
    if command.attack == "bite":
        raise Refusal(MOUNT_ATTACK, "A rider cannot make his mount bite: use hoof or frame.", field="attack")
    if gait == "gallop":
        raise Refusal(MOUNT_ATTACK, "At a gallop a mount attacks only in a charge: use charge in place of move.")
    if command.attack == "hoof" and gait != "walk":
        raise Refusal(MOUNT_ATTACK, "A mount kicks only at a walk or standing: use frame.", field="attack")


PUSH = book.rule(
    "harnmaster.push",
    "Pushing",
    "At a walk or a trot, a Frame attack pushes the target out of his square and does no harm. If he resists, each "
    "rolls 3d6 and adds Strength.",
    reading="The defender holds on a tie, or if he has nowhere to go. He goes one square, as directly away as there "
    "is room for. A push onto a set weapon takes the Charge Test's -20.",
    says={
        "resist": "{subject} digs in",
        "give_way": "{subject} gives way",
        "strength:rolled": "{subject} shoves",
        "pushed": "{subject} pushes {against} back",
        "holds": "{against} holds against {subject}",
    },
    steps=("strength",),
    choices=("resist", "give_way"),
)


def _push(table: Field, mount: Steed, target: Anyone) -> None:
    won, asked = True, aiming.keeper(target)
    if not shock.helpless(target) and table.ask(PUSH, asked, ["resist", "give_way"], against=mount) == "resist":
        shove, brace = (
            table.roll(PUSH, who, Dice(3, 6, who.sheet.strength), step="strength", against=other)
            for who, other in ((mount, target), (target, mount))
        )
        won = shove.amount > brace.amount
    cell, barrier = _room_behind(table, mount, target)
    outcome = "pushed" if won and (cell or not table.mapped) else "holds"
    outcome = table.judge(PUSH, mount, outcome, outcomes=("pushed", "holds"), against=target, ground=barrier)
    if outcome == "pushed" and cell:
        ground.displace(table, target, cell, PUSH)


def _room_behind(table: Field, mount: Steed, target: Anyone) -> tuple[Cell | None, Feature | None]:
    """Where he would go, and the ground that bars the way straight back."""
    grid, at = table.grid, target.at
    if at is None or mount.at is None:
        return None, None
    away = grid.bearing(min(mount.cells, key=lambda cell: grid.crow_flies(cell, at)), at)
    cells = (grid.step(at, grid.turned(away, notches)) for notches in (0, -1, 1, -2, 2))
    going, straight = Going(table, target), grid.step(at, away)
    return next(filter(going.can_shift, cells), None), going.barrier(at, straight) or going.misfit(straight)
