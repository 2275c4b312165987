"""Dice notation, and the sources that dice fall from."""

import re
import unicodedata
from functools import lru_cache
from typing import Annotated, Protocol

from msgspec import Meta, Struct

from destrier_engine import limits
from destrier_events.seeds import blind_face, face

Notation = Annotated[str, Meta(max_length=limits.NAME, examples=["2d6+1"], extra={"dice": True})]
"""A sheet's field that holds dice. It is checked, and stored in its plain spelling, when the sheet is read."""

MINUS_SIGNS = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"))
_TERM = re.compile(r"\s*(\+\s*-|[+-]|)\s*(?:([0-9]{0,9})d([0-9]{0,9}|%)|([0-9]{1,9}))\s*(?=[+-]|\Z)")


class Dice(Struct, frozen=True, gc=False):
    """So many dice of one size, plus a constant."""

    count: int
    sides: int
    bonus: int = 0

    def __str__(self) -> str:
        if not self.count:
            return str(self.bonus)
        return f"{self.count}d{self.sides}" + (f"{self.bonus:+}" if self.bonus else "")


@lru_cache(maxsize=1024)
def parse(text: str) -> Dice:
    """Read `2d6+1`, `D6`, `1d+2`, `d%` or `3`. Raises ValueError on anything else: nothing is ever skipped."""
    # Only spaces and full-width forms are folded: NFKC as a whole would read a superscript as a digit.
    plain = "".join(
        unicodedata.normalize("NFKC", char) if char.isspace() or "\uff01" <= char <= "\uff5e" else char for char in text
    )
    plain = plain.translate(MINUS_SIGNS).lower()
    count = sides = bonus = at = 0
    while at < len(plain) or not at:
        term = _TERM.match(plain, at)
        if not term:
            raise ValueError(f"cannot read the dice {text!r} from {plain[at:].strip()!r} on: write them like '2d6+1'")
        at, negative = term.end(), "-" in term[1]
        if term[4]:
            bonus += -int(term[4]) if negative else int(term[4])
            continue
        size = 100 if term[3] == "%" else int(term[3] or 6)
        if negative or sides not in (0, size):
            raise ValueError(f"the dice {text!r} must all be of one size, and added: write them like '2d6+1'")
        count, sides = count + int(term[2] or 1), size
        if not (1 <= count <= limits.DICE and 1 <= sides <= limits.SIDES):
            raise ValueError(f"a roll is 1 to {limits.DICE:,} dice of 1 to {limits.SIDES:,} sides, not {text!r}")
    if abs(bonus) >= 10**9:
        raise ValueError(f"the numbers in the dice {text!r} must add up to at most 9 digits")
    return Dice(count, sides, bonus)


class Source(Protocol):
    """Where the server's dice come from. `drawn` counts them all, and `index` those that are not blind."""

    drawn: int
    index: int
    aside: int | None
    """The commit that set these dice aside, if they are not new."""

    def draw(self, sides: int) -> int: ...

    def draw_blind(self, sides: int) -> int: ...


class Seeded(Struct, gc=False):
    """The real dice of one commit. `salt` is that of the commit before it."""

    seed: bytes
    command_id: str
    salt: str
    aside: int | None = None
    drawn: int = 0
    index: int = 0
    fallen: list[tuple[int, int]] = []
    """The sides and the face of each die so far that is not blind."""

    def draw(self, sides: int) -> int:
        shown = face(self.seed, self.command_id, self.index, sides)
        self.drawn, self.index = self.drawn + 1, self.index + 1
        self.fallen.append((sides, shown))
        return shown

    def draw_blind(self, sides: int) -> int:
        self.drawn += 1
        return blind_face(self.seed, self.command_id, self.salt, self.drawn - self.index - 1, sides)


class FixedDice:
    """Dice that always fall alike, from lowest (0) to highest (1), so that a rehearsal reveals no real die."""

    def __init__(self, height: float) -> None:
        self._height = height
        self.aside: int | None = None
        self.drawn = self.index = 0

    def draw(self, sides: int) -> int:
        self.drawn += 1
        return 1 + round((sides - 1) * self._height)

    draw_blind = draw


REHEARSALS = (0.5, 0.0, 1.0)
"""The heights of the fixed dice that a rehearsal tries."""
