"""What a rule set is made of. The engine calls these and never asks which rule set it is running."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from importlib.resources import files
from importlib.resources.abc import Traversable
from operator import or_
from typing import Any, Generic, Literal

import msgspec
from msgspec import Struct

from destrier_engine.errors import Malformed
from destrier_engine.inputs.commands import SHARED, Action, Command, Play
from destrier_engine.inputs.reading import one_of, parse_json, read
from destrier_engine.inputs.scenario import Options
from destrier_engine.rules.calling import NamedTest
from destrier_engine.rules.cards import Arm, Gauge, Tag
from destrier_engine.rules.figures import Figure, Mount, Person
from destrier_engine.rules.game import Game, M, Opts, S
from destrier_engine.rules.table import PairChange, Table
from destrier_engine.rules.upgrades import Upgrade
from destrier_events.facts import Cell

ENGINE_VERSION = 2
"""Raise it when the engine would judge a stored command differently."""


Group = Literal["attack", "power", "move", "riding", "other", "turn", "answer"]


class Offer(Struct, frozen=True):
    """A command ready to send, and the words for its button."""

    label: str
    command: Command
    group: Group | None = None
    """By default it follows from the shared command that this one extends, or else from having a `target`."""


def _nothing(*_: object) -> None:
    """A hook that a rule set does not need."""


def _none(*_: object) -> tuple[()]:
    """A list that a rule set leaves empty."""
    return ()


def _dead_at_nothing(figure: Figure[Any, Any]) -> str | None:
    return "dead" if figure.hp <= 0 else None


@dataclass(frozen=True, kw_only=True, eq=False)
class Ruleset(Game[S, M], Generic[S, M, Opts]):
    """Hooks take the table first. They may roll and ask; only `commands` and `check` may refuse."""

    version: int
    """Raise it when a stored command would come out differently. Bots and wording are not rules."""
    upgrades: Sequence[Upgrade] = ()
    """One for each version that renamed or reshaped something that is stored."""
    package: str
    """Where its `scenarios` folder of TOML files is."""
    options: type[Opts] = Options  # type: ignore[assignment]
    commands: Mapping[
        type[Action],
        Callable[[Table[S, M, Opts], Person[S, M], Any], None] | Callable[[Table[S, M, Opts], Any], None],
    ]
    """A `Play` is called as `(table, actor, command)`, and a `Tool` as `(table, command)`."""
    offers: Callable[[Table[S, M, Opts], Person[S, M]], Iterable[Offer]]
    """What an actor might do now. The engine tries each and lists the legal ones, and adds `end_turn`."""
    bot: Callable[[Table[S, M, Opts], Person[S, M]], Iterable[Play]]
    """What a bot would like to do next, best first. The engine plays the first legal one, or ends the turn."""
    initiative: Callable[[Table[S, M, Opts], Sequence[Person[S, M]]], Sequence[int]]
    """The initiative of each of these people, who were given none. Asked every round, and for newcomers."""
    reach: Callable[[Table[S, M, Opts], Person[S, M]], Iterable[Collection[Cell]]] | None = None
    """The cells to which `move` has a route, in groups that are legal or not as a whole. Without it, each is tried."""
    take_action: Callable[[Table[S, M, Opts], Person[S, M]], None] = Table.end_turn
    """Spends the turn's action on a power or an `act`, or refuses. It does not roll."""
    tests: Mapping[str, NamedTest[S, M, Opts]] = field(default_factory=dict)
    felled: Callable[[Person[S, M] | Mount[S, M]], str | None] = _dead_at_nothing
    """The condition that a figure's hit points put it in, if any. It is asked after an `edit` of them."""
    card: Callable[[Person[S, M] | Mount[S, M]], Iterable[Gauge | Tag]] = _none
    """What a roster and a token show beside hit points and conditions, most important first."""
    arms: Callable[[Person[S, M] | Mount[S, M]], Iterable[Arm]] = _none
    species: Callable[[Mount[S, M]], str] = lambda _: "horse"
    """What a mount looks like, for its token. Every seat is told."""
    pair_changed: Callable[[Table[S, M, Opts], PairChange[S, M]], None] = _nothing
    """Whatever follows a change of a pair, whoever set it off. It does not roll or ask when a newcomer is seated."""
    killed: Callable[[Table[S, M, Opts], Person[S, M]], None] = _nothing
    """An edit or an effect has killed him, which no rule has seen. He is out of the saddle by now."""
    check: Callable[[Table[S, M, Opts], Person[S, M] | Mount[S, M]], None] = _nothing
    """Refuses a combatant that was just added or edited."""
    entered: Callable[[Table[S, M, Opts], Sequence[Person[S, M] | Mount[S, M]]], None] = _nothing
    """These have come into a fight that has begun; at its beginning, everyone."""
    round_began: Callable[[Table[S, M, Opts]], None] = _nothing
    round_ended: Callable[[Table[S, M, Opts]], None] = _nothing
    turn_began: Callable[[Table[S, M, Opts], Person[S, M]], None] = _nothing
    turn_ended: Callable[[Table[S, M, Opts], Person[S, M]], None] = _nothing
    turn_delayed: Callable[[Table[S, M, Opts], Person[S, M]], None] = _nothing
    """He has put off his turn, or what is left of it. `turn_began` is not called again when he takes it up."""

    @cached_property
    def stamp(self) -> str:
        """The version of the rules, as commits carry it."""
        return f"{ENGINE_VERSION}.{self.version}"

    @cached_property
    def scenarios(self) -> dict[str, Traversable]:
        folder = files(self.package) / "scenarios"
        found = sorted(folder.iterdir(), key=lambda file: file.name) if folder.is_dir() else []
        return {file.name.removesuffix(".toml"): file for file in found if file.name.endswith(".toml")}

    @cached_property
    def command_types(self) -> dict[str, type[Command]]:
        own = {str(kind.__struct_config__.tag): kind for kind in self.commands}
        shared = {str(kind.__struct_config__.tag): kind for kind in SHARED}
        return {**own, **shared, **own}

    @cached_property
    def _decode(self) -> Callable[[Any], Command]:
        return msgspec.json.Decoder(reduce(or_, self.command_types.values())).decode

    def decode_command(self, data: bytes | str | msgspec.Raw) -> Command:
        try:
            return self._decode(data)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            return self.read_command(parse_json(data if isinstance(data, str) else bytes(data)))

    def read_command(self, value: Any, path: str = "") -> Command:
        where = f"{path}.type".lstrip(".")
        if not isinstance(value, dict) or not isinstance(value.get("type"), str):
            raise Malformed(where, 'a command is an object with a type, such as {"type": "end_turn", "actor": "orc"}')
        kind = self.command_types[one_of(value["type"], self.command_types, "command", where)]
        try:
            return msgspec.convert(value, kind)
        except msgspec.ValidationError:
            return read(value, kind, path, self.catalogue)


AnyRuleset = Ruleset[Any, Any, Any]
