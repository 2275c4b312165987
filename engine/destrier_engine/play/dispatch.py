"""Hands one command to its rule, once the turn allows it."""

from collections.abc import Callable

from destrier_engine.errors import Malformed, Refusal
from destrier_engine.inputs.commands import Act, Action, Amounted, Batch, CloseDoor, Delay, EndTurn, OpenDoor, Play, Use
from destrier_engine.play import editing, harm, powers, proceedings, tools, turns
from destrier_engine.play.table import AnyPerson, PlayTable
from destrier_engine.rules import doors
from destrier_engine.rules.ruleset import AnyRuleset

_PLAYS: dict[type[Action], Callable[..., None]] = {
    OpenDoor: doors.handle,
    CloseDoor: doors.handle,
    Use: powers.use,
    Act: proceedings.act,
    Delay: turns.delay,
}


def dispatch(table: PlayTable, command: Action, *, any_turn: bool = False) -> None:
    """`any_turn` waives the order of turns, as a correction does for the actions that it runs again."""
    handler: Callable[..., None] | None = table.ruleset.commands.get(type(command))
    if not isinstance(command, Play):
        table.blind = getattr(command, "blind", False)
        if isinstance(command, Amounted):
            harm.by_the_gm(table, command)
        else:
            (handler or tools.TOOLS[type(command)])(table, command)
        table.blind = False
        return
    if any_turn and isinstance(command, EndTurn):
        # The recorded turns pass whatever has become of the actor, so this is never worth dropping.
        if command.actor in table.state.order:
            table.ending.append(command.actor)
        return
    figure = table.figure(command.actor, "actor", hidden=table.gm)
    ambush = editing.bring_in(table, figure) if figure.facts.visibility == "hidden" else []
    actor = table.person(figure.id, "actor")
    _check_turn(table, actor, any_turn=any_turn or bool(ambush))
    for modifier in command.modifiers:
        if modifier.subject:  # The table is shown a play whole, so it may not name anyone hidden.
            table.target(modifier.subject, "modifiers")
    if handler := handler or _PLAYS.get(type(command)):
        handler(table, actor, command)
    else:
        tools.check_begun(table)
        table.ending.append(actor.id)
    if ambush:
        editing.welcome(table, ambush)


def _check_turn(table: PlayTable, actor: AnyPerson, *, any_turn: bool) -> None:
    rule, state = table.ruleset.book.turn_order, table.state
    if not actor.able:
        condition = next(name for name in actor.facts.conditions if name in table.ruleset.out)
        raise Refusal(rule, f"{actor.name} is {condition}, and cannot act.", code="out_of_the_fight")
    if table.forced:
        return
    tools.check_begun(table)
    lost = actor.facts.acted == state.round and (actor.id, state.round) in table.cut_short
    if table.options.turns == "ordered" and not any_turn and not lost and state.turn != actor.id:
        whose = f"it is {state.combatants[state.turn].name}'s" if state.turn else "the GM must end the round"
        raise Refusal(rule, f"It is not {actor.name}'s turn: {whose}.", code="not_your_turn")
    if table.budgeted and actor.facts.acted == state.round:
        cause = table.cut_short.get((actor.id, state.round), (rule, f"{actor.name}'s turn is over."))
        raise Refusal(*cause, code="not_your_turn")


def plays_of(ruleset: AnyRuleset, command: Action, path: str = "") -> list[Action]:
    """The commands of a batch, or the command itself."""
    plays = [command]
    for at, value in enumerate(command.commands if isinstance(command, Batch) else ()):
        play = ruleset.read_command(value, f"{path}commands[{at}]")
        if not isinstance(play, Action) or play.compound:
            raise Malformed(f"{path}commands[{at}].type", f"{play.type} cannot be part of a batch: send it by itself")
        plays.append(play)
    return plays[1:] or plays
