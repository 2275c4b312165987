"""A real `destrier serve` on loopback, and a client for one of its encounters."""

import json
import os
import signal
import ssl
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
from prometheus_client.parser import text_string_to_metric_families
from websockets.sync.client import connect

from tests.support.servers import free_port

DESTRIER = str(Path(sys.executable).with_name("destrier"))
LOCAL = {"trust_env": False, "verify": ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)}
"""For an httpx client of a plain local port: no proxy, and no time spent on loading certificates."""


class Service:
    """It keeps its port and its data over `kill` and `start`. `flags` go to `destrier serve`."""

    admin_key = "admin-key-for-tests"

    def __init__(self, folder, *flags, env=None, **popen):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = [DESTRIER, "serve", "--port", str(self.port), "--data-dir", str(self.folder / "data"), *flags]
        outside = {name: value for name, value in os.environ.items() if not name.startswith(("DESTRIER_", "AWS_"))}
        self.env = {**outside, "DESTRIER_ADMIN_KEY": self.admin_key, **(env or {})}
        self.popen = popen
        self.http = httpx.Client(base_url=self.url, timeout=60, **LOCAL)
        self.process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
        self.http.close()

    def start(self):
        with (self.folder / "service.log").open("ab") as log:
            self.process = subprocess.Popen(
                self.command, env=self.env, stdout=subprocess.PIPE, stderr=log, **self.popen
            )
        with self.process.stdout as printed:
            self.banner = "".join(printed.readline().decode() for _ in range(4))
        assert "serving" in self.banner, self.log
        assert httpx.get(f"{self.url}/healthz", timeout=60, **LOCAL).status_code == 200, self.log
        return self

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(30)

    def kill(self):
        """End it as a crash would."""
        self.stop(signal.SIGKILL)

    @property
    def log(self):
        return (self.folder / "service.log").read_text()

    def metrics(self):
        """Each sample's value, by its name followed by its labels' values."""
        families = text_string_to_metric_families(self.http.get("/metrics").text)
        return {" ".join([one.name, *one.labels.values()]): one.value for found in families for one in found.samples}

    def request(self, method, path, token=None, *, headers=None, **more):
        headers = {**({"authorization": f"Bearer {token}"} if token else {}), **(headers or {})}
        return self.http.request(method, path, headers=headers, **more)

    def new_key(self, name="A host", **limits):
        return expect(self.request("POST", "/v1/keys", self.admin_key, json={"name": name, "limits": limits}), 201)

    def create(self, scenario, *, by=None, **options):
        """From a scenario, or a built-in one's name. `by` is a key."""
        body = {"scenario": scenario, "options": options} if isinstance(scenario, str) else scenario
        return Table(self, expect(self.request("POST", "/v1/encounters", by or self.admin_key, json=body), 201))

    def import_log(self, content):
        return Table(self, expect(self.request("POST", "/v1/encounters/import", self.admin_key, content=content), 201))


def refusal(folder, *flags, **options):
    """The one line with which `serve` declines to start."""
    service = Service(folder, *flags, **options)
    done = subprocess.run(service.command, env=service.env, capture_output=True, text=True, timeout=30)
    assert (done.returncode, done.stdout) == (1, "")
    (line,) = done.stderr.splitlines()
    return line


def expect(response, status=200):
    assert response.status_code == status, f"{response.status_code}: {response.text}"
    return response.json()


class Table:
    """One encounter. `by` is a seat's name: gm, spectator, admin or a player's."""

    def __init__(self, service, founded):
        self.service = service
        self.founded = founded
        self.id = founded["id"]
        tokens = founded["tokens"]
        self.tokens = {"gm": tokens["gm"], "spectator": tokens.get("spectator"), **tokens["players"]}
        self.tokens["admin"] = service.admin_key

    def on(self, service):
        """The same encounter through another server."""
        return Table(service, self.founded)

    def request(self, method, path="", *, by="gm", **more):
        return self.service.request(method, f"/v1/encounters/{self.id}{path}", self.tokens[by], **more)

    def get(self, path="", *, by="gm", **params):
        return expect(self.request("GET", path, by=by, params=params))

    def post(self, command, *, by="gm", path="/commands", **more):
        return self.request("POST", path, by=by, json=command, **more)

    def send(self, type, /, *, by="gm", **fields):
        """The update of a command that must be accepted."""
        return expect(self.post({"type": type, **fields}, by=by))

    def state(self, by="gm", **params):
        return self.get(by=by, **params)["state"]

    def actions(self, by="gm"):
        return self.get("/actions", by=by)["actions"]

    def log(self, by="gm", **params):
        commits, after = [], 0
        while after is not None:
            page = self.get("/log", by=by, after=after, **params)
            commits, after = commits + page["commits"], page["next"]
        return commits

    def export(self):
        response = self.request("GET", "/export")
        assert response.status_code == 200, response.text
        return response.content

    @property
    def socket_url(self):
        return f"ws://127.0.0.1:{self.service.port}/v1/encounters/{self.id}/ws"

    @contextmanager
    def socket(self, by="gm", **hello):
        """A WebSocket that has said hello."""
        with connect(self.socket_url, proxy=None, max_size=None, max_queue=None) as socket:
            socket.send(json.dumps({"type": "hello", "token": self.tokens[by], **hello}))
            yield socket


def receive(socket):
    return json.loads(socket.recv(timeout=20))
