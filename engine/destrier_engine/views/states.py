"""The state as an audience sees it, and the JSON Patch from one such state to the next."""

from collections.abc import Iterator, Sequence
from itertools import compress, starmap
from operator import attrgetter, is_not
from typing import Any

from msgspec import UNSET, Raw, Struct
from msgspec.structs import astuple

from destrier_engine import registry
from destrier_engine.errors import Refusal
from destrier_engine.history.moment import Dispute, Moment
from destrier_engine.inputs.terrain import TerrainSpec
from destrier_engine.map.cells import changed
from destrier_engine.seats import Audience
from destrier_engine.state import State, Status
from destrier_engine.views import secrets, terrain
from destrier_engine.views.secrets import Shown
from destrier_events.facts import Combatant, Pair, Prompt

_FIELDS = Combatant.__struct_fields__
_SHARED = ("name", "status", "winner", "options", "round", "turn", "order", "delays")
_shared = attrgetter(*_SHARED)
_behind_shared = attrgetter(*("finished" if name == "status" else name for name in _SHARED))
_bearing = attrgetter("side", "visibility", "conditions", "riding")


class StateView(Struct, gc=False):
    """A masked combatant lacks its hit points, initiative, preset, sheet, marks, orders, powers and data."""

    name: str
    ruleset: str
    options: Raw
    round: int
    turn: str | None
    order: tuple[str, ...]
    combatants: dict[str, Combatant]
    pairs: dict[str, Pair]
    prompt: Prompt | None
    disputes: dict[str, Dispute]
    terrain: TerrainSpec | None
    status: Status
    winner: str | None
    standing: list[str]
    """The sides that have someone in sight who is still fighting."""
    delays: dict[str, str]
    ref: str | None


class Operation(Struct, omit_defaults=True, gc=False):
    op: str
    path: str
    value: Any = UNSET


def view(moment: Moment, audience: Audience) -> StateView:
    state = moment.state
    combatants, pairs = state.combatants, state.pairs
    if audience == "public":
        combatants = {id: shown for id, facts in combatants.items() if (shown := secrets.combatant(facts))}
        pairs = {id: pair for id, pair in pairs.items() if id in combatants}
    return StateView(
        *(state.name, state.ruleset, state.options, state.round, state.turn, state.order),
        *(combatants, pairs, _prompt(state, audience), moment.ledger.disputes, terrain.shown(state.terrain)),
        *(state.status, state.winner, standing(state), state.delays, state.ref),
    )


def standing(state: State) -> list[str]:
    try:
        lost = registry.ruleset(state.ruleset).lost
    except Refusal:  # A log opens without its rule set.
        lost = frozenset({"dead"})
    return sorted({facts.side for facts in state.combatants.values() if state.is_fighting(facts, lost)})


def _may_change_standing(old: State, new: State, ids: list[str]) -> bool:
    for id in ids:
        was, now = old.combatants.get(id), new.combatants.get(id)
        if not (was and now and _bearing(was) == _bearing(now) and old.pairs.get(id) is new.pairs.get(id)):
            return True
    return False


def _prompt(state: State, audience: Audience) -> Shown:
    if state.prompt is None or audience == "gm":
        return state.prompt
    return secrets.prompt(state.prompt, state.combatants[state.prompt.subject].visibility)


class Change:
    """What differs between two moments. It is found once, by identity, and then told to each audience."""

    __slots__ = ("_combatants", "_new", "_old", "_pairs", "_shared", "before")

    def __init__(self, before: Moment, after: Moment) -> None:
        self.before = before.branch
        self._old, self._new = old, new = before.branch.state, after.branch.state
        differ = old is not new and _behind_shared(old) != _behind_shared(new)
        self._shared = _replaced("", _SHARED, _shared(old), _shared(new)) if differ else []
        self._combatants = changed(old.combatants, new.combatants) if old is not new else []
        self._pairs = [*changed(old.pairs, new.pairs), *self._combatants] if old.pairs or new.pairs else []
        if (ids := self._pairs or self._combatants) and _may_change_standing(old, new, ids):
            self._shared += _replaced("", ["standing"], [standing(old)], [standing(new)])
        if old.terrain is not new.terrain:
            self._shared += starmap(Operation, terrain.differences(old.terrain, new.terrain))
        settled, disputed = before.ledger.disputes, after.ledger.disputes
        for id in changed(settled, disputed) if settled is not disputed else ():
            self._shared += _entry("disputes", id, settled.get(id), disputed.get(id))

    def patch(self, audience: Audience) -> list[Operation]:
        old, new = self._old, self._new
        patch = self._shared.copy()
        for id in self._combatants:
            patch += _combatant(id, old.combatants.get(id), new.combatants.get(id), audience)
        for id in self._pairs and dict.fromkeys(self._pairs):
            patch += _entry("pairs", id, _pair(old, id, audience), _pair(new, id, audience))
        if (old.prompt or new.prompt) and _prompt(old, audience) != (prompt := _prompt(new, audience)):
            patch.append(Operation("replace", "/prompt", prompt))
        return patch


def _pair(state: State, id: str, audience: Audience) -> Pair | None:
    pair = state.pairs.get(id)
    return None if pair and audience == "public" and state.combatants[id].visibility == "hidden" else pair


def _path(section: str, id: str) -> str:
    return f"/{section}/{id.replace('~', '~0').replace('/', '~1')}"


def _entry(section: str, id: str, old: Shown | None, new: Shown | None) -> Iterator[Operation]:
    if old != new:
        yield Operation("remove", _path(section, id)) if new is None else Operation("add", _path(section, id), new)


def _replaced(
    path: str, names: Sequence[str], old: Sequence[object], new: Sequence[object], shown: frozenset[str] | None = None
) -> list[Operation]:
    return [
        Operation("replace", f"{path}/{names[at]}", new[at])
        for at in compress(range(len(names)), map(is_not, old, new))
        if old[at] != new[at] and (shown is None or names[at] in shown)
    ]


def _combatant(id: str, old: Combatant | None, new: Combatant | None, audience: Audience) -> list[Operation]:
    if old and new and (audience == "gm" or old.visibility == new.visibility):
        shown = None if audience == "gm" else secrets.COMBATANT_FIELDS.get(new.visibility, frozenset())
        if shown is not None:
            old, new = secrets.without_secrets(old), secrets.without_secrets(new)
        return _replaced(_path("combatants", id), _FIELDS, astuple(old), astuple(new), shown)
    if audience == "public":
        old, new = old and secrets.combatant(old), new and secrets.combatant(new)
    return list(_entry("combatants", id, old, new))
