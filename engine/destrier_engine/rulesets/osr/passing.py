"""The blows that meet a rider on his way: from the foes whom he rides through, and from set polearms."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from destrier_engine.rules import Cell, Person, Route, movement
from . import attacks, conditions, polearms, turns, weapons
from .book import Anyone, Field, Fighter, book
from .sheet import Weapon

Blow = tuple[int, Callable[[], bool]]
"""The steps after which a blow comes, and a function that strikes it and returns whether the rider goes on."""

RIDE_THROUGH = book.rule(
    "osr.ride-through",
    "Riding through",
    "A rider moves freely through foes, unless he is hit.",
    reading="A foe whose square he crosses strikes at him for free, once a round, and a hit ends that move short of "
    "the foe. A `path` goes where it says; `to` goes through foes only if there is no way round; `toward` never does. "
    "A foe with a polearm chooses whether to try to `unhorse` him.",
    says={
        **polearms.AIMS,
        "critical_success": "{subject} stops {against} with a critical hit",
        "success": "{subject} stops {against} with a blow",
        "failure": "{subject} misses as {against} rides through",
        "critical_failure": "{subject} misses badly as {against} rides through",
    },
    steps=[""],
    choices=list(polearms.AIMS),
    counts_as={"": (attacks.ATTACK, "")},
)
STRUCK_IN_PASSING = book.mark("struck_in_passing", False, until="round_end")


def ride(table: Field, rider: Fighter, route: Route, toward: str | Cell | None) -> bool:
    """Take the route, and say whether nothing stopped him. A trusted map knows only whom he rides `toward`."""
    if not table.mapped:
        movement.travel(table, rider, route, turns.TURN)
        return not isinstance(toward, str) or _gets_past_polearm(table, rider, table.target(toward, "toward"))
    standing = ((step, foe) for step, cell in enumerate(route.path) for foe in table.standing_at(cell))
    crossed = [(step, foe) for step, foe in standing if isinstance(foe, Person) and opposes(table, foe, rider)]
    blows = [*_polearms(table, rider, route.path)]
    blows += [(step, partial(_gets_past, table, rider, foe)) for step, foe in crossed if _may_strike(foe)]
    return movement.travel(table, rider, route, RIDE_THROUGH if crossed else turns.TURN, blows) is route


def _gets_past(table: Field, rider: Fighter, foe: Fighter) -> bool:
    if not _may_strike(foe):
        return True
    weapon = _set_polearm(foe) or next(weapon for weapon in weapons.usable(foe) if weapon.melee)
    return not _free_blow(table, foe, weapon, rider, RIDE_THROUGH)


def _free_blow(table: Field, foe: Fighter, weapon: Weapon, rider: Fighter, rule: str) -> bool:
    """Strike at a passing rider, for the foe's one free blow of the round. True on a hit."""
    table.mark(foe, STRUCK_IN_PASSING, True, rule)
    hooks = polearms.is_polearm(foe, weapon) and table.ask(rule, foe, list(polearms.AIMS), against=rider) == "unhorse"
    return attacks.Swing(table, foe, weapon).at(rider, rule, unhorse=hooks)


def _polearms(table: Field, rider: Fighter, path: Sequence[Cell]) -> Iterator[Blow]:
    assert rider.at is not None
    braced = [facts.id for facts in table.state.combatants.values() if "braced" in facts.conditions]
    for foe in map(table.figure, braced):
        if isinstance(foe, Person) and (weapon := _ready_for(table, foe, rider)):
            within = [_reaches(table, foe, weapon, cell) for cell in (rider.at, *path)]
            for step in range(1, len(within)):
                if within[step] and not within[step - 1]:
                    yield step, partial(_gets_past_polearm, table, rider, foe)


def _gets_past_polearm(table: Field, rider: Fighter, foe: Anyone) -> bool:
    if not (isinstance(foe, Person) and (weapon := _ready_for(table, foe, rider))):
        return True
    return not _free_blow(table, foe, weapon, rider, polearms.SET_POLEARM)


def _ready_for(table: Field, foe: Fighter, rider: Fighter) -> Weapon | None:
    return _set_polearm(foe) if opposes(table, foe, rider) and _may_strike(foe) else None


def _reaches(table: Field, foe: Fighter, weapon: Weapon, cell: Cell) -> bool:
    at = foe.at
    return (
        at is not None and table.grid.distance(at, cell) * table.grid.size <= weapon.reach and table.touches(at, cell)
    )


def _set_polearm(foe: Fighter) -> Weapon | None:
    return next((weapon for weapon in foe.sheet.weapons if polearms.is_set(foe, weapon)), None)


def opposes(table: Field, foe: Fighter, rider: Fighter) -> bool:
    return foe.side != rider.side and table.fighting(foe.facts)


def _may_strike(foe: Fighter) -> bool:
    return conditions.can_react(foe) and not foe[STRUCK_IN_PASSING]
