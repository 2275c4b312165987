"""Turns the combatant specs of a scenario, or of an `add`, into combatants on the field."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from destrier_engine import limits
from destrier_engine.errors import Malformed, no_such
from destrier_engine.inputs.reading import normalise, one_of, read
from destrier_engine.inputs.scenario import CombatantSpec, Json
from destrier_engine.inputs.terrain import TerrainSpec
from destrier_engine.play import effects, naming, powers, surveying, vetting
from destrier_engine.play.table import AnyFigure, PlayTable
from destrier_engine.rules import movement, placing, riding
from destrier_engine.rules.figures import typed
from destrier_engine.rules.game import Preset
from destrier_engine.seats import check_player
from destrier_engine.state import called
from destrier_events.combat import Joined
from destrier_events.commits import encode
from destrier_events.facts import Cell, Combatant, MarkValue
from destrier_events.terrain import TerrainSet


class _Entry(Struct):
    """One combatant in the making. A spec with a `count` makes several."""

    spec: CombatantSpec
    path: str
    stem: str
    """Its id, before a copy's number."""
    facts: Combatant
    crew: list[str] = []
    toward: Cell | None = None
    """The middle of the other sides, if it was given no facing and so faces that."""


def add_terrain(table: PlayTable, spec: TerrainSpec | None) -> None:
    if spec and (layout := surveying.layout_of(spec, table.grid)):
        table.emit(TerrainSet(layout))


def add_combatants(table: PlayTable, specs: Mapping[str, CombatantSpec]) -> list[AnyFigure]:
    """Add the specs, each keyed by its path in the input."""
    total = len(table.state.combatants) + sum(spec.count or 1 for spec in specs.values())
    if total > limits.COMBATANTS:
        detail = f"an encounter holds at most {limits.COMBATANTS} combatants, and this makes {total}"
        raise Malformed("combatants", detail, code="too_many_combatants")
    entries: dict[str, _Entry] = {}
    groups: dict[str, list[str]] = {id: [id] for id in table.state.combatants}
    spellings = naming.Spellings(table.state.combatants.values())
    for path, given in specs.items():
        if given.at and given.near:
            raise Malformed(f"{path}.near", "give one of at and near")
        spec = spellings.applied(replace(given, at=given.near) if given.near else given)
        first = _combatant(table, spec, path)
        if first.id in entries or (spec.count is None and first.id in groups):
            raise Malformed(f"{path}.id", f"there is already a combatant {first.id!r}")
        copies = list(_copies(first, spec.count, groups))
        entries |= {facts.id: _Entry(spec, path, first.id, facts) for facts in copies}
        groups |= {first.id: [facts.id for facts in copies]} | {facts.id: [facts.id] for facts in copies}
    _assign_crews(table, entries, groups)
    if table.vets:
        vetting.check_newcomers(table.state, specs, entries)
    _take_places(table, entries)
    for id, entry in entries.items():
        table.emit(Joined(id, as_stored(entry.facts), seen=entry.facts.visibility))
    # Effects come before the seats, as conditions do, so that no newcomer is thrown by one.
    for id, entry in entries.items():
        effects.put_on_newcomer(table, table.figure(id), entry.spec.effects, f"{entry.path}.effects")
    for id, entry in entries.items():
        for rider in entry.crew:
            passenger = entry.spec.rider is None or rider != entry.crew[0]
            person, mount = table.person(rider), table.mount(id)
            riding.get_on(table, person, mount, table.ruleset.book.pair, passenger=passenger, joining=True)
    figures = [table.figure(id) for id in entries]
    for figure in figures:
        spec, path = entries[figure.id].spec, entries[figure.id].path
        if table.vets:
            vetting.check_hit_points(spec, figure, path)
        powers.check_holder(figure, path)
        if spec.near:
            placing.settle(table, figure.body, entries[figure.body.id].toward)
        table.ruleset.check(table, figure)
    return figures


def standing_orders(
    table: PlayTable, old: Mapping[str, str], new: Mapping[str, str | None], path: str
) -> dict[str, str]:
    changes = {one_of(rule, table.ruleset.book.rules, "rule", path): choice for rule, choice in new.items()}
    return {rule: choice for rule, choice in sorted({**old, **changes}.items()) if choice is not None}


def as_stored(facts: Combatant) -> Combatant:
    """The log sorts the keys of marks, orders and data. A live state must list them as one that is replayed does."""
    return msgspec.json.decode(encode(facts), type=Combatant)


def marks_of(table: PlayTable, old: Mapping[str, MarkValue], new: Json, path: str) -> dict[str, MarkValue]:
    marks, declared = dict(old), table.ruleset.book.marks
    for name, given in new.items():
        mark = declared[one_of(name, declared, "mark", path)]
        value = mark.default if given is None else read(given, mark.kind, f"{path}.{name}")
        marks[mark.name] = mark.stored(value)
        if value == mark.default:
            del marks[mark.name]
    return marks


def _combatant(table: PlayTable, spec: CombatantSpec, path: str) -> Combatant:
    ruleset = table.ruleset
    key, preset = _preset(table, spec, path)
    mount = isinstance(preset.sheet, ruleset.mount_sheet) if preset else _is_mount(spec)
    if ((spec.kind == "mount") != mount and spec.kind) or ((spec.rider or spec.passengers) and not mount):
        raise Malformed(f"{path}.kind", "its kind, its preset and its riders disagree on whether it is a mount")
    kind: Any = ruleset.mount_sheet if mount else ruleset.sheet
    sheet = read(spec.sheet, kind, f"{path}.sheet", ruleset.catalogue, preset and preset.sheet)
    name = spec.name or spec.id or (preset and preset.name)
    if not name:
        raise Malformed(f"{path}.id", "a combatant needs an id or a name")
    usual_hp = (preset and preset.hp) or ruleset.hit_points(sheet)
    hp = next((number for number in (spec.hp, spec.max_hp, usual_hp) if number is not None), None)
    max_hp = spec.max_hp or (hp if hp is None or hp > 0 else usual_hp)
    if hp is not None and max_hp is not None and hp > max_hp:
        raise Malformed(f"{path}.hp", f"{hp} is more than its max_hp, {max_hp}")
    check_player(spec.player, f"{path}.player")
    return Combatant(
        id=naming.id_of(spec, name),
        name=name,
        kind="mount" if mount else "person",
        side=spec.side or ("party" if spec.player else "strays" if mount else "foes"),
        player=spec.player,
        visibility=spec.visibility or ("open" if spec.player else "masked"),
        at=spec.at,
        facing=movement.facing_of(table, spec.facing, f"{path}.facing"),
        hp=hp,
        max_hp=max_hp,
        initiative=spec.initiative,
        conditions=tuple(dict.fromkeys(map(normalise, spec.conditions))),
        preset=key,
        sheet=Raw(encode(sheet)),
        marks=marks_of(table, {}, spec.marks, f"{path}.marks"),
        orders=standing_orders(table, {}, spec.orders, f"{path}.orders"),
        dice=spec.dice,
        choices=spec.choices,
        ref=spec.ref,
        powers=powers.stored(table, spec.powers, f"{path}.powers"),
        data=spec.data,
    )


def _is_mount(spec: CombatantSpec) -> bool:
    return spec.kind == "mount" if spec.kind else bool(spec.rider or spec.passengers)


def _preset(table: PlayTable, spec: CombatantSpec, path: str) -> tuple[str | None, Preset | None]:
    ruleset = table.ruleset
    if isinstance(spec.preset, dict):
        return None, Preset("Mount", read(spec.preset, ruleset.mount_sheet, f"{path}.preset", ruleset.catalogue))
    if spec.preset is None:
        return None, None
    key = one_of(spec.preset, ruleset.presets, "preset", f"{path}.preset")
    return key, ruleset.presets[key]


def _copies(facts: Combatant, many: int | None, taken: Mapping[str, object]) -> Iterator[Combatant]:
    for id, number in naming.copies(facts.id, many, taken).items():
        yield replace(facts, id=id, name=f"{facts.name[: naming.STEM]} {number}") if number else facts


def _assign_crews(table: PlayTable, entries: dict[str, _Entry], groups: Mapping[str, list[str]]) -> None:
    """Give each mount its rider and passengers. Twenty horses under twenty riders pair off in order."""
    aboard: set[str] = set()
    known = table.state.combatants | {id: entry.facts for id, entry in entries.items()}
    copies: dict[str, list[_Entry]] = {}
    for entry in entries.values():
        copies.setdefault(entry.path, []).append(entry)
    for path, mounts in copies.items():
        spec = mounts[0].spec
        wanted = [("rider", spec.rider)] if spec.rider else []
        for field, name in [*wanted, *(("passengers", name) for name in spec.passengers)]:
            people = groups.get(called(name, groups, known) or "") or naming.on_foot(table.state, name)
            if not people:
                raise Malformed(f"{path}.{field}", no_such("combatant", name, groups))
            if len(people) != len(mounts) and (field == "rider" or len(people) % len(mounts)):
                raise Malformed(f"{path}.count", f"{len(people)} of {name!r} cannot ride {len(mounts)} of these")
            for at, id in enumerate(people):
                person = entries[id].facts if id in entries else table.state.combatants[id]
                if person.kind == "mount" or person.riding or id in aboard:
                    raise Malformed(f"{path}.{field}", f"{id!r} is a mount, or already rides one")
                aboard.add(id)
                _take_after(mounts[at % len(mounts)], person)
    for entry in entries.values():
        if entry.crew and len(entry.crew) > (seats := _capacity(table, entry.facts)):
            raise Malformed(f"{entry.path}.passengers", f"{entry.facts.name} seats {seats}, not {len(entry.crew)}")


def _capacity(table: PlayTable, mount: Combatant) -> int:
    kind: Any = table.ruleset.mount_sheet
    return table.ruleset.seats(typed(bytes(mount.sheet), kind))


def _take_after(mount: _Entry, person: Combatant) -> None:
    """What a mount's own entry leaves out, it takes from the first who is aboard."""
    spec, facts = mount.spec, mount.facts
    if not mount.crew:
        if spec.at and person.at and spec.at != person.at and not spec.count:
            raise Malformed(f"{mount.path}.at", f"it is not where {person.name} is: give only one of them a place")
        inherited = "open" if spec.player and person.visibility == "masked" else person.visibility
        mount.facts = facts = replace(
            facts,
            side=spec.side or person.side,
            visibility=spec.visibility or inherited,
            at=person.at or spec.at,
            facing=(spec.facing and facts.facing) or person.facing,
        )
    if (facts.visibility == "hidden") != (person.visibility == "hidden"):
        raise Malformed(f"{mount.path}.visibility", f"a mount is hidden together with {person.name}, or not at all")
    mount.crew.append(person.id)


def _take_places(table: PlayTable, entries: dict[str, _Entry]) -> None:
    """Spread the copies of a spec around its cell, and turn everyone who has no facing toward the other sides."""
    grid = table.grid
    aboard = {id for entry in entries.values() for id in entry.crew}
    bodies = [entry for id, entry in entries.items() if id not in aboard]
    seen = [facts for facts in (*table.state.combatants.values(), *(e.facts for e in bodies)) if _on_show(facts)]
    middles = {
        side: _middle([f.at for f in seen if f.side != side and f.at]) for side in {e.facts.side for e in bodies}
    }
    # A hidden combatant takes no cell from one that the table can see: the gap would give it away.
    taken = {cell for f in seen if f.at for cell in grid.body(f.at, f.facing, mount=f.kind == "mount")}
    taken_unseen: set[Cell] = set()
    spreading: dict[str, Iterator[Cell]] = {}
    for entry in bodies:
        facts = entry.facts
        at, facing = facts.at, facts.facing
        leader = entries.get(entry.crew[0], entry) if entry.crew else entry
        path = leader.path
        if at is None and table.mapped:
            raise Malformed(f"{path}.at", f'{facts.name} needs a cell, such as [0, 0], unless the map is "trusted"')
        if grid.facings and not facing:
            middle = entry.toward = middles[facts.side]
            facing = grid.bearing(at, middle, grid.facings) if at and middle else "east"
        if at is not None:
            mine, mount = taken if _on_show(facts) else taken_unseen, facts.kind == "mount"
            if entry.path in spreading:
                at, facing = _next_place(table, facts, facing, spreading[entry.path], (taken, mine), path)
            else:
                if not (entry.spec.near or leader.spec.near):
                    facing = _first_facing(table, facts, at, facing, path)
                spreading[entry.path] = placing.around(grid, table.ground, at)
            mine.update(grid.body(at, facing, mount=mount))
        for id in (facts.id, *entry.crew):
            if id in entries:
                entries[id].facts = replace(entries[id].facts, at=at, facing=facing)


def _stances(
    table: PlayTable, facts: Combatant, at: Cell, facing: str | None
) -> Iterator[tuple[str | None, tuple[Cell, ...]]]:
    """Each facing for which the ground has room, with its cells. One that the user gave is the only one."""
    grid, ground = table.grid, table.ground
    for way in [facing] if facts.facing or ground is None else placing.facings_from(grid, facing):
        cells = grid.body(at, way, mount=facts.kind == "mount")
        if not (ground and ground.misfit(cells)):
            yield way, cells


def _first_facing(table: PlayTable, facts: Combatant, at: Cell, facing: str | None, path: str) -> str | None:
    """For whoever stands on the cell that the user gave, which a trusted map does not question."""
    for way, _ in _stances(table, facts, at, facing):
        return way
    misfit = table.ground and table.ground.misfit(table.grid.body(at, facing, mount=facts.kind == "mount"))
    if misfit and table.mapped:
        raise Malformed(f"{path}.at", f"{facts.name} cannot stand at {list(at)}: {misfit.title} is in the way")
    return facing


def _next_place(
    table: PlayTable, facts: Combatant, facing: str | None, cells: Iterator[Cell], taken: Sequence[set[Cell]], path: str
) -> tuple[Cell, str | None]:
    for cell in cells:
        for way, filled in _stances(table, facts, cell, facing):
            if all(others.isdisjoint(filled) for others in taken):
                return cell, way
    raise Malformed(f"{path}.count", f"the terrain leaves no room for {facts.name} near {list(facts.at or ())}")


def _on_show(facts: Combatant) -> bool:
    return facts.visibility != "hidden"


def _middle(cells: Sequence[Cell]) -> Cell | None:
    return (sum(x for x, _ in cells) // len(cells), sum(y for _, y in cells) // len(cells)) if cells else None
