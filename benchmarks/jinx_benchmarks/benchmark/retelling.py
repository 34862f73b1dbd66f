"""The events that a stateful policy hears through a screen that rewrites them."""

from collections.abc import Callable, Sequence

import numpy as np

from jinx_benchmarks.benchmark.driver import Games
from jinx_envs import Table
from jinx_envs.engine import Event
from jinx_envs.engine.events import numbered
from jinx_envs.engine.runtime.heard import Heard
from jinx_envs.engine.runtime.sampling import Indices


class Retelling:
    """`tell` takes a seat's whole history, so a table follows each game."""

    def __init__(
        self, games: Games, tell: Callable[[Sequence[Event], int, int], Sequence[Event]]
    ) -> None:
        self._games, self._tell = games, tell
        self._tables: dict[int, Table] = {}
        self._known, self._offered = np.zeros((2, *games.teams.shape), np.int64)

    def __call__(self, rows: Indices, seats: Indices) -> Heard:
        return Heard.from_lists(list(map(self._news, rows.tolist(), seats.tolist())), seats)

    def _news(self, row: int, seat: int) -> list[list[int]]:
        table = self._tables[row] = self._games.table(row, self._tables.get(row))
        told = self._tell(table.history(seat), row, seat)
        self._offered[row, seat] = len(told)
        return numbered(self._games.game.events, told[self._known[row, seat] :])

    def played(self, rows: Indices, seats: Indices) -> None:
        self._known[rows, seats] = self._offered[rows, seats]
