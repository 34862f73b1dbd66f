import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from jinx_agents.neural import NeuralPolicy
from jinx_agents.weights import Weights
from jinx_envs import Batch
from jinx_training.config import PPOConfig
from jinx_training.ppo import make_model, policy_layers, train
from jinx_training.runs import Point, Run
from jinx_training.vec_env import JinxVecEnv

TINY = PPOConfig(steps=512, games=32, horizon=4, hidden=(8,))
SAMPLES = Path(__file__).parents[2] / "samples"


def test_it_learns_that_the_middle_beats_a_random_guess():
    options = {"players": 2, "high": 5, "tiers": 0}
    config = PPOConfig(steps=16_384, games=256, horizon=4, learning_rate=0.02, hidden=(8,))
    run = train("guess", config, progress=False, **options)
    step = Batch("guess", games=1, seed=0, **options).reset()
    assert NeuralPolicy(run.weights)(step.observation, step.action_mask)[0, 3] > 0.8
    assert run.curve[-1].mean_return == pytest.approx(0.24, abs=0.1)
    assert run.curve[-1][:2] == (16_384, 1024)


def test_a_seed_fixes_the_whole_run():
    first, again, other = (
        train("guess", replace(TINY, seed=seed), progress=False) for seed in (1, 1, 2**32 + 1)
    )
    assert first.curve == again.curve != other.curve
    np.testing.assert_equal(first.weights.layers, again.weights.layers)
    assert not np.array_equal(first.weights.layers[0][0], other.weights.layers[0][0])


def test_numpy_plays_as_torch_does():
    env = JinxVecEnv("guess", games=32, seed=0)
    model = make_model(env, replace(TINY, hidden=(8, 6), learning_rate=0.05)).learn(256)
    policy = NeuralPolicy(Weights(policy_layers(model), "guess", 0, {}))
    batch = Batch("guess", games=8, seed=0)
    step = batch.reset()
    for _ in range(8):
        theirs = model.policy.get_distribution(torch.tensor(step.observation), step.action_mask)
        expected = theirs.distribution.probs.detach().numpy()
        np.testing.assert_allclose(policy(step.observation, step.action_mask), expected, atol=1e-5)
        step = batch.step(batch.random_actions())


def test_a_run_is_saved_and_replaced_only_on_request(tmp_path):
    train("guess", TINY, folder=tmp_path, progress=False)
    with pytest.raises(ValueError, match="already holds a run"):
        train("guess", replace(TINY, seed=5), folder=tmp_path)
    assert Weights.load(tmp_path / "weights.safetensors").seed == 0

    run = train("guess", replace(TINY, seed=5), folder=tmp_path, overwrite=True, progress=False)
    assert Weights.load(tmp_path / "weights.safetensors").seed == 5
    points = json.loads((tmp_path / "curve.json").read_text())["points"]
    assert [point["steps"] for point in points] == [128, 256, 384, 512]
    logged = EventAccumulator(str(tmp_path / "tensorboard")).Reload().Scalars("rollout/mean_return")
    assert [each.value for each in logged] == pytest.approx([p.mean_return for p in run.curve])


def test_curves_keep_their_first_format(tmp_path):
    sample = json.loads((SAMPLES / "curve-v1.json").read_text())
    curve = [Point(**point) for point in sample["points"]]
    Run(Weights.load(SAMPLES / "weights-v1.safetensors"), curve, 0).save(tmp_path)
    assert json.loads((tmp_path / "curve.json").read_text()) == sample


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({"steps": 0}, "^steps must be greater than or equal to 1, not 0$"),
        ({"steps": 1.5}, "steps must be a whole number"),
        ({"entropy": float("nan")}, "entropy must be a finite number"),
        ({"hidden": ()}, "hidden: list should have at least 1"),
        ({"hidden": [64, 0]}, "hidden 2 must be"),
        ({"minibatches": 3}, "equal parts"),
        ({"games": 65_536, "horizon": 65_536}, "games times horizon"),
        ({"epochs": True}, "epochs must be a whole number"),
        ({"sparring": "random"}, "sparring must be a list"),
        ({"seed": -1}, "seed must be"),
    ],
)
def test_bad_settings_are_named(setting, cause):
    with pytest.raises(ValueError, match=cause):
        PPOConfig(**setting)


def test_settings_from_a_numpy_sweep_are_stored_as_plain_numbers():
    swept = PPOConfig(games=np.int64(8), clip=np.float32(0.5), gamma=1, hidden=[np.int8(4)])
    plain = PPOConfig(games=8, clip=0.5, gamma=1.0, hidden=(4,))
    assert (swept, json.dumps(swept.as_dict())) == (plain, json.dumps(plain.as_dict()))
