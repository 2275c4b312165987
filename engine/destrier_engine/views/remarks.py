"""What a commit's narration adds for the GM: the parts of his input that did less than he may think."""

from collections.abc import Iterator

import msgspec

from destrier_engine.inputs.commands import Adjustment
from destrier_engine.inputs.scenario import Json
from destrier_engine.replay import adjusting
from destrier_engine.rules.game import LEFT_THE_FIELD
from destrier_engine.rules.ruleset import AnyRuleset
from destrier_events.combat import Played
from destrier_events.rulings import Ruled


def for_the_gm(ruleset: AnyRuleset, commit: Json) -> Iterator[str]:
    yield from _labels(ruleset, commit["events"])
    yield from _at_odds(ruleset, commit["events"])
    yield from _joined_spent(ruleset, commit["events"])
    if commit.get("kind", "action") in ("action", "rerun"):
        yield from _idle_modifiers(ruleset, commit["command"], commit["events"])


def _labels(ruleset: AnyRuleset, events: list[Json]) -> Iterator[str]:
    declared = ruleset.book.conditions
    set_by_hand = (e for e in events if e["type"] == "joined" or "conditions" in e.get("fields", ()))
    names = [name for event in set_by_hand for name in event["combatant"]["conditions"]]
    names += [name for e in events if e["type"] == "effect_began" for name in e["effect"].get("conditions", ())]
    for name in dict.fromkeys(names):
        if declared and name not in declared:
            yield f"{name!r} is a label: no rule reads it."


def _at_odds(ruleset: AnyRuleset, events: list[Json]) -> Iterator[str]:
    """An edit of hit points may leave someone out of the fight, and one of conditions may put him in it with none."""
    lost = {(event["subject"], event["condition"]) for event in events if event["type"] == "condition_lost"}
    for edit in (event for event in events if event["type"] == "edited"):
        facts = edit["combatant"]
        out = sorted(ruleset.out.intersection(facts["conditions"]))
        if "conditions" in edit["fields"]:
            yield from _fighting_spent(ruleset, facts)
        elif "hp" in edit["fields"]:
            kept = (condition for condition in out if (edit["subject"], condition) not in lost)
            for condition in kept:
                yield f"{facts['name']} is still {'gone' if condition == LEFT_THE_FIELD else condition}."


def _joined_spent(ruleset: AnyRuleset, events: list[Json]) -> Iterator[str]:
    """A newcomer has only the conditions that he is given, however few his hit points."""
    felled = {e["subject"] for e in events if e["type"] == "condition_gained" and e["condition"] in ruleset.out}
    for event in events:
        if event["type"] == "joined" and event["subject"] not in felled:
            yield from _fighting_spent(ruleset, event["combatant"])


def _fighting_spent(ruleset: AnyRuleset, facts: Json) -> Iterator[str]:
    if facts.get("max_hp") and facts["hp"] <= 0 and ruleset.out.isdisjoint(facts["conditions"]):
        yield f"{facts['name']} is in the fight with {facts['hp']} hit points."


def _idle_modifiers(ruleset: AnyRuleset, command: Json, events: list[Json]) -> Iterator[str]:
    """Whether a roll takes one can depend on the dice, and once a die has fallen nothing is refused."""
    plays = [command, *(event["command"] for event in events if event["type"] == "played")]
    if any("modifiers" in play for play in plays) and events and events[0]["type"] != "dropped":
        told = msgspec.json.encode([event for event in events if event["type"] in ("ruled", "played")])
        given = msgspec.convert(command.get("modifiers", ()), tuple[Adjustment, ...])
        verb = "has yet taken" if events[-1]["type"] == "prompted" else "took"
        for modifier in adjusting.untaken(ruleset, given, msgspec.json.decode(told, type=list[Ruled | Played])):
            yield f"No roll {verb} {adjusting.described(modifier)}."
