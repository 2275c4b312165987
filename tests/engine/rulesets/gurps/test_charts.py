import pytest

from destrier_engine.errors import Malformed
from destrier_engine.rulesets.gurps import charts
from tests.engine.rulesets.gurps.cast import FAR, bob, foe

THRUST = {4: "0", 5: "1d6-5", 8: "1d6-3", 10: "1d6-2", 12: "1d6-1", 13: "1d6", 18: "1d6+2", 19: "2d6-1", 22: "2d6"}
THRUST |= {28: "3d6-1", 37: "4d6", 45: "5d6", 50: "5d6+2", 60: "7d6-1", 70: "8d6"}
SWING = {4: "0", 7: "1d6-3", 8: "1d6-2", 9: "1d6-1", 10: "1d6", 13: "2d6-1", 20: "3d6+2", 26: "5d6", 28: "5d6+1"}
SWING |= {40: "7d6-1", 45: "7d6+1", 60: "9d6", 70: "10d6"}
SWING |= {74: "10d6", 75: "10d6+2", 80: "11d6", 85: "11d6+2", 90: "12d6", 95: "12d6+2", 100: "13d6", 125: "15d6"}


def test_damage_by_st_follows_the_third_edition_table():
    assert {st: str(charts.thrust(st)) for st in THRUST} == THRUST
    assert {st: str(charts.swing(st)) for st in SWING} == SWING


@pytest.mark.parametrize(
    ("preset", "figures"),
    [
        ("donkey", (25, 10, 13, 8)),
        ("small-mule", (30, 10, 14, 8)),
        ("large-mule", (40, 10, 14, 9)),
        ("pony", (30, 10, 13, 13)),
        ("racehorse", (32, 9, 13, 18)),
        ("saddle-horse", (35, 9, 14, 12)),
        ("cavalry-horse", (40, 9, 15, 16)),
        ("heavy-warhorse", (50, 9, 16, 15)),
        ("draft-horse", (60, 9, 16, 12)),
        ("camel", (40, 9, 15, 10)),
    ],
)
def test_each_animal_has_its_figures_and_as_many_hit_points_as_ht(fight, preset, figures):
    fight.given("gurps", bob(), {"id": "horse", "preset": preset, "rider": "bob"}, foe(FAR))
    shown = fight.encounter.view()["combatants"]["horse"]
    assert (shown["sheet"]["st"], shown["sheet"]["dx"], shown["hp"], shown["sheet"]["move"]) == figures


def test_a_misspelt_field_is_refused_with_its_path_and_the_nearest_name(fight):
    with pytest.raises(Malformed, match=r"combatants\[0\].sheet.ridding: .*did you mean 'riding'"):
        fight.given("gurps", bob(ridding=14))


def test_two_weapons_cannot_share_a_name(fight):
    with pytest.raises(Malformed, match="two weapons are called 'lance'"):
        fight.given("gurps", bob(weapons=["lance", "lance"]))
