import pytest

from destrier_engine.encounter import Encounter
from destrier_engine.simulation import simulate
from tests.engine.rulesets.gurps.cast import bob, foe, horse, mark, next_turn, roll, speed


def test_a_bot_charges_with_its_lance_at_full_speed(fight):
    mark(fight.given("gurps", bob(st=12, weapons=["lance"]), horse(), foe((8, 0))), "horse", speed=8)
    fight.when("auto", actors=["bob"], dice=roll(13))
    assert (fight.ruling("gurps.attack").against, speed(fight)) == ("foe", 12)


def test_a_bot_aims_before_it_shoots(fight):
    fight.given("gurps", bob(weapons=["bow"]), foe((12, 0))).when("auto", actors=["bob"])
    assert fight.ruling("gurps.ranged").outcome == "aims"


def test_a_rider_is_offered_the_horses_attacks_and_only_what_is_legal(fight):
    kinds = {command["type"] for command in fight.given("gurps", bob(), horse(), foe()).offered()}
    assert kinds == {"attack", "horse_attack", "move", "dismount", "sheathe", "end_turn"}


def test_a_bot_does_not_gallop_at_a_foe_with_a_wall_behind_him(fight):
    lane = {"walls": [{"points": [[-9, -1], [30, -1], [30, 2], [-9, 2]]}]}
    fight.given("gurps", bob(st=12, weapons=["lance"]), horse(), foe((29, 0), hp=999)).when("set_terrain", terrain=lane)
    rules = set()
    for _ in range(8):
        rules |= {ruling.rule for ruling in fight.when("auto", actors=["bob"], dice=None).rulings()}
        if fight.state.turn == "foe":
            fight.when("end_turn", actor="foe", dice=None)
    assert "gurps.attack" in rules
    assert "gurps.hard-stop" not in rules


def jousters(width):
    def pair(id, at, facing):
        sheet = {"st": 12, "armour": "chain", "weapons": ["lance", "broadsword"]}
        return [{"id": id, "side": id, "at": at, "facing": facing, "sheet": sheet}, horse(id=f"{id}s-horse", rider=id)]

    cast = [*pair("ana", [3, width // 2 - 1], "east"), *pair("bo", [56, width // 2], "west")]
    return {"ruleset": "gurps", "terrain": {"size": [60, width]}, "combatants": cast}


@pytest.mark.parametrize("seed", range(6))
def test_bots_that_meet_in_a_lane_leave_each_other_room_to_pull_up(seed):
    encounter = Encounter(jousters(4), seed=seed)
    assert len(simulate(encounter)) < 2
    assert "hemmed_in" not in {event.get("outcome") for commit in encounter.log() for event in commit["events"]}


def test_in_a_wide_yard_they_still_meet_at_full_speed(fight):
    fight.given_scenario(jousters(20))
    while not fight.rulings("gurps.attack"):
        rider = fight.state.turn
        before = speed(fight, f"{rider}s-horse")
        fight.when("auto", actors=[rider], dice=None)
    assert (before, speed(fight, f"{rider}s-horse")) == (12, 12)


def test_a_bot_whose_horse_faces_a_wall_turns_it_round_and_stays_on(fight):
    corner = {"walls": [{"points": [[-2, -1], [2, -1], [2, 2], [-2, 2]]}]}
    fight.given("gurps", bob(), horse(), foe((-60, 0))).when("set_terrain", terrain=corner)
    for _ in range(6):
        fight.when("auto", actors=["bob"]).when("end_turn", actor="foe")
    assert (fight.pair("horse"), fight["bob"].at[0] < -3) == ("mounted", True)


def test_a_bot_on_foot_waits_for_a_charge(fight):
    mark(fight.given("gurps", bob(weapons=["long-spear"]), foe((9, 0)), horse(rider="foe")), "horse", speed=8)
    assert fight.when("auto", actors=["bob"], dice=()).rulings()[0].outcome == "waits"


def test_a_bot_in_shock_defends_itself_rather_than_flail(fight):
    next_turn(fight.given("gurps", bob(hp=30), foe()).when("damage", target="bob", amount=8))
    assert fight.when("auto", actors=["bob"]).ruling("gurps.all-out-defence").outcome == "on_guard"


def test_a_bot_with_an_empty_quiver_draws_its_sword(fight):
    fight.given("gurps", bob(weapons=[{"preset": "bow", "shots": 0}, "sword"]), foe((12, 0))).when(
        "auto", actors=["bob"]
    )
    assert fight["bob"].marks["in_hand"] == "sword"


@pytest.mark.parametrize("scenario", ["gurps-lances-at-the-ford", "gurps-steppe-ambush"])
def test_bots_fight_each_scenario_out_and_the_tale_shows_no_ids(scenario):
    for seed in range(3):
        encounter = Encounter({"scenario": scenario}, seed=seed)
        assert len(simulate(encounter)) < 2
        assert not [commit["text"] for commit in encounter.log(text=True) if "_" in commit["text"]]
