"""Attacks, and what the saddle does to them."""

from collections.abc import Sequence

from destrier_engine.rules import (
    LEFT_THE_FIELD,
    Attack,
    Modifier,
    Mount,
    Refusal,
    Result,
    Ruled,
    ammunition,
    choosing,
    match,
    riding,
)
from . import actions, charging, commanding, duress, ground, harm, moving, shooting, skills, weapons, wounds
from .book import Anyone, Field, Fighter, book
from .charts import BITE, KICK, SIZES
from .commands import AlacrityAttack, Charge
from .conditions import PRONE, is_surprised, prone_penalty
from .sheet import Weapon

_DEFENCE = {
    "dodge:critical_success": "{subject} tries a brilliant dodge",
    "dodge:critical_failure": "{subject} dodges the wrong way",
    "dodge:success": "{subject} tries a deft dodge",
    "dodge:failure": "{subject} is slow to dodge",
    "contest:success": "The attack gets through to {against}",
    "contest:failure": "{against} gets out of the way",
    "damage:rolled": "{subject} rolls damage",
}
_STEPS = ("", "dodge", "damage")
ATTACK = book.rule(
    "alacrity.attack",
    "Attack",
    "One declared action and a skill test. The target dodges for free, and the attack lands if its margin is wider. "
    "It does the weapon's dice, plus a third of Strength in melee, less Soak.",
    reading="The attack roll must itself succeed, so a miss needs no dodge. Whoever can dodge does. A critical hit "
    "does no extra damage. The weapons' dice, reach and range are Destrier's own.",
    source="host game",
    says={"success": "{subject} attacks {against}, on target", "failure": "{subject} misses {against}", **_DEFENCE},
    steps=_STEPS,
)


def attack(table: Field, actor: Fighter, command: AlacrityAttack) -> None:
    target = _target(table, actor, command)
    difficulty = skills.named_difficulty(table, command.difficulty, "everyday")
    if command.result and difficulty.value:
        table.reject("difficulty", "a result says how the attack came out: leave one of the two out", ATTACK)
    if command.weapon and _is_the_mounts(actor, command.weapon):
        _warhorse_attack(table, actor, target, command.weapon, difficulty, command.result)
        return
    usable = _usable(actor, command.weapon)
    weapon = next((weapon for weapon in usable if weapons.reaches(table, actor, weapon, target)), None)
    if weapon is None:
        table.check_line(actor, target, ATTACK)
        raise Refusal(ATTACK, f"{target.name} is out of reach: move closer first.")
    _rider_or_foot_attack(table, actor, target, weapon, [difficulty], command.result, may_charge=command.charge)


def charge(table: Field, actor: Fighter, command: Charge) -> None:
    """The whole of a charge in one command. A balk or a fall may leave its attack unmade."""
    target = _target(table, actor, command)
    weapon = next((weapon for weapon in _usable(actor, command.weapon) if not weapon.range), None)
    if weapon is None:
        raise Refusal(charging.CHARGE, "A charge ends in a melee attack: name a melee weapon.", field="weapon")
    charging.ride_at(table, actor, target, weapon, command.difficulty)
    if actor.mount and weapons.reaches(table, actor, weapon, target):
        _rider_or_foot_attack(table, actor, target, weapon, [], command.result, may_charge=True)


def _target(table: Field, actor: Fighter, command: Attack) -> Anyone:
    target = table.target(command.target)
    if target is actor:
        raise Refusal(ATTACK, f"{actor.name} is the attacker: name another target.", field="target")
    if (target.has(wounds.DEAD) or target.has(LEFT_THE_FIELD)) and not table.forced:
        fate = "dead" if target.has(wounds.DEAD) else "gone"
        raise Refusal(ATTACK, f"{target.name} is {fate}: name another target.", field="target")
    return target


def _usable(actor: Fighter, name: str | None) -> list[Weapon]:
    """The weapon that a command names or, if it names none, all that are at hand."""
    left = weapons.at_hand(actor)
    if not name:
        return left
    if not match(name, (weapon.name for weapon in left)):
        if match(name, actor[weapons.SPLINTERED]):
            raise Refusal(charging.CHARGE_FUMBLE, f"{actor.name}'s {name} is splintered: use another weapon.")
        owned = choosing.by_name(name, (*actor.sheet.weapons, *left), "weapon", ATTACK)
        if empty := ammunition.why_not(actor, owned, ATTACK):
            raise empty
    return [choosing.by_name(name, left, "weapon", ATTACK)]


def _rider_or_foot_attack(
    table: Field,
    actor: Fighter,
    target: Anyone,
    weapon: Weapon,
    modifiers: list[Modifier],
    result: Result | None,
    *,
    may_charge: bool,
) -> None:
    actions.spend(table, actor)
    charged = may_charge and not weapon.range and charging.is_charging(table, actor, target)
    modifiers = [*modifiers, actions.penalty(table, actor), commanding.balk_penalty(actor)]
    modifiers += shooting.from_the_saddle(table, actor) if weapon.range else [_height(actor, target)]
    if actor.mount:
        moving.end_run(table, actor.mount, ATTACK)
    modifiers.append(Modifier(charging.CHARGE, 10 * charged))
    roll = _roll_to_hit(table, ATTACK, actor, target, weapons.skill(actor, weapon), modifiers, result)
    duress.note_attack(table, actor, target, ATTACK, shot=bool(weapon.range))
    ammunition.spend(table, actor, weapon)
    _land(table, roll, weapon, result, [Modifier(charging.CHARGE, 0, dice=2 * charged)])
    if charged and roll.fumbled:
        charging.fumble(table, actor, weapon)


def _roll_to_hit(
    table: Field,
    rule: str,
    attacker: Anyone,
    target: Anyone,
    skill: int,
    modifiers: list[Modifier],
    result: Result | None,
) -> Ruled:
    sight = table.sight(attacker, target)
    every = [*modifiers, prone_penalty(attacker), ground.cover(sight)]
    return skills.test(table, rule, attacker, skill, every, against=target, result=result, ground=sight.behind)


def _land(table: Field, roll: Ruled, weapon: Weapon, result: Result | None, extra: Sequence[Modifier] = ()) -> None:
    """From the attack roll on: the dodge, the damage and the Soak."""
    rule, attacker, target = roll.rule, table.figure(roll.subject), table.figure(roll.against or "")
    if roll.failed or (result is None and _dodges(table, roll, target)):
        return
    modifiers = [Modifier(rule, weapons.damage_bonus(attacker, weapon), "SDA"), *extra]
    pool = wounds.d10s(weapon.damage)
    amount = table.roll(
        rule, attacker, pool, modifiers=modifiers, step="damage", against=target, floor=0, result=result
    ).amount
    if not weapon.stun and (result is None or result.damage is None):
        amount = wounds.after_soak(table, target, amount)
    harm.suffer(table, target, amount, rule, stun=weapon.stun, critical=roll.critical)


def _dodges(table: Field, roll: Ruled, target: Anyone) -> bool:
    skill = skills.rating(target, "dodge")
    if not (target.able and skill) or is_surprised(target):
        return False
    attacker = table.figure(roll.subject)
    dodge = skills.test(table, roll.rule, target, skill, [prone_penalty(target)], step="dodge", against=attacker)
    return not skills.wins(table, roll.rule, roll, dodge)


HEIGHT = book.rule(
    "alacrity.height",
    "Striking from above",
    "A rider has +10 against a target on foot that is at least one size smaller than his mount.",
    reading="Only the rider's melee attacks gain it, and it adds to the charge's bonus. Sizes run from Tiny to "
    "Gargantuan; a person is Medium and a horse Large.",
)


def _height(actor: Fighter, target: Anyone) -> Modifier:
    mount = actor.mount
    on_foot = not (target.rider if isinstance(target, Mount) else target.mount)
    above = mount is not None and on_foot and SIZES[mount.sheet.size] > SIZES[target.sheet.size]
    return Modifier(HEIGHT, 10 * (above and actor.body.able and not actor.body.has(PRONE)))


WARHORSE_ATTACK = book.rule(
    "alacrity.warhorse-attack",
    "Warhorse attack",
    "A mount that has been taught to kick or bite may do so as one of its rider's actions, with its own skill and "
    "damage.",
    reading="It needs no Riding roll. It takes the penalty for extra actions, but nothing for height, charge or balk.",
    says={"success": "{subject} lashes out at {against}", "failure": "{subject} misses {against}", **_DEFENCE},
    steps=_STEPS,
    counts_as={step: (ATTACK, step) for step in _STEPS},
)


def _is_the_mounts(actor: Fighter, name: str) -> bool:
    if actor.mount is None or match(name, (weapon.name for weapon in actor.sheet.weapons)):
        return False
    return match(name, (weapon.name for weapon in (*actor.mount.sheet.weapons, KICK, BITE))) is not None


def _warhorse_attack(
    table: Field, rider: Fighter, target: Anyone, name: str, difficulty: Modifier, result: Result | None
) -> None:
    mount = riding.in_hand(rider, WARHORSE_ATTACK)
    if not mount.sheet.weapons:
        raise Refusal(WARHORSE_ATTACK, f"{mount.name} has not been taught to fight: use a weapon.", field="weapon")
    weapon = choosing.by_name(name, mount.sheet.weapons, "weapon", WARHORSE_ATTACK)
    if target is mount or not weapons.reaches(table, mount, weapon, target):
        table.check_line(mount, target, WARHORSE_ATTACK)
        raise Refusal(WARHORSE_ATTACK, f"{target.name} is out of {mount.name}'s reach: move closer first.")
    actions.spend(table, rider)
    moving.end_run(table, mount, WARHORSE_ATTACK)
    modifiers = [difficulty, actions.penalty(table, rider)]
    roll = _roll_to_hit(table, WARHORSE_ATTACK, mount, target, weapons.skill(mount, weapon), modifiers, result)
    duress.note_attack(table, mount, target, WARHORSE_ATTACK, shot=False)
    _land(table, roll, weapon, result)
