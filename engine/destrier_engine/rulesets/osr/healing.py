"""Healing: the GM's, and a unicorn's."""

from destrier_engine.rules import LEFT_THE_FIELD, Heal, Mount, Needless, Refusal, effects
from . import turns
from .book import Anyone, Field, Fighter, Steed, book
from .commands import UnicornHeal
from .riderless import INJURED_MOUNT


def heal(table: Field, command: Heal) -> None:
    _restore(table, table.target(command.target), command.amount, table.cause)


def _restore(table: Field, patient: Anyone, amount: int, rule: str) -> None:
    """Give back hit points, bring the patient round, and end a mount's injury."""
    table.revive(patient, amount, rule)
    if isinstance(patient, Mount):
        table.lose(patient, "injured", INJURED_MOUNT)


UNICORN_HEAL = book.rule(
    "osr.unicorn-heal",
    "Unicorn's healing",
    "Once a day a unicorn can heal 1d8 HP, or cure a disease or a poison.",
    reading="It has one use in all. Its rider, on it or beside it, spends an action, and the patient must be beside "
    "it too. Its healing wakes the unconscious. A cure removes the condition `diseased` or `poisoned`, and "
    "ends any effect that holds it.",
    says={"rolled": "{subject} touches {against} with its horn"},
    steps=[""],
)
HEALED_TODAY = book.mark("healed_today", False)
AILMENTS = {"disease": "diseased", "poison": "poisoned"}


def unicorn_of(table: Field, actor: Fighter) -> Steed | None:
    for mount in [actor.mount] if actor.mount else table.mounts():
        if mount.last_rider is actor and mount.sheet.heals and mount.able and mount.state != "fled":
            return mount
    return None


def unicorn_heal(table: Field, actor: Fighter, command: UnicornHeal) -> None:
    patient, unicorn = table.target(command.target), unicorn_of(table, actor)
    if unicorn is None:
        raise Refusal(UNICORN_HEAL, f"{actor.name} has no unicorn at hand.")
    if unicorn[HEALED_TODAY]:
        raise Refusal(UNICORN_HEAL, f"{unicorn.name} has already healed today.")
    for someone in (actor, patient):
        if not table.within(unicorn, someone):
            raise Refusal(UNICORN_HEAL, f"{someone.name} is not beside {unicorn.name}: move closer first.")
    _check_would_help(table, patient, command.cure)
    turns.spend_action(table, actor)
    table.mark(unicorn, HEALED_TODAY, True, UNICORN_HEAL)
    if command.cure:
        effects.cure(table, patient, AILMENTS[command.cure], UNICORN_HEAL)
    else:
        amount = table.roll(UNICORN_HEAL, unicorn, "1d8", against=patient, floor=0).amount
        _restore(table, patient, amount, UNICORN_HEAL)


def _check_would_help(table: Field, patient: Anyone, cure: str | None) -> None:
    """Refuse to spend the day's one use on nothing."""
    if patient.has("dead"):
        raise Refusal(UNICORN_HEAL, f"{patient.name} is dead, and past healing.")
    if patient.has(LEFT_THE_FIELD):
        raise Refusal(UNICORN_HEAL, f"{patient.name} has left the field: name someone else.", field="target")
    if cure and not patient.has(AILMENTS[cure]):
        raise Needless(UNICORN_HEAL, f"{patient.name} is not {AILMENTS[cure]}.", field="cure")
    if cure or patient.hp < patient.max_hp:
        return
    healable = ["unconscious", "injured"] if isinstance(patient, Mount) else ["unconscious"]
    ills = list(filter(patient.has, healable))
    if not ills:
        table.reject("target", f"{patient.name} is not hurt, and the day's healing would be wasted", UNICORN_HEAL)
    elif {held for effect in patient.facts.effects for held in effect.conditions}.issuperset(ills):
        why = f"an effect keeps {patient.name} {ills[0]}, and only the GM can end that, with end_effect"
        table.reject("target", why, UNICORN_HEAL)
