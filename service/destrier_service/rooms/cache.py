"""A worker's rooms: opened when asked for, woken when another worker writes, and forgotten when idle."""

import asyncio
import re
from time import monotonic

from destrier_engine.facade import GM, Seat, State, Timeline, normalise
from destrier_events.commits import DamagedLog
from destrier_service import limits, metrics, rations
from destrier_service.problems import Denied
from destrier_service.rooms.access import Access, require_gm
from destrier_service.rooms.listing import Lister
from destrier_service.rooms.outbox import Outbox
from destrier_service.rooms.revocations import Revocations
from destrier_service.rooms.room import Room
from destrier_service.rooms.updates import Listener
from destrier_service.store import Damaged, Missing, Store, Unavailable
from destrier_service.tokens import Credential

SWEEP_SECONDS = 5


class RoomCache:
    def __init__(self, store: Store, admin_hash: str) -> None:
        self.store = store
        self.admin_hash = admin_hash
        self.importing = asyncio.Lock()
        """Verifying a log is heavy work, so there is one import at a time."""
        self.lister = Lister(store)
        self.revocations = Revocations(store)
        self.strangers = rations.for_strangers()
        self._outbox = Outbox()
        self._rooms: dict[str, Room] = {}
        self._waking: dict[str, asyncio.Task[None]] = {}
        self._woken_again: set[str] = set()
        store.on_change = self._wake

    async def enter(self, id: str) -> tuple[Room, Timeline]:
        """The room, brought up to date with the store, and its log as of now."""
        room = self._rooms.get(id)
        if room is None:
            if not re.fullmatch(limits.ID, id):
                raise Missing(id)
            await self.store.head(id)
            room = self._rooms.setdefault(id, Room(self.store, self._outbox, id))
            metrics.ROOMS.set(len(self._rooms))
        room.used = monotonic()
        return room, await room.refresh()

    async def enter_as(self, id: str, credential: Credential) -> tuple[Room, Timeline]:
        """`enter`, but nothing is opened for a key that is not the owner, so no failure can tell it of an encounter."""
        if credential.key and not ((room := self._rooms.get(id)) and room.access.holder(credential)):
            await self._check_owner(id, credential.key)
        return await self.enter(id)

    async def _check_owner(self, id: str, key: str) -> None:
        facts = await self.store.facts(id)
        if facts.owner != key or facts.revoked:
            await self.store.keys.check(key)
            raise Missing(id)

    def admits(self, id: str, credential: Credential) -> bool:
        return id in self._rooms and self._rooms[id].admits(credential)

    async def enter_to_write(self, id: str, credential: Credential) -> Room:
        """The room, not refreshed if it is in memory and knows this credential: the append will check the head."""
        room = self._rooms.get(id)
        if room is None or not room.admits(credential):
            room, _ = await self.enter_as(id, credential)
            room.seat_of(credential)
        return room

    async def connect(self, room: Room, listener: Listener) -> None:
        """Count the listener in, and watch for other workers' writes. Pair it with `disconnect`."""
        if room.sockets[listener.seat] >= limits.CONNECTIONS:
            raise Denied(429, "too_many_connections", f"A seat takes {limits.CONNECTIONS:,} connections.")
        room.connected.add(listener)
        room.sockets[listener.seat] += 1
        metrics.CONNECTIONS.inc()
        await self.store.watch(room.id)
        await room.refresh()
        room.seat_of(listener.credential)

    async def disconnect(self, room: Room, listener: Listener) -> None:
        if listener in room.connected:
            room.connected.remove(listener)
            room.sockets[listener.seat] -= 1
            room.subscribers.get(listener.subscription, set()).discard(listener)
            room.used = monotonic()
            metrics.CONNECTIONS.dec()
            if not room.connected and self._rooms.get(room.id, room) is room:
                await self.store.unwatch(room.id)

    async def check_may_delete(self, id: str, credential: Credential) -> None:
        """The log is not read, so that an encounter can be deleted though it is damaged or its archive is down."""
        if credential.key:
            await self._check_owner(id, credential.key)
        if not re.fullmatch(limits.ID, id):
            raise Missing(id)
        if not (credential.admin or credential.key):
            require_gm(Access(await self.store.seats(id)).seat_of(credential, State()))
        require_gm(Seat(normalise(credential.acts_as or GM.name)))

    async def delete(self, id: str, credential: Credential) -> None:
        await self.check_may_delete(id, credential)
        await self.store.delete(id)
        self._close(id)

    def _close(self, id: str) -> None:
        if room := self._rooms.pop(id, None):
            room.close_all(4404, Missing(id))
            metrics.ROOMS.set(len(self._rooms))

    def _wake(self, id: str) -> None:
        if id in self._waking:
            self._woken_again.add(id)
        elif room := self._rooms.get(id):
            self._waking[id] = asyncio.create_task(self._refresh(room))
        else:
            self.revocations.wake(id)

    async def _refresh(self, room: Room) -> None:
        try:
            await room.refresh()
        except Missing:
            self._close(room.id)
        except Unavailable:
            pass  # The store wakes us when it is back, and so does the next sweep.
        except Exception as error:
            room.close_all(4409 if isinstance(error, Damaged | DamagedLog) else 1013, error)
        finally:
            del self._waking[room.id]
        if room.id in self._woken_again:
            self._woken_again.remove(room.id)
            self._wake(room.id)

    async def sweep(self) -> None:
        """Runs for good. A wake-up can be lost, so whatever has connections also looks at the store now and then."""
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            self.evict(monotonic())
            self.revocations.wake_all()

    def evict(self, now: float) -> None:
        for id, room in list(self._rooms.items()):
            if room.connected and now - room.used > SWEEP_SECONDS:
                self._wake(id)
            elif not room.connected and now - room.used > limits.IDLE_SECONDS:
                self._close(id)
