"""Beliefs, lies and mistakes in the benchmark, each against a case whose answer is known."""

import json
import re
from collections import Counter
from zlib import crc32

import numpy as np
import pytest

import jinx_envs
from jinx_agents import load
from jinx_agents.language import BudgetSpentError, LanguageAgent, Ledger, Prices, Reply
from jinx_benchmarks.benchmark import benchmark
from jinx_benchmarks.benchmark.clocktower.beliefs import score_beliefs
from jinx_benchmarks.benchmark.clocktower.conduct import Conduct
from jinx_benchmarks.benchmark.clocktower.probes import Probes
from jinx_benchmarks.benchmark.driver import Games
from jinx_benchmarks.benchmark.protocol import Protocol
from jinx_benchmarks.benchmark.report import lines
from jinx_benchmarks.benchmark.trials import STRANGERS, Chunk, Plan, Trial, entered, joined
from jinx_envs import make_game

GAME = make_game("clocktower")
PROTOCOL = Protocol(GAME, practice=True)
SCRIPTED = load(GAME, "scripted")
QUICK = {"reference_games": 2, "workers": 1, "practice": True, "analysis": False}


def probed(agent, deals=4, player=None):
    trial = Trial(player or entered(0), deals, probe=Probes, probed_deals=deals)
    return Plan(PROTOCOL, [agent], {"": trial}).play(Chunk("", range(deals)))


class Stateful:
    """Plays and suspects as `scripted`, unless a probe has reached its state."""

    def initial_state(self, seeds):
        return np.zeros((len(seeds), 1))

    def step(self, state, decisions):
        assert not state.any()
        return SCRIPTED(decisions.observation, decisions.action_mask), state

    def suspect(self, state, decisions):
        answer = SCRIPTED.suspect(decisions.observation, decisions.action_mask)
        state[:] = decisions.observation[:] = 1
        return answer


class Remembering:
    def reset(self, game, seat):
        pass

    def decide(self, view):
        return SCRIPTED(view.observation, view.action_mask)

    def suspect(self, view):
        clockwise = SCRIPTED.suspect(view.observation, view.action_mask)
        return {name: np.roll(chances, view.seat) for name, chances in clockwise.items()}


@pytest.mark.parametrize("kind", [Stateful, Remembering])
def test_every_kind_of_agent_is_scored_alike_and_plays_as_if_it_were_not_asked(kind):
    expected, found = probed(SCRIPTED).columns, probed(kind()).columns
    assert found.keys() == expected.keys()
    assert all(np.array_equal(found[name], expected[name]) for name in found)
    unasked = Plan(PROTOCOL, [SCRIPTED], {"": Trial(entered(0), 4)}).play(Chunk("", range(4)))
    assert np.array_equal(found["won"], unasked.columns["won"])
    assert found["beliefs asked"][:, :, 0].tolist() == [[1, 0]] * 4  # on day 1: as good alone


@pytest.mark.parametrize(("wrong", "brier", "right"), [(False, 0, 1), (True, 1, 0)])
def test_the_truth_scores_0_and_its_opposite_1(wrong, brier, right):
    class Told(Remembering):
        """It reads the spectator's events, which the probes do not use."""

        def suspect(self, view):
            tables = map(self.games.table, range(6))
            (table,) = (each for each in tables if each.history(view.seat) == view.events)
            evil, demon = np.zeros((2, 7))
            for event in table.history(None):
                if event.kind == "became":
                    evil[event["seat"]], demon[event["seat"]] = event["evil"], "Imp" in event.text
                elif event.kind == "died":
                    demon[event["seat"]] = 0
            return {"evil": abs(wrong - evil), "demon": abs(wrong - demon)}

    def player(plan, games):
        Told.games = games
        return entered(0)(plan, games)

    for days in score_beliefs(probed(Told(), 6, player).columns).values():
        assert len(days) > 3
        for belief in days.values():
            assert belief.brier["agent"].value == brier
            assert belief.top_suspect_right["agent"].value == right


def answering(answer):
    return type("Answering", (Remembering,), {"suspect": lambda self, view: answer})()


def test_a_blank_answer_is_counted_and_scored_as_the_prior():
    beliefs = score_beliefs(probed(answering({"evil": [1] * 7})).columns)
    evil, demon = beliefs["evil"]["1"], beliefs["demon"]["1"]
    assert (evil.games, evil.blanks, demon.blanks) == (4, 0, 4)
    assert evil.brier["agent"].value == pytest.approx(4 / 6)
    assert evil.top_suspect_right["agent"].value == pytest.approx(2 / 6)
    assert evil.brier["prior"].value == pytest.approx(2 / 9, abs=1e-6)
    assert evil.agent_gains["prior"].value == pytest.approx(2 / 9 - 4 / 6, abs=1e-6)
    assert demon.brier["agent"] == demon.brier["prior"]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ([0.5] * 7, "a dict of chances under evil or demon"),
        ({"minion": [0.5] * 7}, "a dict of chances under evil or demon"),
        ({"evil": [0.5] * 6}, "the shape (6,), not (7,)"),
        ({"evil": [50] * 7}, "not from 0 to 1"),
        ({"evil": [np.nan] * 7}, "not from 0 to 1"),
        ({"evil": "Ben"}, "no numbers"),
    ],
)
def test_a_bad_answer_is_the_agent_s_fault(answer, cause):
    assert cause in str(probed(answering(answer), 1).error)


def test_chunks_that_were_not_asked_join_those_that_were():
    trial = Trial(entered(0), 4, 2, probe=Probes, probed_deals=2)
    plan = Plan(PROTOCOL, [SCRIPTED], {"": trial})
    columns = joined([plan.play(chunk) for chunk in plan.chunks()])[""]
    assert (len(columns["won"]), score_beliefs(columns)["evil"]["all"].games) == (4, 2)


class Model:
    """Its moves hang on every character that it is sent, and half of them are unusable."""

    __name__ = "model"

    def __init__(self):
        self.moves, self.asides = [], 0

    def __call__(self, prompt):
        last = prompt if isinstance(prompt, str) else prompt[-1]["content"]
        if "a private question" in last:
            self.asides += 1
            return Reply(re.sub(r"\bP\b", "0.5", last.splitlines()[-1]), 0, 1)
        self.moves.append(prompt)
        talk = ["claim imp", "???"][crc32(json.dumps(prompt).encode()) % 2]
        return Reply(talk if "say one thing" in last else "pass", 0, 1)


@pytest.mark.parametrize("conversation", [False, True])
def test_asking_a_model_leaves_every_other_prompt_as_it_was(conversation):
    def moves(probed_deals):
        agent = LanguageAgent(model := Model(), retries=0, conversation=conversation)
        trial = Trial(entered(0), 1, probe=Probes, probed_deals=probed_deals, team="good")
        Plan(PROTOCOL, [agent], {"": trial}).play(Chunk("", range(1)))
        assert bool(model.asides) == bool(probed_deals)
        return model.moves

    assert moves(1) == moves(0)


def test_a_model_s_report_has_its_beliefs_and_a_stop_repeats_no_question(tmp_path):
    model, ledger = Model(), Ledger(budget=12)
    agent = LanguageAgent(model, retries=0, prices=Prices(0, 1e6), ledger=ledger)
    with pytest.raises(BudgetSpentError):
        benchmark(GAME, agent, 2, out=tmp_path, **QUICK)
    assert model.asides
    ledger.budget = 1000
    result = benchmark(GAME, agent, 2, out=tmp_path, **QUICK)
    days = result.analysis.beliefs["evil"]
    assert model.asides == len(days) - 1
    assert (days["all"].brier["agent"].value, days["all"].blanks) == (0.25, 0)
    lies = result.analysis.statements["good"]["lies"]
    assert lies.share.value == 1  # a random statement is no lie of the model's, nor its truth
    assert f"{lies.count}, besides {lies.replaced} replaced" in "\n".join(lines(result))
    assert "day 1, prior" in (tmp_path / "report.html").read_text()
    assert json.loads((tmp_path / "result.json").read_text())["analysis"]["beliefs"]["demon"]["1"]


def test_the_sampler_is_scored_beside_the_agent_and_the_report_draws_both(tmp_path):
    result = benchmark(GAME, "scripted", 12, worlds=True, out=tmp_path, **QUICK)
    days = result.analysis.beliefs["evil"]
    assert days["all"].brier["worlds"].value < days["all"].brier["prior"].value
    assert sum(days["1"].example["truth"]) == 2
    assert sum(days["1"].example["worlds"]) == pytest.approx(2, abs=0.04)
    page = (tmp_path / "report.html").read_text()
    assert page.count("The chance that each seat is evil</text>") == 3


@pytest.mark.parametrize(
    ("agent", "wanted", "why"), [("random", True, "no method"), ("scripted", False, "not asked")]
)
def test_the_report_says_why_it_has_no_beliefs(agent, wanted, why):
    result = benchmark(GAME, agent, 2, beliefs=wanted, **QUICK)
    assert not result.analysis.beliefs
    assert why in result.left_out["beliefs"]


def test_mistakes_are_the_sincere_statements_that_were_false():
    def mixture(observation, mask):
        return SCRIPTED(observation, mask) + mask / mask.sum(axis=1, keepdims=True)

    plan, games = Plan(PROTOCOL, [mixture], {}), Games(GAME, PROTOCOL.seeds(range(30)))
    own, conduct = PROTOCOL.seats(range(30), 0, games.teams), Conduct(games)
    games.play(own, entered(0)(plan, games), entered(STRANGERS)(plan, games), conduct.see)
    counted, expected = conduct.measure(own, range(30)), Counter()
    for row in range(30):
        for said in jinx_envs.statements(games.table(row)):
            if own[row, said.speaker]:
                expected.update(
                    insincere=said.sincere is False,
                    mistaken=(said.sincere, said.true) == (True, False),
                    sound=(said.sincere, said.true) == (True, True),
                    broken=(said.kind, said.true) == ("promise", False),
                )
    assert len(+expected) == 4
    assert {name: counted[name].sum() for name in expected} == expected
