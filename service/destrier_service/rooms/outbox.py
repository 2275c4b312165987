"""Sends all rooms' updates together, in the next tick of the event loop.

It encodes them all and then writes them all. That is quicker than taking turns, since the processor's caches stay warm.
"""

import asyncio

from destrier_service.problems import problem_of
from destrier_service.rations import Ration
from destrier_service.rooms.updates import EncodedUpdate, Listener, Outgoing, Subscription, framed

Audiences = list[tuple[Subscription, tuple[Listener, ...]]]
Messages = list[tuple[Outgoing, tuple[Listener, ...]]]


class Outbox:
    def __init__(self) -> None:
        self._waiting: list[tuple[EncodedUpdate, Audiences, Ration | None]] = []

    def add(self, update: EncodedUpdate, audiences: Audiences, payer: Ration | None) -> None:
        if not self._waiting:
            asyncio.get_running_loop().call_soon(self._flush)
        self._waiting.append((update, audiences, payer))

    def _flush(self) -> None:
        waiting, self._waiting = self._waiting, []
        ready = [
            (payer.call(_encoded, update, audiences) if payer else _encoded(update, audiences), payer)
            for update, audiences, payer in waiting
        ]
        for messages, payer in ready:
            if payer:
                payer.call(deliver, messages)
            else:
                deliver(messages)


def _encoded(update: EncodedUpdate, audiences: Audiences) -> Messages:
    """Whoever cannot be told is closed, and so is not left out of step. Other audiences and rooms go on."""
    messages = []
    for subscription, listeners in audiences:
        try:
            messages.append((framed(update.encode(subscription)), listeners))
        except Exception as error:
            problem = problem_of(error)
            for listener in listeners:
                listener.close(1011, problem)
    return messages


def deliver(messages: Messages) -> None:
    for message, listeners in messages:
        for listener in listeners:
            listener.push(message)
