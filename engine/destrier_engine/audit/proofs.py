"""The checks that hold whichever rules judged a commit: its seed, and where each of its dice came from."""

import msgspec
from msgspec import Struct

from destrier_engine import limits
from destrier_engine.dice import Seeded
from destrier_engine.errors import NotFound
from destrier_engine.history import past
from destrier_engine.history.timeline import Timeline
from destrier_events.commits import UNREADABLE, Commit, DamagedLog
from destrier_events.history import DiceSetAside, Imported
from destrier_events.rulings import Roll, Ruled
from destrier_events.seeds import promise


class Envelope(Struct):
    """What any stored command has."""

    type: str
    id: str


def envelope(commit: Commit) -> Envelope:
    try:
        return msgspec.json.decode(commit.command, type=Envelope)
    except UNREADABLE as error:
        raise DamagedLog(commit.seq, f"its command cannot be read ({error})") from None


def check_seed(commit: Commit, promised: str) -> None:
    if commit.seq == 1 or (commit.kind == "aside" and commit.events == (Imported(),)):
        if commit.seed is not None:
            raise DamagedLog(commit.seq, "it has a seed that nothing promised")
        return
    try:
        kept = commit.seed is not None and promise(commit.seed) == promised
    except ValueError:
        kept = False
    if not kept:
        raise DamagedLog(commit.seq, "its seed is not the one that the commit before it promised")


async def check_dice(timeline: Timeline, commits: list[Commit]) -> None:
    """The dice of one command's commits. The server's are numbered through all of them, and none may be skipped."""
    first = commits[0]
    rolls = [(each, e, e.roll) for each in commits for e in each.events if isinstance(e, Ruled) and e.roll]
    aside = next((roll.aside for _, _, roll in rolls if roll.aside), None)
    if aside and (first.kind != "correction" or aside not in timeline.head.ledger.set_aside):
        raise DamagedLog(first.seq, f"it keeps dice that commit {aside} did not set aside")
    salt = (await timeline.commit(aside - 1)).salt if aside else timeline.head.salt
    dice = _dice_of(await timeline.commit(aside) if aside else first, salt)
    sources: dict[str, Ruled] = {}
    for commit, ruling, roll in rolls:
        given = _check_shape(commit, ruling, roll)
        if roll.source in ("kept", "blind") and given:
            await _check_kept(timeline, commit, ruling, roll.faces[:given], sources)
        if rolled := roll.faces[given:]:
            blind = ruling.seen == "hidden"
            numbered = roll.aside == aside and roll.index == (None if aside or blind else dice and dice.index)
            draw = dice and (dice.draw_blind if blind else dice.draw)
            if not draw or not numbered or any(shown != draw(roll.sides) for shown in rolled):
                raise DamagedLog(commit.seq, f"a die of ruling {ruling.id} is not the one that the seed gives")


def check_set_aside(commit: Commit, event: DiceSetAside, tip: int) -> None:
    """Such a commit changes nothing, so whatever stopped its command need not be judged."""
    dice = _dice_of(commit, "")
    if (commit.kind, commit.parent, commit.events) != ("aside", tip, (event,)) or min(event.sides, default=1) < 1:
        raise DamagedLog(commit.seq, "it sets dice aside, and does more than that")
    if not dice or tuple(map(dice.draw, event.sides)) != event.faces:
        raise DamagedLog(commit.seq, "the dice that it sets aside are not those that the seed gives")


def _dice_of(commit: Commit, salt: str) -> Seeded | None:
    id = envelope(commit).id
    return Seeded(bytes.fromhex(commit.seed), id, salt) if commit.seed else None


def _check_shape(commit: Commit, ruling: Ruled, roll: Roll) -> int:
    """How many of the roll's leading faces the server did not roll in this commit."""
    count, _, sides = roll.dice.partition("d")
    plain = roll.dice.isascii() and count.isdigit() and sides.isdigit() and len(roll.dice) < 10
    if not plain or not 0 < int(count) <= len(roll.faces) <= limits.DICE or not 0 <= roll.carried < len(roll.faces):
        raise DamagedLog(commit.seq, f"the faces of ruling {ruling.id} do not fit its dice")
    if not all(1 <= shown <= roll.sides for shown in roll.faces):
        raise DamagedLog(commit.seq, f"ruling {ruling.id} has a face that its dice do not have")
    if roll.source == "server" or (roll.source == "blind" and not roll.kept_from):
        return 0
    return roll.carried or (0 if roll.aside else len(roll.faces))


async def _check_kept(
    timeline: Timeline, commit: Commit, ruling: Ruled, faces: tuple[int, ...], sources: dict[str, Ruled]
) -> None:
    source_id = (ruling.roll and ruling.roll.kept_from) or ""
    if source_id not in sources:
        try:
            old, _ = await past.find_ruling(timeline, source_id)
        except NotFound:
            raise DamagedLog(commit.seq, f"ruling {ruling.id} keeps dice from a ruling that does not exist") from None
        sources |= {event.id: event for event in old.events if isinstance(event, Ruled)}
    source = sources[source_id]
    if (
        commit.kind != "rerun"
        or source.first_id != ruling.first_id
        or not source.roll
        or source.roll.faces[: len(faces)] != faces
    ):
        raise DamagedLog(commit.seq, f"the kept dice of ruling {ruling.id} are not those of ruling {source_id}")
