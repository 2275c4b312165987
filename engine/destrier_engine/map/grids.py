"""Square and hex grids. x runs east and y runs south, as on a screen; hexes are pointy-topped, in axial coordinates."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count
from typing import Literal

from destrier_events.facts import Cell

SQUARE_FACINGS = {
    "north": (0, -1),
    "northeast": (1, -1),
    "east": (1, 0),
    "southeast": (1, 1),
    "south": (0, 1),
    "southwest": (-1, 1),
    "west": (-1, 0),
    "northwest": (-1, -1),
}
HEX_FACINGS = {
    "northeast": (1, -1),
    "east": (1, 0),
    "southeast": (0, 1),
    "southwest": (-1, 1),
    "west": (-1, 0),
    "northwest": (0, -1),
}


@dataclass(frozen=True)
class Grid:
    shape: Literal["square", "hex"]
    size: int
    """One cell, in `unit`s."""
    unit: str
    facings: tuple[str, ...] = ()
    """The ways that a figure may face, clockwise. Empty if facing plays no part."""
    mount_body: tuple[int, ...] = (0,)
    """The cells that a mount fills, as steps ahead of its `at`."""

    @cached_property
    def directions(self) -> dict[str, Cell]:
        """Every neighbour's name and offset, clockwise."""
        return SQUARE_FACINGS if self.shape == "square" else HEX_FACINGS

    def distance(self, a: Cell, b: Cell) -> int:
        """In steps. A diagonal step counts as one."""
        dx, dy = a[0] - b[0], a[1] - b[1]
        return max(abs(dx), abs(dy)) if self.shape == "square" else max(abs(dx), abs(dy), abs(dx + dy))

    def crow_flies(self, a: Cell, b: Cell) -> int:
        """The square of the straight-line distance, to choose between cells that are equally many steps away."""
        dx, dy = a[0] - b[0], a[1] - b[1]
        return dx * dx + dy * dy + (dx * dy if self.shape == "hex" else 0)

    def step(self, cell: Cell, direction: str, steps: int = 1) -> Cell:
        dx, dy = self.directions[direction]
        return cell[0] + dx * steps, cell[1] + dy * steps

    def neighbours(self, cell: Cell) -> list[Cell]:
        return [(cell[0] + dx, cell[1] + dy) for dx, dy in self.directions.values()]

    def moves(self, cell: Cell) -> list[tuple[Cell, int, int]]:
        """The neighbours, as `search` wants them."""
        x, y = cell
        return [((x + dx, y + dy), 1, 0) for dx, dy in self.directions.values()]

    def disc(self, radius: int) -> tuple[Cell, ...]:
        """The offsets of the cells within so many steps, row by row."""
        return _disc(self, radius)

    def turned(self, direction: str, notches: int) -> str:
        """The direction so many neighbours clockwise (or, if negative, anticlockwise)."""
        names = list(self.directions)
        return names[(names.index(direction) + notches) % len(names)]

    def notches(self, direction: str, other: str) -> int:
        """The shortest turn from one direction to another; clockwise is positive."""
        names = list(self.directions)
        half = len(names) // 2
        return half - (names.index(direction) - names.index(other) + half) % len(names)

    def bearing(self, a: Cell, b: Cell, among: tuple[str, ...] = ()) -> str:
        """The direction, of all or of `among`, that points most nearly from `a` to `b`."""
        return _bearing(self, (b[0] - a[0], b[1] - a[1]), among)

    def body(self, at: Cell, facing: str | None, *, mount: bool) -> tuple[Cell, ...]:
        if not mount or facing is None or len(self.mount_body) == 1:
            return (at,)
        (x, y), (dx, dy) = at, self.directions[facing]
        return tuple([(x + dx * steps, y + dy * steps) for steps in self.mount_body])

    def outwards(self, centre: Cell) -> Iterator[Cell]:
        """Every cell, nearest to `centre` first."""
        yield centre
        x, y = centre
        for radius in count(1):
            span = range(-radius, radius + 1)
            ring = [(x + dx, y + dy) for dy in span for dx in span if self.distance((0, 0), (dx, dy)) == radius]
            yield from sorted(ring, key=lambda cell: self.crow_flies(centre, cell))


@lru_cache(maxsize=64)
def _disc(grid: Grid, radius: int) -> tuple[Cell, ...]:
    span = range(-radius, radius + 1)
    return tuple((dx, dy) for dy in span for dx in span if grid.distance((0, 0), (dx, dy)) <= radius)


@lru_cache(maxsize=8192)
def _bearing(grid: Grid, offset: Cell, among: tuple[str, ...]) -> str:
    def alignment(direction: str) -> float:
        ahead = grid.directions[direction]
        length = grid.crow_flies((0, 0), ahead)
        return float((length + grid.crow_flies((0, 0), offset) - grid.crow_flies(ahead, offset)) / length**0.5)

    return max(among or grid.directions, key=alignment)
