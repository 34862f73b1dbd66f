"""One layout and one action space for every table of a game, so that weights transfer.

A universal observation is worked out from the ordinary one, and so can reveal nothing more.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from math import prod
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from jinx_envs.engine.game import Field, Game, Layout
from jinx_envs.engine.state import Floats, Mask

TABLE, SEAT, PAIR, STATEMENT = "", "seat", "pair", "statement"
Named = Mapping[str, Floats]


def category(
    name: str, shape: tuple[int, ...], meaning: str, count: int, per: str = TABLE
) -> Field:
    """A field whose numbers are each one of `count` things, counted from 1, or 0 for none."""
    return Field(name, shape, meaning, high=count, categories=count + 1, per=per)


def one_hot_place(flags: Floats, names: Any = None) -> Floats:
    """The flag that is set along the last axis, as a category: by its place, or by `names`."""
    names = np.arange(flags.shape[-1]) if names is None else np.asarray(names)
    return flags @ (names + 1).astype(np.float32)


class Universal(ABC):
    """Translates a game's observations, masks and actions. `game.universal` is the usual one.

    It has room for `seats`, by default the most that the game allows. Seats count clockwise from
    the observer, and absent ones hold zeros.
    """

    max_seats: ClassVar[int]
    free: ClassVar[tuple[str, ...]] = ("players",)
    """The options that change neither the layout nor the actions."""

    def __init__(self, game: Game[Any], seats: int | None = None) -> None:
        self.game: Any = game
        self.seats = seats = seats or self.max_seats
        most = self.max_seats
        self.layout = Layout(
            [
                Field("players", (most,), "a 1 for each player, so that like counts look alike"),
                category("clockwise", (seats,), "steps from the observer, plus 1", most, SEAT),
                category("anticlockwise", (seats,), "the same, the other way", most, SEAT),
                *self.fields(),
            ]
        )
        around = [f"+{steps}" for steps in range(seats)]
        self.action_names = ["wait", *self.name_actions(around)]
        self.actions = len(self.action_names)
        self.seat_actions = [i for i, name in enumerate(self.action_names) if name.endswith(" +0")]
        """The first action of each verb that has one for every seat."""
        numbers = {name: number for number, name in enumerate(self.action_names)}
        own = ["wait", *game.action_names(around[: game.players])]
        self.places: NDArray[np.int64] = np.array([numbers[name] for name in own])
        """The universal number of each of the game's own actions."""
        self._own = np.full(self.actions, -1)
        self._own[self.places] = np.arange(game.actions)

    @abstractmethod
    def fields(self) -> Sequence[Field]:
        """A field with the name of an ordinary one is a copy of it, unless it has categories."""

    def fill(self, seen: Named, out: Named) -> None:  # noqa: B027
        """Write the fields that are not copies. Both have a row for each observation."""

    def name_actions(self, around: Sequence[str]) -> Sequence[str]:
        """The names of actions 1 and up, among which are all those of any table."""
        names: Sequence[str] = self.game.action_names(around)
        return names

    def widened(self, *names: str, per: str = TABLE) -> list[Field]:
        """Ordinary fields, with their first axis, or for pairs both, as long as `seats`."""
        axes = {TABLE: 0, SEAT: 1, PAIR: 2}[per]
        known = {field.name: field for field in self.game.layout.fields}
        return [
            known[name]._replace(shape=(self.seats,) * axes + known[name].shape[axes:], per=per)
            for name in names
        ]

    def observe(self, observation: Any) -> Floats:
        """The universal form of one ordinary observation, or of an array of them."""
        *lead, size = np.shape(observation) or (0,)
        if size != self.game.layout.size:
            raise ValueError(
                f"this {self.game.name} has observations of {self.game.layout.size} numbers, "
                f"not of the shape {np.shape(observation)}"
            )
        rows, n = np.zeros((prod(lead), self.layout.size), np.float32), self.game.players
        seen = self.game.layout.split(np.asarray(observation, np.float32).reshape(-1, size))
        out, steps = self.layout.split(rows), np.arange(n)
        out["players"][:, :n] = 1
        out["clockwise"][:, :n], out["anticlockwise"][:, :n] = steps + 1, -steps % n + 1
        for field in self.layout.fields:
            if field.name in seen and not field.categories:
                out[field.name][tuple(map(slice, seen[field.name].shape))] = seen[field.name]
        self.fill(seen, out)
        return rows.reshape(*lead, self.layout.size)

    def mask(self, action_mask: Any) -> Mask:
        """The universal form of one ordinary mask, or of an array of them."""
        masks = np.zeros((*np.shape(action_mask)[:-1], self.actions), np.int8)
        masks[..., self.places] = action_mask
        return masks

    def own_actions(self, actions: Any) -> Any:
        """The game's own number for each universal action, or -1 where this table lacks it."""
        given = np.asarray(actions)
        if given.dtype.kind not in "iu" or ((given < 0) | (given >= self.actions)).any():
            raise ValueError(
                f"an action must be an integer from 0 to {self.actions - 1}, not {actions!r:.80}"
            )
        return self._own[given]
