"""Effects begin and end. Their time is kept by the round, so it does not depend on who joins, dies or delays."""

from collections.abc import Callable, Sequence
from operator import attrgetter

from msgspec.structs import asdict, replace

from destrier_engine import limits
from destrier_engine.errors import Malformed, Needless, Refusal, no_such
from destrier_engine.inputs.commands import ApplyEffect, EndEffect
from destrier_engine.inputs.powers import EffectSpec
from destrier_engine.inputs.reading import match, normalise
from destrier_engine.play import harm
from destrier_engine.play.table import AnyFigure, AnyPerson, PlayTable
from destrier_engine.rules.effects import end
from destrier_events.combat import ConditionGained
from destrier_events.facts import Bonus, Effect
from destrier_events.powers import EffectBegan


def stored(spec: EffectSpec, path: str) -> Effect:
    for at, modifier in enumerate(spec.modifiers):
        if not modifier.value and not modifier.edge:
            raise Malformed(f"{path}.modifiers[{at}]", "give it a value or an edge", code="no_effect")
    if spec.secret and (spec.conditions or spec.temp_hp or any(modifier.edge for modifier in spec.modifiers)):
        raise Malformed(f"{path}.secret", "play would betray conditions, temp_hp or an edge: keep them apart from it")
    modifiers = tuple(Bonus(**asdict(modifier)) for modifier in spec.modifiers)
    return replace(Effect(**asdict(spec)), modifiers=modifiers, conditions=tuple(map(normalise, spec.conditions)))


def apply(table: PlayTable, command: ApplyEffect) -> None:
    put_on(table, table.target(command.target), command.effect, "effect")


def put_on(table: PlayTable, target: AnyFigure, spec: EffectSpec, path: str) -> None:
    effect = stored(spec, path)
    if effect.temp_hp and not target.counts_hit_points:
        raise Refusal(table.ruleset.book.effect, f"{target.name} has no hit points to add to.", field=f"{path}.temp_hp")
    begin(table, target, effect)


def end_early(table: PlayTable, command: EndEffect) -> None:
    target = table.figure(command.target, "target", hidden=True)
    names = [effect.name for effect in target.facts.effects]
    name = match(command.name, names)
    if name is None:
        raise Needless(table.ruleset.book.effect, no_such("effect", command.name, names), field="name")
    for effect in (effect for effect in target.facts.effects if effect.name == name):
        end(table, target, effect)


def begin(table: PlayTable, bearer: AnyFigure, effect: Effect) -> None:
    rule, turn, before = table.ruleset.book.effect, table.state.turn, bearer.facts.conditions
    # Secret effects are counted apart, or the table could tell that there are some.
    alike = [each for each in bearer.facts.effects if each.secret == effect.secret]
    same = [each for each in alike if normalise(each.name) == normalise(effect.name)]
    given = {name for each in alike for name in each.gave}
    gave = tuple(name for name in effect.conditions if name in given or not bearer.has(name))
    until = effect.rounds and max(table.round, 1) + effect.rounds
    effect = replace(effect, gave=gave, until=until, turn=turn if until else None)
    others = [each for each in alike if each not in same]
    for old in same + _crowded_out([*others, effect]):
        end(table, bearer, old, keeping=gave)
    table.emit(EffectBegan(bearer.id, effect, seen="hidden" if effect.secret else bearer.facts.visibility))
    for name in (name for name in gave if not bearer.has(name)):
        table.emit(ConditionGained(bearer.id, rule, name, effect.name, seen=bearer.facts.visibility))
    if gave:
        harm.follow_conditions(table, bearer, before, rule)


def _crowded_out(effects: list[Effect]) -> list[Effect]:
    """The oldest, as many as must go for the rest to be within the limits."""
    gone = max(0, len(effects) - limits.EFFECTS)
    while sum(len(effect.modifiers) for effect in effects[gone:]) > limits.EFFECT_MODIFIERS:
        gone += 1
    return effects[:gone]


def put_on_newcomer(table: PlayTable, figure: AnyFigure, specs: Sequence[EffectSpec], path: str) -> None:
    for at, spec in enumerate(specs):
        put_on(table, figure, spec, f"{path}[{at}]")
        if len(figure.facts.effects) <= at:
            most = f"at most {limits.EFFECTS} effects, each of another name, with {limits.EFFECT_MODIFIERS} modifiers"
            raise Malformed(f"{path}[{at}]", f"it would end an earlier one: a combatant has {most}", code="no_effect")


def _expire(table: PlayTable, is_over: Callable[[Effect], bool]) -> None:
    for facts in list(filter(attrgetter("effects"), table.state.combatants.values())):
        for effect in facts.effects:
            if effect.until is not None and effect.until <= table.round and is_over(effect):
                end(table, table.figure(facts.id), effect)


def round_began(table: PlayTable) -> None:
    _expire(table, lambda effect: effect.turn is None or table.options.turns == "free")


def turn_comes(table: PlayTable, person: AnyPerson) -> None:
    """An effect ends in the place of the turn in which it began, even if nobody can take that turn now."""
    order = table.state.order
    _expire(
        table,
        lambda effect: (
            effect.turn == person.id
            or (effect.turn in order[: order.index(person.id)] and not table.person(effect.turn or "").able)
        ),
    )


def round_ended(table: PlayTable) -> None:
    _expire(table, lambda effect: True)
