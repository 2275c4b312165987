"""One WebSocket that follows many encounters. Each of its streams is a `Channel`, served as a socket of its own is."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, WebSocket
from msgspec import Meta, Raw, Struct

from destrier_engine.errors import Malformed, NotFound, Refusal
from destrier_engine.facade import check_storable, one_of, parse, read
from destrier_engine.limits import NAME, Name, Seq
from destrier_service import limits, tokens
from destrier_service.api import channels
from destrier_service.api.parsing import parsed
from destrier_service.api.requests import check_host, rooms_of
from destrier_service.api.sockets import Client, Hello, Message, check_address, check_cursor
from destrier_service.problems import Denied, Problem, problem_of
from destrier_service.rations import Ration
from destrier_service.rooms.cache import RoomCache
from destrier_service.rooms.updates import Outgoing, framed
from destrier_service.store import Unavailable

router = APIRouter()
OPENING = 8
"""How many streams may be catching up at once."""
WAITING_BYTES = 256
"""About what a waiting command holds besides its text."""
StreamName = Annotated[str, Meta(min_length=1, max_length=NAME, extra={"verbatim": True})]


class Follow(Message, tag="follow", forbid_unknown_fields=True):
    """Opens a stream, which is by default named as its encounter is. The other fields are a hello's."""

    encounter: StreamName
    stream: StreamName | None = None
    seat: Name | None = None
    after: Seq | None = None
    hash: Annotated[str, Meta(max_length=64)] | None = None
    text: bool = False


class Send(Message, tag="send", forbid_unknown_fields=True):
    stream: StreamName
    command: Raw


class _LooseSend(Message, tag="send", forbid_unknown_fields=True):
    stream: StreamName
    command: Annotated[Any, Meta(extra={"opaque": True})]


class StreamPing(Message, tag="ping", forbid_unknown_fields=True):
    stream: StreamName | None = None


class Unfollow(Message, tag="unfollow", forbid_unknown_fields=True):
    stream: StreamName


class Welcome(Message, tag="welcome"): ...


class Closed(Message, tag="closed"):
    """A stream's last message, with the code that a socket would have closed with."""

    code: int


class Rejected(Message, tag="rejected"):
    """To a message that reached no stream."""

    problem: Problem
    stream: str | None = None


class _Addressed(Struct):
    stream: str | None = None


Incoming = Follow | Send | StreamPing | Unfollow
MESSAGES = (Follow, Send, StreamPing, Unfollow, Welcome, Closed, Rejected)
_KINDS: dict[str, type[Incoming]] = {"follow": Follow, "send": Send, "ping": StreamPing, "unfollow": Unfollow}
_decode: Callable[[bytes | str], Incoming] = msgspec.json.Decoder(Incoming).decode


def _message_in(data: bytes | str) -> Incoming:
    """Decode a message quickly if it is spelt exactly, and otherwise as people write it."""
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
        return _decode(data)
    content = parse(data.encode() if isinstance(data, str) else data, toml=False)
    check_storable(content)
    if not isinstance(content, dict):
        raise Malformed("", "A message is a JSON object.")
    kind = _KINDS[one_of(read(content.get("type"), str, "type"), _KINDS, "message", "type")]
    if kind is Send:
        sent = read(content, _LooseSend)
        return Send(sent.stream, Raw(msgspec.json.encode(sent.command)))
    message: Incoming = read(content, kind)
    return message


def _stream_in(data: bytes | str) -> str | None:
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
        return (msgspec.json.decode(data, type=_Addressed).stream or "")[:NAME] or None
    return None


class Stream:
    """One encounter on a shared socket. Its commands run in order, and beside those of other streams."""

    most_unread = limits.UNREAD

    def __init__(self, name: str, multiplexer: "Multiplexer") -> None:
        self.name = name
        self.close_code: int | None = None
        self.unfollowed = False
        """It takes no more messages, and closes after those that it has."""
        self.inbox: asyncio.Queue[bytes | None] = asyncio.Queue()
        self._multiplexer = multiplexer
        self._opening = b'{"stream":%b,' % msgspec.json.encode(name)

    def limit(self, ration: Ration | None, largest: int) -> None:
        """A host has no ration, and the socket bounds its messages."""

    async def receive(self) -> Mapping[str, Any]:
        if (data := await self.inbox.get()) is None:
            return {"type": "websocket.disconnect"}
        self._multiplexer.taken(data)
        return {"type": "websocket.receive", "bytes": data}

    def push(self, message: Outgoing) -> None:
        if self.close_code is None:
            self._multiplexer.channel.push(framed(self._opening + message.text[1:]))

    async def drained(self) -> bool:
        return await self._multiplexer.channel.drained() and self.close_code is None

    def hang_up(self, code: int, reason: str) -> None:
        if self.close_code is None:
            self.push(framed(msgspec.json.encode(Closed(code))))
            self.close_code = code
            del self._multiplexer.streams[self.name]
            while not self.inbox.empty():
                if data := self.inbox.get_nowait():
                    self._multiplexer.taken(data)
            self.inbox.put_nowait(None)


class Multiplexer:
    def __init__(self, rooms: RoomCache, channel: channels.Channel, client: Client, token: str) -> None:
        self.channel = channel
        self.streams: dict[str, Stream] = {}
        self._rooms, self._client, self._token = rooms, client, token
        self._credential = tokens.credential_of(token, rooms.admin_hash)
        self._opening = asyncio.Semaphore(OPENING)
        self._waiting = 0
        self._some_taken = asyncio.Event()

    async def serve(self) -> None:
        await self._check_key()
        self._client.limit(None)
        self.channel.most_unread = limits.UNREAD_OF_MANY
        self._client.send(Welcome())
        # A stream is ended and never cancelled, so that a command which is under way is seen through.
        async with asyncio.TaskGroup() as tasks:
            watching = tasks.create_task(self._close_when_revoked())
            try:
                while (data := await self._client.receive()) is not None:
                    await self._take(data, tasks)
            except Exception as error:
                self._client.fail(error, None)
            watching.cancel()
            for stream in self.streams.values():
                stream.inbox.put_nowait(None)

    async def _check_key(self) -> None:
        await check_host(self._rooms, self._token, self._credential)

    async def _close_when_revoked(self) -> None:
        """While the socket has streams, it is they that find out, and say so first."""
        if not (key := self._credential.key):
            return
        async with self._rooms.revocations.watch(key) as doubted:
            while await doubted.wait():
                doubted.clear()
                try:
                    if not self.streams:
                        await self._check_key()
                except Unavailable:
                    continue
                except Exception as error:
                    self._client.fail(error, None)
                    return

    async def _take(self, data: bytes | str, tasks: asyncio.TaskGroup) -> None:
        while self._waiting > limits.QUEUE_BYTES:
            self._some_taken.clear()
            await self._some_taken.wait()
        try:
            self._route(await parsed(_message_in, data), tasks)
        except (Refusal, Denied) as error:
            self._client.send(Rejected(problem_of(error), _stream_in(data)))
            await asyncio.sleep(0)

    def _route(self, message: Incoming, tasks: asyncio.TaskGroup) -> None:
        if isinstance(message, Follow):
            hello = Hello(self._token, message.after, message.hash, message.text, message.seat)
            check_cursor(hello)
            tasks.create_task(self._attend(self._open(message.stream or message.encounter), message.encounter, hello))
        elif message.stream is None:
            self.channel.push(framed(b'{"type":"pong"}'))
        elif (stream := self.streams.get(message.stream)) is None or stream.unfollowed:
            raise NotFound("There is no such stream: send `follow` first.")
        elif isinstance(message, Unfollow):
            stream.unfollowed = True
            stream.inbox.put_nowait(None)
        else:
            data = bytes(message.command) if isinstance(message, Send) else b'{"type":"ping"}'
            self._waiting += len(data) + WAITING_BYTES
            stream.inbox.put_nowait(data)

    def taken(self, data: bytes) -> None:
        self._waiting -= len(data) + WAITING_BYTES
        self._some_taken.set()

    def _open(self, name: str) -> Stream:
        if name in self.streams:
            raise Malformed("stream", "a stream of that name is open: give this one another")
        if len(self.streams) >= limits.STREAMS:
            raise Denied(429, "too_many_connections", f"A socket takes {limits.STREAMS:,} streams.")
        stream = self.streams[name] = Stream(name, self)
        return stream

    async def _attend(self, stream: Stream, id: str, hello: Hello) -> None:
        client = Client(stream, self._rooms.strangers)
        try:
            await client.attend(self._rooms, id, hello, self._turn_to_open(client))
        except Exception as error:
            client.fail(error, id)
        stream.hang_up(1000, "")
        if stream.close_code == 4401:
            try:
                await self._check_key()
            except Exception as error:
                self._client.fail(error, None)

    @asynccontextmanager
    async def _turn_to_open(self, client: Client) -> AsyncIterator[None]:
        """Let a few streams catch up at a time: a thousand states would be more than a client may leave unread."""
        async with self._opening:
            if not await client.has_read():
                raise Denied(400, "cut_short", "The socket has closed.")
            yield


@router.websocket("/v1/ws")
async def follow_many(socket: WebSocket) -> None:
    rooms = rooms_of(socket)
    async with channels.accepted(socket) as channel:
        client = Client(channel, rooms.strangers)
        try:
            check_address(socket)
            if hello := await client.read_hello(rooms.strangers):
                if hello != Hello(hello.token):
                    raise Malformed("", "This hello takes only the token: put the rest in each `follow`.")
                await asyncio.create_task(Multiplexer(rooms, channel, client, hello.token).serve())
        except Exception as error:
            client.fail(error, None)
