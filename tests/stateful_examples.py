"""A stateful policy whose every move depends on its seed and on all that it has seen and done."""

import numpy as np

from jinx_benchmarks.playing import play_table


class Hasher:
    def initial_state(self, seeds):
        return seeds.copy()

    def step(self, state, decisions):
        seen = np.rint(decisions.observation * 1000).astype(np.int64).sum(axis=1)
        state = (state * 48271 + seen + 7 * decisions.last_action) % (2**31 - 1)
        mask = decisions.action_mask
        nth = 1 + state % mask.sum(axis=1)
        return mask * (mask.cumsum(axis=1) == nth[:, None]), state


def actions_of(game, seed):
    """The game that this seed gives with a `Hasher` in every seat, as a record lists it."""
    return [list(each) for each in play_table(game, [Hasher()] * game.players, seed).decisions]
