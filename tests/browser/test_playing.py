"""Playing by clicking, from each seat."""

import re

import pytest
from playwright.sync_api import expect

from destrier_engine import registry
from tests.browser.console import at_commit, board, click_cell, duel, in_plain_words, member, press, rested, token


def overheard(page):
    """Everything that the service tells the page."""
    frames, responses = [], []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    page.on("requestfinished", lambda request: "/v1/encounters" in request.url and responses.append(request))
    return lambda: "".join([*frames, *(request.response().text() for request in responses)])


def test_a_player_contests_the_gm_overrules_and_both_see_the_same_board(start, open_page):
    scenario = duel()
    scenario["combatants"][0]["dice"] = "ask"
    scenario["combatants"][1]["dice"] = "server"
    table = start(scenario)
    gm, ana = open_page(table.links["gm"]), open_page()
    heard = overheard(ana)
    ana.goto(table.links["ana"])
    press(gm, "Begin the fight")
    at_commit(ana, 2)

    click_cell(ana, 2, 0)
    press(ana, re.compile("^Move Sir Aldric here"))
    at_commit(ana, 3)
    token(ana, "orc").click()
    expect(ana.locator(".cell-menu")).to_contain_text("The odds are not shown to this seat")
    ana.locator(".cell-menu").get_by_role("button", name="Attack Orc").first.click()
    expect(gm.locator(".d-prompt")).to_contain_text("Waiting for ana")
    expect(ana.get_by_label("Die 1")).to_be_visible()
    for die in ana.locator(".d-faces input").all():
        die.fill("2")
    press(ana, "Enter the roll")

    press(ana, re.compile("^Sir Aldric misses Orc"))
    expect(ana.locator(".d-ruling")).to_contain_text("Typed in from physical dice")
    press(ana, "Contest…")
    ana.get_by_label("What is wrong with it?").fill("The die was cocked")
    press(ana, "Contest")

    press(gm, "ana contests: The die was cocked")
    press(gm, "Overrule…")
    gm.get_by_label("Outcome").select_option(label="Success")
    expect(gm.locator("dialog .d-outlook")).to_contain_text(re.compile(r"Orc, hit points50 → \d+"))
    gm.get_by_label("Reason").fill("So it was")
    press(gm.get_by_role("dialog"), "Overrule")

    for page in (gm, ana):
        expect(page.locator(".d-ruling")).to_contain_text("Overruled by the GM: So it was")
        expect(page.locator(".d-undone").first).to_contain_text("Corrected by the GM")
        expect(page.locator(".disputes")).to_be_hidden()
        expect(page.locator(".d-log")).to_contain_text("The ruling is changed: So it was")
        expect(page.locator(".d-dispute")).to_contain_text("The ruling is changed")
        at_commit(page, table.get()["seq"])
    orc = table.state()["combatants"]["orc"]
    assert orc["hp"] < 50
    expect(member(gm, "orc")).to_contain_text(f"{orc['hp']}/50")
    expect(member(ana, "orc")).not_to_contain_text("/50")
    title = "Sir Aldric on Storm, mounted · Action used · Moves left 1/2 · Storm: Moving"
    for page in (gm, ana):
        expect(token(page, "storm").locator("title")).to_have_text(title)
    seen = board(gm)
    assert seen.pop("lurker")
    assert seen == board(ana)
    assert seen["storm"] == ["translate(200px, 0px)", title]
    everything = (ana.content() + heard()).lower()
    assert "cocked" in heard()
    assert "lurker" not in everything and "ambush" not in everything

    member(gm, "lurker").click()
    press(gm, "Reveal")
    expect(token(ana, "lurker")).to_be_visible()


def next_button(page):
    """Answer if asked; else attack, close in, or end the turn."""
    plays = page.locator(".d-actions")
    wishes = [
        page.locator(".d-prompt button"),
        plays.get_by_role("group", name="Attack").get_by_role("button"),
        plays.get_by_role("group", name="Move").get_by_role("button"),
        plays.get_by_role("button", name=re.compile("^End (turn|round)$")),
    ]
    return next(wish.first for wish in wishes if wish.count())


@pytest.mark.parametrize("ruleset", registry.ids())
def test_each_rule_sets_scenario_is_played_by_clicking(start, open_page, ruleset):
    table = start(next(iter(registry.ruleset(ruleset).scenarios)))
    page = open_page(table.links["gm"], reduced_motion="reduce")
    press(page, "Begin the fight")
    for seq in range(2, 8):
        at_commit(page, seq)
        next_button(page).click()
        confirm = page.locator(".d-confirm .d-primary")
        expect(confirm.or_(page.get_by_text(f"Now · {seq + 1}", exact=True))).to_be_visible()
        # One step, since the confirmation may give way to the next commit's plays.
        confirm.evaluate_all("(buttons) => buttons.forEach((button) => button.click())")
    at_commit(page, 8)
    expect(page.locator(".d-problem")).to_have_count(0)
    in_plain_words(page)
    combatants = table.state()["combatants"]
    assert set(board(page)) == {id for id, facts in combatants.items() if not facts["riding"]}
    assert any(event["type"] in ("moved", "ruled") for commit in table.log()[2:] for event in commit["events"])


def test_a_play_shows_its_odds_first_and_its_roll_is_verified(start, open_page):
    table = start(duel(orc_at=(1, 0)))
    table.send("begin")
    table.send("end_turn", actor="aldric")
    table.send("edit", target="aldric", set={"sheet": {"ac": 11}})
    table.send("trigger", mount="storm", name="dismount")
    table.send("place", target="aldric", at=[2, 0])
    page = open_page(table.links["gm"])
    # A d20 with no bonus reaches 11 on half of its faces.
    press(page, re.compile("^Attack Sir Aldric.*50%"))
    expect(page.locator(".d-confirm .d-chances")).to_contain_text("Critical success5%")
    assert table.get()["seq"] == 6
    rested(page)
    page.keyboard.press("Enter")
    page.locator('[data-seq="7"] .d-ruled').first.click()
    expect(page.locator(".d-verified")).to_be_visible()
    face = next(event for event in table.log()[6]["events"] if "roll" in event)["roll"]["faces"][0]
    expect(page.get_by_role("img", name=f"1d20: {face}")).to_be_visible()


def test_more_offers_the_fields_that_the_buttons_leave_out(start, open_page):
    table = start(duel(orc_at=(1, 0), turns="free"))
    table.send("begin")
    page = open_page(table.links["gm"])
    page.get_by_role("combobox", name="Act as").select_option("orc")
    expect(page.get_by_role("button", name="Attack Sir Aldric").first).to_be_visible()
    press(page, "More…")
    dialog = page.locator("dialog")
    dialog.get_by_role("combobox", name="Action", exact=True).select_option("attack")
    dialog.get_by_role("combobox", name="Target", exact=True).select_option(label="Storm")
    dialog.get_by_text("More", exact=True).click()
    press(dialog, "Add modifier")
    dialog.get_by_label("Value").fill("-2")
    dialog.get_by_label("Reason").fill("Low sun")
    expect(dialog.locator(".d-forecast")).to_contain_text("Low sun\N{MINUS SIGN}2")
    press(dialog, "Attack")
    at_commit(page, 3)
    sent = table.log()[-1]["command"]
    assert (sent["actor"], sent["target"], sent["modifiers"]) == ("orc", "storm", [{"value": -2, "reason": "Low sun"}])


def test_a_far_cell_is_ridden_toward_by_keyboard(start, open_page):
    table = start(duel())
    table.send("begin")
    page = open_page(table.links["ana"])
    at_commit(page, 2)
    page.locator(".field:has(> g[transform])").focus()
    for key in ["ArrowLeft"] * 30 + ["Enter"]:
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Move Sir Aldric this way")).to_be_focused()
    page.keyboard.press("Enter")
    at_commit(page, 3)
    assert table.log()[-1]["command"]["toward"] == [-30, 0]
    assert -30 < table.state()["combatants"]["aldric"]["at"][0] < 0


def test_a_phone_holds_the_page_and_a_spectator_only_watches(start, open_page):
    table = start(duel(dice="ask", orc_at=(1, 0)))
    table.send("begin")
    table.send("attack", actor="aldric", target="orc")
    page = open_page(table.links["spectator"], viewport={"width": 360, "height": 740})
    expect(page.locator(".d-prompt")).to_contain_text("Waiting for ana")
    expect(page.locator(".dock").get_by_role("button")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_phone_tells_what_just_happened_beside_the_plays(start, open_page):
    table = start(duel(orc_at=(1, 0)))
    table.send("begin")
    page = open_page(table.links["ana"], viewport={"width": 360, "height": 740})
    at_commit(page, 2)
    table.send("attack", actor="aldric", target="orc", result={"outcome": "miss"})
    expect(page.locator(".news")).to_contain_text("Sir Aldric misses Orc.")
    expect(page.locator(".news")).to_be_in_viewport()
    table.send("undo")
    expect(page.locator(".news")).not_to_contain_text("misses Orc.")


def test_the_latest_play_outlasts_turns_in_which_nothing_happens(start, open_page):
    table = start(duel(orc_at=(1, 0)))
    table.send("begin")
    table.send("attack", actor="aldric", target="orc", result={"outcome": "miss"})
    for _ in range(8):
        table.send("end_turn", actor=table.state()["turn"])
    expect(open_page(table.links["ana"]).locator(".news")).to_contain_text("Sir Aldric misses Orc.")


def test_an_effect_from_before_the_fight_shows_its_own_rounds(start, open_page):
    table = start(duel())
    table.send("apply_effect", target="aldric", effect={"name": "Bless", "rounds": 3})
    gm = open_page(table.links["gm"])
    member(gm, "aldric").click()
    expect(gm.get_by_role("region", name="Effects")).to_contain_text("Bless3 more rounds")


def test_a_defence_shows_its_odds_to_the_defender(start, open_page):
    ann = {"id": "ann", "player": "ana", "at": [0, 0], "sheet": {"dodge": 10, "armour": "none"}}
    bob = {"id": "bob", "at": [1, 0], "initiative": 99}
    table = start({"ruleset": "gurps", "options": {"dice": "ask"}, "combatants": [ann, bob]})
    table.send("begin")
    table.send("attack", actor="bob", target="ann")
    table.send("answer", prompt=table.state()["prompt"]["id"], faces=[2, 2, 3])
    page = open_page(table.links["ana"])
    # Half of the falls of 3d6 are 10 or less.
    press(page, re.compile("^Dodge ?50%$"))
    expect(page.get_by_label("Die 3")).to_be_visible()


def test_a_mounts_roll_is_asked_of_its_riders_player_and_not_of_its_own(start, open_page):
    table = start(duel(dice="ask"))
    table.send("edit", target="storm", set={"player": "ben"})
    table.send("begin")
    table.send("test", target="storm", test="morale")
    assert table.state()["prompt"]["for"] == "storm" and table.actions(by="ana")
    expect(open_page(table.links["ana"]).get_by_role("button", name="Let the server roll")).to_be_visible()


def test_the_end_is_announced_and_only_the_gm_is_reminded_of_the_ambush(start, open_page):
    table = start(duel())
    table.send("begin")
    gm, ana = open_page(table.links["gm"]), open_page(table.links["ana"])
    at_commit(ana, 2)
    expect(ana.locator(".outcome")).to_be_hidden()
    table.send("damage", target="orc", amount=99)
    expect(ana.locator(".outcome")).to_have_text("Left standing: Party")
    expect(gm.locator(".outcome")).to_contain_text("Still hidden: Reed lurker")
    gm.keyboard.press("Control+Shift+Z")
    expect(gm.locator("#toast")).to_have_text("There is nothing to redo.")
    banner, toast = (gm.locator(part).bounding_box() for part in (".banners", "#toast"))
    assert banner["y"] + banner["height"] < toast["y"]
    press(gm, "Reveal them")
    expect(token(ana, "lurker")).to_be_visible()
    expect(ana.locator(".outcome")).to_be_hidden()

    table.send("damage", target="lurker", amount=99)
    press(gm, "Finish the fight…")
    press(gm, "Finish")
    expect(ana.locator(".outcome")).to_have_text("The fight is over: Party won")


def test_the_view_stays_with_the_turn_when_no_view_holds_everyone(start, open_page):
    table = start(duel(orc_at=(900, 0)))
    table.send("begin")
    page = open_page(table.links["ana"])
    at_commit(page, 2)
    page.locator(".field > g[transform]").wait_for(state="attached")
    expect(token(page, "storm")).to_be_in_viewport()
    table.send("end_turn", actor="aldric")
    expect(token(page, "orc")).to_be_in_viewport()
