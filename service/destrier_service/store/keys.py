"""Hosts' keys, and the encounters that each owns.

A key's encounters are counted in a zset of ids, which lies in another slot than they do. An id is scored 0 while its
encounter is known to exist, by the time while it is being created, and 1 while it is being deleted. A key that is at
its limit has those in doubt looked at, so a crash costs it no place for good.
"""

import asyncio
import secrets
from contextlib import suppress

import msgspec

from . import catalogue, scripts
from .client import Client
from .layout import KEYS, REVOKED, SALT, keys_of, now, owned_by, topic_of
from .records import Damaged, Key, OverLimit
from .scripts import ANNOUNCE, EVEN_IF_FULL, ON_PRIMARY, RAISE_COUNTER, TO_ALL, script
from .staging import LIFETIME

_DELETING = 1

# KEYS: the keys, the revoked, one key's encounters. ARGV[1]: that key's id.
_KEY = f"""{ON_PRIMARY}
    local key = redis.call('HEXISTS', KEYS[2], ARGV[1]) == 0 and redis.call('HGET', KEYS[1], ARGV[1])"""
_LIVE = f"{_KEY}\nif not key then return redis.error_reply('REVOKED no such key') end"
_CHECK = script(_LIVE)

# ARGV[2]: its record.
_PUT = script(
    "if redis.call('HEXISTS', KEYS[2], ARGV[1]) == 1 then return redis.error_reply('REVOKED for good') end",
    "redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])",
)

# ARGV[2]: an encounter's id; ARGV[3]: the time, unless no place is to be taken. Answers the limit if that is reached.
_RESERVE = script(
    _LIVE,
    """
    local limit = cjson.decode(key).limits.encounters
    if limit and not redis.call('ZSCORE', KEYS[3], ARGV[2]) and redis.call('ZCARD', KEYS[3]) >= limit then
      return limit
    end
    if ARGV[3] then redis.call('ZADD', KEYS[3], ARGV[3], ARGV[2]) end""",
)

# ARGV[2]: an encounter's id.
_CONFIRM = script(EVEN_IF_FULL, _LIVE, "redis.call('ZADD', KEYS[3], 0, ARGV[2])")

# ARGV[2]: an encounter's id; ARGV[3]: its score, which has changed if someone is creating it anew.
_RELEASE = script(
    EVEN_IF_FULL,
    "if tonumber(redis.call('ZSCORE', KEYS[3], ARGV[2])) == tonumber(ARGV[3]) then",
    "redis.call('ZREM', KEYS[3], ARGV[2]) end",
)

# ARGV[2]: the time. Answers 0 if there is no such key.
_BEGIN_REVOKING = script(
    EVEN_IF_FULL,
    "if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 then return 0 end",
    "redis.call('HSET', KEYS[2], ARGV[1], ARGV[2])",
    "return 1",
)
_END_REVOKING = script(EVEN_IF_FULL, "redis.call('HDEL', KEYS[1], ARGV[1])", "redis.call('UNLINK', KEYS[3])")

# KEYS: index, seats. ARGV: tag, the key's id.
_LOCK_OUT = script(
    EVEN_IF_FULL,
    """
    local owner, revoked = unpack(redis.call('HMGET', KEYS[1], 'owner', 'revoked'))
    if owner ~= ARGV[2] or revoked then return end
    redis.call('HDEL', KEYS[2], 'gm')
    redis.call('HSET', KEYS[1], 'revoked', 1)""",
    RAISE_COUNTER,
    ANNOUNCE,
)

# KEYS: the index of a topic, which only names its channel. ARGV: tag.
_ANNOUNCE = script(EVEN_IF_FULL, ANNOUNCE)

# KEYS: one. ARGV: the value to give it if it has none. Answers the one that it had.
_FIRST_VALUE = script("return redis.call('SET', KEYS[1], ARGV[1], 'NX', 'GET')")


def _records_of(id: str) -> list[str]:
    return [KEYS, REVOKED, owned_by(id)]


class Keys:
    """A method that takes a key's id raises Revoked if there is no such key, or no longer."""

    def __init__(self, client: Client) -> None:
        self._client = client

    async def check(self, id: str) -> None:
        await self._client.run_batched(_CHECK, _records_of(id), id)

    async def put(self, key: Key) -> None:
        """Add or change a key. One that was revoked cannot come back."""
        await self._client.run(_PUT, _records_of(key.id), key.id, msgspec.json.encode(key))

    async def get(self, id: str) -> Key | None:
        record = await self._client.run(scripts.READ, [KEYS], "HGET", id)
        return msgspec.json.decode(record, type=Key) if record else None

    async def all(self) -> list[Key]:
        """Oldest first."""
        records = (await self._client.run(scripts.READ, [KEYS], "HGETALL"))[1::2]
        return sorted((msgspec.json.decode(record, type=Key) for record in records), key=lambda k: (k.created, k.id))

    async def revoked(self) -> list[str]:
        return sorted(id.decode() for id in (await self._client.run(scripts.READ, [REVOKED], "HGETALL"))[::2])

    async def count(self, id: str) -> int:
        """How many encounters count toward its limit."""
        count: int = await self._client.run_batched(scripts.READ, [owned_by(id)], "ZCARD")
        return count

    async def revoke(self, id: str) -> bool:
        """Say whether there was such a key. If this is cut short, the key stays listed, and a repeat finishes it.

        Each of its encounters is marked, so that a command need not look the key up.
        """
        if not await self._client.run(_BEGIN_REVOKING, _records_of(id), id, now()):
            return False
        async for page in self._client.scan("ZSCAN", owned_by(id), "COUNT", 200):
            await asyncio.gather(*(self._lock_out(id, encounter.decode()) for encounter, _ in page))
        await self._client.run(_ANNOUNCE, keys_of(topic_of(id), "index"), TO_ALL)
        await self._client.run(_END_REVOKING, _records_of(id), id)
        return True

    async def _lock_out(self, id: str, encounter: str) -> None:
        with suppress(Damaged):
            await self._client.run_batched(_LOCK_OUT, keys_of(encounter, "index", "seats"), TO_ALL, id)

    async def reserve(self, id: str, encounter: str, *, only_check: bool = False) -> None:
        """Take one of the key's places for an encounter that is about to appear, or raise OverLimit."""
        arguments = (id, encounter) if only_check else (id, encounter, now())
        if await self._client.run(_RESERVE, _records_of(id), *arguments) is not None:
            await self._settle_doubts(id)
            if (limit := await self._client.run(_RESERVE, _records_of(id), *arguments)) is not None:
                raise OverLimit(limit)

    async def confirm(self, id: str, encounter: str) -> None:
        """Mark a reserved place as filled."""
        await self._client.run(_CONFIRM, _records_of(id), id, encounter)

    async def doubt(self, id: str, encounter: str) -> None:
        """Mark the encounter as being deleted. Once it is, `release` frees its place."""
        await self._client.run(scripts.WRITE_EVEN_IF_FULL, [owned_by(id)], "ZADD", "XX", _DELETING, encounter)

    async def release(self, id: str, encounter: str, score: int | bytes = _DELETING) -> None:
        await self._client.run(_RELEASE, _records_of(id), id, encounter, score)

    async def _settle_doubts(self, id: str) -> None:
        """Free the places of encounters whose delete, or whose long-expired create, was cut short."""
        span = (_DELETING, now() - LIFETIME * 1000, "BYSCORE", "WITHSCORES")
        words = await self._client.run(scripts.READ, [owned_by(id)], "ZRANGE", *span)
        for encounter, score in zip(words[::2], words[1::2], strict=True):
            if (await catalogue.read_facts(self._client, encounter.decode())).owner != id:
                await self.release(id, encounter.decode(), score)

    async def salt(self) -> bytes:
        """A secret that all workers share."""
        fresh = secrets.token_hex(32).encode()
        return await self._client.run_batched(_FIRST_VALUE, [SALT], fresh) or fresh
