import pytest

from destrier_engine.errors import Malformed
from tests.engine.sheets.samples import content, converted, noted, sheet, weapons


def test_attributes_skills_dr_and_bought_hp_carry_over_but_dodge_does_not():
    combatant = converted("knight.gcs").combatant
    assert combatant["hp"] == 11 + (15 - 13)
    assert {key: value for key, value in combatant["sheet"].items() if key != "weapons"} == {
        "st": 13,
        "dx": 12,
        "iq": 10,
        "ht": 11,
        "riding": 14,
        "combat_reflexes": True,
        # 55 lb is over 4 x ST.
        "encumbrance": 2,
        "weight": 205,
        "armour": "chain",
        "dr": 5,
        "shield": "medium",
        "shield_skill": 13,
    }


def test_a_listed_weapon_has_our_figures_and_another_has_its_own_for_each_use():
    found = weapons("knight.gcs")
    assert list(found) == ["boar sword", "boar sword (thrust)", "lance"]
    assert found["lance"] == {"name": "lance", "preset": "lance", "skill": 15}
    swung = {"basis": "swing", "bonus": 1, "type": "cutting", "hands": 2, "reach": 2, "ready": 1, "skill": 14}
    assert swung.items() <= found["boar sword"].items()


@pytest.mark.parametrize(
    ("change", "riding"),
    [
        ({"skills.1.children.0.specialization": "@Specialty@"}, 14),
        ({"skills.1.children.0.specialization": "Mule"}, 14),
        ({"skills.1.children": []}, 12 - 5),
        ({"skills": []}, 12 - 5),
    ],
)
def test_riding_is_that_for_horses_or_else_the_default_from_dx(change, riding):
    assert sheet("knight.gcs", change)["riding"] == riding


def test_a_trait_in_a_disabled_group_does_not_count():
    assert sheet("knight.gcs", {"traits.0.disabled": True})["combat_reflexes"] is False


@pytest.mark.parametrize(
    ("name", "preset"),
    [("Juniper", "cavalry-horse"), ("Horse, War, Heavy", "heavy-warhorse"), ("Pit Pony", "pony"), ("Camel", "camel")],
)
def test_a_horse_maps_to_a_preset_and_none_of_its_numbers_come_along(name, preset):
    combatant = converted("mare.gcs", {"profile.name": name}).combatant
    assert combatant == {"name": name, "kind": "mount", "preset": preset, "sheet": {}}


def test_a_person_named_after_a_horse_stays_a_person():
    assert "preset" not in converted("knight.gcs", {"profile.name": "Cavalry Horse Archer"}).combatant


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("gurps-scout.json", {"system.hitlocationsV2": {}}, "hitlocationsV2: .*newer data model"),
        ("knight.gcs", {"attributes.0.calc.value": 21}, "another scale"),
        ("knight.gcs", {"attributes.0.calc": None}, "save it again"),
        ("knight.gcs", {"version": 6}, "newer"),
    ],
)
def test_what_has_no_3rd_edition_figures_is_refused_with_the_reason(name, change, cause):
    with pytest.raises(Malformed, match=cause):
        converted(name, change)


def test_a_foundry_actor_is_read_from_its_imported_figures():
    conversion = converted("gurps-scout.json")
    # 70 kg is 154 lb. The 24 lb of gear is over 2 x ST, which takes 1 from a bought-up Move of 7.
    expected = {"st": 11, "dx": 13, "riding": 13, "weight": 178, "encumbrance": 1, "move": 6, "armour": "heavy-leather"}
    assert expected.items() <= conversion.combatant["sheet"].items()
    assert any("wounded" in note for note in conversion.notes)
    assert any(note.startswith("pepper is left out") for note in conversion.notes)


def test_damage_by_st_is_taken_back_out_of_a_foundry_attack():
    found = weapons("gurps-scout.json")
    assert list(found) == ["cleaver", "mallet", "short bow"]
    assert (found["cleaver"]["basis"], found["cleaver"]["damage"]) == ("swing", "2d6-1")
    assert weapons("gurps-scout.json", {"system.melee.00001.damage": "1d+3 cut"})["cleaver"]["bonus"] == 2
    assert found["short bow"]["preset"] == "short-bow"


def test_an_attack_with_no_level_takes_the_best_of_what_it_may_be_rolled_against():
    assert weapons("gurps-scout.json")["mallet"]["skill"] == 14 - 1


def test_a_foundry_punch_with_a_blank_mode_is_a_thrust():
    punch = {"name": "Punch", "import": 15, "damage": "1d-1 cr", "mode": ""}
    found = weapons("gurps-scout.json", {"system.melee.00000": punch})["punch"]
    assert (found["basis"], found["bonus"], found["hands"]) == ("thrust", 0, 0)


def test_a_foundry_items_dr_adds_to_the_locations_that_it_names():
    places = {"0": {"where": "Torso", "import": 2}, "1": {"where": "Left Arm", "import": 0}}
    vest = {"name": "Mail", "type": "equipment", "system": {"bonuses": "DR+4 *Torso", "equipped": 1, "carried": 1}}
    found = sheet("gurps-scout.json", {"system.hitlocations": places, "items": [vest]})
    assert (found["armour"], found["dr"], found["armour_at"]) == ("chain", 6, {"arms": {"armour": "none"}})


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("Medium Shield, Light", "medium"),
        ("Large Shield, Light", "large"),
        ("Small Buckler", "small"),
        ("Light Shield", "buckler"),
        ("Kite Shield, Painted", "medium"),
    ],
)
def test_a_shields_size_comes_before_its_build(name, size):
    assert sheet("knight.gcs", {"equipment.2.description": name})["shield"] == size


def test_a_shield_is_known_by_its_bash_and_a_weapon_with_a_block_is_none():
    aegis = {"description": "Aegis", "equipped": True, "weapons": [{"usage": "Shield Bash", "block": "0"}]}
    aegis["features"] = [{"situation": "to Dodge, Parry & Block", "amount": 3}]
    found = sheet("knight.gcs", {"equipment.2": aegis, "equipment.1.weapons.0.block": "0"})
    assert found["shield"] == "large" and found["weapons"][0]["name"] == "boar sword"


def test_hide_and_armour_add_up_on_each_location():
    totals = {"torso": 6, "skull": 6, "arm": 6, "leg": 4, "eye": 0}
    jerkin = {"type": "dr_bonus", "locations": ["torso", "arm"], "amount": 2}
    changes = {
        "settings.body_type.locations": [{"id": id, "calc": {"dr": {"all": dr}}} for id, dr in totals.items()],
        "equipment.3": {"description": "Leather Jerkin", "equipped": True, "features": [jerkin]},
    }
    found, hide = sheet("knight.gcs", changes), {"armour": "none", "dr": 4}
    assert (found["armour"], found["dr"], found["armour_at"]) == ("heavy-leather", 6, {"skull": hide, "legs": hide})


@pytest.mark.parametrize(
    ("swing", "worked_out", "expected"),
    [
        ("2d-1", "2d cut", {}),
        ("2d-1", "2d+1 cut", {"bonus": 2}),
        ("2d-1", "3d+1 cut", {"damage": "3d6+1"}),
        ("1d+1", "1d+2 cut", {}),
    ],
    ids=["plain", "fine", "added dice", "another table of damage"],
)
def test_a_weapon_keeps_all_that_it_adds_to_a_swing(swing, worked_out, expected):
    blade = {"damage": {"type": "cut", "st": "sw", "base": "1"}, "calc": {"level": 14, "damage": worked_out}}
    changes = {"calc.swing": swing, "equipment.1": {"description": "Broadsword", "weapons": [blade]}}
    found = weapons("knight.gcs", changes)["broadsword"]
    assert found == {"name": "broadsword", "preset": "broadsword", "skill": 14, **expected}


def test_levelled_dice_and_trained_fists_are_taken_and_what_is_not_is_noted():
    spines = {"damage": {"type": "imp", "base_leveled": "1d"}, "calc": {"level": 12, "damage": "3d(2) imp"}}
    punch, bite = (
        {"usage": usage, "damage": {"type": "cr", "st": "thr", "base": "-1"}, "calc": {"level": level}}
        for usage, level in (("Punch", 15), ("Bite", 12))
    )
    traits = [
        {"name": "Natural Attacks", "weapons": [punch, bite]},
        {"name": "@Part@", "replacements": {"Part": "Spines"}, "levels": 3, "weapons": [spines]},
        {"name": "High Pain Threshold"},
    ]
    stored = [{"description": "Flail", "weapons": [punch]}]
    conversion = converted("knight.gcs", {"traits": traits, "spells": [{"name": "Ignite"}], "other_equipment": stored})
    found = {weapon["name"]: weapon for weapon in conversion.combatant["sheet"]["weapons"]}
    assert list(found) == ["boar sword", "boar sword (thrust)", "spines", "lance", "punch"]
    assert (found["spines"]["damage"], found["punch"]["skill"]) == ("3d6", 15)
    assert all(noted(conversion, words) for words in ("armour divisor (2)", "high pain threshold", "ignite", "flail"))


def test_a_replacement_names_the_beast_that_a_skill_is_for():
    boar = {"name": "Riding", "specialization": "@Beast@", "replacements": {"Beast": "Boar"}, "calc": {"level": 16}}
    conversion = converted("knight.gcs", {"skills.0": boar})
    assert conversion.combatant["sheet"]["riding"] == 14 and noted(conversion, "riding (boar)")


@pytest.mark.parametrize(("skill", "field"), [("Riding", "riding"), ("Animal Handling", "animal_handling")])
def test_a_skill_with_boars_is_none_with_horses_and_the_note_gives_its_level(skill, field):
    conversion = converted("knight.gcs", {"skills": [{"name": skill, "specialization": "Boar", "calc": {"level": 16}}]})
    found = conversion.combatant["sheet"]
    assert found["riding"] == 12 - 5 and "animal_handling" not in found
    assert noted(conversion, "(boar) 16") and noted(conversion, f"`{field}`")


def test_a_bow_counts_its_arrows():
    gear = [{"name": "Arrow", "count": 9}, {"name": "Arrows, Bodkin", "count": 3}, {"name": "Bolt", "count": 5}]
    assert weapons("gurps-scout.json", {"system.equipment.carried": gear})["short bow"]["shots"] == 12


def beast(st, **more):
    attributes = [*content("mare.gcs")["attributes"], {"attr_id": "basic_move", "calc": {"value": 6}}]
    attributes[0]["calc"]["value"] = st
    gait = {"name": "Enhanced Move (@type@)", "replacements": {"type": "Ground"}, "levels": 0.5}
    hide = [{"id": "torso", "calc": {"dr": {"all": 4}}}]
    changes = {"attributes": attributes, "traits": [gait], "skills": [], "settings.body_type.locations": hide}
    return converted("mare.gcs", {"profile.name": "Aurochs", **changes}, **more)


def test_a_beast_with_no_preset_is_scaled():
    conversion = beast(30)
    assert conversion.combatant["hp"] == 20 and noted(conversion, "scaled")
    assert conversion.combatant["sheet"] == {"st": 75, "large": True, "dx": 10, "iq": 3, "ht": 12, "move": 9, "dr": 4}


def test_a_beast_that_is_too_weak_to_ride_fights_on_its_own_and_the_user_may_choose():
    kinds = [found.combatant.get("kind") for found in (beast(9), beast(9, kind="mount"), beast(30, kind="Person"))]
    assert kinds == [None, "mount", None]
    assert converted("knight.gcs", {"attributes.0.calc.value": 25}, "person").combatant["sheet"]["st"] == 25


@pytest.mark.parametrize(("trait", "kind"), [("Domestic Animal", "mount"), ("Wild Animal", None)])
def test_a_big_tame_beast_is_a_mount_whatever_its_body_plan(trait, kind):
    changes = {"profile.name": "Pack Lizard", "traits": [{"name": trait}], "skills": []}
    assert converted("mare.gcs", changes | {"settings.body_type.name": "Humanoid"}).combatant.get("kind") == kind
