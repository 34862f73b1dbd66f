"""Policies that keep state for each seat of each game, and are still called on whole batches."""

from dataclasses import dataclass
from typing import Any, Protocol, TypeGuard

import numpy as np
from numpy.typing import NDArray

from jinx_envs.engine.runtime.sampling import Indices, PolicyError, many_random_bits
from jinx_envs.engine.state import Floats, Mask

_SEAT_SEEDS = 5 << 40  # an index that neither a game's luck nor its choices reach


@dataclass(frozen=True)
class Decisions:
    """A row for each seat that is to act. No two rows are the same seat of the same game."""

    observation: Floats
    action_mask: Mask
    last_action: Indices
    """What the seat played at its previous decision of this game, or -1."""


class StatefulPolicy(Protocol):
    """A policy with memory or a drawn style, such as a recurrent network or a stranger.

    The caller stores each seat's state, so one object serves any number of seats and games.
    """

    def initial_state(self, seeds: Indices) -> NDArray[Any]:
        """A row for each seat that starts a game. All its luck must come from its own seed."""

    def step(self, state: NDArray[Any], decisions: Decisions) -> tuple[NDArray[Any], NDArray[Any]]:
        """Each row's action probabilities, and its next state. `state` may be changed in place."""


def is_stateful(agent: object) -> TypeGuard[StatefulPolicy]:
    return hasattr(agent, "initial_state") and hasattr(agent, "step")


def seat_seeds(game_seeds: Indices, players: int) -> Indices:
    """A seed for each seat of each game: (games, players).

    It keeps 31 bits of the 63, so that a seat cannot work back to its game's seed.
    """
    keys = np.repeat(game_seeds, players)
    indices = np.tile(_SEAT_SEEDS + np.arange(players), len(game_seeds))
    return (many_random_bits(keys, indices) >> 32).reshape(-1, players)


class SeatStates:
    """One stateful policy's state in every seat of some games."""

    def __init__(self, policy: StatefulPolicy, game_seeds: Indices, players: int) -> None:
        self.policy, self._players = policy, players
        self._states = self._initial(game_seeds)
        self._last = np.full((len(game_seeds), players), -1, np.int64)

    def _initial(self, game_seeds: Indices) -> NDArray[Any]:
        seeds = seat_seeds(game_seeds, self._players)
        states = np.array(self.policy.initial_state(seeds.ravel()))
        if states.shape[:1] != (seeds.size,):
            raise PolicyError(
                f"initial_state returned the shape {states.shape}, "
                f"not a row for each of its {seeds.size} seeds"
            )
        return states.reshape(*seeds.shape, *states.shape[1:])

    def restart(self, games: Indices, game_seeds: Indices) -> None:
        """Forget these games, which have been dealt anew from these seeds."""
        if len(games):
            self._states[games], self._last[games] = self._initial(game_seeds), -1

    def probabilities(
        self, games: Indices, seats: Indices, observations: Floats, masks: Mask
    ) -> NDArray[Any]:
        """Ask the policy about one seat in each of these games, and keep its new state."""
        before = self._states[games, seats]
        decisions = Decisions(observations, masks.copy(), self._last[games, seats])
        answer: Any = self.policy.step(before, decisions)
        if not isinstance(answer, tuple) or len(answer) != 2:
            raise PolicyError("step must return a pair: the probabilities and the next state")
        if np.shape(answer[1]) != before.shape:
            raise PolicyError(
                f"step returned a state of the shape {np.shape(answer[1])}, not {before.shape}"
            )
        self._states[games, seats] = answer[1]
        return answer[0]

    def played(self, games: Indices, seats: Indices, actions: Indices) -> None:
        self._last[games, seats] = actions
