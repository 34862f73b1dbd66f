"""Tianshou: DQN on the one-seat env, and the multi-agent collector on AEC."""

import numpy as np
import pytest
from needs import need
from training_examples import GAMES, check_learning, check_training

import jinx_envs

data = need("tianshou.data")
envs = need("tianshou.env")
marl = need("tianshou.algorithm.multiagent.marl")
RandomSeat = need("tianshou.algorithm.random").MARLRandomDiscreteMaskedOffPolicyAlgorithm


def collect(game, **how):
    def make():
        return envs.PettingZooEnv(jinx_envs.env(game, illegal="raise"))

    np.random.seed(0)
    env = make()
    seats = [RandomSeat(env.action_space) for _ in env.agents]
    algorithm = marl.MultiAgentOffPolicyAlgorithm(algorithms=seats, env=env)
    collector = data.Collector(
        algorithm, envs.DummyVectorEnv([make]), data.VectorReplayBuffer(4000, 1)
    )
    collector.env.seed(0)
    collector.env.workers[0].action_space.seed(0)
    return collector.collect(n_episode=2, reset_before_collect=True, **how), collector.buffer


@pytest.mark.parametrize("game", GAMES)
def test_the_example_trains_with_no_masked_action(game):
    check_training("tianshou_dqn.py", game, 512)


def test_the_example_learns_to_beat_random(monkeypatch, capsys):
    check_learning("tianshou_dqn.py", 15_000, monkeypatch, capsys)


@pytest.mark.parametrize("game", GAMES)
def test_the_multi_agent_collector_plays_whole_games(game):
    stats, buffer = collect(game)
    assert stats.returns.shape == (2, jinx_envs.make_game(game).players)
    assert stats.returns.any()
    assert buffer.terminated.sum() == 2


def test_collecting_without_masks_is_stopped():
    with pytest.raises(jinx_envs.IllegalActionError):
        collect("guess", random=True)
