"""The benchmark on generated scripts."""

import json

import numpy as np
import pytest

from jinx_agents import load
from jinx_app.cli import main
from jinx_benchmarks.benchmark import benchmark
from jinx_benchmarks.benchmark.protocol import Protocol
from jinx_benchmarks.benchmark.result import Row
from jinx_benchmarks.benchmark.silent import Silent
from jinx_benchmarks.benchmark.tour import Tour
from jinx_benchmarks.benchmark.trials import Chunk, Outcome, Plan, Trial, entered
from jinx_envs import make_game

GAME = make_game("clocktower")
QUICK = {"generated": True, "reference_games": 2, "workers": 1, "players": 5, "talk_rounds": 0}


class Adapting:
    def __init__(self):
        self.scripts = set()

    def for_game(self, game):
        self.scripts.add(game.options.script_title)
        return Silent(game)


def test_it_is_a_protocol_of_its_own():
    test, practice = (Protocol(GAME, practice, generated=True) for practice in (False, True))
    assert test.name == "clocktower-v0/generated-v1"
    assert practice.name == "clocktower-v0/generated-practice-v1"
    assert (test.scripts[-1], practice.scripts[-1]) == ("generated:test/99", "generated:train/99")
    assert test.seeds(range(2)).tolist() == [8530729490061606916, 5541640591613287543]
    assert [test.deals_for(games) for games in (7, 200, 201, 10_000)] == [4, 100, 200, 5000]
    nine = Protocol(make_game("clocktower", players=9), generated=True)
    assert nine.name == nine.on(3).name == "clocktower-v0/generated-v1+players=9"
    assert (
        nine.on(3).game.options == make_game(GAME.name, players=9, script=test.scripts[3]).options
    )


def test_the_scripts_take_the_deals_in_turn():
    trials = {"long": Trial(entered(0), 300, 2), "short": Trial(entered(0), 2)}
    tour = Tour(Protocol(GAME, generated=True), [], trials)
    played = [Outcome(chunk, {"won": np.c_[chunk.deals]}) for chunk in tour.chunks()]
    columns = tour.columns(played[::-1])
    assert columns["short"]["won"].ravel().tolist() == [0, 10_000]
    assert columns["long"]["won"][[0, 1, 99, 100, 299], 0].tolist() == [
        0,
        10_000,
        990_000,
        1,
        990_002,
    ]


def test_the_intervals_hold_although_the_scripts_differ():
    rng, covered = np.random.default_rng(0), np.zeros(2)
    for _ in range(200):
        won = 1.0 * (rng.random((20, 100, 2)) < rng.uniform(0.2, 0.8, (100, 1))).reshape(-1, 2)
        rows = (Row.of(won, GAME.teams, scripts=scripts) for scripts in (100, 0))
        covered += [row.score.low < 0.5 < row.score.high for row in rows]
    assert 180 <= covered[0] <= 198
    assert covered[1] < 160  # as intervals over deals alone would


def test_a_run_resumes_and_reports(tmp_path):
    agent = Adapting()
    first = benchmark("clocktower", agent, 4, out=tmp_path, **QUICK)
    assert (
        list(first.by_script) == sorted(agent.scripts) == ["generated:test/0", "generated:test/1"]
    )
    assert list(first.references) == ["random", "silent", "scripted", "oracle"]
    assert first.references["silent"].agent_leads_by.value == 0
    assert not {"script", "lots"} & first.options.keys()
    saved = (tmp_path / "games.jsonl").read_text()
    longer = benchmark("clocktower", agent, 6, out=tmp_path, **QUICK)
    assert (tmp_path / "games.jsonl").read_text().count("\n") == saved.count("\n") + 1
    assert first.by_script.items() < longer.by_script.items()
    assert "the 3 generated scripts" in (tmp_path / "report.html").read_text("utf-8")


def test_the_command(tmp_path, capsys):
    flags = f"--generated --practice --games 2 --workers 1 --json --set max_days=1 --out {tmp_path}"
    assert main(["benchmark", "clocktower", "random", *flags.split()]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["protocol"] == "clocktower-v0/generated-practice-v1+max_days=1"
    assert result["by_script"] == {"generated:train/0": result["score"]}


def test_a_deal_with_no_evil_team_is_dealt_again():
    script = ["atheist", "chef", "empath", "monk", "mayor", "soldier", "poisoner", "imp"]
    game = make_game("clocktower", script=script, players=5)
    plan = Plan(Protocol(game), [], {})
    assert plan._deal(Chunk("", range(20)), 1).teams.any(axis=1).all()
    godless = Plan(Protocol(make_game("clocktower", script=script[:-2], players=5)), [], {})
    with pytest.raises(ValueError, match="deal one of them no seat"):
        godless._deal(Chunk("", range(1)), 1)


@pytest.mark.parametrize(
    ("game", "agent", "settings", "cause"),
    [
        ("guess", "random", {}, "only clocktower has generated scripts"),
        ("clocktower", "random", {"script": "bad_moon_rising"}, "do not set script"),
        ("clocktower", "random", {"analysis": True}, "for one script"),
        ("clocktower", "ppo", {}, "do not fit"),
    ],
)
def test_what_cannot_range_over_scripts_is_refused(game, agent, settings, cause):
    with pytest.raises(ValueError, match=cause):
        benchmark(game, agent, 2, generated=True, **settings)


@pytest.mark.parametrize("name", ["scripted", "stranger", "ppo"])
def test_an_agent_that_was_made_for_one_script_is_refused(name):
    with pytest.raises(ValueError, match=r"made for one script|cannot play every script"):
        benchmark("clocktower", load(GAME, name), 2, generated=True)
