"""The learner's decisions since the last update, each linked to the same seat's next one."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from jinx_agents.networks.network import Past
from jinx_envs import Game
from jinx_envs.engine import Floats, Mask
from jinx_envs.engine.runtime.batch import Step
from jinx_envs.engine.runtime.sampling import Indices
from jinx_training.native.config import NativeConfig
from jinx_training.native.kernels import kernel
from jinx_training.native.plan import row_widths

OPEN, ENDED = -1, -2  # in place of a next row: the seat has yet to act again, or never will


class Experience:
    """A row for each decision. Its reward is all that the seat was paid until it next acted."""

    def __init__(self, game: Game[Any], config: NativeConfig, games: int) -> None:
        room, (size, truths) = games * (config.horizon + 1 + game.players), row_widths(game, config)
        self.observations: Floats = np.zeros((room, size), np.float32)
        self.truths: Floats = np.zeros((room, truths), np.float32)
        self.masks: Mask = np.zeros((room, game.actions), np.int8)
        self.states: Floats = np.zeros((room, config.memory), np.float32)
        """A recurrent network's, before each decision."""
        self.actions, self.following, self.last_actions, self.owners = np.zeros((4, room), np.int64)
        self.log_chances, self.values, self.rewards = np.zeros((3, room), np.float32)
        self.advantages, self.returns = np.zeros((2, room), np.float32)
        self.count = 0
        self._latest = np.full((games, game.players), OPEN, np.int64)
        self._earned = np.zeros((games, game.players))

    def clear(self) -> None:
        self.count, self._latest[:], self._earned[:] = 0, OPEN, 0

    def add(self, step: Step, games: Indices) -> slice:
        """New rows, for the seats that are to act in these games."""
        rows = self.link(games, step.seat)
        step.observation.take(games, 0, self.observations[rows], "clip")  # which spares a copy
        step.action_mask.take(games, 0, self.masks[rows], "clip")
        return rows

    def link(self, games: Indices, seats: Indices) -> slice:
        """`add`, where the caller writes what was seen. `seats` has an entry for every game."""
        rows = slice(self.count, self.count + len(games))
        _link(self._latest, games, seats, self.count, self.following, self.rewards)
        if self.states.size:
            self.owners[rows] = games * self._latest.shape[1] + seats[games]
        self.count = rows.stop
        return rows

    def pay(self, step: Step, tally: NDArray[np.float64]) -> None:
        """Book a step. To `tally` it adds the ended games, their learning seats and returns."""
        books = self._latest, self._earned, self.following, self.rewards
        _pay(step.rewards, step.terminated, step.truncated, *books, tally)

    def estimate(self, gamma: float, gae_lambda: float) -> Indices:
        """Work out the advantages and returns, and say which rows have them."""
        known = self.following[: self.count], self.rewards, self.values
        _estimate(*known, gamma, gae_lambda, self.advantages, self.returns)
        return np.flatnonzero(known[0] != OPEN)

    def draw_parts(self, rows: Indices, parts: int, rng: np.random.Generator) -> Indices:
        """A minibatch for each row. With memory, each seat's decisions stay together."""
        if self.states.size:
            return rng.integers(parts, size=self._latest.size)[self.owners[rows]]
        return rng.integers(parts, size=len(rows))

    def by_action(self, rows: Indices) -> Indices:
        """An order in which decisions of one kind lie together, and so have few legal actions."""
        return np.argsort(self.actions[rows].astype(np.uint16), kind="stable")

    def in_sequence(self, rows: Indices) -> tuple[Indices, Past | None]:
        """With memory, these rows reordered: each seat's first of a game, then its second, ..."""
        if not self.states.size:
            return rows, None
        given = np.zeros(self.count + 2, bool)  # OPEN and ENDED read the spare two
        given[rows] = True
        stretches, sequels = [np.setdiff1d(rows, self.following[rows])], []
        while (going := np.flatnonzero(given[self.following[stretches[-1]]])).size:
            stretches.append(self.following[stretches[-1][going]])
            sequels.append(going)
        rows = np.concatenate(stretches)
        return rows, Past(self.states[stretches[0]], self.last_actions[rows], sequels)

    def keep_open(self) -> None:
        """Drop all but the decisions whose sequel is still to come, for the next update to use."""
        waiting = self._latest >= 0
        rows = self._latest[waiting]
        self.count = len(rows)
        self._latest[waiting] = np.arange(self.count)
        seen = self.observations, self.truths, self.masks, self.actions, self.following
        past = self.states, self.last_actions, self.owners
        for column in (*seen, *past, self.log_chances, self.values, self.rewards):
            column[: self.count] = column[rows]


@kernel
def _link(
    latest: Indices, games: Indices, seats: Indices, row: int, following: Indices, rewards: Floats
) -> None:
    for game in games:
        before = latest[game, seats[game]]
        if before >= 0:
            following[before] = row
        latest[game, seats[game]], following[row], rewards[row] = row, OPEN, 0
        row += 1


@kernel
def _pay(
    paid: Floats,
    terminated: NDArray[np.bool_],
    truncated: NDArray[np.bool_],
    latest: Indices,
    earned: NDArray[np.float64],
    following: Indices,
    rewards: Floats,
    tally: NDArray[np.float64],
) -> None:
    for game in range(len(paid)):
        # A game that its own rules cut short is scored as a draw, so nothing more is to come.
        ended = terminated[game] or truncated[game]
        tally[0] += ended
        for seat in range(paid.shape[1]):
            if not ended and paid[game, seat] == 0:
                continue
            row = latest[game, seat]
            earned[game, seat] += paid[game, seat]
            if row >= 0:
                rewards[row] += paid[game, seat]
            if row >= 0 and ended:
                following[row] = ENDED
                tally[1] += 1
                tally[2] += earned[game, seat]
            if ended:
                latest[game, seat], earned[game, seat] = OPEN, 0


@kernel
def _estimate(
    following: Indices,
    rewards: Floats,
    values: Floats,
    gamma: float,
    gae_lambda: float,
    advantages: Floats,
    returns: Floats,
) -> None:
    """GAE along each seat's own chain of decisions."""
    for row in range(len(following) - 1, -1, -1):
        after = following[row]
        ahead = 0.0 if after < 0 else values[after] + gae_lambda * advantages[after]
        returns[row] = values[row] if after == OPEN else rewards[row] + gamma * ahead
        advantages[row] = returns[row] - values[row]
