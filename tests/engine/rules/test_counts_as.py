"""A modifier that names a roll, such as the attack, reaches it under whichever rule it is made."""

from dataclasses import replace

import pytest

from destrier_engine import registry
from destrier_engine.rules import Book
from tests.engine.rulesets.alacrity import cast as alacrity
from tests.engine.rulesets.gurps import cast as gurps
from tests.engine.rulesets.harnmaster import cast as harn
from tests.engine.rulesets.jaern import cast as jaern
from tests.engine.rulesets.osr import cast as osr

LANCER = [osr.knight(weapons=["lance"]), osr.steed(), osr.orc(), osr.orc("second", (2, 0))]
PIKE = osr.orc(at=(5, 0), weapons=["polearm"]) | {"conditions": ["braced"]}
WAVERER = [osr.knight(), osr.steed(), osr.orc(morale=7)]
CHAIN = {"type": "attack", "actor": "knight", "target": "orc", "chain": ["second"]}
PAST = {"type": "move", "actor": "knight", "path": [[x, 0] for x in range(1, 5)]}
BLOW = {"type": "attack", "actor": "knight", "target": "orc"}
WHEEL = {"type": "move", "actor": "knight", "to": [1, 1]}
RIDER, FOE = [gurps.bob(st=12, weapons=["lance"]), gurps.horse()], gurps.foe((2, 0), hp=99)
THRUST = {"type": "attack", "actor": "bob", "target": "foe"}
KICK = THRUST | {"type": "horse_attack"}
KNIGHT = [alacrity.knight(), alacrity.horse(), alacrity.soldier()]
HOOVES = {"type": "attack", "actor": "knight", "target": "soldier", "weapon": "kick"}
GRAPPLERS, GRAPPLE = [jaern.ana(), jaern.bo()], {"actor": "ana", "target": "bo"}
HORSEMAN = [*harn.pair(), harn.foot("peasant", (0, 1), orders=harn.DODGES)]
HOOF = {"type": "mount_attack", "actor": "knight", "target": "peasant"}
ROUTED = [harn.hero(leader=True), harn.foot("levy", (3, 0), side="party", conditions=["routed"])]
RALLY = {"type": "batch", "commands": [{"type": "end_round"}, {"type": "rally", "actor": "hero"}]}
CASES = {
    "osr.lance-chain": ("osr.attack", None, "knight", LANCER, CHAIN, [12, 1, 1, 2]),
    "osr.ride-through": ("osr.attack", None, "orc", [osr.knight(), osr.steed(), osr.orc(at=(3, 0))], PAST, [2, 2]),
    "osr.set-polearm": ("osr.attack", None, "orc", [osr.knight(), osr.steed(), PIKE], PAST, [2]),
    "osr.lance": ("osr.attack", "damage", "knight", LANCER[:3], BLOW, [12, 1, 1]),
    "osr.polearm-untrained": (
        *("osr.attack", "damage", "knight"),
        *([osr.knight(weapons=["polearm"], proficient=[]), osr.orc()], BLOW, [12, 1]),
    ),
    "osr.enemy-morale": ("osr.morale", None, "orc", WAVERER, {"type": "batch", "commands": [WHEEL, BLOW]}, None),
    "gurps.horse-attack": ("gurps.attack", None, "horse", [*RIDER, FOE], KICK, gurps.roll(14)),
    "gurps.lance": ("gurps.injury", "damage", "bob", [*RIDER, FOE], THRUST, [*gurps.roll(10, 15), 1]),
    "gurps.horse-dodge": (
        *("gurps.defence", "dodge", "horse", [*RIDER, FOE]),
        *({"type": "attack", "actor": "foe", "target": "horse", "force": True}, gurps.roll(10, 6)),
    ),
    "gurps.manoeuvre": (
        *("gurps.feint", "feint", "bob", [gurps.bob(), gurps.foe((1, 0))]),
        *(THRUST | {"all_out": "feint"}, gurps.roll(15, 15)),
    ),
    "alacrity.warhorse-attack": ("alacrity.attack", None, "horse", KNIGHT, HOOVES, [90]),
    "alacrity.overrun": (
        *("alacrity.command", None, "knight", KNIGHT),
        *({"type": "overrun", "actor": "knight", "target": "soldier"}, [90]),
    ),
    "alacrity.rear": (
        *("alacrity.keep-seat", None, "knight", KNIGHT),
        *({"type": "command_mount", "actor": "knight"}, [100, 20]),
    ),
    "harnmaster.charge-test": ("harnmaster.riding", None, "knight", HORSEMAN, HOOF, [harn.MF]),
    "harnmaster.mount-attack": (
        *("harnmaster.melee", "attack", "knight-horse", HORSEMAN),
        *(HOOF, [harn.MS, harn.MF, harn.MS]),
    ),
    "harnmaster.sudden-stop": (
        *("harnmaster.riding", None, "knight", [*harn.pair(), harn.foot("squire", (0, 9), side="party")]),
        *({"type": "charge", "actor": "knight"}, [harn.MS]),
    ),
    "harnmaster.rally": ("harnmaster.morale", None, "levy", ROUTED, RALLY, [harn.MS]),
    "jaern.hold": ("jaern.attack", None, "ana", GRAPPLERS, {"type": "hold", **GRAPPLE}, [2]),
    "jaern.throw": ("jaern.attack", None, "ana", GRAPPLERS, {"type": "throw", **GRAPPLE}, [2]),
}


def play(fight, combatants, command, dice, bearer, modifier, source):
    orders = {"alacrity.keep-seat": "athletics"} if combatants is KNIGHT else {}
    fight.given(modifier["rule"].partition(".")[0], combatants[0] | {"orders": orders}, *combatants[1:])
    fields = {field: value for field, value in command.items() if field != "type"}
    modifier = {"value": 1, "reason": "luck", **modifier}
    if source == "effect":
        fight.when("apply_effect", target=bearer, effect={"name": "Luck", "modifiers": [modifier]})
    else:
        fields["modifiers"] = [modifier]
    fight.when(command["type"], **fields, dice=dice)
    return [ruling.rule for ruling in fight.rulings() for term in ruling.modifiers if term.reason == "luck"]


@pytest.mark.parametrize("source", ["effect", "gm"])
@pytest.mark.parametrize("rule", CASES)
def test_a_modifier_reaches_a_roll_that_counts_as_the_one_that_it_names(fight, rule, source):
    named, step, bearer, *action = CASES[rule]
    assert play(fight, *action, bearer, {"rule": named, "step": step}, source).count(rule) == 1
    assert "No roll" not in list(fight.encounter.log(text=True))[-1]["text"]


@pytest.mark.parametrize("source", ["effect", "gm"])
@pytest.mark.parametrize(
    ("named", "reached"), [("osr.attack", ["osr.attack", "osr.lance-chain"]), ("osr.lance-chain", ["osr.lance-chain"])]
)
def test_it_reaches_neither_the_damage_nor_a_wider_rule(fight, source, named, reached):
    assert play(fight, LANCER, CHAIN, [12, 1, 1, 12, 1, 1], "knight", {"rule": named}, source) == reached


def test_a_roll_cannot_count_as_one_that_the_book_lacks():
    book = Book("osr")
    book.rule("osr.jab", "Jab", "A quick blow.", steps=[""], counts_as={"": ("osr.atack", "")})
    with pytest.raises(ValueError, match=r"osr\.atack"):
        replace(registry.ruleset("osr"), book=book)
