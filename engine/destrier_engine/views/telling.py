"""The sentences for powers, effects, notes and the GM's changes. `words` is an event with names in place of its ids."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, Protocol

from destrier_engine.inputs.scenario import Json

_FACTS = {"hp": "hit points", "max_hp": "full hit points", "ref": "tabletop's id"}
_AS_TYPED = ("name", "side", "player", "ref")
_WHOLES = {"sheet": "its sheet", "marks": "what the rules remember", "orders": "its orders", "data": "its data"}
_SETTINGS: dict[str, dict[str | None, str]] = {
    "dice": {
        "server": "its dice to be rolled by the server",
        "ask": "its dice to be rolled at the table",
        None: "its dice to follow the options",
    },
    "choices": {
        "orders": "its choices to be made for it",
        "ask": "its choices to be asked for",
        None: "its choices to follow the options",
    },
    "visibility": {"open": "its figures to be seen by the table", "masked": "its figures to be kept from the table"},
    "player": {None: "it to be played by the GM"},
    "initiative": {None: "initiative to what the rules give"},
}
_OPTIONS = {
    "dice": {"server": "the server rolls the dice", "ask": "the table rolls its own dice"},
    "map": {"enforced": "paths and reach are checked", "trusted": "paths and reach are taken on trust"},
    "turns": {"ordered": "turns go by initiative", "free": "turns go in any order"},
    "choices": {"orders": "choices are made for the GM's side", "ask": "the GM is asked for his side's choices"},
    "results": {"gm": "only the GM may report a result", "players": "players too may report a result"},
}
_ID = re.compile(r"[a-z0-9]+(?:[-_][a-z0-9]+)+")
_DICE = re.compile(r"\d*d\d+-\d+")
_MOST_NAMED = 5
"""An edit of more walls and areas than this is told by their kinds alone."""


class Names(Protocol):
    """What the reader knows things as."""

    def name(self, id: str | None) -> str: ...
    def title(self, rule: str) -> str: ...
    def step(self, step: str) -> str: ...
    def option(self, option: str) -> str: ...


def spoken(name: str) -> str:
    """`short-sword` in words. A name with a space or a capital, such as `two-handed sword`, is in words already."""
    return re.sub("[-_]", " ", name) if _ID.fullmatch(name) and not _DICE.fullmatch(name) else name


def used(event: Json, words: Json, names: Names) -> str:
    whose = "" if event["holder"] == event["subject"] else f"{names.name(event['holder'])}'s "
    line = f"{words['subject']} uses {whose}{event['power']}"
    caught = _listed([names.name(id) for id in event["targets"]])
    if "at" in event:
        line += f" at {event['at']}, and catches {caught or 'nobody'}"
    elif event["targets"] != [event["subject"]]:
        line += f" on {caught or 'nobody'}"
    return line + (f" ({event['left']} left)." if "left" in event else ".")


def effect_began(event: Json, words: Json, names: Names) -> str:
    effect = event["effect"]
    parts = [_bonus(bonus, names) for bonus in effect.get("modifiers", ())]
    parts += [f"{effect['temp_hp']} temporary HP"] if "temp_hp" in effect else []
    parts += ["secret"] if effect.get("secret") else []
    rounds = f" for {_counted(effect['rounds'], 'round')}" if "rounds" in effect else ""
    return f"{words['subject']} is under {effect['name']}{rounds}" + (f" ({', '.join(parts)})." if parts else ".")


def _bonus(bonus: Json, names: Names) -> str:
    amount = " and ".join(filter(None, [bonus.get("value") and f"{bonus['value']:+}", bonus.get("edge")]))
    rolls = " ".join(filter(None, [names.title(bonus.get("rule", "")), names.step(bonus.get("step", ""))]))
    if bonus.get("against"):
        return f"{amount} to {rolls or 'rolls'} against it"
    return f"{amount} to {rolls}" if rolls else amount


def noted(event: Json, words: Json, names: Names) -> str:
    text, secretly = event.get("text"), " in secret" if event.get("seen") == "hidden" else ""
    match event["about"]:
        case "note":
            return f"The GM notes{secretly}: {text}"
        case "act":
            return f"{words['subject']} acts: {text}"
        case "roll":
            return f"{words['by']} rolls{secretly}: {text}"
    line = (
        f"{names.name(event['by']) if 'by' in event else 'The GM'} {'heals' if event['about'] == 'heal' else 'harms'}"
    )
    return f"{line} {words['subject']}" + (f": {text}" if text else ".")


def renamed(event: Json, words: Json, names: Names) -> str:
    fight = f"The fight {event['was_called']}" if "was_called" in event else "The fight"
    return f"{fight} is now called {event['name']}."


def edited(event: Json, words: Json, names: Names) -> str:
    if "was_called" in event:
        rest = _listed(list(_changes(event, [field for field in event["fields"] if field != "name"], names)))
        line = f"{words['by']} renames {event['was_called']} to {event['combatant']['name']}"
        return line + (f", and sets {rest}." if rest else ".")
    changes = _listed(list(_changes(event, event["fields"], names)))
    return f"{words['by']} edits {words['subject']}" + (f", and sets {changes}." if changes else " behind the screen.")


def _changes(event: Json, fields: list[str], names: Names) -> Iterator[str]:
    for field in fields:
        value = event["combatant"].get(field)
        keys = [key.partition(".")[2] for key in event.get("keys", ()) if key.startswith(f"{field}.")]
        if keys and field == "orders":
            given = {rule: (value or {}).get(rule, "none") for rule in keys}
            yield from (f"the standing order for {names.title(r)} to {names.option(o)}" for r, o in given.items())
        elif keys and isinstance(value, dict):
            # On a sheet, a name so short is an abbreviation.
            labels = (key.upper() if field == "sheet" and len(key) <= 3 else spoken(key) for key in keys)
            yield from (f"{label} to {_value(value.get(key))}" for label, key in zip(labels, keys, strict=True))
        elif field in _WHOLES:
            yield f"{_WHOLES[field]} anew"
        elif field in _SETTINGS and value in _SETTINGS[field]:
            yield _SETTINGS[field][value]
        else:
            yield f"{_FACTS.get(field, field)} to {value if value and field in _AS_TYPED else _value(value)}"


def options_set(event: Json, words: Json, names: Names) -> str:
    changes = "; ".join(_option(key, event["options"].get(key)) for key in event.get("keys", ()))
    return f"The GM changes the options: {changes}." if changes else "The GM changes the options."


def _option(key: str, value: Any) -> str:
    if key in _OPTIONS and value in _OPTIONS[key]:
        return _OPTIONS[key][value]
    if isinstance(value, bool):
        return f"{spoken(key)} turned {'on' if value else 'off'}"
    return f"{spoken(key)} set to {_value(value)}"


def terrain_edited(event: Json, words: Json, names: Names) -> str:
    features = [(wall, wall.get("kind", "wall")) for wall in event.get("walls", ())]
    features += [(area, f"{area['kind']} area") for area in event.get("areas", ())]
    named = Counter(feature["name"] for feature, _ in features if "name" in feature)
    alone = [name for name, count in named.items() if count == 1 and len(features) <= _MOST_NAMED]
    kinds = Counter(kind for feature, kind in features if feature.get("name") not in alone)
    drawn = _listed(alone + [_counted(count, kind) for kind, count in kinds.items()])
    changes = [f"draws {drawn}"] if drawn else []
    changes += [f"erases {_counted(len(event['removed']), 'feature')}"] if "removed" in event else []
    return f"The GM changes the terrain: {', and '.join(changes)}."


def finished(event: Json, words: Json, names: Names) -> str:
    return f"The fight is over, and {event['winner']} won." if "winner" in event else "The fight is over."


def delayed(event: Json, words: Json, names: Names) -> str:
    return f"{words['subject']} waits until {names.name(event['after'])} has acted."


def _value(value: Any) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case None | [] | "":
            return "none"
        case list():
            return ", ".join(map(_value, value))
        case {"name": name}:
            return spoken(str(name))
        case dict():
            return ", ".join(f"{spoken(key)} {_value(item)}" for key, item in value.items()) or "none"
    return spoken(str(value))


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count > 1)}"


def _listed(parts: list[str]) -> str:
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else "".join(parts)


TELLERS = {
    teller.__name__: teller
    for teller in (used, effect_began, noted, renamed, edited, options_set, terrain_edited, finished, delayed)
}
