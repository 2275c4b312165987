"""The chronicle tells the GM's changes in a GM's words."""

from tests.support.cast import knight, orc


def told(fight, seat="gm"):
    return next(fight.encounter.log(seat, after=fight.encounter.seq - 1, text=True))["text"]


def renaming(fight, type, **fields):
    """What the GM and the table are told of a command."""
    (live,) = fight.encounter.command({"type": type, **fields}, text=True)["commits"]
    assert live["text"] == told(fight)
    return [told(fight), told(fight, "spectator")]


def called(target, name, **more):
    return {"type": "edit", "target": target, "set": {"name": name, **more}}


def test_a_rename_is_told_with_the_old_name(fight):
    fight.given("osr", knight(), orc(), begin=False)
    assert renaming(fight, **called("orc", "Grub", hp=5)) == [
        "The GM renames Orc to Grub, and sets hit points to 5.",
        "The GM renames Orc to Grub.",
    ]
    twice = renaming(fight, "batch", commands=[called("orc", "Gob"), called("orc", "Nob")])
    assert twice == ["The GM renames Grub to Gob.\nThe GM renames Gob to Nob."] * 2
    assert renaming(fight, "rename", name="Dawn") == ["The fight Encounter is now called Dawn."] * 2


def test_a_name_that_was_hidden_is_told_only_to_the_gm(fight):
    fight.given("osr", knight(), orc(), orc("spy", name="Prince", at=[5, 5], visibility="hidden"), begin=False)
    unveil = [called("spy", "Beggar"), {"type": "reveal", "targets": ["spy"]}, called("spy", "Thief")]
    gm, table = renaming(fight, "batch", commands=unveil)
    assert "renames Prince to Beggar" in gm and "renames Beggar to Thief" in table and "Prince" not in table
    gm, table = renaming(fight, **called("spy", "King", visibility="hidden"))
    assert "renames Thief to King" in gm and "King" not in table
    gm, table = renaming(fight, **called("spy", "Monk", visibility="masked"))
    assert "renames King to Monk" in gm and "King" not in table


def test_options_and_settings_are_told_by_what_they_mean(fight):
    fight.given("osr", knight(), orc()).when("set_options", set={"dice": "ask", "two_passes": True, "morale": 9})
    changes = "the table rolls its own dice; morale set to 9; two passes turned on"
    assert told(fight) == f"The GM changes the options: {changes}."
    fight.when("edit", target="orc", set={"dice": "server", "orders": {"osr.lance-chain": "drive_on"}})
    changes = "its dice to be rolled by the server and the standing order for Lance against massed foes to drive on"
    assert told(fight) == f"The GM edits Orc, and sets {changes}."
    modifiers = [{"value": 1, "rule": "osr.attack"}, {"value": -1, "against": True}, {"value": 2, "step": "str"}]
    fight.when("apply_effect", target="orc", effect={"name": "Bless", "modifiers": modifiers})
    assert told(fight) == "Orc is under Bless (+1 to Attack, -1 to rolls against it, +2 to STR)."


def test_ids_lose_their_hyphens_and_names_and_dice_keep_them(fight):
    archer = {"id": "saran", "name": "Saran", "at": [0, 0], "sheet": {"weapons": ["knife", "composite-bow"]}}
    fight.given("gurps", archer).when("ready", actor="saran", weapon="composite-bow")
    assert "the composite bow" in told(fight) and "-" not in told(fight)

    fight.given("jaern", {"id": "odo", "name": "Odo", "at": [0, 0]}, begin=False)
    own = [{"name": name, "damage": "1d6"} for name in ("Foe-hammer", "two-handed axe")]
    fight.when("edit", target="odo", set={"sheet": {"weapons": ["short-sword", *own]}, "side": "free-riders"})
    assert "weapons to short sword, Foe-hammer, two-handed axe and side to free-riders." in told(fight)
    assert "thrown damage set to 1d6-1" in told(fight.when("set_options", set={"thrown_damage": "1d6-1"}))
    fight.when("edit_terrain", walls=[{"kind": "door", "points": [[3, 0], [3, 1]]}])
    assert told(fight.when("edit_terrain", open=["door-1"])) == "The GM opens door 1."


def test_the_gm_is_told_of_a_newcomer_who_fights_with_no_hit_points(fight):
    fight.given("osr", knight(), begin=False).when("add", combatant=orc(hp=-3))
    assert told(fight) == "Orc joins the fight.\nOrc is in the fight with -3 hit points."
    assert told(fight, "ana") == "Orc joins the fight."
    assert told(fight.when("add", combatant=orc("grub", hp=-3, conditions=["dead"]))) == "Grub joins the fight."
