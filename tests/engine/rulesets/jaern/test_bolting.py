import pytest

from tests.engine.rulesets.jaern.cast import ana, ash, bay, bo, next_round, on_ground, strip


@pytest.mark.rule("jaern.calm")
def test_a_spooked_horse_stands_until_a_3d6_check_calms_it(fight):
    fight.given("jaern", ana(), ash()).when("trigger", mount="ash", name="spook")
    assert "spooked" in fight.refused("spur", actor="ana").detail
    assert fight.when("calm", actor="ana", dice=[4, 4, 5]).pair("ash") == "spooked"
    next_round(fight)
    assert fight.when("calm", actor="ana", dice=[4, 4, 4]).pair("ash") == "mounted"


@pytest.mark.rule("jaern.bolting")
def test_a_fled_horse_runs_at_once_and_each_round_until_it_is_reined_in(fight):
    assert fight.given("jaern", ana(), ash(), bo()).when("trigger", mount="ash", name="flee")["ana"].at == (-12, 0)
    next_round(fight)
    assert fight["ana"].at == (-24, 0)
    next_round(fight.when("rein_in", actor="ana", dice=[4, 4, 4]))
    assert (fight.pair("ash"), fight["ana"].at) == ("mounted", (-24, 0))


def test_a_passenger_left_alone_on_a_fled_horse_can_catch_it_and_take_the_reins(fight):
    fight.given("jaern", ana(at=(1, 0)), bo(), {**bay(), "passengers": ["ana"]})
    fight.when("trigger", mount="bay", name="flee").when("trigger", mount="bay", name="dismount")
    assert (
        fight.when("catch", actor="ana", mount="bay").when("mount", actor="ana", mount="bay").pair("bay") == "mounted"
    )


def test_a_bolting_horse_heeds_no_hazard_and_stops_at_an_obstacle(fight):
    on_ground(fight, [strip("hazard", 3), strip("obstacle", 6)], ana(at=(1, 0)), ash(), bo(at=(0, 0)))
    assert fight.when("trigger", mount="ash", name="flee")["ana"].at == (5, 0)


def test_a_held_horse_goes_nowhere(fight):
    fight.given("jaern", ana(), {**ash(), "conditions": ["held"]})
    assert fight.refused("move", actor="ana", to=[3, 0]).rule == "jaern.hold"
    assert fight.when("trigger", mount="ash", name="flee")["ash"].at == (0, 0)


@pytest.mark.parametrize(
    ("wall", "named"),
    [({"name": "The yard wall"}, "The yard wall"), ({"id": "postern", "kind": "door"}, "a shut door")],
)
@pytest.mark.parametrize("x", [2, 6])
def test_what_stops_a_bolt_is_named_once(fight, wall, named, x):
    on_ground(fight, [], ana(at=(1, 0)), ash(), bo(at=(0, 0)), walls=[{"points": [[x, 0], [x, 9]], **wall}])
    assert fight.when("trigger", mount="ash", name="flee").ruling("jaern.bolting").ground == named
    assert (fight["ash"].at, fight.when("end_round").rulings("jaern.bolting")) == ((x - 1, 0), [])


def test_a_wall_that_a_bolt_comes_to_in_a_later_round_is_named_then(fight):
    on_ground(fight, [], ana(at=(1, 0)), ash(), bo(at=(0, 0)), walls=[{"name": "Wall", "points": [[18, 0], [18, 9]]}])
    assert not fight.when("trigger", mount="ash", name="flee").rulings("jaern.bolting")
    assert fight.when("end_round").ruling("jaern.bolting").ground == "Wall"
