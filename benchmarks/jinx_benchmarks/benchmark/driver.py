"""Plays deals side by side, between the seats under test and all the others."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from jinx_agents.language import runs
from jinx_envs import Batch, Game, Table
from jinx_envs.engine import Floats, Mask
from jinx_envs.engine.runtime.heard import Heard
from jinx_envs.engine.runtime.sampling import Indices, Sampler
from jinx_envs.engine.runtime.stateful import seat_seeds


class Turn(NamedTuple):
    """A row for each game in which one of some seats is to decide."""

    games: Indices
    seats: Indices
    observation: Floats
    mask: Mask

    def rows(self, chosen: Any) -> "Turn":
        """A copy of the rows that an array picks, which shares no memory with the rest."""
        return Turn(*(column[chosen] for column in self))


class Player(Protocol):
    """Whoever holds some of the seats of some games."""

    def choose(self, turn: Turn) -> Indices:
        """An action for each row. The turn's arrays are the player's to change."""

    def played(self, games: Indices, seats: Indices, actions: Indices) -> None: ...


class Games:
    """A game for each seed. It holds the truth, so no agent is ever handed it."""

    def __init__(self, game: Game[Any], seeds: Indices, line_up: Any = None) -> None:
        self.game, self.seeds, self.line_up = game, seeds, line_up
        self.seated: dict[int, dict[int, Any]] = {}
        """By row and seat, the copies of agents with memory."""
        self.words: dict[tuple[int, int], str] = {}
        """By row and step, what they said under free talk."""
        self._batch = Batch(game, len(seeds))
        self._first = self._batch.reset(seeds=seeds)
        self.teams = self._batch.teams()
        self.returns = np.zeros(self.teams.shape)
        self.truncated = np.zeros(len(seeds), bool)
        self.replaced = np.zeros(len(seeds), np.int64)
        """The unusable replies of agents that count them."""
        # Each seat has its own stream, so that one seat's extra steps shift no other's luck.
        rows, seats = np.indices(self.teams.shape).reshape(2, -1)
        self._sampler = Sampler(seat_seeds(seeds[rows], seats))
        self._moves: list[Indices] = []  # for each step, every game's action or -1

    def sample(self, turn: Turn, probabilities: Any) -> Indices:
        streams = turn.games * self.game.players + turn.seats
        return self._sampler.weighted(probabilities, turn.mask, streams)

    def listen(self) -> Callable[[Indices, Indices], Heard]:
        """Keep events from now, before play. The result gives those of the acting seats."""
        self._batch.keep_events()
        return lambda games, seats: self._batch.events(games)

    def truth(self, games: Indices) -> Floats:
        return self._batch.state(games)

    def table(self, row: int, earlier: Table | None = None) -> Table:
        """One game so far, with its events. An `earlier` table of it is played on, in place."""
        table = earlier or Table(self.game)
        if earlier is None:
            table.reset(int(self.seeds[row]))
        for actions in self._moves[len(table.decisions) :]:
            if table.over:
                break
            table.play(table.seat, int(actions[row]), self.words.get((row, len(table.decisions))))
        return table

    def play(
        self,
        own: NDArray[np.bool_],
        player: Player,
        others: Player,
        watch: Callable[[Turn, Indices], None] | None = None,
    ) -> NDArray[np.float64]:
        """Give `player` the seats marked in `own`, and return their share of each game's win."""
        step = self._first
        turn = Turn(np.arange(len(self.seeds)), step.seat, step.observation, step.action_mask)
        going = np.ones(len(self.seeds), bool)
        while going.any():
            actions, mine = np.full(len(going), -1), own[turn.games, turn.seats]
            for side, rows in (player, going & mine), (others, going & ~mine):
                if rows.any():
                    actions[rows] = chosen = side.choose(turn.rows(rows))
                    side.played(turn.games[rows], turn.seats[rows], chosen)
            if watch:
                watch(turn, actions)  # where an action is -1, the row's game is over
            games, actions = turn.games[going], actions[going]
            self._moves.append(np.full(len(self.seeds), -1))
            self._moves[-1][games] = actions
            step = self._batch.step_games(games, actions)
            self.returns[games] += step.rewards
            self.truncated[games] = step.truncated
            turn, going = Turn(games, step.seat, step.observation, step.action_mask), ~step.ended
        for row, players in self.seated.items():
            runs.leave(players, self.game, self.returns[row], self.truncated[row])
        return self.game.win_shares(self.returns, self.truncated).mean(axis=1, where=own)
