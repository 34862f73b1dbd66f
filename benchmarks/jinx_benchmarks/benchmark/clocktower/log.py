"""Every decision by day, as a table. It is far cheaper to keep than the games' events."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jinx_benchmarks.benchmark.clocktower.moves import NIGHT, Moves, whole
from jinx_benchmarks.benchmark.driver import Games, Turn
from jinx_envs.engine.runtime.sampling import Indices

_FIELDS = ("phase", "day", "round", "evil", "dead", "nominee", "nominators", "block", "draft")


class Rows(NamedTuple):
    """A row for each decision, in the order of play. Seats have their real numbers."""

    game: Indices
    seat: Indices
    action: Indices
    day: Indices
    round: Indices
    """Of talk, from 1; otherwise 0."""
    whispering: NDArray[np.bool_]
    evil: NDArray[np.bool_]
    """Whether the seat is evil now, whatever it was dealt."""
    nominee: Indices
    """The seat that this is a vote on, or -1."""
    block: Indices
    replaced: NDArray[np.bool_]
    """Whether the action was drawn at random, for want of a usable reply."""
    dead: NDArray[np.bool_]
    """This and the next have a column for each seat."""
    nominators: NDArray[np.bool_]

    def where(self, chosen: NDArray[np.bool_]) -> "Rows":
        return Rows._make(column[chosen] for column in self)


class Log:
    def __init__(self, games: Games) -> None:
        self.games, self.moves = games, Moves(games.game)
        places, slices = np.arange(games.game.layout.size), games.game.layout.slices
        self._columns = [places[slices[name]] for name in _FIELDS]
        self._wanted = np.concatenate(self._columns)
        self._steps: list[tuple[NDArray[np.generic], ...]] = []
        self._replaced = games.replaced.copy()

    def see(self, turn: Turn, actions: Indices) -> None:
        before, self._replaced = self._replaced, self.games.replaced.copy()
        replaced, seen = (self._replaced > before)[turn.games], turn.observation[:, self._wanted]
        self._steps.append((turn.games, turn.seats, actions, replaced, seen))

    def rows(self) -> Rows:
        game, seat, action, replaced, values = map(np.concatenate, zip(*self._steps, strict=True))
        cuts = np.cumsum([len(each) for each in self._columns])[:-1]
        seen = dict(zip(_FIELDS, np.split(values, cuts, axis=1), strict=True))
        players = self.games.game.players
        around = (np.arange(players) - seat[:, None]) % players

        def marked(name: str) -> NDArray[np.bool_]:
            return np.take_along_axis(seen[name] > 0, around, axis=1)

        def named(name: str) -> Indices:
            return np.where(seen[name].any(axis=1), marked(name).argmax(axis=1), -1)

        rows = Rows(
            game,
            seat,
            action,
            whole(seen["day"][:, 0]),
            whole(seen["round"][:, 0]),
            seen["draft"][:, 3] > 0,
            seen["evil"][:, 0] > 0,
            named("nominee"),
            named("block"),
            replaced,
            marked("dead"),
            marked("nominators"),
        )
        return rows.where((action >= 0) & (seen["phase"][:, NIGHT] == 0))

    def choosing(self, rows: Rows, verb: str) -> tuple[Rows, Indices]:
        """The rows with a verb that names a seat, and that seat."""
        block = self.moves[verb]
        rows = rows.where(np.isin(rows.action, block))
        return rows, (rows.seat + np.searchsorted(block, rows.action)) % self.games.game.players
