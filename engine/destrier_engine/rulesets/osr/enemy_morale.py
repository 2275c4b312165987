"""The morale of people: under a rider's attack, and at the sight of a dreadful beast."""

from collections.abc import Sequence

from msgspec.structs import replace

from destrier_engine.rules import AT_OR_UNDER, Mark, Modifier, Person, Refusal, Ruled
from destrier_engine.rules.outcomes import FAILURE, SUCCESS
from .book import Anyone, Field, Fighter, Steed, book
from .turns import has_moved

NEVER_FIGHTS, NEVER_TESTS = 2, 12

ENEMY_MORALE = book.rule(
    "osr.enemy-morale",
    "Enemy morale",
    "A foe whom a rider attacks in a round in which the mount moves tests morale: 2d6 over his score routs him.",
    reading="Once a round for each foe, hit or miss, whether the move or the attack came first. An attack on his mount "
    "counts. A score of 2 always fails and 12 never tests, nor does a player's character without a score. The routed "
    "do not attack, and from the edge they may leave the field.",
    says={SUCCESS: "{subject} stands firm before {against}", FAILURE: "{subject} loses heart before {against}"},
    steps=[""],
    counts_as={"": ("osr.morale", "")},
)
ATTACKED: Mark[tuple[str, ...]] = book.mark("attacked", (), until="round_end")
"""Whom a rider has attacked at a stand. They test if the mount then moves."""
TESTED = book.mark("morale_tested", False, until="round_end")
PASSES = book.mark("morale_passes", 0, until="fight_end")


def after_attack(table: Field, rider: Fighter, mount: Steed, target: Anyone) -> None:
    foe = target if isinstance(target, Person) else target.rider
    if foe is None or foe.side == rider.side:
        return
    if has_moved(table, mount):
        _test_once_a_round(table, foe, mount)
    elif foe.id not in rider[ATTACKED]:
        table.mark(rider, ATTACKED, (*rider[ATTACKED], foe.id), ENEMY_MORALE)


def after_move(table: Field, mount: Steed) -> None:
    for id in [id for rider in mount.aboard for id in rider[ATTACKED]]:
        if id in table.state.order:
            _test_once_a_round(table, table.person(id), mount)


def _test_once_a_round(table: Field, foe: Fighter, mount: Steed) -> None:
    if not foe[TESTED] and (score := _score(table, foe)):
        table.mark(foe, TESTED, True, ENEMY_MORALE)
        _test(table, ENEMY_MORALE, foe, score, mount)


def check_not_routed(table: Field, actor: Fighter) -> None:
    if actor.has("routed") and not table.forced:
        raise Refusal(ENEMY_MORALE, f"{actor.name} is routed, and will not fight: move away, or end the turn.")


def _score(table: Field, person: Fighter) -> int | None:
    """His morale score, or None if he takes no test."""
    if not person.able or person.has("routed") or (table.options.two_passes and person[PASSES] >= 2):
        return None
    score = person.sheet.morale or (None if person.facts.player else table.options.morale)
    return None if score == NEVER_TESTS else score


IMPOSING_BARDING = book.rule(
    "osr.imposing-barding",
    "Imposing barding",
    "Imposing barding is a penalty on every morale test that the mount causes.",
    reading="The rules give no number: it is 1, or the option `imposing_penalty`.",
)


def _test(table: Field, rule: str, person: Fighter, score: int, mount: Steed) -> None:
    if score == NEVER_FIGHTS:
        outcome = table.judge(rule, person, FAILURE, outcomes=AT_OR_UNDER.outcomes, against=mount)
    else:
        imposing = Modifier(IMPOSING_BARDING, -table.options.imposing_penalty * mount.sheet.imposing, of=mount.id)
        outcome = table.roll(rule, person, "2d6", AT_OR_UNDER, base=score, modifiers=[imposing], against=mount).outcome
    if outcome == FAILURE:
        table.gain(person, "routed", rule)
    elif table.options.two_passes:
        table.mark(person, PASSES, person[PASSES] + 1, rule)


MORALE = book.rule(
    "osr.morale",
    "Morale test",
    "The GM or a power may call for a morale test: 2d6 at or under the score.",
    reading="Whoever has no score uses the option `morale`, and a mount adds its Morale to that. Failing the GM's test "
    "routs a person and spooks a mount, or makes it flee if it has no rider. Failing a power's brings only its effect.",
    source="host game",
    says={SUCCESS: "{subject} stands firm", FAILURE: "{subject} loses heart"},
    steps=[""],
)
_HOPELESS = replace(AT_OR_UNDER, decide=lambda *_: FAILURE)
_FEARLESS = replace(AT_OR_UNDER, decide=lambda *_: SUCCESS)


def called_for(table: Field, figure: Anyone, modifiers: Sequence[Modifier]) -> Ruled:
    usual = table.options.morale
    score = figure.sheet.morale or usual if isinstance(figure, Person) else usual + figure.sheet.morale
    judge = _HOPELESS if score <= NEVER_FIGHTS else _FEARLESS if score >= NEVER_TESTS else AT_OR_UNDER
    return table.roll(MORALE, figure, "2d6", judge, base=score, modifiers=modifiers)


DREAD = book.rule(
    "osr.dread",
    "Dread",
    "Chaotic foes test morale on seeing a unicorn, Lawful ones on seeing a nightmare, and all on seeing a war "
    "elephant.",
    reading="A foe sees whoever is not hidden, or behind a wall or total cover. He tests once an encounter for "
    "each of the three, however many there are.",
    says={SUCCESS: "{subject} bears the sight of {against}", FAILURE: "{subject} quails at the sight of {against}"},
    steps=[""],
    counts_as={"": (MORALE, "")},
)
DREADED: Mark[tuple[str, ...]] = book.mark("dreaded", (), until="fight_end")


def on_sight(table: Field, newcomers: Sequence[Anyone] = ()) -> None:
    """Test everyone who sees a dreadful beast of a kind that he has not yet tested for."""
    herds: dict[tuple[str, str], list[Steed]] = {}
    for mount in reversed(table.mounts()):
        if mount.sheet.dread and mount.able:
            herds.setdefault((mount.sheet.dread, mount.side), []).insert(0, mount)
    for (dread, _), herd in herds.items():
        for foe in table.foes(herd[0]):
            if dread not in ("all", foe.sheet.alignment) or dread in foe[DREADED] or not (score := _score(table, foe)):
                continue
            if seen := next((mount for mount in herd if not table.sight(foe, mount).blocked), None):
                table.mark(foe, DREADED, (*foe[DREADED], dread), DREAD)
                _test(table, DREAD, foe, score, seen)


def look_round(table: Field) -> None:
    """Test for dread again, since among walls a move or a door may bring a beast into sight."""
    if table.state.terrain and table.mapped and table.round:
        on_sight(table)
