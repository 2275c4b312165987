"""The table is what a rule is handed: it rolls, judges, asks, and changes the fight by emitting events."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypedDict

from msgspec.structs import replace

from destrier_engine import dice as notation
from destrier_engine.dice import Dice
from destrier_engine.errors import Refusal
from destrier_engine.fold import evolve
from destrier_engine.inputs.commands import Result
from destrier_engine.map.ground import Feature
from destrier_engine.rules import bonuses
from destrier_engine.rules.book import Lifetime, Mark, V
from destrier_engine.rules.checks import Check, Judge, Limit, with_secrets_marked
from destrier_engine.rules.figures import Figure, Mount, Person
from destrier_engine.rules.game import LEFT_THE_FIELD, PRONE, Game, M, Opts, S
from destrier_engine.rules.scene import Scene
from destrier_engine.state import State
from destrier_events import combat, powers
from destrier_events.commits import AnyEvent
from destrier_events.facts import Cell, Combatant, PairState, Prompt, Trigger, Visibility
from destrier_events.rulings import Chose, Modifier, Ruled

_NO_DICE = Dice(0, 0)
_ROUTINE = frozenset({combat.Marked, combat.Lapsed, combat.Damaged, combat.Played, combat.TurnBegan, combat.TurnEnded})
"""The commonest events, which move nobody and so leave the cell index true."""


class RollOptions(TypedDict, total=False):
    """The keywords of `Table.roll` that a rule set's own kind of test passes on."""

    step: str
    against: Figure[Any, Any] | None
    result: Result | None
    ground: Feature | None
    limit: Limit | None


@dataclass(frozen=True, slots=True)
class PairChange(Generic[S, M]):
    """What has just happened to a pair, or to a passenger."""

    mount: Mount[S, M]
    trigger: Trigger
    before: PairState
    rule: str
    """The rule that set it off. The book's `gm` is the GM's command, and its `pair` the seating of a newcomer."""
    person: Person[S, M] | None
    """Who got on or off. For any other change, who holds the reins."""
    passenger: bool = False
    """A passenger got on or off, and the pair's state is as it was."""
    result: Result | None = None
    """The tabletop's report of the throw that unseated him, if its damage is that of the fall."""
    marks_before: Mapping[str, Any] = field(default_factory=dict)
    """When someone has got off, the mount's marks as they were stored until then."""

    def had(self, mark: Mark[V]) -> V:
        """A mark of the mount's that lapsed as its rider left, such as its speed."""
        return mark.read(self.marks_before[mark.name]) if mark.name in self.marks_before else mark.default


class Umpire(Protocol):
    """Answers a table's rolls and questions."""

    def roll(self, check: Check, result: Result | None, *, physical: bool) -> Ruled: ...

    def judge(self, check: Check, outcome: str) -> Ruled: ...

    def choose(self, question: Prompt, *, prompted: bool) -> Chose: ...


class Table(Scene[S, M, Opts], ABC):
    def __init__(self, ruleset: Game[S, M], options: type[Opts], state: State, umpire: Umpire, *, gm: bool) -> None:
        super().__init__(ruleset, options, state, gm=gm)
        self._umpire = umpire
        self.events: list[AnyEvent] = []
        self.bots: frozenset[str] = frozenset()
        """The people whom bots are playing in this action."""
        self.ending: list[str] = []
        """Whose turn ends when the play is over."""
        self.cut_short: dict[tuple[str, int], tuple[str, str]] = {}
        """For a person and a round, the rule that took the turn away, and why."""
        self.cause = ruleset.book.gm
        """The rule to name for the harm or the healing of a `damage` or a `heal`: the GM's call, or a power."""
        self.blind = False
        """The next roll is hidden from the table."""
        self.vets = False
        """The play is new input, and not one that was stored and is being run again."""
        self.trial = False
        """The play is only tried. A slow rule may return once nothing can refuse it, unless it opens with a roll."""

    def emit(self, event: AnyEvent) -> None:
        self.events.append(event)
        evolve(self.state, event)
        if type(event) in _ROUTINE:
            return
        index, combatants = self.state.cells, self.state.combatants
        if type(event) is combat.Moved and index.showing is combatants:
            index.moved(combatants[event.subject], self.grid)
        else:
            index.showing = None
        if type(event) in (combat.Created, combat.OptionsSet):
            self.read_options()

    def pair_changed(self, change: PairChange[S, M]) -> None:
        """`riding` calls this after every change, and the engine's table passes it on to the rule set's hook."""

    def roll(
        self,
        rule: str,
        subject: Figure[S, M],
        dice: str | Dice,
        judge: Judge | None = None,
        *,
        base: int = 0,
        target: int | None = None,
        modifiers: Iterable[Modifier] = (),
        step: str = "",
        against: Figure[S, M] | None = None,
        base_of: Figure[S, M] | None = None,
        explode: bool = False,
        floor: int | None = None,
        result: Result | None = None,
        ground: Feature | None = None,
        limit: Limit | None = None,
    ) -> Ruled:
        """Roll and rule. With no `judge` the roll is for an `amount`, of at least `floor`.

        `base` is the skill to roll under or the bonus to add, from the sheet of the subject or of `base_of`; the dice
        and their constant count as part of it. `target` is the number to reach, from the sheet of `against` if given.
        `step` tells apart the rolls of one rule. Modifiers that change nothing are left out. With a tabletop's
        `result`, a judged roll takes its outcome and an amount its damage, if it has one. `ground` is the wall or
        the area that set the roll off, and `limit` caps the base with all its modifiers.
        """
        check = self.unrolled(rule, subject, dice, judge, base, target, modifiers, step, against)
        check.explode, check.floor = explode, floor
        check.base_of, check.limit = base_of.id if base_of else None, limit
        check.blind, self.blind = self.blind, False
        own = self.state.combatants[subject.id]
        physical = (own.dice or (own.kind == "mount" and self._spokesman(subject).dice) or self.options.dice) == "ask"
        ruling = with_secrets_marked(self.state, self._umpire.roll(check, result, physical=physical), check)
        if ground:
            ruling = replace(ruling, ground=ground.title)
        self.events.append(ruling)
        return ruling

    def unrolled(
        self,
        rule: str,
        subject: Figure[S, M],
        dice: str | Dice,
        judge: Judge | None,
        base: int = 0,
        target: int | None = None,
        modifiers: Iterable[Modifier] = (),
        step: str = "",
        against: Figure[S, M] | None = None,
    ) -> Check:
        """The check that `roll` would make of these, with what effects add to it. Nothing is rolled or stored."""
        pool = notation.parse(dice) if isinstance(dice, str) else dice
        kept = tuple([m for m in modifiers if m.value or m.edge or m.dice or m.times != 1]) if modifiers else ()
        opponent = against.id if against else None
        check = Check(rule, subject.id, step, opponent, pool, judge, base + pool.bonus, target, kept)
        combatants = self.state.combatants
        own, other = combatants[subject.id], combatants[opponent] if opponent else None
        if own.effects or (other and other.effects):
            check.modifiers += tuple(bonuses.from_effects(self.ruleset.book, check, own, other))
        return check

    def roll_for_nobody(self, rule: str, dice: Dice) -> Ruled:
        check = Check(rule, "", "", None, dice, None, dice.bonus, None, (), blind=self.blind)
        ruling = with_secrets_marked(self.state, self._umpire.roll(check, None, physical=False), check)
        self.events.append(ruling)
        return ruling

    @abstractmethod
    def test(self, figure: Person[S, M] | Mount[S, M], name: str, modifiers: Sequence[Modifier] = ()) -> Ruled:
        """One of the rule set's `tests`, however its name is spelt. The engine's table knows them."""

    def judge(
        self,
        rule: str,
        subject: Figure[S, M],
        outcome: str,
        *,
        outcomes: Sequence[str] = (),
        step: str = "",
        against: Figure[S, M] | None = None,
        ground: Feature | None = None,
    ) -> str:
        """Rule without dice. Go on from the outcome that comes back: the GM may have chosen another of `outcomes`."""
        opponent = against.id if against else None
        judge = Judge(tuple(outcomes) or (outcome,), lambda *_: outcome)
        check = Check(rule, subject.id, step, opponent, _NO_DICE, judge, 0, None, ())
        ruling = replace(self._umpire.judge(check, outcome), seen=_seen(subject), ground=ground and ground.title)
        self.events.append(ruling)
        return ruling.outcome

    def ask(
        self,
        rule: str,
        subject: Figure[S, M],
        options: Sequence[str],
        *,
        default: str | None = None,
        step: str = "",
        against: Figure[S, M] | None = None,
    ) -> str:
        """Let the subject's player choose. Standing orders answer instead, or else `default` or the first option."""
        if len(options) == 1:
            return options[0]
        order = subject.facts.orders.get(rule)
        ordered = order in options
        question = Prompt(
            id="",
            subject=subject.id,
            rule=rule,
            kind="choice",
            step=step,
            against=against.id if against else None,
            options=tuple(options),
            default=order if ordered else default or options[0],
        )
        spokesman = self._spokesman(subject)
        attended = (
            self.state.player_of(subject.id)
            or (subject.facts.choices or spokesman.choices or self.options.choices) == "ask"
        )
        prompted = bool(attended) and not ordered and spokesman.id not in self.bots
        chose = self._umpire.choose(question, prompted=prompted)
        self.events.append(replace(chose, seen=subject.facts.visibility))
        return chose.choice

    def _spokesman(self, figure: Figure[S, M]) -> Combatant:
        """The person who speaks for a figure: for a mount, its last rider."""
        return ((isinstance(figure, Mount) and figure.last_rider) or figure).facts

    @property
    def budgeted(self) -> bool:
        """Whether a turn's limits hold. The GM's `force` waives them, and so does a tabletop that keeps the turns."""
        return not self.forced and (self.options.turns == "ordered" or bool(self.bots))

    def spend(self, figure: Figure[S, M], mark: Mark[int], limit: int, rule: str, why_not: str, cost: int = 1) -> None:
        """Take `cost` from a turn's budget, which `mark` counts, or refuse with `why_not`."""
        if self.budgeted:
            if figure[mark] + cost > limit:
                raise Refusal(rule, why_not)
            self.mark(figure, mark, figure[mark] + cost, rule)

    def end_turn(self, person: Person[S, M]) -> None:
        """This play, or this hook, uses up the person's turn. It holds only where budgets do."""
        if self.budgeted:
            self.ending.append(person.id)

    def lose_turn(self, person: Person[S, M], rule: str, why: str) -> None:
        """A mishap ends the person's turn. If that costs a later play, `why` is the reason given: "is stunned"."""
        self.cut_short[person.id, self.round] = rule, f"{person.name} {why}."
        self.end_turn(person)

    def reject(self, field: str, why: str, rule: str | None = None) -> None:
        """Refuse new input whose `field` would have no effect. A stored play that has it goes on as it first did."""
        if self.vets:
            raise Refusal(rule, f"{field}: {why}", code="no_effect", field=field)

    def hurt(self, figure: Figure[S, M], amount: int, rule: str, *, floor: int | None = 0) -> int:
        """Temporary hit points go first. Returns how much got past them."""
        facts = figure.facts
        for effect in facts.effects:
            if (taken := min(amount, effect.temp_hp)) > 0:
                self.emit(powers.Absorbed(figure.id, effect.name, taken, effect.temp_hp - taken, seen=facts.visibility))
                amount -= taken
        if amount > 0:
            hp = (facts.hp or 0) - amount
            hp = hp if floor is None else max(hp, floor)
            self.emit(combat.Damaged(figure.id, rule, amount, hp, seen=facts.visibility))
        return max(amount, 0)

    def heal(self, figure: Figure[S, M], amount: int, rule: str) -> None:
        hp = max(figure.hp, min(figure.hp + amount, figure.max_hp))
        self.emit(combat.Healed(figure.id, rule, hp - figure.hp, hp, seen=_seen(figure)))

    def revive(self, figure: Figure[S, M], amount: int, rule: str) -> None:
        """Heal, and bring back into the fight whoever has hit points again."""
        self.heal(figure, amount, rule)
        if figure.hp > 0:
            for condition in sorted(self.ruleset.out - {LEFT_THE_FIELD}):
                self.lose(figure, condition, rule)

    def gain(self, figure: Figure[S, M], condition: str, rule: str) -> None:
        if not figure.has(condition) or any(condition in effect.gave for effect in figure.facts.effects):
            self.emit(combat.ConditionGained(figure.id, rule, condition, seen=_seen(figure)))

    def lose(self, figure: Figure[S, M], condition: str, rule: str) -> None:
        """Unless an effect holds it there."""
        if figure.has(condition) and (
            condition == PRONE or all(condition not in e.conditions for e in figure.facts.effects)
        ):
            self.emit(combat.ConditionLost(figure.id, rule, condition, seen=_seen(figure)))

    def mark(self, figure: Figure[S, M], mark: Mark[V], value: V, rule: str) -> None:
        if figure[mark] != value:
            stored = None if value == mark.default else mark.stored(value)
            self.emit(combat.Marked(figure.id, rule, mark.name, stored, seen=_seen(figure)))

    def lapse(self, figure: Figure[S, M], *lifetimes: Lifetime) -> None:
        declared = self.ruleset.book.marks
        if over := [name for name in figure.facts.marks if name in declared and declared[name].until in lifetimes]:
            self.emit(combat.Lapsed(figure.id, tuple(sorted(over)), seen=_seen(figure)))

    def shift(
        self,
        figure: Person[S, M] | Mount[S, M],
        to: Cell | None,
        rule: str,
        *,
        facing: str | None = None,
        path: Sequence[Cell] = (),
        distance: int | None = None,
    ) -> None:
        """Move a figure, with its mount or its riders. Travel has a `distance`, in the grid's unit."""
        body = figure.body
        carried = body.pair.aboard if isinstance(body, Mount) else ()
        facing = facing or body.facing
        if distance is not None or (to, facing) != (body.at, body.facing):
            unplaced = bool(distance) and not path and to is not None and to == body.at
            self.emit(
                combat.Moved(body.id, rule, to, facing, carried, tuple(path), distance, unplaced, seen=_seen(body))
            )


def _seen(figure: Figure[S, M]) -> Visibility:
    return figure.facts.visibility
