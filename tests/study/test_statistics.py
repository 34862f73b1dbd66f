"""Intervals for people who share tables. Every participant here is simulated."""

from statistics import fmean

import numpy as np
import pytest

from jinx_app.study.simulation import recover, simulate
from jinx_benchmarks.people import Outcome, people_rate
from jinx_benchmarks.shared_tables import Estimate, SharedTables, student
from jinx_benchmarks.turing import Judgement, Lineup, impressions, team_effects


def test_students_t_matches_the_printed_tables():
    found = [student(freedom) for freedom in (1, 2, 10, 30, 1e6)]
    assert found == pytest.approx([12.706, 4.303, 2.228, 2.042, 1.960], abs=0.003)


def test_groups_that_never_mix_give_the_t_interval_of_their_means():
    tables = SharedTables([frozenset([group]) for group in (0, 0, 1, 1, 2, 2)])
    (mean,) = tables.slopes(np.ones((6, 1)), [0, 0, 1, 1, 2, 2])
    reach = 4.303 / 3**0.5 * (6 / 5) ** 0.5  # the last is for leverage
    assert (mean.value, mean.high) == pytest.approx((1, 1 + reach), abs=0.002)


def test_one_person_at_every_table_gives_no_interval():
    marks = [Judgement(frozenset([0, n]), "bot", n % 2 == 0, 3) for n in range(1, 101)]
    assert impressions(marks)["bot"].taken_for_person == Estimate(pytest.approx(0.5))


def test_teammates_who_win_together_count_as_one():
    def outcomes(shared):
        for table in range(100):
            party = frozenset(range(3 * table, 3 * table + 3))
            for person in party:
                mates = party - {person} if shared else frozenset()
                yield Outcome(person, "bot", table % 2, "good", mates)

    together, apart = people_rate(outcomes(True)), people_rate(outcomes(False))
    assert (together.high - together.low) / (apart.high - apart.low) == pytest.approx(3**0.5, 0.02)


def test_an_agent_that_is_always_placed_alike_has_no_effect_to_show():
    games = [Lineup(frozenset([n]), (["bot", None], ["bot", "bot"]), n % 2) for n in range(40)]
    assert team_effects(games) == {"bot": None}


def test_a_large_study_recovers_the_planted_effect_on_a_team():
    games = simulate(people=3000, games=3, seed=0)[1]
    effects = team_effects(games)
    assert 0 < effects["helpful"].low < 0.05 < effects["helpful"].high
    assert effects["clumsy"].low < -0.03 < effects["clumsy"].high < effects["helpful"].low
    results = np.random.default_rng(0).permutation([game.first_won for game in games])
    blank = team_effects([g._replace(first_won=won) for g, won in zip(games, results, strict=True)])
    assert all(each.low < 0 < each.high for each in blank.values())


def test_intervals_cover_what_was_planted_where_naive_ones_do_not():
    found = recover(studies=60, people=72, games=2, seed=0)
    for each in found.values():
        assert abs(each.mean_estimate - each.planted) < each.mean_width / 8
    assert fmean(each.coverage for each in found.values()) == pytest.approx(0.95, abs=0.03)
    naive = recover(studies=30, people=72, games=2, seed=0, naive=True)
    assert fmean(each.coverage for name, each in naive.items() if "wanted" in name) < 0.85
