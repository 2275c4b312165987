"""The battlefield: its ground and picture, reach and routes, doors, powers, and what the figures show."""

import re
from base64 import b64decode

from playwright.sync_api import expect

from tests.browser.console import (
    at_commit,
    click_cell,
    covers,
    drag,
    in_plain_words,
    member,
    on_screen,
    press,
    pull,
    shows,
    submit,
    token,
)
from tests.support.cast import horse, knight, orc, scenario

PIXEL = b64decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==")
YARD = {
    "size": [12, 5],
    "walls": [
        {"points": [[3, 0], [3, 2]]},
        {"name": "Gate", "kind": "door", "points": [[3, 2], [3, 3]]},
        {"kind": "window", "points": [[3, 3], [3, 5]]},
    ],
    "areas": [{"name": "The hedge", "kind": "obstacle", "rect": [[6, 0], [6, 4]], "height": 3}],
}
CONTRAST = """async (bytes) => {
  const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
  const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
  canvas.drawImage(image, 0, 0);
  const { data } = canvas.getImageData(0, 0, image.width, image.height);
  const greys = [...data].flatMap((red, at) => (at % 4 ? [] : (red + data[at + 1] + data[at + 2]) / 3));
  return (Math.max(...greys) - Math.min(...greys)) / 255;
}"""


def contrast(page, x, y):
    """From the darkest to the lightest point in the middle of a square, as a share of black to white."""
    left, top = on_screen(page, x - 0.3, y - 0.3)
    side = on_screen(page, x + 0.3, y)[0] - left
    return page.evaluate(CONTRAST, list(page.screenshot(clip={"x": left, "y": top, "width": side, "height": side})))


def test_a_rider_is_dragged_through_a_gate_and_warned_of_the_hedge(start, open_page):
    table = start(scenario(knight(at=[0, 2]), horse(), orc(at=[11, 4])) | {"terrain": YARD})
    table.request("PUT", "/picture", content=PIXEL)
    table.send("begin")
    ana = open_page(table.links["ana"])
    reach = ana.locator(".reach")
    assert covers(ana.locator(".area-obstacle"), (6, 0), (6, 4), (5, 2), (6, 5)) == [True, True, False, False]
    assert covers(ana.locator(".beyond"), (0, 0), (11, 4), (12, 4), (0, -1)) == [False, False, True, True]
    expect(ana.locator(".picture")).to_have_attribute("href", re.compile("^blob:"))
    assert [ana.locator(".picture").get_attribute(side) for side in ("x", "y", "width", "height")] == [
        "-50",
        "-50",
        "1200",
        "500",
    ]
    assert covers(reach, (2, 2), (2, 4), (3, 2)) == [True, True, False]
    assert contrast(ana, 6, 1) > 0.2

    drag(ana, (0, 2), (2, 2))
    expect(ana.locator(".route")).to_be_attached()
    ana.mouse.up()
    at_commit(ana, 3)
    click_cell(ana, 2.55, 2)
    press(ana.locator(".cell-menu"), re.compile("^Open"))
    at_commit(ana, 4)
    expect(ana.locator(".barrier-open")).to_be_attached()
    table.send("end_round")
    at_commit(ana, 5)
    assert covers(reach, (3, 2), (6, 2)) == [True, False]

    pull(ana, (2, 2), (8, 2))
    expect(ana.locator(".cell-menu")).to_contain_text(re.compile("On the way: .* at The hedge"))
    expect(ana.locator(".route .test")).to_have_count(1)
    assert table.state()["combatants"]["aldric"]["at"] == [2, 2]

    ana.keyboard.press("Escape")
    pull(ana, (11, 4), (9, 4))
    gm = open_page(table.links["gm"])
    at_commit(gm, 5)
    pull(gm, (11, 4), (10, 1))
    shows(ana, "orc", (10, 1))


def test_a_wall_on_hexes_runs_between_the_cells_that_it_parts(start, open_page):
    people = [{"id": "ann", "at": [1, 2]}, {"id": "bob", "at": [2, 2]}]
    table = start({"ruleset": "gurps", "combatants": people, "terrain": {"walls": [{"points": [[2, 2], [2, 3]]}]}})
    page = open_page(table.links["spectator"])
    middle = "(one) => [one.getBoundingClientRect()].flatMap((box) => [box.x + box.width / 2, box.y + box.height / 2])"
    page.locator(".field > g[transform]").wait_for(state="attached")
    ann, bob, wall = (part.evaluate(middle) for part in (*page.locator(".plate").all(), page.locator(".barrier-wall")))
    assert abs(wall[0] - (ann[0] + bob[0]) / 2) < 1 and abs(wall[1] - ann[1]) < 1


def test_a_power_is_aimed_and_cards_show_weapons_and_effects(start, open_page):
    fireball = {"name": "Fireball", "range": 100, "radius": 5, "damage": "2", "uses": 1}
    foes = [orc(at=[5, 0]), orc("grub", at=[5, 2]), horse(id="fang", name="Fang", preset="wolf", rider="grub")]
    table = start(scenario(knight(powers=[fireball]), *foes))
    table.send("begin")
    ana, gm = open_page(table.links["ana"]), open_page(table.links["gm"])
    expect(token(ana, "fang").locator(".token")).to_have_attribute("data-species", "wolf")
    press(ana, "Aim Fireball…")
    ana.mouse.move(*on_screen(ana, 5, 1))
    expect(ana.locator(".burst")).to_be_visible()
    click_cell(ana, 5, 1)
    expect(ana.get_by_role("dialog")).to_contain_text(re.compile("Catches (?=.*Orc)(?=.*Grub)(?=.*Fang)"))
    press(ana, "Use it")
    expect(member(gm, "orc")).to_contain_text("7/9")

    member(gm, "aldric").click()
    expect(gm.get_by_role("region", name="Weapons")).to_contain_text(re.compile(r"Sword\+\d to hit · 1d8"))
    expect(gm.get_by_role("region", name="Powers")).to_contain_text("100 ft · 5 ft radius · 2 damage · 0 left")
    press(gm, "Effect…")
    for label, text in {"Name": "Bless", "Rounds": "3", "To its rolls": "1"}.items():
        gm.get_by_label(label, exact=True).fill(text)
    press(gm, "Apply")
    expect(gm.get_by_role("region", name="Effects")).to_contain_text("Bless3 more rounds · +1")
    expect(member(ana, "aldric")).to_contain_text("Bless")
    in_plain_words(gm)
    press(gm, "End Bless")
    expect(member(ana, "aldric")).not_to_contain_text("Bless")


def test_the_roster_and_the_tokens_show_the_rule_sets_figures_now_and_in_the_past(start, open_page):
    table = start("alacrity-shield-wall")
    table.send("begin")
    gm, ana = open_page(table.links["gm"]), open_page(table.links["ana"])
    expect(member(ana, "maud")).to_contain_text("Stun Points 70/70")
    expect(member(gm, "sergeant")).to_contain_text("Stun Points")
    expect(member(ana, "sergeant")).not_to_contain_text("Stun Points")
    table.send("damage", target="maud", amount=9, stun=True)
    expect(ana.locator(".names")).to_contain_text("Stun Points 61/70")
    ana.get_by_label("Timeline").fill("2")
    expect(member(ana, "maud")).to_contain_text("Stun Points 70/70")


def test_a_figure_says_whose_tags_it_shows_and_a_button_what_its_number_is(start, open_page):
    odo = {"name": "Odo", "player": "ana", "at": [0, 0], "initiative": 9, "sheet": {"weapons": ["short-sword"]}}
    courier = {"name": "Courier", "at": [1, 0], "initiative": 1}
    horses = [{"name": "Bramble", "rider": "odo"}, {"name": "Linnet", "rider": "courier"}]
    table = start({"ruleset": "jaern", "options": {"dice": "ask"}, "combatants": [odo, courier, *horses]})
    table.send("begin")
    table.send("board", actor="odo", target="courier")
    table.send("answer", prompt=table.state()["prompt"]["id"], faces=[1, 1, 1, 1])
    page = open_page(table.links["gm"])
    expect(page.locator(".names text", has_text="Courier").locator("tspan")).to_have_text(["Odo: Just boarded"])
    expect(page.get_by_role("button", name="Attack Courier with short sword")).to_be_visible()

    rider = {"name": "Perrin", "at": [0, 0], "initiative": 9, "sheet": {"weapons": ["broadsword"]}}
    thug = {"name": "Thug", "side": "thugs", "at": [2, 0], "initiative": 1}
    table = start({"ruleset": "gurps", "combatants": [rider, {"name": "Sorrel", "rider": "perrin"}, thug]})
    table.send("begin")
    page.goto(table.links["gm"])
    kick = page.get_by_role("button", name="Have the horse kick Thug")
    kick.scroll_into_view_if_needed()
    expect(kick).to_have_text(re.compile(r"^Have the horse kick Thug\d+%$"))
    member(page, "sorrel").click()
    press(page, "Change state…")
    submit(page, "Make it so", {"What happens?": "It is spooked"})
    expect(page.locator(".names tspan")).to_have_text([re.compile("^Sorrel: Speed"), "Successes 0/3 · Failures 0/3"])
    # On a bucking horse it takes 1d+1 seconds.
    expect(page.get_by_role("button", name="Sheathe")).to_contain_text(re.compile("Seconds: about [45]"))
