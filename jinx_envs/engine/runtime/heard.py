"""The events that each seat of a batch has been told since its last decision."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
from numba import types
from numpy.typing import NDArray

from jinx_envs.engine.jit.program import Program, rule
from jinx_envs.engine.runtime.buffers import writable
from jinx_envs.engine.runtime.sampling import Indices
from jinx_envs.engine.state import EVENT_WIDTH

WIDTH = EVENT_WIDTH - 1  # all but the audience, which may be a secret
_FIRST_ROOM = 64


class Heard(NamedTuple):
    """For each of some decisions, what its seat was told since its last one, oldest first."""

    events: NDArray[np.int32]
    """All of them, end to end. Each is its kind, a key of `game.events`, and then six values."""
    starts: Indices
    """Where each decision's events start, and then where the last one's end."""
    seats: Indices
    """Whose each decision is. Events give seats by these numbers, not clockwise."""

    def of(self, row: int) -> NDArray[np.int32]:
        return self.events[self.starts[row] : self.starts[row + 1]]

    def padded(self) -> NDArray[np.int32]:
        """Of the shape (decisions, most events, 7), filled out with -1."""
        counts = np.diff(self.starts)
        out = np.full((len(counts), counts.max(initial=0), WIDTH), -1, np.int32)
        out[np.arange(out.shape[1]) < counts[:, None]] = self.events
        return out

    @classmethod
    def from_lists(cls, lists: Sequence[Sequence[Sequence[int]]], seats: Indices) -> Self:
        events = np.array([event for each in lists for event in each], np.int32).reshape(-1, WIDTH)
        return cls(events, np.cumsum([0, *map(len, lists)]), seats)


@rule
def _post(
    outboxes: Any, told: Any, games: Any, ring: Any, totals: Any, cursors: Any, first: int
) -> int:
    """Move each game's outbox to its ring. Returns the row whose ring is full, or -1."""
    room = ring.shape[1]
    for row in range(first, len(games)):
        game = games[row]
        oldest = totals[game]
        for seat in range(cursors.shape[1]):
            oldest = min(oldest, cursors[game, seat])
        if totals[game] + told[game] - oldest > room:
            return row
        for event in range(told[game]):
            if outboxes[game, event, 0]:
                for column in range(EVENT_WIDTH):
                    ring[game, totals[game] & (room - 1), column] = outboxes[game, event, column]
                totals[game] += 1
        told[game] = 0
    return -1


@rule
def _deliver(
    games: Any, seats: Any, ring: Any, totals: Any, cursors: Any, out: Any, starts: Any
) -> None:
    count = 0
    for row in range(len(games)):
        game, seat = games[row], seats[row]
        for number in range(cursors[game, seat], totals[game]):
            event = ring[game, number & (ring.shape[1] - 1)]
            if event[0] >> seat & 1:
                for column in range(WIDTH):
                    out[count, column] = event[1 + column]
                count += 1
        starts[row + 1] = count


@cache
def _compiled() -> dict[str, Callable[..., Any]]:
    ints = types.int64[::1]
    kept = types.int32[:, :, ::1], ints, types.int64[:, ::1]
    return Program("heard", {"post": _post, "deliver": _deliver}).compile(
        {
            "post": (types.int32[:, :, :], types.int64[:], ints, *kept, types.int64),
            "deliver": (ints, ints, *kept, types.int32[:, ::1], ints),
        }
    )


class Inboxes:
    """Each game has a ring of its latest events, and each seat a place in it.

    The rings double whenever a seat's unread events would not fit, so none is ever lost.
    """

    def __init__(self, games: int, players: int) -> None:
        self._ring = np.zeros((games, _FIRST_ROOM, EVENT_WIDTH), np.int32)
        self._totals, self._acting = np.zeros(games, np.int64), np.zeros(games, np.int64)
        self._cursors = np.zeros((games, players), np.int64)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({name: writable(array) for name, array in state.items()})

    def follow(self, states: Any, games: Indices, played: Any, dealt: Any, seats: Indices) -> None:
        """Take in a step. `played` and `dealt` mark rows of `games`, and `seats` now act."""
        decided, new = games[played], games[dealt]
        self._cursors[decided, self._acting[decided]] = self._totals[decided]
        self._cursors[new], self._totals[new], self._acting[games] = 0, 0, seats
        outboxes, told, faults = _outboxes(states)
        if faults.any():
            raise RuntimeError("a game told more events in one step than its `burst`")
        row = 0
        while True:
            kept = self._ring, self._totals, self._cursors
            if (row := _compiled()["post"](outboxes, told, games, *kept, row)) < 0:
                break
            # An event's place in the doubled ring is its old one, or as far again.
            self._ring = np.tile(self._ring, (1, 2, 1))
        if not isinstance(states, np.ndarray):
            for game in games:
                states[game].told = 0

    def heard(self, games: Indices) -> Heard:
        seats, starts = self._acting[games], np.zeros(len(games) + 1, np.int64)
        most = int((self._totals[games] - self._cursors[games, seats]).sum())
        out = np.empty((most, WIDTH), np.int32)
        _compiled()["deliver"](games, seats, self._ring, self._totals, self._cursors, out, starts)
        return Heard(out[: starts[-1]], starts, seats)


def _outboxes(states: Any) -> tuple[Any, Any, Any]:
    if isinstance(states, np.ndarray):
        return states["outbox"], states["told"], states["fault"]
    told, faults = np.array([(state.told, state.fault) for state in states], np.int64).T
    return np.array([state.outbox for state in states], np.int32), told, faults
