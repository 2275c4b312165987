"""What one seat can take from the others, in time and in memory, on a service under a memory cap."""

import asyncio
import json
import lzma
import resource
import socket as sockets
import sys
import time
from contextlib import ExitStack, suppress
from hashlib import sha256
from pathlib import Path

import httpx
import pytest
from websockets.frames import Frame, Opcode

from destrier_service import limits
from destrier_service.api.connections import Connections
from destrier_service.api.downloads import Download
from destrier_service.rations import Ration
from tests.service.operations.duel import duel, hurt
from tests.support.cast import bulky
from tests.support.servers import wait_until
from tests.support.service import Service, Table, expect, receive

MIB = 2**20
MEMORY = 300 * MIB
COSTLY = json.dumps({"type": "move", "actor": "aldric", "path": [["1", "1"]] * 500, "nonsense": 1})
PADDED_LOG = Path(__file__).parents[2] / "formats/large/padded.jsonl.xz"
"""Exported by the first release: 265 moves, each with a megabyte of spaces in its `toward`, and each undone."""
UPGRADE = (
    "upgrade: websocket\r\nconnection: upgrade\r\nsec-websocket-version: 13\r\nsec-websocket-key: " + "A" * 22 + "=="
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="no other system lets one process cap another")


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("capped")) as service:
        resource.prlimit(service.process.pid, resource.RLIMIT_DATA, (MEMORY, MEMORY))
        yield service
        assert service.process.poll() is None and "Traceback" not in service.log


@pytest.fixture
def table(capped):
    return duel(capped)


def head(table, line, by, *headers):
    method, path = line.split(" ")
    headers = ("host: here", f"authorization: Bearer {table.tokens[by]}", *headers)
    return "\r\n".join([f"{method} /v1/encounters/{table.id}{path} HTTP/1.1", *headers, "\r\n"]).encode()


def masked(opcode, data, fin=True):
    return Frame(opcode, data, fin).serialize(mask=True)


def plug(table, stack):
    """A connection that takes in next to nothing that is not read."""
    plugged = stack.enter_context(sockets.socket())
    plugged.setsockopt(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 4096)
    plugged.settimeout(20)
    plugged.connect(("127.0.0.1", table.service.port))
    return plugged


def websocket(table, stack, by, **hello):
    return greet(table, upgraded(table, stack, by), by, **hello)


def upgraded(table, stack, by):
    plugged = plug(table, stack)
    plugged.sendall(head(table, "GET /ws", by, UPGRADE))
    assert b" 101 " in plugged.recv(4096)
    return plugged


def greet(table, plugged, by, **hello):
    plugged.sendall(masked(Opcode.TEXT, json.dumps({"type": "hello", "token": table.tokens[by], **hello}).encode()))
    return plugged


def dropped(service):
    return service.metrics()["destrier_clients_dropped_total"]


def burn(seconds):
    until = time.thread_time() + seconds
    while time.thread_time() < until:
        pass


async def test_work_is_charged_for_its_steps_and_not_its_waits_even_if_it_fails():
    async def work():
        burn(0.01)
        await asyncio.sleep(0.1)
        burn(0.01)
        raise LookupError

    ration, charges = Ration(), []
    ration.charge = charges.append
    with pytest.raises(LookupError):
        await ration.run(work)
    assert 0.02 <= sum(charges) < 0.04


async def test_a_turn_waits_until_what_was_spent_past_the_burst_is_paid_for():
    ration, began = Ration(), time.monotonic()
    ration.charge(limits.BURST_SECONDS)
    assert ration.wait <= 0
    ration.charge(0.05)
    await ration.take_turn()
    assert time.monotonic() - began >= 0.05 / limits.SHARE


def processor_seconds(service):
    return sum(map(int, Path(f"/proc/{service.process.pid}/stat").read_text().split()[13:15])) / 100


@pytest.mark.parametrize("way", ["previews", "messages", "pings"])
def test_a_seat_gets_its_share_of_the_processor_and_no_more_however_it_asks(capped, table, way):
    preview = head(table, "POST /preview", "ana", f"content-length: {len(COSTLY)}") + COSTLY.encode()
    flood = {
        "previews": preview,
        "messages": masked(Opcode.TEXT, b"{}") * 500,
        "pings": masked(Opcode.PONG, b"") * 9_999,
    }
    with ExitStack() as stack:
        plugs = [plug(table, stack) if way == "previews" else websocket(table, stack, "ana") for _ in range(8)]
        began, spent = time.monotonic(), processor_seconds(capped)
        while time.monotonic() < began + 2.5:
            for plugged in plugs:
                plugged.settimeout(20 if way == "previews" else 0.01)
                with suppress(TimeoutError):
                    plugged.sendall(flood[way])
            for plugged in plugs:
                with suppress(TimeoutError):
                    while (piece := plugged.recv(2**16)) and way == "previews" and not piece.endswith(b"}"):
                        pass
                    assert piece
        allowed = limits.BURST_SECONDS + limits.SHARE * (time.monotonic() - began)
        assert processor_seconds(capped) - spent < 1.4 * allowed
    hurt(table)


def test_fifty_commands_with_their_reads_are_all_served(table):
    for _ in range(50):
        table.send("end_turn", actor="aldric", by="ana")
        table.send("undo", by="ana")
        assert table.actions("ana") and table.state("ana")


def test_a_burst_on_a_socket_is_answered_whole_and_in_order(table):
    with table.socket("ana") as socket:
        receive(socket)
        for number in range(3_000):
            socket.send(json.dumps({"type": "end_turn", "actor": "aldric", "expect": 1, "id": str(number)}))
        answers = [receive(socket) for _ in range(3_000)]
    assert [(one["id"], one["problem"]["code"]) for one in answers] == [(str(n), "stale") for n in range(3_000)]


async def test_a_seat_whose_queue_is_full_is_told_when_to_come_back_and_other_seats_are_served(capped, table):
    async def convert(http, by, sheet):
        query, token = {"ruleset": "osr", "encounter": table.id}, {"authorization": f"Bearer {table.tokens[by]}"}
        return await http.post("/v1/convert", params=query, headers=token, content=sheet)

    costly = json.dumps({"items": [{"a": [1]}] * 80_000}).encode()
    async with httpx.AsyncClient(base_url=capped.url, trust_env=False, timeout=30) as http:
        flood = [asyncio.create_task(convert(http, "spectator", costly)) for _ in range(40)]
        for answer in asyncio.as_completed(flood):
            if (refused := await answer).status_code == 429:
                break
        assert (expect(refused, 429)["code"], refused.headers["retry-after"]) == ("too_fast", "1")
        table.send("end_turn", actor="aldric", by="ana")
        assert {answer.status_code for answer in await asyncio.gather(*flood)} == {422, 429}


@pytest.fixture(scope="module")
def wordy(capped):
    """A fight whose log fills a page."""
    table = duel(capped)
    for _ in range(100):
        expect(table.post(bulky()))
    return table


@pytest.mark.parametrize("over", ["http", "websocket"])
def test_forty_unread_pages_are_neither_made_at_once_nor_all_held_and_a_reader_still_gets_one(capped, wordy, over):
    with ExitStack() as stack:
        before = dropped(capped)
        if over == "http":
            for _ in range(40):
                plug(wordy, stack).sendall(head(wordy, "GET /log", "gm"))
        else:
            for plugged in [upgraded(wordy, stack, "gm") for _ in range(40)]:
                greet(wordy, plugged, "gm", after=0)
        hurt(duel(capped))
        wait_until(lambda: dropped(capped) - before >= 40 - limits.WORKER_BUFFERS // (8 * MIB), "most are cut off")
        assert len(wordy.request("GET", "/log").content) > 8 * MIB
    assert "MemoryError" not in capped.log


def test_one_who_stalls_while_catching_up_is_told_to_resume_once_too_much_waits(capped):
    table = duel(capped)
    for _ in range(10):
        expect(table.post(bulky()))
    with ExitStack() as stack:
        plugged = websocket(table, stack, "gm", after=0)
        assert plugged.recv(1)
        for _ in range(30):
            expect(table.post(bulky()))
        heard = bytearray()
        while b"too_slow" not in heard[-500:]:
            heard += (piece := plugged.recv(2**16))
            assert piece and b'"type":"state"' not in piece
    with table.socket(after=0) as socket:
        assert len(receive(socket)["commits"]) == receive(socket)["seq"] == 42


class Piece(bytes):
    """It counts how many of its kind are in memory."""

    count = 0

    def __init__(self, _):
        Piece.count += 1

    def __del__(self):
        Piece.count -= 1


@pytest.mark.parametrize("way_of_leaving", ["a message", "an error"])
async def test_a_download_holds_no_piece_while_its_client_is_slow_nor_after_it_has_gone(way_of_leaving):
    stalled, gone, written = asyncio.Event(), asyncio.Event(), []

    async def pieces():
        for _ in range(100):
            yield Piece(b"a page")

    async def receive():
        await (gone if way_of_leaving == "a message" else asyncio.Event()).wait()
        return {"type": "http.disconnect"}

    async def send(message):
        if any(written):
            stalled.set()
            await gone.wait()
            if way_of_leaving == "an error":
                raise ConnectionResetError
        await asyncio.sleep(0)
        written.append(len(message.get("body", b"")))

    sending = asyncio.create_task(Download(pieces(), {}, "text/plain")({"type": "http"}, receive, send))
    await stalled.wait()
    assert Piece.count == 0
    gone.set()
    await sending
    assert (Piece.count, sum(written)) == (0, len(b"a page"))


@pytest.mark.parametrize("over", ["http", "websocket"])
def test_four_hundred_half_sent_mebibytes_are_not_all_held(capped, table, over):
    before = dropped(capped)
    with ExitStack() as stack:
        for _ in range(400):
            with suppress(ConnectionError):
                if over == "http":
                    plug(table, stack).sendall(
                        head(table, "POST /commands", "gm", f"content-length: {MIB}") + b" " * (MIB - 1)
                    )
                else:
                    (plugged := websocket(table, stack, "gm")).recv(4096)
                    plugged.sendall(masked(Opcode.TEXT, b" " * MIB)[:-1])
        wait_until(lambda: dropped(capped) - before >= 400 - limits.WORKER_BUFFERS // MIB, "most are cut off")
        hurt(table)


def test_a_slow_sender_does_not_hold_its_seats_turn(table):
    with ExitStack() as stack:
        plug(table, stack).sendall(head(table, "POST /preview", "spectator", "content-length: 9") + b"{")
        assert table.get(by="spectator")["seq"] == 2


def test_requests_cannot_be_piled_up_on_one_connection(capped, table):
    with ExitStack() as stack, pytest.raises(ConnectionError):
        plugged = plug(table, stack)
        for _ in range(1_000):
            plugged.sendall(b"GET /healthz HTTP/1.1\r\n\r\n" * 10_000)
    hurt(table)


class Holder:
    """A connection that holds what it is told to. Its transport is a real one, to a peer that reads nothing."""

    def __init__(self, transport, payer):
        self.transport, self.payer, self.held = transport, lambda: payer, transport.get_write_buffer_size


@pytest.fixture
async def holder():
    with ExitStack() as stack:

        async def make(connections, payer, size):
            ours, _ = map(stack.enter_context, sockets.socketpair())
            transport, _ = await asyncio.get_running_loop().create_connection(asyncio.Protocol, sock=ours)
            stack.callback(transport.abort)
            transport.write(bytes(size))
            connections.add(made := Holder(transport, payer))
            connections.note(made)
            return transport

        yield make


@pytest.mark.parametrize(("limit", "value"), [("WORKER_BUFFERS", 12 * MIB), ("WORKER_CONNECTIONS", 8)])
async def test_the_seat_that_holds_most_is_cut_back_and_not_the_largest_connection(holder, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    connections = Connections()
    modest = await holder(connections, "ben", 4 * MIB)
    greedy = [await holder(connections, "ana", MIB) for _ in range(30)]
    assert not modest.is_closing() and 4 <= sum(not one.is_closing() for one in greedy) <= 10


async def test_a_connection_that_reads_nothing_is_cut_off_even_after_it_is_closed(holder, monkeypatch):
    monkeypatch.setattr(limits, "SLOW_SECONDS", 0.01)
    connections = Connections()
    stalled, idle = await holder(connections, "ana", MIB), await holder(connections, "ana", 0)
    stalled.close()
    async with asyncio.timeout(10):
        while stalled.get_write_buffer_size():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    assert not idle.is_closing()


def test_a_log_of_276_megabytes_from_the_first_release_imports_exports_and_plays_on(capped):
    sent = sha256()

    def lines():
        with lzma.open(PADDED_LOG) as file:
            for line in file:
                sent.update(b"" if line.startswith(b'{"head"') else line)
                yield line

    table = Table(
        capped, expect(capped.request("POST", "/v1/encounters/import", capped.admin_key, content=lines()), 201)
    )
    table.send("end_turn", actor="aldric", by="ana")
    assert table.get("/log", by="ana")["next"] < 30
    back, token = sha256(), {"authorization": f"Bearer {table.tokens['gm']}"}
    with capped.http.stream("GET", f"/v1/encounters/{table.id}/export", headers=token) as export:
        for _, line in zip(range(532), export.iter_lines(), strict=False):
            back.update(f"{line}\n".encode())
    assert back.digest() == sent.digest()
    table.request("DELETE", by="admin")
