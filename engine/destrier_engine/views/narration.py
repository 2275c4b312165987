"""Tells a commit in words. It reads the commit as the audience is sent it, so it cannot tell a secret."""

from collections.abc import Iterator

from destrier_engine.history.moment import Moment
from destrier_engine.inputs.scenario import Json
from destrier_engine.rules.game import LEFT_THE_FIELD
from destrier_engine.rules.ruleset import AnyRuleset
from destrier_engine.seats import Audience
from destrier_engine.state import State
from destrier_engine.views import remarks
from destrier_engine.views.telling import TELLERS, spoken
from destrier_events.rulings import ROLLED

_PLAIN = {
    "created": "{name}.",
    "followed": "{subject} goes with its rider, on the side of {side}.",
    "effect_ended": "{name} ends for {subject}.",
    "absorbed": "{name} takes {amount} damage for {subject} ({left} left).",
    "shot": "Shots left for {subject}'s {weapon}: {left}.",
    "joined": "{subject} joins the fight.",
    "removed": "{subject} leaves the fight.",
    "revealed": "{subject} appears!",
    "hid": "{subject} is out of sight.",
    "round_began": "Round {round}.",
    "condition_gained": "{subject} is {condition}.",
    "condition_lost": "{subject} is no longer {condition}.",
    "boarded": "{subject} climbs aboard {mount}.",
    "alighted": "{subject} is off {mount}.",
    "undone": "{by} undoes play, back to entry {to}.",
    "redone": "{by} redoes play, up to entry {to}.",
    "contested": "{by} contests a ruling of entry {entry}: {reason}",
    "reopened": "The contested ruling is in question again.",
    "dice_set_aside": "{by} tried something that rolled dice and was not carried out. The dice are on record.",
    "imported": "The fight moves to another server.",
}
_TRIGGERS = {
    "mount": "{rider} takes the reins of {mount}.",
    "dismount": "{rider} dismounts from {mount}.",
    "unseat": "{rider} is thrown from {mount}!",
    "spook": "{mount} is spooked!",
    "calm": "{mount} calms down.",
    "flee": "{mount} flees!",
    "rein_in": "{rider} reins in {mount}.",
    "catch": "{mount} is caught.",
}
_CORRECTIONS = {
    "overrule": "The GM overrules a ruling of entry {entry}: {reason}",
    "replace": "The GM replaces the action of entry {action}: {reason}",
    "strike": "The GM strikes the action of entry {action}: {reason}",
}


class Narrator:
    def __init__(self, ruleset: AnyRuleset, moment: Moment, audience: Audience) -> None:
        self._ruleset = ruleset
        self._moment = moment
        self._audience = audience

    def name(self, id: str | None) -> str:
        facts = self._moment.state.combatants.get(id or "")
        if facts and (self._audience == "gm" or facts.visibility != "hidden"):
            return facts.name
        return self._moment.ledger.names.get(id or "", id or "")

    def commit(self, commit: Json, before: State | None = None) -> Iterator[str]:
        """No event holds an old name, so a rename tells it only if `before` is given: the state at the parent."""
        events = list(self._with_old_names(commit["events"], before)) if before else commit["events"]
        if commit["seq"] == 1:
            yield from self._opening(events)
        else:
            yield from self._action(commit, events)
        if self._audience == "gm":
            yield from remarks.for_the_gm(self._ruleset, commit)

    def _with_old_names(self, events: list[Json], before: State) -> Iterator[Json]:
        """Adds `was_called` to each rename, if this audience could see the old name."""
        seen = before.combatants if self._audience == "gm" else before.shown()
        known: dict[str | None, str | None] = {None: before.name, **{id: facts.name for id, facts in seen.items()}}
        for event in events:
            kind, subject = event["type"], event.get("subject")
            if kind in ("renamed", "joined", "revealed") or (kind == "edited" and "name" in event["fields"]):
                old, known[subject] = known.get(subject), event.get("combatant", event).get("name")
                if kind in ("renamed", "edited") and old not in (None, known[subject]):
                    event = event | {"was_called": old}
            yield event

    def _action(self, commit: Json, events: list[Json]) -> Iterator[str]:
        if commit["command"].get("force"):
            yield "The GM waives the usual limits."
        for event in _with_moves_joined(_without_landings(events)):
            if line := self.event(event, commit["by"]):
                yield line

    def _opening(self, events: list[Json]) -> Iterator[str]:
        riders = {event["mount"]: event["aboard"] for event in events if event["type"] == "pair_changed"}
        ridden = {id: mount for mount, aboard in riders.items() for id in aboard}
        ids = [event["subject"] for event in events if event["type"] == "joined" and event["subject"] not in riders]
        names = [self.name(id) + (f" on {self.name(ridden[id])}" if id in ridden else "") for id in ids]
        yield f"{events[0]['name']}."
        if names:
            yield f"On the field: {', '.join(names)}."

    def event(self, event: Json, by: str) -> str | None:
        words = event | {
            role: self.name(event[role]) for role in ("subject", "against", "mount", "rider") if role in event
        }
        words["by"] = "The GM" if by == "gm" else by
        if event.get("ruling"):
            words["entry"] = event["ruling"].partition(".")[0]
        words |= {part: spoken(event[part]) for part in ("condition", "weapon") if part in event}
        match event["type"]:
            case "ruled":
                return self._ruling(event, words)
            case "chose":
                said = self._said(event, event["choice"], words)
                return f"{said}." if said else f"{words['subject']} chooses {self.option(event['choice'])}."
            case "pair_changed":
                return _TRIGGERS[event["trigger"]].format_map(words)
            case "corrected":
                drops = (
                    f"\n{self._play(d)} of entry {d['seq']} is dropped: {d['reason']}" for d in event.get("drops", ())
                )
                return _CORRECTIONS[event["how"]].format_map(words) + "".join(drops)
            case "settled":
                return f"The ruling {'stands' if event['status'] == 'upheld' else 'is changed'}: {event['reason']}"
            case "decided":
                reason = event["override"]["reason"]
                return f"The GM overrules a ruling of entry {words['entry']}, and lets play stand: {reason}"
            case "turn_began":
                return None if event.get("shared") else f"{words['subject']}'s turn."
            case "moved":
                return self._movement(event, words["subject"])
            case "damaged" if "amount" in event:
                return f"{words['subject']} takes {event['amount']} damage ({event['hp']} HP left)."
            case "damaged":
                return f"{words['subject']} is hurt."
            case "healed":
                return f"{words['subject']} is healed" + (f" by {event['amount']}." if "amount" in event else ".")
            case "prompted":
                return self._question(event["prompt"])
            case "terrain_set":
                return "The GM lays out the terrain." if "layout" in event else "The GM takes the terrain away."
            case "door_moved":
                terrain = self._moment.state.terrain
                door = terrain and terrain.wall(event["door"])
                verb = "opens" if event["open"] else "shuts"
                return f"{words.get('subject', 'The GM')} {verb} {spoken(door.title if door else event['door'])}."
            case "condition_gained" if event["condition"] == LEFT_THE_FIELD:
                return f"{words['subject']} is gone."
            case "dropped":
                return f"{self._play(event['command'])} is passed over. {event.get('reason', '')}".strip()
        if teller := TELLERS.get(event["type"]):
            return teller(event, words, self)
        template = _PLAIN.get(event["type"])
        return template and template.format_map(words)

    def _play(self, play: Json) -> str:
        whose = f"{self.name(play['actor'])}'s" if play.get("actor") else "The"
        return f"{whose} {spoken(play['type'])}"

    def title(self, rule: str) -> str:
        known = self._ruleset.book.rules.get(rule)
        return known.title if known else rule

    def step(self, step: str) -> str:
        """A stat's abbreviation is told as the rule set titles its test."""
        test = self._ruleset.tests.get(step)
        return test.title if test and len(step) <= 3 else spoken(step)

    def _said(self, event: Json, outcome: str, words: Json) -> str | None:
        """The rule's own sentence for this outcome, if it has one."""
        rule = self._ruleset.book.rules.get(event["rule"])
        step, plain = event.get("step", ""), outcome.removeprefix("critical_")
        for key in (f"{step}:{outcome}", f"{step}:{plain}", outcome, plain):
            if rule and key in rule.says:
                said = rule.says[key].format_map(
                    {"against": ""} | words | {"step": self.step(step), "outcome": spoken(outcome)}
                )
                return said if key.endswith(outcome) else f"{said}, critically"
        return None

    def _ruling(self, event: Json, words: Json) -> str:
        step, outcome = event.get("step"), event["outcome"]
        title = self.title(event["rule"]) + (f", {self.step(step)}" if step else "")
        said = self._said(event, outcome, words)
        details = [title] if said else []
        if not said:
            who = words["subject"] + (f" against {words['against']}" if "against" in event else "")
            said = (f"{title}, {who}" if who else title) + ("" if outcome == ROLLED else f": {spoken(outcome)}")
        if "ground" in event:
            details.append(spoken(event["ground"]))
        if roll := event.get("roll"):
            typed = " typed in" if roll["source"] == "entered" else ""
            times = "".join(f" x{m['times']}" for m in event.get("modifiers", ()) if "times" in m)
            details.append(f"{roll['dice']}{' blind' if roll['source'] == 'blind' else typed} {roll['faces']}{times}")
        elif outcome == ROLLED and "total" in event:
            terms = (m for m in event.get("modifiers", ()) if "value" in m)
            details += [f"{m.get('reason') or self.title(m['rule'])} {m['value']:+}" for m in terms]
        if "total" in event:
            details.append(
                f"{event['total']} against {event['target']}" if "target" in event else f"total {event['total']}"
            )
        details += [word for word in ("reported", "overruled") if event.get(word)]
        return f"{said} ({'; '.join(details)})." if details else f"{said}."

    def _movement(self, event: Json, name: str) -> str | None:
        to = f" to {event['to']}" if event["to"] and not event.get("unplaced") else ""
        if "distance" not in event:
            return f"The GM puts {name} at {event['to']}." if event["rule"] == self._ruleset.book.gm and to else None
        if riders := event.get("carried"):
            name = f"{self.name(riders[0])} on {name}"
        if event["distance"] is None:
            return f"{name} moves{to}."
        if not event["distance"]:
            return f"{name} faces {event['facing']}." if event.get("facing") else None
        return f"{name} moves {event['distance']} {self._ruleset.grid.unit}{to}."

    def option(self, option: str) -> str:
        """A choice may be between combatants."""
        return self._moment.ledger.names.get(option) or spoken(option)

    def _question(self, prompt: Json) -> str:
        options = f": {', '.join(map(self.option, prompt['options']))}" if "options" in prompt else ""
        wanted = f"roll {prompt['dice']}" if prompt["kind"] == "roll" else "choose"
        return f"Waiting for {self.name(prompt['for'])} to {wanted} ({self.title(prompt['rule'])}{options})."


def _without_landings(events: list[Json]) -> list[Json]:
    """The cell on which someone lands as he gets off is no move of the GM's, even if the GM threw him."""
    told, landing = [], None
    for event in events:
        if event["type"] != "moved" or event["subject"] != landing or "distance" in event:
            told.append(event)
        if event["type"] == "alighted" or event.get("trigger") in ("dismount", "unseat"):
            landing = event.get("subject") or event.get("rider")
        elif event["type"] != "lapsed":
            landing = None
    return told


def _with_moves_joined(events: list[Json]) -> list[Json]:
    """A gallop is stored a step at a time, and told as one move for as long as nothing else happens."""
    told: list[Json] = []
    moves: dict[str, Json] = {}
    for event in events:
        if event["type"] == "moved" and event.get("distance") and event.get("path"):
            if earlier := moves.get(event["subject"]):
                earlier |= {"to": event["to"], "distance": earlier["distance"] + event["distance"]}
                continue
            event = moves[event["subject"]] = event.copy()
        elif event["type"] not in ("marked", "lapsed"):
            moves.clear()
        told.append(event)
    return told
