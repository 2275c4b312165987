"""Nothing that the table may not know reaches it, by any way that the engine has of telling."""

import json
import re
from typing import get_args

import msgspec
import pytest
from msgspec.structs import fields

from destrier_engine import registry
from destrier_engine.encounter import Encounter, verify
from destrier_engine.errors import Refusal
from destrier_engine.scenarios import built_in
from destrier_engine.views import secrets
from destrier_engine.views.states import Change
from destrier_events.commits import AnyEvent
from destrier_events.facts import Event
from tests.support.cast import SWORD, knight, orc
from tests.support.monkey import Monkey

SCENARIOS = [name for ruleset in registry.rulesets() for name in ruleset.scenarios]
HASHES = re.compile(r'"(prev|hash)": "[0-9a-f]{64}"')


def answer_of(ask, *arguments):
    try:
        return ask(*arguments)
    except Refusal as refusal:
        return [refusal.code, refusal.rule, refusal.field, refusal.detail]


def all_that_is_told(encounter, before, seat="ana"):
    """Everything that a player can learn of what has happened since the moment `before`."""
    log = list(encounter.log(seat, after=before.seq, text=True))
    actions = encounter.actions(seat)
    actor = next((action["command"].get("actor") for action in actions), None) or "nobody"
    probes = [{"type": "attack", "actor": actor, "target": name} for name in ("ambush", "ambsh", "ambush-horse")]
    probes += [{"type": "end_turn", "actor": "ambush"}, {"type": "move", "actor": actor, "toward": "ambush"}]
    return {
        "state": encounter.view(seat),
        "past": encounter.view(seat, at=max(1, before.seq - 3)),
        "patch": msgspec.json.decode(msgspec.json.encode(Change(before, encounter.timeline.head).patch("public"))),
        "log": log,
        "about it": answer_of(list, encounter.log(seat, after=before.seq, combatant="ambush")),
        "actions": actions,
        "cards": encounter.cards(seat),
        "previews": [answer_of(encounter.preview, c, seat) for c in [a["command"] for a in actions[:3]] + probes],
        "rulings": [encounter.explain(e["id"], seat) for c in log[:2] for e in c["events"][:8] if e["type"] == "ruled"],
    }


def with_no_edge(name):
    """A built-in scenario, with room for an ambush far off."""
    scenario = msgspec.to_builtins(built_in(name))
    for edge in ("size", "staggered"):
        (scenario.get("terrain") or {}).pop(edge, None)
    return scenario


def play(encounters, seed, steps, aside=lambda step: None):
    """The same random commands in each fight, chosen from what the table sees of the first. Yields what each told."""
    monkey, first = Monkey(seed), encounters[0]
    for step in range(steps):
        command, _ = monkey.choose(first.view("spectator"), first.seq, first.actions())
        heads = [encounter.timeline.head for encounter in encounters]
        for encounter, sent in zip(encounters, aside(step) or [command] * len(encounters), strict=True):
            answer_of(encounter.send, sent)
        monkey.saw(first.log(after=heads[0].seq))
        yield [all_that_is_told(encounter, head) for encounter, head in zip(encounters, heads, strict=True)]


@pytest.mark.parametrize("name", SCENARIOS)
def test_two_fights_that_differ_only_in_what_is_hidden_tell_the_table_the_same(name):
    scenario = with_no_edge(name)
    ruleset = registry.ruleset(scenario["ruleset"])
    mounts = [key for key, preset in ruleset.presets.items() if isinstance(preset.sheet, ruleset.mount_sheet)]
    near = next(recruit["at"] for recruit in scenario["combatants"] if recruit.get("player"))
    ambushes = [
        [
            {"id": "ambush", "name": "Wight", "near": [near[0] + 1, near[1]], "initiative": 99, "visibility": "hidden"}
            | {"ref": "ambsh", "effects": [{"name": "Haste", "rounds": 1, "conditions": ["hasted"]}]}
            | {"powers": [{"name": "Chill", "damage": "1d6"}]},
            {"id": "ambush-horse", "preset": mounts[-1], "rider": "ambush"},
        ],
        [{"id": "other", "name": "Ghoul", "side": "party", "at": [70, 70], "count": 3, "visibility": "hidden"}],
    ]
    fights = [Encounter(scenario | {"combatants": [*more, *scenario["combatants"]]}, seed=5) for more in ambushes]
    asides = {
        7: [
            {"type": "place", "target": "ambush", "at": near},
            {"type": "edit", "target": "other-1", "set": {"name": "Ha"}},
        ],
        19: [{"type": "edit", "target": "ambush", "set": {"initiative": 3}}, {"type": "remove", "target": "other-2"}],
        30: [{"type": "remove", "target": "ambush-horse"}, {"type": "place", "target": "other-3", "at": [1, 1]}],
    }
    for one, other in play(fights, name, 45, asides.get):
        assert HASHES.sub("", json.dumps(one)) == HASHES.sub("", json.dumps(other))
    assert fights[0].seq > 25 and fights[0].view() != fights[1].view()


@pytest.mark.parametrize("name", SCENARIOS)
def test_no_number_of_a_masked_sheet_reaches_the_table(name):
    """Each masked combatant's hit points and initiative are marked, and no ruling shows a number of its sheet."""
    scenario = msgspec.to_builtins(built_in(name))
    masked = [id for id, facts in Encounter(scenario, seed=0).state.combatants.items() if facts.visibility == "masked"]
    encounter = Encounter(scenario, seed=6)
    for id in masked:
        hp = {"hp": 777_777, "max_hp": 777_999} if encounter.state.combatants[id].hp else {}
        initiative = {} if id in encounter.state.pairs else {"initiative": 777_555}
        if hp or initiative:
            encounter.send({"type": "edit", "target": id, "set": initiative | hp})

    monkey, rulings = Monkey(name), 0
    for _ in range(90):
        command, _ = monkey.choose(encounter.view("spectator"), encounter.seq, encounter.actions())
        if "visibility" in command.get("set", {}):
            continue
        before = encounter.timeline.head
        answer_of(encounter.send, command)
        if any(id in masked and facts.visibility == "open" for id, facts in encounter.state.combatants.items()):
            break  # A player has taken a foe's mount, and may now see its sheet.
        monkey.saw(encounter.log(after=before.seq))
        if any(id in encounter.state.pairs and encounter.state.combatants[id].visibility == "open" for id in masked):
            break  # A player has taken a foe's mount, and now rightly sees its sheet.
        told = all_that_is_told(encounter, before)
        assert not re.search(r"(?<![0-9a-f.])777,?\d\d\d(?![0-9a-f])", json.dumps(told))
        for ruling in [*(e for c in told["log"] for e in c["events"] if e["type"] == "ruled"), *told["rulings"]]:
            own = ruling["subject"] in masked
            rulings += own
            assert not (own and ruling.get("base") and "roll" in ruling and ruling.get("against") is None), ruling
            assert all(
                m.get("of", ruling["subject"]) not in masked for m in ruling.get("modifiers", ()) if "title" not in m
            )
    assert rulings


def test_a_masked_foes_armour_and_attack_bonus_are_withheld_but_the_players_own_numbers_are_not(fight):
    foe = {"id": "orc", "at": [1, 0], "hp": 50, "initiative": 1, "sheet": {"ac": 17, "attack_bonus": 71}}
    fight.given("osr", {"id": "al", "player": "ana", "at": [0, 0], "initiative": 2, "sheet": {"attack_bonus": 3}}, foe)
    fight.when("attack", actor="al", target="orc", dice=[15, 4]).when(
        "attack", actor="orc", target="al", force=True, dice=[2, 1]
    )
    (mine, _, wound), (theirs, _, _) = (
        [e for e in c["events"] if e["type"] != "marked"] for c in fight.encounter.log("ana", after=2)
    )
    assert (mine["total"], mine.get("target"), wound) == (
        18,
        None,
        {"type": "damaged", "subject": "orc", "rule": "osr.attack"},
    )
    assert (theirs["target"], theirs["roll"]["faces"], theirs.get("total"), theirs.get("base")) == (10, [2], None, None)
    assert [fight.encounter.explain(id, "ana")["chance"] for id in ("3.1", "4.1")] == [None, None]


def test_a_reveal_exposes_no_history(fight):
    fight.given("osr", {"id": "orc", "name": "Old name", "at": [7, 7], "visibility": "hidden"}, begin=False)
    fight.when("edit", target="orc", set={"name": "Orc"}).when("place", target="orc", at=[1, 1]).when(
        "reveal", targets=["orc"]
    )
    log = list(fight.encounter.log("spectator", text=True))
    assert [commit["command"]["type"] for commit in log] == ["create", "withheld", "withheld", "reveal"]
    assert not re.search(r"\borc\b|old name", json.dumps(log[:3]).lower()) and "salt" not in json.dumps(log)
    assert fight.encounter.view("spectator", at=3)["combatants"] == {}


def test_an_event_that_nobody_has_listed_is_withheld():
    class Novel(Event, tag="novel", frozen=True):
        secret: int

    assert secrets.event(registry.ruleset("osr"), Novel(1)) is None
    assert set(get_args(AnyEvent)) <= set(secrets.always_shown())


def test_a_move_that_no_map_measures_does_not_give_away_a_masked_speed(fight):
    fight.given("osr", {"id": "orc", "name": "Orc", "initiative": 1, "sheet": {"speed": 135}}, map="trusted")
    fight.when("move", actor="orc")
    told = [next(fight.encounter.log(seat, after=2, text=True)) for seat in ("gm", "spectator")]
    assert [commit["text"] for commit in told] == ["Orc moves 135 ft.", "Orc moves."]
    assert "135" not in json.dumps(told[1]["events"])


@pytest.mark.parametrize("batched", [False, True])
def test_nor_does_the_distance_that_the_gm_gives(fight, batched):
    fight.given("osr", {"id": "orc", "name": "Orc", "initiative": 1, "sheet": {"speed": 135}}, map="trusted")
    move = {"type": "move", "actor": "orc", "distance": 135}
    fight.encounter.send({"type": "batch", "commands": [move]} if batched else move)
    gm, table = (next(fight.encounter.log(seat, after=2)) for seat in ("gm", "spectator"))
    assert "135" in json.dumps(gm["command"])
    assert "135" not in json.dumps([table["command"], table["events"]])
    assert (table["events"][0] if batched else table)["command"]["actor"] == "orc"


def test_a_play_is_shown_whole_so_its_modifiers_cannot_name_someone_hidden(fight):
    fight.given("osr", knight(), orc(), orc("ambush", at=[0, 1], visibility="hidden"))
    lurking = [{"value": 1, "reason": "ready", "subject": "ambush"}]
    play = {"type": "attack", **SWORD, "modifiers": lurking}
    assert "is hidden" in fight.refused("attack", **SWORD, modifiers=lurking).detail
    assert "is hidden" in fight.refused("batch", commands=[play]).detail
    fight.when("attack", **SWORD, dice=[2])
    assert "is hidden" in fight.refused("replace", seq=3, command=play, reason="misheard").detail
    fight.when("attack", actor="ambush", target="aldric", modifiers=lurking, dice=[2])
    assert fight.ruling("osr.attack").total == 3


@pytest.mark.parametrize("id", registry.ids())
def test_a_player_cannot_sound_a_masked_foes_hit_points_with_harm_that_needs_no_dice(id):
    ruleset, told = registry.ruleset(id), []
    horse = next(key for key, preset in ruleset.presets.items() if isinstance(preset.sheet, ruleset.mount_sheet))
    harms = [{"type": "use", "power": "Dart", "targets": ["foe"]}]
    harms += [{"type": "attack", "target": "foe", "result": {"outcome": "hit", "damage": 9}}]
    for hp in (1, 12, 500):
        cast = [{"id": "al", "player": "ana", "at": [0, 0], "initiative": 9, "powers": [{"name": "Dart", "damage": 9}]}]
        # Where there are no hit points, Endurance decides what harm does.
        hardy = {"hp": hp} if ruleset.hit_points(ruleset.sheet()) else {"sheet": {"endurance": min(hp, 100)}}
        cast += [{"id": "foe", "at": [1, 0], "initiative": 1, **hardy}, {"preset": horse, "rider": "foe"}]
        fight = Encounter({"ruleset": id, "options": {"results": "players", "map": "trusted"}, "combatants": cast})
        fight.send({"type": "begin"})
        told.append([fight.actions("ana"), *(fight.preview(harm | {"actor": "al"}, "ana") for harm in harms)])
    assert told[0] == told[1] == told[2]


def test_a_blind_roll_leaves_no_gap_in_the_numbers_of_a_batchs_rulings():
    told = []
    for secret in (
        {"type": "note", "text": "so", "secret": True},
        {"type": "roll", "dice": "d6", "reason": "so", "blind": True},
    ):
        fight = Encounter({"ruleset": "osr", "combatants": [knight(), orc()]}, seed=1)
        fight.send({"type": "begin"})
        before = fight.timeline.head
        fight.send({"type": "batch", "commands": [secret, {"type": "attack", **SWORD}]})
        told.append(HASHES.sub("", json.dumps(all_that_is_told(fight, before))))
    assert told[0] == told[1]
    fight.send({"type": "overrule", "ruling": "3.01", "reroll": True, "reason": "cocked"})
    assert fight.explain("3.01")["current"] == "5.01" and verify(fight.export()).not_judged == {}


def test_a_blind_rolls_reason_stays_secret_in_a_commit_that_also_passes_the_turn(fight):
    fight.given("osr", knight(), orc()).when("end_turn", actor="aldric")
    roll = {"type": "roll", "dice": "d6", "reason": "the trapdoor", "blind": True}
    fight.when("replace", seq=3, command=roll, reason="misheard", dice=[4])
    *_, rerun = fight.encounter.log("ana", text=True)
    assert rerun["events"] and "trapdoor" not in json.dumps(rerun)


def aimed_at(ruleset, kind, actor, hidden):
    """A command of this type, which names the hidden combatant in every field that can take one but `actor`."""
    values = {"actor": actor, "amount": 3, "at": [3, 3], "seq": 2, "ruling": "2.1", "reason": "because", "name": "flee"}
    values |= {"set": {"hp": 1} if kind.__struct_config__.tag == "edit" else {}, "orders": {}, "prompt": "p1"}
    values |= {"text": "so", "dice": "2d6", "effect": {"name": "Haste"}, "power": "Zap"}
    values |= {"combatant": {"id": f"{hidden}-2", "at": [40, 40], "visibility": "hidden"}, "actors": [hidden]}
    values |= {"commands": [{"type": "place", "target": hidden, "at": [2, 9]}], "targets": [hidden]}
    values |= {"command": values["commands"][0], "mount": f"{hidden}-horse"}
    wanted = [f.encode_name for f in fields(kind) if f.required or f.name in ("toward", "target", "mount", "actors")]
    return {"type": kind.__struct_config__.tag, **{name: values.get(name, hidden) for name in wanted}}


@pytest.mark.parametrize("id", registry.ids())
def test_no_command_that_is_aimed_at_a_hidden_combatant_tells_the_table_which(id):
    """The GM sends each alone, in a batch and as a replacement, and a player tries it. Only `reveal` may tell."""
    ruleset, ids = registry.ruleset(id), ("ambush", "other")
    scenario = with_no_edge(min(ruleset.scenarios))
    horse = next(key for key, preset in ruleset.presets.items() if isinstance(preset.sheet, ruleset.mount_sheet))
    actor, seat = next((spec["id"], spec["player"]) for spec in scenario["combatants"] if spec.get("player"))
    fights = []
    for at, hidden in enumerate(ids):
        more = [{"id": hidden, "at": [30 + at, 30], "visibility": "hidden", "side": hidden}]
        more.append({"id": f"{hidden}-horse", "preset": horse, "rider": hidden})
        fights.append(Encounter(scenario | {"combatants": [*scenario["combatants"], *more]}, seed=5))
        fights[-1].send({"type": "begin"})
        fights[-1].send({"type": "set_turn", "actor": actor})
    for kind in (kind for name, kind in ruleset.command_types.items() if name != "reveal"):
        for wrap in (
            lambda command: command,
            lambda command: {"type": "batch", "force": True, "commands": [command, command]},
            lambda command: {"type": "replace", "seq": 3, "command": command, "reason": "so", "accept_drops": True},
        ):
            told = []
            for fight, hidden in zip(fights, ids, strict=True):
                before = fight.timeline.head
                own = answer_of(fight.preview, wrap(aimed_at(ruleset, kind, actor, "ambush")), seat)
                answer_of(fight.send, wrap(aimed_at(ruleset, kind, actor, hidden)))
                stored = fight.timeline.head is not before
                told.append(HASHES.sub("", json.dumps([own, stored and all_that_is_told(fight, before, seat)])))
                answer_of(fight.send, {"type": "undo", "to": 3})
            assert told[0] == told[1], kind
    assert fights[0].seq > 30
