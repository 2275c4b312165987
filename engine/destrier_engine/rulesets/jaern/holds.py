"""Who is holding whom. A hold is checked when it matters, since the GM can part the two in many ways."""

from destrier_engine.rules import Cell, Person, Refusal
from .book import Field, Fighter, book
from .conditions import HELD, PRONE

HOLD = book.rule(
    "jaern.hold",
    "Holding",
    "A grapple that hits may hold its target, who can do nothing but try to break free, by a grapple roll of his own.",
    reading="The text names the hold and not its effect. It lasts until he breaks free, the two are parted, or the "
    "holder falls, is held himself or spends an action on anything else. There is no breaking free of an effect. "
    "Out of a `held` that the GM has set by hand, it takes the action and no roll.",
    source="destrier",
    says={
        "success": "{subject} gets a hold on {against}",
        "failure": "{subject} fails to get a hold on {against}",
        "escape:success": "{subject} breaks the hold of {against}",
        "escape:failure": "{subject} struggles in vain against {against}",
    },
    steps=("", "escape"),
    counts_as={"": ("jaern.attack", "")},
)
HOLDING = book.mark("holding", "", until="fight_end")
HELD_BY = book.mark("held_by", "", until="fight_end")


def _present(table: Field, id: str) -> Fighter | None:
    facts = table.state.combatants.get(id)
    figure = table.figure(id) if facts and facts.visibility != "hidden" else None
    return figure if isinstance(figure, Person) else None


def holder_of(table: Field, person: Fighter) -> Fighter | None:
    holder = _present(table, person[HELD_BY])
    gripping = holder and holder.able and not (holder.has(HELD) or holder.has(PRONE))
    if holder and gripping and holder[HOLDING] == person.id and person.has(HELD):
        return holder if not table.mapped or _in_touch(table, holder.at, person.at) else None
    return None


def _in_touch(table: Field, here: Cell | None, there: Cell | None) -> bool:
    """Whether a grip reaches from one cell to the other. Unlike `table.within`, it ignores the GM's `force`."""
    return bool(here and there and table.grid.distance(here, there) <= 1 and table.touches(here, there))


def is_held(table: Field, person: Fighter) -> bool:
    """A `held` that the GM gave by hand, or that an effect gives, has no holder, and stands."""
    return person.has(HELD) and bool(not person[HELD_BY] or _binding(person) or holder_of(table, person))


def _binding(person: Fighter) -> str | None:
    return next((effect.name for effect in person.facts.effects if HELD in effect.conditions), None)


def check_not_bound(person: Fighter) -> None:
    if person.has(HELD) and (effect := _binding(person)):
        raise Refusal(HOLD, f"{person.name} is held by {effect}, and can do nothing until that ends.")


def check_not_held(table: Field, person: Fighter) -> None:
    check_not_bound(person)
    if is_held(table, person):
        raise Refusal(HOLD, f"{person.name} is held: break_free first.")
    release(table, person)


def seize(table: Field, holder: Fighter, person: Fighter) -> None:
    let_go(table, person)
    _forget_holder(table, person)
    table.mark(holder, HOLDING, person.id, HOLD)
    table.mark(person, HELD_BY, holder.id, HOLD)
    table.gain(person, HELD, HOLD)


def release(table: Field, person: Fighter) -> None:
    """End the hold on this person."""
    _forget_holder(table, person)
    table.lose(person, HELD, HOLD)


def _forget_holder(table: Field, person: Fighter) -> None:
    holder = _present(table, person[HELD_BY])
    if holder and holder[HOLDING] == person.id:
        table.mark(holder, HOLDING, "", HOLD)
    table.mark(person, HELD_BY, "", HOLD)


def let_go(table: Field, holder: Fighter) -> None:
    """End the hold that this person has."""
    held = _present(table, holder[HOLDING])
    if held and held[HELD_BY] == holder.id:
        release(table, held)
    table.mark(holder, HOLDING, "", HOLD)


def part(table: Field, person: Fighter) -> None:
    release(table, person)
    let_go(table, person)


def drop_broken(table: Field, person: Fighter, *, moved: bool = False) -> None:
    """Strike out whichever of his holds no longer stands."""

    def left_behind(other: Fighter | None) -> bool:
        # A trusted map has no distances to go by, so any move parts two who are not on one horse.
        return moved and not table.mapped and other is not None and other.body is not person.body

    if not is_held(table, person) or left_behind(holder_of(table, person)):
        release(table, person)
    held = _present(table, person[HOLDING])
    if not held or holder_of(table, held) is not person or left_behind(held):
        let_go(table, person)
