"""Taking a turn: what the buttons promise, what a prompt says, and that one press is one action."""

import re

from playwright.sync_api import expect

from tests.browser.console import LAPTOP, PHONE, at_commit, duel, in_plain_words, member, press, rested
from tests.support.cast import horse, knight, orc, scenario, squire


def sent(table):
    return [commit["command"]["type"] for commit in table.log()[1:]]


def twice(page, name):
    """As a hand does: the second click comes when a quick server has already answered the first."""
    button = page.get_by_role("button", name=name).first
    button.hover()
    page.mouse.down(), page.mouse.up()
    page.wait_for_timeout(180)
    page.mouse.down(click_count=2), page.mouse.up(click_count=2)
    rested(page)


def test_a_double_click_or_a_held_key_is_one_action_and_no_other_press_is_lost(start, open_page):
    table = start(scenario(knight(), orc(hp=50), squire(), dice="ask"))
    page = open_page(table.links["gm"])
    # The button is drawn anew while it is held down.
    page.get_by_role("button", name="Begin the fight").hover()
    page.mouse.down()
    table.send("place", target="wren", at=[1, 2])
    at_commit(page, 2)
    page.mouse.up()
    at_commit(page, 3)
    for name in ("End turn", "Undo"):
        twice(page, name)
    assert sent(table) == ["place", "begin", "end_turn", "undo"]
    page.get_by_role("button", name="End turn").focus()
    page.keyboard.down("Enter")
    expect(page.get_by_role("heading", name=re.compile("^Orc.s turn"))).to_be_visible()
    rested(page)
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    expect(page.get_by_role("button", name="End turn")).to_be_focused()
    table.send("attack", actor="orc", target="aldric", modifiers=[{"value": 30, "reason": "Sure"}])
    twice(page, "Let the server roll")
    assert sent(table)[4:] == ["end_turn", "attack", "answer"]

    # With the clock stopped, the time for a double click never ends. A press of another button still counts.
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    for seq, name in enumerate(("Undo", "Redo"), 9):
        box = page.get_by_role("button", name=name).bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        at_commit(page, seq)
    page.get_by_role("button", name="Undo").focus()
    for key in ("Tab", "Shift+Tab", "Enter"):
        page.keyboard.press(key)
    at_commit(page, 11)


def test_a_prompt_says_what_to_beat_and_which_die_counts(start, open_page):
    table = start(scenario(knight(), horse(), orc(at=[3, 0], visibility="open"), dice="ask"))
    table.send("begin")
    table.send("move", actor="aldric", to=[2, 0])
    base = table.post({"type": "attack", "actor": "aldric", "target": "orc", "weapon": "sword"}, path="/preview")
    table.send("attack", actor="aldric", target="orc", weapon="sword")
    ana = open_page(table.links["ana"], **PHONE)
    needed = 13 - base.json()["roll"]["base"]
    expect(ana.locator(".d-stakes")).to_contain_text(f"Needs {needed} or more. The higher die counts.")
    expect(ana.get_by_role("button", name="Enter the roll")).to_be_in_viewport()


def test_a_charge_shows_its_own_odds_asks_by_name_and_is_summed_up(start, open_page):
    table = start("harnmaster-charge")
    table.send("begin")
    page = open_page(table.links["gm"], **LAPTOP)
    offer = next(offer for offer in table.actions() if offer["target"] and "formation" in offer["label"])
    blow = table.post(offer["command"], path="/preview").json()["blow"]
    chance = sum(odds["probability"] for outcome, odds in blow["odds"].items() if outcome.endswith("success"))
    button = page.get_by_role("button", name=offer["label"])
    expect(button).to_have_text(f"{offer['label']}Orc 2: Morale first{chance:.0%}")
    assert blow["subject"] == "berrin"
    button.click()
    expect(page.locator(".d-confirm")).to_contain_text(re.compile("First: Morale.*Then, if all goes well: Melee"))
    page.locator(".d-confirm .d-primary").click()
    twice(page, "Join")
    assert sent(table) == ["begin", "charge", "answer"]
    while prompt := table.state()["prompt"]:
        at_commit(page, table.get()["seq"])
        in_plain_words(page)
        table.send("answer", prompt=prompt["id"], choice=prompt["default"])
    log = table.log()
    rolls = [commit["seq"] for commit in log[2:] for event in commit["events"] if event.get("roll")]
    heading = page.locator(".d-summary b")
    expect(heading).to_have_text(f"In all, after {len(rolls)} rolls:")

    # The chronicle opens with its last 40 entries, which now leave out the charge's first rolls.
    for _ in range(len(log), rolls[0] + 40):
        table.send("note", text="Dust settles")
    page.reload()
    expect(page.locator(".d-entries > li")).to_have_count(40)
    expect(heading).to_have_count(0)
    press(page, "Earlier")
    expect(heading).to_have_text(f"In all, after {len(rolls)} rolls:")


def test_a_choice_between_combatants_names_them(start, open_page):
    rider = {"id": "rider", "side": "a", "player": "ana", "at": [0, 0], "facing": "south", "initiative": 99}
    foes = [
        {"id": f"orc-{n}", "name": name, "side": "b", "at": [x, 30]} for n, name, x in [(5, "Gob", -1), (6, "Nob", 1)]
    ]
    mount = {"id": "horse", "preset": "warhorse", "rider": "rider"}
    table = start({"ruleset": "harnmaster", "options": {"dice": "ask"}, "combatants": [rider, mount, *foes]})
    table.send("begin")
    table.send("charge", actor="rider")
    while (prompt := table.state()["prompt"])["rule"] != "harnmaster.attack-area":
        given = {"choice": prompt["default"]} if prompt["kind"] == "choice" else {"faces": [5]}
        table.send("answer", prompt=prompt["id"], **given)
    page = open_page(table.links["ana"])
    expect(page.locator(".d-prompt button span")).to_have_text(["Nob", "Gob"])


def test_the_first_turn_fits_a_laptop_and_a_phone(start, open_page):
    table = start("alacrity-shield-wall")
    table.send(
        "edit", target="maud", set={"name": "Dame Maud Fitzwilliam-Montgomery of the Seven Marches, the Unready"}
    )
    table.send("begin")
    for size, own in ((LAPTOP, ".roster"), (PHONE, ".own")):
        page = open_page(table.links["ana"], **size)
        name, points = (page.locator(f'{own} [data-id="maud"] {part}') for part in (".who", ".hp"))
        buttons = [page.get_by_role("button", name=label) for label in ("Declare 2 actions", "End turn")]
        for part in (*buttons, points):
            expect(part).to_be_in_viewport(ratio=1)
        left, right, board, zoom = (
            part.bounding_box() for part in (name, points, *map(page.locator, (".board", ".zoom")))
        )
        assert left["x"] + left["width"] <= right["x"] and zoom["y"] >= board["y"] + board["height"]
        assert page.evaluate("document.documentElement.scrollWidth") == size["viewport"]["width"]


def test_looking_back_gives_a_sign_when_ones_turn_comes(start, open_page):
    table = start(duel())
    table.send("begin")
    table.send("end_turn", actor="aldric")
    ana = open_page(table.links["ana"], **PHONE)
    at_commit(ana, 3)
    ana.get_by_label("Timeline").fill("1")
    expect(ana.locator(".past")).to_have_text(re.compile("^Looking backBack to now"))
    table.send("move", actor="orc", to=[2, 0])
    table.send("end_turn", actor="orc")
    expect(ana.locator(".past")).to_contain_text("The fight is waiting for you")
    expect(ana).to_have_title(re.compile("^Your turn"))
    ana.reload()
    expect(ana.locator(".news")).to_contain_text("Orc moves 5 ft")


def test_the_rest_of_a_fight_is_run_from_forms_by_keyboard(start, open_page):
    table = start(scenario(knight(), orc(hp=50), squire()))
    table.send("begin")
    page = open_page(table.links["gm"])

    def order(opener, *typed):
        """Opens a form, types in its fields in turn, and sends it."""
        rested(page)
        page.get_by_role("button", name=opener).press("Enter")
        for number, text in enumerate(typed):
            if number:
                page.keyboard.press("Tab")
            page.keyboard.type(text)
        page.locator("dialog .d-primary").press("Enter")
        expect(page.locator("dialog")).to_have_count(0)
        command = table.log()[-1]["command"]
        return {name: value for name, value in command.items() if name != "id"}

    assert order("Delay…", "Orc") == {"type": "delay", "actor": "aldric", "after": "orc"}
    expect(page.get_by_role("heading", name=re.compile("^Orc.s turn"))).to_be_visible()
    assert order("Improvise…", "Kicks the brazier") == {"type": "act", "actor": "orc", "text": "Kicks the brazier"}
    rested(page)
    member(page, "orc").press("Enter")
    damage = {"type": "damage", "target": "orc", "dice": "2d6", "by": "wren", "reason": "Hot coals"}
    assert order("Damage…", "2d6", "Wren", "Hot coals") == damage
    assert order("Test…", "DEX") == {"type": "test", "target": "orc", "test": "dex"}
    press(page, "Tools")
    assert order("Roll dice…", "1d100", "Weather") == {"type": "roll", "dice": "1d100", "reason": "Weather"}
    press(page, "Tools")
    assert order("Write a note…", "It rains") == {"type": "note", "text": "It rains"}
    in_plain_words(page)
