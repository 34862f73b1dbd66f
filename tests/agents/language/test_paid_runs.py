"""Concurrency, the ledger, the budget and resuming, in each kind of run."""

import asyncio
import json
import sys
import threading
from pathlib import Path
from zlib import crc32

import pytest

from jinx_agents.language import (
    BudgetSpentError,
    LanguageAgent,
    Ledger,
    Prices,
    Reply,
    Usage,
    read_transcript,
    runs,
)
from jinx_app.cli import main
from jinx_benchmarks.benchmark import benchmark
from jinx_benchmarks.benchmark.report import lines
from jinx_benchmarks.matches import evaluate
from jinx_benchmarks.tournament import tournament
from jinx_envs import Table

SAMPLES = Path(__file__).parents[2] / "samples"
ONE_A_CALL = Prices(0, 1e6)
RUNS = {
    "evaluate": lambda agent: evaluate("guess", agent, games=8),
    "tournament": lambda agent: tournament("guess", [agent, "random"], 8, workers=1),
    "mixed": lambda agent: tournament("guess", [agent, "random"], 16, mixed=True, workers=1),
    "benchmark": lambda agent: benchmark("guess", agent, 8, reference_games=4, workers=1),
}


def answer(prompt):
    luck = crc32(prompt.encode())
    move = ["shield", "no move", "???"][luck % 3]
    return Reply(move if "Choose your move" in prompt else str(luck % 300 + 1), 10, 1)


class Model:
    """Counts its calls. With `together`, the first so many return only once all have begun."""

    __name__ = "model"

    def __init__(self, together=1, fails_at=None, error=ConnectionError):
        self.barrier, self.lock = threading.Barrier(together), threading.Lock()
        self.fails_at, self.error = fails_at, error
        self.begun = self.paid = self.open = self.most_open = 0

    def __call__(self, prompt):
        with self.lock:
            self.begun += 1
            if (number := self.begun) == self.fails_at:
                raise self.error("down")
            self.open += 1
            self.most_open = max(self.most_open, self.open)
        if number <= self.barrier.parties:
            self.barrier.wait(60)
        with self.lock:
            self.open, self.paid = self.open - 1, self.paid + 1
        return answer(prompt)


def calls_in(folder):
    return [call for path in sorted(folder.iterdir()) for call in read_transcript(path)]


@pytest.fixture(scope="module", params=RUNS)
def run(request):
    """A kind of run, its result and its number of calls, one at a time and unbroken."""
    play, model = RUNS[request.param], Model()
    return play, play(LanguageAgent(model)).as_dict(), model.paid


def test_calls_overlap_up_to_the_limit_and_change_no_result(run):
    play, expected, calls = run
    model = Model(together=6)
    assert play(LanguageAgent(model, concurrency=6)).as_dict() == expected
    assert (model.most_open, model.paid) == (6, calls)


@pytest.mark.parametrize(("concurrency", "error"), [(1, KeyboardInterrupt), (4, ConnectionError)])
def test_a_stop_loses_no_paid_call(run, tmp_path, concurrency, error):
    play, expected, calls = run
    model = Model(fails_at=11, error=error)

    def agent():
        kept = {"ledger": Ledger(tmp_path / "calls"), "transcripts": tmp_path / "said"}
        return LanguageAgent(model, concurrency=concurrency, **kept)

    with pytest.raises((ValueError, KeyboardInterrupt), match="down"):
        play(agent())
    assert 10 <= model.paid < calls
    assert play(resumed := agent()).as_dict() == expected
    assert model.paid == resumed.ledger.total.calls == len(calls_in(tmp_path / "said")) == calls


def test_a_budget_stops_the_run_and_a_larger_one_resumes_it(run, tmp_path):
    play, expected, calls = run
    model, ledger = Model(), Ledger(tmp_path, budget=5)
    agent = LanguageAgent(model, concurrency=3, prices=ONE_A_CALL, ledger=ledger)
    with pytest.raises(BudgetSpentError, match="the budget of 5 is spent"):
        play(agent)
    assert 5 <= model.paid <= 7
    ledger.budget = 1000
    assert play(agent).as_dict() == expected
    assert ledger.usage == {"model": Usage(calls, 10 * calls, calls, 0, float(calls))}


def test_the_seats_of_a_simultaneous_turn_are_asked_together():
    agent = LanguageAgent(model := Model(together=4), concurrency=9)
    evaluate("guess", agent, agent, games=1)
    assert model.most_open == 4


def test_an_async_model_runs_on_one_loop_even_within_the_caller_s_own():
    loops, barrier = set(), asyncio.Barrier(8)

    async def model(prompt):
        loops.add(asyncio.get_running_loop())
        if "Choose your move" not in prompt:
            await asyncio.wait_for(barrier.wait(), 60)
        return answer(prompt)

    async def notebook():
        return RUNS["evaluate"](LanguageAgent(model, concurrency=8))

    assert asyncio.run(notebook()) == RUNS["evaluate"](LanguageAgent(Model()))
    assert len(loops) == 1


def test_cached_tokens_have_their_own_price_and_missing_counts_are_estimated():
    counted = Usage.of(0, Reply("", 1_000_000, 100_000, 800_000), Prices(3, 15, 0.5))
    assert counted.cost == pytest.approx(0.6 + 1.5 + 0.4)
    assert Usage.of(400, Reply("12345"), None) == Usage(1, 100, 2, 0, 0.0, 1)


def test_transcripts_join_by_game_and_carry_the_outcome(tmp_path):
    agent = LanguageAgent(lambda prompt: "bid 1", transcripts=tmp_path)
    evaluate("auction", agent, agent, games=2)
    games = {}
    for call in calls_in(tmp_path):
        games.setdefault(call["game_id"], {})[call["seat"]] = call
    assert [len(seats) for seats in games.values()] == [7, 7]
    for seats in games.values():
        table = Table("auction")
        table.reset(seats[0]["seed"])
        while not table.over:
            table.play(table.seat, table.game.parse_action(table.seat, "bid 1"))
        for seat, call in seats.items():
            assert call["team"] == table.game.teams[table.teams[seat]]
            assert call["outcome"] == {
                "return": table.returns[seat],
                "won": 0.5,
                "truncated": False,
            }


def test_a_benchmark_counts_replaced_moves_beside_its_figures(tmp_path):
    mute = LanguageAgent(lambda prompt: "", retries=0, name="mute", transcripts=tmp_path)
    result = RUNS["benchmark"](mute)
    assert list(result.replaced_by_role.values()) == [4, 4, 4, 4]
    report = "\n".join(lines(result))
    assert (report.count("with 16 replaced"), report.count("with 4 replaced")) == (2, 4)
    won = [call["outcome"]["won"] for call in calls_in(tmp_path)]
    assert sum(won) / len(won) == pytest.approx(result.score)


def test_a_stored_ledger_opens_and_only_a_cut_last_line_is_forgiven(tmp_path):
    text, path = (SAMPLES / "call-v1.jsonl").read_text(), tmp_path / "a.jsonl"
    path.write_text(text, "utf-16", newline="\r\n")
    assert Ledger(tmp_path).total == Usage(2, 20, 2, 0, 2.0)
    path.write_text(text[:-9])
    assert Ledger(tmp_path).total.calls == 1
    path.write_text(text[:-9] + "\n")
    with pytest.raises(ValueError, match=r"line 2 of .*a\.jsonl"):
        Ledger(tmp_path)


@pytest.fixture
def jinx(monkeypatch, capsys, tmp_path):
    (tmp_path / "payer.py").write_text("calls = []\nask = lambda prompt: calls.append(1) or '7'\n")
    monkeypatch.chdir(tmp_path)
    yield lambda command: (main(command.split()), *capsys.readouterr())
    sys.modules.pop("payer", None)


@pytest.mark.parametrize(
    ("command", "calls"),
    [
        ("evaluate guess llm:payer:ask", 8),
        ("tournament guess llm:payer:ask random", 32),
        ("benchmark guess llm:payer:ask", 8),
        ("chats guess llm:payer:ask --out chats.jsonl", 32),
    ],
)
def test_the_same_command_with_a_larger_budget_resumes(jinx, command, calls):
    command += " --games 8 --set tiers=0 --prices 0,1e6 --concurrency 2 --conversation --json"
    # With one more call under way it still stops within the first deal, which is then replayed.
    status, _, said = jinx(f"{command} --budget 2")
    assert (status, "the budget of 2 is spent" in said) == (2, True)
    status, out, said = jinx(f"{command} --budget 99")
    assert (status, "Replies reused" in said) == (0, True)
    assert json.loads(out)["usage"]["llm:payer:ask"]["cost"] == calls
    assert len(sys.modules["payer"].calls) == calls


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--budget 3", "--budget needs --prices"),
        ("--prices 3", "must be like 3,15"),
        ("--prices 1,1 --budget nan", "budget must be a number"),
        ("--prices 1,1 --prices 2,2", "give --prices once"),
        ("--concurrency 4 --workers 2", "needs one process"),
    ],
)
def test_bad_settings_fail_before_any_call(jinx, flags, cause):
    assert cause in jinx(f"tournament guess llm:payer:ask random {flags}")[2]
    assert not getattr(sys.modules.get("payer"), "calls", [])


def test_a_model_keeps_a_run_in_one_process_unless_workers_are_asked_for():
    model = LanguageAgent(repr)
    assert [runs.workers_for([model], each, False) for each in (None, 2)] == [1, 2]
    assert runs.workers_for(["scripted"], None, False) is None
