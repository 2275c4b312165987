"""The data of a rule set, which is all that its own rules need to know of it. `Ruleset` adds the functions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

from msgspec import Struct

from destrier_engine.inputs.base import Input
from destrier_engine.inputs.reading import Catalogue
from destrier_engine.inputs.scenario import Options
from destrier_engine.map.grids import Grid
from destrier_engine.map.passages import Passage, usual_passage
from destrier_engine.rules.book import Book
from destrier_events.terrain import Area

LEFT_THE_FIELD = "left-the-field"
"""The condition of a fled mount that has run off the map, and of its riders. It is one of every rule set's `out`."""
SURPRISED = "surprised"
"""The condition under which, in every rule set, a turn is lost."""
PRONE = "prone"
"""Nobody stays in the saddle with it. One who has it from an effect can still get up."""

S = TypeVar("S", bound=Input)
"""A person's sheet."""
M = TypeVar("M", bound=Input)
"""A mount's sheet."""
Opts = TypeVar("Opts", bound=Options)


class Preset(Struct, frozen=True):
    """A ready-made combatant. It is a mount if its sheet is a mount's."""

    name: str
    sheet: Input
    hp: int | None = None
    note: str | None = None
    """Which of its figures are this project's own."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Game(Generic[S, M]):
    book: Book
    name: str
    grid: Grid
    sheet: type[S]
    mount_sheet: type[M]
    presets: Mapping[str, Preset] = field(default_factory=dict)
    catalogue: Catalogue = field(default_factory=dict)
    out: frozenset[str] = frozenset({"dead"})
    """Conditions that take a combatant out of the fight: it gets no turn, and blocks no cell."""
    beaten: frozenset[str] = frozenset()
    """Further conditions under which a combatant still has turns but is no longer fighting, such as a rout."""
    hit_points: Callable[[S | M], int | None]
    """The hit points of a sheet that is given none. None in a game without them."""
    seats: Callable[[M], int] = lambda sheet: 1
    """How many a mount with this sheet carries, with its rider."""
    edges: bool = False
    """Whether the game has Advantage and Disadvantage, so that the GM may call for a test with one."""
    passage: Callable[[Any, Any, Area], Passage] = usual_passage
    """As `(table, body, area)`: what an area does to a mover. It may not roll, or look at the area's name or cells."""

    def __post_init__(self) -> None:
        self.book.check_counts_as()
        object.__setattr__(self, "out", self.out | {LEFT_THE_FIELD})
        if self.book.conditions:
            self.book.conditions.setdefault(LEFT_THE_FIELD, "Has run off the edge of the map, and is out of the fight.")
            self.book.conditions.setdefault(SURPRISED, "Loses a turn, and is over it when that round ends.")

    @cached_property
    def lost(self) -> frozenset[str]:
        return self.out | self.beaten

    @property
    def id(self) -> str:
        return self.book.id
