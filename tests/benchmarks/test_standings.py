"""The statistics and the report, on made-up results whose truth is known."""

import csv
import json
from dataclasses import astuple
from pathlib import Path

import numpy as np
import pytest

from jinx_benchmarks.playing import play_table
from jinx_benchmarks.tournament.ratings import ELO, cycle, ratings
from jinx_benchmarks.tournament.report import MAX_FRAMES, write_report
from jinx_benchmarks.tournament.standings import standings
from jinx_benchmarks.tournament.tally import Tally
from jinx_envs import make_game
from jinx_envs.engine.files import check_stamp
from jinx_envs.engine.runtime.policy import uniform
from jinx_envs.engine.runtime.records import Record

PAIR, FOUR = make_game("guess", players=2), make_game("guess", players=4)
HANDS = ("rock", "paper", "scissors")
SAMPLE = Path(__file__).parents[1] / "samples" / "standings-v1.json"


def tally_of(game, names, shares):
    tally = Tally.empty(game, names, 0)
    tally.record(shares, shares[:, :, : len(game.teams)])
    return tally


def steady(game, names, scores, deals=100):
    """Each pairing scores the same on every deal."""
    return tally_of(game, names, np.tile(np.array(scores)[:, None], (deals, 1, game.players)))


def drawn(game, chances, deals, seed):
    """Every pairing meets the same luck, as on shared deals, with a little of its own."""
    rng, count = np.random.default_rng(seed), len(chances)
    wanted = np.array(chances)[~np.eye(count, dtype=bool)]
    own = rng.random((deals, len(wanted), game.players))
    luck = np.where(rng.random(own.shape) < 0.7, rng.random((deals, 1, 1)), own)
    return tally_of(game, (*HANDS, "well")[:count], (luck < wanted[:, None]).astype(float))


def luce(strengths, players):
    return [[a / (a + (players - 1) * b) for b in strengths] for a in strengths]


def test_ten_times_the_wins_of_each_rival_is_400_points():
    result = standings(steady(FOUR, ("weak", "strong"), [1 / 31, 10 / 13], deals=10_000))
    assert list(result.ratings) == ["strong", "weak"]
    assert result.ratings["strong"].rating == pytest.approx(200, abs=0.2)
    assert result.pairings["strong"]["weak"].win_rate == pytest.approx(10 / 13)


def test_teams_are_rated_and_counted_as_sides():
    shares = np.zeros((1000, 2, 4))
    shares[:, 0, :2], shares[:, 1, :2] = (1, 0.5), (0.5, 0)
    game = make_game("auction", players=4)
    result = standings(tally_of(game, ("a", "b"), shares))
    assert [rate.win_rate for rate in result.by_team["a"].values()] == [1, 0.5]
    assert result.ratings["a"].rating == pytest.approx(ELO * np.log(3) / 2, abs=0.2)
    assert result.team_grid().header == ("agent", "as good", "as evil")


def test_deals_that_all_score_alike_do_not_look_certain():
    even = standings(steady(FOUR, ("a", "b"), [0.25, 0.25]))
    assert str(even.win_rates["a"]) == "25.0% (23.9% to 28.0%)"
    assert even.ratings["a"].low < -1 < 1 < even.ratings["a"].high
    rout = standings(steady(FOUR, ("a", "b"), [1, 0], deals=1))
    assert rout.ratings["a"].low < 0 < rout.ratings["a"].rating < 1000
    assert rout.win_rates["a"].low < 0.25


def test_repeating_a_deal_in_more_seats_adds_no_certainty():
    won = np.tile(np.arange(50)[:, None, None] % 2.0, (1, 2, 4))
    two, four = tally_of(PAIR, ("a", "b"), won[..., :2]), tally_of(FOUR, ("a", "b"), won)
    assert standings(two).win_rates == standings(four).win_rates


def test_the_order_of_deals_changes_nothing():
    shares = np.random.default_rng(0).integers(2, size=(40, 6, 4)).astype(float)
    forth, back = (standings(tally_of(FOUR, HANDS, each)) for each in (shares, shares[::-1]))
    assert forth.as_dict() == back.as_dict()


def test_rating_and_win_rate_intervals_cover_the_truth_and_half_as_wide_do_not():
    strengths = np.array([1, 2, 6])
    chances, truth = luce(strengths, 4), ELO * np.log(strengths / strengths.prod() ** (1 / 3))
    misses, covered = [], []
    for seed in range(200):
        tally = drawn(FOUR, chances, 200, seed)
        points, reach = ratings(tally)
        misses += list(abs(points - truth) / reach)
        rate = standings(tally).win_rates["scissors"]
        covered.append(rate.low <= np.mean(chances[2][:2]) <= rate.high)
    assert 0.92 < np.mean(np.array(misses) < 1) < 0.98
    assert np.mean(np.array(misses) < 0.5) < 0.8
    assert 0.92 < np.mean(covered) < 0.99


def test_rock_paper_scissors_draws_a_warning(tmp_path):
    result = standings(drawn(PAIR, [[0, 0.3, 0.7], [0.7, 0, 0.3], [0.3, 0.7, 0]], 100, 0))
    ring = "rock beats scissors, which beats paper, which beats rock"
    assert ring in result.lines()[-1]
    assert ring in write_report(result, tmp_path).read_text()


def test_a_cycle_of_four_with_level_diagonals_is_found():
    chances = [np.roll([0.5, 0.8, 0.5, 0.2], shift) for shift in range(4)]
    assert cycle(drawn(PAIR, chances, 100, 0)) == [0, 1, 2, 3]


@pytest.mark.parametrize("strengths", [(1, 3, 9), (1, 1, 1)])
def test_ranked_and_equal_agents_draw_no_warning(strengths):
    assert not any(cycle(drawn(FOUR, luce(strengths, 4), 50, seed)) for seed in range(50))


def test_no_deals_make_no_standings():
    with pytest.raises(ValueError, match="no deal"):
        standings(Tally.empty(PAIR, HANDS, 0))


def test_exploitability_is_given_only_where_it_is_exact():
    game = make_game("auction", players=3, days=1, evil=0, payoff="individual")
    result = standings(steady(game, ("a", "b"), [0.3, 0.3]), ["random", uniform]).as_dict()
    assert round(result["exploitability"]["b"]["gain"][0], 2) == 1.84
    broken = standings(steady(game, ("a", "b"), [0.3, 0.3]), ["random", lambda *seen: 1 / 0])
    assert list(broken.exploitability) == ["a"]
    assert "No exploitability for b, which failed" in broken.warnings()[0]
    longer = steady(make_game("auction"), ("a", "b"), [0.5, 0.5])
    assert standings(longer, ["random", uniform]).exploitability == {}


def test_the_three_files_agree_and_names_stay_text(tmp_path):
    names = ("=1+1", '<img src="x">', "007", "Zoë, \x1b[2J", "mar-1", "runs/a.zip")
    tally = steady(PAIR, names, np.linspace(0.1, 0.9, 30))
    result = standings(tally)
    page = write_report(result, tmp_path).read_text()
    assert "<img" not in page
    assert f"&quot;x&quot;&gt;</td><td>{result.ratings[names[1]].rating:+.0f} " in page
    assert "\x1b" not in "".join(result.lines())
    stored = json.loads((tmp_path / "standings.json").read_text())
    with (tmp_path / "standings.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["measure"] == "rating"]
    shown = ["runs/a.zip", "'mar-1", "Zoë, \\x1b[2J", "'007", '<img src="x">', "'=1+1"]
    assert [row["agent"] for row in rows] == shown
    for row, name in zip(rows, reversed(names), strict=True):
        figures = tuple(float(row[key]) for key in ("value", "low", "high"))
        assert figures == tuple(stored["ratings"][name].values()) == astuple(result.ratings[name])


def test_a_long_sample_game_keeps_every_line_in_few_frames(tmp_path):
    game = make_game("dice", rounds_to_win=9)
    tally, table = steady(game, ("a", "b"), [0.5, 0.5]), play_table(game, [uniform] * 2, 0)
    tally.samples, tally.sample_agents = [Record.of(table)], [[1, 0]]
    page = write_report(standings(tally), tmp_path).read_text()
    assert "Game 1: b as player_0; a as player_1" in page
    assert 2 < page.count("<svg") <= MAX_FRAMES + 1 < len(table.decisions)
    assert page.count(" rolls white ") == table.text(None).count(" rolls white ") > MAX_FRAMES


def test_the_stored_sample_keeps_its_keys():
    stored = json.loads(SAMPLE.read_text())
    assert check_stamp(stored, "standings", 1) == 1
    fresh = standings(steady(PAIR, ("a", "b"), [0.75, 0.25])).as_dict()
    assert stored.keys() <= fresh.keys()
    assert fresh["ratings"]["a"] == pytest.approx(stored["ratings"]["a"])
