"""How the records map to keys, fields and commands. The package's docstring draws the whole."""

import time
from collections.abc import Iterator
from typing import Any
from zlib import crc32

from destrier_events.commits import TIME_FORMAT
from .records import Command, Damaged, Entries, Head, Missing

CATALOGUE = "destrier:encounters"
ARCHIVE = "destrier:archive"
DELETED = "destrier:deleted"
KEYS, REVOKED = "destrier:{keys}:all", "destrier:{keys}:revoked"
FILTERS = "destrier:filters"
COMPLETED = "destrier:completed"
SALT = "destrier:salt"
PARTS = ("index", "log", "seats", "jumps", "rounds", "snapshots")
IDS_AT_ONCE = 100


def prefix_of(id: str) -> str:
    # The "e:" keeps the hash tag from being empty, whatever the id holds.
    return f"destrier:{{e:{id}}}:"


def owned_by(key: str) -> str:
    return f"destrier:{{keys}}:owned:{key}"


def topic_of(key: str) -> str:
    """What to watch, in place of an encounter's id, to hear that a key is revoked. No id has a colon."""
    return f"key:{key}"


def keys_of(id: str, *parts: str) -> list[str]:
    """These keys of an encounter, or with none named, all of them."""
    return [prefix_of(id) + part for part in parts or PARTS]


def keys_under(prefix: str) -> list[str]:
    return [prefix + part for part in PARTS]


def now() -> int:
    """Milliseconds since the epoch."""
    return time.time_ns() // 1_000_000


def timestamp(milliseconds: int) -> str:
    """The time in the form that commits give it."""
    return time.strftime(TIME_FORMAT, time.gmtime(milliseconds // 1000))


def read_head(reply: list[Any]) -> Head:
    """Decode an index's `head` field, and the field of a command id if one was asked for."""
    if reply[0] is None:
        raise Missing("no such encounter")
    repeat = reply[1] if len(reply) > 1 else None
    try:
        seats, seq, hash, seed = reply[0].decode().split(" ")
        return Head(int(seq), hash, seed, int(seats), int(repeat) if repeat else None)
    except ValueError:
        raise Damaged("its index cannot be read") from None


def writes_of(prefix: str, first: int, entries: Entries, skip: int = 0) -> Iterator[Command]:
    """The commands that store entries whose first line is commit `first`, less the first `skip` lines and ids."""
    log, index = prefix + "log", prefix + "index"
    for seq, line in enumerate(entries.lines[skip:], first + skip):
        yield ("XADD", log, seq, "c", line)
    for start in range(skip, len(entries.ids), IDS_AT_ONCE):
        ids = entries.ids[start : start + IDS_AT_ONCE]
        yield ("HSET", index, *(word for command_id, seq in ids for word in ("id:" + command_id, seq)))
    for fact in entries.facts:
        yield ("HSET", index, *fact)
    if entries.jumps:
        yield ("APPEND", prefix + "jumps", entries.jumps)
    if entries.rounds:
        yield ("APPEND", prefix + "rounds", entries.rounds)
    for seq, blob in entries.snapshots:
        yield from snapshot_writes(prefix, seq, blob)


def snapshot_writes(prefix: str, seq: int, blob: bytes) -> Iterator[Command]:
    yield ("ZREMRANGEBYSCORE", prefix + "snapshots", seq, seq)
    yield ("ZADD", prefix + "snapshots", seq, b"%d:%d:%b" % (seq, crc32(blob, seq), blob))


def read_snapshot(member: bytes) -> tuple[int, bytes] | None:
    """Its seq and its blob, or None if its checksum fails: a snapshot with one number changed would still decode."""
    seq, checksum, blob = [*member.split(b":", 2), b"", b""][:3]
    if seq.isdigit() and len(seq) < 10 and checksum == b"%d" % crc32(blob, int(seq)):
        return int(seq), blob
    return None
