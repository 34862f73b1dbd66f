import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import jinx_agents
import jinx_envs
from jinx_benchmarks.matches import evaluate

SETTINGS = [
    {},
    {"players": 2, "high": 2},
    {"players": 16, "tiers": 4, "submission": "open"},
    {"tiers": 0, "high": 1, "submission": "open", "rounds": 2},
]


@pytest.mark.parametrize("options", SETTINGS)
@pytest.mark.parametrize("name", ["random", "scripted"])
def test_a_policy_spreads_probability_over_legal_actions_alone(name, options):
    policy = jinx_agents.load("guess", name, **options)
    batch = jinx_envs.Batch("guess", 8, 0, **options)
    step = batch.reset()
    for _ in range(40):
        chances = policy(step.observation, step.action_mask)
        assert chances.sum(axis=1) == pytest.approx(1, abs=1e-5)
        assert not chances[step.action_mask == 0].any()
        assert np.array_equal(policy(step.observation[3], step.action_mask[3]), chances[3])
        step = batch.step(batch.random_actions())


@pytest.mark.parametrize("submission", ["sealed", "open"])
def test_scripted_beats_random_at_the_number_game(submission):
    assert evaluate("guess", "scripted", games=2000, submission=submission).low > 0.31


def test_a_policy_for_other_options_says_so():
    step = jinx_envs.Batch("guess", 2, 0, players=3).reset()
    with pytest.raises(ValueError, match="load it with the env's options"):
        jinx_agents.load("guess", "scripted")(step.observation, step.action_mask)


def test_an_agent_is_found_in_the_working_folder(tmp_path, monkeypatch):
    (tmp_path / "my_bots.py").write_text("def flat(observation, mask):\n    return mask * 7\n")
    monkeypatch.chdir(tmp_path)
    assert jinx_agents.load("guess", "my_bots:flat")(None, 1) == 7


@pytest.mark.parametrize("prefix", ["", "llm:"])
@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def Bot(:", "SyntaxError.*line 1"),
        ("raise RuntimeError('no GPU')", "RuntimeError: no GPU"),
        ("raise SystemExit(0)", "SystemExit"),
        ("class Bot:\n    def __init__(self, size): ...", "TypeError.*size"),
    ],
)
def test_a_module_that_fails_to_load_is_named(tmp_path, monkeypatch, prefix, source, cause):
    (tmp_path / "broken_bots.py").write_text(source)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match=f"broken_bots:Bot: {cause}"):
        jinx_agents.load("guess", f"{prefix}broken_bots:Bot")
    sys.modules.pop("broken_bots", None)


def test_a_users_file_goes_before_an_agent_that_came_after_the_first_release(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert hasattr(jinx_agents.load("guess", "stranger"), "initial_state")
    for name in ("stranger", "scripted", "selfplay"):
        shutil.copy(Path(jinx_agents.__file__).with_name("ppo") / "guess.safetensors", name)
    assert hasattr(jinx_agents.load("guess", "stranger"), "weights")
    assert jinx_agents.load("guess", "selfplay").weights.config["algorithm"] == "MaskablePPO"
    assert not hasattr(jinx_agents.load("guess", "scripted"), "weights")
