"""Polearms, and pulling a rider down."""

from destrier_engine.rules import Modifier, Needless, Person, Refusal, advantage, disadvantage
from . import enemy_morale, turns
from .book import Anyone, Field, Fighter, book
from .commands import SetPolearm
from .sheet import Weapon

POLEARM_UNTRAINED = book.rule(
    "osr.polearm-untrained",
    "Polearm as a spear",
    "Without proficiency, a polearm is only a spear.",
    reading="It deals a spear's d6, cannot be set, and unhorses as any other weapon does.",
    says={"damage:rolled": "{subject} uses the polearm as a spear"},
    steps=["damage"],
    counts_as={"damage": ("osr.attack", "damage")},
)


def is_polearm(actor: Fighter, weapon: Weapon) -> bool:
    return weapon.kind == "polearm" and "polearm" in actor.sheet.proficient


def is_only_a_spear(actor: Fighter, weapon: Weapon) -> bool:
    return weapon.kind == "polearm" and not is_polearm(actor, weapon)


AIMS = {"unhorse": "{subject} aims to bring the rider down", "strike": "{subject} aims to wound"}
"""The choices of someone who gets a free blow at a rider with a polearm."""

SET_POLEARM = book.rule(
    "osr.set-polearm",
    "Set polearm",
    "A polearm that is set to take a charge has no Disadvantage against a moving rider.",
    reading="Setting it takes an action, on foot. Its bearer is then `braced` until he moves. Once a round he "
    "strikes for free as a rider comes into its reach, and chooses whether to try to `unhorse` him. A hit ends the "
    "rider's move.",
    says={
        **AIMS,
        "critical_success": "{against} runs onto {subject}'s polearm, a critical hit",
        "success": "{against} runs onto {subject}'s polearm",
        "failure": "{subject}'s set polearm misses {against}",
        "critical_failure": "{subject}'s set polearm misses {against} badly",
    },
    steps=[""],
    choices=list(AIMS),
    counts_as={"": ("osr.attack", "")},
)


def set_polearm(table: Field, actor: Fighter, command: SetPolearm) -> None:
    if not any(weapon.kind == "polearm" for weapon in actor.sheet.weapons):
        raise Refusal(SET_POLEARM, f"{actor.name} has no polearm to set.")
    if "polearm" not in actor.sheet.proficient:
        raise Refusal(POLEARM_UNTRAINED, f"{actor.name} can use a polearm only as a spear, and cannot set it.")
    if actor.mount:
        raise Refusal(SET_POLEARM, f"A polearm is set on the ground: {actor.name} must dismount first.")
    if actor.has("braced"):
        raise Needless(SET_POLEARM, f"{actor.name}'s polearm is already set.")
    enemy_morale.check_not_routed(table, actor)
    turns.spend_action(table, actor)
    table.gain(actor, "braced", SET_POLEARM)


def is_set(actor: Fighter, weapon: Weapon) -> bool:
    return actor.has("braced") and not actor.mount and is_polearm(actor, weapon)


def unset(table: Field, actor: Fighter) -> None:
    table.lose(actor, "braced", SET_POLEARM)


UNHORSE = book.rule(
    "osr.unhorse",
    "Unhorsing",
    "Someone with a polearm may declare that he attacks to dismount a rider. A hit forces the test to keep the seat.",
    reading="The hit also does its damage.",
    says={"hooked": "{subject} hooks {against}"},
)
UNHORSE_IMPROVISED = book.rule(
    "osr.unhorse-improvised",
    "Unhorsing without a polearm",
    "Any other weapon tries it at Disadvantage, and the rider tests with Advantage.",
    reading="That Disadvantage does not stack with the one against a moving rider.",
)


def check_can_unhorse(target: Anyone) -> None:
    if not (isinstance(target, Person) and target.mount):
        raise Refusal(UNHORSE, f"{target.name} is not riding anything: leave unhorse out.", field="unhorse")


def attack_edges(actor: Fighter, weapon: Weapon) -> list[Modifier]:
    return [] if is_polearm(actor, weapon) else [disadvantage(UNHORSE_IMPROVISED)]


def seat_edges(table: Field, actor: Fighter, rider: Anyone, weapon: Weapon) -> list[Modifier]:
    if not is_polearm(actor, weapon):
        return [advantage(UNHORSE_IMPROVISED)]
    table.judge(UNHORSE, actor, "hooked", against=rider)
    return []
