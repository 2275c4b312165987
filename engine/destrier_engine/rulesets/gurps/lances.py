"""The lance, which strikes with the horse's strength."""

from msgspec.structs import replace

from destrier_engine.rules import Dice, Modifier, Refusal
from . import facing, pace, weapons
from .book import Anyone, Field, Fighter, Steed, book
from .sheet import Weapon

LANCE = book.rule(
    "gurps.lance",
    "Lance",
    "A lance does thrust +3 from the mount's ST: a quarter of it at speed 5 or less, half at 6 to 10, and all of it "
    "from 11. It needs ST 12, a saddle and stirrups, and takes one turn to ready after a miss and two after a hit. "
    "A tournament lance snaps on more than 15 damage, and does 15.",
    reading="The text's fractions are lost, and restored from the host game; they round down. The reach of three "
    "hexes past the horse, to the front, is ours. A blow that is blocked or parried counts as a hit for readying.",
    says={
        "damage:rolled": "{subject} puts the horse's weight behind the lance",
        "snaps": "{subject}'s lance snaps",
        "holds": "{subject}'s lance holds",
    },
    steps=["damage"],
    counts_as={"damage": ("gurps.injury", "damage")},
)


def can_couch(rider: Fighter, horse: Steed) -> bool:
    return rider.sheet.st >= 12 and horse.sheet.saddle


def check_couched(table: Field, rider: Fighter, horse: Steed, target: Anyone, *, behind: bool) -> None:
    if table.forced:
        return
    if not can_couch(rider, horse):
        raise Refusal(LANCE, f"{rider.name} lacks the strength, or the saddle and stirrups, to couch a lance.")
    if behind or not facing.is_ahead(table, rider, target):
        raise Refusal(LANCE, f"{target.name} is not in front of {horse.name}: move toward the target first.")


_DIVISORS = {11: 1, 6: 2, 0: 4}
"""What the horse's ST is divided by, from each speed upward."""


def speed_band(horse: Steed) -> int:
    """The least speed that gives the share of ST that it has now."""
    return next(least for least in _DIVISORS if horse[pace.SPEED] >= least)


def damage(lance: Weapon, horse: Steed) -> tuple[Dice, Modifier]:
    st = horse.sheet.st // _DIVISORS[speed_band(horse)]
    return weapons.damage(replace(lance, basis="thrust"), st, LANCE)


def snap(table: Field, rider: Fighter, weapon: Weapon, basic: int) -> int:
    """The damage that a weapon does before it breaks."""
    if weapon.snaps_above is None or basic <= weapon.snaps_above:
        return basic
    if table.judge(LANCE, rider, "snaps", outcomes=("snaps", "holds")) == "holds":
        return basic
    weapons.mark_broken(table, rider, weapon, LANCE)
    return weapon.snaps_above
