"""What a `Batch` returns from a step, and what a seat sees of some states."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jinx_envs.engine.game import Game
from jinx_envs.engine.runtime.arguments import bounded
from jinx_envs.engine.runtime.encodings import Encoding
from jinx_envs.engine.runtime.kernels import kernels_for
from jinx_envs.engine.runtime.packing import unstash
from jinx_envs.engine.runtime.sampling import Indices
from jinx_envs.engine.state import Floats, Mask, record_type


@dataclass
class Step:
    """A row for each game. The arrays are fresh or the caller's own, to keep or to change."""

    seat: Indices
    """The seat that now acts."""
    observation: Floats
    action_mask: Mask
    rewards: Floats
    """What this step paid, of shape (games, players)."""
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    _game: Game[Any] = field(repr=False)
    _finals: Any = field(repr=False)  # the ended games, observed only if someone asks
    _encoding: Encoding | None = field(default=None, repr=False)

    @cached_property
    def ended(self) -> NDArray[np.bool_]:
        return self.terminated | self.truncated

    @cached_property
    def final_observation(self) -> Floats:
        """Each seat's last view of a game that just ended, else zeros: (games, players, size)."""
        encoding, players = self._encoding or Encoding(self._game), self._game.players
        final: Floats = np.zeros((len(self.seat), players, encoding.layout.size), encoding.dtype)
        for seat in range(players if self.ended.any() else 0):
            final[self.ended, seat] = self.observe_ended(seat)
        return final

    def observe_ended(self, seats: Any) -> Floats:
        """One seat's last view of each game that just ended: `final_observation` in part."""
        game = self._game
        states = unstash(self._finals, record_type(game.state_type, game.burst))
        return look(self._encoding or Encoding(game), states, seats)[0]


def look(encoding: Encoding, states: Any, seats: Any) -> tuple[Floats, Mask]:
    """The observation and mask of one seat in each state."""
    game, count = encoding.game, len(states)
    seats = np.full(count, seats) if np.ndim(seats) == 0 else seats
    seats = bounded("seats", seats, count, game.players)
    observations = np.empty((count, game.layout.size), np.float32)
    masks = np.empty((count, game.actions), np.int8)
    kernels_for(game, isinstance(states, np.ndarray)).look_many(states, seats, observations, masks)
    return encoding.observe(observations), encoding.mask(masks)
