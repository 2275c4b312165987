import pytest

from destrier_engine import registry
from destrier_engine.encounter import Encounter, verify
from destrier_engine.errors import Malformed
from destrier_engine.simulation import simulate
from tests.formats import corpus
from tests.support.cast import horse, knight, orc, squire

POTION = {"name": "Potion", "range": 0, "heal": 2, "uses": 2}


@pytest.fixture
def fought(fight):
    fight.given("osr", knight(powers=[POTION], ref="k"), horse(), squire(), orc(), choices="ask")
    fight.when("edit", target="aldric", set={"hp": 5}).when("use", actor="aldric", power="Potion")
    fight.when("edit", target="wren", set={"conditions": ["prone", "poisoned"]})
    fight.when("apply_effect", target="wren", effect={"name": "Sleep", "rounds": 9, "conditions": ["unconscious"]})
    curse = {"name": "Curse", "modifiers": [{"value": -1}, {"value": 2, "subject": "orc", "against": True}]}
    return fight.when("apply_effect", target="aldric", effect=curse).when("finish").encounter


def test_it_carries_wounds_and_spent_uses_and_drops_what_lasts_only_rounds(fought):
    state = fought.next_fight({"name": "The bridge", "combatants": [orc("troll", at=[9, 9])]}).view()
    aldric, wren = state["combatants"]["aldric"], state["combatants"]["wren"]
    assert sorted(state["combatants"]) == ["aldric", "storm", "troll", "wren"]
    assert (state["name"], state["status"], state["options"]["choices"]) == ("The bridge", "setup", "ask")
    assert (aldric["hp"], aldric["max_hp"], aldric["powers"][0]["uses"], aldric["ref"]) == (7, 14, 1, "k")
    assert (aldric["riding"], aldric["marks"], aldric["initiative"]) == ("storm", {}, None)
    assert aldric["effects"] == [{"name": "Curse", "modifiers": [{"value": -1}]}]
    assert (wren["conditions"], wren["effects"]) == (["poisoned"], [])


def test_the_party_gives_way_to_the_new_map_and_the_new_foes_unless_it_is_placed(fought):
    terrain = {"size": [9, 9], "areas": [{"kind": "solid", "cells": [[0, 0]]}]}
    placed = fought.next_fight({"terrain": terrain, "combatants": [orc(at=[1, 1])]}).state.combatants
    assert len({(0, 0), (1, 1), placed["aldric"].at, placed["wren"].at}) == 4 and placed["orc"].at == (1, 1)
    changed = [{"id": "Storm", "at": [4, 4]}, {"id": "wren", "at": [5, 5], "hp": 3, "sheet": {"ac": 12}}]
    placed = fought.next_fight({"combatants": changed}).state.combatants
    assert (placed["aldric"].at, placed["wren"].at, placed["wren"].hp, placed["wren"].player) == (
        (4, 4),
        (5, 5),
        3,
        "ben",
    )


def test_it_keeps_the_rule_set(fought):
    with pytest.raises(Malformed, match="'osr'"):
        fought.next_fight({"ruleset": "gurps"})


@pytest.mark.parametrize("name", [name for id in registry.ids() for name in registry.ruleset(id).scenarios])
def test_after_any_built_in_fight_the_party_fights_again_with_its_wounds(name):
    first = Encounter({"scenario": name}, seed=2)
    simulate(first)
    second = first.next_fight({"combatants": [{"id": "newcomer", "at": [12, 0]}]}, seed=3)
    party = {id: facts for id, facts in first.state.combatants.items() if facts.player and facts.kind == "person"}
    lasting = {name for name, mark in first.ruleset.book.marks.items() if mark.until == "never"}
    for id, was in party.items():
        now = second.state.combatants[id]
        assert (now.hp, now.max_hp, now.sheet, now.powers) == (was.hp, was.max_hp, was.sheet, was.powers)
        assert now.marks == {name: value for name, value in was.marks.items() if name in lasting}
    simulate(second)
    assert party and verify(second.export()).not_judged == {}


def old_fight(name):
    return next(Encounter.load(log) for log in corpus.logs_of("cases") if name.encode() in log[0])


def test_it_drops_stored_orders_that_could_never_apply():
    party = old_fight("orders for rules that never ask").next_fight().state.combatants
    assert party and all("osr.attack" not in facts.orders for facts in party.values())


def test_a_stored_ref_that_is_now_too_long_stops_neither_the_scenario_nor_the_next_fight():
    old = old_fight("a long ref, copied")
    id = next(id for id, facts in old.state.combatants.items() if len(facts.ref or "") > 200)
    old.send({"type": "edit", "target": id, "set": {"player": "cal"}})
    for new in (Encounter(old.scenario()), old.next_fight()):
        assert (new.state.combatants[id].ref, new.state.combatants[id].hp) == (None, old.state.combatants[id].hp)
    assert old.next_fight({"combatants": [{"id": id, "ref": "short"}]}).state.combatants[id].ref == "short"


def test_nor_does_a_stored_condition_that_was_misspelt_and_so_did_nothing():
    old = old_fight("a misspelt condition")
    assert any("ded" in facts.conditions for facts in old.state.combatants.values())
    for new in (Encounter(old.scenario()), old.next_fight()):
        assert not {"ded", "dead"} & {name for facts in new.state.combatants.values() for name in facts.conditions}


@pytest.mark.parametrize("name", [name for ruleset in registry.rulesets() for name in ruleset.scenarios])
def test_a_fight_that_has_not_begun_is_the_same_when_made_from_its_scenario(name):
    first = Encounter({"scenario": name}, seed=0)
    assert Encounter(first.scenario(), seed=0).view() == first.view()


def test_the_scenario_of_a_fought_fight_has_everyone_where_they_stand_or_as_they_began(fought):
    now, then = (Encounter(fought.scenario(**when)).state.combatants for when in ({}, {"round": 1}))
    assert {id: facts.at for id, facts in now.items()} == {id: f.at for id, f in fought.state.combatants.items()}
    assert (now["aldric"].hp, now["aldric"].riding, now["wren"].conditions) == (7, "storm", ("poisoned",))
    assert (then["aldric"].hp, then["aldric"].powers[0].uses, then["wren"].conditions) == (14, 2, ())
