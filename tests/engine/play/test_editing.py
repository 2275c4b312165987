"""What follows when the GM edits, adds, places and reveals."""

import json

from destrier_engine.encounter import Encounter
from tests.support.cast import horse, knight, orc


def told(fight, seat="gm"):
    return next(fight.encounter.log(seat, after=fight.encounter.seq - 1, text=True))["text"]


def test_an_edit_is_told_with_what_changed_and_life_follows_hit_points(fight):
    fight.given("osr", knight(), orc()).when("edit", target="orc", set={"hp": 0}, dice=None)
    assert "hit points to 0" in told(fight) and "dead" in told(fight) and "dead" in fight["orc"].conditions
    assert "to 0" not in told(fight, "ana")
    fight.when("edit", target="orc", set={"hp": 4}, dice=None)
    assert "no longer dead" in told(fight) and fight["orc"].conditions == ()
    assert "AC to 15" in told(fight.when("edit", target="orc", set={"sheet": {"ac": 15}}))


def test_an_edit_that_leaves_life_and_hit_points_at_odds_says_so(fight):
    fight.given("osr", knight(), orc(conditions=["dead"]))
    assert told(fight.when("edit", target="orc", set={"hp": 4})).endswith("Orc is still dead.")
    assert "still" not in told(fight.when("edit", target="orc", set={"hp": 5}))
    fight.when("edit", target="orc", set={"hp": 0}, dice=None).when("edit", target="orc", set={"conditions": []})
    assert told(fight).endswith("Orc is in the fight with 0 hit points.") and "0" not in told(fight, "ana")


def test_an_edit_of_the_terrain_is_told_with_what_changed(fight):
    walls = [{"id": f"w{x}", "points": [[x, 5], [x, 6]]} for x in range(6)]
    gate = {"name": "Gate", "kind": "door", "points": [[8, 5], [8, 6]]}
    fight.given("osr", knight(), orc()).when("edit_terrain", walls=walls[-1:])
    fight.when("edit_terrain", walls=[*walls[:2], gate], areas=[{"kind": "rough", "cells": [[9, 9]]}])
    assert told(fight) == "The GM changes the terrain: draws Gate, 2 walls and 1 rough area."
    fight.when("edit_terrain", walls=[wall | {"name": wall["id"]} for wall in walls], remove=["gate"])
    assert told(fight) == "The GM changes the terrain: draws 6 walls, and erases 1 feature."
    fight.when("edit_terrain", walls=[wall | {"name": "Fence"} for wall in walls[:2]])
    assert told(fight) == "The GM changes the terrain: draws 2 walls."


def test_a_mount_follows_its_rider_in_side_and_visibility(fight):
    fight.given("osr", knight(), orc(at=[5, 5]), horse(rider="orc"), {"id": "stray", "preset": "pony", "at": [0, 1]})
    fight.when("edit", target="orc", set={"side": "party", "player": "ben"})
    assert (fight["storm"].side, fight["storm"].visibility) == ("party", "open")
    fight.when("mount", actor="aldric", mount="stray", dice=None)
    assert (fight["stray"].side, fight["stray"].visibility) == ("party", "open")


def test_add_takes_riders_with_their_mounts_numbers_a_namesake_and_stacks_nobody(fight):
    fight.given("osr", knight())
    goblin = {"name": "Goblin", "at": [0, 0], "initiative": 1}
    fight.when("add", combatant=goblin).when("add", combatant=goblin, mount={"preset": "pony"})
    assert (fight["goblin-2"].name, fight["goblin-2"].riding) == ("Goblin 2", "pony")
    fight.when("add", combatant=goblin | {"name": "Orc", "count": 3}, mount={"preset": "courser"})
    assert [fight[f"orc-{n}"].riding for n in (1, 2, 3)] == ["courser-1", "courser-2", "courser-3"]
    cells = [facts.at for facts in fight.state.combatants.values() if not facts.riding]
    assert len(set(cells)) == len(cells) == 6


def test_place_and_reveal_stack_two_only_by_force(fight):
    fight.given("osr", knight(), orc(), orc("lurker", at=[0, 0], visibility="hidden"))
    assert "Sir Aldric" in fight.refused("place", target="orc", at=[0, 0]).detail
    assert fight.when("reveal", targets=["lurker"])["lurker"].at not in ((0, 0), (1, 0))
    assert fight.when("place", target="orc", at=[0, 0], force=True)["orc"].at == (0, 0)


def test_data_is_handed_back_untouched_and_shown_as_the_sheet_is(fight):
    data = {"Token ID": " 7 ", "scale": 1.5, "tags": [None, "é"]}
    shown = fight.given("osr", knight(data=data), orc(data=data)).encounter.view("ana")["combatants"]
    assert shown["aldric"]["data"] == data and "data" not in shown["orc"]
    assert fight.refused("edit", target="orc", set={"data": "x" * 5000}).code == "too_large"


def test_a_command_takes_a_ref_wherever_it_takes_an_id(fight):
    cast = knight(ref="Token.a"), horse(rider="Token.a"), orc(ref=17), orc("twin", at=[5, 5], count=2, ref="both")
    fight.given("osr", *cast, orc("lurker", at=[7, 7], visibility="hidden", ref="unseen"))
    assert fight.encounter.actions("ana", "Token.a") and fight.encounter.reach("Token.a", "ana")
    fight.when("attack", actor="Token.a", target=17, weapon="sword", by="ana", dice=[1])
    assert (fight.rulings()[0].subject, fight.rulings()[0].against) == ("aldric", "orc")
    bonus = {"value": 3, "reason": "high ground", "subject": "17"}
    fight.when("attack", actor="17", target="Token.a", modifiers=[bonus], force=True, dice=[2])
    assert fight.modifiers("osr.attack")["osr.gm"] == 3
    assert "both have the ref" in fight.refused("remove", target="both").detail
    unseen, unknown = (fight.refused("move", actor=ref, to=[3, 3], by="ana").detail for ref in ("unseen", "nobody"))
    assert unseen.replace("unseen", "nobody") == unknown


def test_null_strikes_an_entry_out_of_a_sheet():
    sheet = {"armour_at": {"hands": {"dr": 3}, "feet": {"dr": 2}}}
    made = Encounter({"ruleset": "gurps", "combatants": [{"id": "a", "at": [0, 0], "sheet": sheet}]})
    made.send({"type": "edit", "target": "a", "set": {"sheet": {"armour_at": {"hands": None}}}})
    assert list(made.view()["combatants"]["a"]["sheet"]["armour_at"]) == ["feet"]


def test_a_fight_that_is_read_from_its_log_shows_the_same_bytes_as_the_live_one(fight):
    unsorted = {"marks": {"moves": 1, "acted": True}, "data": {"z": 1, "a": 2}}
    fight.given("osr", knight(), orc(**unsorted)).when("edit", target="aldric", set=unsorted)
    assert json.dumps(fight.encounter.view()) == json.dumps(Encounter.load(fight.encounter.export()).view())
