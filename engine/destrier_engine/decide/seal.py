"""Turns drafts, which are commits without a number or a hash, into commits of the chain."""

from collections.abc import Iterator, Sequence
from hashlib import sha256

from msgspec import Raw, Struct

from destrier_engine.dice import Seeded
from destrier_engine.history.moment import Moment
from destrier_events.commits import FORMAT, AnyEvent, Commit, Kind, Sender, encode, hash_of


class Draft(Struct, frozen=True, gc=False):
    kind: Kind
    parent: int
    events: tuple[AnyEvent, ...]
    rerun_of: Commit | None = None


class CommitContext(Struct, frozen=True, gc=False):
    """The time and the randomness for one command. The engine has no clock and no random source of its own."""

    time: str
    seed: str | None
    """Commit-reveal: the last commit published this seed's hash, and this commit reveals it."""
    next_seed_hash: str
    salt: str
    sent_by: Sender | None = None

    def dice(self, command_id: str, head: Moment) -> Seeded:
        assert self.seed is not None
        return Seeded(bytes.fromhex(self.seed), command_id, head.salt)


def seal(
    head: Moment, drafts: Sequence[Draft], by: str, command: object, rules: str, context: CommitContext
) -> Iterator[tuple[Commit, bytes]]:
    """Number, chain and encode the commits of one command."""
    seq, prev, line = head.seq, head.hash, b""
    for draft in drafts:
        seq += 1
        old = draft.rerun_of
        prev = hash_of(line) if line else prev
        commit = Commit(
            format=FORMAT,
            seq=seq,
            parent=draft.parent,
            prev=prev,
            time=context.time,
            by=old.by if old else by,
            sent_by=old.sent_by if old else context.sent_by,
            kind=draft.kind,
            origin=old.first_seq if old else None,
            rules=rules,
            command=old.command if old else Raw(encode(command)),
            seed=None if old else context.seed,
            next_seed_hash=context.next_seed_hash,
            salt=sha256(f"{context.salt}:{seq}".encode()).hexdigest()[:32] if old else context.salt,
            events=draft.events,
        )
        line = encode(commit)
        yield commit, line
