"""Where commits, snapshots and indexes are read from. The engine only awaits this protocol, and does no I/O itself."""

from array import array
from bisect import bisect_left, insort
from collections.abc import Awaitable, Callable, Sequence
from io import BytesIO
from typing import IO, Protocol, TypeVar

from msgspec import Struct

from destrier_events.commits import Commit

T = TypeVar("T")


class Storage(Protocol):
    async def lines(self, first: int, last: int) -> Sequence[bytes]:
        """The stored commits from `first` to `last`."""

    async def snapshot(self, at_most: int) -> tuple[int, bytes] | None:
        """The newest snapshot at or before that commit. Any may have been deleted."""

    async def save_snapshot(self, seq: int, snapshot: bytes) -> None: ...

    async def index(self) -> tuple[bytes, bytes]:
        """The `jumps` and the `rounds` of every append so far, each joined in order."""

    async def yield_to_loop(self) -> None:
        """Called now and then during long work, so that other work can go on."""

    async def offload(self, work: Callable[[], T]) -> T:
        """Do long work that cannot yield, perhaps on another thread. It must change nothing that others can reach."""


class Appended(Struct, gc=False):
    """New commits, with the index entries and the snapshots that are stored beside them."""

    commits: list[Commit] = []
    lines: list[bytes] = []
    hashes: list[str] = []
    jumps: bytes = b""
    rounds: bytes = b""
    snapshots: list[tuple[int, bytes]] = []

    def add(self, commit: Commit, line: bytes, hash: str) -> None:
        self.commits.append(commit)
        self.lines.append(line)
        self.hashes.append(hash)


class LocalStorage:
    """A storage for a log with no server. It keeps the bytes in `spool`, which is memory unless a file is given."""

    def __init__(self, spool: IO[bytes] | None = None) -> None:
        self._spool = spool or BytesIO()
        self._size = 0
        self._starts, self._lengths = array("Q"), array("L")
        self._snapshots: list[tuple[int, int, int]] = []
        """Each one's commit, start and length, in order."""
        self._jumps = bytearray()
        self._rounds = bytearray()

    def _write(self, data: bytes) -> tuple[int, int]:
        start, self._size = self._size, self._size + len(data)
        self._spool.seek(start)
        return start, self._spool.write(data)

    def _read(self, start: int, length: int) -> bytes:
        self._spool.seek(start)
        return self._spool.read(length)

    def store(self, appended: Appended) -> None:
        for line in appended.lines:
            start, length = self._write(line)
            self._starts.append(start)
            self._lengths.append(length)
        for seq, snapshot in appended.snapshots:
            insort(self._snapshots, (seq, *self._write(snapshot)))
        self._jumps += appended.jumps
        self._rounds += appended.rounds

    def snapshots(self, first: int, last: int) -> list[tuple[int, bytes]]:
        kept = self._snapshots[bisect_left(self._snapshots, (first,)) : bisect_left(self._snapshots, (last + 1,))]
        return [(seq, self._read(start, length)) for seq, start, length in kept]

    def drop_snapshots(self) -> None:
        self._snapshots.clear()

    async def lines(self, first: int, last: int) -> Sequence[bytes]:
        return list(map(self._read, self._starts[first - 1 : last], self._lengths[first - 1 : last]))

    async def snapshot(self, at_most: int) -> tuple[int, bytes] | None:
        at = bisect_left(self._snapshots, (at_most + 1,))
        return self.snapshots(self._snapshots[at - 1][0], at_most)[-1] if at else None

    async def save_snapshot(self, seq: int, snapshot: bytes) -> None:
        insort(self._snapshots, (seq, *self._write(snapshot)))

    async def index(self) -> tuple[bytes, bytes]:
        return bytes(self._jumps), bytes(self._rounds)

    async def yield_to_loop(self) -> None:
        """Nothing else is waiting."""

    async def offload(self, work: Callable[[], T]) -> T:
        return work()


def run_sync(work: Awaitable[T]) -> T:
    """The result of engine work on a storage that never waits, with no event loop."""
    steps = work.__await__()
    try:
        next(steps)
    except StopIteration as done:
        result: T = done.value
        return result
    steps.close()
    raise RuntimeError("this storage waits: await the work instead")
