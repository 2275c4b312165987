"""Holds and throws."""

from destrier_engine.rules import Needless, Person, Refusal, Ruled
from . import attacks, boarding, cover, falling, holds, turns
from .book import Field, Fighter, book
from .commands import BreakFree, Hold, Throw


def hold(table: Field, actor: Fighter, command: Hold) -> None:
    target = _within_grasp(table, actor, command.target, holds.HOLD)
    if holds.holder_of(table, target) is actor:
        raise Needless(holds.HOLD, f"{actor.name} is already holding {target.name}: end the turn to keep the hold.")
    if command.result and command.result.damage:
        table.reject("result.damage", "a hold does no harm: leave this out, or send damage", holds.HOLD)
    if _grapple(table, actor, target, holds.HOLD, boarding.HOLDING, command).passed:
        holds.seize(table, actor, target)


def break_free(table: Field, actor: Fighter, command: BreakFree) -> None:
    if not holds.is_held(table, actor):
        raise Needless(holds.HOLD, f"Nobody is holding {actor.name}.")
    holds.check_not_bound(actor)
    turns.spend_action(table, actor)
    if holder := holds.holder_of(table, actor):
        skill, defence, judge = actor.sheet.grapple, holder.sheet.gdv, attacks.to_hit(table)
        if table.roll(
            holds.HOLD, actor, "1d20", judge, base=skill, target=defence, step="escape", against=holder
        ).failed:
            return
    holds.release(table, actor)


THROW = book.rule(
    "jaern.throw",
    "Throwing",
    "A grapple that hits may throw its target: from his horse, as a fall, or off his feet.",
    reading="The text names the throw and not its effect. Any neighbour may try it, mounted or not. Someone thrown "
    "from his feet is prone and unhurt.",
    source="destrier",
    says={"success": "{subject} throws {against}", "failure": "{subject} fails to throw {against}"},
    steps=("",),
    counts_as={"": (attacks.ATTACK, "")},
)


def throw(table: Field, actor: Fighter, command: Throw) -> None:
    target = _within_grasp(table, actor, command.target, THROW)
    if _grapple(table, actor, target, THROW, boarding.THROWING, command).failed:
        return
    if target.mount:
        falling.knock_down(table, target, THROW, command.result)
    else:
        falling.knock_down(table, target, THROW)
        falling.wound(table, target, (command.result and command.result.damage) or 0, THROW)


def _within_grasp(table: Field, actor: Fighter, id: str, rule: str) -> Fighter:
    target = attacks.opponent(table, actor, id, rule)
    if not isinstance(target, Person):
        raise Refusal(rule, f"{target.name} is a mount, and cannot be grappled: name a person.", field="target")
    if not table.within(actor, target):
        table.check_line(actor, target, rule)
        raise Refusal(rule, f"{target.name} is out of reach: move closer first.")
    cover.check_upright(actor)
    return target


def _grapple(table: Field, actor: Fighter, target: Fighter, rule: str, boarded: int, command: Hold | Throw) -> Ruled:
    turns.act(table, actor)
    surprise = boarding.first_attack(table, actor, target, boarded)
    return table.roll(
        rule,
        actor,
        "1d20",
        attacks.to_hit(table),
        base=actor.sheet.grapple,
        target=target.sheet.gdv,
        modifiers=[surprise],
        against=target,
        result=command.result,
    )
