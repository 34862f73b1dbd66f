"""The speed benchmark counts and reports truly. Nothing here depends on how fast anything is."""

import json
import os
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import jinx_agents
import jinx_envs
from jinx_app.cli import main
from jinx_benchmarks.speed import (
    drivers,
    memory,
    networks,
    peers,
    startup,
    tables,
    throughput,
    training,
)
from jinx_benchmarks.speed.chart import chart
from jinx_benchmarks.speed.convergence import time_to_gain
from jinx_benchmarks.speed.isolation import run_script
from jinx_envs import make_game
from jinx_envs.engine.files import check_stamp

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def spy(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)

    def record(*args, **keywords):
        calls.append(args)
        return original(*args, **keywords)

    monkeypatch.setattr(owner, name, record)
    return calls


def speed(capsys, *words):
    assert main(["speed", "guess", "--games", "8", "--json", *words]) == 0
    return json.loads(capsys.readouterr().out)


def test_every_legal_action_is_equally_likely():
    mask = np.array([0, 1, 0, 0, 1, 1, 0, 0], np.int8)
    picks = Counter(drivers.choose(mask, (i + 0.5) / 240) for i in range(240))
    assert picks == {1: 80, 4: 80, 5: 80}
    wide = np.isin(np.arange(100), (31, 32, 70, 99)).astype(np.int8)
    picks = Counter(drivers.choose(wide, (i + 0.5) / 400) for i in range(400))
    assert picks == {31: 100, 32: 100, 70: 100, 99: 100}


@pytest.mark.parametrize("name", jinx_envs.game_names())
def test_waits_and_dead_steps_are_not_decisions(name, monkeypatch):
    env = jinx_envs.env(name, illegal="raise")
    steps = spy(monkeypatch, env, "step")
    play, decisions = drivers.play_aec(env, 0), 0
    while steps.count((None,)) < 2 * len(env.possible_agents):
        decisions += play(7)
    actions = [action for (action,) in steps if action is not None]
    assert len(actions) == decisions
    assert 0 not in actions


def test_a_batch_step_is_one_decision_in_each_game(monkeypatch):
    steps = spy(monkeypatch, jinx_envs.Batch, "step")
    assert drivers.play_batch(jinx_envs.make_game("guess"), 8, 0)(25) == 200
    assert sum(np.count_nonzero(actions) for _, actions in steps) == 200


@pytest.mark.parametrize(
    ("label", "decisions", "driver", "size", "actions"),
    [
        ("PettingZoo", 60, "drive_one", 18, 9),
        ("OpenSpiel", 60, "drive_one", 27, 9),
        ("hanabi", 60, "drive_one", 658, 20),
        ("Pgx", 240, "drive_many", 4 * 18, 4 * 9),
    ],
)
def test_a_peer_is_only_asked_at_real_decisions(
    label, decisions, driver, size, actions, monkeypatch
):
    if not peers.PEERS[label].installed:
        pytest.skip("needs the peers extra")
    drive, views = getattr(drivers, driver), []

    def watched(first, step, seed):
        return drive(first, lambda action: views.append(step(action)) or views[-1], seed)

    for module in (drivers, peers):
        monkeypatch.setattr(module, driver, watched)
    assert peers.PEERS[label].start(4, 0)(60) == decisions
    assert len(views) == 60
    for observation, mask in views:
        assert type(observation) is type(mask) is np.ndarray
        assert (observation.size, mask.size) == (size, actions)
        assert mask.any(axis=-1).all()
        # Pgx marks every action legal in a game that is over, so that must be a fresh board.
        if label == "Pgx":
            assert (observation.sum(axis=(1, 2, 3)) + mask.sum(axis=1) == 9).all()


def test_contenders_take_turns_after_a_warm_up(monkeypatch):
    order = []
    monkeypatch.setattr(throughput, "timed", lambda play, _: order.append(play(0)) or len(order))
    assert throughput.interleaved([lambda _: "a", lambda _: "b"], 1, 3) == [[3, 5, 7], [4, 6, 8]]
    assert "".join(order) == "abababab"


def test_a_timed_run_counts_all_that_was_played():
    turns = []
    run = throughput.timed(lambda count: turns.append(count) or 3 * count, 0.001)
    assert run["decisions"] == 3 * sum(turns) > 0


def test_ratios_pair_the_runs_of_a_round_with_the_peers_of_that_interface():
    def runs(*counts):
        return [{"decisions": n, "wall_seconds": 2, "cpu_seconds": 1} for n in counts]

    rows = [
        {"interface": "AEC", "runs": runs(100, 400, 300)},
        {"interface": "AEC", "peer": "PettingZoo", "runs": runs(10, 20, 60)},
        {"interface": "jit + vmap", "peer": "Pgx", "runs": runs(1, 1, 1)},
    ]
    ours, theirs, _ = throughput.summarise(rows, "wall")
    assert ours["decisions_per_second"] == {"median": 150, "min": 50, "max": 200}
    assert ours["ratios"] == {"PettingZoo": {"median": 10, "min": 5, "max": 20}}
    assert (ours["core_share"], theirs["ratios"]) == (0.5, {})
    assert throughput.summarise(rows, "cpu")[0]["decisions_per_second"]["median"] == 300


def test_without_the_peers_jinx_is_timed_and_the_install_line_shown(capsys, monkeypatch):
    monkeypatch.setattr(peers, "find_spec", lambda _: None)
    result = speed(capsys, "--seconds", "0.001", "--repeats", "2", "--set", "players=3")
    assert check_stamp(result, "speed", 1) == 1
    assert [(row["interface"], row["players"], len(row["runs"])) for row in result["rows"]] == [
        ("AEC", 3, 2),
        ("Batch", 3, 2),
    ]
    assert len(result["skipped"]) == 4
    page = tables.markdown(result)
    assert "\n| Jinx | guess, 3 players | Batch | " in page
    assert page.endswith('pip install ".[peers]"')


@pytest.mark.parametrize("kind", ["speed", "memory", "startup"])
def test_stored_results_still_make_tables(kind):
    result = json.loads((Path(__file__).parents[1] / "samples" / f"{kind}-v1.json").read_text())
    assert check_stamp(result, kind, 1) == 1
    header, rows = tables.table(result)
    assert rows[0][header.index("Game")].startswith("guess")
    assert {len(row) for row in rows} == {len(header)}


@linux_only
def test_a_measuring_process_has_one_core_and_the_caller_keeps_its_own():
    before = os.sched_getaffinity(0)
    assert run_script("import os; print(len(os.sched_getaffinity(0)))", None) == 1
    assert os.sched_getaffinity(0) == before


@linux_only
def test_memory_is_read_over_at_least_the_decisions_asked_for(capsys):
    (row,) = speed(capsys, "--memory", "--decisions", "1,001")["rows"]
    assert row["decisions"] == 1008
    assert len(row["readings"]["bytes"]) == 21


@linux_only
def test_a_leak_shows_as_growth():
    kept = []
    # Blocks this large come straight from the system, never from memory freed by earlier tests.
    leak = memory.watch(lambda turns: kept.append(b"x" * (40 << 20)) or turns, 2)
    assert leak["growth_bytes"] > 60 << 20


def test_start_up_is_cold_once_and_then_warm(capsys, monkeypatch):
    def start(interface, request, NUMBA_CACHE_DIR):
        cache = Path(NUMBA_CACHE_DIR)
        seconds = 1.0 if any(cache.iterdir()) else 30.0
        (cache / "compiled").touch()
        return seconds

    monkeypatch.setattr(startup, "first_step", start)
    rows = speed(capsys, "--startup", "--repeats", "2")["rows"]
    assert [(r["interface"], r["cold_seconds"], r["warm_seconds"]["max"]) for r in rows] == [
        ("AEC", 30, 1),
        ("Batch", 30, 1),
    ]


@pytest.mark.parametrize("interface", ["AEC", "Batch"])
def test_a_fresh_process_reaches_its_first_step(interface):
    assert startup.first_step(interface, ["guess", {"players": 3}, 8, 0]) > 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("chess", "no game 'chess'"),
        ("guess --set players=99", "players"),
        ("--seconds nan", "seconds must be"),
        ("--repeats 0", "--repeats"),
        ("--memory --games 99999999", "games must be"),
        ("--memory --startup", "not allowed"),
        ("--json --markdown", "choose one"),
    ],
)
def test_bad_input_gets_one_line(words, cause, capsys):
    assert main(["speed", *words.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_scaling_compares_threads_and_sizes(capsys):
    words = "speed guess --scaling --games 8 --seconds 0.01 --repeats 2 --set high=3 --json"
    assert main(words.split()) == 0
    (row,) = json.loads(capsys.readouterr().out)["rows"]
    for figure in ("two_threads", "thread_gain", "tenfold_time"):
        assert 0 < row[figure]["min"] <= row[figure]["median"] <= row[figure]["max"]


def test_the_envs_share_of_training_is_a_share(capsys, monkeypatch):
    def here(function, _pinned=True, /, **arguments):  # a fresh process would import torch again
        return json.loads(json.dumps(function(**json.loads(json.dumps(arguments)))))

    monkeypatch.setattr(training, "isolated", here)
    monkeypatch.setattr(training, "ROLLOUTS", 1)
    assert main(["speed", "auction", "--training", "--repeats", "1", "--json"]) == 0
    (row,) = json.loads(capsys.readouterr().out)["rows"]
    assert 0 < row["env_share"]["median"] < 1
    assert all(row["self_play"][key]["median"] > 0 for key in ("native", "sb3", "products"))


def test_each_network_is_timed_beside_the_dense_one():
    rows = networks.race("guess", {"high": 3}, games=8, seed=0, repeats=1)
    assert [row["network"] for row in rows] == list(networks.KINDS)
    assert rows[0]["ratio"]["median"] == 1
    assert len(tables.table({"format": "jinx-networks", "rows": rows})[1]) == 4


def test_the_chart_names_every_contender():
    result = json.loads((Path(__file__).parents[1] / "samples/speed-v1.json").read_text())
    svg = chart(result).svg()
    assert all(f"{row['library']} {row['game']}" in svg for row in result["rows"])


def test_a_race_stops_at_the_first_policy_that_is_good_enough():
    game = make_game("guess")
    trained = jinx_agents.load(game, "ppo").weights.layers
    blank = tuple((0 * weight, 0 * bias) for weight, bias in trained)
    legs = [(1, blank), (2, trained), (3, trained)]
    reached, missed = time_to_gain(game, legs, 0.02), time_to_gain(game, legs[:1], 0.02)
    assert (reached["steps"], round(reached["gain"], 4)) == (2, 0.0193)
    assert reached["seconds"] >= 0
    assert missed["seconds"] is None
