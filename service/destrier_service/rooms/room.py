"""One encounter on one worker: decide, append, and only then tell everyone."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Awaitable
from contextlib import suppress
from time import monotonic

from destrier_engine.errors import Refusal
from destrier_engine.facade import (
    AnyRuleset,
    Appended,
    Command,
    Moment,
    Seat,
    State,
    Timeline,
    decide,
    registry,
    repeated,
    undoing,
)
from destrier_events.commits import DamagedLog, read_chain, read_commit
from destrier_events.seeds import promise
from destrier_service import limits, metrics, pictures
from destrier_service.problems import Denied, problem_of
from destrier_service.rations import Ration
from destrier_service.rooms.access import Access, unknown_token
from destrier_service.rooms.contexts import new_context
from destrier_service.rooms.outbox import Outbox, deliver
from destrier_service.rooms.storage import RedisStorage
from destrier_service.rooms.updates import EncodedUpdate, Listener, Subscription, next_fight, picture_changed
from destrier_service.store import Damaged, Entries, Head, Missing, Overtaken, Seating, Stale, Store, Unavailable
from destrier_service.threads import in_thread
from destrier_service.tokens import Credential

CATCH_UP = 500
"""How many commits of other workers are read at a time. A room further behind, with no subscriber, is reloaded."""


async def index_map(timeline: Timeline) -> None:
    """Call it before any rule runs. Indexing a large map on the event loop would hold up other rooms."""
    if (terrain := timeline.head.state.terrain) and not terrain.base.is_indexed:
        await in_thread(terrain.base.index_all)


class Room:
    """A cache of one encounter, under optimistic concurrency: an append names the head that it was decided on."""

    def __init__(self, store: Store, outbox: Outbox, id: str) -> None:
        self.id = id
        self.timeline = Timeline(RedisStorage(store, id))
        self.access = Access(Seating(-1, {}))
        self.connected: set[Listener] = set()
        self.sockets: Counter[Seat] = Counter()
        """How many of the connected each seat has."""
        self.subscribers: dict[Subscription, set[Listener]] = {}
        """Those of the connected who have caught up, and get every update."""
        self.picture: pictures.Picture | None = None
        self.next_seed_hash = ""
        """What the head of `timeline` promises."""
        self.used = monotonic()
        self.paging = asyncio.Lock()
        """Held while a page of the log is made. Until it is sent, no limit on connections counts its megabytes."""
        self._store, self._outbox = store, outbox
        self._seed = ""
        self._seats_version = -1
        self._lock = asyncio.Lock()
        self._failed = 0.0
        self._rations: defaultdict[Seat, Ration] = defaultdict(Ration)

    @property
    def ruleset(self) -> AnyRuleset:
        return registry.ruleset(self.timeline.head.branch.state.ruleset)

    def seat_of(self, credential: Credential) -> Seat:
        return self.access.seat_of(credential, self.timeline.head.state)

    def ration_of(self, credential: Credential) -> Ration | None:
        """The GM has none, whatever seat it acts as."""
        seat = self.access.holder(credential)
        return None if seat is None or seat.is_gm else self._rations[seat]

    def admits(self, credential: Credential) -> bool:
        """Whether the cache is warm and gives this credential a seat. An append will still check both."""
        try:
            self.seat_of(credential)
        except (Denied, Refusal):
            return False
        return self.timeline.head.seq > 0

    async def refresh(self) -> Timeline:
        """The log as it is now, in a timeline whose head will stay put."""
        if not self._is_at(await self._store.head(self.id)):
            async with self._lock:
                await self._catch_up(await self._store.head(self.id))
        return self.timeline.pinned()

    async def set_seat(self, credential: Credential, name: str, token_hash: str | None) -> bool:
        """Issue or revoke a seat, and say whether it existed. The old token's sockets close.

        The write names the seats that it was allowed by, so that a GM who is being revoked cannot renew their token.
        """
        while True:
            self.seat_of(credential)
            try:
                return await self._store.set_seats(self.id, {name: token_hash}, self.access.seating)
            except Overtaken:
                continue
            finally:
                await self.refresh()

    async def submit(self, credential: Credential, command: Command) -> EncodedUpdate:
        arrived = monotonic()
        await self._lock.acquire()
        try:
            if self._failed > arrived:
                raise Unavailable("the store failed while this command was waiting")
            update = await self._write(credential, command, arrived + limits.RETRY_SECONDS)
        except Unavailable:
            if self._failed <= arrived:
                self._failed = monotonic()
            metrics.UNAVAILABLE.inc()
            raise
        except Missing:
            await self._store.head(self.id)  # It tells a deleted encounter from one that has lost its head.
            raise
        except (Refusal, Denied):
            metrics.REFUSED.inc()
            raise
        finally:
            self._lock.release()
        (metrics.REPEATED if update.repeated else metrics.STORED).inc()
        self.used = monotonic()
        metrics.COMMAND_SECONDS.observe(self.used - arrived)
        return update

    async def _write(self, credential: Credential, command: Command, deadline: float) -> EncodedUpdate:
        while True:
            timeline, head = self.timeline, self.timeline.head
            before = head.branch.state
            try:
                seat = self.access.seat_of(credential, before)
                for_another = credential.acts_as and seat != self.access.holder(credential)
                context, next_seed = new_context(self._seed, credential.sender if for_another else None)
                if before.terrain:
                    await index_map(timeline)
                decision = await decide(timeline, seat, command, context)
                after, appended = await timeline.apply(decision.commits)
            except (Refusal, Denied, DamagedLog, Stale):
                stored = await self._store.head(self.id, command.id)
                if stored.repeat is None and self._is_at(stored):
                    raise
            else:
                # Dice that are set aside leave the id free, so the append cannot check it.
                if decision.failure and (stored := await self._store.head(self.id, command.id)).repeat is not None:
                    return await self._repeat(credential, command, stored, stored.repeat)
                ids = ((command.id, head.seq + 1),) if command.id and not decision.failure else ()
                entries = Entries(
                    appended.lines, after.hash, next_seed, ids, appended.jumps, appended.rounds, appended.snapshots
                )
                behind = await self._append(head, after.branch.state, entries)
                if behind is None:
                    self._seed = next_seed
                    update = self._advance(after, appended, self.ration_of(credential))
                    if decision.failure:
                        raise decision.failure
                    return update
                stored = behind
            if stored.repeat is not None:
                return await self._repeat(credential, command, stored, stored.repeat)
            await self._catch_up(stored)
            metrics.RACES.inc()
            if monotonic() > deadline:
                raise Denied(503, "busy", "Other commands kept landing first. Nothing was stored: send it again.")

    def _append(self, head: Moment, after: State, entries: Entries) -> Awaitable[Head | None]:
        expected, before = (self.id, head.seq, head.hash, self._seats_version), head.branch.state
        if after is before or (after.name == before.name and after.status == before.status):
            return self._store.append(*expected, entries)
        return self._store.append_relisting(*expected, entries, name=after.name, status=after.status)

    async def _repeat(self, credential: Credential, command: Command, stored: Head, seq: int) -> EncodedUpdate:
        await self._catch_up(stored)
        before, after, appended = await repeated(self.timeline, self.seat_of(credential), command, seq)
        undone = await undoing(self.timeline, appended.commits[0])
        return EncodedUpdate(before, after, appended, repeated=True, undone=undone)

    def _advance(self, after: Moment, appended: Appended, ration: Ration | None = None) -> EncodedUpdate:
        update = EncodedUpdate(self.timeline.head, after, appended)
        self.timeline.move_to(after)
        self.next_seed_hash = appended.commits[-1].next_seed_hash
        if ration:
            ration.charge(limits.COMMIT_SECONDS)
        if audiences := [(subscription, tuple(group)) for subscription, group in self.subscribers.items() if group]:
            self._outbox.add(update, audiences, ration)
        return update

    def _is_at(self, stored: Head) -> bool:
        head = self.timeline.head
        return (stored.seq, stored.hash, stored.seats) == (head.seq, head.hash, self._seats_version)

    async def _catch_up(self, stored: Head) -> None:
        if stored.seats != self._seats_version:
            await self._load_seats()
        head = self.timeline.head
        if head.seq and (self.connected or stored.seq - head.seq <= CATCH_UP):
            await self._follow(stored)
        if self.timeline.head.hash != stored.hash:
            # The store has another history than ours, as after a failover. Clients learn that by resuming.
            self.close_all(1012, Denied(503, "log_changed", "The store's log has changed: resume."))
            if head.seq:
                await self._load_seats()
            self.timeline, self.next_seed_hash = await self._load(stored), promise(stored.seed)
        elif self.timeline.head.seq != stored.seq:
            raise Damaged("its head names the wrong commit")
        self._seed = stored.seed

    async def _load(self, stored: Head) -> Timeline:
        """A snapshot would let us skip the first commit, which names the format, and the last, which names the seed."""
        storage = self.timeline.storage
        read_commit((await storage.lines(1, 1))[0], 1, None)
        if not 0 < stored.seq < 2**53:
            raise Damaged("its head names the wrong commit")
        timeline = await Timeline.load(storage, stored.seq, stored.hash)
        promised = (await timeline.commit(stored.seq)).next_seed_hash
        with suppress(ValueError):
            if promise(stored.seed) == promised:
                return timeline
        raise Damaged("its next seed is not the one that was promised")

    async def _follow(self, stored: Head) -> None:
        while (head := self.timeline.head).seq < stored.seq:
            last = min(stored.seq, head.seq + CATCH_UP)
            lines = await self.timeline.storage.lines(head.seq + 1, last)
            try:
                commits = list(read_chain(lines, head.seq + 1, head.hash))
            except DamagedLog:
                return
            self._advance(*await self.timeline.apply((commit, line) for commit, line, _ in commits))

    async def _load_seats(self) -> None:
        seating, picture = await self._store.seats(self.id), await pictures.current(self._store, self.id)
        was, self.access = self.access, Access(seating)
        self._seats_version = seating.counter
        for listener in self.connected:
            if self.access.holder(listener.credential) is None:
                listener.close(4401, problem_of(unknown_token()))
        if (next := self.access.next_after(self.id)) != was.next_after(self.id):
            deliver([(next_fight(next), tuple(group)) for group in self.subscribers.values()])
        if picture != self.picture:
            self.picture = picture
            deliver([(picture_changed(picture), tuple(group)) for group in self.subscribers.values()])

    def close_all(self, code: int, cause: Exception) -> None:
        problem = problem_of(cause, self.id)
        for listener in self.connected:
            listener.close(code, problem)
