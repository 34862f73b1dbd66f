"""The moves of the number game, over any PettingZoo game."""

from typing import Any

from pettingzoo import AECEnv, ParallelEnv

from jinx_envs.games.guess.wrapper.envs import JinxedAECEnv, JinxedParallelEnv
from jinx_envs.games.guess.wrapper.moves import Immune, Moves, Outcome, Score

__all__ = ["Outcome", "with_jinx"]


def with_jinx(
    env: Any,
    *,
    tiers: int = 2,
    score: Score | None = None,
    immune: Immune | None = None,
    ties: str = "random",
    illegal: str = "replace",
) -> JinxedAECEnv | JinxedParallelEnv:
    """Put a sealed round of moves before an AEC or Parallel game, and pay the win's last holder.

    `score(env, returns)` gives each agent a number, highest best; by default its return.
    `immune(env, returns)` names the agents that nobody can steal from. `ties` is "random", a
    hidden order drawn from the seed, or "seats", the order of `possible_agents`.
    """
    if not isinstance(env, AECEnv | ParallelEnv):
        raise ValueError(f"env must be a PettingZoo AECEnv or ParallelEnv, not {env!r:.80}")
    moves = Moves(getattr(env, "possible_agents", ()), tiers, score, immune, ties)
    return (JinxedAECEnv if isinstance(env, AECEnv) else JinxedParallelEnv)(env, moves, illegal)
