"""Draws actions from masks or probabilities, with a random stream for each game.

A game's choices then depend on its own seed alone, not on the games beside it in a batch.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from jinx_envs.engine.compiling import Program, rule
from jinx_envs.engine.primitives import random_bits
from jinx_envs.engine.state import Mask

Indices = NDArray[np.int64]
_CHOICES = 1 << 40  # far beyond any index that a game's own luck reaches


@rule
def _next_bits(streams: Any, game: int) -> int:
    streams[game, 1] += 1
    return random_bits(streams[game, 0], streams[game, 1])


@rule
def _uniform_rows(streams: Any, games: Any, masks: Mask, out: Any) -> None:
    width = masks.shape[1]
    for row in range(len(games)):
        mask = masks[games[row]]
        bits = _next_bits(streams, games[row])
        # A blind try settles most wide masks. Either way each legal action is equally likely.
        action = ((bits & 0x7FFFFFFF) * width) >> 31
        if not mask[action]:
            count = np.int32(0)
            for i in range(width):
                count = np.int32(count + mask[i])
            left = ((bits >> 31) * count) >> 32
            action = width
            while left >= 0 and action > 0:
                action -= 1
                left -= mask[action]
                # Skips long runs of masked actions with one vector test.
                while left >= 0 and action >= 32 and _all_masked(mask[action - 32 : action]):
                    action -= 32
        out[row] = action


@rule
def _all_masked(mask: Mask) -> bool:
    if mask[31]:
        return False
    seen = np.int8(0)
    for i in range(32):
        seen = np.int8(seen | mask[i])
    return bool(seen == 0)


@rule
def _weighted_rows(streams: Any, games: Any, weights: Any, masks: Mask, out: Any) -> int:
    for row in range(len(games)):
        weight, mask = weights[row], masks[row]
        total, sound = 0.0, True
        for i in range(len(mask)):
            sound &= 0 <= weight[i] < np.inf
            total += weight[i] * mask[i]
        if not (sound and total > 0):
            return row
        left = (_next_bits(streams, games[row]) >> 10) / 2.0**53 * total
        for i in range(len(mask)):
            if mask[i] and weight[i] > 0:
                out[row] = i
                left -= weight[i]
                if left < 0:
                    break
    return -1


@rule
def _first_illegal(masks: Mask, games: Any, actions: Any) -> int:
    for row in range(len(games)):
        if not (0 <= actions[row] < masks.shape[1] and masks[games[row], actions[row]]):
            return row
    return -1


@cache
def _compiled() -> dict[str, Callable[..., Any]]:
    ints, streams, masks = types.int64[::1], types.int64[:, ::1], types.int8[:, ::1]
    entries = {"uniform": _uniform_rows, "weighted": _weighted_rows, "illegal": _first_illegal}
    signatures = {
        "uniform": (streams, ints, masks, ints),
        "weighted": (streams, ints, types.float32[:, ::1], masks, ints),
        "illegal": (masks, ints, ints),
    }
    return Program("sampling", entries).compile(signatures)  # type: ignore[arg-type]


def first_illegal(masks: Mask, games: Indices, actions: Indices) -> int:
    """The first row whose action is not legal in `masks[games[row]]`, or -1."""
    return int(_compiled()["illegal"](masks, games, actions))


class PolicyError(ValueError):
    """A policy gave something other than probabilities. `row` is the first decision at fault."""

    def __init__(self, message: str, row: int = 0) -> None:
        super().__init__(message)
        self.row = row


class Sampler:
    """One stream of choices for each seed, apart from the luck of the game with that seed."""

    def __init__(self, seeds: Any) -> None:
        keys = [random_bits(seed, _CHOICES) for seed in np.asarray(seeds).tolist()]
        self._streams = np.zeros((len(keys), 2), np.int64)
        self._streams[:, 0] = keys
        self._all = np.arange(len(keys), dtype=np.int64)

    def _games(self, games: Any) -> Indices:
        # Indexing checks the bounds, which compiled code does not.
        return self._all if games is None else np.ascontiguousarray(self._all[games])

    def uniform(self, masks: Any, games: Any = None) -> Indices:
        """A uniform legal action for each of `games` (default: all). `masks` has every game's."""
        masks, games = np.ascontiguousarray(masks, np.int8), self._games(games)
        if masks.ndim != 2 or len(masks) != len(self._all):
            raise ValueError(f"expected {len(self._all)} masks, got the shape {masks.shape}")
        actions = np.empty(len(games), np.int64)
        _compiled()["uniform"](self._streams, games, masks, actions)
        return actions

    def weighted(self, probabilities: Any, masks: Any, games: Any = None) -> Indices:
        """An action from each row, one for each of `games`. Masked actions are never drawn."""
        masks, games = np.ascontiguousarray(masks, np.int8), self._games(games)
        if masks.ndim != 2 or len(masks) != len(games):
            raise ValueError(f"expected {len(games)} masks, got the shape {masks.shape}")
        try:
            weights = np.ascontiguousarray(probabilities, np.float32)
        except (TypeError, ValueError, RuntimeError) as error:
            raise PolicyError(f"the policy did not return an array of numbers: {error}") from error
        if weights.shape != masks.shape:
            raise PolicyError(
                f"the policy returned the shape {np.shape(probabilities)}, not {masks.shape}: "
                "one probability for each action of each row"
            )
        actions = np.empty(len(games), np.int64)
        row = _compiled()["weighted"](self._streams, games, weights, masks, actions)
        if row < 0:
            return actions
        if not np.isfinite(weights[row]).all():
            raise PolicyError("the policy returned NaN or infinity", row)
        if (weights[row] < 0).any():
            raise PolicyError("the policy returned a negative probability", row)
        raise PolicyError("the policy gave no probability to any legal action", row)


def replacement(mask: Mask, seed: int, seat: int, count: int) -> int:
    """The legal action that stands in for a seat's masked one. It uses none of the game's luck."""
    legal = np.flatnonzero(mask)
    return int(legal[random_bits(seed, 2 * _CHOICES + (count << 4) + seat) % len(legal)])
