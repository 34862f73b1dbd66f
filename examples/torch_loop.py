"""REINFORCE on `Batch`, against random opponents: python torch_loop.py GAME [STEPS]"""

import sys

import numpy as np
from torch import as_tensor, distributions, manual_seed, nn, optim, zeros

from jinx_benchmarks.matches import evaluate
from jinx_envs import Batch


def train(game, steps=200_000, games=256):
    manual_seed(0)
    batch = Batch(game, games, seed=0)  # it always raises on a masked action
    net = nn.Sequential(nn.LazyLinear(64), nn.Tanh(), nn.Linear(64, batch.game.actions))
    optimizer = optim.Adam(net.parameters(), lr=3e-3)
    learner = np.arange(games) % batch.players  # its seat in each game

    def choose(observation, mask):
        logits = net(as_tensor(observation)).masked_fill(as_tensor(mask == 0), -1e9)
        return distributions.Categorical(logits=logits)

    while steps > 0:
        step, playing, log_prob, returns = batch.reset(), np.ones(games, bool), zeros(games), 0
        while playing.any():
            actions, mine = batch.random_actions(), playing & (step.seat == learner)
            choice = choose(step.observation[mine], step.action_mask[mine])
            actions[mine] = chosen = choice.sample()
            log_prob[mine] += choice.log_prob(chosen)
            step = batch.step(actions, where=playing)
            returns += as_tensor(step.rewards[np.arange(games), learner])
            playing, steps = playing & ~step.ended, steps - mine.sum()
        optimizer.zero_grad()
        (log_prob * (returns.mean() - returns)).mean().backward()
        optimizer.step()
    return lambda observation, mask: choose(observation, mask).probs.detach().numpy()


if __name__ == "__main__":
    game, *steps = sys.argv[1:] or ["guess"]
    print(evaluate(game, train(game, *map(int, steps)), against="random"))
