"""Turns and rounds. The turn belongs to an id, never an index, so nobody is skipped and nobody acts twice."""

from collections.abc import Sequence

from destrier_engine.errors import Needless, Refusal
from destrier_engine.inputs.commands import Delay
from destrier_engine.play import effects
from destrier_engine.play.table import AnyFigure, AnyPerson, PlayTable
from destrier_engine.rules.book import Lifetime
from destrier_engine.rules.figures import Person
from destrier_engine.rules.game import SURPRISED
from destrier_events.combat import Delayed, Ordered, RoundBegan, TurnBegan, TurnEnded

IDLE_ROUNDS = 10
"""How many rounds may pass in one action while everyone loses his turn."""
_SURPRISE = ("turn_lost", "ready")


def settle(table: PlayTable) -> None:
    """After a play: end the turns that are over, and go on until someone who can act has one."""
    state = table.state
    last_round = state.round + IDLE_ROUNDS
    _end_spent_turns(table)
    if state.finished:
        return
    if state.round < table.next_round:
        _next_round(table)
    if table.next_turn:
        _begin_turn(table, table.person(table.next_turn))
    table.next_round, table.next_turn = 0, None
    if state.round and table.options.turns == "free":
        _open_every_turn(table)
        return
    while state.round:
        if state.turn:
            if table.ruleset.out.isdisjoint(state.combatants[state.turn].conditions):
                return
            _end_turn(table, table.person(state.turn))
        elif waiting := _first_waiting(table):
            _begin_turn(table, waiting)
        elif state.round < last_round and any(table.person(id).able for id in state.order):
            _next_round(table)
        else:
            return


def retrace(table: PlayTable, turn_events: Sequence[RoundBegan | TurnBegan | TurnEnded]) -> None:
    """After a play that is run again: pass the turns and rounds that passed the first time, and no others."""
    _end_spent_turns(table)
    for event in turn_events:
        if isinstance(event, RoundBegan):
            if table.round < event.round:
                _next_round(table)
        elif event.subject in table.state.order:
            person = table.person(event.subject)
            if isinstance(event, TurnEnded):
                _end_turn(table, person)
            elif person.able:
                table.next_turn = None
                _begin_turn(table, person)


def rank(table: PlayTable, people: Sequence[AnyPerson]) -> None:
    """Give these people their places in the order, by the initiative they were given or by the rule set's."""
    state = table.state
    ranks = dict(zip(state.order, state.ranks, strict=True))
    unranked = [person for person in people if person.facts.initiative is None]
    found = dict(zip(unranked, table.ruleset.initiative(table, unranked), strict=True)) if unranked else {}
    ranks |= {person.id: found.get(person, person.facts.initiative or 0) for person in people}
    order = tuple(sorted((id for id in state.combatants if id in ranks), key=lambda id: -ranks[id]))
    ordered = Ordered(order, tuple(ranks[id] for id in order))
    if (ordered.order, ordered.ranks) != (state.order, state.ranks):
        table.emit(ordered)


def welcome(table: PlayTable, figures: Sequence[AnyFigure]) -> None:
    """Bring newcomers into a fight that has begun. One who has not acted this round still gets a turn in it."""
    present = [figure for figure in figures if figure.facts.visibility != "hidden"]
    if table.round and present:
        rank(table, [figure for figure in present if isinstance(figure, Person)])
        table.ruleset.entered(table, present)


def _first_waiting(table: PlayTable) -> AnyPerson | None:
    combatants, round, out = table.state.combatants, table.round, table.ruleset.out
    for id in table.state.order:
        facts = combatants[id]
        if facts.acted < round and out.isdisjoint(facts.conditions) and not _is_holding_back(table, id):
            return table.person(id)
    return None


def _is_holding_back(table: PlayTable, id: str) -> bool:
    after = table.state.delays.get(id)
    return after is not None and _has_yet_to_act(table, after)


def _has_yet_to_act(table: PlayTable, id: str) -> bool:
    return id in table.state.order and table.person(id).able and table.person(id).facts.acted < table.round


def delay(table: PlayTable, actor: AnyPerson, command: Delay) -> None:
    rule, other = table.ruleset.book.turn_order, table.person(command.after, "after")
    if table.options.turns == "free":
        raise Needless(rule, "Turns are free, so there is nothing to delay.")
    if other is actor or not _has_yet_to_act(table, other.id) or not _has_yet_to_act(table, actor.id):
        raise Needless(rule, "Both must have a turn still to come in this round.", field="after")
    awaited: str | None = other.id
    while awaited := table.state.delays.get(awaited or ""):
        if awaited == actor.id:
            raise Refusal(rule, f"{other.name} is already waiting for {actor.name}.", field="after")
    table.emit(Delayed(actor.id, other.id))
    table.ruleset.turn_delayed(table, actor)


def _open_every_turn(table: PlayTable) -> None:
    state = table.state
    for id in [id for id in state.order if state.combatants[id].opened < state.round or id == state.turn]:
        if table.person(id).able:
            _begin_turn(table, table.person(id))
        elif id == state.turn:
            _end_turn(table, table.person(id))


def _begin_turn(table: PlayTable, person: AnyPerson) -> None:
    taken_up_again = person.facts.acted < person.facts.opened == table.round
    free = table.options.turns == "free"
    if not free:
        effects.turn_comes(table, person)
    table.emit(TurnBegan(person.id, shared=free))
    if not taken_up_again:
        _lapse(table, person, "next_turn", "turn_end")
        table.ruleset.turn_began(table, person)
        rule = table.ruleset.book.surprise
        if person.has(SURPRISED) and table.judge(rule, person, "turn_lost", outcomes=_SURPRISE) == "turn_lost":
            table.lose_turn(person, rule, "is surprised")
    _end_spent_turns(table)


def _end_spent_turns(table: PlayTable) -> None:
    while table.ending:
        id = table.ending.pop(0)
        if id in table.state.order:
            _end_turn(table, table.person(id))


def _end_turn(table: PlayTable, person: AnyPerson) -> None:
    """A turn that has not begun can end too: then it is lost."""
    if person.facts.acted < table.round:
        if person.able and person.facts.opened == table.round:
            table.ruleset.turn_ended(table, person)
        _lapse(table, person, "turn_end")
        table.emit(TurnEnded(person.id))


def _lapse(table: PlayTable, person: AnyPerson, *lifetimes: Lifetime) -> None:
    table.lapse(person, *lifetimes)
    if person.mount and person.holds_reins:
        table.lapse(person.mount, *lifetimes)


def _next_round(table: PlayTable) -> None:
    round = table.round
    if round:
        for person in table.people():
            if person.facts.opened == round:
                _end_turn(table, person)
                table.lose(person, SURPRISED, table.ruleset.book.surprise)
        table.ruleset.round_ended(table)
        effects.round_ended(table)
        for figure in table.figures():
            owner = figure if isinstance(figure, Person) else figure.rider
            if owner and round in (owner.facts.opened, owner.facts.acted):
                table.lapse(figure, "round_end")
            else:
                table.lapse(figure, "round_end", "turn_end", "next_turn")
    table.ending.clear()
    table.emit(RoundBegan(round + 1))
    effects.round_began(table)
    rank(table, table.people())
    if not round:
        table.ruleset.entered(table, table.figures())
    table.ruleset.round_began(table)
    _end_spent_turns(table)
