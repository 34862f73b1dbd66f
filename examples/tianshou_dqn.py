"""Tianshou's DQN against random opponents: python tianshou_dqn.py GAME [STEPS]"""

import sys

import numpy as np
import torch
from tianshou.algorithm.modelfree.dqn import DQN, DiscreteQLearningPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv
from tianshou.trainer import OffPolicyTrainerParams
from tianshou.utils.net.common import Net

from jinx_benchmarks.matches import evaluate
from jinx_envs.adapters.gym_env import JinxGymEnv


def train(game, steps=15_000):
    torch.manual_seed(0)
    np.random.seed(0)  # Tianshou explores with NumPy's global generator
    envs = DummyVectorEnv([lambda: JinxGymEnv(game, layout="tianshou", illegal="raise")] * 32)
    envs.seed(0)
    seen, actions = envs.observation_space[0]["obs"], envs.action_space[0]
    net = Net(state_shape=seen.shape, action_shape=actions.n, hidden_sizes=[64, 64])
    actor = DiscreteQLearningPolicy(model=net, action_space=actions, eps_training=0.3)
    dqn = DQN(policy=actor, optim=AdamOptimizerFactory(lr=1e-3), target_update_freq=100)
    collector = Collector(dqn, envs, VectorReplayBuffer(20_000, len(envs)), exploration_noise=True)
    plan = {"max_epochs": 1, "epoch_num_steps": steps, "collection_step_num_env_steps": 256}
    plan |= {"batch_size": 256, "update_step_num_gradient_steps_per_sample": 0.03}
    dqn.run_training(OffPolicyTrainerParams(training_collector=collector, **plan))

    def policy(observation, mask):  # always the legal action of the highest value
        return np.eye(actions.n)[actor.compute_q_value(net(observation)[0], mask).argmax(1).numpy()]

    return policy


if __name__ == "__main__":
    game, *steps = sys.argv[1:] or ["guess"]
    print(evaluate(game, train(game, *map(int, steps)), against="random"))
