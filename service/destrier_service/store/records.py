"""What goes into the store, what comes out, and how it fails."""

from collections.abc import Sequence

from msgspec import Struct

Argument = str | bytes | int
Command = tuple[Argument, ...]


class Unavailable(Exception):
    """Redis cannot do this now. If it was a write, it may or may not have been stored."""


class Refused(Unavailable):
    """Redis answered, with an error."""


class Loading(Unavailable):
    """Redis has just started, and is still reading its files."""


class Silent(Unavailable):
    """Redis did not answer in time."""


class Stale(Unavailable):
    """The log is shorter than its reader last saw it, as after a failover. The head must be read again."""


class Archived(Unavailable):
    """The log is in the archive, at `place`. Only a store that has no archive lets this through to its caller."""

    def __init__(self, place: str) -> None:
        super().__init__("an encounter is in the archive, and this server was given no --archive-url")
        self.place = place


class Missing(Exception):
    """There is no such encounter."""


class Damaged(Exception):
    """This encounter's keys are not as we wrote them. Nothing was written, and trying again will not help."""


class Exists(Exception):
    """An encounter already has this id."""


class Revoked(Exception):
    """There is no such key, or no longer."""


class OverLimit(Exception):
    """The key owns as many encounters as it may."""

    def __init__(self, limit: int) -> None:
        super().__init__(limit)
        self.limit = limit


class Overtaken(Exception):
    """The seats have changed since they were read. Nothing was written."""


class Head(Struct, frozen=True):
    """Where an encounter stands."""

    seq: int
    hash: str
    seed: str  # The next commit's seed, which no client may see yet.
    seats: int  # Grows with every change to a seat or to the picture.
    repeat: int | None = None  # The commit that holds the command id that was asked about.


class Entries(Struct, frozen=True):
    """One or more consecutive commits, and all that is stored with them."""

    lines: Sequence[bytes]
    hash: str  # Of the last line.
    seed: str  # The pending seed after the last line.
    ids: Sequence[tuple[str, int]] = ()
    jumps: bytes = b""
    rounds: bytes = b""
    snapshots: Sequence[tuple[int, bytes]] = ()
    facts: Sequence[tuple[str, str]] = ()  # The fields of the index that they change.


class Facts(Struct, frozen=True, kw_only=True):
    """The fields of an index that describe its encounter. Each is None if the index lacks it."""

    entry: str | None = None
    head: str | None = None
    name: str | None = None
    ruleset: str | None = None
    created: str | None = None
    updated: str | None = None
    status: str | None = None
    ref: str | None = None
    owner: str | None = None
    revoked: str | None = None
    series: str | None = None
    receipt: str | None = None


class Listing(Struct, frozen=True):
    """`updated` is when its last command landed. `owner` is a key's id, or null for the admin's own."""

    id: str
    name: str
    ruleset: str
    created: str
    seq: int
    updated: str
    status: str | None
    ref: str | None
    owner: str | None


class Filter(Struct, frozen=True):
    """What a listed encounter must have. None stands for anything."""

    owner: str | None = None
    ref: str | None = None
    ruleset: str | None = None
    status: str | None = None


class Seating(Struct):
    counter: int
    hashes: dict[str, str]  # Of each seat's token, by name.
    owner: str | None = None
    revoked: bool = False  # Whether the owner has been.
    series: str | None = None
    newest: str | None = None  # The id of the series' newest fight.


class KeyLimits(Struct, frozen=True, omit_defaults=True):
    encounters: int | None = None


class Key(Struct, frozen=True):
    """The id is a hash of the key, and nothing else of the key is kept."""

    id: str
    name: str
    limits: KeyLimits
    created: str
