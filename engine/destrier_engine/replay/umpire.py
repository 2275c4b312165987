"""Answers a rule's rolls and questions: from the record if it has them, else from dice, orders or a prompt."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from destrier_engine import limits
from destrier_engine.dice import Source
from destrier_engine.errors import RulesChanged
from destrier_engine.inputs.commands import OUTCOME_ALIASES, Answer, Result
from destrier_engine.replay.adjusting import Pending
from destrier_engine.replay.modes import Mode
from destrier_engine.replay.record import PlayRecord, Record, RollKey
from destrier_engine.rules.book import Book
from destrier_engine.rules.checks import Check
from destrier_events.facts import Prompt
from destrier_events.rulings import ROLLED, Chose, Modifier, Override, Roll, Ruled

EXPLOSIONS = 100
"""The most dice that explosions add to one roll."""


class Paused(Exception):
    """The action waits for an answer."""

    def __init__(self, prompt: Prompt) -> None:
        self.prompt = prompt


class StopAtCheck(Exception):
    """A trial or a preview has come to its first new roll."""

    def __init__(self, check: Check) -> None:
        self.check = check


def rules_changed() -> RulesChanged:
    detail = "The rules have changed since this action began, so it cannot go on. The GM can replace it or undo it."
    return RulesChanged(detail)


class RecordUmpire:
    """One run's umpire. `seq` is the commit that new rulings and prompts will be part of."""

    def __init__(self, record: Record, mode: Mode, dice: Source, seq: int, book: Book) -> None:
        self._mode, self._dice, self._seq, self._book = mode, dice, seq, book
        self._may_ever_pause = mode.prompts or record.prompt is not None
        self._open_prompt = record.prompt
        self.answer = record.answer
        """None once it has been used."""
        self._compound = record.command.compound
        self._for_action = list(map(Pending, record.command.modifiers)) if self._compound else ()
        self.checks: dict[str, Check] = {}
        """The check behind each recorded ruling that was reached, by the ruling's first id."""
        self._rulings = self._blind_rulings = 0

    def start(self, play: PlayRecord, *, final: bool = True) -> None:
        """Go on to the next play. A recorded one that others followed did not pause then, and may not now."""
        self._play, self._may_pause = play, self._may_ever_pause and final
        self._for_play = list(map(Pending, given)) if (given := play.command.modifiers) else ()
        self._rolls: dict[object, int] = {}
        self._questions: dict[object, int] = {}
        self.consulted = False
        """Whether this play has rolled or asked. From then on it may not be refused."""

    def roll(self, check: Check, result: Result | None, *, physical: bool) -> Ruled:
        reported = result is not None and (check.judge is not None or result.damage is not None)
        key, before, override = self._look_up(check, rolled=not reported)
        if self._mode.stops_at_results and not before and (reported or check.judge is None):
            raise StopAtCheck(check)
        roll = natural = total = target = None
        if result and reported:
            natural, total, outcome = _as_reported(result, judged=check.judge is not None)
            check.modifiers = override.add if override else ()
            total = total if total is None else max(0, total + sum(m.value for m in check.modifiers))
        else:
            count, keep = check.pool()
            if count:
                roll = self._dice_for(check, key, count * 2 if keep else count, before, physical=physical)
                natural = check.natural(roll.faces, count, keep)
            total, target, outcome = check.read(natural or 0)
        id, origin = self._ids(before, blind=check.blind)
        outcome = _overruled(check, outcome, override) if override else outcome
        base = None if reported else check.base
        return Ruled(
            id, check.rule, check.subject, outcome, check.modifiers, check.step, check.against, roll, natural, base,
            total, target, reported, override, origin,
        )  # fmt: skip

    def judge(self, check: Check, outcome: str) -> Ruled:
        _, before, override = self._look_up(check, rolled=False)
        (id, origin), outcome = self._ids(before), _overruled(check, outcome, override)
        return Ruled(
            id, check.rule, check.subject, outcome, (), check.step, check.against, overruled=override, origin=origin
        )

    def _look_up(self, check: Check, *, rolled: bool) -> tuple[RollKey, Ruled | None, Override | None]:
        """Find the check in the record, and put the GM's modifiers and overrides into it."""
        slot = (check.rule, check.step, check.subject, check.against)
        nth = self._rolls[slot] = self._rolls.get(slot, -1) + 1
        key = (*slot, nth)
        before = self._play.rulings.get(key)
        if before is None and check.judge is None and self._play.rulings:
            key, before = self._unaimed_amount(check) or (key, None)
        override = (self._play.change_to(key) or before.overruled) if before else None
        if (self._for_play or self._for_action) and (rolled or check.dice.sides):
            # A roll that the tabletop has made uses up the modifiers that name its rule, and no others.
            pending = [each for each in (*self._for_play, *self._for_action) if rolled or each.adjustment.rule]
            fitting = [each.adjustment for each in pending if each.goes_to(self._book, check)]
            check.modifiers += tuple(Modifier(self._book.gm, given.value, given.reason) for given in fitting)
        if override:
            check.modifiers = (*(m for m in check.modifiers if not m.is_named(override.remove)), *override.add)
        if check.limit and not (override and check.limit.modifier.is_named(override.remove)):
            last = check.limit.after(check.base, check.modifiers)
            check.modifiers += (last,) if last.value else ()
        if before:
            self.checks[before.first_id] = check
        return key, before, override

    def _unaimed_amount(self, check: Check) -> tuple[RollKey, Ruled] | None:
        """Format 1 did not say against whom an amount was rolled."""
        slot = (check.rule, check.step, check.subject, None)
        key = (*slot, self._rolls.get(slot, -1) + 1)
        if check.against is None or key not in self._play.rulings:
            return None
        self._rolls[slot] = key[-1]
        return key, self._play.rulings[key]

    def _ids(self, before: Ruled | None, *, blind: bool = False) -> tuple[str, str | None]:
        """The ruling's id, and the one that it first had."""
        if before and not self._mode.recommits:
            return before.id, before.origin
        if blind and self._compound:
            # It is numbered apart, as 12.01, or the table would see a gap among the rulings of the other plays.
            self._blind_rulings += 1
            return f"{self._seq}.0{self._blind_rulings}", before.first_id if before else None
        self._rulings += 1
        return f"{self._seq}.{self._rulings}", before.first_id if before else None

    def _dice_for(self, check: Check, key: RollKey, count: int, before: Ruled | None, *, physical: bool) -> Roll:
        if self._mode.stops_at_dice and not before:
            raise StopAtCheck(check)
        self.consulted = True
        sides = check.dice.sides
        notation = f"{count}d{sides}"
        old = before.roll if before else None
        if old and not self._mode.recommits:
            if old.dice != notation:
                raise rules_changed()
            return old
        faces: list[int] = []
        source: Literal["server", "entered", "kept", "blind"] = "server"
        kept_from = None
        fresh = before and self._play.change_to(key)
        if fresh and fresh.faces:
            faces, source = list(fresh.faces), "entered"
        elif fresh and fresh.reroll:
            pass
        elif before and old and old.sides == sides:
            faces, source, kept_from = list(old.faces), "kept", before.id
        elif physical and self._may_pause and not check.blind:
            faces = self._entered(check, count)
            source = "entered" if faces else "server"
        given, index = len(faces), None if check.blind else self._dice.index
        faces = self._completed(check, count, faces)
        if check.blind and source != "entered":
            source = "blind"
        if len(faces) <= given:
            return Roll(notation, tuple(faces), source, None, kept_from)
        if aside := self._dice.aside:
            return Roll(notation, tuple(faces), "kept" if source == "server" else source, None, kept_from, given, aside)
        return Roll(notation, tuple(faces), source, index, kept_from, given)

    def _completed(self, check: Check, count: int, given: list[int]) -> list[int]:
        """The leading faces that the roll needs, and after them the server's for what is missing."""
        faces: list[int] = []
        draw = self._dice.draw_blind if check.blind else self._dice.draw
        while len(faces) < count or (check.explode and len(faces) < _needed(check, count, faces)):
            faces.append(given[len(faces)] if len(faces) < len(given) else draw(check.dice.sides))
        return faces

    def _entered(self, check: Check, count: int) -> list[int]:
        """The faces that a seat has typed in. Pauses until there are enough, or the seat lets the server roll."""
        faces = list(self._open_prompt.faces) if self._open_prompt and self._open_prompt.rule == check.rule else []
        while (missing := _needed(check, count, faces) - len(faces)) > 0:
            prompt = Prompt(
                id="",
                subject=check.subject,
                rule=check.rule,
                kind="roll",
                step=check.step,
                against=check.against,
                dice=f"{missing}d{check.dice.sides}",
                faces=tuple(faces),
            )
            answer = self._answer_to(prompt)
            if answer.roll:
                break
            faces += answer.faces
        return faces

    def choose(self, question: Prompt, *, prompted: bool) -> Chose:
        self.consulted = True
        slot = (question.rule, question.step, question.subject, question.against)
        nth = self._questions[slot] = self._questions.get(slot, -1) + 1
        before = self._play.choices.get((*slot, nth))
        source: Literal["answer", "orders"]
        if before and before.choice in question.options:
            choice, source = before.choice, before.source
        elif prompted and self._may_pause and (self.answer or not self._mode.stops_at_dice):
            choice, source = str(self._answer_to(question).choice), "answer"
        else:
            choice, source = str(question.default), "orders"
        return Chose(question.rule, question.subject, choice, source, question.step, question.against)

    def _answer_to(self, question: Prompt) -> Answer:
        answer, open_prompt = self.answer, self._open_prompt
        self.answer = self._open_prompt = None
        if open_prompt and replace(question, id=open_prompt.id) == open_prompt:
            if answer:
                return answer
            # A correction that comes back to the same question leaves it open, under the id that clients hold.
            raise Paused(open_prompt)
        if answer:
            raise rules_changed()
        raise Paused(replace(question, id=f"p{self._seq}"))


def _needed(check: Check, count: int, faces: Sequence[int]) -> int:
    if not check.explode:
        return count
    return min(count + min(faces.count(check.dice.sides), EXPLOSIONS), limits.DICE)


def _as_reported(result: Result, *, judged: bool) -> tuple[int | None, int | None, str]:
    if judged:
        return result.natural, None, OUTCOME_ALIASES.get(result.outcome, result.outcome)
    return None, result.damage, ROLLED


def _overruled(check: Check, outcome: str, override: Override | None) -> str:
    chosen = override and override.outcome
    return chosen if chosen and check.judge and chosen in check.judge.outcomes else outcome
