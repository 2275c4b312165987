"""A connection to a PlanarAlly game, signed in as one of its DMs. It speaks what PlanarAlly's own page speaks."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, unquote, urlencode, urlsplit

import aiohttp
import msgspec
import socketio

from destrier_planarally.board import Board

NAMESPACE = "/planarally"
ANSWER_WITHIN = 10
LOAD_WITHIN = 120
_RELAYED = {"Shapes.Position.Update": "shapes", "Shapes.Remove": "uuids"}
"""Of these events, PlanarAlly relays only one field."""
_BADGE = {"width": 1, "height": 1, "zoom_factor": 1}
"""The viewport by which bridges know each other. No browser has it, and PlanarAlly forgets it with the connection."""


class LinkError(Exception):
    """Trying again would not help."""


class Lost(Exception):
    """PlanarAlly does not answer. It may come back."""


@dataclass(frozen=True)
class Account:
    """A game on a server, and whom to sign in as. `base` is the server's folder, if it is not at its host's root."""

    origin: str
    base: str
    creator: str
    room: str
    user: str
    password: str = field(default="", repr=False)

    @classmethod
    def of(cls, address: str, user: str | None = None) -> "Account":
        """From the address in a browser that shows the game. The user is by default the game's creator."""
        shape = "a game's address is the one in your browser, such as https://HOST/game/CREATOR/NAME"
        try:
            url = urlsplit(address.strip())
            *base, game, creator, room = url.path.rstrip("/").split("/")
            is_game = url.scheme in ("http", "https") and url.hostname and url.port != 0 and game == "game"
        except ValueError:
            raise LinkError(shape) from None
        if "@" in url.netloc:
            raise LinkError("leave the name and the password out of the game's address")
        if not is_game:
            raise LinkError(shape)
        creator, room = unquote(creator), unquote(room)
        return cls(f"{url.scheme}://{url.netloc}", "/".join(base), creator, room, (user or creator).strip())


class Game:
    """Events wait in a queue until `catch_up`, so that `board` holds still while the bridge works from it."""

    def __init__(self, socket: socketio.AsyncClient, wake: Callable[[], None]) -> None:
        self.board = Board()
        self._socket, self._wake = socket, wake
        self._events = deque[tuple[str, Any]]()
        self._dropped = asyncio.get_running_loop().create_future()
        socket.on("*", self._note, NAMESPACE)
        socket.on("disconnect", self._drop, NAMESPACE)

    def _note(self, event: str, data: Any = None) -> None:
        self._events.append((event, data))
        self._wake()

    def _drop(self, reason: str) -> None:
        if not self._dropped.done():
            self._dropped.set_result(reason)
        self._wake()

    async def call(self, event: str, data: object = None, *, within: float = ANSWER_WITHIN) -> Any:
        """Returns once PlanarAlly has stored and relayed it. If its handler fails, it never answers."""
        answer = asyncio.ensure_future(self._socket.call(event, data, NAMESPACE, timeout=within))
        try:
            await asyncio.wait([answer, self._dropped], return_when=asyncio.FIRST_COMPLETED)
            if not answer.done():
                raise Lost("the connection has closed")
            return answer.result()
        except socketio.exceptions.SocketIOError:
            raise Lost(f"it did not answer {event}") from None
        finally:
            answer.cancel()

    async def change(self, event: str, data: Any) -> None:
        """Send a change, and apply it to `board` too, since PlanarAlly relays it to everyone but the sender."""
        await self.call(event, data)
        self._note(event, data[_RELAYED[event]] if event in _RELAYED else data)

    async def catch_up(self) -> None:
        """Bring `board` to what PlanarAlly has stored."""
        board = self.board
        try:
            self._take_events()
            if board.outdated:
                board.outdated = False
                await self.call("Location.Load", within=LOAD_WITHIN)
                self._take_events()
            stale, board.stale = board.stale, set()
            for uuid in stale & board.shapes.keys():
                known = board.shapes[uuid]
                board.put((await self.call("Shape.Get", uuid))["shape"], known.floor, known.layer)
        except (msgspec.ValidationError, KeyError) as error:
            raise LinkError(f"this PlanarAlly does not speak as 2026.1 does: {error!r}") from None

    def _take_events(self) -> None:
        if self._dropped.done():
            raise Lost("the connection has closed")
        while self._events:
            self.board.hear(*self._events.popleft())


@asynccontextmanager
async def join(account: Account, wake: Callable[[], None], number: int) -> AsyncIterator[Game]:
    """The game, loaded. `wake` is called whenever there is something to catch up with.

    `number` tells this bridge from others, since a connection that it has lost may linger.
    """
    # Unless it is told otherwise, the jar drops the cookies of a host that is named by its IP address.
    async with aiohttp.ClientSession(cookie_jar=aiohttp.CookieJar(unsafe=True)) as http:
        await _sign_in(http, account)
        options = {"max_msg_size": 0}  # A floor comes in one message, however large.
        socket = socketio.AsyncClient(False, handle_sigint=False, http_session=http, websocket_extra_options=options)
        game = Game(socket, wake)
        try:
            await _enter(socket, account)
            await game.call("Client.Viewport.Set", _BADGE | {"offset_x": number})
            game.board.outdated = True
            await game.catch_up()
            if account.user.lower() not in game.board.dms:
                raise LinkError(f"{account.user} is not a DM of {account.room}: give that account the DM's role")
            if any(_BADGE.items() <= one.items() and one.get("offset_x") != number for one in game.board.viewports):
                raise LinkError(f"{account.room} is already linked: stop the other `destrier planarally` first")
            yield game
        finally:
            await socket.disconnect()


async def _sign_in(http: aiohttp.ClientSession, account: Account) -> None:
    url = f"{account.origin}{account.base}/api/login"
    body, timeout = {"username": account.user, "password": account.password}, aiohttp.ClientTimeout(ANSWER_WITHIN)
    try:
        # A redirect could take the password to another host.
        async with http.post(url, json=body, allow_redirects=False, timeout=timeout) as response:
            status = response.status
    except (aiohttp.ClientError, TimeoutError) as error:
        raise Lost(str(error) or "it did not answer") from None
    if status == 401:
        raise LinkError(f"PlanarAlly refuses that password for {account.user}")
    if status != 200:
        raise Lost(f"{url} answers with status {status}")


async def _enter(socket: socketio.AsyncClient, account: Account) -> None:
    reached: list[bool] = []
    socket.on("connect_error", lambda _=None: reached.append(socket.eio.state == "connected"), NAMESPACE)
    query = urlencode({"user": account.creator, "room": account.room}, quote_via=quote)
    try:
        await socket.connect(
            f"{account.origin}?{query}",
            namespaces=[NAMESPACE],
            transports=["websocket"],
            socketio_path=f"{account.base}/socket.io",
            wait_timeout=ANSWER_WITHIN,
        )
    except socketio.exceptions.ConnectionError as error:
        if any(reached):
            raise LinkError(f"{account.user} is in no game {account.room} of {account.creator}'s") from None
        raise Lost(str(error)) from None
