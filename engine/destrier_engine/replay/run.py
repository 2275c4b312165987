"""Runs an action against its record."""

from collections.abc import Awaitable, Callable, Iterator
from functools import partial

from msgspec import Raw
from msgspec.structs import replace

from destrier_engine.dice import Source
from destrier_engine.errors import Refusal, RuleFault, RulesChanged
from destrier_engine.inputs.commands import Action, Auto, Batch
from destrier_engine.play import bots, turns
from destrier_engine.play.dispatch import dispatch, plays_of
from destrier_engine.play.table import PlayTable
from destrier_engine.replay import drops
from destrier_engine.replay.modes import Mode
from destrier_engine.replay.record import PlayRecord, Record
from destrier_engine.replay.trials import is_legal
from destrier_engine.replay.umpire import Paused, RecordUmpire
from destrier_engine.rules.ruleset import AnyRuleset
from destrier_engine.state import State
from destrier_events.combat import Dropped, Played, Prompted
from destrier_events.commits import encode

YIELD_EVERY = 4
"""After so many plays of one action, other work gets its turn."""


class Run:
    """One run of an action, whose new rulings belong to commit `seq`. `table` then holds its events and its state."""

    def __init__(
        self, ruleset: AnyRuleset, state: State, record: Record, mode: Mode, dice: Source, seq: int, *, gm: bool = True
    ) -> None:
        self.umpire = RecordUmpire(record, mode, dice, seq, ruleset.book)
        self.table = PlayTable(ruleset, state, self.umpire, gm=gm)
        self.drops: list[tuple[Action, Dropped]] = []
        """The plays that this run has found to be impossible."""
        self._record, self._mode, self._compound = record, mode, record.command.compound
        # A lenient run of several plays is not vetted: verifying it later, unvetted, must drop the same ones.
        self.table.vets = mode.vets and not record.answer and (mode.strict or not self._compound)

    async def play(self, yield_to_loop: Callable[[], Awaitable[None]]) -> "Run":
        try:
            for plays, _ in enumerate(self._play_all(), 1):
                if plays % YIELD_EVERY == 0:
                    await yield_to_loop()
        except Paused as pause:
            seen = self.table.state.combatants[pause.prompt.subject].visibility
            self.table.emit(Prompted(pause.prompt, seen=seen))
        self.table.clear()
        return self

    def _play_all(self) -> Iterator[None]:
        table, record, round = self.table, self._record, self.table.round
        if isinstance(record.command, Auto):
            table.bots = bots.chosen(table, record.command, strictly=not record.rerun)
        for play in record.plays:
            final = play is record.plays[-1]
            self.umpire.start(play, final=final)
            self._play(play, retrace=record.rerun, settle=not record.rerun or (final and record.last))
            yield
        if self._compound and record.unfinished:
            for play in map(PlayRecord, self._further(round)):
                self.umpire.start(play)
                self._play(play, retrace=False, settle=True)
                yield

    def _further(self, round: int) -> Iterator[Action]:
        command, done = self._record.command, [play.command for play in self._record.plays]
        if isinstance(command, Auto):
            logged = self._record.bot_plays
            choose = bots.choosing(self.table, partial(is_legal, self.table)) if logged is None else bots.taking(logged)
            return bots.plays(self.table, command, done, round, choose)
        return iter(plays_of(self.table.ruleset, command)[len(done) :])

    def _play(self, play: PlayRecord, *, retrace: bool, settle: bool) -> None:
        table, outer = self.table, self._record.command
        if play.dropped is not None:
            table.emit(replace(play.dropped, command=Raw(encode(play.command))))
        else:
            table.forced = play.command.force or (outer.force and isinstance(outer, Batch))
            self._carry_out(play.command, any_turn=retrace)
            table.forced = False
        try:
            if retrace:
                turns.retrace(table, play.turn_events)
            if settle:
                turns.settle(table)
            else:
                table.next_round, table.next_turn = 0, None
        except RulesChanged:
            raise
        except Refusal as refusal:
            raise RuleFault(f"a turn or round hook refused: {refusal.detail}") from refusal

    def _carry_out(self, command: Action, *, any_turn: bool) -> None:
        table, record = self.table, self._record
        may_drop = not self._mode.strict and (record.rerun or isinstance(record.command, Batch))
        before = (table.state.copy(), len(table.events)) if may_drop else None
        try:
            if self._compound:
                table.emit(Played(Raw(encode(command))))
            dispatch(table, command, any_turn=any_turn)
        except Refusal as refusal:
            if isinstance(refusal, RulesChanged):
                raise
            if self.umpire.consulted and not self._mode.recommits:
                raise RuleFault(f"{command.type} was refused after a roll or a question: {refusal.detail}") from refusal
            if before is None:
                if isinstance(record.command, Batch):
                    number = sum(isinstance(event, Played) for event in table.events)
                    refusal.detail = f"Command {number} of the batch ({command.type}): {refusal.detail}"
                raise
            table.rewind(*before)
            table.emit(event := drops.dropped(table.state, command, refusal))
            self.drops.append((command, event))
