"""Jumping a horse."""

from collections import Counter
from itertools import pairwise, takewhile

from destrier_engine.rules import Area, Cell, Crossing, Going, Refusal, movement
from destrier_engine.rules.going import told
from . import balking, checks, footing, holds, moving, reorganising, turns
from .book import Field, Fighter, Steed, book
from .charts import SQUARE
from .commands import Jump
from .sheet import HIGHEST, WIDEST

JUMP = book.rule(
    "jaern.jump",
    "Jump",
    "A 3d6 check takes a horse over a gap up to 30 ft wide, or an obstacle up to 7 ft high. A horse with a jumping "
    "skill of its own uses that.",
    reading="A greater jump is refused. A skilled horse rolls the same dice against its own rank, within its own "
    "limits. A jump is part of the round's movement. A move across an obstacle sets it off, once for obstacles that "
    "touch. The `jump` command also clears whoever stands between, and solid ground that gives no cover.",
    says={
        "success": "{subject} takes {against} over the jump",
        "failure": "{against} balks under {subject}",
        "own_skill:success": "{subject} clears the jump",
        "own_skill:failure": "{subject} balks",
    },
    steps=("", "own_skill"),
)
DICE = 3


def jump(table: Field, actor: Fighter, command: Jump) -> None:
    holds.check_not_held(table, actor)
    horse = moving.willing_horse(table, actor, JUMP)
    route = _flight(table, actor, horse, command)
    below = _flown_over(table, horse, command.to)
    reorganising.put_off(table, actor)
    if not _clears(table, horse, below[0] if below else None):
        return
    if not all(footing.attempt_hazard(table, horse, each) for each in table.crossings if each.area.kind == "hazard"):
        return
    if route:
        moving.go(table, actor, route, JUMP)
    else:
        table.mark(horse, turns.MOVING, True, JUMP)


def attempt(table: Field, horse: Steed, crossing: Crossing) -> bool:
    """The jump that a move sets off. A hedge with a ditch behind it is taken in one."""
    earlier = [each for each in table.crossings if each.area.kind == "obstacle" and each.step <= crossing.step]
    for each in takewhile(lambda each: each.area is not crossing.area or each.step != crossing.step, earlier):
        if each.step + len(each.cells) >= crossing.step and Going(table, horse).misfit(each.cells[-1]):
            return True
    if horse.rider:
        reorganising.put_off(table, horse.rider)
    return _clears(table, horse, crossing.area)


def _clears(table: Field, horse: Steed, area: Area | None) -> bool:
    rider, barding = horse.rider, checks.barding(horse)
    if (own := horse.sheet.jumping) is not None:
        cleared = checks.check(table, JUMP, horse, DICE, own, barding, step="own_skill", ground=area)
    else:
        assert rider is not None
        cleared = checks.horsemanship(table, JUMP, rider, DICE, barding, against=horse, ground=area)
    if not cleared:
        balking.balk(table, horse, area)
    return cleared


def chance(rider: Fighter, horse: Steed) -> float:
    own = horse.sheet.jumping
    return checks.chance(DICE + horse.sheet.barding, rider.sheet.horsemanship if own is None else own)


def _limit(horse: Steed) -> str:
    return f"{WIDEST} ft wide or {HIGHEST} ft high" if horse.sheet.jumping is None else "what its skill allows"


def _flight(table: Field, actor: Fighter, horse: Steed, command: Jump) -> movement.Route | None:
    """The way to the landing. With none named, the obstacle is the tabletop's, and a `move` crosses it afterwards."""
    to, sheet = command.to, horse.sheet
    least = command.width // SQUARE + 1
    squares = table.grid.distance(horse.at, to) if horse.at and to else least
    gap = (squares - 1) * SQUARE if table.mapped and not table.forced else 0
    if max(command.width, gap) > sheet.jump_width or command.height > sheet.jump_height:
        raise Refusal(JUMP, f"{horse.name} cannot jump more than {_limit(horse)}.")
    if table.mapped and not table.forced:
        if squares < least:
            raise Refusal(JUMP, f"{list(to or ())} is not beyond the obstacle: land further off.", field="to")
        if squares > moving.squares_left(table, actor):
            raise Refusal(JUMP, f"{horse.name} has too little movement left for that jump.")
    if to and table.mapped:
        Going(table, horse).check_end(to)
        if not table.free(to, [horse]):
            detail = f"{table.standing_at(to)[0].name} is at {list(to)}: land on a free cell."
            raise Refusal(book.map, detail, field="to")
    return movement.Route(to, (), squares, None) if to else None


def _flown_over(table: Field, horse: Steed, to: Cell | None) -> list[Area]:
    """The obstacles and gaps on the way, if the horse can clear them. A preview is shown the jump and the landing."""
    ground, start, sheet = table.ground, horse.at, horse.sheet
    table.crossings = ()
    if not (ground and table.mapped and start and to):
        return []
    if wall := ground.wall_between(start, to, windows=True):
        raise Refusal(JUMP, f"{horse.name} cannot jump {told(wall).title}.", field="to")
    line = ground.line(start, to)
    met = Counter(area for step in pairwise(line) for area in ground.areas_met(*step))
    below = [area for area in met if area.kind in ("obstacle", "solid")]
    for area in below:
        if area.kind == "solid" and area.cover != "none":
            raise Refusal(JUMP, f"{horse.name} cannot jump {area.title}.", field="to")
        if area.height > sheet.jump_height or met[area] * SQUARE > sheet.jump_width:
            raise Refusal(JUMP, f"{horse.name} cannot jump {area.title}: it is more than {_limit(horse)}.", field="to")
    crossings = Going(table, horse).crossings(line[1:])
    first = [each for each in crossings if each.area.kind == "obstacle"][:1]
    table.crossings = first + [each for each in crossings if each.area.kind == "hazard" and to in each.cells]
    return below
