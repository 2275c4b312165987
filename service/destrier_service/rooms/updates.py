"""New commits, encoded once for each audience, and the clients that are listening for them."""

import asyncio
from collections.abc import Callable
from functools import cache
from typing import Protocol

import msgspec
from msgspec import Struct
from websockets.frames import Frame, Opcode

from destrier_engine.facade import Appended, Audience, Change, Moment, Seat, Undoing, update
from destrier_service.pictures import Picture
from destrier_service.problems import Problem
from destrier_service.rations import Ration
from destrier_service.tokens import Credential

Subscription = tuple[Audience, bool]
"""An audience, and whether it wants narration."""

SMALL = 4 * 2**10

_encode = msgspec.json.Encoder().encode


class Outgoing(Struct, frozen=True, gc=False):
    """A message, and the WebSocket frame that holds it."""

    text: bytes
    frame: bytes


def framed(message: bytes) -> Outgoing:
    if len(message) > SMALL:
        return Outgoing(message, Frame(Opcode.TEXT, message).serialize(mask=False))
    return Outgoing(message, _header(len(message)) + message)


@cache
def _header(length: int) -> bytes:
    """A server's frames are not masked, so all of one length begin alike."""
    return Frame(Opcode.TEXT, bytes(length)).serialize(mask=False)[: -length or None]


class Next(Struct, tag="next", tag_field="type"):
    """The newest fight of this one's series. It is null if those that came after have all been deleted."""

    encounter: str | None


def next_fight(id: str | None) -> Outgoing:
    return framed(_encode(Next(id)))


class PictureChanged(Struct, tag="picture", tag_field="type"):
    """The picture is another, lies elsewhere, or is gone."""

    picture: Picture | None


def picture_changed(picture: Picture | None) -> Outgoing:
    return framed(_encode(PictureChanged(picture)))


class EncodedUpdate:
    __slots__ = ("_after", "_change", "_encoded", "appended", "repeated", "undone")

    def __init__(
        self,
        before: Moment,
        after: Moment,
        appended: Appended,
        *,
        repeated: bool = False,
        undone: Undoing | None = None,
    ) -> None:
        self._after = after
        self._change = Change(before, after)
        self._encoded: dict[Subscription, bytes] = {}
        self.appended = appended
        self.repeated = repeated
        """The command had already landed, and these are its commits of that time."""
        self.undone = undone

    def encode(self, subscription: Subscription) -> bytes:
        encoded = self._encoded.get(subscription)
        if encoded is None:
            message = update(self._after, self.appended, self._change, subscription[0], text=subscription[1])
            message.repeated, message.undone = self.repeated, self.undone
            encoded = self._encoded[subscription] = _encode(message)
        return encoded


class Listener(Protocol):
    """A connection to a room."""

    credential: Credential
    seat: Seat
    subscription: Subscription

    push: Callable[[Outgoing], None]
    """Sends a message without waiting, or drops a client that has stopped reading."""

    def close(self, code: int, problem: Problem) -> None: ...


Messages = list[tuple[Outgoing, tuple[Listener, ...]]]


def deliver(messages: Messages) -> None:
    for message, listeners in messages:
        for listener in listeners:
            listener.push(message)


class Outbox:
    """Delivers all rooms' messages in the next tick: it is quicker for all to encode, and then all to write."""

    def __init__(self) -> None:
        self._waiting: list[tuple[Messages, Ration | None]] = []

    def add(self, messages: Messages, payer: Ration | None) -> None:
        if not self._waiting:
            asyncio.get_running_loop().call_soon(self._flush)
        self._waiting.append((messages, payer))

    def _flush(self) -> None:
        waiting, self._waiting = self._waiting, []
        for messages, payer in waiting:
            if payer:
                payer.call(deliver, messages)
            else:
                deliver(messages)
