"""A `Batch` packs its games so closely that a rule which writes past its own changes the next."""

from typing import Any

import numpy as np

from jinx_envs.engine.game import Game
from jinx_envs.engine.jit.program import JIT
from jinx_envs.engine.runtime.batch import Batch
from jinx_envs.engine.state import new_states, record_type
from jinx_envs.testing.promises import BrokenPromiseError

_CANARY = 0x5A
_MOST_STEPS = 10_000


class _SpacedBatch(Batch):
    """Each game is followed by a gap full of one byte, where its neighbours would have lain."""

    def __init__(self, game: Game[Any], games: int, seed: int, max_cycles: int | None) -> None:
        super().__init__(game, games, seed, max_cycles=max_cycles)
        fields = record_type(game.state_type, game.burst).fields
        assert fields is not None
        self._offsets = {name: field[1] for name, field in fields.items()}
        self._end = self._offsets["presets"]
        self._states = new_states(game.state_type, game.burst, games, compiled=True)
        self._rows = self._states.view(np.uint8).reshape(games, -1)
        self._rows[:, : self._end] = self._memory[: self._end]  # the settings
        self._rows[:, self._end :] = _CANARY

    def overwritten(self) -> str | None:
        """The field at whose place a gap was written, if any was."""
        changed = np.flatnonzero((self._rows[:, self._end :] != _CANARY).any(axis=0))
        if not len(changed):
            return None
        return [name for name, at in self._offsets.items() if at <= self._end + changed[0]][-1]


def check_neighbours(game: Game[Any], games: int, seed: int, max_cycles: int | None) -> None:
    """Play many compiled games to their ends, which reaches rules that a few games would miss."""
    if not JIT:
        return
    batch, ended = _SpacedBatch(game, games, seed, max_cycles), np.zeros(games, bool)
    batch.reset()
    for _ in range(_MOST_STEPS):
        ended |= batch.step(batch.random_actions()).ended
        if ended.all():
            break
    batch.state()
    if name := batch.overwritten():
        raise BrokenPromiseError(
            "bounds",
            f"in a Batch of seed {seed}, a rule wrote into the next game: to `{name}`, which only "
            "a table has, or past the end of an array",
        )
