"""Encounters in Redis (7.0 or later, Valkey, or a Cluster of either). The store deals in bytes and knows no rule.

Every key of an encounter starts with `destrier:{e:ID}:`, so all of them share a Cluster slot:

    log        stream  one entry a commit: the id is `SEQ-0`, and the field `c` holds the bytes that were hashed
    index      hash    `head` is "SEATS SEQ HASH SEED" (the seats counter, the newest commit, the pending seed);
                       `id:COMMAND_ID` is the seq of that command's commit; the fields of `records.Facts`;
                       `touched` is when it was last written to, woken or offered to the archive, in milliseconds;
                       `picture` names the map's image in the archive, and `placement` says where it lies
    seats      hash    seat name -> hash of its token
    jumps      string  opaque, only appended to
    rounds     string  opaque, only appended to
    snapshots  zset    "SEQ:CRC:BLOB", scored by seq. A cache, which may be deleted at any time

An encounter exists exactly when its index does. It is built under `destrier:{e:ID}:draft:TOKEN:*` and then renamed
into place. Only drafts, and an archived encounter's snapshots, ever have a TTL.

An archived encounter keeps only its seats and its index, less the command ids. There, `archive` is the log's place in
the archive, and `wakes` counts its returns. `destrier:archive` names the marker of the archive in use, and
`destrier:deleted` is a zset of the entries whose objects are still to be deleted from it, scored by time.

`destrier:encounters` is a zset of "CREATED STAMP ID" entries, in lexical order. It lies in another slot, so an entry is
written before its encounter and removed after it, and counts only while that encounter's index names it as `entry`.

`lifecycle.py` keeps that order, `filters.py` indexes the list, `keys.py` holds the hosts' keys, and `seats.py` the
seats that a series shares. `destrier:completed` is set once every encounter of release 0.1.0 has its `status`
and `updated`.

A change is announced on the shard channel named like the index, when another store is listening there. A key's
revocation is announced as a change to `layout.topic_of` it.
"""

from .records import (
    Damaged,
    Entries,
    Exists,
    Filter,
    Head,
    Key,
    KeyLimits,
    Listing,
    Loading,
    Missing,
    OverLimit,
    Overtaken,
    Revoked,
    Seating,
    Silent,
    Stale,
    Unavailable,
)
from .store import Store

__all__ = [
    "Damaged",
    "Entries",
    "Exists",
    "Filter",
    "Head",
    "Key",
    "KeyLimits",
    "Listing",
    "Loading",
    "Missing",
    "OverLimit",
    "Overtaken",
    "Revoked",
    "Seating",
    "Silent",
    "Stale",
    "Store",
    "Unavailable",
]
