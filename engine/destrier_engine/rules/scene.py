"""The queries of a rule's table: who is in the fight, and where. They leave hidden combatants out."""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain, islice
from typing import Generic

from destrier_engine.errors import Absent, Refusal, no_such
from destrier_engine.map.ground import Ground, Sight
from destrier_engine.map.passages import Crossing, Stop
from destrier_engine.rules.figures import Figure, Mount, Person, Roster, typed
from destrier_engine.rules.game import Game, M, Opts, S
from destrier_engine.state import State, called
from destrier_events.facts import Cell, Combatant


class Scene(Roster[S, M], Generic[S, M, Opts]):
    def __init__(self, ruleset: Game[S, M], options: type[Opts], state: State, *, gm: bool) -> None:
        super().__init__(ruleset, state)
        self.grid = ruleset.grid
        self._options_type = options
        self.read_options()
        self.gm = gm
        """Whether the GM will read a refusal."""
        self.forced = False
        """The GM has waived turn order, the turn's budget and reach for this play."""
        self.crowded = 1
        """For how many people at once plays are being offered."""
        self.crossings: Sequence[Crossing] = ()
        """Those of the route that this play has planned, for a preview."""
        self.stops: Sequence[Stop] = ()
        """Likewise."""

    def read_options(self) -> None:
        self.options: Opts = typed(bytes(self.state.options), self._options_type)

    @property
    def round(self) -> int:
        return self.state.round

    @property
    def mapped(self) -> bool:
        """Whether paths and reach are checked. If so, everyone has a place."""
        return self.options.map == "enforced"

    @property
    def ground(self) -> Ground | None:
        """What is where. None on the open plane."""
        terrain = self.state.terrain
        return terrain.ground if terrain else None

    def figure(self, id: str, field: str | None = None, *, hidden: bool = False) -> Person[S, M] | Mount[S, M]:
        """The combatant that a command's `field` names. Only the GM's tools pass `hidden`."""
        facts = self.state.combatants.get(id)
        if facts is None or (field and not hidden and facts.visibility == "hidden"):
            return self.figure(self._respell(id, field, hidden=hidden))
        return self._figures.get(id) or self._figure(id)

    def _respell(self, id: str, field: str | None, *, hidden: bool) -> str:
        known = self.state.combatants if hidden else self.state.shown()
        if self.gm and id in self.state.combatants:
            raise Absent(None, f"{id!r} is hidden, and so outside the fight: reveal it first.", field=field)
        found = called(id, known, self.state.combatants)
        if found is None:
            raise Absent(None, no_such("combatant", id, known), code="unknown_combatant", field=field)
        return found

    def target(self, id: str, field: str = "target") -> Person[S, M] | Mount[S, M]:
        """Use this, `person` or `mount`, with the field's name, for any id that came in a command."""
        return self.figure(id, field)

    def person(self, id: str, field: str | None = None) -> Person[S, M]:
        figure = self.figure(id, field)
        if not isinstance(figure, Person):
            detail = f"{figure.name} is a mount, and acts only through its rider."
            raise Refusal(self.ruleset.book.pair, detail, field=field)
        return figure

    def mount(self, id: str, field: str | None = None) -> Mount[S, M]:
        figure = self.figure(id, field)
        if not isinstance(figure, Mount):
            raise Refusal(self.ruleset.book.pair, f"{figure.name} is not a mount.", field=field)
        return figure

    def figures(self) -> list[Person[S, M] | Mount[S, M]]:
        """Everyone, the dead too. This walks the whole fight, so keep it out of a plain attack."""
        return list(map(self.figure, self.state.shown()))

    def people(self) -> list[Person[S, M]]:
        return [self.person(id) for id, facts in self.state.shown().items() if facts.kind == "person"]

    def mounts(self) -> list[Mount[S, M]]:
        combatants = self.state.combatants
        return [self.mount(id) for id in self.state.pairs if combatants[id].visibility != "hidden"]

    def around(self, cells: Sequence[Cell], margin: int) -> list[Combatant]:
        """Everyone in the box that holds these cells with a margin all round, the dead too. It is a quick sieve."""
        xs, ys = zip(*cells, strict=True)
        left, right, top, bottom = min(xs) - margin, max(xs) + margin, min(ys) - margin, max(ys) + margin
        return [
            facts
            for facts in self.state.combatants.values()
            if (at := facts.at) and top <= at[1] <= bottom and left <= at[0] <= right and facts.visibility != "hidden"
        ]

    def fighting(self, facts: Combatant) -> bool:
        """Whether this is a person who is able, not beaten, and not being carried off by a fled mount."""
        return self.state.is_fighting(facts, self.ruleset.lost)

    def foes(self, of: Figure[S, M], most: int | None = None, *, riding: bool = False) -> list[Person[S, M]]:
        """The people of other sides who are still fighting, or only those who are `riding`, nearest first."""
        side, at = of.side, of.at
        others = [facts for facts in self.state.combatants.values() if facts.side != side and facts.kind == "person"]
        if riding:
            others = [facts for facts in others if facts.riding]
        if at is not None:
            x, y, skew = *at, self.grid.shape == "hex"
            # This is `grid.crow_flies`, written out because it runs for everyone in the fight.
            others.sort(key=lambda f: (dx := f.at[0] - x) * dx + (dy := f.at[1] - y) * (dy + dx * skew) if f.at else 0)
        return [self.person(facts.id) for facts in islice(filter(self.fighting, others), most)]

    def distance(self, a: Figure[S, M], b: Figure[S, M]) -> int | None:
        """In cells, between their nearest parts: neighbours are 1 apart. None if either has no place."""
        return min((self.grid.distance(here, there) for here in a.cells for there in b.cells), default=None)

    def within(self, a: Figure[S, M], b: Figure[S, M], cells: int = 1) -> bool:
        """Whether a play can reach that far, past the terrain. It always can on a trusted map, or when forced.

        A window stops what reaches only a neighbour: a hand, a foot in the stirrup, a sword.
        """
        if self.forced or not self.mapped:
            return True
        return (self.distance(a, b) or 0) <= cells and not (self.state.terrain and self._screened(a, b, cells))

    def _screened(self, a: Figure[S, M], b: Figure[S, M], cells: int) -> bool:
        ground, pairs = self.ground, ((here, there) for here in a.cells for there in b.cells)
        near = (pair for pair in pairs if self.grid.distance(*pair) <= cells)
        return ground is not None and all(ground.sight(*pair, windows=cells <= 1).blocked for pair in near)

    def touches(self, a: Cell, b: Cell) -> bool:
        """Whether a blow from one cell to another close by meets no wall, window or total cover."""
        ground = self.ground
        return ground is None or not ground.sight(a, b, windows=True).blocked

    def sight(self, a: Figure[S, M], b: Figure[S, M]) -> Sight:
        """The clearest line from a cell of `a` to one of `b`. On a trusted map, cover is the tabletop's to give."""
        ground = self.ground
        if ground is None or not self.mapped:
            return Sight()
        lines = (ground.sight(here, there) for here in a.cells for there in b.cells)
        return min(lines, key=lambda sight: sight.rank, default=Sight())

    def check_line(self, a: Figure[S, M], b: Figure[S, M], rule: str) -> None:
        """Refuse a play at someone who cannot be seen for the terrain, and name what is in the way."""
        if self.state.terrain and not self.forced and (sight := self.sight(a, b)).blocked and sight.behind:
            raise Refusal(rule, f"{b.name} is behind {sight.behind.title}: find a way round.", field="target")

    def filled(self) -> Mapping[Cell, tuple[str, ...]]:
        """The ids on each cell where anyone stands or lies. It holds until the next event."""
        index = self.state.cells
        if index.showing is not self.state.combatants:
            index.show(self.state.combatants, self.grid)
        return index.cells

    def standing_at(self, cell: Cell) -> list[Person[S, M] | Mount[S, M]]:
        """The able mounts and able people on foot who fill a cell."""
        ids = self.filled().get(cell)
        return [figure for figure in map(self.figure, ids) if figure.able] if ids else []

    def free(self, cell: Cell, ignoring: Collection[Figure[S, M]] = ()) -> bool:
        """Whether a cell has ground to stand on, and nobody on it."""
        if (terrain := self.state.terrain) and terrain.ground.solid(cell):
            return False
        return cell not in self.filled() or all(figure in ignoring for figure in self.standing_at(cell))

    def near(self, figure: Figure[S, M], cells: int = 1, *, foes: bool = False) -> list[Person[S, M] | Mount[S, M]]:
        """The able figures, or only `foes`, on or within so many cells, with no wall between. Riders are included."""
        filled, disc = self.filled(), self.grid.disc(cells)
        around = [(x + dx, y + dy) for x, y in figure.cells for dx, dy in disc]
        found: list[Person[S, M] | Mount[S, M]] = []
        for body in map(self.figure, dict.fromkeys(chain.from_iterable(filter(None, map(filled.get, around))))):
            if body.able:
                found += [*body.aboard, body] if isinstance(body, Mount) else [body]
        own = figure.side if foes else None
        others = [other for other in found if other is not figure and other.side != own and other.able]
        if self.state.terrain and self.mapped:
            return [other for other in others if not self._screened(figure, other, cells)]
        return others
