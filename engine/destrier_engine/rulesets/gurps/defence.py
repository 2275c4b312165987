"""The defence roll: which defences are open, the defender's choice, and the roll."""

from msgspec import Struct

from destrier_engine.rules import Cell, Going, Limit, Modifier, Mount, Person, Ruled
from . import charts, criticals, facing, injury, limbs, manoeuvres, melee, pace, prone, rolls, weapons
from .book import Anyone, Field, Fighter, book
from .charts import Location
from .commands import AllOutDefence, Arc
from .manoeuvres import ALL_OUT, MANOEUVRE
from .sheet import DamageType

DEFENCES = ("dodge", "parry", "block")
DEFENCE = book.rule(
    "gurps.defence",
    "Defence",
    "The defender picks Dodge (Move), Block (half Shield skill) or Parry (half weapon skill, or two thirds), adds PD "
    "and rolls 3d6 at or under it. Block and Parry work once a turn. Combat Reflexes give +1 and a stun or surprise "
    "-4. With no active defence, PD is rolled alone.",
    reading="Missiles cannot be parried, and a missile weapon cannot parry. Standing orders take the best defence, and "
    "spare a rider a Block when another is as good. Penalties never eat into PD. A shield blocks only if the "
    "weapon in hand leaves a sound arm for it, and gives no PD beside a two-handed one. The PD is that of the part "
    "aimed at, and the torso's if the dice are to say.",
    source="host game",
    says=rolls.plainly(
        {
            "dodge": "{subject} tries to dodge",
            "block": "{subject} raises a shield",
            "parry": "{subject} tries to parry",
            **{f"retreat_and_{name}": "{subject} gives ground, and tries to " + name for name in DEFENCES},
            "dodge:success": "{subject} dodges",
            "block:success": "{subject} blocks",
            "parry:success": "{subject} parries",
            "passive:success": "The blow glances off {subject}",
            "passive:failure": "{subject} has no defence but armour, and is hit",
            "failure": "{subject} fails to {step}",
        }
    ),
    steps=[*DEFENCES, "passive"],
    choices=[*DEFENCES, *(f"retreat_and_{name}" for name in DEFENCES)],
)
RIDER_DEFENCE = book.rule(
    "gurps.rider-defence",
    "Defending in the saddle",
    "A rider with Riding 12 or more defends as usual. Below that, his defences lose the difference.",
    reading="It comes off Dodge, Block and Parry. PD is unchanged.",
)
HORSE_DODGE = book.rule(
    "gurps.horse-dodge",
    "A horse's Dodge",
    "A horse's only defence is a Dodge of half its DX or half its Move, whichever is better.",
    reading="It rounds down. The Move is the one on its sheet, before any load. Barding adds its PD.",
    says=rolls.plainly({"success": "{subject} swerves clear", "failure": "{subject} fails to dodge"}),
    steps=["dodge"],
    counts_as={"dodge": (DEFENCE, "dodge")},
)
RETREAT = book.rule(
    "gurps.retreat",
    "Retreat",
    "Once a turn, a defender on his feet may step one hex away from an attacker in melee, for +3 to every active "
    "defence against that attacker until his own next turn.",
    reading="The 4th edition gives the +3 to Dodge, and +1 to most else; that the 3rd gives it to all is unverified. "
    "Nobody retreats while stunned, surprised or in the saddle, or into a hazard. Destrier picks the hex. Standing "
    "orders retreat only if they say so, on All-Out Defence, or from a horse that would ride him down.",
    source="host game",
)
ALL_OUT_DEFENCE = book.rule(
    "gurps.all-out-defence",
    "All-Out Defence",
    "Until his next turn, a fighter whose defence fails tries a different one against the same attack, and he may "
    "block twice and parry twice.",
    reading="It allows a step. We have not checked it against the 3rd edition.",
    source="host game",
    says={"on_guard": "{subject} gives the whole turn to defence"},
)
BLOCKED = book.mark("blocked", False, until="next_turn")
PARRIED = book.mark("parried", False, until="next_turn")
RETREATED = book.mark("retreated_from", "", until="next_turn")
ON_GUARD = book.mark("all_out_defence", False, until="next_turn")
USED_TWICE = book.mark("used_twice", tuple[str, ...](), until="next_turn")
_USED = {"block": BLOCKED, "parry": PARRIED}


class Threat(Struct, frozen=True):
    attacker: Anyone
    type: DamageType
    missile: bool
    feint: int = 0
    arc: Arc = "front"
    at: Location = "torso"
    crash: bool = False
    """It is a collision, which can only be dodged, and with no PD."""


def all_out_defence(table: Field, actor: Fighter, command: AllOutDefence) -> None:
    manoeuvres.check_open_to_riders(table, actor, "All-Out Defence")
    manoeuvres.take(table, actor, "all_out_defence")
    table.mark(actor, ON_GUARD, True, ALL_OUT_DEFENCE)
    table.judge(ALL_OUT_DEFENCE, actor, "on_guard")


def dodge(figure: Anyone) -> int:
    if isinstance(figure, Mount):
        return max(figure.sheet.dx, figure.sheet.move) // 2
    return pace.sound_move(figure) if figure.sheet.dodge is None else figure.sheet.dodge


def passive(defender: Anyone, threat: Threat) -> int:
    if threat.crash:
        return 0
    shield = _shield_pd(defender) if threat.arc in ("front", "shield-side") and isinstance(defender, Person) else 0
    return injury.protection(defender, threat.type, threat.at)[0] + shield


def _shield_pd(person: Fighter) -> int:
    pd = charts.SHIELD_PD[person.sheet.shield]
    return 0 if pd and (weapon := weapons.in_hand(person)) and weapon.hands == 2 else pd


def defend(table: Field, defender: Anyone, threat: Threat) -> Ruled | None:
    """Defend, and return the last roll, or None if there was no defence and no PD. Its `step` names the defence."""
    if not defender.able or defender[ALL_OUT] or threat.arc == "rear":
        pd = Modifier(DEFENCE, passive(defender, threat), "PD")
        if not pd.value:
            return None
        return rolls.roll(table, DEFENCE, defender, 0, [pd], step="passive", against=threat.attacker)
    if isinstance(defender, Mount):
        return _roll(table, HORSE_DODGE, defender, threat, "dodge", dodge(defender))
    scores = _open_defences(defender, threat)
    guard = _choose_and_roll(table, defender, threat, scores)
    del scores[guard.step]
    return (
        _choose_and_roll(table, defender, threat, scores) if guard.failed and defender[ON_GUARD] and scores else guard
    )


def _choose_and_roll(table: Field, person: Fighter, threat: Threat, scores: dict[str, int]) -> Ruled:
    best = max(scores, key=lambda name: scores[name] // (2 if name == "dodge" and pace.reeling(person) else 1))
    back = _way_back(table, person, threat)
    options = [*scores, *(f"retreat_and_{name}" for name in scores if back)]
    default = f"retreat_and_{best}" if back and (threat.crash or person[ON_GUARD]) else best
    choice = table.ask(DEFENCE, person, options, default=default, against=threat.attacker)
    name = choice.removeprefix("retreat_and_")
    if name != choice:
        table.mark(person, RETREATED, threat.attacker.id, RETREAT)
        if table.mapped and back[0]:
            table.shift(person, back[0], RETREAT, path=[back[0]], distance=1)
    if name in _USED and person[_USED[name]]:
        table.mark(person, USED_TWICE, (*person[USED_TWICE], name), ALL_OUT_DEFENCE)
    elif name in _USED:
        table.mark(person, _USED[name], True, DEFENCE)
    manoeuvres.lose_aim(table, person)
    return _roll(table, DEFENCE, person, threat, name, scores[name])


def _way_back(table: Field, person: Fighter, threat: Threat) -> list[Cell | None]:
    """The hex to retreat to, if he can retreat. On a trusted map it is the tabletop's to find."""
    if threat.missile or person.mount or person[RETREATED] or person.has("prone") or manoeuvres.dazed(person):
        return []
    at, foe, grid, ground = person.at, threat.attacker.cells, table.grid, table.ground
    if not table.mapped or at is None:
        return [None]
    nearest, going = min(foe, key=lambda cell: grid.crow_flies(at, cell)), Going(table, person)
    gap = grid.distance(at, nearest)
    for cell in sorted(grid.neighbours(at), key=lambda cell: -grid.crow_flies(cell, nearest))[:3]:
        risky = ground and any(area.kind == "hazard" for area in ground.areas_at(cell))
        if grid.distance(cell, nearest) > gap and not risky and going.can_shift(cell):
            return [cell]
    return []


def _open_defences(person: Fighter, threat: Threat) -> dict[str, int]:
    """The score of each defence that he may use. Of equally good ones, standing orders take the first."""
    sheet, weapon = person.sheet, weapons.in_hand(person)
    scores = {"dodge": dodge(person)}

    def unspent(name: str) -> bool:
        return not threat.crash and (not person[_USED[name]] or (person[ON_GUARD] and name not in person[USED_TWICE]))

    parries = unspent("parry") and not threat.missile and threat.arc != "shield-side"
    if parries and weapon and weapon.parry != "none" and weapon.kind != "ranged":
        skill = weapon.skill + limbs.off_hand(person)
        if weapons.is_ready(person, weapon) and weapons.can_wield(person, weapon):
            scores["parry"] = skill // 2 if weapon.parry == "half" else skill * 2 // 3
    if sheet.shield != "none" and unspent("block") and threat.arc != "weapon-side":
        arm_free = limbs.sound_arms(person) > (weapon.hands if weapon else 0)
        if arm_free and not limbs.useless(person, limbs.SHIELD_SIDE):
            scores["block"] = sheet.shield_skill // 2
    return scores


def _roll(table: Field, rule: str, defender: Anyone, threat: Threat, name: str, score: int) -> Ruled:
    pd = passive(defender, threat)
    modifiers = [Modifier(DEFENCE, pd, "PD"), *_modifiers(defender, threat, score, name)]
    floor = Limit(Modifier(DEFENCE, 0, "PD still counts in full"), least=pd)
    return rolls.roll(table, rule, defender, score, modifiers, step=name, against=threat.attacker, limit=floor)


def readiness(defender: Anyone, score: int, choice: str) -> list[Modifier]:
    """What bears on an active defence, whoever attacks."""
    halved, dazed = choice == "dodge" and pace.reeling(defender), manoeuvres.dazed(defender)
    modifiers = [
        Modifier(injury.INJURY, score // 2 - score if halved else 0, "3 hit points or fewer"),
        Modifier(DEFENCE, -4 * bool(dazed), dazed),
        prone.penalty(defender, -3),
        Modifier(criticals.CRITICAL_MISS, -2 * defender[criticals.OFF_BALANCE], "off balance"),
        Modifier(injury.INJURY, -4 * defender.has("blinded"), "blinded"),
    ]
    if isinstance(defender, Person):
        modifiers.append(Modifier(DEFENCE, int(defender.sheet.combat_reflexes), "Combat Reflexes"))
        modifiers.append(Modifier(RIDER_DEFENCE, min(0, defender.sheet.riding - 12) if defender.mount else 0))
    return modifiers


def _modifiers(defender: Anyone, threat: Threat, score: int, choice: str) -> list[Modifier]:
    return [
        Modifier(melee.HEIGHT, 0 if threat.missile else melee.above(defender, threat.attacker)),
        Modifier(MANOEUVRE, -threat.feint, "feint", of=rolls.secret_of(defender, threat.attacker)),
        Modifier(facing.FACING, -2 * (threat.arc != "front"), "from the side"),
        Modifier(RETREAT, 3 * (defender[RETREATED] == threat.attacker.id and not threat.missile)),
        *readiness(defender, score, choice),
    ]
