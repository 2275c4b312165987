"""Disputes and corrections: the GM sees what one costs before agreeing to it, and the table is told plainly."""

import re

from playwright.sync_api import expect

from destrier_engine.encounter import Encounter
from tests.browser.console import LAPTOP, PHONE, at_commit, duel, in_plain_words, member, press
from tests.support.cast import horse, knight, orc, scenario
from tests.support.forgery import forged


def test_new_rules_and_then_a_drop_are_each_shown_and_agreed_to(host, open_page):
    """The log is as if earlier rules had given the orc another armour class."""
    fight = Encounter(duel(orc_at=(1, 0), dice="ask"), seed=1)
    fight.send({"type": "edit", "target": "orc", "set": {"hp": 1}})
    fight.send({"type": "begin"})
    fight.send({"type": "attack", "actor": "aldric", "target": "orc"})
    fight.send({"type": "answer", "prompt": "p4", "faces": [2]})
    fight.send({"type": "move", "actor": "orc", "to": [5, 0], "force": True})
    log = forged(list(fight.export()), 5, lambda c: (c.update(rules="1.1"), c["events"][1].update(target=16)))
    table = host(b"".join(log), "old.jsonl")

    gm = open_page(table.links["gm"])
    press(gm, re.compile("^Sir Aldric misses Orc"))
    expect(gm.locator(".d-ruling")).to_contain_text("The rules have changed since")
    press(gm, "Overrule…")
    gm.get_by_label("Other faces").fill("19")
    gm.get_by_label("Reason").fill("Misread")
    expect(gm.locator(".d-outlook")).to_contain_text("Attack (entry 4)")
    press(gm, "Use today's rules")
    expect(gm.locator(".d-outlook")).to_contain_text("Orc: Move (entry 6): Orc is dead")
    gm.get_by_label("Drop this later play").check()
    press(gm, "Overrule and drop 1")
    expect(member(gm, "orc")).to_contain_text("dead", ignore_case=True)
    assert table.state()["combatants"]["orc"]["at"] == [1, 0]


def answer(table, **given):
    """Answers the open prompt, with each die showing `face` if that is given."""
    prompt = table.state()["prompt"]
    faces = {"faces": [given.pop("face")] * int(prompt["dice"].partition("d")[0])} if "face" in given else {}
    table.send("answer", prompt=prompt["id"], **faces, **given)


def test_an_overrule_is_all_in_view_follows_the_fight_and_drops_nothing_unasked(start, open_page):
    table = start(scenario(knight(dice="ask"), horse(dice="server"), orc(at=[6, 0], hp=90), orc("grub", at=[5, 3])))
    table.send("begin")
    table.send("move", actor="aldric", to=[5, 0])
    table.send("attack", actor="aldric", target="orc", weapon="lance")
    answer(table, face=15)
    answer(table, face=3)
    hp = table.state()["combatants"]["orc"]["hp"]
    gm, phone = open_page(table.links["gm"], **LAPTOP), open_page(table.links["ana"], **PHONE)
    dialog, outlook = gm.get_by_role("dialog"), gm.locator("dialog .d-outlook")
    press(gm, re.compile("^Sir Aldric hits Orc"))
    expect(gm.locator(".d-ruling")).to_contain_text(f"Orc takes {90 - hp} damage")
    expect(gm.locator(".d-ruling")).not_to_contain_text("Waiting for")

    press(gm, "Overrule…")
    dialog.get_by_label("Reason").fill("Cocked")
    gm.keyboard.press("Enter")
    expect(dialog.get_by_role("alert")).to_contain_text("Nothing is changed yet")
    dialog.get_by_label("Outcome").select_option(label="Failure")
    expect(dialog.get_by_role("alert")).to_have_count(0)
    expect(outlook).to_contain_text(f"Orc, hit points{hp} → 90")
    expect(outlook).to_contain_text("Sir Aldricnone → Lance lost")

    table.send("heal", target="orc", amount=1)
    expect(outlook).to_contain_text(f"Orc, hit points{hp + 1} → 90")
    table.send("undo")
    dialog.get_by_label("Reason").press("Enter")
    expect(dialog).to_have_count(0)
    for _ in ("as it happens", "after a reload"):
        expect(phone.locator(".news")).to_contain_text(re.compile("^The GM overrules .*Cocked.*Sir Aldric misses Orc"))
        expect(phone.locator(".news")).not_to_contain_text("hits Orc")
        phone.reload()
    in_plain_words(gm)


def test_enter_drops_no_play_and_the_list_is_on_a_laptops_screen(start, open_page):
    table = start(scenario(knight(dice="ask"), orc(hp=1)))
    table.send("begin")
    table.send("attack", actor="aldric", target="orc", weapon="sword")
    answer(table, face=2)
    table.send("move", actor="orc", to=[3, 0], force=True)
    gm = open_page(table.links["gm"], **LAPTOP)
    press(gm, re.compile("^Sir Aldric misses Orc"))
    press(gm, "Overrule…")
    gm.get_by_label("Outcome").select_option(label="Success")
    gm.get_by_label("Reason").fill("Misread")
    for part in (
        gm.get_by_label("Reason"),
        gm.locator("dialog .d-warning"),
        gm.locator("dialog .d-sum"),
        gm.locator(".d-verdict"),
    ):
        expect(part).to_be_in_viewport(ratio=1)
    gm.keyboard.press("Enter")
    expect(gm.get_by_label("Drop this later play")).to_be_focused()
    assert table.get()["seq"] == 5
    gm.keyboard.press("Space")
    press(gm, "Overrule and drop 1")
    expect(member(gm, "orc")).to_contain_text("Dead")


def test_a_contest_needs_a_reason_and_a_lost_one_says_that_the_ruling_stands(start, open_page):
    table = start(duel(orc_at=(1, 0)))
    table.send("begin")
    table.send("attack", actor="aldric", target="orc", result={"outcome": "miss"})
    gm, ana = open_page(table.links["gm"]), open_page(table.links["ana"], **PHONE)
    press(ana, re.compile("^Sir Aldric misses Orc"))
    press(ana, "Contest…")
    reason = ana.get_by_label("What is wrong with it?")
    reason.fill("   ")
    press(ana, "Contest")
    expect(reason).to_be_focused()
    assert table.get()["seq"] == 3
    reason.fill("He was prone")
    reason.press("Enter")
    press(gm, "ana contests: He was prone")
    press(gm, "Let it stand…")
    gm.get_by_label("Why does it stand?").fill("He had got up")
    gm.keyboard.press("Enter")
    at_commit(ana, 5)
    expect(ana.locator(".news")).to_contain_text("The ruling stands: He had got up")
    expect(ana.locator(".d-dispute")).to_contain_text("Contested by ana. The ruling stands")
    in_plain_words(ana)


def test_a_second_overrule_that_changes_nothing_is_asked_again(start, open_page):
    table = start(duel(orc_at=(1, 0), dice="ask"))
    table.send("begin")
    table.send("attack", actor="aldric", target="orc", weapon="sword")
    answer(table, face=2)
    ruling = next(event["id"] for event in table.log()[-1]["events"] if event["type"] == "ruled")
    table.send("overrule", ruling=ruling, add=[{"value": 2, "reason": "High ground"}], reason="Uphill")
    gm = open_page(table.links["gm"], **LAPTOP)
    gm.get_by_role("button", name=re.compile("^Sir Aldric misses Orc")).last.click()
    press(gm, "Overrule…")
    gm.get_by_role("dialog").get_by_label("Reason").fill("Once more")
    gm.keyboard.press("Enter")
    expect(gm.get_by_role("dialog").get_by_role("alert")).to_contain_text("Nothing is changed yet")
