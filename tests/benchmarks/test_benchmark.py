"""The benchmark's protocol, its kinds of agent, its resuming and its reports."""

import gc
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from filelock import FileLock

from jinx_agents.language import LanguageAgent
from jinx_app.cli import main
from jinx_benchmarks.benchmark import GAMES, benchmark, trials
from jinx_benchmarks.benchmark.driver import Games
from jinx_benchmarks.benchmark.estimates import lead, proportion, win_rate
from jinx_benchmarks.benchmark.journal import Journal
from jinx_benchmarks.benchmark.protocol import Protocol
from jinx_benchmarks.benchmark.trials import Chunk, Plan, Trial, entered
from jinx_benchmarks.playing import AgentError
from jinx_envs import Batch, Record, make_game

SAMPLES = Path(__file__).parents[1] / "samples"
CLOCKTOWER = make_game("clocktower")
QUICK = {"reference_games": 2, "workers": 1}


def lowest(observation, mask):
    return mask * (mask.cumsum(axis=-1) == 1)


class Stateful:
    def initial_state(self, seeds):
        return np.zeros(len(seeds))

    def step(self, state, decisions):
        return lowest(None, decisions.action_mask), state


class Remembering:
    def reset(self, game, seat):
        self.heard = 0

    def decide(self, view):
        assert len(view.events) >= self.heard  # no other game's history comes between
        self.heard = len(view.events)
        return lowest(None, view.action_mask)


def play(agent, game=CLOCKTOWER, deals=range(6)):
    plan = Plan(Protocol(game), [agent], {"": Trial(entered(0), len(deals))})
    outcome = plan.play(Chunk("", deals))
    if outcome.error:
        raise outcome.error
    return outcome.columns


@pytest.mark.parametrize(
    ("options", "settings", "name"),
    [
        ({}, {}, "strangers-v1"),
        ({"players": 7, "auction": True}, {}, "strangers-v1"),
        ({}, {"practice": True}, "practice-v1"),
        ({"players": 9, "auction": False}, {}, "strangers-v1+auction=false+players=9"),
        ({"lots": ["chef"]}, {"seed": 3}, "strangers-v1+lots=f870d488+seed=3"),
        ({"script": "buyers_remorse"}, {}, "strangers-v1+script=buyers_remorse"),
    ],
)
def test_other_settings_get_other_names(options, settings, name):
    assert Protocol(make_game("clocktower", **options), **settings).name == f"clocktower-v0/{name}"


@pytest.mark.parametrize(
    ("options", "ending"),
    [({"players": 5}, "v1+players=5"), ({"players": 5, "evil": 2}, "v1+evil=2+players=5")],
)
def test_a_name_gives_just_the_options_to_set_though_one_settles_another(options, ending):
    assert Protocol(make_game("auction", **options)).name.endswith(ending)


def test_version_1_deals_these_games_and_seats_and_practice_deals_others():
    protocol, deals = Protocol(CLOCKTOWER), range(6)
    teams = Games(CLOCKTOWER, protocol.seeds(deals)).teams
    seats = [protocol.seats(deals, role, teams).argmax(axis=1).tolist() for role in (0, 1)]
    assert protocol.seeds(range(1, 3)).tolist() == [3144471519030907449, 7306658825120095685]
    assert seats == [[4, 6, 6, 1, 6, 3], [6, 0, 3, 4, 0, 0]]
    practice = Protocol(CLOCKTOWER, practice=True)
    assert not set(practice.seeds(range(5000))) & set(protocol.seeds(range(5000)))


def test_the_measured_seat_is_any_one_of_its_team_with_equal_chance():
    teams = np.tile([0, 1, 0, 0, 1, 0, 0], (5000, 1))
    for role in (0, 1):
        own = Protocol(CLOCKTOWER).seats(range(5000), role, teams)
        assert (own.sum(axis=1) == 1).all()
        fair = (teams[0] == role) / (teams[0] == role).sum()
        assert own.mean(axis=0) == pytest.approx(fair, abs=0.02)


def test_every_kind_of_agent_plays_the_same_games_whatever_is_beside_them():
    won = play(lowest, deals=range(12))["won"]
    assert 0 < won.mean() < 1
    assert np.array_equal(play(Stateful(), deals=range(12))["won"], won)
    assert np.array_equal(play(Remembering(), deals=range(5, 12))["won"], won[5:])


def test_a_seats_extra_steps_change_no_strangers_luck():
    def first_round(opening):
        def agent(observation, mask):
            wanted = mask * (np.arange(mask.shape[1]) == CLOCKTOWER.parse_action(0, opening))
            return np.where(wanted.any(axis=1, keepdims=True), wanted, lowest(None, mask))

        protocol, deals = Protocol(CLOCKTOWER), range(10)
        plan, games = Plan(protocol, [agent], {}), Games(CLOCKTOWER, protocol.seeds(deals))
        own = protocol.seats(deals, 0, games.teams)
        games.play(own, entered(0)(plan, games), entered(-1)(plan, games))
        heard = []
        for row in deals:
            events = games.table(row).history(None)
            end = next(n for n, e in enumerate(events) if e.kind == "phase" and e["round"] == 2)
            said = [e for e in events[:end] if e.kind in ("said", "whispered")]
            heard.append([e.text for e in said if not own[row, e["seat"]]])
        return heard

    assert first_round("pass") == first_round("report washerwoman") != [[]] * 10


class Snoop:
    """Looks like an oracle in every way that it can, and notes all that it can reach."""

    cheats = is_oracle = wants_truth = True

    def __init__(self):
        self.arrays, self.truths = [], []

    def initial_state(self, seeds):
        self.note(seeds)
        return np.zeros(len(seeds))

    def step(self, state, decisions, truth=None, *more, **named):
        self.truths += [each for each in (truth, *more, *named) if each is not None]
        self.note(state, decisions)
        return lowest(None, decisions.action_mask), state

    def note(self, *things):
        for thing in things:
            if isinstance(thing, np.ndarray):
                self.arrays.append((thing, thing if thing.base is None else thing.base))
            elif not isinstance(thing, type):
                self.note(*gc.get_referents(thing))


def test_no_agent_is_handed_the_truth_or_an_array_that_holds_more(monkeypatch):
    asked, state = [], Batch.state
    monkeypatch.setattr(Batch, "state", lambda *a: asked.append(1) or state(*a))
    snoop = Snoop()
    play(snoop)
    assert snoop.arrays
    assert not snoop.truths
    assert not asked
    assert all(np.size(base) == array.size for array, base in snoop.arrays)
    snoop = Snoop()
    benchmark(CLOCKTOWER, snoop, 4, **QUICK)
    assert asked  # by the oracle's row
    assert not snoop.truths


def test_an_agent_with_memory_gets_its_own_view_alone():
    class Peeking(Remembering):
        def decide(self, view):
            assert view.state is None
            assert view.observation.base.size == view.observation.size
            assert {e["seat"] for e in view.events if e.kind == "token"} == {view.seat}
            return super().decide(view)

    play(Peeking(), deals=range(2))


def test_the_oracle_cannot_be_entered_as_an_agent():
    with pytest.raises(ValueError, match="has no agent 'oracle'"):
        benchmark(CLOCKTOWER, "oracle", 2, **QUICK)
    for oracle in (
        Protocol(CLOCKTOWER).oracle(),
        "jinx_benchmarks.benchmark.oracles.clocktower:make",
    ):
        with pytest.raises(ValueError, match="TypeError"):
            benchmark(CLOCKTOWER, oracle, 2, **QUICK)


def test_a_language_model_plays_only_the_games_that_were_asked_for():
    class Counting(LanguageAgent):
        def reset(self, game, seat):
            super().reset(game, seat)
            seatings.append(seat)

    seatings = []
    mute = Counting(lambda prompt: "", retries=0)
    result = benchmark(CLOCKTOWER, mute, 2, **QUICK)
    assert len(seatings) == 2
    assert result.replaced > 10
    assert result.analysis.clues_blanked is None
    assert "--analysis" in result.left_out["blanked clues and mimics"]
    assert benchmark(CLOCKTOWER, mute, 2, analysis=True, **QUICK).analysis.mimicked.games == 1
    assert len(seatings) > 2 + 2 + 1 + 7  # the score again, one game blanked, and the teams


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(trials, "CHUNK_DEALS", 5)


@pytest.mark.usefixtures("small_chunks")
def test_the_result_is_the_same_for_any_number_of_workers():
    one, two = (benchmark(CLOCKTOWER, "ppo", 24, reference_games=4, workers=n) for n in (1, 2))
    assert one.as_dict() == two.as_dict()
    assert one.score == pytest.approx((one.by_team["good"] + one.by_team["evil"]) / 2)


KILLED = """
import os, signal, sys
from jinx_benchmarks.benchmark import benchmark, trials

trials.CHUNK_DEALS, play = 5, trials.Plan.play
trials.Plan.play = lambda self, chunk: (
    play(self, chunk) if chunk.deals.start < 10 else os.kill(os.getpid(), signal.SIGKILL)
)
benchmark("guess", "scripted", 80, reference_games=4, workers=1, out=sys.argv[1], players=2)
"""


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
@pytest.mark.usefixtures("small_chunks")
def test_a_killed_run_resumes_to_the_same_result_and_plays_nothing_twice(tmp_path, monkeypatch):
    def run(out):
        return benchmark("guess", "scripted", 80, reference_games=4, workers=1, out=out, players=2)

    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path]).returncode == -signal.SIGKILL
    with (tmp_path / "games.jsonl").open("a") as file:
        file.write('{"trial":"agent","first_deal":10,"won":[[1,')
    whole, played, real = run(None), [], Plan.play
    monkeypatch.setattr(Plan, "play", lambda *a: played.append(a[1]) or real(*a))
    assert run(tmp_path).as_dict() == whole.as_dict()
    assert played[0] == Chunk("agent", range(10, 15))
    played.clear()
    assert run(tmp_path).as_dict() == json.loads(json.dumps(whole.as_dict()))
    assert not played


def test_a_folder_of_another_run_is_refused_and_left_as_it_is(tmp_path):
    out = tmp_path / "out"

    def run(agent="random", **more):
        return benchmark("auction", agent, 4, out=out, **QUICK, **more)

    run()
    saved = (out / "games.jsonl").read_text()
    with pytest.raises(ValueError, match=r"the protocol auction-v0/strangers-v1, not \S+practice"):
        run(practice=True)
    with pytest.raises(ValueError, match="other agents than scripted"):
        run("scripted")
    with pytest.raises(ValueError, match="random has changed"):
        Journal(out / "games.jsonl", "auction-v0/strangers-v1", {"random": "new"})
    with FileLock(out / ".lock"), pytest.raises(ValueError, match="another benchmark is running"):
        run()
    assert (out / "games.jsonl").read_text() == saved
    (out / "games.jsonl").write_text(saved.replace('"first_deal":0', '"first_deal":1', 1))
    with pytest.raises(ValueError, match="line 2 is damaged"):
        run()


def test_a_folder_takes_more_agents_to_compare_but_no_other_in_the_first_place(tmp_path):
    def run(agent, *others, out=tmp_path):
        return benchmark("auction", agent, 20, compare=others, out=out, **QUICK).as_dict()

    run("scripted")
    assert run("scripted", lowest) == run("scripted", lowest, out=None)
    for agents in [(lowest, "scripted"), ("scripted",)]:
        with pytest.raises(ValueError, match="other agents"):
            run(*agents)


def test_an_object_whose_numbers_changed_does_not_get_its_old_score(tmp_path):
    def agent(observation, mask):
        return mask * tilt ** np.arange(mask.shape[1])

    tilt = 1.0
    for _ in range(2):
        benchmark("auction", agent, 2, out=tmp_path, **QUICK)
    tilt = 1.01
    with pytest.raises(ValueError, match="agent has changed"):
        benchmark("auction", agent, 2, out=tmp_path, **QUICK)


def test_a_faulty_agent_is_named_with_the_game_that_broke_it(tmp_path):
    def shaky(observation, mask):
        if CLOCKTOWER.layout.split(observation)["dead"][:, 0].any():
            raise KeyError("oops")
        return mask

    with pytest.raises(
        AgentError, match=r"shaky failed as player_.*KeyError.*fault.json.*--out"
    ) as fault:
        benchmark(CLOCKTOWER, shaky, 20, out=tmp_path, **QUICK)
    table = Record.load(tmp_path / "fault.json").replay()
    assert table.seat == fault.value.seat
    assert table.view(table.seat).fields["dead"][0]


def test_a_failure_in_the_analysis_costs_only_that_figure():
    def needs_its_clue(observation, mask):
        seen = CLOCKTOWER.layout.split(observation)
        if (seen["character"][:, 4] * seen["round"][:, 0] > seen["clues"].sum(axis=(1, 2))).any():
            raise IndexError("an Empath with no clue")
        return lowest(None, mask)

    result = benchmark(CLOCKTOWER, needs_its_clue, 60, **QUICK)
    assert result.analysis.clues_blanked is None
    assert "an Empath with no clue" in result.left_out["clues blanked"]
    assert result.analysis.mimicked is not None


def test_without_teams_the_score_is_the_share_over_all_seats_beside_exact_exploitability():
    result = benchmark("guess", "scripted", 31, compare=["solver"], players=2, **QUICK)
    assert (result.games, result.by_team) == (32, {})
    assert result.score == pytest.approx(np.mean([s.value for s in result.by_role.values()]))
    assert result.exploitability.exact
    assert result.compared["solver"].games == 32
    assert {"silent", "password", "ppo"} <= set(result.left_out)
    assert benchmark("guess", Stateful(), 2, players=2, **QUICK).exploitability is None


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("dice random", "dice has no strangers"),
        ("guess nobody", "has no agent 'nobody'"),
        ("guess random --games 2000000", "games must be"),
        ("guess random --out /dev/null/x", "cannot write to"),
    ],
)
def test_bad_input_is_named_before_any_play(words, cause, capsys):
    assert main(["benchmark", *words.split()]) == 2
    assert cause in capsys.readouterr().err


def keys(value):
    return {key: keys(each) for key, each in value.items()} if isinstance(value, dict) else None


def holds(new, old):
    return old is None or all(key in (new or {}) and holds(new[key], old[key]) for key in old)


def test_the_command_writes_all_that_version_1_held_and_one_page(tmp_path, capsys):
    words = ["clocktower", "ppo", "--games", "20", "--workers", "1", "--out", str(tmp_path)]
    assert main(["benchmark", *words, "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result == json.loads((tmp_path / "result.json").read_text())
    stored = json.loads((SAMPLES / "benchmark-v1.json").read_text())
    assert holds(keys(result), keys(stored))
    rows = result["references"]
    for name in rows.keys() - {"ppo"}:  # a network's last digits vary with the machine
        for team, rate in stored["references"][name]["by_role"].items():
            assert rows[name]["by_role"][team]["value"] == rate["value"], "the protocol has changed"
    assert list(rows) == ["random", "silent", "password", "scripted", "ppo", "oracle"]
    assert [name for name, row in rows.items() if row["cheats"]] == ["oracle"]
    assert rows["ppo"]["score"]["value"] == result["score"]
    page = (tmp_path / "report.html").read_text()
    assert f"ppo scores {result['score']:.1%}" in page
    assert "oracle (cheats)" in page
    assert "src=" not in page


def test_version_1_of_the_games_still_resumes(tmp_path, monkeypatch):
    (tmp_path / "games.jsonl").write_bytes((SAMPLES / "benchmark-games-v1.jsonl").read_bytes())
    monkeypatch.setattr(Plan, "play", None)
    result = benchmark("clocktower", "ppo", 20, workers=1, out=tmp_path)
    stored = json.loads((SAMPLES / "benchmark-v1.json").read_text())
    assert (result.score, result.by_team) == (stored["score"], stored["by_team"])


def test_an_agents_name_stays_text(tmp_path):
    def agent(observation, mask):
        return mask

    agent.__name__ = "<img src=x>\x1b"
    benchmark("auction", agent, 2, out=tmp_path, **QUICK)
    page = (tmp_path / "report.html").read_text()
    assert "<img" not in page
    assert "&lt;img src=x&gt;\\x1b" in page


def test_intervals_cover_the_truth_though_a_deals_games_are_alike():
    luck, hits = np.random.default_rng(0), np.zeros(3)
    for _ in range(400):
        easy = luck.random((150, 1)) < 0.5
        won, other = (luck.random((150, 2)) < np.where(easy, top, 0.1) for top in (0.9, 0.7))
        tries = luck.integers(8, size=150)
        found = (
            (win_rate(won), 0.5),
            (lead(won * 1.0, other * 1.0), 0.1),
            (proportion(luck.binomial(tries, np.where(easy[:, 0], 0.9, 0.1)), tries), 0.5),
        )
        hits += [each.low <= truth <= each.high for each, truth in found]
    assert hits / 400 == pytest.approx([0.95] * 3, abs=0.03)


def test_the_default_games_give_one_point_either_way_at_the_worst_rate():
    independent = np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (GAMES // 8, 1))
    assert win_rate(independent).high <= 0.51
