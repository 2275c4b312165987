"""Follows a play past its first rolls, supposing that they go the actor's way, as far as his blow at a foe."""

from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from destrier_engine.dice import REHEARSALS, FixedDice
from destrier_engine.errors import Refusal
from destrier_engine.inputs.commands import Move, Play, Result
from destrier_engine.play.dispatch import dispatch
from destrier_engine.play.table import PlayTable
from destrier_engine.replay.modes import Mode
from destrier_engine.replay.record import new_record
from destrier_engine.replay.umpire import RecordUmpire, StopAtCheck
from destrier_engine.rules.checks import Check
from destrier_engine.rules.ruleset import AnyRuleset
from destrier_engine.state import State
from destrier_events.facts import Event
from destrier_events.rulings import FAILURE, SUCCESS, Ruled


class Supposed(Struct):
    events: list[Event]
    """Up to the blow, or to a roll for which nothing can be supposed."""
    blow: Check | None


class _Supposer(RecordUmpire):
    """Nobody is asked: a question gets its standing order."""

    def __init__(self, ruleset: AnyRuleset, state: State, command: Play, foes: str) -> None:
        record = new_record(command)
        super().__init__(record, Mode(), FixedDice(REHEARSALS[0]), 0, ruleset.book)
        self.start(record.plays[0])
        actor = state.combatants[command.actor]
        self._own, self._foes = (actor.id, actor.riding), foes
        self._friends = {id for id, facts in state.combatants.items() if facts.side == actor.side or id in self._own}
        self._moving = isinstance(command, Move)
        self.blow: Check | None = None

    def roll(self, check: Check, result: Result | None, *, physical: bool) -> Ruled:
        ruling = super().roll(check, result, physical=False)
        if check.judge is None or check.blind:
            raise StopAtCheck(check)
        if check.subject in self._own and check.against and check.against not in self._friends:
            # Against whoever strikes at a mover, his roll is a defence.
            self.blow = None if self._moving else check
            raise StopAtCheck(check)
        wanted = SUCCESS if check.subject in self._friends else self._foes
        if wanted not in check.judge.outcomes:
            raise StopAtCheck(check)
        # With no margin either way, nothing that follows depends on the roller's numbers, which may be secret.
        return replace(ruling, outcome=wanted, total=ruling.natural, target=ruling.natural)


def suppose(ruleset: AnyRuleset, state: State, command: Play, *, gm: bool) -> Supposed:
    """His side passes its tests. His foes fail theirs or, if he then has nobody to strike, pass them."""
    found = []
    for foes in (FAILURE, SUCCESS):
        umpire = _Supposer(ruleset, state, command, foes)
        table = PlayTable(ruleset, state, umpire, gm=gm)
        table.forced = command.force
        with suppress(StopAtCheck, Refusal):
            dispatch(table, command)
        found.append(Supposed(list(table.events), umpire.blow))
        table.clear()
        if umpire.blow or not umpire.consulted:
            return found[-1]
    return found[0]
