"""A GM's evening: the command, between a PlanarAlly game and a real service."""

import json
import os
import socket
from contextlib import contextmanager, nullcontext
from urllib.parse import urlsplit

import pytest
from typer.testing import CliRunner

from destrier_service.cli import app
from tests.clients.planarally import page
from tests.clients.planarally.people import link_of, square
from tests.support.relay import Relay, running
from tests.support.servers import wait_until

REAL = bool(os.environ.get("PLANARALLY_URL"))
FORD = {
    "name": "The ford",
    "ruleset": "osr",
    "combatants": [
        {"id": "aldric", "name": "Aldric", "side": "party", "player": "ana", "at": [0, 0], "hp": 90, "initiative": 2},
        {"id": "storm", "name": "Storm", "preset": "destrier", "rider": "aldric", "hp": 80},
        {"id": "orc", "name": "Orc", "ref": "Token 7", "side": "raiders", "at": [5, 0], "hp": 7351, "initiative": 1},
        {"id": "ambusher", "name": "Goblin", "side": "raiders", "at": [5, 5], "visibility": "hidden"},
    ],
}


class Line(Relay):
    @contextmanager
    def down(self):
        """Meanwhile it leads to a port of ours on which nothing listens."""
        with socket.socket() as unheard:
            unheard.bind(("127.0.0.1", 0))
            port, self.port = self.port, unheard.getsockname()[1]
            self._server.get_loop().call_soon_threadsafe(self.cut)
            yield
            self.port = port


def eventually(read, wanted):
    try:
        wait_until(lambda: read() == wanted, "")
    except AssertionError:
        assert read() == wanted


def places(table):
    return {id: combatant["at"] for id, combatant in table.state()["combatants"].items()}


def commands(table, after=1):
    return [(commit["by"], commit["command"]["type"]) for commit in table.log()[after:]]


def walls(table):
    found = (table.state()["terrain"] or {}).get("walls", [])
    return [(wall.get("kind", "wall"), wall["points"], wall.get("open")) for wall in found]


@pytest.fixture
def table(service, dm, ana):
    dm.token("Aldric", square(0, 0), ana)
    dm.token("Storm", square(2, 3), ana)
    dm.token("Orc", square(9, 3), name=" token  7")
    dm.token("Goblin", square(9, 7))
    return service.create(FORD)


def linked(bridge, table, ana, **options):
    started = bridge(table, **options).says("Linked Ford & mill to The ford.")
    wait_until(ana.labels, "the pair's label shows")
    return started


def test_a_ride_a_refusal_a_fall_and_its_undo(table, dm, ana, bridge):
    started = linked(bridge, table, ana)
    assert places(table) == {"aldric": [2, 3], "storm": [2, 3], "orc": [9, 3], "ambusher": [9, 7]}
    assert list(ana.cells().items()) == [("Storm", [2, 3]), ("Orc", [9, 3]), ("Aldric", [2, 3])]
    assert (ana.labels(), ana.trackers("Aldric")[0]) == (["mounted"], ("HP", 90, 90))
    begun = table.send("begin")["seq"]
    eventually(ana.turn, (1, "Aldric"))

    with page.opened(ana) if REAL else nullcontext(ana) as hand:
        hand.drag("Aldric", square(9, 3))
        eventually(lambda: ana.chat()[-1], "Orc is at [9, 3]: stop on a free cell.")
        eventually(lambda: ana.cells()["Aldric"], [2, 3])
        ana.hold("Storm", square(1, 1))
        ana.drag("Orc", square(1, 2))
        hand.drag("Aldric", square(6, 4))
        eventually(ana.cells, {"Aldric": [6, 4], "Storm": [6, 4], "Orc": [9, 3]})
        assert commands(table, begun) == [("ana", "move")]
        if REAL:
            hand.shows_in_chat(table.log("spectator", text=True)[-1]["text"].splitlines()[0])

    dm.drag("Orc", square(8, 3))
    started.says("Refused: It is not Orc's turn")
    eventually(lambda: ana.cells()["Orc"], [9, 3])
    assert ["It is not Orc's turn" in json.dumps(person.heard) for person in (dm, ana)] == [True, False]

    fall = [{"type": "trigger", "mount": "storm", "name": "unseat"}, {"type": "place", "target": "storm", "at": [1, 8]}]
    table.send("batch", commands=fall)
    state = table.state()
    aldric = state["combatants"]["aldric"]
    eventually(ana.cells, {"Aldric": aldric["at"], "Storm": [1, 8], "Orc": [9, 3]})
    eventually(lambda: ana.trackers("Aldric")[0], ("HP", aldric["hp"], 90))
    gauges = table.get("/cards", by="ana")["cards"]["aldric"]["gauges"]
    assert gauges
    eventually(lambda: ana.trackers("Aldric")[1:], [(one["label"], one["value"], one["most"] or 0) for one in gauges])
    wait_until(lambda: any(label.startswith(state["pairs"]["storm"]["state"]) for label in ana.labels()), "it shows")
    assert state["pairs"]["storm"]["state"] != "mounted"
    table.send("undo")
    eventually(ana.cells, {"Aldric": [6, 4], "Storm": [6, 4], "Orc": [9, 3]})
    eventually(ana.labels, ["mounted, Moving"])
    table.send("strike", seq=begun + 1, reason="She was not ready")
    eventually(ana.cells, {"Aldric": [2, 3], "Storm": [2, 3], "Orc": [9, 3]})

    dm.call("Initiative.Turn.Update", {"turn": 1, "direction": 1, "processEffects": True})
    eventually(lambda: table.state()["turn"], "orc")
    dm.drag("Orc", square(8, 3))
    eventually(lambda: places(table)["orc"], [8, 3])
    table.send("end_turn", actor="orc")
    eventually(lambda: ana.turn()[0], 2)
    played = ["move", "batch", "undo", "strike", "end_turn", "move", "end_turn"]
    assert [type for _, type in commands(table, begun)] == played
    told = [commit["text"] for commit in table.log("spectator", text=True)[1:] if commit["text"]]
    eventually(lambda: [line.split() for line in ana.chat() if "free cell" not in line], [t.split() for t in told])

    started.process.terminate()
    assert (started.process.wait(15), ana.labels(), ana.trackers("Aldric")) == (0, [], [])


def test_nothing_hidden_or_masked_reaches_a_player(table, dm, ana, bridge):
    dm.token("Trap", square(1, 1), ana, name="Wolf")
    table.send("add", combatant={"name": "Wolf", "side": "raiders", "at": [12, 12], "visibility": "hidden"})
    started = linked(bridge, table, ana).says("Wolf has no token: a player may edit the one of that name.")
    assert (dm.shapes()["Goblin"]["layer"], ana.shapes()["Trap"]["layer"]) == ("dm", "tokens")
    ana.heard.clear()
    table.send("begin")
    table.send("place", target="ambusher", at=[3, 9])
    table.send("damage", target="orc", amount=2)
    table.send("note", text="The bridge is rotten", secret=True)
    table.send("note", text=f"{table.service.url}/ ![x](y) *z*")
    wait_until(lambda: "*z*" in "".join(ana.chat()), "the note is in the chat")
    (raw,) = [data for event, data in ana.heard if event == "Chat.Add"][-1]["data"]
    assert raw[0] == " " and raw.count(rf"http\:\/\/127\.0\.0\.1\:{table.service.port}\/ \!\[x\]\(y\) \*z\*") == 1
    eventually(ana.turn, (1, "Aldric"))
    secrets = ("Goblin", "ambusher", dm.uuids["Goblin"], '": 7351', '": 7349', "rotten")
    assert [secret for secret in secrets if secret in json.dumps(ana.heard)] == []

    started.process.kill()
    table.send("reveal", targets=["ambusher"])
    bridge(table)
    eventually(lambda: ana.cells().get("Goblin"), [3, 9])
    table.send("undo")
    eventually(lambda: "Goblin" in ana.shapes(), False)
    table.send("edit", target="orc", set={"visibility": "open"})
    eventually(lambda: ana.trackers("Orc")[:1], [("HP", 7349, 7351)])
    table.send("undo")
    eventually(lambda: ana.trackers("Orc"), [])


def test_walls_and_doors_become_terrain_and_do_not_block_an_undo(table, dm, ana, bridge):
    dm.wall("West", (250, 0), (250, 149))
    dm.wall("Door", (250, 150), (250, 200), is_door=True)
    dm.wall("Secret", (0, 0), (0, 500), layer="dm")
    started = linked(bridge, table, ana)
    (_, welded, _), door = walls(table)
    assert (welded, door) == ([[5, 0], [5, 2.98], [5, 3]], ("door", [[5, 3], [5, 4]], False))
    begun = table.send("begin")["seq"]

    dm.set("Door", "MovementBlock", False)
    dm.set("Door", "VisionBlock", 0)
    eventually(lambda: walls(table)[1][2], True)
    eventually(lambda: ana.chat()[-1], "The GM opens the door.")
    dm.add("Fence", "rect", (500, 500), "map", width=100, height=50, movement_obstruction=True)
    fence = ("window", [[10, 10], [12, 10], [12, 11], [10, 11], [10, 10]], None)
    eventually(lambda: walls(table)[2:], [fence])
    table.send("undo")
    wait_until(lambda: len(ana.chat()) == len(table.log()) - 2, "the bridge has seen the undo")
    table.send("undo")
    eventually(lambda: [ana.shapes()["Door"][f"{what}_obstruction"] for what in ("movement", "vision")], [True, 2])
    assert commands(table, begun) == [("gm", "edit_terrain")] * 2 + [("gm", "undo")] * 2

    ana.drag("Storm", square(3, 3))
    eventually(lambda: places(table)["aldric"], [3, 3])
    assert walls(table)[1:] == [door, fence]
    dm.call("Shapes.Remove", {"uuids": [dm.uuids["West"]], "temporary": False})
    eventually(lambda: walls(table), [door, fence])
    assert "Refused" not in started.said


def test_either_side_may_drop_and_nothing_is_done_twice(service, table, dm, ana, bridge):
    with running(Line(urlsplit(dm.url).port)) as to_game, running(Line(service.port)) as to_service:
        started = linked(bridge, table, ana, address=dm.address.replace(dm.url, to_game.url), url=to_service.url)
        begun = table.send("begin")["seq"]
        eventually(ana.turn, (1, "Aldric"))

        to_service.lose_replies = 1
        ana.drag("Storm", square(3, 3))
        eventually(lambda: (to_service.replies_lost, ana.cells()["Aldric"]), (1, [3, 3]))

        with to_service.down():
            started.says("Lost Destrier.")
            ana.drag("Storm", square(4, 3))
        eventually(lambda: ana.cells()["Aldric"], [4, 3])

        with to_game.down():
            started.says("Lost PlanarAlly")
            dm.drag("Orc", square(1, 1))
            table.send("note", text="Meanwhile")
            table.send("place", target="storm", at=[7, 7])
        eventually(ana.cells, {"Aldric": [7, 7], "Storm": [7, 7], "Orc": [9, 3]})
        assert commands(table, begun) == [("ana", "move"), ("ana", "move"), ("gm", "note"), ("gm", "place")]
        assert sum("Meanwhile" in line for line in ana.chat()) == 1


def test_yard_hexes_keep_their_scale_on_five_foot_squares(service, dm, ana, bridge):
    table = service.create({"ruleset": "gurps", "combatants": [{"name": "Ann", "player": "ana", "at": [0, 0]}]})
    dm.token("Ann", (7.5 + 4 * 30, 13), ana)
    dm.wall("North", (0, 0), (150, 0))
    bridge(table).says("The fight is on hexes of 1 yd. Distances are kept")
    eventually(lambda: places(table), {"ann": [4, 0]})
    assert walls(table) == [("wall", [[0.5, 0], [5.5, 0]], None)]
    wait_until(lambda: ana.labels() and ana.trackers("Ann"), "her card shows")

    dm.call("Location.Options.Set", {"options": {"grid_type": "POINTY_HEX", "unit_size": 1, "unit_size_unit": "yd"}})
    eventually(lambda: [round(ana.shapes()["Ann"][axis], 1) for axis in "xy"], [150, 28.9])
    assert places(table) == {"ann": [3, 0]}


def test_what_cannot_work_is_refused_with_its_cause(table, dm, ana):
    def refusal(*flags, address=dm.address, password=dm.password, seat="gm"):
        env = {"PLANARALLY_PASSWORD": password, "DESTRIER_LINK": link_of(table, seat)}
        result = CliRunner().invoke(app, ["planarally", address, *flags], env=env)
        assert (result.exit_code, dm.password in result.output) == (1, False)
        return result.stderr

    assert "PlanarAlly refuses that password" in refusal(password="wrong")
    assert "set PLANARALLY_PASSWORD to" in refusal(password="")
    assert "is not a DM of" in refusal("--user", ana.name, password=ana.password)
    assert "is in no game Ford & mills" in refusal(address=f"{dm.address}s")
    assert "the one in your browser" in refusal(address=dm.url)
    assert "leave the name and the password out" in refusal(address=dm.address.replace("//", f"//dm:{dm.password}@"))
    assert "this takes the GM's link" in refusal(seat="ana")
    assert "there is no floor 'attic', only 'ground'" in refusal("--floor", "attic")
    assert commands(table) == []


def test_linking_waives_a_limit_only_for_those_who_are_in_each_others_way(table, dm, ana, bridge):
    dm.drag("Storm", square(5, 0))
    started = linked(bridge, table, ana)
    assert places(table) == {"aldric": [5, 0], "storm": [5, 0], "orc": [9, 3], "ambusher": [9, 7]}
    assert not [commit for commit in table.log() if commit["command"].get("force")]
    started.process.terminate()
    started.process.wait(15)

    dm.drag("Storm", square(9, 3))
    dm.drag("Orc", square(5, 0))
    started = linked(bridge, table, ana)
    assert places(table) == {"aldric": [9, 3], "storm": [9, 3], "orc": [5, 0], "ambusher": [9, 7]}
    assert ("".join(ana.chat()).count("waives"), "Refused" in started.said) == (1, False)


def test_the_dm_alone_is_told_why_a_door_has_shut_again(table, dm, ana, bridge):
    dm.wall("Door", (250, 150), (250, 200), is_door=True)
    started = linked(bridge, table, ana)
    table.send("begin")
    table.send("set_options", set={"dice": "ask"})
    table.send("attack", actor="aldric", target="orc", force=True)
    reason = table.post({"type": "edit_terrain", "open": [f"planarally-{dm.uuids['Door']}"]}).json()
    assert reason["code"] == "prompt_open"
    dm.set("Door", "MovementBlock", False)
    started.says(f"Refused: {reason['detail']}")
    eventually(lambda: ana.shapes()["Door"]["movement_obstruction"], True)

    def notices(person):
        added = [data["shape"] for event, data in person.heard if event == "Shape.Add" and data["temporary"]]
        return [(shape["text"], shape["x"], shape["y"]) for shape in added]

    assert (notices(dm), notices(ana)) == ([(reason["detail"], 250, 150)], [])


def test_a_second_copy_is_refused_until_the_first_has_gone(table, dm, ana, bridge):
    ana.call("Client.Viewport.Set", {"width": 1, "height": 1, "zoom_factor": 1, "offset_x": 7})
    dm.call("Client.Viewport.Set", {"width": 1280, "height": 720, "zoom_factor": 1})
    first = linked(bridge, table, ana)
    second = bridge(table).says("is already linked")
    assert (second.process.wait(15), ana.labels()) == (1, ["mounted"])
    table.send("note", text="Once")
    eventually(lambda: "".join(ana.chat()).count("Once"), 1)
    first.process.kill()
    bridge(table).says("Linked")
