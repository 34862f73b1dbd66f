"""A Stable-Baselines3 `.zip` plays as it did in SB3, or is refused."""

import re
import runpy

import gymnasium
import numpy as np
import pytest
import torch
from pages import ROOT
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3 import A2C, PPO
from stable_baselines3.common.torch_layers import FlattenExtractor
from stable_baselines3.common.vec_env import VecNormalize

import jinx_agents
from jinx_benchmarks.benchmark import benchmark
from jinx_benchmarks.matches import evaluate
from jinx_benchmarks.tournament.running import Tournament
from jinx_envs import Batch, make_game
from jinx_training.exploit import exploit
from jinx_training.vec_env import JinxVecEnv

GUESS = make_game("guess", players=3)


class ReluPolicy(MaskableActorCriticPolicy):
    def __init__(self, *spaces, **settings):
        super().__init__(*spaces, activation_fn=torch.nn.ReLU, **settings)


class DoubledFlattenExtractor(FlattenExtractor):
    def forward(self, observations):
        return 2 * super().forward(observations)


def vec_env():
    return JinxVecEnv(GUESS, games=4, seed=0)


def gym_env():
    return gymnasium.make("jinx/Guess-v0", players=3)


def trained(path, env=vec_env, policy="MlpPolicy", learner=MaskablePPO, steps=8, **settings):
    sizes = {} if learner is A2C else {"batch_size": 4, "n_epochs": 1}
    model = learner(policy, env(), n_steps=4, seed=0, policy_kwargs=settings, **sizes)
    if steps:
        model.learn(steps)
    model.policy.action_net.weight.data *= 100
    model.save(path)
    return model


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.zip"


@pytest.mark.parametrize(
    "how",
    [
        {},
        {"steps": 0},
        {"activation_fn": torch.nn.ReLU, "net_arch": [8]},
        {"features_extractor_class": FlattenExtractor, "net_arch": {"pi": [], "vf": [4]}},
        {"env": lambda: VecNormalize(vec_env(), norm_obs=False)},
        {"env": gym_env, "learner": PPO},
        {"learner": A2C},
    ],
)
def test_it_plays_as_it_did_in_sb3(path, how):
    model, step = trained(path, **how), Batch(GUESS, 4, seed=0).reset()
    theirs = model.policy.get_distribution(torch.tensor(step.observation)).distribution.probs
    ours = jinx_agents.load(GUESS, path)(step.observation, np.ones_like(step.action_mask))
    assert ours == pytest.approx(theirs.detach().numpy(), abs=1e-6)


@pytest.mark.parametrize(
    ("how", "cause"),
    [
        ({"env": lambda: VecNormalize(vec_env())}, "under VecNormalize"),
        ({"env": lambda: VecNormalize(vec_env(), clip_obs=1), "steps": 32}, "under VecNormalize"),
        ({"env": lambda: gymnasium.wrappers.NormalizeObservation(gym_env())}, "a wrapper changed"),
        (
            {"env": lambda: gymnasium.wrappers.TransformObservation(gym_env(), np.negative, None)},
            "a wrapper rescaled",
        ),
        ({"policy": ReluPolicy}, "its policy class is its own"),
        ({"features_extractor_class": DoubledFlattenExtractor}, "own features extractor"),
        ({"activation_fn": torch.nn.ELU}, "uses ELU"),
        ({"env": lambda: JinxVecEnv("guess", games=4)}, r"they map \d+ inputs"),
    ],
)
def test_what_would_play_otherwise_is_refused(path, how, cause):
    trained(path, **how)
    with pytest.raises(ValueError, match=f"model.zip: .*{cause}"):
        jinx_agents.load(GUESS, path)


def test_a_cut_archive_is_refused(path):
    trained(path)
    path.write_bytes(path.read_bytes()[:999])
    with pytest.raises(ValueError, match="not a readable"):
        jinx_agents.load(GUESS, path)


def test_it_is_an_agent_wherever_one_is_named(path):
    trained(path)
    assert evaluate(GUESS, path, games=6).games == 6
    assert Tournament(GUESS, [path, "random"], 6).play().games == 6
    assert exploit(GUESS, path).gain == exploit(GUESS, jinx_agents.load(GUESS, path)).gain
    env = gymnasium.make("jinx/Guess-v0", players=3, opponents=str(path))
    assert env.reset(seed=0)[0] in env.observation_space


def test_the_docs_callable_plays_with_the_statistics(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    model = trained(path, env=lambda: VecNormalize(vec_env()))
    env = model.get_vec_normalize_env()
    env.save("vec_normalize.pkl")
    (source,) = re.findall(r"```py\n(.*?)```", (ROOT / "docs/pipelines.md").read_text(), re.S)
    path.with_name("mine.py").write_text(source)
    env.training = False
    inputs, masks = torch.tensor(env.reset()), env.venv.action_masks()
    theirs = model.policy.get_distribution(inputs, masks).distribution.probs.detach().numpy()
    assert runpy.run_path("mine.py")["act"](env.get_original_obs(), masks) == pytest.approx(theirs)


def test_the_benchmark_takes_it(path):
    trained(path)
    result = benchmark(GUESS, path, 6, reference_games=3, workers=1)
    assert (result.agent, result.games) == (str(path), 6)
    assert result.exploitability.nash_conv > 0
