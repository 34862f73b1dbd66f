"""Policies that keep state for each seat of each game, and are still called on whole batches."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol, TypeGuard

import numpy as np
from numpy.typing import NDArray

from jinx_envs.engine.runtime.heard import Heard
from jinx_envs.engine.runtime.sampling import Indices, PolicyError, many_random_bits
from jinx_envs.engine.runtime.table import Table
from jinx_envs.engine.state import Floats, Mask
from jinx_envs.engine.streams import SEAT_SEEDS

_NO_ACTION = -1
_ONLY_GAME = np.zeros(1, np.int64)


@dataclass(frozen=True)
class Decisions:
    """A row for each seat that is to act. No two rows are the same seat of the same game."""

    observation: Floats
    action_mask: Mask
    last_action: Indices
    """What the seat played at its previous decision of this game, or -1."""
    events: Heard | None = None
    """What it has been told since, for a policy whose `hears_events` is true."""


class StatefulPolicy(Protocol):
    """A policy with memory or a drawn style, such as a recurrent network or a stranger.

    The caller stores each seat's state, so one object serves any number of seats and games.
    A row's answer must depend on that row alone.
    """

    def initial_state(self, seeds: Indices) -> NDArray[Any]:
        """A row for each seat that starts a game. All its luck must come from its own seed."""

    def step(self, state: NDArray[Any], decisions: Decisions) -> tuple[NDArray[Any], NDArray[Any]]:
        """Each row's action probabilities, and its next state. `state` may be changed in place."""


def is_stateful(agent: object) -> TypeGuard[StatefulPolicy]:
    return hasattr(agent, "initial_state") and hasattr(agent, "step")


def hears_events(agent: object) -> bool:
    return is_stateful(agent) and bool(getattr(agent, "hears_events", False))


def seat_seeds(game_seeds: Indices, seats: Indices) -> Indices:
    """The seed of one seat in each game. It has 31 bits, so it does not give away the game's 63."""
    return many_random_bits(game_seeds, SEAT_SEEDS + seats) >> 32


class SeatStates:
    """One stateful policy's state in the seats of some games, made at a seat's first decision.

    `listen(games, seats)` gives their events, if the policy hears any.
    """

    def __init__(
        self,
        policy: StatefulPolicy,
        game_seeds: Indices,
        players: int,
        listen: Callable[[Indices, Indices], Heard] | None = None,
    ) -> None:
        self.policy, self._listen = policy, listen if hears_events(policy) else None
        self.game_seeds = np.array(game_seeds, np.int64)
        self._last = np.full((len(game_seeds), players), _NO_ACTION, np.int64)
        self._states: Any = None  # until the policy has shown their shape and type
        self._next: Any = None

    def restart(self, games: Indices, game_seeds: Indices) -> None:
        """Forget these games, which have been dealt anew from these seeds."""
        self.game_seeds[games], self._last[games] = game_seeds, _NO_ACTION

    def probabilities(
        self, games: Indices, seats: Indices, observations: Floats, masks: Mask
    ) -> NDArray[Any]:
        """Ask the policy about one seat in each of these games. Nothing is kept until `played`."""
        answer: Any = self.policy.step(*self.facing(games, seats, observations, masks))
        if not isinstance(answer, tuple) or len(answer) != 2:
            raise PolicyError("step must return a pair: the probabilities and the next state")
        self._next = self._checked("step", answer[1], len(games))
        return answer[0]

    def facing(
        self, games: Indices, seats: Indices, observations: Floats, masks: Mask
    ) -> tuple[NDArray[Any], Decisions]:
        """What the policy is given for these seats: a copy of their state, and their decisions."""
        last = self._last[games, seats]
        if (new := last == _NO_ACTION).any():
            self._begin(games[new], seats[new])
        heard = self._listen(games, seats) if self._listen else None
        return self._states[games, seats], Decisions(observations, masks.copy(), last, heard)

    def played(self, games: Indices, seats: Indices, actions: Indices) -> None:
        """The seats that were last asked about have played these actions."""
        self._states[games, seats], self._last[games, seats] = self._next, actions

    def _begin(self, games: Indices, seats: Indices) -> None:
        first = np.asarray(self.policy.initial_state(seat_seeds(self.game_seeds[games], seats)))
        if self._states is None:
            self._states = np.zeros((*self._last.shape, *first.shape[1:]), first.dtype)
        self._states[games, seats] = self._checked("initial_state", first, len(games))

    def _checked(self, method: str, given: Any, rows: int) -> NDArray[Any]:
        state, shape = np.asarray(given), (rows, *self._states.shape[2:])
        if state.shape != shape:
            raise PolicyError(
                f"{method} returned a state of the shape {state.shape}, not {shape}: "
                "one array, with a row for each seat"
            )
        if not np.can_cast(state.dtype, self._states.dtype, "same_kind"):
            raise PolicyError(
                f"{method} returned a state of {state.dtype}, which does not fit the "
                f"{self._states.dtype} that initial_state first gave"
            )
        return state


class SeatedPolicy:
    """A stateful policy in one seat of a `Table`.

    Where the seat has made decisions that it was not asked about, as in a resumed game, it first
    goes through the game from the deal.
    """

    def __init__(self, policy: StatefulPolicy, seat: int) -> None:
        self.policy, self._seat, self._seats = policy, seat, np.array([seat])
        self._asked: tuple[int | None, list[tuple[int, int]]] = (None, [])  # at which point

    def probabilities(self, table: Table) -> NDArray[Any]:
        """One row, for the decision that the seat owes now."""
        (seed, known), self._asked = self._asked, (None, [])
        since = [action for seat, action in table.decisions[len(known) :] if seat == self._seat]
        if seed == table.seed and len(since) == 1 and table.decisions[: len(known)] == known:
            self._states.played(_ONLY_GAME, self._seats, np.array(since))
        else:
            self._catch_up(table)
        answer = self._ask(table)
        self._asked = (table.seed, table.decisions.copy())
        return answer

    def _ask(self, table: Table) -> NDArray[Any]:
        observation, mask = table.observe(self._seat)
        if hears_events(self.policy):
            log = table.log()
            self._news = [row[1:] for row in log[self._read :] if row[0] >> self._seat & 1]
            self._read: int = len(log)
        return self._states.probabilities(_ONLY_GAME, self._seats, observation[None], mask[None])

    def _heard(self, games: Indices, seats: Indices) -> Heard:
        return Heard.from_lists([self._news], seats)

    def _catch_up(self, table: Table) -> None:
        self._states: SeatStates = SeatStates(
            self.policy, np.array([table.seed]), table.game.players, self._heard
        )
        self._read = 0
        for earlier, action in _earlier_decisions(table, self._seat):
            self._ask(earlier)
            self._states.played(_ONLY_GAME, self._seats, np.array([action]))


def _earlier_decisions(table: Table, seat: int) -> Iterator[tuple[Table, int]]:
    """The game as it stood before each decision of `seat`, and what the seat then played."""
    own = [at for at, (actor, _) in enumerate(table.decisions) if actor == seat]
    if not own:
        return

    def presets(at: int) -> list[tuple[int, int]]:
        return [(kind, answer) for when, kind, answer in table.presets if when == at]

    again = table.copy()
    again.deal(table.seed or 0, presets(-1))
    for at, (actor, action) in enumerate(table.decisions[: own[-1] + 1]):
        again.queue(presets(at), at)
        while not (again.owed or again.over):  # a paced table stops where nobody decides
            again.idle()
        if actor == seat:
            yield again, action
        again.play(actor, action)
