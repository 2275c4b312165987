"""`overrule`, `replace` and `strike`: go back, run the corrected record, then run each later action's record again."""

from collections.abc import Sequence

from msgspec import Raw, Struct
from msgspec.structs import replace

from destrier_engine.admission import budget
from destrier_engine.decide import disputes, plans
from destrier_engine.decide.overrides import check_additions, override_of
from destrier_engine.decide.plans import Plan
from destrier_engine.decide.request import Request
from destrier_engine.decide.seal import Draft
from destrier_engine.dice import REHEARSALS, FixedDice, Seeded, Source
from destrier_engine.errors import WouldDrop
from destrier_engine.history import past
from destrier_engine.inputs.commands import Command, Correction, Overrule, Replace, Strike
from destrier_engine.replay import drops
from destrier_engine.replay.modes import CORRECTION
from destrier_engine.replay.reproduce import YIELD_EVERY, reproduce
from destrier_engine.replay.run import Run
from destrier_events.combat import Dropped
from destrier_events.commits import Commit, encode
from destrier_events.history import Corrected, Decided, Drop
from destrier_events.rulings import Ruled

THOROUGH = 300
"""A correction of more plays than this is rehearsed on middling dice alone. Consent does not depend on the others."""


class Replay(Struct):
    reruns: list[Draft]
    drops: tuple[Drop, ...]
    exact: bool
    """It drew no fixed dice, so this is how the correction will come out."""


async def correct(request: Request, command: Correction) -> list[Draft]:
    if isinstance(command, Overrule) and not command.replay:
        return [await _for_the_record(request, command)]
    plan, ruling = await _plan(request, command)
    replay, listed = None, None
    if not request.stored:
        if (listed := request.timeline.foreseen.get(_rehearsal_key(request, command))) is None:
            replay = await _foresee(request, command, plan)
            listed = replay.drops
        _check_consent(command, listed, listed)
    if replay is None or not replay.exact:
        replay = await _replay(request, plan, await _kept_dice(request, command) or request.dice)
    _check_consent(command, replay.drops, replay.drops if listed is None else listed)
    return _drafts(request, command, plan, ruling, replay)


async def preview(request: Request, command: Correction) -> tuple[list[Draft], Replay]:
    """The commits as they would be on middling dice, and all that might be dropped."""
    if isinstance(command, Overrule) and not command.replay:
        return [await _for_the_record(request, command)], Replay([], (), exact=True)
    plan, ruling = await _plan(request, command)
    replay = await _foresee(request, command, plan)
    return _drafts(request, command, plan, ruling, replay), replay


async def _for_the_record(request: Request, command: Overrule) -> Draft:
    timeline, ruleset = request.timeline, request.ruleset
    commit, ruling = await _ruling_of(request, command)
    checks = (await reproduce(timeline, ruleset, await past.action_ending_at(timeline, commit.seq))).checks
    override = override_of(ruleset, command, ruling, checks.get(ruling.first_id))
    settled = disputes.overruled(timeline.head, {ruling.first_id}, command.reason, request.time)
    decided = Decided(ruling.id, ruling.first_id, override, seen=ruling.seen)
    return Draft("aside", timeline.head.branch.tip, (decided, *settled))


async def _ruling_of(request: Request, command: Overrule) -> tuple[Commit, Ruled]:
    commit, ruling = await past.find_ruling(request.timeline, command.ruling)
    if not request.stored:
        check_additions(command, ruling)
    return commit, ruling


async def _plan(request: Request, command: Correction) -> tuple[Plan, Ruled | None]:
    if isinstance(command, Overrule):
        commit, ruling = await _ruling_of(request, command)
        return await plans.plan(request, command, commit.seq, ruling), ruling
    assert isinstance(command, Replace | Strike)
    return await plans.plan(request, command, command.seq, None), None


async def _foresee(request: Request, command: Correction, plan: Plan) -> Replay:
    """Draws no new die. Where one is needed, the drops are those of middling dice, and of low and high ones too."""
    replay = await _replay(request, plan, await _kept_dice(request, command) or FixedDice(REHEARSALS[0]))
    budget.check_correction(request.timeline.head, (draft.events for draft in replay.reruns))
    plays = sum(len(record.plays) for record in plan.records)
    if not replay.exact and (plays > 1 or plan.records[0].command.compound) and plays <= THOROUGH:
        others = [await _replay(request, plan, FixedDice(height)) for height in REHEARSALS[1:]]
        found = sorted((drop for each in (replay, *others) for drop in each.drops), key=_is_needless)
        first = {_identity(drop): drop for drop in reversed(found)}
        replay.drops = tuple(first[key] for key in sorted(first))
    # The GM will most likely send this next, and then it need not be rehearsed again.
    request.timeline.foreseen.clear()
    request.timeline.foreseen[_rehearsal_key(request, command)] = replay.drops
    return replay


def _rehearsal_key(request: Request, command: Correction) -> tuple[str, bytes]:
    return request.timeline.head.hash, encode(_essence(command))


def _check_consent(command: Correction, lost: tuple[Drop, ...], listed: Sequence[Drop]) -> None:
    """`accept_drops: true` agrees to what is listed, and to nothing that only the real dice bring."""
    accepted, agreed = command.accept_drops, {_identity(drop) for drop in listed if not _is_needless(drop)}
    for drop in (drop for drop in lost if not _is_needless(drop)):
        if not (drop.seq in accepted if isinstance(accepted, tuple) else accepted and _identity(drop) in agreed):
            raise WouldDrop(lost)


def _identity(drop: Drop) -> tuple[int, str, str]:
    return drop.seq, drop.type, drop.actor or ""


def _is_needless(drop: Drop) -> bool:
    return drop.code == drops.NEEDLESS


async def _kept_dice(request: Request, command: Correction) -> Source | None:
    """The dice that this same correction set aside, if the fight has not moved since."""
    timeline, ruleset = request.timeline, request.ruleset
    here = timeline.head.branch.tip, request.stored.rules if request.stored else ruleset.stamp
    for seq in timeline.head.ledger.set_aside:
        aside = await timeline.commit(seq)
        if aside.seed and (aside.parent, aside.rules) == here:
            earlier = ruleset.decode_command(aside.command)
            if _essence(earlier) == _essence(command):
                salt = (await timeline.commit(seq - 1)).salt
                return Seeded(bytes.fromhex(aside.seed), str(earlier.id), salt, seq)
    return None


def _essence(command: Command) -> Command:
    """Without what has no bearing on which dice it needs."""
    if isinstance(command, Correction):
        return replace(command, id=None, reason="", accept_drops=False, accept_new_rules=False)
    return command


async def _replay(request: Request, plan: Plan, dice: Source) -> Replay:
    seq, state = request.timeline.head.seq + 1, plan.start
    yield_to_loop = request.timeline.storage.yield_to_loop
    reruns: list[Draft] = []
    lost: list[Drop] = []
    cut_short: dict[tuple[str, int], tuple[str, str]] = {}
    for at, (first, record) in enumerate(zip(plan.firsts, plan.records, strict=True), 1):
        run = Run(request.ruleset, state, record, CORRECTION, dice, seq + len(reruns) + 1)
        run.table.cut_short = cut_short
        await run.play(yield_to_loop)
        state, events = run.table.state, tuple(run.table.events)
        lost += [drops.listed(state, first.first_seq, play, event) for play, event in run.drops]
        if not events or not all(isinstance(event, Dropped) for event in events):
            if at == 1 and plan.replaced:
                first = replace(first, by="gm", command=Raw(encode(record.command)))
            reruns.append(Draft("rerun", seq + len(reruns), events, first))
        if at % YIELD_EVERY == 0:
            await yield_to_loop()
    return Replay(reruns, tuple(lost), exact=not (isinstance(dice, FixedDice) and dice.drawn))


def _drafts(request: Request, command: Correction, plan: Plan, ruling: Ruled | None, replay: Replay) -> list[Draft]:
    head = request.timeline.head
    settled = disputes.overruled(head, plan.rulings, command.reason, request.time)
    corrected = Corrected(
        "overrule" if ruling else "replace" if plan.replaced else "strike",
        plan.firsts[0].first_seq,
        command.reason,
        was=head.branch.tip,
        reran=len(replay.reruns),
        ruling=ruling.id if ruling else None,
        drops=replay.drops,
        settled=head.branch.settled + settled,
    )
    return [Draft("correction", plan.firsts[0].parent, (corrected, *settled)), *replay.reruns]
