"""Every client in step, over real sockets."""

import json
import socket as sockets
import threading
from contextlib import ExitStack
from itertools import takewhile

import jsonpatch
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from destrier_engine import registry
from tests.support.cast import SWORD, bulky, knight, orc, scenario
from tests.support.monkey import Monkey
from tests.support.servers import wait_until
from tests.support.service import receive

HURT = {"type": "damage", "target": "orc", "amount": 1}


class Follower:
    """A client as the contract describes one: it applies patches, and resumes from its cursor."""

    def __init__(self, table, seat):
        self.table, self.seat = table, seat
        self.seqs, self.cursor, self.state = [], {"after": 0}, None
        self.open = None

    def join(self):
        self.open = ExitStack()
        self.socket = self.open.enter_context(self.table.socket(self.seat, **self.cursor))
        while self.hear() != "state":
            pass

    def leave(self):
        self.open = self.open.close()

    def hear(self):
        message = receive(self.socket)
        self.seqs += [commit["seq"] for commit in message.get("commits", ())]
        if message["type"] != "missed":
            assert not message.get("reset")
            self.state = message.get("state") or jsonpatch.apply_patch(self.state, message["patch"], in_place=True)
            self.cursor = {"after": message["seq"], "hash": message["hash"]}
        return message["type"]

    def check(self):
        now = self.table.get(by=self.seat)
        while self.cursor["after"] < now["seq"]:
            self.hear()
        assert (self.state, self.cursor["hash"]) == (now["state"], now["hash"])
        assert self.seqs == list(range(1, now["seq"] + 1))


@pytest.fixture
def table(service):
    table = service.create(scenario(knight(), orc(hp=10**6)))
    table.send("begin")
    return table


@pytest.mark.parametrize("id", registry.ids())
def test_clients_that_come_and_go_during_random_play_each_see_every_commit_once_and_end_equal(service, id):
    table, monkey = service.create(list(registry.ruleset(id).scenarios)[-1], choices="ask"), Monkey(id)
    followers = [Follower(table, seat) for seat in ("gm", "ana", "ben", "spectator")]
    unseen = {"jump", "correction"}
    # The server's dice cannot be seeded, so play goes on until both have come up.
    for _ in takewhile(lambda step: step < 130 or unseen, range(2_000)):
        follower = monkey.random.choice(followers)
        if not follower.open:
            follower.join()
        elif monkey.random.random() < 0.3:
            follower.leave()
        else:
            follower.check()
        now = table.get()
        response = table.post(monkey.choose(now["state"], now["seq"], table.actions())[0])
        assert response.status_code < 500
        monkey.saw(commits := response.json().get("commits", ()))
        unseen.difference_update(commit.get("kind") for commit in commits)
    assert not unseen
    for follower in followers:
        follower.open or follower.join()
        follower.check()
        follower.leave()


def test_a_client_that_joins_while_commits_are_being_written_misses_none(table):
    def write():
        with table.socket() as socket:
            for _ in range(600):
                socket.send(json.dumps(HURT))
            assert all(socket.recv(timeout=20) for _ in range(601))

    writer, followers = threading.Thread(target=write), []
    writer.start()
    while writer.is_alive() and len(followers) < 10:
        followers.append(Follower(table, "gm"))
        followers[-1].join()
    writer.join()
    assert followers[0].cursor["after"] < 602
    for follower in followers:
        follower.check()
        follower.leave()


def test_a_command_on_the_socket_comes_back_as_an_update_a_duplicate_or_a_refusal(table):
    with table.socket("ana", text=True) as socket:

        def ask(message):
            socket.send(message if isinstance(message, str) else json.dumps(message))
            return receive(socket)

        assert receive(socket)["seat"] == "ana"
        attack = {"type": "attack", "id": "a", **SWORD}
        (commit,) = ask(attack)["commits"]
        assert commit["command"] == attack and commit["text"].startswith("Sir Aldric")
        assert ask(attack) == {"type": "duplicate", "id": "a", "seq": 3}
        table.send("undo"), receive(socket)
        undone = {"seq": 4, "by": "gm", "corrected": False}
        assert ask(attack) == {"type": "duplicate", "id": "a", "seq": 3, "undone": undone}
        table.send("redo"), receive(socket)
        refused = ask(attack | {"id": "b"})
        assert (refused["type"], refused["id"], refused["problem"]["rule"]) == ("refused", "b", "osr.turn")
        assert ask({"type": "nonsense", "id": "c"})["id"] == "c"
        assert ask("{oops")["problem"]["status"] == 400
        assert ask({"type": "ping"}) == {"type": "pong", "seq": 5}


@pytest.mark.parametrize("cursor", [{"after": 2, "hash": "0" * 64}, {"after": 99}])
def test_a_cursor_from_another_history_gets_the_state_with_reset(table, cursor):
    table.send("end_round")
    with table.socket(**cursor) as socket:
        message = receive(socket)
    assert (message["type"], message["reset"], message["state"]) == ("state", True, table.state())


@pytest.mark.parametrize(("first", "code"), [({"type": "hello", "token": "wrong"}, 4401), (HURT, 4400)])
def test_nothing_is_told_before_a_good_hello(table, first, code):
    with connect(table.socket_url, proxy=None) as socket:
        socket.send(json.dumps(first))
        assert receive(socket)["type"] == "error"
        with pytest.raises(ConnectionClosed, match=str(code)):
            receive(socket)


def test_deleting_an_encounter_closes_its_sockets(table):
    with table.socket() as socket:
        receive(socket)
        assert table.request("DELETE", by="admin").status_code == 204
        assert receive(socket)["problem"]["code"] == "no_such_encounter"
    assert table.request("GET").status_code == 404


def test_a_client_that_stops_reading_is_dropped_holds_nobody_up_and_can_resume(service, table):
    def dropped():
        lines = service.http.get("/metrics").text.splitlines()
        return next(float(line.split()[1]) for line in lines if line.startswith("destrier_clients_dropped_total"))

    before, stalled, plug = dropped(), Follower(table, "gm"), sockets.socket()
    plug.setsockopt(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 4096)
    plug.connect(("127.0.0.1", service.port))
    with connect(table.socket_url, sock=plug, max_size=None, max_queue=1) as stalled.socket:
        stalled.socket.send(json.dumps({"type": "hello", "token": table.tokens["gm"], "after": 0}))
        stalled.hear(), stalled.hear()
        wait_until(lambda: table.post(bulky()).status_code == 200 and dropped() > before, "the client is dropped")
        with pytest.raises(ConnectionClosed):
            while True:
                stalled.hear()
    stalled.join()
    stalled.check()
    stalled.leave()
