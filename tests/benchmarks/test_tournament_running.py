import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from jinx_app.cli import main
from jinx_benchmarks.playing import AgentError, play_table
from jinx_benchmarks.tournament import schedule, store
from jinx_benchmarks.tournament.entrants import load_entrant
from jinx_benchmarks.tournament.mixed.schedule import MixedSchedule
from jinx_benchmarks.tournament.running import Tournament
from jinx_benchmarks.tournament.standings import standings
from jinx_benchmarks.tournament.tally import SUMS
from jinx_envs import make_game
from jinx_envs.engine.runtime.batch import game_seeds
from jinx_envs.engine.runtime.policy import uniform
from jinx_envs.engine.runtime.records import Record

SAMPLE = Path(__file__).parents[1] / "samples" / "tally-v1.json"
GUESS = make_game("guess", players=3)


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(schedule, "CHUNK_GAMES", 60)


def sums(tally):
    return {"deals": tally.deals, **{name: getattr(tally, name).tolist() for name in SUMS}}


def lowest(observation, mask):
    return np.eye(mask.shape[1])[mask.argmax(axis=1)]


class Remembering:
    """Plays as `lowest` does, and owns up to one unusable reply a game."""

    def reset(self, game, seat):
        self.replaced = 0

    def decide(self, view):
        self.replaced = 1
        return lowest(None, view.action_mask[None])[0]


@pytest.mark.parametrize(
    "game", [GUESS, make_game("guess", players=2), make_game("auction")], ids=["3", "2", "teams"]
)
def test_the_tally_is_what_single_games_add_up_to(game):
    contest = Tournament(game, ["random", "scripted", lowest], games=8, seed=5)
    tally, agents = contest.play(workers=1), contest.schedule.agents
    scores, seats = np.zeros((tally.deals, 6)), np.zeros((3, game.players))
    for deal, seed in enumerate(game_seeds(5, tally.deals).tolist()):
        dealt = play_table(game, [uniform] * game.players, seed).teams
        roles = np.array(dealt if game.teams else range(game.players))
        for pairing, (a, b) in enumerate(tally.pairings):
            for role in range(tally.roles):
                table = play_table(game, [agents[a if r == role else b] for r in roles], seed)
                shares = game.win_shares(np.array([table.returns]), [table.truncated])[0]
                scores[deal, pairing] += shares[roles == role].mean() / tally.roles
                seats[a] += shares * (roles == role) / 2
    assert tally.games == (9 if game is GUESS else 8)
    assert tally.scores == pytest.approx(scores.sum(axis=0))
    assert tally.products == pytest.approx(scores.T @ scores)
    assert tally.by_seat == pytest.approx(seats)
    assert len(tally.samples) == 6
    for record, numbers in zip(tally.samples, tally.sample_agents, strict=True):
        assert record == Record.of(play_table(game, [agents[n] for n in numbers], record.seed))


def test_copies_of_one_agent_are_numbered_and_get_exactly_the_fair_share():
    tally = Tournament(GUESS, ["random", "random"], 60).play(workers=1)
    assert tally.agents == ("random", "random #2")
    assert tally.scores / tally.deals == pytest.approx([1 / 3, 1 / 3])


def test_an_agent_with_memory_matches_its_batched_twin():
    slow = Tournament(GUESS, ["random", "scripted", Remembering()], 6).play(workers=1)
    fast = Tournament(GUESS, ["random", "scripted", lowest], 6).play(workers=1)
    assert slow.scores == pytest.approx(fast.scores)
    assert slow.replaced.tolist() == [0, 0, 36]  # 6 games in one seat and 6 in two, twice over


@pytest.mark.parametrize("mixed", [False, True])
def test_a_costly_entrant_leaves_the_other_games_batched(mixed):
    rows = {"cheap": [], "costly": []}

    def counting(name):
        def policy(observation, mask):
            rows[name].append(len(mask))
            return mask

        policy.costly = name == "costly"
        return policy

    plan = MixedSchedule if mixed else schedule.Schedule
    plan(GUESS, (*rows, "random"), [*map(counting, rows), uniform], 0).play(range(30))
    assert max(rows["cheap"]) > max(rows["costly"]) == 1


def test_workers_change_nothing(tmp_path):
    for workers in (1, 2):
        Tournament(GUESS, ["scripted", lambda o, m: m], 200).play(tmp_path / str(workers), workers)
    assert (tmp_path / "1/tally.json").read_bytes() == (tmp_path / "2/tally.json").read_bytes()


KILLED = """
import os, signal, sys
from jinx_benchmarks.tournament import running, schedule
from jinx_envs import make_game

schedule.CHUNK_GAMES, running.SAVE_SECONDS = 60, 0
play = schedule.Schedule.play
schedule.Schedule.play = lambda self, deals: (
    play(self, deals) if deals.start < 30 else os.kill(os.getpid(), signal.SIGKILL)
)
running.Tournament(make_game("guess", players=3), ["random", "scripted"], 200).play(sys.argv[1], 1)
"""


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_killed_tournament_resumes_to_the_same_result(tmp_path):
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path]).returncode == -signal.SIGKILL
    assert store.load(tmp_path / "tally.json").tally.deals == 30
    contest = Tournament(GUESS, ["random", "scripted"], 200)
    resumed, whole = contest.play(tmp_path, 1), contest.play(workers=1)
    assert (sums(resumed), resumed.samples) == (sums(whole), whole.samples)


def raises(mask):
    raise KeyError("oops")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (raises, "raised KeyError: 'oops'"),
        (lambda mask: mask * np.nan, "NaN"),
        (lambda mask: mask[:, 1:], "the shape"),
    ],
)
def test_a_faulty_agent_is_named_with_a_record_that_reproduces_it(tmp_path, fault, cause):
    game = make_game("dice_choice")
    table = play_table(game, [uniform] * game.players, 0)
    good = Tournament(game, {"plain": "random", "shaky": lowest}, 200)
    seated = [lowest] + [uniform] * (game.players - 1)
    late = Record.of(play_table(game, seated, int(game_seeds(0, good.deals)[-1])))
    trap = [table.observe(0)[0] for table in late.steps() if not table.over and table.seat == 0][-1]

    def shaky(observation, mask):
        return fault(mask) if (observation == trap).all(axis=1).any() else lowest(observation, mask)

    with pytest.raises(AgentError, match=f"shaky failed as player_.*{cause}.*fault.json"):
        Tournament(game, {"plain": "random", "shaky": shaky}, 200).play(tmp_path, 1)
    table = Record.load(tmp_path / "fault.json").replay()
    assert (table.observe(table.seat)[0] == trap).all()
    kept = store.load(tmp_path / "tally.json")
    assert 0 < kept.tally.deals < good.deals
    assert kept.fingerprints[1] is None
    assert sums(good.play(tmp_path, 1)) == sums(good.play(workers=1))


def test_a_fault_in_a_worker_is_named_too(tmp_path):
    here = os.getpid()
    agents = {"plain": "random", "homesick": lambda o, m: m if os.getpid() == here else 1 / 0}
    with pytest.raises(AgentError, match=r"homesick failed.*ZeroDivisionError.* 30 finished"):
        Tournament(GUESS, agents, 60).play(tmp_path, 2)


def test_a_fault_in_an_agent_with_memory_is_named():
    class Forgetful(Remembering):
        def decide(self, view):
            return view.nothing

    with pytest.raises(AgentError, match=r"Forgetful failed.*AttributeError") as caught:
        Tournament(GUESS, ["random", "scripted", Forgetful()], 3).play(workers=1)
    assert caught.value.record.replay().seat == caught.value.seat


def test_another_tournament_cannot_take_over_a_folder(tmp_path):
    Tournament(GUESS, {"a": "random", "b": "scripted"}, 30).play(tmp_path, 1)
    before = (tmp_path / "tally.json").read_bytes()
    for b, games, seed, cause in [
        ("scripted", 30, 1, "seed 0, not 1"),
        (lowest, 30, 0, "b has changed"),
        ("scripted", 3, 0, "already holds 30 games"),
    ]:
        with pytest.raises(ValueError, match=cause):
            Tournament(GUESS, {"a": "random", "b": b}, games, seed).play(tmp_path, 1)
    assert (tmp_path / "tally.json").read_bytes() == before


@pytest.mark.parametrize(
    ("agent", "source"),
    [
        ("setup:bot", "from functools import partial\nbot = partial(lambda n, o, m: m * n, {})"),
        ("llm:setup:bot", "from unittest.mock import Mock\nbot = Mock([], return_value='{}')"),
    ],
)
def test_an_edit_to_the_module_that_sets_an_agent_up_is_noticed(
    tmp_path, monkeypatch, agent, source
):
    monkeypatch.chdir(tmp_path)
    Path("setup.py").write_text(source.format(1))
    try:
        Tournament(GUESS, ["random", agent], 3).play("cup", 1)
        Path("setup.py").write_text(source.format(2))
        with pytest.raises(ValueError, match="has changed"):
            Tournament(GUESS, ["random", agent], 3).play("cup", 1)
    finally:
        del sys.modules["setup"]


def test_the_command_resumes_an_unfinished_tournament_but_replays_a_finished_one(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    words = ["tournament", "auction", "random", "scripted", "--games=4", "--workers=1"]
    assert main(words) == 0
    (report,) = tmp_path.rglob("report.html")
    report.unlink()
    assert main(words) == 0
    assert "holds 4 games a pairing" in capsys.readouterr().err
    assert list(tmp_path.rglob("report.html")) == [report]
    assert main(words) == 0
    assert "Resuming" not in capsys.readouterr().err
    assert len(list(tmp_path.rglob("report.html"))) == 2


@pytest.mark.parametrize(("players", "games"), [(2, 6), (3, 12)])
def test_a_truncated_game_is_counted_once(players, games):
    game = make_game("dice_choice", players=players, max_turns=1)
    result = standings(Tournament(game, ["random", lowest], 6).play(workers=1))
    assert result.as_dict()["truncated"] == games
    assert result.warnings() == [f"Games cut off at their limit, and shared evenly: {games}."]


def test_the_sample_opens_and_damage_is_refused(tmp_path):
    tally = store.load(SAMPLE).tally
    assert (tally.agents, tally.games) == (("random", "scripted"), 30)
    assert tally.samples[0].replay().over
    for key, value in [("scores", [1]), ("deals", 1), ("agents", "ab"), ("sample_agents", [])]:
        (tmp_path / "t.json").write_text(json.dumps(json.loads(SAMPLE.read_text()) | {key: value}))
        with pytest.raises(ValueError, match="cannot use the tournament"):
            store.load(tmp_path / "t.json")


def test_a_released_tournament_goes_on(tmp_path):
    (tmp_path / "tally.json").write_bytes(SAMPLE.read_bytes())
    cup = Tournament(GUESS, ["random", "scripted"], 60)
    assert sums(cup.play(tmp_path, 1)) == sums(cup.play(workers=1))


@pytest.mark.parametrize(
    ("game", "agent", "released"),
    [
        ("guess", "solver", "7b97eef3"),
        ("guess", "openai:model@http://127.0.0.1:9/v1", "d725672f"),
        ("dice", "scripted", "c5ea10e2"),
        ("dice_choice", "scripted", "29936db2"),
        ("dice_choice", "solver", "ab3c206d"),
        ("auction", "scripted", "4877086d"),
        ("clocktower", "scripted", "25c0ebf0"),
    ],
)
def test_shipped_agents_keep_the_fingerprints_that_released_tallies_hold(game, agent, released):
    assert load_entrant(make_game(game), agent, agent).fingerprint.startswith(released)


def test_the_command_rates_the_agents(tmp_path, capsys):
    words = ["tournament", "auction", "random", "scripted", "--games=40", "--out", str(tmp_path)]
    assert main([*words, "--json"]) == 0
    assert set(json.loads(capsys.readouterr().out)["ratings"]) == {"random", "scripted"}
    assert list(tmp_path.glob("*.html"))
    assert main(["tournament", "guess", "random"]) == 2
    assert "from 2 to 20 agents" in capsys.readouterr().err
