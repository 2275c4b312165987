"""Starting and stopping `destrier serve`."""

import asyncio
import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import pytest
from websockets.exceptions import ConnectionClosed

from destrier_client import Destrier
from destrier_service import stores
from destrier_service.settings import CannotServe, Settings
from tests.service.operations.duel import HURT, duel, hurt
from tests.support.processes import alive, children
from tests.support.servers import valkey_server, wait_until
from tests.support.service import Service, receive, refusal


def test_a_second_serve_on_a_folder_says_so_and_the_first_goes_on(service):
    assert f"{service.folder / 'data'} is in use" in refusal(service.folder)
    hurt(duel(service))


def test_a_busy_port_is_named(service, tmp_path):
    line = refusal(tmp_path, "--port", str(service.port))
    assert f"port {service.port}" in line and "in use" in line


@pytest.mark.parametrize("url", ["fights.example.org", "https://", "https://fights.example.org/?a=1", "http://[::1"])
def test_a_public_url_that_would_make_a_broken_link_is_refused(tmp_path, url):
    assert "--public-url takes an address" in refusal(tmp_path, "--public-url", url)


async def test_an_admin_key_works_with_accents_and_with_the_line_break_of_its_file(tmp_path):
    with Service(tmp_path, env={"DESTRIER_ADMIN_KEY": "clé-voilà\n"}) as service:
        async with Destrier(service.url, "clé-voilà") as admin:
            made = await admin.create({"scenario": "osr-skirmish"})
            assert (await admin.encounter(made["id"]).connect()).seat == "gm"
    assert "DESTRIER_ADMIN_KEY" in refusal(tmp_path, env={"DESTRIER_ADMIN_KEY": "two\nlines"})


@pytest.mark.parametrize("workers", ["1", "2"])
def test_ctrl_c_leaves_no_process_no_temporary_file_and_no_complaint(tmp_path, workers):
    (temporary := tmp_path / "t").mkdir()
    env = {"TMPDIR": str(temporary), "DESTRIER_LOG_LEVEL": "warning"}
    with Service(tmp_path, "--workers", workers, env=env, start_new_session=True) as service:
        started = children(service)
        assert any("valkey-server" in command for command in started.values())
        os.killpg(service.process.pid, signal.SIGINT)  # A terminal signals the whole group.
        assert service.process.wait(30) == 0
    wait_until(lambda: not alive(started), "every process has ended")
    assert (service.log, list(temporary.iterdir())) == ("", [])


def test_sigterm_finishes_the_command_under_way_and_tells_sockets_to_resume(tmp_path):
    with Service(tmp_path) as service:
        table, body, started = duel(service), json.dumps(HURT).encode(), children(service)
        slow = HTTPConnection("127.0.0.1", service.port, timeout=20)
        headers = {"authorization": f"Bearer {table.tokens['gm']}", "content-length": str(len(body))}
        slow.request("POST", f"/v1/encounters/{table.id}/commands", body[:5], headers)
        with table.socket() as socket:
            receive(socket)
            service.process.terminate()
            with pytest.raises(ConnectionClosed, match="1012"):
                receive(socket)
        slow.send(body[5:])
        assert json.load(slow.getresponse())["seq"] == 3
        slow.close()
        assert service.process.wait(30) == 0
    assert not alive(started)


def test_kill_9_leaves_no_worker_and_no_store_and_the_next_serve_has_everything(tmp_path):
    with Service(tmp_path, "--workers", "2") as service:
        table = duel(service)
        last, started = hurt(table), children(service)
        service.kill()
        wait_until(lambda: not alive(started), "the orphans have ended")
        service.command += ["--workers", "1"]
        service.start()
        assert table.get()["hash"] == last["hash"]


@pytest.fixture(scope="module")
def careless(tmp_path_factory):
    with valkey_server(tmp_path_factory.mktemp("careless"), maxmemory_policy="allkeys-lru", appendonly="no") as server:
        yield server


def test_a_redis_that_would_evict_or_forget_is_refused_by_its_settings_names(careless, tmp_path):
    line = refusal(tmp_path, "--redis-url", careless.url)
    assert "maxmemory-policy allkeys-lru" in line and "appendonly no" in line and "--accept-data-loss" in line


def test_one_flag_accepts_that_risk_with_a_warning(careless, tmp_path):
    with Service(tmp_path, "--redis-url", careless.url, "--accept-data-loss") as service:
        hurt(duel(service))
    assert "maxmemory-policy allkeys-lru" in service.log and "appendonly no" in service.log


def test_where_a_host_hides_its_settings_serve_says_that_it_could_not_check(tmp_path):
    with valkey_server(tmp_path / "redis", password="hush-hush") as server:
        server.client.execute_command("ACL", "SETUSER", "default", "-config")
        with Service(tmp_path, "--redis-url", server.url) as service:
            hurt(duel(service))
    assert "could not check" in service.log
    assert "hush-hush" not in service.log + service.banner


def test_serve_waits_for_a_redis_that_is_still_loading(tmp_path):
    with valkey_server(tmp_path / "redis", key_load_delay=250) as server:
        with server.client.pipeline(transaction=False) as writes:
            for number in range(15_000):
                writes.set(number, "x")
            writes.execute()
        server.kill()
        with ThreadPoolExecutor() as pool:
            pool.submit(server.start)
            with Service(tmp_path, "--redis-url", server.url) as service:
                hurt(duel(service))
    assert "waiting for Redis" in service.log


@pytest.mark.parametrize(("embedded", "patience"), [(False, 30), (True, 0)])
async def test_a_store_that_is_too_busy_to_answer_at_first_is_waited_for(
    tmp_path, monkeypatch, caplog, embedded, patience
):
    monkeypatch.setattr(stores, "PATIENCE", patience)
    caplog.set_level("INFO", "destrier")
    with valkey_server(tmp_path) as server:
        server.process.send_signal(signal.SIGSTOP)
        checking = asyncio.create_task(
            stores.check(Settings(redis_url=server.url, embedded=embedded, data_dir=tmp_path))
        )
        await asyncio.to_thread(wait_until, lambda: "waiting for Redis" in caplog.text, "it says that it waits")
        server.process.send_signal(signal.SIGCONT)
        await checking


async def test_a_redis_that_never_answers_is_given_up_on(tmp_path, monkeypatch):
    monkeypatch.setattr(stores, "PATIENCE", 0)
    with valkey_server(tmp_path) as server, pytest.raises(CannotServe, match="timed out"):
        server.process.send_signal(signal.SIGSTOP)
        await stores.check(Settings(redis_url=server.url))
