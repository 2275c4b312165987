"""`evolve` records an event in a state. It judges nothing, so replaying a log runs no rule."""

from collections.abc import Callable, Iterable
from typing import Any

from msgspec.structs import replace

from destrier_engine.map.cells import CellIndex
from destrier_engine.map.terrain import Terrain, base_of
from destrier_engine.state import State
from destrier_events import combat, powers
from destrier_events.facts import Event, Pair
from destrier_events.terrain import DoorMoved, TerrainEdited, TerrainSet


def evolved(state: State, events: Iterable[Event]) -> State:
    """The state after these events: the very same one if they only judged."""
    after = state
    for event in events:
        if record := _RECORDERS.get(type(event)):
            if after is state:
                after = state.copy()
            record(after, event)
    return after


def evolve(state: State, event: Event) -> None:
    if record := _RECORDERS.get(type(event)):
        record(state, event)


def _set(state: State, id: str, **changes: object) -> None:
    state.combatants[id] = replace(state.combatants[id], **changes)


def _created(state: State, event: combat.Created) -> None:
    state.name, state.ruleset, state.options, state.ref = event.name, event.ruleset, event.options, event.ref
    state.cells = CellIndex()  # Every fight starts from one empty state, and must not share its cache.


def _renamed(state: State, event: combat.Renamed) -> None:
    state.name = event.name


def _finished(state: State, event: combat.Finished) -> None:
    state.finished, state.winner, state.turn = True, event.winner, None


def _followed(state: State, event: combat.Followed) -> None:
    _set(state, event.subject, side=event.side, visibility=event.visibility)


def _options_set(state: State, event: combat.OptionsSet) -> None:
    state.options = event.options


def _joined(state: State, event: combat.Joined) -> None:
    state.combatants[event.subject] = event.combatant
    if event.combatant.kind == "mount":
        state.pairs[event.subject] = Pair()


def _edited(state: State, event: combat.Edited) -> None:
    state.combatants[event.subject] = event.combatant


def _shot(state: State, event: combat.Shot) -> None:
    _set(state, event.subject, sheet=event.sheet)


def _hand_on_effects(state: State, leaver: str, follower: str) -> None:
    """Effects that were to end in the leaver's turn end in the turn that takes its place."""
    for facts in [facts for facts in state.combatants.values() if any(each.turn == leaver for each in facts.effects)]:
        effects = (replace(each, turn=follower) if each.turn == leaver else each for each in facts.effects)
        _set(state, facts.id, effects=tuple(effects))


def _leave_the_fight(state: State, id: str) -> None:
    if id in state.order:
        at = state.order.index(id)
        state.order, state.ranks = state.order[:at] + state.order[at + 1 :], state.ranks[:at] + state.ranks[at + 1 :]
        if at < len(state.order):
            _hand_on_effects(state, id, state.order[at])
    if state.turn == id:
        state.turn = None
    for mount, pair in state.pairs.items():
        if pair.rider == id and id not in pair.aboard:
            state.pairs[mount] = replace(pair, rider=None)


def _removed(state: State, event: combat.Removed) -> None:
    _leave_the_fight(state, event.subject)
    del state.combatants[event.subject]
    state.pairs.pop(event.subject, None)


def _hid(state: State, event: combat.Hid) -> None:
    _leave_the_fight(state, event.subject)
    _set(state, event.subject, visibility="hidden")


def _revealed(state: State, event: combat.Revealed) -> None:
    _set(state, event.subject, visibility=event.visibility)


def _round_began(state: State, event: combat.RoundBegan) -> None:
    state.round, state.delays = event.round, {}


def _ordered(state: State, event: combat.Ordered) -> None:
    state.order, state.ranks = event.order, event.ranks


def _delayed(state: State, event: combat.Delayed) -> None:
    if state.turn == event.subject:
        state.turn = None
    state.delays = state.delays | {event.subject: event.after}


def _turn_began(state: State, event: combat.TurnBegan) -> None:
    if event.subject in state.delays:
        state.delays = {id: after for id, after in state.delays.items() if id != event.subject}
    state.turn = None if event.shared else event.subject
    _set(state, event.subject, opened=state.round, acted=min(state.combatants[event.subject].acted, state.round - 1))


def _turn_ended(state: State, event: combat.TurnEnded) -> None:
    if state.turn == event.subject:
        state.turn = None
    _set(state, event.subject, acted=state.round)


def _moved(state: State, event: combat.Moved) -> None:
    for id in (event.subject, *event.carried):
        _set(state, id, at=event.to, facing=event.facing)


def _hp_changed(state: State, event: combat.Damaged | combat.Healed) -> None:
    state.combatants[event.subject] = replace(state.combatants[event.subject], hp=event.hp)


def _condition_gained(state: State, event: combat.ConditionGained) -> None:
    facts = state.combatants[event.subject]
    if event.condition not in facts.conditions:
        _set(state, event.subject, conditions=(*facts.conditions, event.condition))
    if facts.effects and not event.effect:
        kept = (replace(e, gave=tuple(name for name in e.gave if name != event.condition)) for e in facts.effects)
        _set(state, event.subject, effects=tuple(kept))


def _condition_lost(state: State, event: combat.ConditionLost) -> None:
    conditions = state.combatants[event.subject].conditions
    _set(state, event.subject, conditions=tuple(name for name in conditions if name != event.condition))


def _marked(state: State, event: combat.Marked) -> None:
    marks = state.combatants[event.subject].marks.copy()
    if event.value is None:
        marks.pop(event.mark, None)
    else:
        marks[event.mark] = event.value
    _set(state, event.subject, marks=marks)


def _lapsed(state: State, event: combat.Lapsed) -> None:
    marks = state.combatants[event.subject].marks
    _set(state, event.subject, marks={name: value for name, value in marks.items() if name not in event.marks})


def _put_aboard(state: State, mount: str, pair: Pair) -> None:
    for id in set(state.pairs[mount].aboard).symmetric_difference(pair.aboard):
        _set(state, id, riding=mount if id in pair.aboard else None)
    state.pairs[mount] = pair


def _pair_changed(state: State, event: combat.PairChanged) -> None:
    _put_aboard(state, event.mount, Pair(event.to, event.rider, event.aboard))


def _boarded(state: State, event: combat.Boarded) -> None:
    pair = state.pairs[event.mount]
    # A former driver who comes back as a passenger must not be taken for the driver.
    rider = None if pair.rider == event.subject else pair.rider
    _put_aboard(state, event.mount, Pair(pair.state, rider, (*pair.aboard, event.subject)))


def _alighted(state: State, event: combat.Alighted) -> None:
    pair = state.pairs[event.mount]
    _put_aboard(state, event.mount, replace(pair, aboard=tuple(id for id in pair.aboard if id != event.subject)))


def _prompted(state: State, event: combat.Prompted) -> None:
    state.prompt = event.prompt


def _answered(state: State, event: combat.Answered) -> None:
    state.prompt = None


def _terrain_set(state: State, event: TerrainSet) -> None:
    state.terrain = Terrain(base_of(event.layout)) if event.layout else None


def _terrain_edited(state: State, event: TerrainEdited) -> None:
    if state.terrain is None:
        raise KeyError("terrain")
    state.terrain = state.terrain.edited(event)


def _door_moved(state: State, event: DoorMoved) -> None:
    door = state.terrain.wall(event.door) if state.terrain else None
    if door is None:
        raise KeyError(event.door)
    _terrain_edited(state, TerrainEdited((replace(door, open=event.open),)))


def _used(state: State, event: powers.Used) -> None:
    if event.left is not None:
        held = state.combatants[event.holder].powers
        _set(
            state, event.holder, powers=tuple(replace(p, uses=event.left) if p.name == event.power else p for p in held)
        )


def _effect_began(state: State, event: powers.EffectBegan) -> None:
    _set(state, event.subject, effects=(*state.combatants[event.subject].effects, event.effect))


def _effect_ended(state: State, event: powers.EffectEnded) -> None:
    held = state.combatants[event.subject].effects
    _set(state, event.subject, effects=tuple(e for e in held if (e.name, e.secret) != (event.name, event.secret)))


def _absorbed(state: State, event: powers.Absorbed) -> None:
    held = state.combatants[event.subject].effects
    after = (replace(e, temp_hp=event.left) if e.name == event.name and not e.secret else e for e in held)
    _set(state, event.subject, effects=tuple(after))


_RECORDERS: dict[type[Event], Callable[[State, Any], None]] = {
    combat.Created: _created,
    combat.Renamed: _renamed,
    combat.Finished: _finished,
    combat.Followed: _followed,
    combat.Delayed: _delayed,
    combat.OptionsSet: _options_set,
    combat.Joined: _joined,
    combat.Edited: _edited,
    combat.Shot: _shot,
    combat.Removed: _removed,
    combat.Hid: _hid,
    combat.Revealed: _revealed,
    combat.RoundBegan: _round_began,
    combat.Ordered: _ordered,
    combat.TurnBegan: _turn_began,
    combat.TurnEnded: _turn_ended,
    combat.Moved: _moved,
    combat.Damaged: _hp_changed,
    combat.Healed: _hp_changed,
    combat.ConditionGained: _condition_gained,
    combat.ConditionLost: _condition_lost,
    combat.Marked: _marked,
    combat.Lapsed: _lapsed,
    combat.PairChanged: _pair_changed,
    combat.Boarded: _boarded,
    combat.Alighted: _alighted,
    combat.Prompted: _prompted,
    combat.Answered: _answered,
    powers.Used: _used,
    powers.EffectBegan: _effect_began,
    powers.EffectEnded: _effect_ended,
    powers.Absorbed: _absorbed,
    TerrainSet: _terrain_set,
    TerrainEdited: _terrain_edited,
    DoorMoved: _door_moved,
}
