"""REINFORCE on `Batch`, against random opponents: python torch_loop.py GAME [STEPS]"""

import sys

import numpy as np
import torch
from torch import nn

from jinx_benchmarks.matches import evaluate
from jinx_envs import Batch


def train(game, steps=200_000, games=256):
    torch.manual_seed(0)
    batch = Batch(game, games, seed=0)  # it always raises on a masked action
    net = nn.Sequential(nn.LazyLinear(64), nn.Tanh(), nn.Linear(64, batch.game.actions))
    optimizer = torch.optim.Adam(net.parameters(), lr=3e-3)
    learner = np.arange(games) % batch.players  # its seat in each game

    def choose(observation, mask):
        logits = net(torch.as_tensor(observation)).masked_fill(torch.as_tensor(mask == 0), -1e9)
        return torch.distributions.Categorical(logits=logits)

    while steps > 0:
        step, playing = batch.reset(), np.ones(games, bool)
        log_prob, returns = torch.zeros(games), torch.zeros(games)
        while playing.any():
            actions, mine = batch.random_actions(), playing & (step.seat == learner)
            if mine.any():
                choice = choose(step.observation[mine], step.action_mask[mine])
                actions[mine] = chosen = choice.sample()
                log_prob[mine] += choice.log_prob(chosen)
            step = batch.step(actions, where=playing)
            returns += torch.as_tensor(step.rewards[np.arange(games), learner])
            playing, steps = playing & ~step.ended, steps - mine.sum()
        optimizer.zero_grad()
        (log_prob * (returns.mean() - returns)).mean().backward()
        optimizer.step()
    return lambda observation, mask: choose(observation, mask).probs.detach().numpy()


if __name__ == "__main__":
    game, *steps = sys.argv[1:] or ["guess"]
    result = evaluate(game, train(game, *map(int, steps)), against="random")
    print(f"win rate {result.win_rate:.3f} ({result.low:.3f} to {result.high:.3f})")
