"""What a GM does around the play: starting fights, links, tools, the timeline, and outages."""

import json
import re
from pathlib import Path

from playwright.sync_api import expect

from destrier_engine.views.schemas import scenario_schema
from tests.browser.console import (
    FOR_PROGRAMMERS,
    at_commit,
    board,
    click_cell,
    drop_file,
    duel,
    fill_in,
    member,
    press,
    shows,
)

SHEET = Path(__file__).parents[1] / "engine/sheets/files/ose-fighter.json"
MARKUP = "<img src=x onerror=alert(1)>"


def choose_file(page, name, content):
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def test_a_fight_is_started_shared_and_deleted_without_showing_the_admin_key(service, open_page):
    page = open_page(f"{service.url}/#token=not-the-key")
    expect(page.get_by_role("alert")).to_contain_text("not this server")
    page.goto(f"{service.url}/#token={service.admin_key}")
    page.locator('[data-scenario="osr-skirmish"]').click()
    press(page, "Players")
    for_ana = page.get_by_label("Link for ana").input_value()
    assert service.admin_key not in page.url + for_ana + page.content()

    ana = open_page(for_ana)
    expect(ana.locator(".status")).to_have_text("ana · Live")
    assert "token" not in ana.url

    address = page.url
    page.go_back()
    fight = page.locator(".fights li", has=page.locator(f'[href="{address}"]'))
    fight.get_by_role("button").click()
    press(page.get_by_role("dialog"), "Delete")
    expect(fight).to_have_count(0)
    expect(ana.get_by_role("heading", name="This fight is gone")).to_be_visible()


def test_a_scenario_or_a_log_is_opened_from_a_file_and_its_text_stays_text(service, open_page):
    page = open_page(f"{service.url}/#token={service.admin_key}")
    choose_file(page, "typo.toml", b'ruleset = "ors"')
    expect(page.get_by_role("alert")).to_contain_text(re.compile("^typo.toml: .*'ors'"))
    drop_file(page.locator(".drop"), SHEET.name, SHEET.read_bytes())
    expect(page.get_by_role("alert")).to_contain_text("a character sheet is dropped on a fight")
    scenario = duel() | {"name": MARKUP}
    scenario["combatants"][2] |= {"name": MARKUP, "side": MARKUP}
    choose_file(page, "Ford.JSON", b"\xef\xbb\xbf" + json.dumps(scenario).encode())
    press(page, "Begin the fight")
    member(page, "orc").click()
    for place in ("h1", ".card", ".d-log"):
        expect(page.locator(place)).to_contain_text(MARKUP)
    expect(page.locator('img[src="x"]')).to_have_count(0)

    press(page, "Tools")
    with page.expect_download() as download:
        press(page, "Download the record")
    at_commit(page, 2)
    before, address = board(page), page.url
    page.get_by_role("link", name="All fights").click()
    expect(page.get_by_role("list", name="Your fights")).to_contain_text(MARKUP)
    choose_file(page, "ford.jsonl", download.value.path().read_bytes())
    expect(page.locator(".round")).to_have_text("Round 1")
    assert page.url != address and board(page) == before


def test_the_gm_adds_edits_damages_hides_and_auto_plays(start, open_page):
    table = start(duel())
    table.send("begin")
    page = open_page(table.links["gm"])
    dialog = page.locator("dialog[open]")
    click_cell(page, 1, 2)
    press(page, "Add a combatant here…")
    fill_in(dialog, {"Hit points": "-3"})
    expect(dialog.locator(".d-warning")).to_contain_text("With -3 hit points it still joins able to fight")
    fill_in(dialog, {"Name": "Troll", "Side": "raiders", "Hit points": "30"})
    expect(dialog.locator(".d-warning")).to_have_count(0)
    press(dialog, "Add")
    expect(page.locator("dialog")).to_have_count(0)

    expect(page.locator(".card h3")).to_have_text("Troll")
    press(page, "Damage…")
    dialog.get_by_label("Amount").fill("4")
    press(dialog, "Damage")
    expect(member(page, "troll")).to_contain_text("26/30")
    expect(page.locator("dialog")).to_have_count(0)

    press(page, "Edit…")
    dialog.get_by_label("Hit points", exact=True).fill("31")
    press(dialog, "Save")
    expect(dialog.get_by_role("alert")).to_contain_text("full hit points")
    dialog.get_by_label("Hit points", exact=True).fill("26")
    dialog.get_by_text("Figures", exact=True).click()
    dialog.get_by_label("AC", exact=True).fill("17")
    press(dialog, "Save")
    at_commit(page, 5)
    assert table.log()[-1]["command"]["set"] == {"sheet": {"ac": 17}}

    press(page, "Hide")
    expect(member(page, "troll")).to_contain_text("Hidden")
    assert table.state()["combatants"]["troll"]["at"] == [1, 2]
    at_commit(page, 6)
    press(page, "Auto turn")
    at_commit(page, 7)
    assert table.log()[-1]["command"]["type"] == "auto"


def test_refusals_and_every_rule_sets_hints_are_put_in_a_gms_words(host):
    table = host(duel())
    table.send("begin")
    newcomer = {"name": "Grub", "near": [0, 0]}
    refused = {
        "Storm is mounted, so that cannot happen now.": {"type": "trigger", "mount": "storm", "name": "catch"},
        "It is Sir Aldric's turn.": {"type": "auto", "side": "raiders"},
        "Amount: it must be at least 0": {"type": "damage", "target": "orc", "amount": -1},
        "Target: this must be filled in": {"type": "attack", "actor": "aldric"},
        "Destination: say where to go": {"type": "move", "actor": "aldric", "distance": 5},
        "Hit points: 9 is more than its full hit points, 5": {
            "type": "add",
            "combatant": newcomer | {"hp": 9, "max_hp": 5},
        },
        "Player: a player's name cannot be GM or Spectator, or hold a slash": {
            "type": "add",
            "combatant": newcomer | {"player": "gm"},
        },
    }
    cut_short = host.service.request("POST", "/v1/convert?ruleset=osr", host.service.admin_key, content=b'{"a":')
    reword = "async ([how, all]) => all.map((await import('/console/components/plain.js'))[how])"
    problems = [table.post(command).json() for command in refused.values()]
    causes = host.page.evaluate(reword, ["plainCause", [*problems, cut_short.json()]])
    assert causes == [*refused, "This is damaged or cut short, at line 1"]

    definitions = scenario_schema(None)["$defs"].values()
    described = [part for one in definitions for part in (one, *one.get("properties", {}).values())]
    hints = host.page.evaluate(reword, ["hintOf", [part for part in described if "description" in part]])
    assert "Unticked, it must be broken before it is ridden." in hints
    assert [hint for hint in hints if FOR_PROGRAMMERS.search(hint)] == []


def test_a_character_sheet_is_reported_on_and_then_added_as_it_was_read(service, start, open_page):
    table = start(duel())
    read = service.request("POST", "/v1/convert?ruleset=osr", service.admin_key, content=SHEET.read_bytes()).json()
    page = open_page(table.links["gm"])
    at_commit(page, 1)
    drop_file(page.locator(".field:has(> g[transform])"), SHEET.name, SHEET.read_bytes())
    dialog = page.locator("dialog[open]")
    expect(dialog.get_by_label("Name", exact=True).first).to_have_value(read["combatant"]["name"])
    expect(dialog.locator(".remarks")).to_contain_text("Check before play")
    press(dialog, "Add")
    at_commit(page, 2)
    at = table.log()[-1]["command"]["combatant"]["near"]
    table.send("undo")
    table.send("add", combatant=read["combatant"] | {"at": at})
    assert table.state(at=2) == table.state()


def test_the_timeline_opens_at_its_end_replays_the_board_and_undoes(start, open_page):
    table = start(duel())
    for step in range(1, 100):
        table.send("place", target="orc", at=[3, -step])
    page = open_page(table.links["gm"])
    expect(page.locator(".d-entries > li")).to_have_count(40)
    press(page, "Earlier")
    expect(page.locator(".d-entries > li")).to_have_count(80)

    page.get_by_label("Timeline").fill("3")
    expect(page.locator(".position")).to_have_text("3 of 100")
    expect(page.locator(".d-entries > [aria-current]")).to_contain_text("[3, -2]")
    assert board(page)["orc"][0] == "translate(300px, -200px)"
    press(page, "Undo to here")
    at_commit(page, 101)
    expect(page.locator('[data-seq="100"] del')).to_be_visible()
    assert table.state()["combatants"]["orc"]["at"] == [3, -2]
    page.keyboard.press("Control+Shift+Z")
    at_commit(page, 102)
    expect(page.locator(".d-undone")).to_have_count(0)
    assert board(page)["orc"][0] == "translate(300px, -9900px)"


def test_a_correction_drops_later_actions_only_after_listing_them(start, open_page):
    table = start(duel())
    table.send("begin")
    table.send("move", actor="aldric", to=[2, 0])
    table.send("attack", actor="aldric", target="orc", result={"outcome": "miss"})
    page = open_page(table.links["gm"])
    press(page, "Show the board at entry 3")
    press(page, "Strike this play…")
    page.get_by_label("Reason").fill("He never moved")
    expect(page.locator("dialog .d-warning")).to_contain_text("Attack (entry 4)")
    page.get_by_label("Drop this later play").check()
    press(page, "Strike and drop 1")
    at_commit(page, 5)
    shows(page, "storm", (0, 0))
