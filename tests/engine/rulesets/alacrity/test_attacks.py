import pytest

from tests.engine.rulesets.alacrity.cast import afar, horse, knight, mounted, soldier, stun

SWING = {"actor": "knight", "target": "soldier"}
SHOT = {**SWING, "weapon": "shortbow"}


@pytest.mark.rule("alacrity.attack")
def test_a_hit_does_the_weapons_dice_plus_sda_less_soak(fight):
    fight.given("alacrity", knight(str=17), soldier(armour="leather"))
    fight.when("attack", **SWING, dice=[60, 4, 5, 6, 1, 2])
    assert fight["soldier"].hp == 100 - (15 + 5 - 3)


@pytest.mark.parametrize(("dodge", "hit"), [(45, True), (31, True), (30, False)])
def test_the_wider_margin_wins_and_a_tie_goes_to_the_dodger(fight, dodge, hit):
    fight.given("alacrity", knight(), soldier(dodge=50)).when("attack", **SWING, dice=[40, dodge, *[1, 1, 1] * hit])
    assert fight["soldier"].hp == 100 - 8 * hit


def test_a_miss_is_a_miss_however_badly_the_target_would_dodge(fight):
    fight.given("alacrity", knight(), soldier(dodge=5)).when("attack", **SWING, dice=[61])
    assert fight["soldier"].hp == 100


def test_a_critical_does_not_beat_a_wider_margin(fight):
    fight.given("alacrity", knight(melee=20), soldier(dodge=80)).when("attack", **SWING, dice=[1, 50])
    assert fight["soldier"].hp == 100


def test_a_dodge_that_the_gm_rules_a_failure_loses_the_contest(fight):
    fight.given("alacrity", knight(), soldier(dodge=50)).when("attack", **SWING, dice=[60, 10])
    dodge = fight.ruling("alacrity.attack", "dodge")
    fight.when("overrule", ruling=dodge.id, outcome="failure", reason="he is pinned", dice=[1, 1, 1])
    assert fight["soldier"].hp == 92


def test_a_shot_adds_no_sda_and_a_plain_attack_picks_the_weapon_that_reaches(fight):
    fight.given("alacrity", knight(), soldier((30, 0))).when("attack", **SWING, dice=[60, 1, 1, 1])
    assert fight["soldier"].hp == 97
    fight.when("end_round").when("place", target="soldier", at=[31, 0])
    assert fight.refused("attack", **SWING).rule == "alacrity.attack"


def test_fists_do_stun_which_armour_does_not_soak(fight):
    fight.given("alacrity", knight(weapons=[]), soldier(armour="scale")).when("attack", **SWING, dice=[60, 4])
    assert (stun(fight, "soldier"), fight["soldier"].hp) == (9, 99)


def test_a_tabletops_critical_on_a_mount_skips_dodge_and_soak_and_tests_the_seat(fight):
    mounted(fight).when("end_turn", actor="knight")
    fight.when("attack", actor="soldier", target="horse", result={"outcome": "critical", "damage": 6}, dice=[50])
    assert fight["horse"].hp == 34 and fight.ruling("alacrity.keep-seat").passed


@pytest.mark.rule("alacrity.height")
def test_a_rider_has_ten_against_a_smaller_foe_on_foot(fight):
    assert mounted(fight).when("attack", **SWING, dice=[99]).modifiers("alacrity.attack") == {"alacrity.height": 10}


def test_height_does_not_count_against_a_foe_as_big_as_the_mount(fight):
    assert mounted(fight, soldier(size="large")).when("attack", **SWING, dice=[99]).modifiers("alacrity.attack") == {}


def test_height_does_not_count_against_another_rider(fight):
    mounted(fight, soldier(), horse(rider="soldier") | {"id": "nag"}).when("attack", **SWING, dice=[99])
    assert fight.modifiers("alacrity.attack") == {}


@pytest.mark.rule("alacrity.ranged")
@pytest.mark.parametrize(
    ("move", "dice", "penalty"),
    [
        ({"to": [0, 6]}, [], -10),
        ({"to": [0, 6], "pace": "trot"}, [50], -10),
        ({"to": [0, 7]}, [50], -20),
        ({"to": [0, 1], "pace": "jink"}, [50], -20),
    ],
)
def test_a_shot_suffers_from_the_mounts_pace(fight, move, dice, penalty):
    mounted(fight, afar(), action_penalty=0).when("declare", actor="knight", actions=2)
    fight.when("move", actor="knight", **move, dice=dice).when("attack", **SHOT, dice=[99])
    assert fight.ruling("alacrity.attack").target == 60 + penalty


@pytest.mark.rule("alacrity.riding-critical")
@pytest.mark.parametrize(("pace", "targets"), [("gallop", [50, 40]), ("trot", [60, 50])])
def test_a_riding_critical_eases_one_shot_by_a_step(fight, pace, targets):
    mounted(fight, action_penalty=0).when("declare", actor="knight", actions=3)
    fight.when("command_mount", actor="knight", pace=pace, dice=[3])
    assert [fight.when("attack", **SHOT, dice=[99]).ruling("alacrity.attack").target for _ in range(2)] == targets


def test_a_shot_from_a_mount_that_only_sidesteps_has_no_penalty_and_no_bonus_for_a_critical(fight):
    mounted(fight, action_penalty=0).when("declare", actor="knight", actions=2)
    fight.when("command_mount", actor="knight", dice=[3]).when("move", actor="knight", to=[0, 1])
    assert fight.when("attack", **SHOT, dice=[99]).modifiers("alacrity.attack") == {}


@pytest.mark.rule("alacrity.warhorse-attack")
@pytest.mark.parametrize("weapon", ["kick", "bite"])
def test_a_warhorse_attacks_at_45_for_3d10_and_its_sda_in_place_of_an_action(fight, weapon):
    fight.given("alacrity", knight(), horse(str=30), soldier()).when(
        "attack", **SWING, weapon=weapon, dice=[45, 1, 2, 3]
    )
    roll = fight.ruling("alacrity.warhorse-attack", "")
    assert (roll.subject, roll.target, fight["soldier"].hp) == ("horse", 45, 84)
    assert fight.refused("attack", **SWING).rule == "alacrity.declare"


def test_an_untaught_horse_does_not_attack(fight):
    fight.given("alacrity", knight(), horse("riding-horse"), soldier())
    assert fight.refused("attack", **SWING, weapon="kick").rule == "alacrity.warhorse-attack"


def test_a_mount_that_is_out_of_the_fight_gives_no_height(fight):
    fight.given("alacrity", knight(), horse() | {"conditions": ["dead"]}, soldier()).when("attack", **SWING, dice=[99])
    assert fight.modifiers("alacrity.attack", "") == {}


def test_the_gm_may_force_a_tabletops_attack_on_someone_already_dead(fight):
    mounted(fight).when("damage", target="soldier", amount=100).refused("attack", **SWING)
    fight.when("attack", **SWING, force=True, result={"outcome": "success", "damage": 3})
    assert fight.ruling("alacrity.attack", "").passed


@pytest.mark.parametrize(("dodge", "words"), [(2, "tries a brilliant dodge"), (100, "dodges the wrong way")])
def test_a_critical_dodge_is_told_in_its_own_words(fight, dodge, words):
    mounted(fight, soldier(dodge=10)).when("attack", **SWING, dice=[10, dodge, 1, 1, 1, 1])
    assert f"{words} (" in str(list(fight.encounter.log(text=True))[-1]["text"])


@pytest.mark.parametrize(("y", "dice", "target"), [(12, [50], 40), (4, [], 50), (1, [], 60)])
def test_a_mount_keeps_its_pace_into_the_next_round(fight, y, dice, target):
    mounted(fight, afar()).when("move", actor="knight", to=[0, y], dice=dice).when("end_round")
    assert fight.when("attack", **SHOT, dice=[99]).ruling("alacrity.attack").target == target
    assert fight.when("end_round").when("attack", **SHOT, dice=[99]).ruling("alacrity.attack").target == 60


def test_a_rider_may_halt_for_a_steady_shot_but_not_then_ride_on(fight):
    mounted(fight, afar()).when("move", actor="knight", to=[0, 12], dice=[50]).refused("halt", actor="knight")
    fight.when("end_round").when("halt", actor="knight")
    assert fight.when("attack", **SHOT, dice=[99]).ruling("alacrity.attack").target == 60
    fight.refused("move", actor="knight", to=[0, 13])


def test_any_riding_check_of_the_round_can_be_the_critical_one(fight):
    mounted(fight, afar()).when("move", actor="knight", to=[0, 4]).when(
        "test", target="knight", skill="riding", dice=[1]
    )
    assert fight.when("attack", **SHOT, dice=[99]).ruling("alacrity.attack").target == 60


@pytest.mark.rule("alacrity.prone")
def test_the_prone_attack_and_dodge_at_minus_twenty(fight):
    prone = {"conditions": ["prone"]}
    fight.given("alacrity", knight() | prone, soldier(dodge=50) | prone).when("attack", **SWING, dice=[40, 1])
    assert [fight.ruling("alacrity.attack", step).target for step in ("", "dodge")] == [40, 30]


def test_a_difficulty_beside_a_result_is_refused(fight):
    assert mounted(fight).refused("attack", **SWING, difficulty="hard", result={"outcome": "hit"}).field == "difficulty"


def test_a_mount_that_was_left_has_stopped_by_the_next_round(fight):
    mounted(fight, afar(), turns="free").when("move", actor="knight", to=[0, 10], dice=[10])
    fight.when("dismount", actor="knight").when("end_round").when("mount", actor="knight", mount="horse")
    assert fight.when("attack", **SHOT, dice=[99]).modifiers("alacrity.attack") == {}


def test_last_rounds_gallop_counts_though_the_rider_had_no_bow_then(fight):
    fight.given("alacrity", knight(weapons=["lance"]), horse(), afar())
    fight.when("move", actor="knight", to=[0, 12], dice=[50]).when("end_round")
    assert [tag["text"] for tag in fight.encounter.cards()["horse"]["tags"]] == ["Galloping"]
    fight.when("edit", target="knight", set={"sheet": {"weapons": ["shortbow"]}})
    assert fight.when("attack", **SHOT, dice=[99]).modifiers("alacrity.attack") == {"alacrity.ranged": -20}
