"""Fills the generated blocks of the docs from the code: `python docs/generate.py [PAGE...]`.

A block is the lines between `<!-- generated: NAME -->` and `<!-- end generated -->`. `BLOCKS` lists the names.
"""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from inspect import cleandoc
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, inspect

from destrier_engine import machine, registry
from destrier_engine.inputs import commands
from destrier_engine.inputs.reading import Catalogue
from destrier_engine.inputs.scenario import CombatantSpec
from destrier_engine.rules.book import A_COMBATANT
from destrier_engine.rules.ruleset import AnyRuleset
from destrier_engine.scenarios import built_in
from destrier_engine.views.schemas import classes

ROOT = Path(__file__).resolve().parents[1]
_BLOCK = re.compile(
    r"^<!-- generated: ([^\n]*?) -->\n(.*?)(^<!-- end generated -->$|(?=^<!-- generated: )|\Z)", re.M | re.S
)
_ENVELOPE = commands.Action.__struct_fields__
"""The fields that any command or action may have. The pages describe them once."""
_BASIC: tuple[type[commands.Command], ...] = (
    *(commands.Move, commands.Attack, commands.MountUp, commands.Dismount),
    *(commands.Calm, commands.ReinIn, commands.Catch),
)
"""The commands that have one form everywhere, though each rule set carries them out itself."""
_HUGE = 10_000
"""A bound from here on only keeps nonsense out, and tells a reader nothing."""


def diagram():
    """The machine in Mermaid's notation."""
    lines = ["stateDiagram-v2"]
    for trigger, event in machine.MACHINE.events.items():
        for source, (edge,) in event.transitions.items():
            guard = "".join(" (with a rider)" if check.target else " (with no rider)" for check in edge.conditions)
            lines.append(f"    {source} --> {edge.dest}: {trigger}{guard}")
    return "\n".join(lines)


def pages() -> list[Path]:
    return [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def filled(page: Path) -> str:
    def fill(block: re.Match[str]) -> str:
        name, _, end = block.groups()
        if name not in BLOCKS or not end:
            raise SystemExit(f"{page}: the block {name!r} must be one of {', '.join(BLOCKS)}, and have its end line")
        return "\n\n".join([f"<!-- generated: {name} -->", *BLOCKS[name](page), end])

    return _BLOCK.sub(fill, page.read_text(encoding="utf-8"))


def _machine(_: Path) -> Iterator[str]:
    yield f"```mermaid\n{diagram()}\n```"


def _shared_commands(_: Path) -> Iterator[str]:
    kinds = [*_BASIC, *commands.SHARED]
    yield _commands(kinds)
    for kind in classes(kinds):
        if not issubclass(kind, commands.Command | CombatantSpec):
            yield f"**{kind.__name__}.** {_doc(kind)}"
            yield _table(["Field", "Takes"], ([_marked(field), _takes(field.type)] for field in _fields(kind)))


def _reference(page: Path) -> Iterator[str]:
    ruleset = registry.ruleset(page.stem)
    yield from _own_commands(ruleset)
    titles: dict[type, str] = {ruleset.sheet: "Sheet", ruleset.mount_sheet: "Mount sheet", ruleset.options: "Options"}
    for kind in classes([*titles, *ruleset.catalogue, *ruleset.commands]):
        if kind in titles or (issubclass(kind, Struct) and not _is_shared(kind) and kind not in ruleset.commands):
            yield f"## {titles.get(kind, kind.__name__)}"
            yield from _struct(kind, ruleset.catalogue)
    yield from _conditions(ruleset)
    yield from _presets(ruleset)
    yield "## Scenarios"
    scenarios = {name: built_in(name) for name in ruleset.scenarios}
    rows = ([f"`{name}`", _text(f"{each.name}. {each.description or ''}")] for name, each in scenarios.items())
    yield _table(["Scenario", "What it is"], rows)
    yield from _rules(ruleset)


def _is_shared(kind: type) -> bool:
    return kind.__module__.startswith("destrier_engine.inputs.")


def _own_commands(ruleset: AnyRuleset) -> Iterator[str]:
    yield "## Commands"
    yield "Besides those that the engine carries out in every rule set. `?` marks a field that may be left out."
    yield _commands(ruleset.commands)
    users: dict[tuple[str, ...], list[str]] = {}
    for kind in ruleset.commands:
        inherited = next(base for base in kind.__mro__ if _is_shared(base))
        for field in _fields(kind):
            if field.name not in getattr(inherited, "__struct_fields__", ()):
                users.setdefault(tuple(_field_row(field, ruleset.catalogue)), []).append(_tag(kind))
    if users:
        rows = ([name, ", ".join(tags), *rest] for (name, *rest), tags in users.items())
        yield _table(["Field", "Of", "Takes", "Default", "Meaning"], rows)


def _commands(kinds: Iterable[type[commands.Command]]) -> str:
    rows = []
    for kind in kinds:
        fields = [field for field in _fields(kind) if field.name not in _ENVELOPE]
        fields.sort(key=lambda field: not field.required)
        rows.append([_tag(kind), _sender(kind), ", ".join(map(_marked, fields)), _text(_doc(kind))])
    return _table(["Command", "From", "Fields", "What it does"], rows)


def _tag(kind: type[Struct]) -> str:
    return f"`{kind.__struct_config__.tag}`"


def _sender(kind: type) -> str:
    of_players = commands.Play | commands.SetOrders | commands.Answer | commands.Contest | commands.Undo
    of_players |= commands.FreeRoll
    return "player, GM" if issubclass(kind, of_players) else "GM"


def _struct(kind: type, catalogue: Catalogue) -> Iterator[str]:
    yield _table(["Field", "Takes", "Default", "Meaning"], (_field_row(field, catalogue) for field in _fields(kind)))
    if entries := catalogue.get(kind):
        yield "These may be given by name alone, or as `preset` with the fields that differ."
        rows = ([f"`{name}`", _differences(entry, catalogue, but="name")] for name, entry in entries.items())
        yield _table(["Name", "Beyond the defaults"], rows)


def _presets(ruleset: AnyRuleset) -> Iterator[str]:
    rows = []
    for key, preset in ruleset.presets.items():
        kind = "mount" if isinstance(preset.sheet, ruleset.mount_sheet) else "person"
        hp = preset.hp or ruleset.hit_points(preset.sheet)
        sheet = _differences(preset.sheet, ruleset.catalogue)
        rows.append([f"`{key}`", kind, str(hp or ""), sheet, _text(preset.note or "")])
    yield "## Presets"
    yield _table(["Preset", "Kind", "HP", "Beyond the defaults", "Note"], rows)


def _rules(ruleset: AnyRuleset) -> Iterator[str]:
    yield "## Rules"
    yield (
        "The source is the `author` of the mounted rules, the `host game` that they lean on, or `destrier` itself. "
        "A reading is what this project decided where the text is silent or ambiguous."
    )
    rows = (
        [f"`{rule.id}`", rule.source, f"**{_text(rule.title)}.** {_text(rule.summary)}", _text(rule.reading or "")]
        for rule in ruleset.book.rules.values()
    )
    yield _table(["Rule", "Source", "Summary", "Our reading"], rows)
    if declared := [rule for rule in ruleset.book.rules.values() if rule.steps or rule.choices]:
        yield "## Rolls and choices"
        yield "A modifier may name a rule that rolls, and one of its steps. A standing order names a rule's choice."
        rows = ([f"`{rule.id}`", _listed(rule.steps), _listed(rule.choices)] for rule in declared)
        yield _table(["Rule", "Steps of its rolls", "Choices"], rows)
    if cases := ruleset.book.counts_as:
        yield "These rolls also take the modifiers that name another."
        yield _table(["Roll", "Counts as"], ([_roll(*case), _roll(*other)] for case, other in cases.items()))


def _roll(rule: str, step: str) -> str:
    return f"`{rule}`, step `{step}`" if step else f"`{rule}`"


def _listed(names: Iterable[str]) -> str:
    words = {"": "a roll with no step", A_COMBATANT: "a combatant's id"}
    return ", ".join(words.get(name, f"`{name}`") for name in names)


def _conditions(ruleset: AnyRuleset) -> Iterator[str]:
    if conditions := ruleset.book.conditions:
        yield "## Conditions"
        yield "Any other is a label, which no rule reads."
        yield _table(["Condition", "Meaning"], ([f"`{name}`", _text(means)] for name, means in conditions.items()))


def _fields(kind: type) -> list[inspect.Field]:
    return list(getattr(inspect.type_info(kind), "fields", ()))


def _doc(kind: type) -> str:
    return cleandoc(next(base.__doc__ for base in kind.__mro__ if base.__doc__))


def _marked(field: inspect.Field) -> str:
    return f"`{field.encode_name}{'' if field.required else '?'}`"


def _default(field: inspect.Field) -> Any:
    return field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()


def _field_row(field: inspect.Field, catalogue: Catalogue) -> list[str]:
    default = _default(field)
    shown = "required" if field.required else "" if default in (None, (), {}) else f"`{_value(default, catalogue)}`"
    return [f"`{field.encode_name}`", _takes(field.type), shown, _text(_meaning(field.type))]


def _meaning(kind: inspect.Type) -> str:
    if isinstance(kind, inspect.Metadata):
        return (kind.extra_json_schema or {}).get("description") or _meaning(kind.type)
    return next(filter(None, map(_meaning, kind.types)), "") if isinstance(kind, inspect.UnionType) else ""


def _takes(kind: inspect.Type) -> str:
    match kind:
        case inspect.Metadata():
            return "dice" if (kind.extra or {}).get("dice") else _takes(kind.type)
        case inspect.UnionType():
            return " or ".join(_takes(member) for member in kind.types if not isinstance(member, inspect.NoneType))
        case inspect.LiteralType():
            return ", ".join(f"`{value}`" for value in kind.values)
        case inspect.IntType() | inspect.FloatType():
            return _number(kind)
        case inspect.CollectionType():
            return f"list of {_takes(kind.item_type)}"
        case inspect.TupleType():
            return f"[{', '.join(map(_takes, kind.item_types))}]"
        case inspect.DictType() if not isinstance(kind.value_type, inspect.AnyType):
            return f"{_takes(kind.value_type)} for each of {_takes(kind.key_type)}".replace("each of text", "each name")
        case inspect.StructType() | inspect.EnumType():
            return kind.cls.__name__
    words = {inspect.StrType: "text", inspect.BoolType: "true or false", inspect.DictType: "object"}
    return words.get(type(kind), "any")


def _number(kind: inspect.IntType | inspect.FloatType) -> str:
    whole = isinstance(kind, inspect.IntType)
    if kind.ge is not None and kind.le is not None and max(-kind.ge, kind.le) < _HUGE:
        return f"{kind.ge} to {kind.le}" if whole else f"number, {kind.ge} to {kind.le}"
    return "integer" if whole else "number"


def _value(value: Any, catalogue: Catalogue) -> str:
    if isinstance(value, Struct):
        named = next((name for name, entry in catalogue.get(type(value), {}).items() if entry == value), None)
        return named or f"{{{_differences(value, catalogue).replace('`', '')}}}"
    if isinstance(value, tuple | list):
        return f"[{', '.join(_value(item, catalogue) for item in value)}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key}: {_value(item, catalogue)}' for key, item in value.items())}}}"
    return value if value and isinstance(value, str) else json.dumps(msgspec.to_builtins(value, order="deterministic"))


def _differences(entry: Any, catalogue: Catalogue, but: str = "") -> str:
    changed = (field for field in _fields(type(entry)) if getattr(entry, field.name) != _default(field))
    values = {field.encode_name: getattr(entry, field.name) for field in changed if field.name != but}
    return ", ".join(f"`{name}: {_value(value, catalogue)}`" for name, value in values.items())


def _text(prose: str) -> str:
    """Prose from the code, in which only backticks are Markdown."""
    parts = " ".join(prose.split()).split("`")
    return "`".join(part if at % 2 else re.sub(r"[*<]", r"\\\g<0>", part) for at, part in enumerate(parts))


def _table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A column that is empty all the way down is left out."""
    body = list(rows)
    kept = [at for at in range(len(heading)) if any(row[at] for row in body)]
    lines = [[row[at].replace("|", r"\|") for at in kept] for row in (heading, ["---"] * len(heading), *body)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if body else "None."


BLOCKS: dict[str, Callable[[Path], Iterable[str]]] = {
    "reference": _reference,
    "machine": _machine,
    "commands": _shared_commands,
}

if __name__ == "__main__":
    for path in [Path(name) for name in sys.argv[1:]] or pages():
        if (text := filled(path)) != path.read_text(encoding="utf-8"):
            path.write_text(text, encoding="utf-8", newline="\n")
            print(f"Rewrote {path}")
