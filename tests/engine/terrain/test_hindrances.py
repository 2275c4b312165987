"""A `move` that finds no way says what is in it."""

import pytest

from destrier_engine import limits, registry

LANE = {"size": [40, 1]}
ACROSS = [[2, -1], [2, 2]]
EVERYWHERE = pytest.mark.parametrize("ruleset", registry.ids())


def refusal(fight, ruleset, terrain, *others, to=(3, 0), at=(0, 0)):
    mover = {"id": "ana", "player": "ana", "at": at, "facing": "east", "initiative": 9}
    fight.given_scenario({"ruleset": ruleset, "terrain": terrain, "combatants": [mover, *others]}, dice=None)
    return fight.refused("move", actor="ana", to=to, by="ana").detail


def guard(at, name="Guard", **more):
    return {"name": name, "at": at, "initiative": 1, **more}


@EVERYWHERE
@pytest.mark.parametrize(
    ("terrain", "named"),
    [
        ({"walls": [{"name": "The yard wall", "points": ACROSS}]}, "The yard wall"),
        ({"walls": [{"name": "Gate", "kind": "door", "points": ACROSS}]}, "Gate"),
        ({"walls": [{"id": "postern", "kind": "door", "points": ACROSS}]}, "a shut door"),
        ({"areas": [{"name": "The rock", "kind": "solid", "cells": [[2, 0]]}]}, "The rock"),
        ({"areas": [{"name": "The bog", "kind": "rough", "cost": 20, "cells": [[1, 0], [2, 0]]}]}, "The bog"),
    ],
)
def test_the_ground_in_the_way_is_named_but_never_by_a_doors_id(fight, ruleset, terrain, named):
    detail = refusal(fight, ruleset, LANE | terrain)
    assert named in detail and "postern" not in detail


@EVERYWHERE
def test_so_is_a_foe_in_the_way_but_not_one_who_is_hidden(fight, ruleset):
    others = guard([4, 0]), guard([1, 0], "Lurker", visibility="hidden")
    detail = refusal(fight, ruleset, LANE, *others, to=[5, 0])
    assert "Guard" in detail and "Lurker" not in detail


@pytest.mark.parametrize(("door", "others", "named"), [(True, [], "Gate"), (False, [guard([2, 2])], "Guard")])
def test_what_blocks_the_gateway_is_named_rather_than_the_wall_beside_it(fight, door, others, named):
    walls = [
        {"points": [[2, 0], [2, 2]]},
        {"name": "Gate", "kind": "door", "open": not door, "points": [[2, 2], [2, 3]]},
    ]
    assert named in refusal(fight, "jaern", {"size": [9, 3], "walls": walls}, *others, at=(1, 0), to=[2, 0])


@pytest.mark.parametrize(
    ("terrain", "others", "named"),
    [
        ({"walls": [{"name": "The yard wall", "points": [[5, -1], [5, 2]]}]}, [], "The yard wall"),
        ({}, [guard([4, 0])], "Guard"),
        ({}, [guard([8, 0])], "Guard"),
    ],
)
@pytest.mark.parametrize("order", [{"to": [7, 0]}, {"path": [[x, 0] for x in range(2, 8)]}, {"speed": 6}])
def test_a_horse_three_hexes_long_is_told_as_much(fight, terrain, others, named, order):
    pair = [{"id": "ana", "player": "ana", "at": [1, 0], "facing": "east", "initiative": 9}]
    pair.append({"preset": "racehorse", "rider": "ana", "sheet": {"encumbrance": "none"}})
    fight.given_scenario({"ruleset": "gurps", "terrain": LANE | terrain, "combatants": [*pair, *others]})
    assert named in fight.refused("move", actor="ana", **order).detail


@pytest.mark.parametrize(
    ("terrain", "others", "named"),
    [
        ({"walls": [{"name": "The yard wall", "points": [[5, -1], [5, 2]]}]}, [], "The yard wall"),
        ({}, [guard([4, 0])], "Guard"),
    ],
)
def test_and_so_is_one_of_two_squares(fight, terrain, others, named):
    pair = [{"id": "ana", "player": "ana", "at": [1, 0], "facing": "east", "initiative": 9}]
    pair.append({"preset": "warhorse", "rider": "ana"})
    fight.given_scenario({"ruleset": "harnmaster", "terrain": LANE | terrain, "combatants": [*pair, *others]})
    assert named in fight.refused("move", actor="ana", to=[7, 0]).detail


@pytest.mark.parametrize(
    ("ruleset", "mount"),
    [("harnmaster", {"preset": "warhorse", "sheet": {"move": 40}}), ("osr", {"sheet": {"speed": 500}})],
)
@pytest.mark.parametrize("gate", ["shut", "open"])
def test_a_search_for_a_way_into_a_closed_pen_gives_up_early(fight, monkeypatch, ruleset, mount, gate):
    """The pen's gate is on its far side, so that the way in is not among the first that are tried."""
    fence = {"name": "The pen", "points": [[13, 0], [13, -9], [7, -9], [7, 10], [13, 10], [13, 1]]}
    walls = [fence, {"name": "Gate", "kind": "door", "open": gate == "open", "points": [[13, 0], [13, 1]]}]
    pair = [{"id": "ana", "at": [0, 0], "facing": "east", "initiative": 9}]
    pair.append({"kind": "mount", "name": "Bay", "rider": "ana", **mount})
    fight.given_scenario({"ruleset": ruleset, "terrain": {"walls": walls}, "combatants": pair})
    if gate == "shut":
        monkeypatch.setattr(limits, "SEARCH", 5_000)
        assert "no way to [10, 0] in one move, with Gate" in fight.refused("move", actor="ana", to=[10, 0]).detail
    else:
        fight.when("move", actor="ana", to=[10, 0])
        assert fight.state.combatants["ana"].at == (10, 0)
