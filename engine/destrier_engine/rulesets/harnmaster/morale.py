"""Morale (3.2): who must roll, against what, and what each result leaves him."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import filterfalse
from typing import Literal

from destrier_engine.rules import Cell, Mark, Modifier, Mount, Refusal, Ruled
from destrier_engine.rules.outcomes import CRITICAL_FAILURE, FAILURE, SUCCESS, TEST_OUTCOMES
from . import gaits, skills, weapons
from .book import Anyone, Field, Fighter, book
from .gaits import GRID, Pose
from .matrices import MELEE_MATRICES

MORALE = book.rule(
    "harnmaster.morale",
    "Morale",
    "Whoever a charge threatens tests Initiative: after the mounted move if he is under 200 feet away, or else at "
    "impact. On a critical success he does as he likes. On a success he blocks or counterstrikes (a set weapon "
    "always counterstrikes, an archer dodges) and only walks toward the threat. On a failure he keeps to evading, "
    "dodging and blocking, moves at no more than a walk, and goes no nearer. A critical failure routs him.",
    reading="The threatened are those in a lane three squares wide ahead of a mount that ends a gallop, or along the "
    "course of a charge as it sets off; at exactly 200 feet the roll waits for impact, and so does that of someone "
    "out of sight. Every charge brings a new roll, but one made as a rider loomed stands for that rider's charge. A "
    "group's roll is made by the first who is threatened, and holds for all his side. A result lasts to the end of "
    "the next round. It narrows his defences against a charge only, and his moves while there is a threat, which is "
    "the nearest foe still fighting from the saddle. A move is judged by where it ends. "
    "The free move of a critical success is freedom from these "
    "limits, not an extra move. The table of modifiers is lost, and the example gives three: the riders' `dread`, 5 "
    "for odds of 2 to 1, and 20 for a spear. Odds are rounded, and count 5 a step either way, up to 5 to 1. A "
    "leader's 10 is ours.",
    says={
        "critical_success": "{subject} faces the charge undaunted",
        "success": "{subject} stands firm",
        "failure": "{subject} wavers",
        "critical_failure": "{subject} breaks",
    },
    steps=("",),
)
RESULT: Mark[str] = book.mark(
    "morale", "", until="fight_end", kind=Literal["", "critical_success", "success", "failure", "critical_failure"]
)
TESTED_IN = book.mark("morale_round", 0, until="fight_end")
AWAITED = book.mark("morale_for", "", until="fight_end")
"""The rider whose coming charge the roll was made for."""
ROUTED_IN = book.mark("routed_round", 0, until="fight_end")
NEAR = 200 // GRID.size - 1
"""The most squares that are under 200 feet."""


class Threat:
    """A charge, or the threat of one, at which each foe tests morale once. A side's first roll fixes its odds."""

    def __init__(self, table: Field, riders: Sequence[Fighter]) -> None:
        self._table = table
        self._riders = riders
        self._modifiers: dict[str, list[Modifier]] = {}
        self._tested: set[Fighter] = set()

    def loom(self, lanes: Iterable[Iterable[Cell]], *, coming: bool = False) -> None:
        """Test the foes who stand in a rider's lane, near and in sight. `lanes` has one for each rider, in order."""
        table = self._table
        for rider, lane in zip(self._riders, lanes, strict=True):
            for cell in filter(table.filled().__contains__, lane) if rider.mount and rider.at else ():
                for other in table.standing_at(cell):
                    near = other.side != rider.side and (table.distance(rider, other) or 0) <= NEAR
                    if near and not table.sight(rider, other).blocked:
                        self.test(other, rider if coming else None)

    def loom_ahead(self) -> None:
        self.loom((_lane_ahead(rider) for rider in self._riders), coming=True)

    def test(self, foe: Anyone, coming: Fighter | None = None) -> None:
        """Have a foe roll, unless he has already. If the rider `coming` charges later, this roll stands for that."""
        table, person = self._table, foe.rider if isinstance(foe, Mount) else foe
        if person is None or person in self._tested or not table.fighting(person.facts):
            return
        others = self._steady(person.side) if table.options.morale == "group" else []
        group = list(dict.fromkeys([person, *others]))
        self._tested.update(group)
        if not (person[RESULT] and any(rider.id == person[AWAITED] for rider in self._riders)):
            self.roll(group)
        for member in group:
            table.mark(member, AWAITED, coming.id if coming else "", MORALE)

    def roll(self, group: Sequence[Fighter], rule: str = MORALE, modifiers: Sequence[Modifier] = ()) -> Ruled:
        """The first of them rolls for all."""
        table, first = self._table, group[0]
        spear = Modifier(MORALE, table.options.morale_spear if weapons.spear_of(first) else 0, "spear")
        # A trial stops at this roll, so it need not count the whole side.
        of_the_side = [] if table.trial else self._for_side(first.side)
        ruling = skills.test(table, rule, first, first.sheet.initiative, [*of_the_side, spear, *modifiers])
        for person in group:
            result = ruling.outcome
            if person is not first:
                result = table.judge(rule, person, result, outcomes=TEST_OUTCOMES, step="with_the_group")
            table.mark(person, RESULT, result, MORALE)
            table.mark(person, TESTED_IN, table.round, MORALE)
            if result == CRITICAL_FAILURE and not person.has("routed"):
                table.gain(person, "routed", MORALE)
                table.mark(person, ROUTED_IN, table.round, MORALE)
        return ruling

    def _steady(self, side: str) -> list[Fighter]:
        table = self._table
        return [table.person(f.id) for f in table.state.combatants.values() if f.side == side and table.fighting(f)]

    def _for_side(self, side: str) -> list[Modifier]:
        if side not in self._modifiers:
            options, steady = self._table.options, self._steady(side)
            led = any(person.sheet.leader for person in steady)
            self._modifiers[side] = [
                *self._dread,
                Modifier(MORALE, options.morale_odds * _odds(len(steady), len(self._riders)), "odds"),
                Modifier(MORALE, options.morale_leader if led else 0, "leader"),
            ]
        return self._modifiers[side]

    @cached_property
    def _dread(self) -> list[Modifier]:
        worst = max(self._riders, key=lambda rider: rider.sheet.dread, default=None)
        return [Modifier(MORALE, -worst.sheet.dread, "dread", of=worst.id)] if worst else []


def _odds(defenders: int, riders: int) -> int:
    """Steps beyond 1 to 1, in the defenders' favour."""
    more, fewer = max(defenders, riders), min(defenders, riders)
    steps = min((2 * more + fewer) // (2 * fewer), 5) - 1 if fewer else 0
    return steps if defenders > riders else -steps


def _lane_ahead(rider: Fighter) -> list[Cell]:
    if not (rider.at and rider.facing and gaits.galloping(rider)):
        return []
    return gaits.lane(gaits.follow(Pose(rider.at, rider.facing), gaits.straight_on(NEAR - 1)))


def threats_to(table: Field, person: Fighter) -> list[Fighter]:
    """His foes who are still fighting from the saddle, nearest first."""
    return table.foes(person, riding=True)


def defences(foe: Anyone, *, is_set: bool) -> tuple[str, ...]:
    """What his morale leaves him against a charge."""
    person = foe.rider if isinstance(foe, Mount) else foe
    result = person[RESULT] if person else ""
    if result in (FAILURE, CRITICAL_FAILURE):
        return ("block", "dodge")
    if person and result == SUCCESS:
        if is_set:
            return ("counterstrike",)
        arms = weapons.usable(person)
        return ("block", "counterstrike") if arms and arms[0].kind != "bow" else ("dodge",)
    return MELEE_MATRICES.defences


def shaken(person: Anyone) -> bool:
    return person[RESULT] in (FAILURE, CRITICAL_FAILURE) or person.has("routed")


def braced(person: Fighter) -> bool:
    """He passed his morale roll, but not critically."""
    return person[RESULT] == SUCCESS


def is_held(person: Fighter) -> bool:
    """Whether his morale limits his moves while there is a threat."""
    return braced(person) or shaken(person)


def _feared(table: Field, person: Fighter) -> tuple[Fighter, Callable[[Cell], bool]] | None:
    """The rider who limits his moves, if one does, and a function that tells which cells are nearer to that rider."""
    if table.forced or not table.mapped or not is_held(person):
        return None
    threat = next(iter(threats_to(table, person)), None)
    if not (threat and person.at and (there := threat.at)):
        return None
    gap = GRID.distance(person.at, there)
    return threat, lambda cell: GRID.distance(cell, there) < gap


def held_to_a_walk(table: Field, person: Fighter, cells: Iterable[Cell]) -> bool:
    """Whether his morale lets him only walk to these cells. Refuses if it does not let him go there at all."""
    if (feared := _feared(table, person)) is None:
        return False
    threat, is_nearer = feared
    nearer = any(map(is_nearer, cells))
    if nearer and shaken(person):
        raise Refusal(MORALE, f"{person.name} is shaken, and will go no nearer {threat.name}: stay, or walk away.")
    return nearer or shaken(person)


def dared(table: Field, person: Fighter, walked: set[Cell], anywhere: set[Cell]) -> set[Cell]:
    """Which of the cells that he can reach, at a walk and at any pace, his morale leaves him."""
    if (feared := _feared(table, person)) is None:
        return anywhere
    is_nearer = feared[1]
    return set(filterfalse(is_nearer, walked)) if shaken(person) else walked.union(filterfalse(is_nearer, anywhere))


def too_fast(person: Fighter) -> Refusal:
    how = "is shaken, and falls back" if shaken(person) else "is braced for a charge, and goes toward it"
    return Refusal(MORALE, f"{person.name} {how} at no more than a walk.")


def recover(table: Field, figure: Anyone) -> None:
    if figure[RESULT] and table.round > figure[TESTED_IN] + 1:
        table.mark(figure, RESULT, "", MORALE)
        table.mark(figure, TESTED_IN, 0, MORALE)
        table.mark(figure, AWAITED, "", MORALE)
    if figure[ROUTED_IN] and not figure.has("routed"):
        table.mark(figure, ROUTED_IN, 0, MORALE)
