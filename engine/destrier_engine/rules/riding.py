"""Getting on and off, bolting and catching: what every rule set does alike. All of it goes through the pair machine."""

from typing import Any

from destrier_engine import machine
from destrier_engine.errors import Needless, Refusal, RuleFault
from destrier_engine.inputs.commands import Result
from destrier_engine.map.ground import EDGE, Feature
from destrier_engine.rules import movement, placing
from destrier_engine.rules.figures import Mount, Person
from destrier_engine.rules.game import LEFT_THE_FIELD, M, S
from destrier_engine.rules.table import PairChange, Table
from destrier_events import combat
from destrier_events.facts import Cell, Trigger

_BRINGS_ABOUT = {"calm": ("mounted",), "rein_in": ("mounted",), "catch": ("dismounted", "mounted")}
"""The states in which a play for that change is needless."""


def change(table: Table[S, M, Any], mount: Mount[S, M], trigger: Trigger, rule: str) -> None:
    """`spook`, `calm`, `flee`, `rein_in` or `catch`. A mount that cannot spook or flee any further stays as it is."""
    if trigger not in ("spook", "flee") or (mount.able and machine.after(mount.pair, trigger)):
        before = mount.state
        _change(table, mount, trigger, rule, mount.pair.rider, mount.pair.aboard)
        table.pair_changed(PairChange(mount, trigger, before, rule, mount.rider))


def _change(
    table: Table[S, M, Any], mount: Mount[S, M], trigger: Trigger, rule: str, rider: str | None, aboard: tuple[str, ...]
) -> None:
    to = machine.after(mount.pair, trigger)
    if to is None:
        raise RuleFault(f"{rule} tried to {trigger} {mount.id}, which is {mount.state}")
    table.emit(combat.PairChanged(mount.id, trigger, mount.state, to, rule, rider, aboard, seen=mount.facts.visibility))


def check_can_mount(
    table: Table[S, M, Any], person: Person[S, M], mount: Mount[S, M], rule: str, *, passenger: bool = False
) -> None:
    """Refuse unless the person can take the reins now or, as a `passenger`, a free seat."""
    aboard = person.mount is mount
    if person.mount and (not aboard or passenger or person.holds_reins):
        kind = Needless if aboard and passenger != person.holds_reins else Refusal
        raise kind(rule, f"{person.name} is already on {person.mount.name}: dismount first.")
    if not mount.able:
        raise Refusal(rule, f"{mount.name} is {mount.facts.conditions[-1]}, and cannot be ridden.")
    if mount.state == "fled":
        raise Refusal(rule, f"{mount.name} has fled: catch it first.")
    if mount.rider and not passenger:
        raise Refusal(rule, f"{mount.rider.name} already holds the reins of {mount.name}.")
    if not aboard and len(mount.pair.aboard) >= table.ruleset.seats(mount.sheet):
        raise Refusal(rule, f"{mount.name} has no free seat.")
    if not table.within(person, mount):
        raise Refusal(rule, f"{person.name} is not beside {mount.name}: move toward it first.")


def get_on(
    table: Table[S, M, Any],
    person: Person[S, M],
    mount: Mount[S, M],
    rule: str,
    *,
    passenger: bool = False,
    joining: bool = False,
) -> None:
    """Seat someone on foot, or let a passenger take the reins. The mount follows him, unless they are `joining`."""
    aboard, before = mount.pair.aboard, mount.state
    if person.id not in aboard:
        table.shift(person, mount.at, rule, facing=mount.facing)
    if passenger:
        table.emit(combat.Boarded(person.id, rule, mount.id, seen=person.facts.visibility))
    else:
        _change(table, mount, "mount", rule, person.id, aboard if person.id in aboard else (*aboard, person.id))
        if not joining:
            follow(table, mount, person)
    table.pair_changed(PairChange(mount, "mount", before, rule, person, passenger))


def follow(table: Table[S, M, Any], mount: Mount[S, M], rider: Person[S, M]) -> None:
    """A mount is on its rider's side, and the table sees as much of it as of him."""
    side, visibility = rider.facts.side, rider.facts.visibility
    if (side, visibility) != (mount.facts.side, mount.facts.visibility):
        table.emit(combat.Followed(mount.id, side, visibility, seen=visibility))


def get_off(
    table: Table[S, M, Any],
    person: Person[S, M],
    rule: str,
    *,
    thrown: bool = False,
    onto: Cell | None = None,
    result: Result | None = None,
) -> None:
    """Put a rider or a passenger on the nearest free cell, or `onto` one. The marks that last until they part go."""
    mount = mount_under(person, rule)
    trigger: Trigger = "unseat" if thrown else "dismount"
    passenger, marks = not person.holds_reins, mount.facts.marks
    change = PairChange(mount, trigger, mount.state, rule, person, passenger, result=result, marks_before=marks)
    if person.holds_reins:
        aboard = tuple(id for id in mount.pair.aboard if id != person.id)
        _change(table, mount, trigger, rule, person.id, aboard)
        table.lapse(mount, "parted")
    else:
        table.emit(combat.Alighted(person.id, rule, mount.id, seen=person.facts.visibility))
    table.lapse(person, "parted")
    if mount.at is not None:
        table.shift(person, onto or placing.beside(table, mount, mount.at), rule)
    table.pair_changed(change)


def mount_under(person: Person[S, M], rule: str) -> Mount[S, M]:
    if person.mount is None:
        raise Refusal(rule, f"{person.name} is on foot: mount first.")
    return person.mount


def reins_of(person: Person[S, M], rule: str) -> Mount[S, M]:
    """The mount whose reins the person holds, in whatever state."""
    mount = mount_under(person, rule)
    if not person.holds_reins:
        raise Refusal(rule, f"{person.name} is a passenger, and does not hold the reins of {mount.name}.")
    return mount


def in_hand(person: Person[S, M], rule: str) -> Mount[S, M]:
    """The person's mount, if it will do as it is told."""
    mount = reins_of(person, rule)
    if not mount.able:
        raise Refusal(rule, f"{mount.name} is {mount.facts.conditions[-1]}: dismount.")
    if mount.state == "spooked":
        raise Refusal(rule, f"{mount.name} is spooked: calm it first.")
    if mount.state == "fled":
        raise Refusal(rule, f"{mount.name} is bolting: rein it in first.")
    return mount


def check_can(mount: Mount[S, M], trigger: Trigger, rule: str) -> None:
    """Refuse a change that the machine does not allow now, and name those that it does."""
    if not machine.after(mount.pair, trigger):
        rider = " with a rider" if mount.rider else " with no rider"
        state = f"has fled{rider}" if mount.state == "fled" else f"is {mount.state}"
        legal = ", ".join(machine.legal_triggers(mount.pair))
        kind = Needless if mount.state in _BRINGS_ABOUT.get(trigger, ()) else Refusal
        raise kind(rule, f"{mount.name} {state}, so {trigger} does not apply. What does: {legal}.")
    if not mount.able and trigger not in ("dismount", "unseat"):
        raise Refusal(rule, f"{mount.name} is {mount.facts.conditions[-1]}.")


def catch(table: Table[S, M, Any], person: Person[S, M], mount: Mount[S, M], rule: str) -> None:
    """Catch a riderless fled mount from beside it. What that costs is the rule set's to charge."""
    check_can(mount, "catch", rule)
    if not table.within(person, mount):
        raise Refusal(rule, f"{person.name} is not beside {mount.name}: move toward it first.")
    change(table, mount, "catch", rule)


def heading_away(table: Table[S, M, Any], figure: Person[S, M] | Mount[S, M]) -> str:
    """Straight away from the nearest foe, or ahead if there is none."""
    at, grid = figure.at, table.grid
    threat = next((foe.at for foe in table.foes(figure, 1) if foe.at != at), None)
    return grid.bearing(threat, at, grid.facings) if at and threat else figure.facing or "east"


def run_away(
    table: Table[S, M, Any], figure: Person[S, M] | Mount[S, M], cells: int, rule: str, heading: str | None = None
) -> Feature | None:
    """Run on that heading, or on another that is given. Returns the ground that barred the way."""
    barrier, body = movement.run(table, figure, heading or heading_away(table, figure), cells, rule), figure.body
    if barrier is EDGE and isinstance(body, Mount) and body.state == "fled":
        leave_the_field(table, body, rule)
    return barrier


def leave_the_field(table: Table[S, M, Any], figure: Person[S, M] | Mount[S, M], rule: str) -> None:
    """It is out of the fight, with all who are aboard, and its place stays the last that it had."""
    body = figure.body
    table.judge(table.ruleset.book.map, body, "leaves_the_field", ground=EDGE)
    for member in (body, *(body.aboard if isinstance(body, Mount) else ())):
        table.gain(member, LEFT_THE_FIELD, rule)
