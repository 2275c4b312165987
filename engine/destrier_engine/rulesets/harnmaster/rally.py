"""Rallying the routed (3.2)."""

from destrier_engine.rules import Needless, Refusal
from destrier_engine.rules.outcomes import CRITICAL_SUCCESS, SUCCESS
from . import budget, rout
from .book import Field, Fighter, book
from .commands import Rally
from .morale import MORALE, RESULT, ROUTED_IN, TESTED_IN, Threat, threats_to

RALLY = book.rule(
    "harnmaster.rally",
    "Rally",
    "A leader may give the routed a new morale roll 1, 5 and 15 rounds on. Any later one must wait for the threat to "
    "pass.",
    reading="The rounds count from the rout, and each brings one roll however many leaders there are. Rallying is "
    "the leader's action, at any distance, and any success ends the rout. The threat has passed when no foe is still "
    "fighting from the saddle.",
    says={"success": "{subject} rallies", "failure": "{subject} runs on"},
    steps=("",),
    counts_as={"": (MORALE, "")},
)


def rally(table: Field, leader: Fighter, command: Rally) -> None:
    rout.check_steady(table, leader)
    if not (leader.sheet.leader or table.forced):
        raise Refusal(RALLY, f"{leader.name} is no leader, and cannot rally anyone.")
    riders = threats_to(table, leader)
    named = [table.person(id, "targets") for id in command.targets]
    due = [person for person in named or table.people() if _is_due(table, leader, person, threatened=bool(riders))]
    if not any(person.has("routed") for person in named or table.people()):
        raise Needless(RALLY, "There is nobody routed to rally.")
    if not due or len(due) < len(named):
        who = next((f"{person.name} is not" for person in named if person not in due), "Nobody is")
        raise Refusal(RALLY, f"{who} due a rally: that comes 1, 5 and 15 rounds after a rout on the leader's side.")
    budget.spend_action(table, leader)
    threat = Threat(table, riders)
    due = list(dict.fromkeys(due))
    for group in [due] if table.options.morale == "group" else [[person] for person in due]:
        threat.roll(group, RALLY)
        for person in group:
            if person[RESULT] in (SUCCESS, CRITICAL_SUCCESS):
                table.lose(person, "routed", RALLY)
                table.mark(person, ROUTED_IN, 0, RALLY)


def _is_due(table: Field, leader: Fighter, person: Fighter, *, threatened: bool) -> bool:
    if not (person.has("routed") and person.able and person.side == leader.side):
        return False
    if table.budgeted and person[TESTED_IN] == table.round:
        return False
    since = table.round - (person[ROUTED_IN] or table.round)
    return table.forced or since in (1, 5, 15) or (since > 15 and not threatened)
