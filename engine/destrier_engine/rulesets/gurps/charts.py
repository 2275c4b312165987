"""The figures of the game: damage by ST, armour, hit locations, loads, weapons and horses."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from destrier_engine.rules import Dice, Preset
from .sheet import BROADSWORD, ArmourName, Basis, Encumbrance, MountSheet, Region, ShieldName, Weapon

_WEAK_THRUST = {5: -5, 6: -4, 7: -3, 8: -3, 9: -2, 10: -2}
_WEAK_SWING = {5: -5, 6: -4, 7: -3, 8: -2}
"""What is added to 1d, by ST."""
_MIGHTY_SWING = {27: 18, 29: 19, 31: 20, 33: 21, 35: 22, 37: 23, 39: 24, 45: 26, 50: 28, 55: 30, 60: 33, 65: 35, 70: 37}
_MIGHTY_SWING |= {75: 39, 80: 41, 85: 43, 90: 45, 95: 47, 100: 49}
"""The rung of `_ladder`, from each ST upward. Every full 10 beyond the last adds a die, which is four rungs."""


def _ladder(rung: int) -> Dice:
    """The damage that is so many rungs above 1d-1, on the ladder 1d-1, 1d, 1d+1, 1d+2, 2d-1."""
    return Dice(rung // 4 + 1, 6, rung % 4 - 1)


def thrust(st: int) -> Dice:
    if st > 10:
        return _ladder((st - 11) // 2)
    return Dice(1, 6, _WEAK_THRUST[st]) if st in _WEAK_THRUST else Dice(0, 6)


def swing(st: int) -> Dice:
    if rungs := [rung for least, rung in _MIGHTY_SWING.items() if st >= least]:
        return _ladder(rungs[-1] + 4 * (max(0, st - 100) // 10))
    if st > 8:
        return _ladder(st - 9)
    return Dice(1, 6, _WEAK_SWING[st]) if st in _WEAK_SWING else Dice(0, 6)


def damage_by_st(basis: Basis, st: int) -> Dice:
    return thrust(st) if basis == "thrust" else swing(st)


class Armour(Struct, frozen=True):
    pd: int
    dr: int
    metal: bool = False
    against_impaling: tuple[int, int] | None = None
    """Its PD and DR against a point, if they differ."""


ARMOUR: dict[ArmourName, Armour] = {
    "none": Armour(0, 0),
    "padded": Armour(1, 1),
    "light-leather": Armour(1, 1),
    "heavy-leather": Armour(2, 2),
    "chain": Armour(3, 4, metal=True, against_impaling=(1, 2)),
    "scale": Armour(3, 4, metal=True),
    "half-plate": Armour(4, 5, metal=True),
    "plate": Armour(4, 6, metal=True),
    "heavy-plate": Armour(4, 7, metal=True),
}
SKULL_DR = 2
"""The skull's own, under any armour."""
SHIELD_PD: dict[ShieldName, int] = {"none": 0, "buckler": 1, "small": 2, "medium": 3, "large": 4}

Location = Literal[
    "torso", "vitals", "head", "brain", "eye", "eye-slit", "weapon-arm", "shield-arm", "hand", "shield-hand",
    "near-leg", "far-leg", "foot",
]  # fmt: skip


class Part(Struct, frozen=True):
    region: Region
    to_hit: int
    height: Literal["high", "middle", "low"] = "middle"
    crippled_by: int | None = None
    """A limb is crippled by more than the hit points divided by this."""


PARTS: dict[Location, Part] = {
    "torso": Part("torso", 0),
    "vitals": Part("torso", -3),
    "head": Part("face", -5, "high"),
    "brain": Part("skull", -7, "high"),
    "eye": Part("eyes", -9, "high"),
    "eye-slit": Part("eyes", -10, "high"),
    "weapon-arm": Part("arms", -2, crippled_by=2),
    "shield-arm": Part("arms", -4, crippled_by=2),
    "hand": Part("hands", -4, crippled_by=3),
    "shield-hand": Part("hands", -8, crippled_by=3),
    "near-leg": Part("legs", -2, "low", 2),
    "far-leg": Part("legs", -2, "low", 2),
    "foot": Part("feet", -4, "low", 3),
}


def in_words(part: Location) -> str:
    return part.replace("-", " ")


RANDOM_PARTS: dict[int, Location] = {
    4: "brain",
    5: "head",
    6: "shield-arm",
    7: "hand",
    8: "weapon-arm",
    11: "torso",
    12: "far-leg",
    14: "near-leg",
    16: "foot",
    18: "vitals",
}
"""The part that a random blow strikes, by the highest 3d6 roll that gives it."""

LOADS: dict[Encumbrance, int] = {"none": 2, "light": 6, "medium": 10, "heavy": 15, "extra-heavy": 20}
"""The most pounds for each point of ST."""

RANGES = (2, 3, 4, 7, 10, 15, 20, 30, 45, 70, 100, 150, 200, 300, 450, 700, 1_000)
"""The most yards for a penalty of 0, -1, -2 and so on."""

PUNCH = Weapon(name="punch", basis="thrust", bonus=-2, hands=0, parry="none")
_WEAPONS = (
    BROADSWORD,
    Weapon(name="shortsword", type="cutting"),
    Weapon(name="sabre", type="cutting", parry="two-thirds"),
    Weapon(name="greatsword", bonus=3, type="cutting", hands=2, reach=2),
    Weapon(name="knife", basis="thrust", type="impaling"),
    Weapon(name="axe", bonus=2, type="cutting", ready=1),
    Weapon(name="mace", bonus=3, ready=1),
    Weapon(name="spear", basis="thrust", bonus=2, type="impaling"),
    Weapon(name="long-spear", basis="thrust", bonus=3, type="impaling", hands=2, reach=2),
    Weapon(name="halberd", bonus=5, type="cutting", hands=2, reach=3, ready=2),
    Weapon(name="quarterstaff", bonus=2, hands=2, reach=2, parry="two-thirds"),
    Weapon(name="lance", kind="lance", basis="thrust", bonus=3, type="impaling", reach=3, parry="none"),
    Weapon(name="tournament-lance", kind="lance", basis="thrust", bonus=3, reach=3, parry="none", snaps_above=15),
    *(
        Weapon(
            name=name,
            kind="ranged",
            basis="thrust",
            bonus=bonus,
            type="impaling",
            hands=2,
            reach=reach,
            parry="none",
            ready=ready,
            accuracy=accuracy,
        )
        for name, bonus, reach, ready, accuracy in (
            ("short-bow", 0, 150, 2, 1),
            ("bow", 1, 200, 2, 2),
            ("composite-bow", 3, 250, 2, 3),
            ("crossbow", 4, 250, 4, 4),
        )
    ),
)
WEAPONS = {weapon.name: weapon for weapon in _WEAPONS} | {"sword": replace(BROADSWORD, name="sword")}


def _animal(name: str, st: int, dx: int, ht: int, move: int, *, large: bool = False, note: str | None = None) -> Preset:
    return Preset(name, MountSheet(st=st, dx=dx, ht=ht, move=move, large=large), note=note)


PRESETS = {
    "donkey": _animal("Donkey", 25, 10, 13, 8),
    "small-mule": _animal("Small mule", 30, 10, 14, 8),
    "large-mule": _animal("Large mule", 40, 10, 14, 9, large=True),
    "pony": _animal("Pony", 30, 10, 13, 13),
    "racehorse": _animal("Racehorse", 32, 9, 13, 18, note="Its Move is derived."),
    "saddle-horse": _animal("Saddle horse", 35, 9, 14, 12),
    "cavalry-horse": _animal("Cavalry horse", 40, 9, 15, 16, large=True),
    "heavy-warhorse": _animal("Heavy warhorse", 50, 9, 16, 15, large=True, note="Its HT is derived."),
    "draft-horse": _animal("Draft horse", 60, 9, 16, 12, large=True),
    "camel": _animal("Camel", 40, 9, 15, 10, large=True),
}
