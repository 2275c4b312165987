"""Tries plays on a copy of the state, to learn which are legal."""

from destrier_engine.dice import FixedDice
from destrier_engine.errors import Refusal
from destrier_engine.inputs.commands import Action
from destrier_engine.play.dispatch import dispatch
from destrier_engine.play.table import PlayTable
from destrier_engine.replay.modes import PLAYERS_TRIAL, TRIAL
from destrier_engine.replay.record import Record, new_record
from destrier_engine.replay.umpire import RecordUmpire, StopAtCheck
from destrier_engine.rules.checks import Check
from destrier_engine.rules.ruleset import AnyRuleset
from destrier_engine.state import State

_NOTHING = Action()


def diceless_table(
    ruleset: AnyRuleset, state: State, *, gm: bool = True, command: Action = _NOTHING, vets: bool = True
) -> PlayTable:
    """A table on a copy of the state, where any roll raises StopAtCheck."""
    record: Record = new_record(command)
    umpire = RecordUmpire(record, TRIAL if gm else PLAYERS_TRIAL, FixedDice(0), 0, ruleset.book)
    umpire.start(record.plays[0])
    table = PlayTable(ruleset, state, umpire, gm=gm)
    table.vets = vets
    return table


def is_legal(table: PlayTable, command: Action) -> bool:
    return try_out(table, command) is not False


def try_out(table: PlayTable, command: Action) -> Check | bool:
    """The first roll of a legal command, if it has one. Otherwise, whether it is legal."""
    trial = diceless_table(table.ruleset, table.state, gm=table.gm, command=command)
    trial.bots, trial.trial = table.bots, True
    try:
        dispatch(trial, command)
    except StopAtCheck as stop:
        return stop.check
    except Refusal:
        return False
    finally:
        trial.clear()
    return True
