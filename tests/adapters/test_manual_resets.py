"""The vector env with autoreset disabled."""

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode

from jinx_envs.adapters.gym_vector import JinxVectorEnv
from jinx_envs.adapters.single_seat import SingleSeatBatch


def started(**options):
    env = JinxVectorEnv("guess", 2, **options)
    env.reset(seed=0)
    return env


def test_resetting_the_games_that_ended_loses_no_step_and_no_game():
    env = gymnasium.make_vec("jinx/DiceChoice-v0", 8, autoreset_mode=AutoresetMode.DISABLED)
    assert env.metadata["autoreset_mode"] is AutoresetMode.DISABLED
    twin = SingleSeatBatch("dice_choice", 8)
    twin.reset(3)
    seen, info = env.reset(seed=3)
    partly = 0
    for _ in range(60):
        assert np.array_equal(seen, twin.observation)
        actions = info["action_mask"].argmax(axis=1)
        seen, reward, ended, _, info = env.step(actions)
        outcome = twin.step(actions)
        assert np.array_equal(reward, outcome.reward)
        if ended.any():
            assert np.array_equal(seen[ended], outcome.final_observation[ended])
            partly += not ended.all()
            seen, info = env.reset(options={"reset_mask": ended})
    assert partly


def test_a_game_that_ended_must_be_reset_and_no_other_may_be():
    env = started(autoreset_mode="Disabled")
    with pytest.raises(ValueError, match="just those that ended"):
        env.reset(options={"reset_mask": np.array([True, False])})
    for _ in range(2):
        env.step(env.action_masks().argmax(axis=1))
    with pytest.raises(RuntimeError, match="some games are over"):
        env.step(np.zeros(2, int))


def test_other_modes_are_refused():
    with pytest.raises(ValueError, match="autoreset_mode"):
        started(autoreset_mode=AutoresetMode.SAME_STEP)
    with pytest.raises(ValueError, match="no reset_mask"):
        started().reset(options={"reset_mask": np.ones(2, bool)})
