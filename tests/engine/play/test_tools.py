"""What the GM, or a tabletop that keeps control, can send."""

import pytest

from destrier_engine.encounter import Encounter
from destrier_engine.errors import Malformed
from destrier_events.combat import Dropped, Played
from tests.support.cast import SWORD, horse, knight, orc, scenario, squire


def test_count_makes_numbered_copies_on_cells_of_their_own_and_pairs_them_with_mounts(fight):
    fight.given(
        "osr", knight(), orc(count=20, at=[9, 0], ref=7), {"id": "wolf", "preset": "wolf", "rider": "orc", "count": 20}
    )
    orcs = [fight[f"orc-{number}"] for number in range(1, 21)]
    assert len({orc.at for orc in orcs}) == 20
    assert (orcs[19].name, orcs[19].riding, orcs[19].ref) == ("Orc 20", "wolf-20", 7)
    assert "orc-22" in fight.when("add", combatant=orc(count=2, at=[30, 0])).state.combatants


def test_twenty_orcs_take_one_command_a_round_and_one_undo(fight):
    fight.given("osr", knight(hp=900), orc(count=20, at=[6, 0])).when("end_turn", actor="aldric")
    before = fight.state
    fight.when("auto", side="raiders", dice=None)
    assert (fight.state.round, fight.state.turn) == (2, "aldric")
    assert fight.rulings("osr.attack") and all(fight[f"orc-{number}"].acted == 1 for number in range(1, 21))
    assert fight.when("undo").state == before


def test_auto_waits_for_their_turn_unless_it_is_forced(fight):
    fight.given("osr", knight(), orc(at=[40, 0]), squire())
    assert fight.refused("auto", side="raiders").code == "not_your_turn"
    fight.when("auto", side="raiders", force=True)
    assert (fight["orc"].acted, fight.state.turn) == (1, "aldric")


def test_a_batch_is_one_action(fight):
    before = fight.given("osr", knight(), orc(at=[3, 0])).state
    plays = [{"type": "move", "actor": "aldric", "toward": "orc"}, {"type": "attack", **SWORD}]
    assert fight.when("batch", commands=plays, dice=[15, 4])["orc"].hp == 5
    assert fight.when("undo").state == before


def test_a_batch_that_no_dice_could_save_is_refused_whole_and_rolls_nothing(fight):
    fight.given("osr", knight(), orc())
    refusal = fight.refused("batch", commands=[{"type": "attack", **SWORD}, {"type": "end_turn", "actor": "orc"}])
    assert refusal.detail.startswith("Command 2 of the batch (end_turn): It is not Orc's turn")


def test_a_batch_that_its_own_dice_spoil_lands_so_that_nobody_can_fish_for_dice(fight):
    fight.given("osr", knight(), orc(hp=2))
    plays = [{"type": "attack", **SWORD}, {"type": "attack", "actor": "orc", "target": "aldric", "force": True}]
    fight.when("batch", commands=plays, dice=[15, 4])
    assert [type(event) for event in fight.events if isinstance(event, Played | Dropped)] == [Played, Dropped]
    assert fight["orc"].conditions == ("dead",)


def test_the_gms_modifier_is_for_the_first_roll_and_what_it_names_must_exist(fight):
    fight.given("osr", knight(), orc(hp=50))
    fight.when("attack", **SWORD, modifiers=[{"value": 3, "reason": "sun"}], dice=[10, 4])
    hit, damage = fight.rulings()
    assert (hit.total, hit.modifiers[0].reason, damage.total) == (13, "sun", 4)
    misspelt = [{"value": 1, "reason": "x", "rule": "osr.atack"}]
    assert "did you mean 'osr.attack'" in fight.refused("attack", **SWORD, modifiers=misspelt).detail
    misspelt = [{"value": 1, "reason": "x", "subject": "aldrc"}]
    assert "did you mean 'aldric'" in fight.refused("attack", **SWORD, modifiers=misspelt).detail


@pytest.mark.parametrize(
    ("names", "totals"),
    [
        ({}, [15, 4, 13, 4]),
        ({"rule": "osr.attack"}, [15, 4, 15, 4]),
        ({"subject": "aldric"}, [15, 4, 15, 4]),
        ({"step": "damage"}, [13, 6, 13, 6]),
        ({"subject": "orc"}, [13, 4, 13, 4]),
    ],
)
def test_a_modifier_for_attacks_does_not_reach_their_damage(fight, names, totals):
    twice, blessed = [{"type": "attack", **SWORD}] * 2, [{"value": 2, "reason": "blessed", **names}]
    fight.given("osr", knight(), orc(hp=50))
    fight.when("batch", commands=twice, force=True, modifiers=blessed, dice=[13, 4, 13, 4])
    assert [ruling.total for ruling in fight.rulings()] == totals


@pytest.mark.parametrize("outcome", ["critical", "hit"])
def test_a_natural_20_that_the_tabletop_resolved_has_every_mounted_consequence(fight, outcome):
    fight.given("osr", knight(), horse(), orc())
    result = {"outcome": outcome, "natural": 20, "damage": 3}
    assert fight.refused("attack", **SWORD, result=result | {"natural": 55}).field == "result.natural"
    fight.when("attack", actor="orc", target="aldric", force=True, result=result, dice=[14, 2, 3, 3])
    assert [ruling.roll is None for ruling in fight.rulings()] == [True, True, False, False, False]
    assert (fight["aldric"].hp, fight.pair("storm")) == (9, "fled")


def test_place_moves_the_whole_pair_and_is_not_movement(fight):
    fight.given("osr", knight(), horse(), orc()).when("place", target="aldric", at=[5, 5])
    assert (fight["aldric"].at, fight["storm"].at, fight["storm"].marks, fight["aldric"].marks) == (
        (5, 5),
        (5, 5),
        {},
        {},
    )


def test_removing_a_mount_puts_its_rider_on_foot_and_removing_a_rider_frees_the_mount(fight):
    fight.given("osr", knight(), horse(), orc()).when("remove", target="storm")
    assert (fight["aldric"].riding, fight.state.pairs) == (None, {})
    fight.when("undo").when("remove", target="aldric")
    assert (fight.pair("storm"), fight.state.pairs["storm"].rider) == ("dismounted", None)


def test_edit_merges_into_the_sheet_and_names_a_wrong_field(fight):
    fight.given("osr", knight(), orc()).when("edit", target="aldric", set={"sheet": {"ac": 18}, "hp": 3})
    aldric = fight.encounter.view()["combatants"]["aldric"]
    assert (aldric["sheet"]["ac"], aldric["sheet"]["str"], aldric["hp"], aldric["max_hp"]) == (18, 13, 3, 14)
    assert fight.refused("edit", target="aldric", set={"sheet": {"helmt": True}}).field == "set.sheet.helmt"
    assert fight.refused("edit", target="aldric", set={"hp": 15}).field == "set.hp"


def test_a_hidden_combatant_is_outside_the_fight_until_it_acts(fight):
    fight.given("osr", knight(), orc(visibility="hidden"))
    assert fight.state.order == ("aldric",)
    assert "reveal it first" in fight.refused("attack", **SWORD).detail
    fight.when("attack", actor="orc", target="aldric", dice=[2])
    assert (fight["orc"].visibility, fight.state.order) == ("masked", ("aldric", "orc"))


@pytest.mark.parametrize(
    ("combatants", "field", "cause"),
    [
        ([orc(), orc()], "combatants[1].id", "already a combatant"),
        ([orc(at=None)], "combatants[0].at", "needs a cell"),
        ([knight(), horse(rider="aldirc")], "combatants[1].rider", "did you mean 'aldric'"),
        ([knight(), horse(), horse(id="other")], "combatants[2].rider", "already rides"),
        ([knight(), orc(), horse(passengers=["orc"])], "combatants[2].passengers", "seats 1"),
        ([knight(visibility="hidden"), horse(visibility="open")], "combatants[1].visibility", "hidden together"),
        ([knight(player="..")], "combatants[0].player", "an address"),
        ([knight(player="GM")], "combatants[0].player", "cannot be 'gm'"),
        ([orc(count=500), knight()], "combatants", "at most 500"),
    ],
)
def test_a_scenario_that_cannot_be_is_refused_at_its_place(combatants, field, cause):
    with pytest.raises(Malformed) as caught:
        Encounter(scenario(*combatants), seed=1)
    assert caught.value.field == field and cause in caught.value.detail


def test_a_side_or_a_player_is_the_same_however_it_is_spelt(fight):
    fight.given("osr", knight(), orc(), orc("troll", side=" RAIDERS", player="Ana", at=[5, 5]))
    assert (fight["troll"].side, fight["troll"].player) == ("raiders", "ana")
    assert fight.when("edit", target="troll", set={"side": "Party"})["troll"].side == "party"


def test_a_modifier_to_hit_does_not_pass_to_the_damage_of_a_reported_hit(fight):
    blessed = [{"value": 3, "reason": "blessed", "rule": "osr.attack"}]
    fight.given("osr", knight(), orc()).when("attack", **SWORD, result={"outcome": "hit"}, modifiers=blessed, dice=[4])
    assert fight["orc"].hp == 5 and not any(ruling.modifiers for ruling in fight.rulings())


def test_a_newcomer_who_gives_way_faces_the_other_side_from_where_he_ends(fight):
    fight.given("harnmaster", {"id": "ana", "side": "party", "at": [0, 0], "initiative": 1})
    fight.when("add", combatants=[{"id": id, "near": [0, 0], "initiative": 0} for id in "abcd"])
    facings = {facts.at: facts.facing for facts in fight.state.combatants.values() if facts.id != "ana"}
    assert facings == {(0, -1): "south", (-1, 0): "east", (1, 0): "west", (0, 1): "north"}
