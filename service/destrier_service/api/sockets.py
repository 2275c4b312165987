"""The WebSocket: a hello, what was missed, the state, and then every update in order."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from functools import partial
from typing import Annotated, TypeVar

import msgspec
from fastapi import APIRouter, WebSocket
from msgspec import Meta, Raw, Struct

from destrier_engine.errors import Malformed
from destrier_engine.facade import (
    Reader,
    Seat,
    StateView,
    Timeline,
    Undoing,
    check_storable,
    normalise,
    parse,
    parse_json,
    read,
)
from destrier_engine.limits import NAME, Name, Seq
from destrier_service import limits, tokens
from destrier_service.api import channels
from destrier_service.api.parsing import parsed
from destrier_service.api.requests import rooms_of
from destrier_service.pictures import Picture
from destrier_service.problems import Denied, Problem, problem_of
from destrier_service.rations import Ration
from destrier_service.rooms.cache import RoomCache
from destrier_service.rooms.room import Room
from destrier_service.rooms.updates import Next, Outgoing, PictureChanged, Subscription, framed

T = TypeVar("T")
router = APIRouter()
MISSED_PAGE = 500
_CLOSE_CODES = {
    400: 4400,
    422: 4400,
    401: 4401,
    403: 4403,
    404: 4404,
    408: 4408,
    409: 4409,
    413: 1009,
    429: 4429,
    503: 1013,
}


class Message(Struct, tag_field="type", omit_defaults=True): ...


class Hello(Message, tag="hello", forbid_unknown_fields=True):
    """The client's first message. With `after` it resumes, and `hash` is that commit's."""

    token: Annotated[str, Meta(max_length=2_000)]
    after: Seq | None = None
    hash: Annotated[str, Meta(max_length=64)] | None = None
    text: bool = False
    seat: Name | None = None


class Ping(Message, tag="ping", forbid_unknown_fields=True): ...


class Missed(Message, tag="missed"):
    commits: list[Raw]


class StateMessage(Message, tag="state"):
    """`reset` means that the log is not the one which the client last saw. `next` is as in `Next`."""

    seq: int
    hash: str
    seat: str
    state: StateView
    next_seed_hash: str
    reset: bool = False
    picture: Picture | None = None
    next: str | None = None


class Refused(Message, tag="refused"):
    id: str | None
    problem: Problem


class Duplicate(Message, tag="duplicate"):
    """`undone` is there if the command is no longer in force."""

    id: str | None
    seq: int
    undone: Undoing | None = None


class Pong(Message, tag="pong"):
    seq: int


class Failure(Message, tag="error"):
    """Why the server is closing the socket."""

    problem: Problem


class _Heading(Struct):
    type: object = None
    id: object = None


MESSAGES = (Hello, Ping, Missed, StateMessage, Refused, Duplicate, Pong, Failure, Next, PictureChanged)


def _is(kind: str, given: object) -> bool:
    return isinstance(given, str) and normalise(given[:NAME]) == kind


def _hello_in(data: bytes | str) -> Hello:
    content = parse(data.encode() if isinstance(data, str) else data, toml=False)
    if not (isinstance(content, dict) and _is("hello", content.get("type"))):
        raise Malformed("type", 'the first message must be {"type": "hello", "token": ...}')
    check_storable(content)
    check_cursor(hello := read(content, Hello))
    return hello


def check_cursor(hello: Hello) -> None:
    if hello.hash and not hello.after:
        raise Malformed("after", "give the seq of the commit whose hash this is, or leave the hash out")


def check_address(socket: WebSocket) -> None:
    if socket.scope["query_string"]:
        raise Malformed("", "A socket's address takes no query: put the token and the rest in the hello.")


class _Held:
    """The updates that wait while a client catches up. It may fall no further behind than at any other time."""

    def __init__(self, most: int, close: Callable[[int, Problem], None]) -> None:
        self.updates: list[Outgoing] = []
        self._left, self._close = most, close

    def push(self, update: Outgoing) -> None:
        if self._left >= 0:
            self._left -= len(update.text)
            self.updates.append(update)
        elif self.updates:
            self.updates.clear()
            self._close(4408, problem_of(Denied(408, "too_slow", "The fight has run too far ahead: resume.")))


class Client:
    """One socket. Its credential, seat and subscription are known once it has said hello."""

    credential: tokens.Credential
    seat: Seat
    subscription: Subscription

    def __init__(self, channel: channels.Channel, strangers: Ration) -> None:
        self._channel = channel
        self.push: Callable[[Outgoing], None] = channel.push
        self.limit(strangers)

    def limit(self, ration: Ration | None) -> None:
        self._ration, self._largest = ration, limits.PLAYER_BODY if ration else limits.BODY
        self._channel.limit(ration, self._largest)

    def _in_turn(self, work: Callable[[], Awaitable[T]]) -> Awaitable[T]:
        return self._ration.run(work) if self._ration else work()

    def send(self, message: Message) -> None:
        self._channel.push(framed(msgspec.json.encode(message)))

    def close(self, code: int, problem: Problem) -> None:
        self.send(Failure(problem))
        self._channel.hang_up(code, problem.code)

    async def receive(self) -> bytes | str | None:
        """The next message, or None when the client has gone."""
        message = await self._channel.receive()
        if message["type"] != "websocket.receive":
            return None
        data: bytes | str = message.get("text") or message.get("bytes") or ""
        if len(data) > self._largest:
            raise Denied(413, "too_large", f"This message may be at most {self._largest // 2**10:,} KiB.")
        return data

    async def read_hello(self, strangers: Ration) -> Hello | None:
        try:
            async with asyncio.timeout(limits.HELLO_SECONDS):
                data = await self.receive()
        except TimeoutError:
            raise Denied(408, "no_hello", f"Say hello within {limits.HELLO_SECONDS} seconds.") from None
        return None if data is None else strangers.call(_hello_in, data)

    async def attend(
        self, rooms: RoomCache, id: str, hello: Hello, opening: AbstractAsyncContextManager[object]
    ) -> None:
        """Take a seat, catch up, and then serve until the client goes. All but the last is done within `opening`."""
        self.credential, room = tokens.credential_of(hello.token, rooms.admin_hash, hello.seat), None
        try:
            async with opening:
                room, _ = await rooms.enter_as(id, self.credential)
                await self.take_seat(rooms, room, hello)
                await self.catch_up(room, hello)
            # In a task of its own, a command does not wake through every layer of middleware.
            await asyncio.create_task(self.serve(room))
        finally:
            if room:
                await rooms.disconnect(room, self)

    def fail(self, error: Exception, id: str | None) -> None:
        problem = problem_of(error, id)
        self.close(_CLOSE_CODES.get(problem.status, 1011), problem)

    async def take_seat(self, rooms: RoomCache, room: Room, hello: Hello) -> None:
        self.seat = room.seat_of(self.credential)
        self.subscription = (self.seat.audience, hello.text)
        self.limit(room.ration_of(self.credential))
        if self._ration:
            self._ration.charge(limits.HANDSHAKE_SECONDS)
        await rooms.connect(room, self)

    async def catch_up(self, room: Room, hello: Hello) -> None:
        """Updates are held from the moment that the state is taken until it is sent, so none can fall between."""
        cursor = hello.after
        reset = cursor is not None and await self._in_turn(partial(_is_foreign, room.timeline.pinned(), hello))
        while cursor is not None and not reset and room.timeline.head.seq - cursor > MISSED_PAGE:
            cursor += await self._in_turn(partial(self._send_missed, room, room.timeline.pinned(), cursor))
            if not await self.has_read():
                return
        timeline, promise, next = room.timeline.pinned(), room.next_seed_hash, room.access.next_after(room.id)
        held = _Held(self._channel.most_unread, self.close)
        self.push = held.push
        room.subscribers.setdefault(self.subscription, set()).add(self)
        while cursor is not None and not reset and cursor < timeline.head.seq:
            cursor += await self._in_turn(partial(self._send_missed, room, timeline, cursor))
            # A page may be larger than what a client may leave unread, and would then be cut off at every resume.
            if not await self.has_read():
                return
        await self._in_turn(partial(self._send_state, timeline, promise, reset, room.picture, next))
        self.push = self._channel.push
        for update in held.updates:
            self.push(update)

    async def has_read(self) -> bool:
        try:
            async with asyncio.timeout(limits.SLOW_SECONDS):
                return await self._channel.drained()
        except TimeoutError:
            raise Denied(408, "too_slow", f"Read each missed page within {limits.SLOW_SECONDS} seconds.") from None

    async def _send_missed(self, room: Room, timeline: Timeline, after: int) -> int:
        async with room.paging:
            page = await Reader(timeline, self.seat).log(after, MISSED_PAGE, text=self.subscription[1])
        await self.has_read()  # Another stream of this socket may have sent a page meanwhile.
        self.send(Missed(page.commits))
        return len(page.commits)

    async def _send_state(
        self, timeline: Timeline, promise: str, reset: bool, picture: Picture | None, next: str | None
    ) -> None:
        now = await Reader(timeline, self.seat).state()
        self.send(StateMessage(now.seq, now.hash, now.seat, now.state, promise, reset, picture, next))

    async def serve(self, room: Room) -> None:
        """A message waits for its turn and is never refused for haste, which would let later ones overtake it."""
        while (data := await self.receive()) is not None:
            await (self._in_turn(partial(self._handle, room, data)) if self._ration else self._handle(room, data))

    async def _handle(self, room: Room, data: bytes | str) -> None:
        try:
            command = await parsed(room.ruleset.decode_command, data, self._ration)
            update = await room.submit(self.credential, command)
        except Exception as error:
            reply = _reply_to(data, error, room)
            # The updates so far go out first, and a backlog of such messages does not hold up other rooms.
            await asyncio.sleep(0)
            self.send(reply)
        else:
            if update.repeated:
                self.send(Duplicate(command.id, update.appended.commits[0].seq, update.undone))


async def _is_foreign(timeline: Timeline, hello: Hello) -> bool:
    """Whether the hello's cursor is not in this log."""
    if not hello.after or hello.after > timeline.head.seq:
        return bool(hello.after)
    return bool(hello.hash and (await timeline.read(hello.after, hello.after)).hashes != [hello.hash.lower()])


def _reply_to(data: bytes | str, error: Exception, room: Room) -> Message:
    """To a message that was not carried out as a command. Pings come this way, which keeps them off the hot path."""
    heading = _Heading()
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
        heading = msgspec.json.decode(data, type=_Heading)
    if _is("ping", heading.type):
        try:
            read(parse_json(data), Ping)
        except Malformed as fault:
            error = fault
        else:
            return Pong(room.timeline.head.seq)
    id = str(heading.id)[:NAME] if isinstance(heading.id, str | int) else None
    return Refused(id, problem_of(error, room.id))


@router.websocket("/v1/encounters/{id}/ws")
async def follow(socket: WebSocket, id: str) -> None:
    rooms = rooms_of(socket)
    async with channels.accepted(socket) as channel:
        client = Client(channel, rooms.strangers)
        try:
            check_address(socket)
            if hello := await client.read_hello(rooms.strangers):
                await client.attend(rooms, id, hello, nullcontext())
        except Exception as error:
            client.fail(error, id)
