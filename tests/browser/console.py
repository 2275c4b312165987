"""The console as a user works it."""

import json
import re
from copy import deepcopy
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.support.service import Table

LAPTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
FOR_PROGRAMMERS = re.compile(
    r"\b(?:JSON|API|[Cc]ommits?|null|undefined|true|false|[a-z]+_[a-z]+|[a-z]+-\d+|[dp]\d\d+ is)\b|`|\[object"
)
DUEL = {
    "name": "Ford at dusk",
    "ruleset": "osr",
    "combatants": [
        {"id": "aldric", "name": "Sir Aldric", "side": "party", "player": "ana", "at": [0, 0], "hp": 40}
        | {"initiative": 2, "sheet": {"weapons": ["sword"]}},
        {"id": "storm", "name": "Storm", "preset": "destrier", "rider": "aldric"},
        {"id": "orc", "name": "Orc", "side": "raiders", "at": [3, 0], "hp": 50, "initiative": 1}
        | {"sheet": {"ac": 15, "weapons": ["sword"]}},
        {"id": "lurker", "name": "Reed lurker", "side": "ambush", "at": [3, 3], "visibility": "hidden"},
    ],
}


def duel(*, orc_at=(3, 0), **options):
    scenario = deepcopy(DUEL) | {"options": options}
    scenario["combatants"][2]["at"] = list(orc_at)
    return scenario


class Host:
    """A signed-in GM, who starts each fight from a file and copies its links from the screen."""

    def __init__(self, service, page):
        self.service, self.page = service, page

    def __call__(self, scenario, name="fight.json"):
        """A scenario, a built-in one's name, or a file's bytes. The table has `links`, by seat."""
        page, body = self.page, {"scenario": scenario} if isinstance(scenario, str) else scenario
        drop_file(page.locator(".drop"), name, body if isinstance(body, bytes) else json.dumps(body).encode())
        press(page, "Players")
        page.get_by_label("Link for the GM").wait_for()
        read = "rows => rows.map((row) => [row.dataset.seat, row.querySelector('input').value])"
        links = dict(page.locator(".seats li").evaluate_all(read))
        page.go_back()
        parts = {seat: parse_qs(urlsplit(link).fragment) for seat, link in links.items()}
        tokens = {seat: part["token"][0] for seat, part in parts.items()}
        table = Table(self.service, {"id": parts["gm"]["encounter"][0], "tokens": tokens | {"players": tokens}})
        table.links = links
        return table


def press(scope, name):
    scope.get_by_role("button", name=name, exact=isinstance(name, str)).click()


def field(scope, label):
    """The first control on screen with that label."""
    return scope.locator(f'label:visible:has(> span:text-is("{label}")) > :is(input, select)').first


def fill_in(scope, values):
    for label, value in values.items():
        control = field(scope, label)
        if control.evaluate("control => control.matches('select')"):
            control.select_option(label=value)
        else:
            control.fill(str(value))


def token(page, id):
    return page.locator(f'.field [data-id="{id}"]')


def member(page, id):
    return page.locator(f'.roster [data-id="{id}"]')


def board(page):
    """Each figure's place and description."""
    read = "all => all.map((one) => [one.dataset.id, [one.style.transform, one.querySelector('title').textContent]])"
    return dict(page.locator(".field [data-id]").evaluate_all(read))


def on_screen(page, x, y):
    """Where a cell's centre is, on a grid of squares."""
    find = "(world, [x, y]) => new DOMPoint(x * 100, y * 100).matrixTransform(world.getScreenCTM()).toJSON()"
    expect(page.locator(".d-actions > header h3")).to_be_visible()
    # The transform comes with the first frame, which a busy machine may paint late.
    point = page.locator(".field > g[transform]").evaluate(find, [x, y])
    return point["x"], point["y"]


def click_cell(page, x, y):
    page.mouse.click(*on_screen(page, x, y))


def drag(page, start, end):
    """From cell to cell. The button is still down."""
    page.mouse.move(*on_screen(page, *start))
    page.mouse.down()
    page.mouse.move(*on_screen(page, *end), steps=3)


def pull(page, start, end):
    """A whole drag, with its drop."""
    drag(page, start, end)
    page.mouse.up()


def covers(path, *cells):
    """Whether a shape on the board lies over each of these squares."""
    return path.evaluate(
        "(path, cells) => cells.map(([x, y]) => path.isPointInFill(new DOMPoint(x * 100, y * 100)))", cells
    )


def rested(page):
    """Waits until buttons take a key again."""
    expect(page.locator("[data-resting]")).to_have_count(0)


def in_plain_words(page):
    """Nothing on the page reads like a program's names."""
    assert not FOR_PROGRAMMERS.findall(page.locator("body").inner_text())


def drop_file(target, name, content):
    """On the middle of that element."""
    drop = """(element, [name, bytes]) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      const place = { clientX: x + width / 2, clientY: y + height / 2 };
      element.dispatchEvent(new DragEvent("drop", { bubbles: true, cancelable: true, dataTransfer, ...place }));
    }"""
    target.evaluate(drop, [name, list(content)])


def at_commit(page, seq):
    """Waits until the page shows that commit as the newest, with its plays."""
    expect(page.locator(".position")).to_have_text(f"Now · {seq}")
    expect(page.locator('.dock [aria-busy="true"]')).to_have_count(0)


def new_fight(page, name, ruleset):
    """From the start page."""
    fill_in(page, {"Name": name, "Rule set": ruleset})
    press(page, "Prepare it")
    expect(page.locator(".bar h1")).to_have_text(name)


def submit(page, verb, values=None):
    """Fills in the dialog that is on top, presses its button, and waits until it has closed."""
    dialog = page.locator("dialog[open]").last
    title = dialog.get_attribute("aria-label")
    fill_in(dialog, values or {})
    press(dialog, verb)
    expect(page.get_by_role("dialog", name=title, exact=True)).to_have_count(0)


def shows(page, id, cell):
    """Waits until that figure stands on that square."""
    expect(token(page, id)).to_have_attribute("style", f"transform: translate({cell[0] * 100}px, {cell[1] * 100}px);")
