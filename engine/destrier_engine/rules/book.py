"""A rule set's book: its rules by id, its conditions, and the marks in which the rules remember things."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar, cast

import msgspec.inspect

from destrier_engine.inputs.reading import from_text, normalise
from destrier_events.facts import MarkValue

V = TypeVar("V")
Source = Literal["author", "host game", "destrier"]
Lifetime = Literal["turn_end", "next_turn", "round_end", "parted", "fight_end", "never"]
RollName = tuple[str, str]
"""A rule, and the step of one of its rolls."""
A_COMBATANT = "<combatant>"
"""Among a rule's `choices`, it stands for the id of any combatant."""

_AMOUNTS = {"damage:rolled": "The damage is rolled", "heal:rolled": "The healing is rolled"}


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    title: str
    summary: str
    reading: str | None
    """What this project decided where the text is silent or ambiguous."""
    source: Source
    says: Mapping[str, str] = field(compare=False)
    steps: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Mark(Generic[V]):
    """A typed note on a combatant: read it as `rider[MARK]`, write it with `table.mark`."""

    name: str
    default: V
    until: Lifetime
    kind: Any
    plain: bool
    """It holds no record, so its value is stored as it is."""

    def read(self, stored: object) -> V:
        """Raises msgspec.ValidationError unless the stored value is of the mark's kind."""
        value: V = msgspec.convert(stored, self.kind, dec_hook=from_text)
        return value

    def stored(self, value: V) -> MarkValue:
        return cast(MarkValue, value if self.plain else as_mark(msgspec.to_builtins(value, enc_hook=str)))


class _Holder(msgspec.Struct):
    """msgspec analyses a struct's types once, and any other type at every call, which takes 30 times as long."""

    value: MarkValue | None


def as_mark(value: object) -> MarkValue | None:
    """Plain data, in the shapes that it would have if it were read from a log."""
    return msgspec.convert({"value": value}, _Holder).value


def _is_plain(kind: msgspec.inspect.Type) -> bool:
    match kind:
        case msgspec.inspect.Metadata(type=inner) | msgspec.inspect.VarTupleType(item_type=inner):
            return _is_plain(inner)
    return not isinstance(kind, msgspec.inspect.StructType | msgspec.inspect.CustomType)


class Book:
    """Each rule is declared once, beside the code that applies it."""

    def __init__(self, id: str) -> None:
        self.id = id
        self.rules: dict[str, Rule] = {}
        self.counts_as: dict[RollName, RollName] = {}
        """For a special case of a roll, such as a blow in passing, the roll that it is a case of."""
        self.marks: dict[str, Mark[Any]] = {}
        self.conditions: dict[str, str] = {}
        """What each one means."""
        self.passing: set[str] = set()
        """The conditions that do not go on into the next fight."""
        self._shared: set[str] = set()
        self.gm = self._own(
            "gm",
            "The GM's call",
            "The GM may change the fight, and add a modifier to any roll.",
            _AMOUNTS,
            ("damage", "heal"),
        )
        self.power = self._own(
            "power",
            "Powers",
            "A power takes the turn's action. Its damage is rolled once, and each whom it catches saves alone.",
            _AMOUNTS,
            ("damage", "heal"),
        )
        self.effect = self._own(
            "effect",
            "Effects",
            "An effect ends as many rounds later as it lasts, as the turn in which it began comes round.",
        )
        self.free_roll = self._own("free-roll", "A free roll", "Anyone may roll dice that no rule reads.", steps=("",))
        self.surprise = self._own(
            "surprise",
            "Surprise",
            "Whoever is surprised loses a turn, and is over it when that round ends.",
            {"turn_lost": "{subject} is caught off guard"},
        )
        self.turn_order = self._own(
            "turn-order", "Turn order", "Everyone who is able takes one turn a round, highest initiative first."
        )
        self.pair = self._own(
            "pair", "Rider and mount", "A pair is mounted, spooked, dismounted or fled, and changes only in set ways."
        )
        self.map = self._own(
            "map",
            "The map",
            "Figures move from cell to cell, and no two stop on the same one. Nobody crosses a wall or enters solid "
            "ground, and a fled mount that reaches the edge has left the field.",
            {"leaves_the_field": "{subject} runs off the field"},
        )

    def rule(
        self,
        id: str,
        title: str,
        summary: str,
        *,
        reading: str | None = None,
        source: Source = "author",
        says: Mapping[str, str] | None = None,
        steps: Sequence[str] = (),
        choices: Sequence[str] = (),
        counts_as: Mapping[str, RollName] | None = None,
    ) -> str:
        """Declare a rule and return its id.

        `says` narrates its rulings and choices, by `"step:outcome"` or by `"outcome"`, with `{subject}` and
        `{against}` for the names. A critical outcome with no entry uses the plain one's.
        `steps` are those of its rolls, with `""` for a roll that names none, and `choices` are the options of its
        questions. The GM's modifiers and standing orders are checked against them, if any rule of the book has some.
        `counts_as` gives, by step, another rule's roll of which this one's is a case, so that it takes its modifiers.
        """
        if not id.startswith(f"{self.id}.") or (id in self.rules and id not in self._shared):
            raise ValueError(f"the rule id {id!r} must be new and start with '{self.id}.'")
        self._shared.discard(id)
        self.rules[id] = Rule(id, title, summary, reading, source, says or {}, tuple(steps), tuple(choices))
        self.counts_as |= {(id, step): other for step, other in (counts_as or {}).items()}
        return id

    def check_counts_as(self) -> None:
        """It waits until the book is whole, since a rule may name one that is declared after it."""
        for rule, step in (name for pair in self.counts_as.items() for name in pair):
            if rule not in self.rules or step not in self.rules[rule].steps:
                raise ValueError(f"counts_as names the step {step!r} of {rule!r}, which is not declared")

    def fitting(self, roll: RollName, rule: str | None, step: str | None) -> RollName | None:
        """The name under which a roll fits a modifier's `rule` and `step`: its own, or the one that it counts as."""
        for name in (roll, self.counts_as.get(roll)):
            if name and rule in (None, name[0]) and step in (None, name[1]):
                return name
        return None

    @property
    def declares_steps(self) -> bool:
        return any(rule.steps for id, rule in self.rules.items() if id not in self._shared)

    def condition(self, name: str, meaning: str, *, until: Literal["fight_end", "never"] = "never") -> str:
        """Declare a condition and return its name. Users' misspellings of it are then refused."""
        if name in self.conditions or name != normalise(name):
            raise ValueError(f"the condition {name!r} must be new, and in lower case with hyphens")
        self.conditions[name] = meaning
        if until == "fight_end":
            self.passing.add(name)
        return name

    def mark(self, name: str, default: V, *, until: Lifetime = "never", kind: Any = None) -> Mark[V]:
        """Declare a mark, which goes back to `default` by itself.

        `turn_end` and `next_turn` follow its holder's turn (for a mount, its rider's; with none, the round's end).
        `parted` is when the holder leaves a mount, or is a mount and loses its rider. Only one that lasts until
        `never` goes on into the next fight.
        `kind` is the type that a GM's edit is checked against: by default that of `default`, and a tuple holds text.
        It may be a record, or a tuple of them: a frozen struct, or a class with a text form in `parse` and `__str__`.
        """
        if name in self.marks:
            raise ValueError(f"the mark {name!r} is declared twice")
        kind = kind or (tuple[str, ...] if isinstance(default, tuple) else type(default))
        mark = Mark(name, default, until, kind, _is_plain(msgspec.inspect.type_info(kind)))
        self.marks[name] = mark
        return mark

    def _own(
        self, name: str, title: str, summary: str, says: Mapping[str, str] | None = None, steps: Sequence[str] = ()
    ) -> str:
        """A rule that every book has, until the rule set declares one of its own with that id."""
        reading = "Destrier's own, and the same in every rule set."
        id = self.rule(f"{self.id}.{name}", title, summary, reading=reading, source="destrier", says=says, steps=steps)
        self._shared.add(id)
        return id
