"""Finds a near-equilibrium of the number game by optimistic Hedge with a small entropy bonus.

The search keeps to strategies that every seat shares, that aim at each rival equally and that read
the same from either end of the range. Against those, a reply gains nothing by breaking a symmetry.
"""

import numpy as np

from jinx_agents.solver.guess import aiming
from jinx_envs.games.guess.options import GuessOptions
from jinx_training.exact.guess_payoffs import Chances, steal_table, win_chances
from jinx_training.progress import progress_bar

TARGET_GAIN = 0.001
# The bonus damps Hedge's cycles and smooths the answer. It costs about its own size in gain.
TEMPERATURE = 3e-4
# (step size, steps). A long step can cycle for ever, so a miss starts again with a shorter one.
ATTEMPTS = ((10.0, 1200), (4.0, 3000), (1.5, 8000))


def equilibrium(o: GuessOptions, progress: bool = False) -> Chances:
    """The chance of each (number, move): the first attempt to reach the target, or the best."""
    spread = aiming(o.players, o.tiers)
    # A Jinx wins whenever making no move would, so the search leaves that out.
    moves = slice(1 if o.tiers else 0, None)
    table = steal_table(o.players, o.tiers)
    for _ in range(o.players):
        table = np.tensordot(table, spread[moves], (1, 1))
    found = []
    for size, steps in ATTEMPTS:
        found.append(_hedge(table, o.numbers, size, steps, progress))
        if found[-1][0] <= TARGET_GAIN:
            break
    entries = np.zeros((o.numbers, len(spread)))
    entries[:, moves] = min(found, key=lambda attempt: attempt[0])[1]
    return entries


def _hedge(
    table: Chances, numbers: int, size: float, steps: int, progress: bool
) -> tuple[float, Chances]:
    """The last strategy, after a best reply's gain against it."""
    forfeit = np.zeros(table.shape[1], bool)
    scores = chances = strategy = np.zeros((numbers, len(forfeit)))
    with progress_bar("solving guess", steps, progress) as bar:
        for _ in range(steps):
            logits = scores + size * chances  # optimism: the last payoffs count twice
            strategy = np.exp(logits - logits.max())
            strategy /= strategy.sum()
            chances = win_chances(table, forfeit, strategy, mirrored=True)
            scores = (1 - size * TEMPERATURE) * scores + size * chances
            bar.update()
    return float(chances.max() - (strategy * chances).sum()), strategy
