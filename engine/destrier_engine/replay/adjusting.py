"""Which rolls the GM's modifiers go to. One that is meant for an attack must not reach its damage, or the defence."""

from collections.abc import Iterator, Sequence

from destrier_engine.inputs.commands import Adjustment
from destrier_engine.rules.book import Book, RollName
from destrier_engine.rules.checks import Check
from destrier_engine.rules.ruleset import AnyRuleset
from destrier_events.combat import Played
from destrier_events.commits import AnyEvent
from destrier_events.rulings import SUCCESS, Ruled


class Pending:
    """One of the GM's modifiers, with what it has been applied to so far in its play or its batch."""

    def __init__(self, adjustment: Adjustment) -> None:
        self.adjustment = adjustment
        self._first: RollName | None = None
        """The rule and step of the first roll that took it."""

    def goes_to(self, book: Book, check: Check) -> bool:
        rule, subject, step = self.adjustment.rule, self.adjustment.subject, self.adjustment.step
        name = _fitting(book, self.adjustment, check)
        if name is None:
            return False
        if self._first is None:
            self._first = name
            return True
        if rule or step:
            return self._first == name
        return subject is not None and check.judge is not None and SUCCESS in check.judge.outcomes


def _fitting(book: Book, given: Adjustment, roll: Check | Ruled) -> RollName | None:
    theirs = given.subject in (None, roll.subject)
    return book.fitting((roll.rule, roll.step), given.rule, given.step) if theirs else None


def untaken(ruleset: AnyRuleset, given: Sequence[Adjustment], events: Sequence[AnyEvent]) -> Iterator[Adjustment]:
    """The modifiers given to an action, and to the plays in it, that none of its rulings shows."""
    every: list[Ruled] = []
    plays: list[tuple[Sequence[Adjustment], list[Ruled]]] = [((), [])]
    for event in events:
        if isinstance(event, Played):
            plays.append((getattr(ruleset.decode_command(event.command), "modifiers", ()), []))
        elif isinstance(event, Ruled):
            every.append(event)
            plays[-1][1].append(event)
    for modifiers, rulings in [(given, every), *plays]:
        for each in modifiers:
            shown = (term for ruling in rulings if _fitting(ruleset.book, each, ruling) for term in ruling.modifiers)
            if (ruleset.book.gm, each.value, each.reason) not in ((m.rule, m.value, m.reason) for m in shown):
                yield each


def described(modifier: Adjustment) -> str:
    return f"the modifier {modifier.value:+} ({modifier.reason})"
