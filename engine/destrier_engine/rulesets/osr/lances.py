"""Lances."""

from collections.abc import Iterator

from destrier_engine.rules import Cell, Mark, Modifier, Person, Refusal
from .book import Anyone, Field, Fighter, book
from .commands import OsrAttack
from .sheet import Weapon

LANCE = book.rule(
    "osr.lance",
    "Lance",
    "A lance deals 2d6. It can be used only from a mount, and only with proficiency.",
    reading="Proficiency is needed, as written. Someone who carries a lance has it unless his sheet says otherwise.",
    says={"damage:rolled": "{subject}'s lance strikes home"},
    steps=["damage"],
    counts_as={"damage": ("osr.attack", "damage")},
)


def why_not(actor: Fighter, lance: Weapon) -> Refusal | None:
    if not actor.mount:
        return Refusal(LANCE, f"{actor.name} is on foot, where a lance is no use: mount, or use another weapon.")
    if "lance" not in actor.sheet.proficient:
        return Refusal(LANCE, f"{actor.name} is not proficient with a lance: use another weapon.")
    if actor[LOST].count(lance.name) >= sum(weapon.name == lance.name for weapon in actor.sheet.weapons):
        return Refusal(LANCE_LOST, f"{actor.name} has lost that lance: use another weapon.")
    return None


DESTRIER_LANCE = book.rule(
    "osr.destrier-lance",
    "Lance from a destrier",
    "A lance deals double damage from the back of a destrier.",
    reading="The lance's own dice are doubled, charging or not. The mount's attack and the rider's bonus are not.",
)


def doubling(actor: Fighter) -> list[Modifier]:
    mount = actor.mount
    if mount and mount.sheet.doubles_lance:
        return [Modifier(DESTRIER_LANCE, 0, times=2, of=mount.id)]
    return []


LANCE_CHAIN = book.rule(
    "osr.lance-chain",
    "Lance against massed foes",
    "Against massed foes a lancer may go on attacking until he misses, all as one attack.",
    reading="The massed foes are those next to anyone whom the lance has hit in this attack. Each gets one roll, and "
    "the mount's attack comes once, with the first roll that sets it off. A miss costs the lance, so before each he "
    "chooses whether to go on. A `chain` on the attack names them beforehand, and an empty one stops at the first.",
    says={
        "drive_on": "{subject} keeps the lance level",
        "stop": "{subject} raises the lance",
        "critical_success": "{subject} drives on into {against}, a critical hit",
        "success": "{subject} drives on into {against}",
        "failure": "{subject} drives on, and misses {against}",
        "critical_failure": "{subject} drives on, and misses {against} badly",
    },
    steps=[""],
    choices=["drive_on", "stop"],
    counts_as={"": ("osr.attack", "")},
)


def massed(table: Field, actor: Fighter, first: Anyone) -> list[Fighter]:
    near = table.near(first) if table.mapped else []
    return [foe for foe in near if isinstance(foe, Person) and foe.side != actor.side]


def chain(table: Field, actor: Fighter, first: Anyone) -> Iterator[Anyone]:
    """The first target, and then each foe whom the lancer chooses to go on to, for so long as the caller hits."""
    places: dict[Anyone, Cell | None] = {first: first.at}
    waiting = [first]
    for foe in waiting:
        # A hit can throw a rider, kill a passenger or send a vehicle off with its crew, so look round before each.
        if foe is first or (foe.able and foe.at == places[foe]):
            if foe is not first and not _drives_on(table, actor, foe):
                return
            beside = {other: other.at for other in massed(table, actor, foe) if other not in places}
            places.update(beside.items())
            waiting += beside
            yield foe


def _drives_on(table: Field, actor: Fighter, foe: Anyone) -> bool:
    return table.ask(LANCE_CHAIN, actor, book.rules[LANCE_CHAIN].choices, against=foe) == "drive_on"


def named_chain(table: Field, actor: Fighter, first: Anyone, weapon: Weapon, command: OsrAttack) -> list[Fighter]:
    if not command.chain:
        return []
    if weapon.kind != "lance":
        raise Refusal(LANCE_CHAIN, "Only a lance goes on to other foes: leave chain out.", field="chain")
    if command.result:
        raise Refusal(LANCE_CHAIN, "A result is for one foe: send a forced attack for each.", field="chain")
    foes = [table.person(id, "chain") for id in command.chain]
    for at, foe in enumerate(foes):
        if foe is actor or foe is first or foe in foes[:at]:
            raise Refusal(LANCE_CHAIN, f"{foe.name} cannot be next: name each further foe once.", field="chain")
        if not foe.able or not any(table.within(struck, foe) for struck in (first, *foes[:at])):
            detail = f"{foe.name} is not massed with {first.name}: name each after one whom he stands next to."
            raise Refusal(LANCE_CHAIN, detail, field="chain")
    return foes


LANCE_LOST = book.rule(
    "osr.lance-lost",
    "Lance lost",
    "A lance that misses is broken or dropped.",
    reading="Every miss loses it, until the GM gives it back. The option `missed_lance` says which of the two it is.",
    says={"dropped": "{subject} drops the lance", "broken": "{subject}'s lance breaks"},
)
LOST: Mark[tuple[str, ...]] = book.mark("lost_lances", ())


def lose(table: Field, actor: Fighter, lance: Weapon) -> None:
    table.judge(LANCE_LOST, actor, table.options.missed_lance, outcomes=("dropped", "broken"))
    table.mark(actor, LOST, (*actor[LOST], lance.name), LANCE_LOST)
