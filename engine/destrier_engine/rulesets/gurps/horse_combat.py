"""A horse's own attacks."""

from destrier_engine.rules import Dice, Modifier, Person, Refusal, riding
from . import cover, facing, injury, manoeuvres, melee, rolls, spooking, swings, waiting
from .blows import ATTACK, Blow, strike
from .book import Anyone, Field, Fighter, Steed, book
from .commands import HorseAttack
from .sheet import Weapon

HORSE_ATTACK = book.rule(
    "gurps.horse-attack",
    "Horse attacks",
    "A bite does 2 crushing. A kick or a trample does 1d, or 1d+2 from a large horse, and 1 more with iron shoes.",
    reading="The horse rolls DX, once a turn, at a neighbour. It bites only to the front, and tramples only people on "
    "foot. The presets of ST 40 or more are large.",
    says={
        "kick:success": "{subject} lashes out at {against}",
        "bite:success": "{subject} snaps at {against}",
        "trample:success": "{subject} rears over {against}",
        "failure": "{subject} tries to {step} {against}, and misses",
        "damage:rolled": "{subject} rolls damage",
    },
    steps=["kick", "bite", "trample", "damage"],
    counts_as={**dict.fromkeys(["kick", "bite", "trample"], (ATTACK, "")), "damage": (injury.INJURY, "damage")},
)


def horse_attack(table: Field, actor: Fighter, command: HorseAttack) -> None:
    horse, target = riding.in_hand(actor, HORSE_ATTACK), table.target(command.target)
    check(table, actor, horse, target)
    if not table.forced:
        _check_means(table, horse, target, command)
    if not begin(table, actor, horse, target):
        return
    dice, shoes = damage(horse, command.attack)
    covered, behind = cover.penalty(table, horse, target)
    blow = Blow(
        attacker=horse,
        target=target,
        weapon=Weapon(name=command.attack, skill=horse.sheet.dx),
        to_hit=[spooking.bucking(target), rolls.shock(horse), injury.poor_sight(horse, missile=False), covered],
        cover=behind,
        dice=dice,
        to_damage=[shoes],
        strength_of=horse,
        rule=HORSE_ATTACK,
        step=command.attack,
        damage_rule=HORSE_ATTACK,
        adjustments=command.modifiers,
    )
    strike(table, blow)


def begin(table: Field, rider: Fighter, horse: Steed, target: Anyone) -> bool:
    """Spend the horse's attack, and let a waiting target strike first. Says whether the horse can still make it."""
    table.mark(rider, melee.HORSE_ATTACKED, True, melee.HORSE_ATTACKING)
    return waiting.gets_to_attack(table, rider, target) and horse.state == "mounted" and not horse.has("stunned")


def damage(horse: Steed, attack: str) -> tuple[Dice, Modifier]:
    if attack == "bite":
        return Dice(0, 6, 2), Modifier(HORSE_ATTACK, 0)
    return Dice(1, 6, 2 * horse.sheet.large), Modifier(HORSE_ATTACK, int(horse.sheet.shod), "iron shoes")


def check(table: Field, rider: Fighter, horse: Steed, target: Anyone) -> None:
    """Refuse unless the horse can make this turn's attack on the target."""
    manoeuvres.check_alert(table, rider)
    swings.check_target(table, rider, target)
    if table.forced:
        return
    if unfit := next(filter(horse.has, ("exhausted", "stunned", "prone", "helpless")), None):
        raise Refusal(HORSE_ATTACK, f"{horse.name} is {unfit}, and will not fight.")
    if table.budgeted and rider[melee.HORSE_ATTACKED]:
        raise Refusal(HORSE_ATTACK, f"{horse.name} has already attacked this turn.")
    if table.budgeted and rider[manoeuvres.MADE] in ("attack", "all_out_attack"):
        raise Refusal(melee.HORSE_ATTACKING, f"{rider.name} has already attacked: the horse's attack must come first.")
    if not table.within(horse, target):
        raise Refusal(HORSE_ATTACK, f"{target.name} is not beside {horse.name}: move toward the target first.")


def _check_means(table: Field, horse: Steed, target: Anyone, command: HorseAttack) -> None:
    if command.attack == "bite" and not facing.is_ahead(table, horse, target):
        raise Refusal(HORSE_ATTACK, f"{target.name} is not in front of {horse.name}: kick instead.", field="attack")
    if command.attack == "trample" and (not isinstance(target, Person) or target.mount):
        raise Refusal(HORSE_ATTACK, "A horse tramples only people on foot: kick instead.", field="attack")
