"""The memory that a MaskablePPO run needs. Importing this does not import torch."""

from typing import Any

from jinx_envs import Game
from jinx_envs.engine.runtime.memory import batch_bytes, check_memory
from jinx_training.config import PPOConfig


def run_bytes(game: Game[Any], config: PPOConfig) -> int:
    """The peak, beyond the libraries. The counts of copies are fitted to measured runs."""
    observation, mask, hidden = 4 * game.layout.size, 4 * game.actions, 4 * sum(config.hidden)
    playing = batch_bytes(game, config.games) + 4 * config.games * observation
    buffer = config.rollout * (observation + mask)
    # SB3 copies each of the buffer's arrays in turn, and only then takes minibatches.
    copying = config.rollout * max(observation, mask)
    learning = config.rollout // config.minibatches * (2 * observation + 13 * mask + 5 * hidden)
    return playing + buffer + max(copying, learning)


def check_footprint(game: Game[Any], config: PPOConfig) -> None:
    what = f"training on {config.games:,} games with a horizon of {config.horizon:,}"
    check_memory(run_bytes(game, config), what)
