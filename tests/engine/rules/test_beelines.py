"""The remembered way across open ground is the one that the search finds."""

from random import Random

import pytest

from destrier_engine import registry
from destrier_engine.encounter import Encounter
from destrier_engine.errors import Refusal
from destrier_engine.replay.trials import diceless_table
from destrier_engine.rules import Move, beelines, movement


def path(table, toward, allowance, halts):
    try:
        move = Move(actor="p0", toward=toward)
        return movement.plan(table, table.person("p0"), move, allowance, "", halts=halts).path
    except Refusal:
        return None


@pytest.mark.parametrize("ruleset", ["alacrity", "gurps"])
def test_a_move_toward_someone_or_somewhere_goes_as_it_would_with_no_shortcut(monkeypatch, ruleset):
    random, cells, cases = Random(1), [(x, y) for x in range(-8, 9) for y in range(-8, 9)], []
    for count in (2, 8, 30, 60) * 3:
        places = enumerate(random.sample(cells, count))
        people = [{"id": f"p{n}", "at": at, "side": random.choice("ab")} for n, at in places]
        state = Encounter({"ruleset": ruleset, "combatants": people}, seed=1).state
        table = diceless_table(registry.ruleset(ruleset), state)
        for _ in range(40):
            toward = random.choice([f"p{random.randrange(count)}", random.choice(cells)])
            cases.append((table, toward, random.randint(0, 14), random.sample(cells, random.choice([0, 20]))))
    quickly = [path(*case) for case in cases]
    monkeypatch.setattr(beelines, "beeline", lambda *_: [])
    assert quickly == [path(*case) for case in cases]
    assert sum(map(bool, quickly)) > len(cases) // 2
