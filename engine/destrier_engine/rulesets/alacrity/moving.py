"""Movement, in the saddle and on foot."""

from collections.abc import Collection
from typing import Annotated, Literal

from msgspec import Meta

from destrier_engine.rules import Cell, Input, Mount, Move, Needless, Refusal, Route, limits, movement, riding
from . import actions, ground
from .book import Anyone, Field, Fighter, Steed, book
from .commanding import BALKED, COMMANDED
from .commands import AlacrityMove, Dash, Stand
from .conditions import PRONE

Squares = Annotated[int, Meta(ge=0, le=10**9)]


class Square(Input, frozen=True):
    x: limits.Coordinate
    y: limits.Coordinate


MOVEMENT = book.rule(
    "alacrity.movement",
    "Movement",
    "On foot, Movement is ten times the average of Strength and Dexterity, in feet. It takes no action, and may be "
    "split around actions.",
    reading="A dash takes a declared action and doubles Movement; a mount must first have obeyed a command. Getting "
    "up uses half of Movement, and whoever moves or mounts gets up first. Rough ground counts as its cost says.",
    source="host game",
    says={"dashes": "{subject} breaks into a dash"},
)
MOVED = book.mark("moved", 0, until="round_end", kind=Squares)
DASHING = book.mark("dashing", False, until="round_end")
PACE = book.mark("pace", "standing", until="round_end", kind=Literal["standing", "trot", "gallop"])
RUN = book.mark("run", 0, until="parted", kind=Squares)
"""The squares ridden under command in this turn, since the rider last attacked."""
TRAIL = book.mark("trail", tuple[Square, ...](), until="parted", kind=tuple[Square, ...])
"""The cells of that run."""
HALTED = book.mark("halted", False, until="round_end")
BOLTED = book.mark("bolted", False, until="round_end")


def feet(figure: Anyone) -> int:
    """The figure's Movement."""
    if isinstance(figure, Mount):
        return figure.sheet.movement
    sheet = figure.sheet
    return (sheet.str + sheet.dex) * 5 if sheet.movement is None else sheet.movement


def is_held(table: Field, body: Anyone) -> bool:
    """Whether it has halted or bolted, and so goes no further in this round."""
    return table.budgeted and (body[HALTED] or body[BOLTED])


def squares_left(table: Field, body: Anyone, percent: int = 100) -> int:
    """How far it can still go this round, if held to that share of its Movement."""
    if is_held(table, body):
        return 0
    if percent == 100 and body[DASHING]:
        percent *= table.options.dash_multiple
    if body[BALKED] and isinstance(body, Mount):
        percent = min(percent, 50)
    whole = feet(body) * percent // 100 // table.grid.size
    used = body[MOVED] + body.has(PRONE) * _getting_up(table, body) if table.budgeted else 0
    return max(0, min(whole - used, limits.PATH))


def plan(table: Field, actor: Fighter, move: Move, squares: int, rule: str, halts: Collection[Cell] = ()) -> Route:
    if not squares and table.mapped and not table.forced and goes_somewhere(move):
        raise Refusal(rule, f"{actor.body.name} can go no further at that pace this round.")
    try:
        return movement.plan(table, actor, move, squares, rule, halts=halts)
    except Refusal as refusal:
        barred = refusal.rule == book.map and refusal.field and table.ground and table.ground.has_areas
        if not (barred and actor.mount) or ground.takes_risks(table, actor.mount):
            raise
        shy = "It has balked" if actor.mount[BALKED] else "No action is left to command it"
        detail = f"{refusal.detail} {shy}, so it enters no hazard and leaps nothing this round."
        raise Refusal(refusal.rule, detail, code=refusal.code, field=refusal.field) from None


def goes_somewhere(move: Move) -> bool:
    return move.to is not None or move.toward is not None or bool(move.path) or move.distance is not None


def move_on_foot(table: Field, actor: Fighter, command: AlacrityMove) -> None:
    if command.difficulty is not None:
        table.reject("difficulty", f"it is that of a Command Mount, and {actor.name} is on foot", MOVEMENT)
    if command.duress:
        table.reject("duress", f"it calls for a Command Mount, and {actor.name} is on foot", MOVEMENT)
    if command.pace not in (None, "walk"):
        table.reject("pace", f"it is a mount's, and {actor.name} is on foot: to run, dash", MOVEMENT)
    route = plan(table, actor, command, squares_left(table, actor), MOVEMENT)
    get_up(table, actor)
    route = movement.travel(table, actor, route, MOVEMENT)
    table.mark(actor, MOVED, actor[MOVED] + route.cells, MOVEMENT)


def dash(table: Field, actor: Fighter, command: Dash) -> None:
    body = riding.in_hand(actor, MOVEMENT) if actor.mount else actor
    if actor.mount and (body[BALKED] or not body[COMMANDED]):
        raise Refusal(MOVEMENT, f"{body.name} dashes only in a round in which it obeys a Command Mount.")
    if body[DASHING]:
        raise Needless(MOVEMENT, f"{body.name} is already dashing: move.")
    if is_held(table, body):
        raise Refusal(MOVEMENT, f"{body.name} goes no further in this round, so a dash would be wasted.")
    actions.spend(table, actor)
    table.judge(MOVEMENT, body, "dashes")
    table.mark(body, DASHING, True, MOVEMENT)


def stand(table: Field, actor: Fighter, command: Stand) -> None:
    if not actor.body.has(PRONE):
        raise Needless(MOVEMENT, f"{actor.body.name} is not prone.")
    rise(table, actor.body)


def rise(table: Field, body: Anyone) -> None:
    """Get up, if enough of the round's Movement is left for it."""
    whole = feet(body) * (table.options.dash_multiple if body[DASHING] else 1) // table.grid.size
    if table.budgeted and body.has(PRONE) and body[MOVED] + _getting_up(table, body) > whole:
        raise Refusal(MOVEMENT, f"{body.name} has too little Movement left to get up in this round.")
    get_up(table, body)


def get_up(table: Field, body: Anyone) -> None:
    if body.has(PRONE):
        table.lose(body, PRONE, MOVEMENT)
        table.mark(body, MOVED, body[MOVED] + _getting_up(table, body), MOVEMENT)


def _getting_up(table: Field, body: Anyone) -> int:
    return feet(body) // table.grid.size // 2


def trail_to(mount: Steed, end: Cell) -> list[Cell]:
    """The cells of the run that ends there. With no such run, that cell alone."""
    trail = [(square.x, square.y) for square in mount[TRAIL]]
    return trail if trail[-1:] == [end] else [end]


def end_run(table: Field, mount: Steed, rule: str) -> None:
    table.mark(mount, RUN, 0, rule)
    table.mark(mount, TRAIL, (), rule)
