import pytest

from tests.engine.rulesets.osr.cast import knight, loose, orc, squire, steed


@pytest.mark.rule("osr.unicorn-heal")
def test_a_unicorn_heals_1d8_once_a_day(fight):
    fight.given("osr", knight(), steed("unicorn")).when("damage", target="knight", amount=10)
    assert fight.when("unicorn_heal", actor="knight", target="knight", dice=[8])["knight"].hp == 18
    assert "today" in fight.when("end_round").refused("unicorn_heal", actor="knight", target="knight").detail


def test_or_it_cures_someone_beside_it(fight):
    fight.given("osr", knight(), steed("unicorn"), {**squire([0, 1]), "conditions": ["poisoned"]}, orc(at=(5, 0)))
    assert "not beside" in fight.refused("unicorn_heal", actor="knight", target="orc").detail
    assert "not diseased" in fight.refused("unicorn_heal", actor="knight", target="squire", cure="disease").detail
    assert fight.when("unicorn_heal", actor="knight", target="squire", cure="poison")["squire"].conditions == ()
    assert "today" in fight.refused("unicorn_heal", actor="knight", target="knight", force=True).detail


def test_no_other_mount_heals(fight):
    fight.given("osr", knight(), steed("nightmare"))
    assert fight.refused("unicorn_heal", actor="knight", target="knight").rule == "osr.unicorn-heal"


@pytest.mark.parametrize("hp", [5, 20])
def test_a_unicorn_wakes_the_unconscious_as_any_healing_does(fight, hp):
    fight.given("osr", knight(), steed("unicorn"), squire([0, 1]))
    fight.when("edit", target="squire", set={"hp": hp, "conditions": ["unconscious"]})
    assert fight.when("unicorn_heal", actor="knight", target="squire", dice=[3])["squire"].conditions == ()


@pytest.mark.parametrize(("condition", "cure"), [("poisoned", "poison"), ("diseased", "disease")])
@pytest.mark.parametrize("already", [True, False])
def test_a_cure_ends_every_effect_that_holds_the_ailment_and_no_other(fight, condition, cure, already):
    fight.given("osr", knight(), steed("unicorn"), squire([0, 1]) | {"conditions": [condition] * already})
    for name, conditions in (("Bite", [condition, "unconscious"]), ("Sting", [condition]), ("Curse", ["mute"])):
        fight.when("apply_effect", target="squire", effect={"name": name, "conditions": conditions})
    cured = fight.when("unicorn_heal", actor="knight", target="squire", cure=cure)["squire"]
    assert (cured.conditions, [effect.name for effect in cured.effects]) == (("mute",), ["Curse"])


@pytest.mark.parametrize("condition", ["unconscious", "injured"])
def test_the_days_healing_is_not_spent_on_a_condition_that_an_effect_holds(fight, condition):
    fight.given("osr", knight(), steed("unicorn"), loose() | {"id": "other"})
    fight.when("apply_effect", target="other", effect={"name": "Curse", "conditions": [condition]})
    assert "end_effect" in fight.refused("unicorn_heal", actor="knight", target="other").detail


def test_nor_on_someone_who_has_left_the_field(fight):
    fight.given("osr", knight(), steed("unicorn"), squire([0, 1]))
    fight.when("edit", target="squire", set={"hp": 5, "conditions": ["left-the-field"]})
    assert "left the field" in fight.refused("unicorn_heal", actor="knight", target="squire").detail
