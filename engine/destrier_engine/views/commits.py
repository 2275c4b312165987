"""Commits as an audience is sent them: in an update, or as a page of the log."""

from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing

import msgspec
from msgspec import Raw, Struct

from destrier_engine import registry
from destrier_engine.history.moment import Moment
from destrier_engine.history.paging import Pager
from destrier_engine.history.storage import Appended
from destrier_engine.history.timeline import Timeline
from destrier_engine.inputs.scenario import Json
from destrier_engine.rules.ruleset import AnyRuleset
from destrier_engine.seats import Audience
from destrier_engine.state import State
from destrier_engine.views import secrets
from destrier_engine.views.narration import Narrator
from destrier_engine.views.states import Change, Operation
from destrier_events.combat import Edited, Renamed
from destrier_events.commits import Commit

PAGE = 1_000
PAGE_BYTES = 8 * 2**20
"""A page ends with the commit that takes it past this. It counts what is shown, so its end betrays no secret."""
SCAN = 10_000
"""How many commits one filtered page looks through."""
LARGE = 32 * 2**10
"""Before each step of showing a commit of more bytes, other work gets its turn."""
LINES = 100
"""It also does after so many lines of one commit's narration."""
_encode = msgspec.json.Encoder().encode


class Undoing(Struct):
    """The commit that took another out of force. If it is a correction, the action may have been run again."""

    seq: int
    by: str
    corrected: bool


class Update(Struct, tag="update", tag_field="type", omit_defaults=True, gc=False):
    """The new head, the commits as this seat may see them, and a patch from this seat's previous state."""

    seq: int
    hash: str
    commits: list[Raw]
    patch: list[Operation]
    repeated: bool = False
    """The command's `id` had been used: nothing happened now, and all else here is the answer of that time."""
    undone: Undoing | None = None
    """For a repeat, what has taken the command out of force since."""


class Page(Struct):
    """`next` is the `after` that goes on from here, or null at the end of the log."""

    commits: list[Raw]
    next: int | None


class Filter(Struct, frozen=True):
    """Which commits a page keeps. Each is judged by what the reader may see of it."""

    round: int | None = None
    combatant: str | None = None
    rule: str | None = None


def _shown(ruleset: AnyRuleset, audience: Audience, commit: Commit, line: bytes, hash: str) -> Raw:
    if audience == "gm":
        return Raw(b'%b,"hash":"%b"}' % (line[:-1], hash.encode()))
    return Raw(_encode(secrets.commit(ruleset, commit, hash)))


def _extended(shown: Raw, more: Json) -> Raw:
    return Raw(b"%b,%b" % (bytes(shown)[:-1], _encode(more)[1:]))


def _lines(narrator: Narrator, shown: Raw, before: State | None) -> Iterator[str]:
    return narrator.commit(msgspec.json.decode(shown), before)


def _renames(commit: Commit) -> bool:
    return any(type(event) is Renamed or (type(event) is Edited and "name" in event.fields) for event in commit.events)


def update(after: Moment, appended: Appended, change: Change, audience: Audience, *, text: bool = False) -> Update:
    ruleset = registry.ruleset(after.branch.state.ruleset)
    commits = []
    for at, commit in enumerate(appended.commits):
        commits.append(_shown(ruleset, audience, commit, appended.lines[at], appended.hashes[at]))
    if text:
        narrator = Narrator(ruleset, after, audience)
        for at, commit in enumerate(appended.commits):
            before = change.before.state if commit.parent == change.before.tip and _renames(commit) else None
            commits[at] = _extended(commits[at], {"text": "\n".join(_lines(narrator, commits[at], before))})
    return Update(after.seq, after.hash, commits, change.patch(audience))


async def undoing(timeline: Timeline, commit: Commit) -> Undoing | None:
    """What has taken this commit out of force, if anything has."""
    jump = commit.on_tree and (await timeline.index()).undone(commit.seq, commit.seq).get(commit.seq)
    return _undoing(await timeline.commit(jump)) if jump else None


def _undoing(jump: Commit) -> Undoing:
    return Undoing(jump.seq, jump.by, jump.kind == "correction")


async def page(
    timeline: Timeline, audience: Audience, after: int, limit: int, *, text: bool = False, only: Filter | None = None
) -> Page:
    """The commits after `after`, each with the `round` that it left the fight in, and `undone` if it is."""
    head, only = timeline.head, only or Filter()
    ruleset = registry.ruleset(head.state.ruleset)
    narrator = Narrator(ruleset, head, audience)
    found: list[Raw] = []
    at, size = min(after, head.seq), 0
    end = min(head.seq, at + (limit if only == Filter() else SCAN))
    async with aclosing(_placed(timeline, at + 1, end, only.round)) as placed:
        async for commit, line, hash, more in placed:
            if _passes(only, shown := _shown(ruleset, audience, commit, line, hash)):
                if text:
                    before = (await timeline.moment(commit.parent)).state if _renames(commit) else None
                    more["text"] = await _narrated(timeline, narrator, shown, before)
                found.append(shown := _extended(shown, more))
                size += len(shown)
                if len(found) == limit or size > PAGE_BYTES:
                    end = commit.seq
                    break
    return Page(found, end if end < head.seq else None)


async def _narrated(timeline: Timeline, narrator: Narrator, shown: Raw, before: State | None) -> str:
    """Other work gets its turn while a large commit is told."""
    if len(shown) > LARGE:
        await timeline.storage.yield_to_loop()
    lines: list[str] = []
    for line in _lines(narrator, shown, before):
        lines.append(line)
        if len(lines) % LINES == 0:
            await timeline.storage.yield_to_loop()
    return "\n".join(lines)


async def _placed(
    timeline: Timeline, first: int, last: int, round: int | None
) -> AsyncGenerator[tuple[Commit, bytes, str, Json], None]:
    """These commits, or those that touch a round, each with its line, its hash and its place in the timeline."""
    index = await timeline.index()
    undone, began = index.undone(first, last), index.rounds(first, last)
    rounds: dict[int, int] = {0: 0}
    jumps: dict[int, Undoing] = {}
    for span in (pager := Pager(first, last)):
        stored = await timeline.read(*span)
        pager.saw(stored.lines)
        for commit, line, hash in zip(stored.commits, stored.lines, stored.hashes, strict=True):
            if commit.parent not in rounds:
                rounds[commit.parent] = index.round_at(commit.parent)
            now = rounds[commit.seq] = began.get(commit.seq, rounds[commit.parent])
            if round is not None and not rounds[commit.parent] <= round <= now:
                continue
            more: Json = {"round": now}
            if commit.on_tree and (jump := undone.get(commit.seq)):
                if jump not in jumps:
                    jumps[jump] = _undoing(await timeline.commit(jump))
                more["undone"] = jumps[jump]
            if len(line) > LARGE:
                await timeline.storage.yield_to_loop()
            yield commit, line, hash, more
        await timeline.storage.yield_to_loop()


def _passes(only: Filter, shown: Raw) -> bool:
    if only.combatant is None and only.rule is None:
        return True
    commit = msgspec.json.decode(shown)
    parts = [commit["command"], *commit["events"]]
    parts += [modifier for event in commit["events"] for modifier in event.get("modifiers", ())]
    roles = ("subject", "against", "mount", "rider", "actor", "target")
    return (only.rule is None or any(part.get("rule") == only.rule for part in parts)) and (
        only.combatant is None or any(part.get(role) == only.combatant for part in parts for role in roles)
    )
