"""The end of an effect, which a rule can bring about as time and the GM do."""

from typing import Any

from destrier_engine.rules.figures import Figure
from destrier_engine.rules.game import M, S
from destrier_engine.rules.table import Table
from destrier_events.facts import Effect
from destrier_events.powers import EffectEnded


def end(table: Table[S, M, Any], bearer: Figure[S, M], effect: Effect, keeping: tuple[str, ...] = ()) -> None:
    """The conditions that it gave go with it, but for those in `keeping` and those that another effect holds."""
    seen = "hidden" if effect.secret else bearer.facts.visibility
    table.emit(EffectEnded(bearer.id, effect.name, effect.secret, seen=seen))
    for name in (name for name in effect.gave if name not in keeping):
        table.lose(bearer, name, table.ruleset.book.effect)


def cure(table: Table[S, M, Any], patient: Figure[S, M], condition: str, rule: str) -> None:
    """Take a condition away, and end every effect that holds it."""
    for effect in patient.facts.effects:
        if condition in effect.conditions:
            end(table, patient, effect)
    table.lose(patient, condition, rule)
