"""A start for PPO in a long game, where random play finds nothing to learn from."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import torch

from jinx_envs import Batch, Game
from jinx_envs.engine.runtime.policy import find_policy
from jinx_training.progress import progress_bar

GAMES = 512
LEARNING_RATE = 3e-3
OWN_MOVES = 0.25  # how often the pupil's own choice is played, so that it sees its mistakes
SMOOTHING = 0.02  # leaves every legal action possible, for PPO to explore


def imitate(
    pupils: Sequence[tuple[Game[Any], Callable[[torch.Tensor], torch.Tensor]]],
    parameters: Iterable[torch.Tensor],
    steps: int,
    seed: int,
    progress: bool,
) -> None:
    """Fit the pupil's logits to the probabilities of `scripted`, on fresh games at every update.

    Each table has its own way to ask the pupil, and they take turns.
    """
    teachers: Any = [find_policy(game, "scripted") for game, _ in pupils]
    updates = -(-steps // GAMES)
    optimizer = torch.optim.Adam(parameters, LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, updates)
    batches, rng = [Batch(game, GAMES, seed) for game, _ in pupils], np.random.default_rng(seed)
    views = [batch.reset() for batch in batches]
    with progress_bar("imitating scripted", updates * GAMES, progress) as bar:
        for update in range(updates):
            table = update % len(pupils)
            (_, pupil), batch, step = pupils[table], batches[table], views[table]
            mask = step.action_mask
            taught = teachers[table](step.observation, mask)
            spread = mask / mask.sum(axis=1, keepdims=True, dtype=np.float32)
            target = torch.from_numpy((1 - SMOOTHING) * taught + SMOOTHING * spread)
            logits = pupil(torch.from_numpy(step.observation))
            logs = logits.masked_fill(torch.from_numpy(mask == 0), -1e8).log_softmax(dim=1)
            loss = -(target * logs).sum(dim=1).mean()
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            optimizer.step()
            schedule.step()
            own = rng.random((GAMES, 1)) < OWN_MOVES
            played = np.where(own, logs.detach().exp().numpy(), taught)
            views[table] = batch.step(batch.sampler.weighted(played, mask))
            bar.set_postfix_str(f"loss {loss.item():.3f}", refresh=False)
            bar.update(GAMES)
