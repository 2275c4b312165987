"""What effects add to a roll. It is derived for each roll anew, and itemised."""

from collections.abc import Iterator

from destrier_engine.rules.book import Book
from destrier_engine.rules.checks import Check
from destrier_events.facts import Bonus, Combatant
from destrier_events.rulings import SUCCESS, Modifier


def from_effects(book: Book, check: Check, roller: Combatant, opponent: Combatant | None) -> Iterator[Modifier]:
    for bearer in (roller, opponent) if opponent and opponent is not roller else (roller,):
        own = bearer is roller
        for effect in bearer.effects:
            for bonus in effect.modifiers:
                inward = bonus.against or bonus.subject not in (None, bearer.id)
                if inward != own and bonus.subject in (None, roller.id) and _fits(book, bonus, check):
                    named = bonus.rule is not None or bonus.step is not None
                    if not (own or named or bonus.subject) and _is_handled(bearer, roller):
                        continue
                    value = bonus.value if named or not check.judge else int(bonus.value / check.judge.scale)
                    reason, of = bonus.reason or effect.name, None if own else bearer.id
                    yield Modifier(
                        book.effect, value, reason, bonus.edge, of=of, secret=effect.secret, effect=effect.name
                    )


def _is_handled(mount: Combatant, by: Combatant) -> bool:
    """A riding test names the mount, but a ward on that mount must not hinder it."""
    return mount.kind == "mount" and (by.riding == mount.id or by.side == mount.side)


def _fits(book: Book, bonus: Bonus, check: Check) -> bool:
    """A bonus to attack must not reach the damage, so without a step it goes to a rule's test, or to its plain roll."""
    name = book.fitting((check.rule, check.step), bonus.rule, bonus.step)
    if name is None or not check.dice.sides:
        return False
    if bonus.step is not None:
        return True
    return (check.judge is not None and SUCCESS in check.judge.outcomes) or (bonus.rule is not None and not name[1])
