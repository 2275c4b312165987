import pytest

from tests.engine.rulesets.alacrity.cast import horse, knight, mounted, soldier, stun

AT_HIM = {"actor": "knight", "target": "soldier"}


def charged(fight):
    return "alacrity.charge" in fight.modifiers("alacrity.attack", "")


@pytest.mark.rule("alacrity.charge")
def test_a_charge_is_two_actions_and_adds_ten_to_height_and_two_dice_to_damage(fight):
    mounted(fight, soldier((7, 0))).when("charge", **AT_HIM, dice=[60, 70, 1, 2, 3, 4, 5, 6])
    assert fight.ruling("alacrity.command").target == 60
    modifiers = {"alacrity.declare": -10, "alacrity.height": 10, "alacrity.charge": 10}
    assert fight.modifiers("alacrity.attack", "") == modifiers
    assert (fight["soldier"].hp, fight["knight"].at) == (100 - 21 - 5, (6, 0))
    fight.refused("attack", **AT_HIM)


@pytest.mark.parametrize("x", [1, 6, 14])
def test_a_charge_needs_half_the_movement_and_a_target_within_the_whole(fight, x):
    assert mounted(fight, soldier((x, 0))).refused("charge", **AT_HIM).rule == "alacrity.charge"


def test_a_charge_is_refused_to_a_rider_who_declared_one_action(fight):
    mounted(fight, soldier((7, 0))).when("declare", actor="knight", actions=1)
    assert fight.refused("charge", **AT_HIM).rule == "alacrity.charge"


def test_a_commanded_run_makes_the_next_attack_a_charge_and_only_that_one(fight):
    mounted(fight, soldier((9, 0))).when("declare", actor="knight", actions=3)
    fight.when("move", actor="knight", to=[7, 0], dice=[50]).when("move", actor="knight", to=[8, 0])
    assert charged(fight.when("attack", **AT_HIM, dice=[99]))
    assert not charged(fight.when("attack", **AT_HIM, dice=[99]))


def test_a_rider_may_decline_the_charge(fight):
    mounted(fight, soldier((9, 0))).when("declare", actor="knight", actions=2)
    fight.when("move", actor="knight", toward="soldier", dice=[50])
    assert not charged(fight.when("attack", **AT_HIM, charge=False, dice=[99]))


def test_a_run_that_doubles_back_is_no_charge(fight):
    mounted(fight).when("declare", actor="knight", actions=2)
    fight.when("move", actor="knight", to=[-4, 0], duress=True, dice=[50]).when("move", actor="knight", to=[0, 0])
    assert not charged(fight.when("attack", **AT_HIM, dice=[99]))


def test_after_a_balk_it_is_an_ordinary_attack_at_minus_ten(fight):
    mounted(fight, soldier((7, 0))).when("charge", **AT_HIM, dice=[61, 99])
    assert fight.modifiers("alacrity.attack") == {"alacrity.declare": -10, "alacrity.balk": -10, "alacrity.height": 10}


def test_a_balk_that_falls_short_leaves_the_second_action(fight):
    mounted(fight, soldier((12, 0))).when("charge", **AT_HIM, dice=[61])
    assert fight["knight"].at == (6, 0)
    assert fight.when("attack", **AT_HIM, weapon="shortbow", dice=[99]).ruling("alacrity.attack").failed


@pytest.mark.parametrize(("feet", "expected"), [(25, False), (30, True)])
def test_a_trusted_map_believes_the_length_of_the_run(fight, feet, expected):
    fight.given("alacrity", knight() | {"at": None}, horse(), soldier() | {"at": None}, map="trusted")
    fight.when("declare", actor="knight", actions=2).when("move", actor="knight", distance=feet, duress=True, dice=[50])
    assert charged(fight.when("attack", **AT_HIM, dice=[99])) == expected


@pytest.mark.rule("alacrity.charge-fumble")
def test_a_fumbled_charge_splinters_the_lance_of_a_rider_who_passes_at_minus_ten(fight):
    mounted(fight, soldier((7, 0))).when("charge", **AT_HIM, dice=[60, 100, 40]).when("end_round")
    assert fight.refused("attack", **AT_HIM, weapon="lance").rule == "alacrity.charge-fumble"
    assert fight.when("attack", **AT_HIM, dice=[10, 1, 1, 1]).pair("horse") == "mounted"


def test_a_fumbled_charge_unseats_a_rider_who_fails_and_he_keeps_the_lance(fight):
    mounted(fight, soldier((7, 0))).when("charge", **AT_HIM, dice=[60, 100, 41, 3])
    assert (fight.pair("horse"), stun(fight, "knight"), fight["knight"].conditions) == ("dismounted", 3, ("prone",))
    assert "splintered" not in fight["knight"].marks


def test_a_spare_lance_still_serves(fight):
    fight.given("alacrity", knight(weapons=["lance", "lance"]), horse(), soldier((7, 0)))
    fight.when("charge", **AT_HIM, dice=[60, 100, 40]).when("end_round")
    assert fight.when("attack", **AT_HIM, weapon="lance", dice=[10, 1, 1, 1, 1])["soldier"].hp == 91


def gallop_up(fight):
    mounted(fight, soldier((8, 0))).when("declare", actor="knight", actions=3)
    return fight.when("move", actor="knight", to=[7, 0], dice=[10])


@pytest.mark.parametrize(
    "leave",
    [
        {"type": "dismount", "actor": "knight"},
        {"type": "trigger", "mount": "horse", "name": "dismount"},
        {"type": "trigger", "mount": "horse", "name": "unseat", "dice": [1]},
    ],
)
def test_a_run_is_no_charge_once_the_rider_has_left_the_saddle(fight, leave):
    gallop_up(fight).when(leave["type"], **{field: value for field, value in leave.items() if field != "type"})
    fight.when("trigger", mount="horse", name="mount").when("attack", **AT_HIM, dice=[99])
    assert not charged(fight)


def test_neither_a_run_nor_its_command_lasts_into_the_next_round(fight):
    gallop_up(fight).when("end_round").when("attack", **AT_HIM, dice=[99])
    assert not charged(fight)
    assert fight.when("end_round").when("move", actor="knight", to=[0, 0], dice=[10]).ruling("alacrity.command").passed


def test_a_run_in_small_moves_is_one_run(fight):
    mounted(fight, soldier((7, 0))).when("declare", actor="knight", actions=2)
    fight.when("command_mount", actor="knight", dice=[10])
    for x in range(1, 7):
        fight.when("move", actor="knight", to=[x, 0])
    assert charged(fight.when("attack", **AT_HIM, dice=[99]))


def test_a_rider_may_overrun_the_first_rank_and_charge_the_second(fight):
    mounted(fight, soldier((7, 0), id="first"), soldier((9, 0))).when("declare", actor="knight", actions=2)
    fight.when("overrun", actor="knight", target="first", dice=[10, 90, 1, 1, 1])
    assert charged(fight.when("attack", **AT_HIM, dice=[99]))


def test_a_fright_breaks_the_run(fight):
    mounted(fight, soldier((8, 0))).when("declare", actor="knight", actions=2)
    fight.when("move", actor="knight", to=[7, 0], dice=[10]).when("trigger", mount="horse", name="spook", dice=[10])
    assert not charged(fight.when("attack", **AT_HIM, dice=[99]))


def test_a_foe_who_comes_up_while_the_rider_delays_is_not_charged(fight):
    """The mount must move "towards the target", and this one was ridden at an empty square."""
    mounted(fight, soldier((0, 9))).when("declare", actor="knight", actions=2)
    fight.when("move", actor="knight", to=[7, 0], dice=[10]).when("delay", actor="knight", after="soldier")
    fight.when("move", actor="soldier", to=[8, 0]).when("end_turn", actor="soldier")
    assert not charged(fight.when("attack", **AT_HIM, dice=[99]))


def test_a_delay_ends_the_run_though_the_gm_cuts_the_wait_short(fight):
    gallop_up(fight).when("delay", actor="knight", after="soldier").when("set_turn", actor="knight")
    assert not charged(fight.when("attack", **AT_HIM, dice=[99]))


def test_a_delay_ends_the_run_though_the_one_awaited_had_delayed_too(fight):
    mounted(fight, soldier((8, 0)) | {"initiative": 2}, soldier((30, 0), id="last"))
    fight.when("delay", actor="knight", after="last").when("delay", actor="soldier", after="last")
    fight.when("end_turn", actor="last").when("declare", actor="knight", actions=2)
    fight.when("move", actor="knight", to=[7, 0], dice=[10]).when("delay", actor="knight", after="soldier")
    assert not charged(fight.when("end_turn", actor="soldier").when("attack", **AT_HIM, dice=[99]))


def test_a_rider_who_delays_before_he_rides_has_his_charge(fight):
    mounted(fight, soldier((7, 0))).when("delay", actor="knight", after="soldier").when("end_turn", actor="soldier")
    assert charged(fight.when("charge", **AT_HIM, dice=[10, 99]))


@pytest.mark.parametrize("turns", ["ordered", "free"])
def test_a_run_ends_with_the_riders_turn(fight, turns):
    mounted(fight, soldier((0, 9)), turns=turns).when("move", actor="knight", to=[7, 0], dice=[10])
    fight.when("end_turn", actor="knight").when("move", actor="soldier", to=[8, 0])
    assert not charged(fight.when("attack", **AT_HIM, force=turns == "ordered", dice=[99]))


def test_a_charge_that_the_gm_allows_after_the_turn_is_a_charge(fight):
    mounted(fight, soldier((7, 0))).when("end_turn", actor="knight")
    assert charged(fight.when("charge", **AT_HIM, force=True, dice=[10, 99]))
