"""What users write: people, mounts and vehicles, weapons, and the encounter's options."""

from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta, field

from destrier_engine.rules import Input, Name, Notation, Options
from destrier_engine.rules.ammunition import Shots

Stat = Literal["str", "dex", "con", "int", "wis", "cha"]
Save = Literal["death", "wands", "paralysis", "breath", "spells"]
Skilled = Literal["lance", "polearm"]
Score = Annotated[int, Meta(ge=1, le=30)]
Bonus = Annotated[int, Meta(ge=-100, le=100)]
Armour = Annotated[int, Meta(ge=-100, le=100, description="Ascending armour class: what an attack must reach.")]
Speed = Annotated[int, Meta(ge=5, le=500, description="Feet in one move. A turn has two.")]
Feet = Annotated[int, Meta(ge=5, le=5000)]
Morale = Annotated[int, Meta(ge=2, le=12)]
VeryBig = Annotated[bool, Meta(description="The size of a giant or a dragon: riders get no edge over it.")]

USUAL_SAVES = {"death": 12, "wands": 13, "paralysis": 14, "breath": 15, "spells": 16}
SEATS = {None: (1, 1), "chariot": (2, 3), "howdah": (3, 7), "wagon": (5, 7)}
"""The fewest and the most, with the driver's."""


class Weapon(Input, frozen=True, kw_only=True, dict=True):
    name: Annotated[Name, Meta(description="What `attack` calls it.")] = "weapon"
    kind: Annotated[Literal["melee", "lance", "polearm", "ranged"], Meta(description="Which rules it follows.")] = (
        "melee"
    )
    damage: Annotated[Notation, Meta(description="Its damage dice.")] = "1d6"
    bonus: Annotated[Bonus, Meta(description="Added to its attack rolls.")] = 0
    reach: Annotated[int, Meta(ge=5, le=500, description="Feet, in melee.")] = 5
    range: Annotated[Feet, Meta(description="Feet, if it is ranged: the end of long range.")] = 150
    short: Annotated[Feet | None, Meta(description="The end of short range. By default a third of `range`.")] = None
    medium: Annotated[Feet | None, Meta(description="The end of medium range. By default two thirds.")] = None
    shots: Shots = None
    attacks: Annotated[
        Annotated[int, Meta(ge=1, le=12)] | None,
        Meta(description="How often it strikes in a monster's routine. All weapons that give this share one action."),
    ] = None

    def __post_init__(self) -> None:
        if self.melee and (self.short, self.medium, self.shots) != (None, None, None):
            raise ValueError("only a ranged weapon has short, medium and shots: set kind to ranged")
        if not self.bands[0] <= self.bands[1] <= self.range:
            raise ValueError("short, medium and range must rise in that order: give all three")

    @property
    def bands(self) -> tuple[int, int]:
        """Where short and medium range end."""
        return self.short or self.range // 3, self.medium or self.range * 2 // 3

    @cached_property
    def melee(self) -> bool:
        return self.kind != "ranged"


SWORD = Weapon(name="sword", damage="1d8")


class Saves(Input, frozen=True, kw_only=True):
    death: Annotated[Score, Meta(description="Save v. death or poison.")] = USUAL_SAVES["death"]
    wands: Annotated[Score, Meta(description="Save v. wands.")] = USUAL_SAVES["wands"]
    paralysis: Annotated[Score, Meta(description="Save v. paralysis or petrification.")] = USUAL_SAVES["paralysis"]
    spells: Annotated[Score, Meta(description="Save v. spells, rods or staves.")] = USUAL_SAVES["spells"]


class Sheet(Saves, frozen=True, kw_only=True):
    strength: Annotated[Score, Meta(description="Strength: keeps a rider in the saddle.")] = field(
        default=10, name="str"
    )
    dex: Annotated[Score, Meta(description="Dexterity.")] = 10
    con: Annotated[Score, Meta(description="Constitution.")] = 10
    intelligence: Annotated[Score, Meta(description="Intelligence.")] = field(default=10, name="int")
    wis: Annotated[Score, Meta(description="Wisdom.")] = 10
    cha: Annotated[Score, Meta(description="Charisma: makes a mount do what it would rather not.")] = 10
    ac: Armour = 10
    attack_bonus: Annotated[Bonus, Meta(description="Added to every attack roll.")] = 0
    damage_bonus: Annotated[Bonus, Meta(description="Added to the damage of melee weapons.")] = 0
    breath: Annotated[
        Score | None, Meta(description="Save v. breath. If given, seat tests use it and not STR; if not, it is 15.")
    ] = None
    morale: Annotated[
        Morale | None,
        Meta(description="Morale score. Without one, a player's character never tests; others use the option."),
    ] = None
    speed: Speed = 30
    alignment: Annotated[
        Literal["lawful", "neutral", "chaotic"], Meta(description="Decides who dreads a unicorn or a nightmare.")
    ] = "neutral"
    helmet: Annotated[bool, Meta(description="Wears a hard helmet, so a fall does no damage.")] = False
    very_big: VeryBig = False
    weapons: Annotated[
        tuple[Weapon, ...], Meta(max_length=30, description="An attack uses the first that it can, or fists.")
    ] = (SWORD,)
    proficient: Annotated[
        tuple[Skilled, ...], Meta(max_length=2, description="Which of lance and polearm he is trained in.")
    ] = ("lance", "polearm")
    driver: Annotated[
        bool | None, Meta(description="Has the Driver skill. If not given, he can drive only what he starts out on.")
    ] = None
    breaks: Annotated[
        tuple[Name, ...], Meta(max_length=30, description="The kinds of `beast` that he is skilled at breaking.")
    ] = ()

    def score(self, stat: Stat) -> int:
        score: int = getattr(self, {"str": "strength", "int": "intelligence"}.get(stat, stat))
        return score


class MountAttack(Input, frozen=True, kw_only=True):
    on: Annotated[int, Meta(ge=1, le=20, description="The lowest natural attack roll that sets it off.")] = 18
    damage: Annotated[Notation, Meta(description="The bonus damage.")] = "1d6"


class MountSheet(Saves, frozen=True, kw_only=True):
    beast: Annotated[Name, Meta(description="Its kind, for the skill of breaking it.")] = "horse"
    speed: Speed = 60
    morale: Annotated[int, Meta(ge=-20, le=20, description="Added on the Mount Morale Table.")] = 0
    ac: Armour = 12
    breath: Annotated[Score, Meta(description="Save v. breath.")] = USUAL_SAVES["breath"]
    charge: Annotated[MountAttack | None, Meta(description="Its attack after moving.")] = MountAttack()
    static: Annotated[MountAttack | None, Meta(description="Its attack at a stand.")] = MountAttack(damage="1d4")
    war_trained: Annotated[bool, Meta(description="Goes into combat without a CHA test.")] = True
    broken: Annotated[bool, Meta(description="If false, it must be broken before it is ridden.")] = True
    stirrups: Annotated[bool, Meta(description="Its rider shoots without Disadvantage.")] = False
    barding: Annotated[Literal["none", "light", "heavy"], Meta(description="Adds 1 or 2 to its morale.")] = "none"
    imposing: Annotated[bool, Meta(description="Its barding weakens the morale of foes.")] = False
    very_big: VeryBig = False
    doubles_lance: Annotated[bool, Meta(description="Lances deal double damage from it.")] = False
    mauls: Annotated[bool, Meta(description="The sixes of its attacks explode.")] = False
    flaming_hooves: Annotated[bool, Meta(description="Its attacks deal 1 more, as fire.")] = False
    heals: Annotated[bool, Meta(description="Can heal or cure once a day.")] = False
    dread: Annotated[
        Literal["lawful", "chaotic", "all"] | None, Meta(description="Which foes test morale on seeing it.")
    ] = None
    vehicle: Annotated[
        Literal["chariot", "howdah", "wagon"] | None, Meta(description="What its riders stand in. It needs a driver.")
    ] = None
    seats: Annotated[int, Meta(ge=1, le=7, description="How many it carries, with the driver.")] = 1
    scythes: Annotated[bool, Meta(description="A chariot's war scythes.")] = False
    tusk_swords: Annotated[bool, Meta(description="A war elephant's tusk swords.")] = False
    siege_weapon: Annotated[Weapon | None, Meta(description="For the passengers of a howdah of 7 seats.")] = None

    def __post_init__(self) -> None:
        fewest, most = SEATS[self.vehicle]
        if not fewest <= self.seats <= most:
            allowed = f"a {self.vehicle} has {fewest} to {most}" if self.vehicle else "only a vehicle has more than 1"
            raise ValueError(f"seats: {allowed}, not {self.seats}")
        if self.vehicle and self.barding != "none":
            raise ValueError("a vehicle's morale already includes its barding: leave barding out")
        if self.imposing and not self.vehicle and self.barding == "none":
            raise ValueError("only barding can be imposing: set barding to light or heavy")
        if self.scythes and self.vehicle != "chariot":
            raise ValueError("only a chariot takes scythes")
        if self.tusk_swords and self.vehicle != "howdah":
            raise ValueError("only a war elephant takes tusk_swords")
        if self.siege_weapon and (self.vehicle, self.seats) != ("howdah", most):
            raise ValueError("only a howdah of 7 seats carries a siege_weapon")


class OsrOptions(Options, frozen=True, kw_only=True):
    morale: Annotated[Morale, Meta(description="The morale score of a GM's combatant whose sheet gives none.")] = 8
    two_passes: Annotated[bool, Meta(description="Someone who has passed two morale tests takes no more.")] = False
    imposing_penalty: Annotated[int, Meta(ge=0, le=12, description="What imposing barding takes off morale.")] = 1
    commotion: Annotated[
        int, Meta(ge=0, le=20, description="The Judge's penalty on the Mount Morale Table, for noise or magic.")
    ] = 0
    missed_lance: Annotated[Literal["dropped", "broken"], Meta(description="What a miss does to a lance.")] = "dropped"
    jump_height: Annotated[
        int, Meta(ge=0, le=100, description="The highest obstacle, in feet, that can be jumped or climbed.")
    ] = 5
    jump_width: Annotated[int, Meta(ge=0, le=100, description="The widest such obstacle, in feet.")] = 10
    safe_distance: Annotated[
        int, Meta(ge=5, le=100_000, description="How many feet a mount flees before it feels safe.")
    ] = 1200
