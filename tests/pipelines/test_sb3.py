"""Stable-Baselines3 and MaskablePPO."""

import pytest
from needs import need
from training_examples import GAMES, check_learning, check_training

from jinx_envs.adapters.gym_env import JinxGymEnv

contrib = need("sb3_contrib")
checker = need("stable_baselines3.common.env_checker")
vec_env = need("jinx_training.vec_env")


@pytest.mark.parametrize("game", GAMES)
def test_the_example_trains_with_no_masked_action(game):
    check_training("sb3_ppo.py", game, 2048)


def test_the_example_learns_to_beat_random(monkeypatch, capsys):
    check_learning("sb3_ppo.py", 40_960, monkeypatch, capsys)


@pytest.mark.parametrize("layout", ["flat", "dict"])
@pytest.mark.parametrize("game", GAMES)
def test_the_one_seat_env_passes_the_checker(game, layout):
    checker.check_env(JinxGymEnv(game, layout=layout))


@pytest.mark.parametrize(("layout", "net"), [("flat", "MlpPolicy"), ("dict", "MultiInputPolicy")])
def test_either_env_trains_in_either_layout(layout, net):
    options = {"layout": layout, "illegal": "raise"}
    for env in (JinxGymEnv("guess", **options), vec_env.JinxVecEnv("guess", 4, **options)):
        model = contrib.MaskablePPO(net, env, n_steps=16, batch_size=16, n_epochs=1, seed=0)
        assert model.learn(64).num_timesteps == 64


def test_training_without_masks_is_stopped():
    env = vec_env.JinxVecEnv("guess", 4, illegal="raise")
    with pytest.raises(ValueError, match="is masked"):
        contrib.MaskablePPO("MlpPolicy", env, n_steps=16, seed=0).learn(64, use_masking=False)
