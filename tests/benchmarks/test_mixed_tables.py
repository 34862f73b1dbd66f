"""`evaluate --with`, mixed tournaments, and the line on what whole teams reward."""

import csv
import json
import shutil
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from jinx_app.cli import main
from jinx_benchmarks.matches import WHOLE_TEAMS, evaluate
from jinx_benchmarks.playing import AgentError, play_table
from jinx_benchmarks.tournament import schedule, store, tournament
from jinx_benchmarks.tournament.mixed.standings import mixed_standings
from jinx_benchmarks.tournament.mixed.tally import MixedTally
from jinx_benchmarks.tournament.ratings import ELO
from jinx_benchmarks.tournament.running import MixedTournament, Tournament
from jinx_envs import Record, make_game
from jinx_envs.engine.runtime.batch import game_seeds

SAMPLES = Path(__file__).parents[1] / "samples"
AUCTION = make_game("auction")
FIELD = ["random", "scripted", "stranger"]


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(schedule, "CHUNK_GAMES", 50)


class Passer:
    """Always passes, and notes its seat and team. It owns up to one unusable reply a day."""

    def __init__(self):
        self.seats = []

    def reset(self, game, seat):
        self.replaced = 0

    def decide(self, view):
        self.replaced += 1
        self.seats.append((view.seat, "evil" if view.fields["evil"][0] else "good"))
        return np.eye(len(view.action_mask))[1]


@pytest.mark.parametrize(("team", "mates", "rivals"), [("good", 4, 2), ("evil", 1, 5)])
def test_one_seat_of_the_team_is_the_agents_and_the_rest_its_mates(team, mates, rivals):
    agent, mate, other = Passer(), Passer(), Passer()
    result = evaluate("auction", agent, other, 60, team=team, mate=mate, days=1)
    assert {side for _, side in agent.seats + mate.seats} == {team}
    assert team not in {side for _, side in other.seats}
    assert {seat for seat, _ in agent.seats} == set(range(7))
    counts = result.replaced, result.replaced_mate, result.replaced_against
    assert counts == (60, 60 * mates, 60 * rivals)


def test_without_a_team_the_agent_takes_the_seats_in_turn_and_its_mates_win_for_it():
    def bids_one(observation, mask):
        first = AUCTION.layout.split(observation)["rank"][:, 0] > 0
        return np.eye(mask.shape[1])[np.where(first, 2, 1)]

    agent = Passer()
    evaluate("auction", agent, games=9, mate="random", days=1)
    assert [seat for seat, _ in agent.seats] == [0, 1, 2, 3, 4, 5, 6, 0, 1]
    helped = evaluate("auction", Passer(), Passer(), 30, mate=bids_one, days=1)
    hindered = evaluate("auction", Passer(), bids_one, 30, mate=Passer(), days=1)
    assert hindered.win_rate < 0.5 < helped.win_rate


def test_mates_like_the_opponents_or_like_the_agent_give_the_older_measures():
    def rate(**more):
        return evaluate("auction", "scripted", "stranger", 300, **more).win_rate

    assert rate(mate="stranger") == rate()
    assert rate(mate="scripted", team="evil") == rate(team="evil")


@pytest.mark.parametrize(
    ("words", "whole"),
    [
        ("auction scripted --team good", True),
        ("auction scripted --team good --with scripted", True),
        ("auction scripted --against scripted", True),
        ("auction scripted --team good --with stranger", False),
        ("auction scripted", False),
        ("guess scripted --against scripted", False),
    ],
)
def test_an_evaluation_of_a_whole_team_says_what_it_rewards(words, whole, capsys):
    command = ["evaluate", *words.split(), "--games", "20"]
    assert main(command) == 0
    assert (WHOLE_TEAMS in capsys.readouterr().out) == whole
    assert main([*command, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["rewards"] == (WHOLE_TEAMS if whole else None)
    assert printed["low"] < printed["win_rate"] < printed["high"]


def test_teammates_need_teams(capsys):
    assert main(["evaluate", "guess", "random", "--with", "scripted"]) == 2
    assert "guess has no teams with these options, so give no teammates" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "whole"), [("auction", True), ("auction --mixed", False), ("guess", False)]
)
def test_a_tournament_of_whole_teams_says_what_it_rewards(words, whole, tmp_path, capsys):
    flags = ["--games", "8", "--workers", "1", "--out", str(tmp_path)]
    assert main(["tournament", *words.split(), "random", "stranger", *flags]) == 0
    files = [(tmp_path / name).read_text() for name in ("report.html", "standings.json")]
    assert [WHOLE_TEAMS in text for text in (capsys.readouterr().out, *files)] == [whole] * 3


@pytest.mark.parametrize("game", [AUCTION, make_game("guess", players=3)], ids=["teams", "seats"])
def test_the_tally_is_what_single_games_add_up_to(game):
    field = [*FIELD, Passer()] if game.teams else FIELD
    contest = MixedTournament(game, field, games=70, seed=5)
    tally, agents = contest.play(workers=1), contest.schedule.agents
    seeds = game_seeds(5, 70)
    counts = np.zeros((70, 2, len(field), tally.sides))
    for row, numbers in enumerate(contest.schedule.seating(seeds)):
        table = play_table(game, [agents[n] for n in numbers], int(seeds[row]))
        shares = game.win_shares(np.array([table.returns]), [table.truncated])[0]
        for agent, team, share in zip(numbers, table.teams, shares, strict=True):
            counts[row, :, agent, team] += share, 1
    flat = counts.reshape(70, -1)
    assert tally.counts == pytest.approx(flat.sum(axis=0))
    assert tally.products == pytest.approx(flat.T @ flat)
    assert tally.replaced[-1] == (4 * counts[:, 1, -1].sum() if game.teams else 0)
    assert len(tally.samples) == 6
    for record, numbers in zip(tally.samples, tally.sample_agents, strict=True):
        assert record == Record.of(play_table(game, [agents[n] for n in numbers], record.seed))


def test_each_seat_is_drawn_evenly_and_by_itself():
    seated = MixedTournament(AUCTION, FIELD, 1).schedule.seating(game_seeds(0, 18_000))
    for seat in range(6):
        pairs = np.bincount(3 * seated[:, seat] + seated[:, seat + 1])
        assert pairs == pytest.approx([2000] * 9, abs=170)  # four standard deviations


def test_workers_and_a_pause_change_nothing(tmp_path):
    MixedTournament(AUCTION, FIELD, 220).play(tmp_path / "whole", workers=2)
    for games in (100, 220):
        MixedTournament(AUCTION, FIELD, games).play(tmp_path / "paused", workers=1)
    whole, paused = (tmp_path / name / store.FILE for name in ("whole", "paused"))
    assert whole.read_bytes() == paused.read_bytes()


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [(Tournament, MixedTournament, "not mixed"), (MixedTournament, Tournament, "mixed")],
)
def test_a_folder_holds_one_kind_of_tournament(tmp_path, first, second, cause):
    first(AUCTION, FIELD, 4).play(tmp_path, workers=1)
    before = (tmp_path / store.FILE).read_bytes()
    with pytest.raises(ValueError, match=f"it is {cause}; use another folder"):
        second(AUCTION, FIELD, 4).play(tmp_path, workers=1)
    assert (tmp_path / store.FILE).read_bytes() == before


def test_a_failing_agent_is_named(tmp_path):
    field = {"fine": "random", "broken": lambda observation, mask: -mask}
    with pytest.raises(AgentError, match=r"broken failed as .* 0 finished games are kept"):
        tournament("auction", field, mixed=True, workers=1, out=tmp_path)


def test_a_stored_tally_resumes_and_gives_the_stored_standings(tmp_path):
    stored = json.loads((SAMPLES / "mixed-standings-v1.json").read_text())
    tally = store.load(SAMPLES / "mixed-tally-v1.json").tally

    def rounded(data):
        return json.loads(json.dumps(data), parse_float=lambda text: round(float(text), 8))

    again = rounded(mixed_standings(tally).as_dict())
    assert {key: again[key] for key in stored} == rounded(stored)
    shutil.copy(SAMPLES / "mixed-tally-v1.json", tmp_path / store.FILE)
    contest = MixedTournament(AUCTION, tally.agents, 150)
    assert contest.play(tmp_path, 1).counts == pytest.approx(contest.play(workers=1).counts)


def test_the_report_rates_each_agent_as_each_team(tmp_path):
    field = {"=<b>idle": lambda o, mask: np.eye(9)[[1] * len(mask)], "busy": "stranger"}
    result = tournament("auction", field, 600, mixed=True, workers=1, out=tmp_path)
    assert list(result.ratings) == ["busy", "=<b>idle"]
    stored = json.loads((tmp_path / "standings.json").read_text())
    assert stored["ratings"]["busy"]["by_team"]["evil"]["low"] > 0
    with (tmp_path / "standings.csv").open(encoding="utf-8-sig") as file:
        rows = {(r["measure"], r["agent"], r["team"]): r["value"] for r in csv.DictReader(file)}
    assert len(rows) == 12
    idle = result.team_ratings["=<b>idle"]
    assert float(rows["rating", "'=<b>idle", "good"]) == idle["good"].rating
    page = (tmp_path / "report.html").read_text()
    assert "<b>idle" not in page
    assert "rating as evil" in page


def test_an_agent_that_never_sat_is_flagged_and_its_interval_is_open():
    tally = MixedTally.empty(make_game("auction", players=2), ("a", "b"), 0)
    tally.record(np.array([[0, 0]]), np.array([[0, 1]]), np.array([[1.0, 0.0]]))
    result = mixed_standings(tally)
    assert result.warnings()[0].startswith("b never played as good")
    unknown = result.by_team["b"]["good"]
    assert (unknown.low, unknown.high) == pytest.approx((0, 1), abs=1e-9)


def test_the_intervals_cover_the_truth_and_half_as_wide_ones_do_not():
    """Made-up games of three good seats and two evil, whose true figures can be enumerated."""
    skill, teams = np.array([[0.0, 0.0], [0.5, -0.2], [-0.3, 0.8]]), np.array([0, 0, 0, 1, 1])

    def chances(agents):
        good = 1 / (1 + np.exp(-(skill[agents, teams] * (1 - 2 * teams)).sum(axis=1)))
        return np.where(teams, 1 - good[:, None], good[:, None])

    every = np.array(list(product(range(3), repeat=5)))
    true = np.array([chances(every)[every[:, 4] == agent, 4].mean() for agent in range(3)])
    odds = ELO * np.log(true / (1 - true))
    luck, misses = np.random.default_rng(0), []
    for _ in range(1000):
        tally = MixedTally.empty(make_game("auction", players=5), ("a", "b", "c"), 0)
        agents = luck.integers(3, size=(400, 5))
        good_won = luck.random((400, 1)) < chances(agents)[:, :1]
        tally.record(agents, teams, 1.0 * (good_won != teams))
        result = mixed_standings(tally)
        rate, rating = result.by_team["c"]["evil"], result.team_ratings["c"]["evil"]
        misses += [
            2 * abs(true[2] - (rate.low + rate.high) / 2) / (rate.high - rate.low),
            2 * abs(odds[2] - odds.mean() - rating.rating) / (rating.high - rating.low),
        ]
    misses = np.reshape(misses, (-1, 2))  # in reaches of the interval
    assert (misses <= 1).mean(axis=0) == pytest.approx([0.95, 0.95], abs=0.02)
    assert ((misses <= 0.5).mean(axis=0) < 0.75).all()
