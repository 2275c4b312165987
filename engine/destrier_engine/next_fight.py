"""Scenarios made from a fight: that of the party's next one, and the whole fight's, to be played again."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from destrier_engine import registry
from destrier_engine.admission.spelling import Speller
from destrier_engine.errors import Malformed
from destrier_engine.inputs import bounds
from destrier_engine.inputs.powers import EffectSpec
from destrier_engine.inputs.reading import match, merged, parse_json, read
from destrier_engine.inputs.scenario import CombatantSpec, Json, Scenario
from destrier_engine.inputs.terrain import TerrainSpec
from destrier_engine.rules.book import A_COMBATANT
from destrier_engine.rules.game import LEFT_THE_FIELD, PRONE, SURPRISED
from destrier_engine.rules.ruleset import AnyRuleset
from destrier_engine.rules.scene import Scene
from destrier_engine.scenarios import read_scenario
from destrier_engine.state import State
from destrier_events.commits import encode
from destrier_events.facts import Combatant, Effect


def next_fight(state: State, content: Json) -> Scenario:
    """`content` is a scenario that needs no `ruleset`. An entry with the `id` of one of the party changes him."""
    ruleset = registry.ruleset(state.ruleset)
    named = match("scenario", content) or match("ruleset", content)
    given = read_scenario(content if named else {**content, "ruleset": ruleset.id})
    if registry.ruleset(given.ruleset) is not ruleset:
        raise Malformed("ruleset", f"the party's sheets are for {ruleset.id!r}, so the next fight is too")
    party = _Cast(ruleset, state, _party(state))
    specs = {id: party.lasting(facts) | party.arriving(facts) for id, facts in party.members.items()}
    # The GM's entries come first, so that a refusal's path is the one that he wrote.
    listed = [_changed(specs, spec, f"combatants[{at}]") for at, spec in enumerate(given.combatants)]
    rest = [read(spec, CombatantSpec, f"from.{id}") for id, spec in specs.items()]
    options = read(given.options, ruleset.options, "options", ruleset.catalogue, _options(ruleset, state))
    return replace(given, options=to_builtins(options), combatants=(*listed, *rest))


def as_scenario(state: State, terrain: TerrainSpec | None) -> Scenario:
    """Everyone where they stand. Once the fight has begun, initiative and what lasts only for rounds are left out."""
    ruleset = registry.ruleset(state.ruleset)
    cast, specs = _Cast(ruleset, state, state.combatants), []
    for id, facts in state.combatants.items():
        spec = cast.lasting(facts) if state.round else cast.spec(facts, facts.effects)
        if not facts.riding:
            spec |= {"at": facts.at, "facing": facts.facing}
        if pair := state.pairs.get(id):
            spec["rider"] = pair.rider if pair.rider in pair.aboard else None
            spec["passengers"] = [other for other in pair.aboard if other != pair.rider]
        specs.append(read(spec, CombatantSpec, id))
    options = to_builtins(_options(ruleset, state))
    return Scenario(name=state.name, ruleset=ruleset.id, options=options, combatants=tuple(specs), terrain=terrain)


def _options(ruleset: AnyRuleset, state: State) -> Any:
    return read(parse_json(bytes(state.options)), ruleset.options)


def _changed(party: dict[str, Json], spec: CombatantSpec, path: str) -> CombatantSpec:
    """A newcomer as he is given. A member of the party is taken out of `party`, and gets what the entry says."""
    id = spec.id and match(spec.id, party)
    if not id:
        return spec
    carried = party.pop(id)
    if spec.at or spec.near:
        for each in (carried, party.get(carried.get("rider", ""), {})):
            each.pop("near", None)
    return read(merged(carried, parse_json(encode(replace(spec, id=id)))), CombatantSpec, path)


def _party(state: State) -> dict[str, Combatant]:
    """Everyone whom a player plays, but for dead mounts."""
    return {
        id: facts
        for id, facts in state.combatants.items()
        if state.player_of(id) and not (facts.kind == "mount" and "dead" in facts.conditions)
    }


class _Cast:
    """Writes some of a fight's combatants as a scenario has them, with no mention of the others."""

    def __init__(self, ruleset: AnyRuleset, state: State, members: Mapping[str, Combatant]) -> None:
        self._book, self._state, self._scene = ruleset.book, state, Scene(ruleset, ruleset.options, state, gm=True)
        self.members = members
        self._gone = state.combatants.keys() - members.keys()

    def spec(self, facts: Combatant, effects: Iterable[Effect]) -> Json:
        """A combatant with no place, under these of its effects.

        Release 0.1.0 may have stored a label or a `ref` that no scenario can hold. No rule reads either, so it goes.
        """
        idle = () if self._scene.figure(facts.id, hidden=True).counts_hit_points else ("hp", "max_hp")
        whole, given = parse_json(encode(facts)), {name for effect in facts.effects for name in effect.gave}
        if not _passes(lambda: bounds.check(CombatantSpec(ref=facts.ref))):
            del whole["ref"]
        fields = (name for name in CombatantSpec.__struct_fields__ if name not in ("at", "facing", *idle))
        return {name: whole[name] for name in fields if whole.get(name) is not None} | {
            "conditions": [name for name in facts.conditions if name not in given and self._can_name(name)],
            "orders": {rule: choice for rule, choice in facts.orders.items() if self._can_order(rule, choice)},
            "effects": [_effect(effect, self._gone) for effect in effects],
            "powers": [
                to_builtins(power) | {"effect": power.effect and _effect(power.effect, self._gone)}
                for power in facts.powers
            ],
        }

    def lasting(self, facts: Combatant) -> Json:
        """What of a combatant outlasts a fight."""
        spec = self.spec(facts, (effect for effect in facts.effects if effect.rounds is None))
        passing = {PRONE, SURPRISED, LEFT_THE_FIELD, *self._book.passing}
        lasting = {name for name, mark in self._book.marks.items() if mark.until == "never"}
        spec.pop("initiative", None)
        return spec | {
            "conditions": [name for name in spec["conditions"] if name not in passing],
            "marks": {name: value for name, value in spec["marks"].items() if name in lasting},
        }

    def _can_name(self, condition: str) -> bool:
        return _passes(lambda: Speller(self._book, dict, {}).conditions((condition,), ""))

    def _can_order(self, rule: str, choice: str) -> bool:
        """Not if it names someone who stays behind, or was stored before orders were checked and could never apply."""
        rules = self._book.rules
        offered = rules[rule].choices if rule in rules else ()
        if not any(each.choices for each in rules.values()):
            return choice not in self._gone
        return choice in offered or (A_COMBATANT in offered and choice in self.members)

    def arriving(self, facts: Combatant) -> Json:
        """Riders stay in the saddle. Where the new map has no room for them as they stood, they give way."""
        pair = self._state.pairs.get(facts.id)
        aboard = [id for id in pair.aboard if id in self.members] if pair else []
        if pair and pair.rider in aboard:
            return {"rider": pair.rider, "passengers": [id for id in aboard if id != pair.rider]}
        mount = self._state.pairs[facts.riding] if facts.riding and facts.riding in self.members else None
        if mount and mount.rider != facts.id and mount.rider in mount.aboard and mount.rider in self.members:
            return {}
        return {"near": facts.at or (0, 0), "player": self._state.player_of(facts.id)}


def _passes(check: Callable[[], object]) -> bool:
    try:
        check()
    except Malformed:
        return False
    return True


def _effect(effect: Effect, gone: Collection[str]) -> Json:
    modifiers = tuple(modifier for modifier in effect.modifiers if modifier.subject not in gone)
    whole = to_builtins(replace(effect, modifiers=modifiers))
    return {name: value for name, value in whole.items() if name in EffectSpec.__struct_fields__}
