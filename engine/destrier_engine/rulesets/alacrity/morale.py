"""A mount's morale: the check, the rider's roll to hold it, and the bolt if both fail."""

from collections.abc import Sequence

from destrier_engine.rules import EDGE, Catch, Going, Modifier, Mount, Refusal, Ruled, riding
from . import actions, commanding, moving, skills
from .book import Anyone, Field, Fighter, Steed, book
from .commands import AlacrityCalm, AlacrityReinIn, Morale
from .conditions import PRONE
from .sheet import Difficulty

MORALE = book.rule(
    "alacrity.morale",
    "Morale",
    "A mount that fails a morale check is spooked, and its rider must control it at once.",
    reading="The check is d100 against the mount's morale, when the GM calls for it. Every mount checks, war-trained "
    "or not. One that fails with no rider bolts. A save by morale is such a check. What a person's failure means is "
    "the GM's to say.",
    says={"success": "{subject} keeps its nerve", "failure": "{subject} loses its nerve"},
    steps=[""],
)
WAR_TRAINED = book.rule("alacrity.war-trained", "War-trained", "A mount trained for war checks morale at +20.")


def call_for_morale(table: Field, command: Morale) -> None:
    mount = table.mount(command.mount, "mount")
    if not mount.able or mount.state == "fled":
        raise Refusal(MORALE, f"{mount.name} has fled or is out of the fight, and has no morale to check.")
    check_morale(table, mount, [skills.ladder(table, command.difficulty)])


def check_morale(table: Field, figure: Anyone, modifiers: Sequence[Modifier] = ()) -> Ruled:
    every = [Modifier(WAR_TRAINED, 20 * (isinstance(figure, Mount) and figure.sheet.war_trained)), *modifiers]
    roll = table.roll(MORALE, figure, "1d100", skills.percentile(table), base=figure.sheet.morale, modifiers=every)
    if roll.failed and isinstance(figure, Mount):
        _panic(table, figure)
    return roll


def _panic(table: Field, mount: Steed) -> None:
    if mount.rider:
        riding.change(table, mount, "spook", MORALE)
    else:
        riding.change(table, mount, "flee", BOLT)


BOLT = book.rule(
    "alacrity.bolt",
    "Bolting",
    "The rider of a spooked mount makes a Command Mount roll. If that fails too, the mount flees sixty feet.",
    reading="That roll costs no action. Like any failed command it puts his attacks at -10, and a critical failure "
    "rears. The mount runs from the nearest foe, sixty feet whatever its Movement, and goes no further in that round. "
    "If a wall is in its way, it takes the clearest line within a right angle, and pulls up unhurt where that ends. It "
    "then heeds nobody until its rider reins it in, which is a Command Mount action, or until someone beside it spends "
    "an action to catch it.",
    says={
        "success": "{subject} masters {against}",
        "failure": "{subject} cannot hold {against}",
        "swerves": "{subject} swerves",
        "runs_on": "{subject} runs straight on",
        "pulls_up": "{subject} pulls up short",
    },
    steps=[""],
    counts_as={"": (commanding.COMMAND, "")},
)
BOLT_FEET = 60


def control(
    table: Field, rider: Fighter, mount: Steed, difficulty: Difficulty | None = None, *modifiers: Modifier
) -> bool:
    roll = commanding.riding_test(table, BOLT, rider, mount, difficulty, *modifiers)
    if roll.fumbled:
        commanding.rear(table, rider, mount)
    if roll.passed:
        riding.change(table, mount, "rein_in" if mount.state == "fled" else "calm", BOLT)
    else:
        table.mark(rider, commanding.BALKED, table.round > 0, commanding.BALK)
        riding.change(table, mount, "flee", BOLT)
    return roll.passed


def bolt(table: Field, mount: Steed) -> None:
    table.lose(mount, PRONE, BOLT)
    _run(table, mount, BOLT_FEET // table.grid.size)
    moving.end_run(table, mount, BOLT)
    if table.round:
        table.mark(mount, moving.BOLTED, True, BOLT)
        table.mark(mount, moving.PACE, "gallop", BOLT)
        table.mark(mount, commanding.MOVED_IN, table.round, BOLT)


def _run(table: Field, mount: Steed, squares: int) -> None:
    start, rider, heading = mount.at, mount.rider, _heading(table, mount, squares)
    barrier = riding.run_away(table, mount, squares, BOLT, heading)
    if barrier and barrier is not EDGE:
        table.judge(BOLT, mount, "pulls_up", ground=barrier)
    elif rider and not mount.rider and start and mount.at:
        # It lost its rider at a hazard or a leap, and runs the rest without him.
        _run(table, mount, squares - table.grid.distance(start, mount.at))


def _heading(table: Field, mount: Steed, squares: int) -> str:
    """The way that it bolts: straight from the nearest foe or, if that is barred, the clearest line near it."""
    away = riding.heading_away(table, mount)
    if table.ground is None or not table.mapped:
        return away
    going, headings = Going(table, mount), [table.grid.turned(away, notches) for notches in (0, -1, 1, -2, 2)]
    ways = {heading: going.ahead(heading, squares) for heading in headings}
    best = max(headings, key=lambda way: squares + 1 if ways[way].barrier in (None, EDGE) else len(ways[way].path))
    if best == away:
        return away
    swerves = table.judge(BOLT, mount, "swerves", outcomes=("swerves", "runs_on"), ground=ways[away].barrier)
    return best if swerves == "swerves" else away


def regain_control(table: Field, actor: Fighter, command: AlacrityCalm | AlacrityReinIn) -> None:
    mount = riding.reins_of(actor, BOLT)
    riding.check_can(mount, "calm" if isinstance(command, AlacrityCalm) else "rein_in", BOLT)
    actions.spend(table, actor)
    if control(table, actor, mount, command.difficulty, actions.penalty(table, actor)):
        table.mark(mount, commanding.COMMANDED, True, BOLT)


def catch(table: Field, actor: Fighter, command: Catch) -> None:
    riding.catch(table, actor, table.mount(command.mount, "mount"), BOLT)
    actions.spend(table, actor)
