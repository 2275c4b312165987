"""Riding tests (5), among them the sudden stop and the Charge Test."""

from collections.abc import Iterable
from typing import Unpack

from destrier_engine.rules import Cell, Feature, Modifier, Mount, RollOptions, Ruled, riding
from . import falling, gaits, skills
from .book import Anyone, Field, Fighter, Steed, book
from .commands import RidingTest
from .gaits import GRID
from .sheet import Situation

RIDING = book.rule(
    "harnmaster.riding",
    "Riding",
    "A Riding test takes -10 for a bad relationship with the mount or none, +10 for a good one and +20 for an "
    "exceptional one; -10 in thunder, -20 for a blind jump or a plank, -40 into fire or by hand or voice alone; and "
    "-20 on a mount not trained for combat.",
    reading="The -5 a point of physical penalty is the one that every skill takes, and counts once. A Riding test, "
    "for an action, calms a spooked mount or reins in a bolting one. A mount that flees gallops off at once, and "
    "again as each later round ends. Jumping an obstacle takes a test, at -20 if it gives heavy cover or more and so "
    "hides the landing. Entering a hazard takes one too, at its `modifier`. On a failure the mount refuses and the "
    "move ends, and a critical failure throws the rider. How high and wide a mount jumps is ours, and on its sheet. "
    "One that bolts jumps nothing, and heeds no hazard.",
    says={
        "calm:success": "{subject} soothes the mount",
        "calm:failure": "{subject} cannot calm the mount",
        "rein_in:success": "{subject} hauls on the reins",
        "rein_in:failure": "{subject} cannot stop the mount",
        "jump:success": "{subject} makes the jump",
        "jump:failure": "{subject}'s mount refuses the jump",
        "hazard:success": "{subject} rides on",
        "hazard:failure": "{subject}'s mount will not go on",
    },
    steps=("", "calm", "rein_in", "jump", "hazard"),
)
RELATIONSHIPS = {"none": -10, "bad": -10, "normal": 0, "good": 10, "exceptional": 20}
SITUATIONS = {"normal": 0, "thunder": -10, "blind_jump": -20, "plank": -20, "fire": -40, "hand_or_voice": -40}


def ride(
    table: Field,
    rule: str,
    rider: Fighter,
    modifiers: Iterable[Modifier] = (),
    *,
    situation: Situation | None = None,
    **more: Unpack[RollOptions],
) -> Ruled:
    general = _general(riding.mount_under(rider, rule), situation or table.options.situation)
    return skills.test(table, rule, rider, rider.sheet.riding, [*modifiers, *general], **more)


def _general(mount: Steed, situation: Situation) -> list[Modifier]:
    return [
        Modifier(RIDING, RELATIONSHIPS[mount.sheet.relationship], "relationship", of=mount.id),
        Modifier(RIDING, SITUATIONS[situation], situation.replace("_", " ")),
        Modifier(RIDING, 0 if mount.sheet.trained else -20, "not combat trained", of=mount.id),
    ]


def chance(table: Field, rider: Fighter, modifiers: Iterable[Modifier] = ()) -> int:
    """What a Riding test would be rolled against, for a bot to weigh."""
    general = _general(riding.mount_under(rider, RIDING), table.options.situation)
    return rider.sheet.riding + sum(each.value for each in (*modifiers, *general, *skills.penalties(rider, 5)))


def feat(
    table: Field,
    rider: Fighter,
    modifiers: Iterable[Modifier] = (),
    situation: Situation | None = None,
    **more: Unpack[RollOptions],
) -> Ruled:
    """A Riding test whose critical failure throws the rider."""
    ruling = ride(table, RIDING, rider, modifiers, situation=situation, **more)
    if ruling.fumbled:
        falling.throw(table, rider, RIDING)
    return ruling


def riding_test(table: Field, command: RidingTest) -> None:
    feat(table, table.person(command.target, "target"), situation=command.situation)


SUDDEN_STOP = book.rule(
    "harnmaster.sudden-stop",
    "Sudden stop",
    "A mount that must stop before its gallop is done calls for a Riding test.",
    reading="A rider who fails is thrown. A mount stops when it refuses a Charge Test, a jump or a hazard; for a wall, "
    "solid ground or the edge; and for an ally, a loose mount or a mount that stands its Frame attack. Someone on "
    "foot does not stop it by standing there. This holds for a bolting mount too.",
    says={"success": "{subject} sits the sudden stop", "failure": "{subject} pitches over the mount's neck"},
    steps=("",),
    counts_as={"": (RIDING, "")},
)


def stop_suddenly(table: Field, rider: Fighter, ground: Feature | None = None) -> None:
    if rider.mount and ride(table, SUDDEN_STOP, rider, ground=ground).failed:
        falling.throw(table, rider, SUDDEN_STOP)
    table.mark(rider, gaits.LAST_GAIT, "walk", SUDDEN_STOP)


CHARGE_TEST = book.rule(
    "harnmaster.charge-test",
    "Charge Test",
    "A Riding test to bring a mount onto a set weapon or to make it attack: -20 if the target is set to receive, "
    "-10 for each line that supports him, and -40 if the target is a mount.",
    reading="The text never defines the test. It is due on first entering the three squares that a set weapon covers, "
    "and before each mount attack. On a failure the mount refuses and halts; a critical failure throws the rider. A "
    "line is any ally in one of the two rows behind the target, at most a square aside, and nobody counts "
    "twice. A wall, solid ground, an obstacle or the edge in those rows counts as one line, and hides the rest.",
    says={"success": "{subject} drives the mount at {against}", "failure": "{subject}'s mount refuses {against}"},
    steps=("",),
    counts_as={"": (RIDING, "")},
)


def charge_test(table: Field, rider: Fighter, target: Anyone, heading: str | None, *, is_set: bool) -> bool:
    """Whether the mount is willing. `heading` is the way that it comes, and `is_set` that a set weapon awaits it."""
    modifiers, ground = charge_modifiers(table, target, heading, is_set=is_set)
    ruling = ride(table, CHARGE_TEST, rider, modifiers, against=target, ground=ground)
    if ruling.fumbled:
        falling.throw(table, rider, CHARGE_TEST)
    return ruling.passed


def charge_modifiers(
    table: Field, target: Anyone, heading: str | None, *, is_set: bool
) -> tuple[list[Modifier], Feature | None]:
    """The Charge Test's modifiers against a target, and the wall or obstacle behind him, if there is one."""
    lines, ground = _support(table, target.body, heading)
    return [
        Modifier(CHARGE_TEST, -20 if is_set else 0, "set to receive"),
        Modifier(CHARGE_TEST, -10 * lines, "supporting lines"),
        Modifier(CHARGE_TEST, -10 if ground else 0, "obstacle behind"),
        Modifier(CHARGE_TEST, -40 if isinstance(target.body, Mount) else 0, "another mount"),
    ], ground


def _support(table: Field, body: Anyone, heading: str | None) -> tuple[int, Feature | None]:
    """How many of the two rows behind him hold an ally, up to any wall or obstacle; and that, if there is one."""
    if body.at is None or heading is None:
        return 0, None
    at = next(cell for cell in body.cells if GRID.step(cell, heading) not in body.cells)
    across, counted, lines = GRID.turned(heading, 2), {body}, 0
    for _ in range(2):
        before, at = at, GRID.step(at, heading)
        if ground := _obstacle_between(table, before, at):
            return lines, ground
        row = [cell for by in (-1, 0, 1) if table.touches(at, cell := GRID.step(at, across, by))]
        allies = {other for cell in row for other in table.standing_at(cell) if other.side == body.side}
        lines += bool(allies - counted)
        counted |= allies
    return lines, None


def _obstacle_between(table: Field, a: Cell, b: Cell) -> Feature | None:
    if table.ground is None or not table.mapped:
        return None
    return table.ground.barrier(a, b) or next((at for at in table.ground.areas_at(b) if at.kind == "obstacle"), None)
