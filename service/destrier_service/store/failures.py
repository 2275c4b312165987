"""When Redis counts as hung, and what redis-py's errors mean to the store's callers."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager

from redis import exceptions

from .records import Archived, Damaged, Loading, Missing, Refused, Revoked, Silent, Stale, Unavailable

TICK = 0.3
TICKS = 6

FAILURES = (exceptions.RedisError, exceptions.RedisClusterException, OSError)
VERDICTS: dict[str | None, type[Exception]] = {
    "MISSING": Missing,
    "DAMAGED": Damaged,
    "ARCHIVED": Archived,
    "STALE": Stale,
    "REVOKED": Revoked,
}
"""The errors that our scripts raise."""
CAUSES = {
    "OOM": "is out of memory",
    "READONLY": "is a read-only replica",
    "MASTERDOWN": "is a read-only replica",
    "MISCONF": "cannot write to its disk",
    "CLUSTERDOWN": "says that the cluster is down",
    "NOPERM": "denies this user a right",
}


class NotSent(exceptions.ConnectionError):
    """The command never left, so it is safe to send it on another connection."""


class Unfit(exceptions.ConnectionError):
    """The server answers, but cannot be our store. The message says why."""


@asynccontextmanager
async def deadline() -> AsyncIterator[Callable[[], None]]:
    """A timeout that counts ticks and not the clock, so that a stall of our own event loop is not blamed on Redis.

    It gives a function that starts it afresh, which is far cheaper than a new one.
    """
    loop, left = asyncio.get_running_loop(), TICKS
    timer: asyncio.TimerHandle

    def renew() -> None:
        nonlocal left, timer
        if not left:  # The last tick has just passed, and the timeout is about to strike.
            timeout.reschedule(None)
            timer = loop.call_later(TICK, tick)
        left = TICKS

    def tick() -> None:
        nonlocal left, timer
        if left := left - 1:
            timer = loop.call_later(TICK, tick)
        else:
            timeout.reschedule(0)

    async with asyncio.timeout(None) as timeout:
        timer = loop.call_later(TICK, tick)
        try:
            yield renew
        finally:
            timer.cancel()


def code_of(error: Exception) -> str | None:
    """The first word of an error reply. None if Redis did not answer."""
    return getattr(error, "status_code", None)


def is_from_replica(error: Exception) -> bool:
    return code_of(error) in ("READONLY", "MASTERDOWN")


def translate(error: Exception, server: object, causes: Mapping[str, str]) -> Exception:
    code, text = code_of(error), str(error).partition(" script: ")[0]
    if code in VERDICTS:
        return VERDICTS[code](text.partition(" ")[2])
    if code == "LOADING":
        return Loading(f"Redis at {server} is still loading its data")
    if code == "WRONGTYPE":
        return Damaged("one of its keys holds something else")
    if "ID specified in XADD is equal or smaller" in text:
        return Damaged("its log has an entry after its newest commit")
    if isinstance(error, exceptions.ResponseError) and code:
        return Refused(f"Redis at {server} {causes.get(code, 'refused a command')}: {text}")
    if isinstance(error, TimeoutError | exceptions.TimeoutError):
        return Silent(f"Redis at {server} timed out: no answer in {TICK * TICKS:.1f} s")
    return Unavailable(f"Redis at {server} {_silence(error)}")


def _silence(error: Exception) -> str:
    match error:
        case Unfit():
            return str(error)
        case exceptions.InvalidResponse():
            return "does not speak the Redis protocol"
        case exceptions.SlotNotCoveredError():
            return CAUSES["CLUSTERDOWN"]
    return f"cannot be reached: {error}"
