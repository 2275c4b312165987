"""Horses that the GM has spooked or sent running."""

from destrier_engine.rules import EDGE, Calm, Catch, ReinIn, Trigger, riding
from destrier_engine.rules.going import told
from . import checks, holds, turns
from .book import Field, Fighter, Steed, book
from .charts import SQUARE
from .conditions import HELD

CALM = book.rule(
    "jaern.calm",
    "Calming a horse",
    "A spooked horse will not move, jump or be spurred. Its rider may spend his action on a 3d6 check to calm it, or "
    "to rein it in if it has fled.",
    reading="Nothing in the text frightens a horse: only the GM's `trigger` does.",
    source="destrier",
    says={"success": "{subject} masters {against}", "failure": "{subject} cannot master {against}"},
    steps=("",),
)


def calm(table: Field, actor: Fighter, command: Calm) -> None:
    _master(table, actor, "calm")


def rein_in(table: Field, actor: Fighter, command: ReinIn) -> None:
    _master(table, actor, "rein_in")


def _master(table: Field, actor: Fighter, trigger: Trigger) -> None:
    horse = riding.reins_of(actor, CALM)
    riding.check_can(horse, trigger, CALM)
    turns.act(table, actor)
    if checks.horsemanship(table, CALM, actor, table.options.calm_dice, against=horse):
        riding.change(table, horse, trigger, CALM)


BOLTING = book.rule(
    "jaern.bolting",
    "A bolting horse",
    "A horse that flees runs its speed away from the nearest foe at once, and again as each round begins. If nobody "
    "holds its reins, anyone beside it or on it may spend an action to catch it.",
    reading="That run is the horse's movement for the round, even if it is then reined in. It stops at a wall or an "
    "obstacle.",
    source="destrier",
    says={"pulls_up": "{subject} pulls up short"},
)


def keep_running(table: Field) -> None:
    for horse in table.mounts():
        if horse.state == "fled" and horse.able:
            run(table, horse, again=True)


def run(table: Field, horse: Steed, *, again: bool = False) -> None:
    """A round's running. What stops the horse is not told `again` while it stands there."""
    if horse.has(HELD):
        return
    start, feet = horse.at, horse.sheet.speed - turns.raise_horse(table, horse)
    barrier = riding.run_away(table, horse, feet // SQUARE, BOLTING)
    if barrier and barrier is not EDGE and not (again and horse.at == start):
        table.judge(BOLTING, horse, "pulls_up", ground=told(barrier))
    table.mark(horse, turns.MOVED, max(horse[turns.MOVED], horse.sheet.speed), BOLTING)
    for person in horse.aboard:
        holds.drop_broken(table, person, moved=True)


def catch(table: Field, actor: Fighter, command: Catch) -> None:
    riding.catch(table, actor, table.mount(command.mount, "mount"), BOLTING)
    turns.act(table, actor)
