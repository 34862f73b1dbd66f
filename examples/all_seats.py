"""Actor-critic self-play that learns from every seat: python all_seats.py GAME [STEPS]"""

import sys

import numpy as np
import torch
from torch import as_tensor, distributions, nn

from jinx_benchmarks.matches import evaluate
from jinx_envs import Batch


def network(outputs):
    return nn.Sequential(nn.LazyLinear(64), nn.Tanh(), nn.Linear(64, outputs))


def train(game, steps=400_000, games=256, horizon=32):
    torch.manual_seed(0)
    batch, rows = Batch(game, games, seed=0), np.arange(games)
    actor, critic = network(batch.game.actions), network(batch.players)  # a value for each seat
    optimizer = torch.optim.Adam([*actor.parameters(), *critic.parameters()], lr=1e-2)
    seen = torch.zeros(horizon + 1, games, batch.game.layout.size)
    masks = torch.zeros(horizon + 1, games, batch.game.actions, dtype=torch.int8)
    slots = [
        {"observation": o.numpy(), "action_mask": m.numpy()}
        for o, m in zip(seen, masks, strict=True)
    ]

    def choose(observation, mask):
        logits = actor(as_tensor(observation)).masked_fill(as_tensor(mask == 0), -1e9)
        return distributions.Categorical(logits=logits)

    def values(step):
        turn = np.eye(batch.players, dtype=np.float32)[step.seat]
        return critic(as_tensor(np.hstack([step.observation, batch.hidden_state(), turn])))

    step = batch.reset(out=slots[0])
    for _ in range(0, steps, games * horizon):
        trail = []
        for t in range(horizon):
            choice, seat, value = choose(seen[t], masks[t]), step.seat, values(step)
            actions = choice.sample()
            step = batch.step(actions.numpy(), out=slots[t + 1])
            trail.append((choice.log_prob(actions), choice.entropy(), seat, value, step))
        loss, returns = 0, values(step).detach()
        for log_prob, entropy, seat, value, after in reversed(trail):
            returns = as_tensor(after.rewards) + returns * as_tensor(~after.ended)[:, None]
            errors = returns - value
            gain = log_prob * errors.detach()[rows, seat] + 0.02 * entropy
            loss += errors.square().mean() - gain.mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        seen[0], masks[0] = seen[-1], masks[-1]
    return lambda observation, mask: choose(observation, mask).probs.detach().numpy()


if __name__ == "__main__":
    game, *steps = sys.argv[1:] or ["guess"]
    print(evaluate(game, train(game, *map(int, steps)), against="random"))
