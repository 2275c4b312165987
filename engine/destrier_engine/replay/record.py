"""An action's record: for each of its plays, the command, the rolls, the answers and the turns that passed."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from destrier_engine.errors import Malformed
from destrier_engine.inputs.commands import Action, Answer
from destrier_engine.rules.ruleset import AnyRuleset
from destrier_events.combat import Dropped, Played, Prompted, RoundBegan, TurnBegan, TurnEnded
from destrier_events.commits import Commit
from destrier_events.facts import Prompt
from destrier_events.rulings import Chose, Override, Ruled

RollKey = tuple[str, str, str, str | None, int]
"""Rule, step, subject, opponent and occurrence. Never a position, which a correction would shift."""
TurnEvent = RoundBegan | TurnBegan | TurnEnded


class PlayRecord(Struct, gc=False):
    """One play as it went."""

    command: Action
    rulings: dict[RollKey, Ruled] = {}
    choices: dict[RollKey, Chose] = {}
    turn_events: list[TurnEvent] = []
    dropped: Dropped | None = None
    override: tuple[RollKey, Override] | None = None
    """What the correction under way changes."""

    def change_to(self, key: RollKey) -> Override | None:
        return self.override[1] if self.override and self.override[0] == key else None


class Record(Struct, gc=False):
    """A plain command is one play; a batch or a bot's turns are several."""

    command: Action
    plays: list[PlayRecord] = []
    unfinished: bool = True
    """A batch or a bot goes on past the recorded plays."""
    prompt: Prompt | None = None
    """The question at which it is paused."""
    answer: Answer | None = None
    bot_plays: Sequence[Action] | None = None
    """What the bots go on to play, if that is taken from a log. Otherwise they choose."""
    rerun: bool = False
    """It is part of a correction: turn order is waived, and the turns pass as they are recorded."""
    last: bool = True
    """No other rerun follows it, so afterwards the turn passes by the usual rules."""

    def find(self, first_id: str) -> tuple[PlayRecord, RollKey] | None:
        """Where the ruling that first had this id stands."""
        found = ((p, key) for p in self.plays for key, ruling in p.rulings.items() if ruling.first_id == first_id)
        return next(found, None)


def new_record(command: Action) -> Record:
    """The record of an action that has not been run yet."""
    return Record(command, [] if command.compound else [PlayRecord(command)])


def record_of(ruleset: AnyRuleset, commits: Sequence[Commit]) -> Record:
    """The record of an action, from its first commit and those of its answers."""
    record = new_record(_action(ruleset.decode_command(commits[0].command)))
    seen: Counter[object] = Counter()
    event = None
    for event in (event for commit in commits for event in commit.events):
        if isinstance(event, Ruled | Chose):
            slot = (event.rule, event.step, event.subject, event.against)
            key = (*slot, seen[type(event), slot])
            seen[type(event), slot] += 1
            if isinstance(event, Ruled):
                record.plays[-1].rulings[key] = event
            else:
                record.plays[-1].choices[key] = event
        elif isinstance(event, TurnEvent):
            record.plays[-1].turn_events.append(event)
        elif isinstance(event, Played | Dropped):
            if record.command.compound:
                record.plays.append(PlayRecord(_action(ruleset.decode_command(event.command))))
                seen.clear()
            record.plays[-1].dropped = event if isinstance(event, Dropped) else None
    record.prompt = event.prompt if isinstance(event, Prompted) else None
    record.unfinished, record.rerun = record.prompt is not None, commits[0].kind == "rerun"
    return record


def plays_in(ruleset: AnyRuleset, commit: Commit) -> list[Action]:
    return [_action(ruleset.decode_command(event.command)) for event in commit.events if isinstance(event, Played)]


def _action(command: object) -> Action:
    if not isinstance(command, Action):
        raise Malformed("command", "a stored action holds a command that is no action")
    return command
