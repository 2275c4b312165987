"""People and mounts as rules see them. A figure reads through to the state, so it is never out of date."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, Generic

import msgspec

from destrier_engine.rules.book import Mark, V
from destrier_engine.rules.game import Game, M, S
from destrier_engine.state import State
from destrier_events.commits import NewerFormat
from destrier_events.facts import Cell, Combatant, Pair, PairState


@lru_cache(maxsize=8192)
def typed(stored: bytes, kind: Any) -> Any:
    """A stored sheet, or the stored options, as the rule set's frozen struct."""
    try:
        return msgspec.json.decode(stored, type=kind)
    except msgspec.ValidationError as error:
        cause = f"another version of the rule set stored a {kind.__name__} that this one has no upgrade for ({error})"
        raise NewerFormat(0, cause) from None


class Roster(Generic[S, M]):
    """Holds the one figure of each combatant in a state."""

    def __init__(self, ruleset: Game[S, M], state: State) -> None:
        self.ruleset = ruleset
        self.state = state
        self._figures: dict[str, Person[S, M] | Mount[S, M]] = {}

    def _figure(self, id: str) -> Any:
        figure = self._figures.get(id)
        if figure is None:
            figure = self._figures[id] = (Mount if self.state.combatants[id].kind == "mount" else Person)(self, id)
        return figure

    def clear(self) -> None:
        """Break the cycle between figures and their roster, so that both are freed without the garbage collector."""
        self._figures.clear()


class Figure(Generic[S, M]):
    """A table has one figure for each combatant, so compare them with `is`.

    What every rule reads goes to the state directly, and not through `facts`: that call would double its cost.
    """

    __slots__ = ("_roster", "_sheet", "_stored", "id")
    _sheet: Any

    def __init__(self, roster: Roster[S, M], id: str) -> None:
        self._roster = roster
        self.id = id
        self._stored: msgspec.Raw | None = None
        """What `_sheet` was read from. Finding a sheet in the cache of `typed` means hashing all of it."""

    @property
    def facts(self) -> Combatant:
        return self._roster.state.combatants[self.id]

    @property
    def name(self) -> str:
        return self.facts.name

    @property
    def side(self) -> str:
        return self.facts.side

    @property
    def hp(self) -> int:
        return self.facts.hp or 0

    @property
    def max_hp(self) -> int:
        return self.facts.max_hp or 0

    @property
    def counts_hit_points(self) -> bool:
        """False in a game without them, though one whom an earlier release stored may have been given some."""
        return self._roster.ruleset.hit_points(self._roster._figure(self.id).sheet) is not None

    @property
    def at(self) -> Cell | None:
        """None only on a trusted map."""
        return self.facts.at

    @property
    def facing(self) -> str | None:
        return self.facts.facing

    @property
    def cells(self) -> tuple[Cell, ...]:
        """The cells that it fills. A rider fills his mount's."""
        facts = self.facts
        if facts.at is None:
            return ()
        return self._roster.ruleset.grid.body(
            facts.at, facts.facing, mount=facts.kind == "mount" or facts.riding is not None
        )

    @property
    def able(self) -> bool:
        """Not dead, or otherwise out of the fight."""
        return self._roster.ruleset.out.isdisjoint(self._roster.state.combatants[self.id].conditions)

    @property
    def round(self) -> int:
        """The fight's, so that a card can tell whether a mark that holds a round's number has run out."""
        return self._roster.state.round

    def has(self, condition: str) -> bool:
        return condition in self._roster.state.combatants[self.id].conditions

    def __getitem__(self, mark: Mark[V]) -> V:
        stored: Any = self._roster.state.combatants[self.id].marks.get(mark.name)
        return mark.default if stored is None else stored if mark.plain else mark.read(stored)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}>"


class Person(Figure[S, M]):
    """Anyone who takes turns."""

    __slots__ = ()

    @property
    def sheet(self) -> S:
        if (stored := self._roster.state.combatants[self.id].sheet) is not self._stored:
            self._stored, self._sheet = stored, typed(bytes(stored), self._roster.ruleset.sheet)
        sheet: S = self._sheet
        return sheet

    @property
    def mount(self) -> Mount[S, M] | None:
        """The mount that he is aboard, as its rider or as a passenger."""
        riding = self._roster.state.combatants[self.id].riding
        return self._roster._figure(riding) if riding else None

    @property
    def holds_reins(self) -> bool:
        riding = self.facts.riding
        return riding is not None and self._roster.state.pairs[riding].rider == self.id

    @property
    def body(self) -> Person[S, M] | Mount[S, M]:
        """What moves when he does: his mount, or himself."""
        return self.mount or self


class Mount(Figure[S, M]):
    """An animal or a vehicle. It acts in its rider's turn."""

    __slots__ = ()

    @property
    def sheet(self) -> M:
        if (stored := self._roster.state.combatants[self.id].sheet) is not self._stored:
            self._stored, self._sheet = stored, typed(bytes(stored), self._roster.ruleset.mount_sheet)
        sheet: M = self._sheet
        return sheet

    @property
    def side(self) -> str:
        """A mount is on the side of whoever rides it."""
        return (self.rider or self).facts.side

    @property
    def pair(self) -> Pair:
        return self._roster.state.pairs[self.id]

    @property
    def state(self) -> PairState:
        return self.pair.state

    @property
    def rider(self) -> Person[S, M] | None:
        """Who is aboard and holds the reins."""
        pair = self.pair
        return self._roster._figure(pair.rider) if pair.rider and pair.rider in pair.aboard else None

    @property
    def last_rider(self) -> Person[S, M] | None:
        """Who holds the reins, or last did."""
        rider = self.pair.rider
        return self._roster._figure(rider) if rider else None

    @property
    def aboard(self) -> list[Person[S, M]]:
        return [self._roster._figure(id) for id in self.pair.aboard]

    @property
    def body(self) -> Mount[S, M]:
        return self
