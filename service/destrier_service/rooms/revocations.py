"""Tells a host's sockets when their key may have been revoked, on this worker or another."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from destrier_service.store import Store
from destrier_service.store.layout import topic_of


class Revocations:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._watching = defaultdict[str, set[asyncio.Event]](set)

    @asynccontextmanager
    async def watch(self, key: str) -> AsyncIterator[asyncio.Event]:
        """An event that is set whenever the key should be checked again."""
        topic, doubted = topic_of(key), asyncio.Event()
        self._watching[topic].add(doubted)
        try:
            await self._store.watch(topic)
            doubted.set()
            yield doubted
        finally:
            self._watching[topic].remove(doubted)
            if not self._watching[topic]:
                del self._watching[topic]
                await self._store.unwatch(topic)

    def wake(self, topic: str) -> None:
        for doubted in self._watching.get(topic, ()):
            doubted.set()

    def wake_all(self) -> None:
        for topic in self._watching:
            self.wake(topic)
