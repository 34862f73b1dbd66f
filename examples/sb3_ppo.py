"""MaskablePPO against random opponents: python sb3_ppo.py GAME [STEPS]"""

import sys

import torch
from sb3_contrib import MaskablePPO

from jinx_benchmarks.matches import evaluate
from jinx_training.vec_env import JinxVecEnv


def train(game, steps=40_960):
    env = JinxVecEnv(game, games=256, opponents="random", illegal="raise")
    settings = {"n_steps": 8, "batch_size": 512, "n_epochs": 2, "gamma": 1, "ent_coef": 0.01}
    model = MaskablePPO("MlpPolicy", env, learning_rate=3e-3, seed=0, device="cpu", **settings)
    model.learn(steps)

    @torch.no_grad()
    def policy(observation, mask):
        choice = model.policy.get_distribution(torch.as_tensor(observation), mask)
        return choice.distribution.probs.numpy()

    return policy


if __name__ == "__main__":
    game, *steps = sys.argv[1:] or ["guess"]
    print(evaluate(game, train(game, *map(int, steps)), against="random"))
