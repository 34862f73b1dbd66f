from collections import Counter

import numpy as np
import pytest

from jinx_app.study import seating as seatings
from jinx_app.study.plan import condition_for
from jinx_app.study.seating import Seating


def study(players, evil, kinds, tables=300):
    """Each table's occupants and teams, for threes who play five games together."""
    luck, seating = np.random.default_rng(0), Seating(["a", "b", "c"], 2, seed=1)
    for number in range(tables):
        people = [3 * (number // 5) + each for each in range(3)]
        teams = luck.permutation([1] * evil + [0] * (players - evil)).tolist()
        seated = seating.arrange([*people, *seating.agents(people, kinds, players - 3)], teams)
        seating.note(seated, teams)
        yield [who if isinstance(who, str) else "people" for who in seated], seated, teams


def worst_stray(tables, players, evil):
    """The furthest that people or an agent ever were from a fair share of a seat or a team."""
    counts, worst = Counter(), 0
    for kinds, _, teams in tables:
        for seat, (kind, team) in enumerate(zip(kinds, teams, strict=True)):
            counts.update([kind, (kind, seat), *[(kind, "evil")] * team])
        for kind in set(kinds):
            fair = counts[kind] / players
            strays = [counts[kind, seat] - fair for seat in range(players)]
            worst = max(worst, *map(abs, strays), abs(counts[kind, "evil"] - evil * fair))
    return worst


@pytest.mark.parametrize(("players", "evil", "kinds"), [(7, 2, 1), (7, 2, 2), (15, 4, 3)])
def test_seats_teams_and_agents_stay_balanced(players, evil, kinds):
    tables = list(study(players, evil, kinds))
    assert worst_stray(tables, players, evil) < 4
    seats = Counter(kind for table in tables for kind in table[0] if kind != "people")
    assert max(seats.values()) - min(seats.values()) <= players - 3
    assert {len(set(table[0])) for table in tables} == {kinds + 1}
    evil_games = Counter(
        who for _, seated, teams in tables for who in np.array(seated, object)[np.array(teams) == 1]
    )
    # A fair share is about 1.4 of five games. By chance, only 2 in 3 would have one or two.
    assert sum(evil_games[person] in (1, 2) for person in range(180)) >= 175


def test_chance_alone_strays_much_further(monkeypatch):
    monkeypatch.setattr(seatings, "_CANDIDATES", 1)
    assert worst_stray(study(7, 2, 2), 7, 2) > 10


def test_balance_does_not_say_whether_an_evil_persons_partner_is_a_bot():
    evil_people = Counter(
        sum(kind == "people" and team for kind, team in zip(kinds, teams, strict=True))
        for kinds, _, teams in study(7, 2, 2, tables=700)
    )
    # By chance, a third of evil people have a person beside them.
    assert 2 * evil_people[2] / (2 * evil_people[2] + evil_people[1]) == pytest.approx(
        1 / 3, abs=0.07
    )


def test_conditions_come_a_table_at_a_time_in_shuffled_blocks():
    drawn = [condition_for(slot, 3, 2, "seed") for slot in range(600)]
    blocks = {tuple(number for number, _ in drawn[at : at + 6]) for at in range(0, 600, 6)}
    assert len(blocks) == 6
    assert all(block[::2] == block[1::2] and set(block) == {0, 1, 2} for block in blocks)
    assert [within for number, within in drawn if number == 1] == list(range(200))
    assert [condition_for(slot, 1, 1, "seed") for slot in range(3)] == [(0, 0), (0, 1), (0, 2)]
