"""The exact best reply, and a near-equilibrium, in one sealed round of the number game."""

import numpy as np

from jinx_agents.loading import no_solver
from jinx_agents.solver.guess import COVERS, covers
from jinx_agents.solver.solutions import Tables
from jinx_envs.engine.runtime.batch import Batch, Step
from jinx_envs.engine.runtime.policy import Policy
from jinx_envs.games.guess import Guess
from jinx_training.exact import probabilities
from jinx_training.exact.guess_hedge import equilibrium
from jinx_training.exact.guess_payoffs import Chances, forfeiting, steal_table, win_chances
from jinx_training.progress import progress_bar

__all__ = ["COVERS", "covers", "exploit", "read_strategy", "reply_chances", "solve"]

_ROWS = 1024  # decisions put to a policy at once


def _check(game: Guess) -> None:
    if not covers(game):
        raise ValueError(f"guess has an exact best reply only for {COVERS}")


def _ask(policy: Policy, step: Step) -> Chances:
    """The chance of each legal action, as play would sample it."""
    mask = step.action_mask
    return probabilities(policy, step.observation, mask)[mask != 0].reshape(len(mask), -1)


def read_strategy(game: Guess, policy: Policy, progress: bool = False) -> Chances:
    """A policy's chance of each (number, choice of move). Every seat sees the same, so asks one."""
    _check(game)
    o = game.options
    first = _ask(policy, Batch(game, 1, seed=0).reset())[0]
    if not o.tiers:
        return first[:, None]
    played = np.flatnonzero(first)
    strategy = np.zeros((o.numbers, len(forfeiting(o.players, o.tiers))))
    with progress_bar("asking the agent", len(played), progress, "number", often_quick=True) as bar:
        for start in range(0, len(played), _ROWS):
            numbers = played[start : start + _ROWS]
            batch = Batch(game, len(numbers), seed=0)
            step = batch.reset()
            for _ in range(o.players):
                step = batch.step(1 + numbers)
            strategy[numbers] = first[numbers, None] * _ask(policy, step)
            bar.update(len(numbers))
    return strategy


def reply_chances(game: Guess, strategy: Chances, progress: bool = False) -> Chances:
    """The win chance of each (number, choice of move) against rivals who all play `strategy`."""
    _check(game)
    size = game.options.players, game.options.tiers
    with progress_bar("replying", len(strategy), progress, "secret", often_quick=True) as bar:
        return win_chances(steal_table(*size), forfeiting(*size), strategy, done=bar.update)


def exploit(game: Guess, policy: Policy, progress: bool = False) -> tuple[Chances, Chances]:
    """Each seat's win chance when all play the policy, and when it alone plays a best reply."""
    strategy = read_strategy(game, policy, progress)
    chances = reply_chances(game, strategy, progress)
    return np.full(game.players, (strategy * chances).sum()), np.full(game.players, chances.max())


def solve(game: Guess, progress: bool = False) -> Tables:
    if not covers(game):
        raise no_solver(game, COVERS)
    return {"entries": equilibrium(game.options, progress).astype(np.float32)}
