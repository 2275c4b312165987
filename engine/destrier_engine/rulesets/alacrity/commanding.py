"""The Command Mount action."""

from typing import Annotated, NamedTuple

from msgspec import Meta

from destrier_engine.rules import Area, Modifier, Ruled, limits
from . import actions, seat, skills
from .book import Anyone, Field, Fighter, Round, Steed, book, is_recent
from .sheet import Difficulty

COMMAND = book.rule(
    "alacrity.command",
    "Command Mount",
    "One declared action and a Riding test on the Difficulty Ladder. On a success the mount has its whole Movement "
    "for the round, to use before, between and after the rider's other actions.",
    reading="A move that needs a command makes one, if it names a difficulty or the mount has had none this round.",
    says={"success": "{against} answers to {subject}", "failure": "{subject} fails to command {against}"},
    steps=[""],
)
COMMANDED = book.mark("commanded", False, until="parted")
"""The mount has had a Command Mount, passed or failed. It lapses when the rider leaves it, or the round ends."""
DARED = book.mark("dared", "", until="parted", kind=Annotated[str, Meta(max_length=limits.NAME)])
"""The id of the hazard or obstacle ahead, which the command just given has been rolled for."""


class Risk(NamedTuple):
    """The ground that a command is measured against."""

    area: Area
    modifier: Modifier
    step: int | None
    """How many squares of the route come before it. None if the mount stands in it."""


def riding_test(
    table: Field,
    rule: str,
    rider: Fighter,
    against: Anyone,
    difficulty: Difficulty | None,
    *modifiers: Modifier,
    risk: Risk | None = None,
) -> Ruled:
    """The roll of any Command Mount action, whatever it is for."""
    rung = skills.named_difficulty(table, difficulty, table.options.difficulty)
    every = [rung, *modifiers, *([risk.modifier] if risk else [])]
    area = risk.area if risk else None
    roll = skills.test(table, rule, rider, skills.rating(rider, "riding"), every, against=against, ground=area)
    if roll.critical:
        table.mark(rider, skills.RIDING_CRITICAL_IN_HAND, True, rule)
    if roll.passed and risk and risk.step is not None:
        table.mark(rider.body, DARED, risk.area.id, rule)
    return roll


def command(table: Field, rider: Fighter, mount: Steed, difficulty: Difficulty | None, risk: Risk | None) -> bool:
    """Spend an action on a Command Mount, and return whether the mount obeys. A fumble may unseat the rider."""
    actions.spend(table, rider)
    roll = riding_test(table, COMMAND, rider, mount, difficulty, actions.penalty(table, rider), risk=risk)
    return obeys(table, rider, mount, roll)


def obeys(table: Field, rider: Fighter, mount: Steed, roll: Ruled) -> bool:
    """Apply the roll of a Command Mount, with its balk or its rear, and return whether it passed."""
    table.mark(mount, COMMANDED, True, COMMAND)
    if roll.failed:
        balk(table, rider, mount)
    if roll.fumbled:
        rear(table, rider, mount)
    return roll.passed


BALK = book.rule(
    "alacrity.balk",
    "Balking",
    "A failed command costs the mount half of this round's Movement, and puts its rider's attacks at -10.",
    reading="The -10 lasts to the end of the round, in the saddle or out of it. A critical failure balks as well as "
    "rears. The mount follows the way that it was given for as far as it now can.",
    says={"balks": "{subject} balks", "obeys": "{subject} goes on all the same"},
)
BALKED = book.mark("balked", False, until="round_end")
"""On the mount for its Movement, and on the rider for his attacks."""


def balk(table: Field, rider: Fighter, mount: Steed) -> None:
    if table.judge(BALK, mount, "balks", outcomes=("balks", "obeys")) == "balks":
        table.mark(mount, BALKED, True, BALK)
        table.mark(rider, BALKED, True, BALK)


def balk_penalty(rider: Fighter) -> Modifier:
    return Modifier(BALK, -10 * rider[BALKED])


REAR = book.rule(
    "alacrity.rear",
    "Rearing",
    "When a command fails critically the mount rears, and the rider tests to keep his seat: at -10 if it was moving.",
    reading="A mount is moving if it has done more than sidestep in this round or the one before, and has not since "
    "been halted, left or caught.",
    says={"success": "The mount rears, and {subject} holds on", "failure": "The mount rears, and {subject} comes off"},
    steps=[""],
    counts_as={"": (seat.KEEP_SEAT, "")},
)
MOVED_IN = book.mark("moved_in_round", 0, until="fight_end", kind=Round)


def is_moving(mount: Steed) -> bool:
    return is_recent(mount, MOVED_IN)


def rear(table: Field, rider: Fighter, mount: Steed) -> None:
    seat.keeps_seat(table, rider, REAR, Modifier(REAR, -10 * is_moving(mount), "moving", of=mount.id))
