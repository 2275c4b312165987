"""One manoeuvre a turn, and the tasks that take several turns."""

from typing import Literal

from destrier_engine.rules import SURPRISED, Refusal
from .book import Anyone, Field, Fighter, book

FEINT_WORDS = {
    "feint:success": "{subject} feints at {against}",
    "feint:failure": "{subject}'s feint fools nobody",
    "read_feint:success": "{subject} watches for the feint",
    "read_feint:failure": "{subject} is slow to read the feint",
    "fooled": "{subject} is taken in",
    "not_fooled": "{subject} is not taken in",
}
MANOEUVRE = book.rule(
    "gurps.manoeuvre",
    "Manoeuvres",
    "A turn is one second and holds one manoeuvre. A rider's horse moves besides; his own Move only leaves the "
    "saddle. All-Out Attack gives +4 to hit, +2 damage, two blows or a feint and a blow, and costs every active "
    "defence until the next turn.",
    reading="Riders may also Aim and Ready, since the text describes aiming. Its list leaves out Feint, Wait and "
    'All-Out Defence, so riders take those only under `rider_manoeuvres: "any"`. A door takes a Ready, and a power is '
    "a manoeuvre. On foot, an All-Out Attack may follow half a Move, or two hexes. A feint is a contest of skill, "
    "whose margin comes off the defence. A task of several turns goes on by itself until another manoeuvre breaks it "
    "off. Turns go by Move on foot, which is (DX + HT) / 4 less encumbrance unless the sheet gives it.",
    says={"all_out": "{subject} throws everything into the attack", **FEINT_WORDS},
    steps=["feint", "read_feint"],
    counts_as={step: ("gurps.feint", step) for step in ("feint", "read_feint")},
)
Task = Literal["", "mount", "dismount", "stand", "sheathe", "tighten_saddle"]

WITH_A_STEP = ("attack", "ready", "aim", "feint", "wait", "all_out_defence")
"""The manoeuvres whose step may come after them."""

MADE = book.mark("manoeuvre", "", until="turn_end")
WALKED = book.mark("walked", 0, until="turn_end")
ALL_OUT = book.mark("all_out", False, until="next_turn")
AIMING_AT = book.mark("aiming_at", "", until="fight_end")
AIMED = book.mark("turns_aimed", 0, until="fight_end")
TASK = book.mark("task", "", until="fight_end", kind=Task)
TASK_ON = book.mark("task_on", "", until="fight_end")
TASK_LEFT = book.mark("task_turns_left", 0, until="fight_end")


def dazed(figure: Anyone) -> str | None:
    """The condition under which it does nothing, and defends at -4."""
    return "stunned" if figure.has("stunned") else SURPRISED if figure.has(SURPRISED) else None


def check_alert(table: Field, actor: Fighter) -> None:
    if actor.has("stunned") and not table.forced:
        raise Refusal(MANOEUVRE, f"{actor.name} is stunned, and can only defend: end the turn.")


def has_every_manoeuvre(table: Field, actor: Fighter) -> bool:
    return not actor.mount or table.options.rider_manoeuvres == "any"


def check_open_to_riders(table: Field, actor: Fighter, manoeuvre: str) -> None:
    if not has_every_manoeuvre(table, actor) and not table.forced:
        detail = f'{manoeuvre} is not among a rider\'s manoeuvres, unless the option rider_manoeuvres is "any".'
        raise Refusal(MANOEUVRE, detail)


def take(table: Field, actor: Fighter, manoeuvre: str, *, steps: int = 1, keep_aim: bool = False) -> None:
    """Make this the turn's manoeuvre, which may follow so many `steps` on foot. It breaks off any other work."""
    check_alert(table, actor)
    if table.budgeted and (actor[MADE] or actor[WALKED] > steps):
        raise Refusal(MANOEUVRE, f"{actor.name} has made this turn's manoeuvre: end the turn.")
    table.mark(actor, MADE, manoeuvre, MANOEUVRE)
    if manoeuvre != actor[TASK]:
        break_off(table, actor)
    if not keep_aim:
        lose_aim(table, actor)


def take_action(table: Field, actor: Fighter) -> None:
    """A power or an `act` is the turn's manoeuvre. The horse still moves."""
    take(table, actor, "concentrate")


def lose_aim(table: Field, actor: Fighter) -> None:
    table.mark(actor, AIMING_AT, "", MANOEUVRE)
    table.mark(actor, AIMED, 0, MANOEUVRE)


def break_off(table: Field, actor: Fighter) -> None:
    table.mark(actor, TASK, "", MANOEUVRE)
    table.mark(actor, TASK_ON, "", MANOEUVRE)
    table.mark(actor, TASK_LEFT, 0, MANOEUVRE)


def work(table: Field, actor: Fighter, task: Task, turns: int, rule: str, on: str = "") -> bool:
    """Put a turn into a task of so many, and say whether it is done. The GM's `force` finishes it at once."""
    left = (actor[TASK_LEFT] if (actor[TASK], actor[TASK_ON]) == (task, on) else turns) - 1
    if left <= 0 or table.forced:
        break_off(table, actor)
        return True
    table.mark(actor, TASK, task, rule)
    table.mark(actor, TASK_ON, on, rule)
    table.mark(actor, TASK_LEFT, left, rule)
    table.judge(rule, actor, "under_way", step=task)
    return False
