"""What SB3's setters do to a `JinxVecEnv`: each works, or raises."""

import numpy as np
import pytest
from stable_baselines3.common.vec_env import VecMonitor

from jinx_training.vec_env import JinxVecEnv


def lowest(observation, mask):
    return np.eye(mask.shape[1])[mask.argmax(axis=1)]


@pytest.fixture
def env():
    return VecMonitor(JinxVecEnv("guess", games=200, seed=0, players=2, tiers=0))


def test_new_opponents_play_from_the_next_step(env):
    def mean_return():
        return env.step(np.full(200, 2))[1].mean()

    env.reset()
    assert mean_return() < -0.2  # a guess of 2 seldom beats a random one
    env.set_attr("opponents", lowest)
    mean_return()  # some had already guessed in these games
    assert mean_return() > 0.9
    assert env.get_attr("opponents", 0) == [lowest]
    with pytest.raises(ValueError, match="no agent 'nobody'"):
        env.set_attr("opponents", "nobody")


@pytest.mark.parametrize("name", ["seat", "players", "max_cycles", "illegal", "opponent"])
def test_a_setting_that_would_have_no_effect_raises(env, name):
    with pytest.raises(ValueError, match=name):
        env.set_attr(name, 1)


def test_a_caller_s_own_attribute_is_kept(env):
    env.set_attr("stage", 3)
    assert env.get_attr("stage", [0, 1]) == [3, 3]


def test_reset_options_raise_unless_they_are_empty(env):
    for empty in (None, {}, [{}] * 200):
        env.set_options(empty)
    for options in ({"presets": {"secret": 5}}, [{}, {"seat": 1}]):
        with pytest.raises(ValueError, match="no reset options"):
            env.set_options(options)
