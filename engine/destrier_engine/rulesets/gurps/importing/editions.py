"""What carries over from the 4th edition to the 3rd: a human's attributes, skills, DR and damage do."""

from bisect import bisect_left

from destrier_engine.rules import Malformed
from destrier_engine.rules.importing import Node, Report, first_match
from . import armour, arms, beasts
from .character import Character

STRONGEST_HUMAN = 20
LOADS = (2, 4, 6, 12)
"""The most pounds for each point of ST, at each level of a person's encumbrance."""
EQUINES = "equine|equid|(?:war)?horse|pony|ponies|mule|donkey"
FIGHTING_TRAITS = (
    "pain threshold|extra attack|injury tolerance|hard to (?:kill|subdue)|enhanced (?:dodge|parry|block|time sense)|"
    "enhanced move(?!.*(?:ground|running))|regeneration|berserk|flight|one (?:arm|eye|hand)|blindness|lame|no legs|"
    "vulnerability|fragile|weapon master|trained by a master|heroic archer|ambidexterity|combat paralysis|luck|"
    "unkillable|supernatural durability|insubstantiality|invisibility|altered time rate|peripheral vision|360|"
    "constriction attack|animal empathy|frightens animals|perfect balance|catfall|terror|easy to kill|aquatic|"
    "no (?:brain|vitals|neck|head|eyes)|homogen(?:e)?ous|diffuse|unliving|extra arms|fearless(?:ness)?|unfazeable"
)


def carry(character: Character, report: Report) -> None:
    scores = {name: _score(node) for name, node in character.attributes.items()}
    if report.is_mount(by_its_build=beasts.is_rideable(character, scores)):
        beasts.carry(character, scores, report)
    else:
        _person(character, scores, report)
    report.leave_out("These traits", character.has(FIGHTING_TRAITS))
    report.leave_out("Give it `powers` for its spells, which", character.spells)
    if character.wounded:
        report.note("It is wounded in the file, and comes in unhurt: set hp if the wounds should stand.")


def _person(character: Character, scores: dict[str, int], report: Report) -> None:
    beast = beasts.is_beast(character, scores)
    if scores["st"] > STRONGEST_HUMAN and not (beast or report.kind):
        cause = f"4th-edition ST above {STRONGEST_HUMAN} is on another scale than these 3rd-edition rules"
        place = character.attributes["st"].path
        raise Malformed(place, f"{cause}: ask for the kind `person` to take it as it stands", code="other_edition")
    for name, node in character.attributes.items():
        report.take(name, scores[name], node.path)
    if scores["st"] > STRONGEST_HUMAN:
        report.note("Its ST is taken as it stands. It strikes as it should, but carries less than in the 4th edition.")
    _skills(character, scores["dx"], report)
    _burden(character, scores, report)
    _hit_points(character, scores, report)
    report.take("combat_reflexes", bool(character.has("^combat reflexes")), "its traits")
    arms.weapons(character, scores, report)
    armour.worn(character, report)
    armour.shield(character, scores["dx"], report)
    report.default("dodge", "Move, as the 3rd edition has it; the file's Dodge is on another scale")
    report.note("This is a 4th-edition sheet. HP, Dodge, Parry and Block follow the 3rd edition instead.")
    report.leave_out("These traits", character.has("enhanced move.*(?:ground|running)"))
    if beast:
        report.note("It fights on its own, with a human's hit locations. To ride it, ask for the kind `mount`.")


def _score(node: Node) -> int:
    """A mindless thing has IQ 0, and these rules begin at 1."""
    score = node.whole()
    if score is None or score < 0:
        raise node.fault("an attribute's score")
    return max(1, score)


def _hit_points(character: Character, scores: dict[str, int], report: Report) -> None:
    if bought := (character.hp or scores["st"]) - scores["st"]:
        report.take("hp", max(1, scores["ht"] + bought), f"HT, and the {bought:+} by which its HP differ from its ST")
    report.default("hp", "HT, as the 3rd edition has it; the file's HP follow ST")


def _skills(character: Character, dx: int, report: Report) -> None:
    if riding := _with_horses(character, "riding", report):
        report.copy("riding", riding)
    else:
        report.default("riding", "DX-5, for someone without the skill for horses", max(1, dx - 5))
    report.copy("animal_handling", _with_horses(character, "animal handling", report))
    report.copy("equestrian_acrobatics", character.skills.get("equestrian acrobatics", Node(None)))


def _with_horses(character: Character, skill: str, report: Report) -> Node:
    """The skill's best level with horses or their kin. A skill that names no beast is taken to be for them."""
    known = {name: level for name, level in character.skills.items() if name.partition(" (")[0] == skill}
    fitting = [name for name in known if name == skill or first_match(name, [(skill, EQUINES)])]
    best = max(fitting, key=lambda name: known[name].whole() or 0, default=None)
    if best:
        report.leave_out("A sheet has one such skill, so these", (name for name in known if name != best))
    else:
        advice = f"It has no {skill} for horses: set `{skill.replace(' ', '_')}` if his mount is another beast. These"
        report.leave_out(advice, (f"{name} {level.whole() or 0}" for name, level in known.items()))
    return known[best] if best else Node(None)


def _burden(character: Character, scores: dict[str, int], report: Report) -> None:
    gear = round(character.carried_weight)
    level = bisect_left([pounds * scores["st"] for pounds in LOADS], gear)
    report.take("encumbrance", level, f"{gear} lb of gear, on the 3rd edition's table")
    if character.body_weight:
        report.take("weight", min(round(character.body_weight) + gear, 100_000), f"its body and {gear} lb of gear")
    else:
        report.default("weight", "the file gives no readable body weight")
    move = character.basic_move.number()
    if move and int(move) != (scores["dx"] + scores["ht"]) // 4:
        report.take("move", max(1, int(move) - level), f"{character.basic_move.path}, less encumbrance")
    else:
        report.default("move", "worked out from DX, HT and encumbrance")
