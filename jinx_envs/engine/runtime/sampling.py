"""Draws actions from masks or probabilities, with a random stream for each game.

A game's choices then depend on its own seed alone, not on the games beside it in a batch.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from jinx_envs.engine.jit.intrinsics import count_bits, mask_bits, random_bits
from jinx_envs.engine.jit.program import Program, rule
from jinx_envs.engine.runtime.buffers import writable
from jinx_envs.engine.seats import nth_bit
from jinx_envs.engine.state import Mask
from jinx_envs.engine.streams import CHOICES, REPLACEMENTS

Indices = NDArray[np.int64]
_NARROW = 9
_NTH_BIT = np.zeros((1 << _NARROW, 16), np.int8)
for _bits in range(1 << _NARROW):
    _NTH_BIT[_bits, : _bits.bit_count()] = [i for i in range(_NARROW) if _bits >> i & 1]
_EVERY = np.zeros(0, np.int64)


@rule
def _next_bits(streams: Any, game: int) -> int:
    streams[game, 1] += 1
    return random_bits(streams[game, 0], streams[game, 1])


@rule
def pack_mask(mask: Mask, words: Any) -> None:
    """Store a mask as 32 actions to a word, which is quicker to keep and to draw from."""
    whole, rest = len(mask) >> 5, len(mask) & 31
    for word in range(whole):
        words[word] = mask_bits(mask, 32 * word)
    if whole and rest:
        words[whole] = mask_bits(mask, len(mask) - 32) >> (32 - rest)
    elif rest:
        bits = 0
        for i in range(rest):
            bits |= (1 if mask[i] else 0) << i
        words[0] = bits


@rule
def short_mask(flags: Mask, row: int, width: int) -> int:
    """As a bit set, one of many masks of under 32 actions that lie end to end."""
    start = row * width
    if start + 32 <= len(flags):
        return mask_bits(flags, start) & ((1 << width) - 1)
    bits = 0
    for i in range(width):
        bits |= (1 if flags[start + i] else 0) << i
    return bits


def packed_masks(games: int, actions: int) -> NDArray[np.uint32]:
    return np.zeros((games, (actions + 31) // 32), np.uint32)


@rule
def draw_legal(words: Any, luck: int) -> int:
    """A uniform action of a packed mask, from 32 random bits; 0 if the mask is empty."""
    first, last = 0, len(words) - 1
    while last and not words[last]:
        last -= 1
    while first < last and not words[first]:
        first += 1
    count = 0
    for word in range(first, last + 1):
        count += count_bits(words[word])
    left = (luck * count) >> 32
    while first < last and left >= count_bits(words[first]):
        left -= count_bits(words[first])
        first += 1
    return 32 * first + nth_bit(np.int64(words[first]).item(), left) if count else 0


@rule
def _draw_narrow(bits: int, luck: int) -> int:
    """`draw_legal` by a table, which gives the same action sooner."""
    return int(_NTH_BIT[bits, ((luck & 0xFFFFFFFF) * count_bits(bits)) >> 32])


# A blind try settles most draws from a full mask. Either way each legal action is equally likely.


@rule
def draw_packed(streams: Any, game: int, width: int, words: Any) -> int:
    """A uniform action of a packed mask, from the game's stream of choices."""
    luck = _next_bits(streams, game)
    if width <= _NARROW:
        return _draw_narrow(words[0], luck)
    action = ((luck >> 32) * width) >> 31
    if width <= 32 or not words[action >> 5] >> (action & 31) & 1:
        return draw_legal(words, luck & 0xFFFFFFFF)
    return action


@rule
def _game_of(games: Any, row: int) -> int:
    """An empty list stands for all games, whose addresses a processor can then run ahead to."""
    return int(games[row]) if len(games) else row


@rule
def _uniform_packed(streams: Any, games: Any, width: int, packed: Any, out: Any) -> None:
    for row in range(len(out)):
        game = _game_of(games, row)
        out[row] = draw_packed(streams, game, width, packed[game])


@rule
def _uniform_rows(streams: Any, games: Any, masks: Mask, packed: Any, out: Any) -> None:
    width, words = masks.shape[1], packed[0]
    if width <= _NARROW:
        flags = masks.reshape(masks.size)
        for row in range(len(out)):
            game = _game_of(games, row)
            out[row] = _draw_narrow(short_mask(flags, game, width), _next_bits(streams, game))
        return
    for row in range(len(out)):
        game = _game_of(games, row)
        mask, luck = masks[game], _next_bits(streams, game)
        action = ((luck >> 32) * width) >> 31
        if width <= 32 or not mask[action]:
            pack_mask(mask, words)
            action = draw_legal(words, luck & 0xFFFFFFFF)
        out[row] = action


@rule
def _weighted_rows(streams: Any, games: Any, weights: Any, masks: Mask, out: Any) -> int:
    for row in range(len(games)):
        weight, mask = weights[row], masks[row]
        total, sound = 0.0, True
        for i in range(len(mask)):
            sound &= 0 <= weight[i] < np.inf
            total += float(weight[i]) if mask[i] else 0.0
        if not (sound and total > 0):
            return row
        left = (_next_bits(streams, games[row]) >> 10) / 2.0**53 * total
        for i in range(len(mask)):
            if mask[i] and weight[i] > 0:
                out[row] = i
                left -= float(weight[i])
                if left < 0:
                    break
    return -1


@rule
def _first_illegal(packed: Any, games: Any, actions: Any) -> int:
    for row in range(len(games)):
        word, bit = actions[row] >> 5, actions[row] & 31
        if not (0 <= word < packed.shape[1] and packed[games[row], word] >> bit & 1):
            return row
    return -1


@rule
def _many_bits(keys: Any, indices: Any, out: Any) -> None:
    for i in range(len(out)):
        out[i] = random_bits(keys[i], indices[i])


@cache
def _compiled() -> dict[str, Callable[..., Any]]:
    ints, streams, masks = types.int64[::1], types.int64[:, ::1], types.int8[:, ::1]
    packed = types.uint32[:, ::1]
    table: dict[str, Any] = {
        "uniform": (_uniform_rows, (streams, ints, masks, packed, ints)),
        "packed": (_uniform_packed, (streams, ints, types.int64, packed, ints)),
        "weighted": (_weighted_rows, (streams, ints, types.float32[:, ::1], masks, ints)),
        "bits": (_many_bits, (ints, ints, ints)),
        "illegal": (_first_illegal, (packed, ints, ints)),
    }
    program = Program("sampling", {name: entry for name, (entry, _) in table.items()})
    return program.compile({name: signature for name, (_, signature) in table.items()})


def many_random_bits(keys: Any, indices: Any) -> Indices:
    """`random_bits` for arrays, either of which may be a single number."""
    keys, indices = (np.array(each, np.int64) for each in np.broadcast_arrays(keys, indices))
    out = np.empty(len(keys), np.int64)
    _compiled()["bits"](keys, indices, out)
    return out


def first_illegal(packed: NDArray[np.uint32], games: Indices, actions: Indices) -> int:
    """The first row whose action is not legal in its game's packed mask, or -1."""
    return int(_compiled()["illegal"](packed, games, actions))


class PolicyError(ValueError):
    """A policy gave something other than probabilities. `row` is the first decision at fault."""

    def __init__(self, message: str, row: int = 0) -> None:
        super().__init__(message)
        self.row = row


class Sampler:
    """One stream of choices for each seed, apart from the luck of the game with that seed."""

    def __init__(self, seeds: Any) -> None:
        keys = many_random_bits(seeds, CHOICES)
        self.streams = np.zeros((len(keys), 2), np.int64)
        self.streams[:, 0] = keys
        self._all = np.arange(len(keys), dtype=np.int64)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, streams=writable(state["streams"]))

    def _games(self, games: Any) -> Indices:
        if games is None:
            return self._all
        # Indexing checks the bounds, which compiled code does not.
        numbers: Indices = np.ascontiguousarray(self._all[games])
        if numbers.ndim != 1:
            raise ValueError(f"games must be a flat list of numbers, not of shape {numbers.shape}")
        return numbers

    def _room(self, games: Any) -> tuple[Indices, Indices]:
        """The games as `_game_of` reads them, and an array for their actions."""
        if games is None:
            return _EVERY, np.empty(len(self._all), np.int64)
        games = self._games(games)
        return games, np.empty(len(games), np.int64)

    def uniform(self, masks: Any, games: Any = None) -> Indices:
        """A uniform legal action for each of `games` (default: all). `masks` has every game's."""
        masks = np.ascontiguousarray(masks, np.int8)
        if masks.ndim != 2 or len(masks) != len(self._all):
            raise ValueError(f"expected {len(self._all)} masks, got the shape {masks.shape}")
        games, actions = self._room(games)
        scratch = packed_masks(1, masks.shape[1])
        _compiled()["uniform"](self.streams, games, masks, scratch, actions)
        return actions

    def uniform_packed(self, packed: NDArray[np.uint32], width: int, games: Any = None) -> Indices:
        """`uniform`, for a batch's own `packed_masks`."""
        games, actions = self._room(games)
        _compiled()["packed"](self.streams, games, width, packed, actions)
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
        row = _compiled()["weighted"](self.streams, games, weights, masks, actions)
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
    return int(legal[random_bits(seed, REPLACEMENTS + (count << 4) + seat) % len(legal)])
