"""The few operations that Python and machine code must spell differently, or gain by it.

Compiled rules get the processor's own instructions for these from `internals`. Failing that, they
get the plain function, or a version in Numba's dialect where Numba cannot compile the plain one.
"""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, TypeVar

import numpy as np
from numba.extending import overload, register_jitable
from numpy.lib.stride_tricks import as_strided

from jinx_envs.engine.jit.internals import machine_version, view_options
from jinx_envs.engine.state import Core, blank, slots

F = TypeVar("F", bound=Callable[..., Any])
LOW_63 = (1 << 63) - 1
_LOW_64 = (1 << 64) - 1
_GOLDEN, _MIX_A, _MIX_B = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
_SEED_FACTOR, _SEED_STEP = 6364136223846793005, 1442695040888963407


def _operation(
    dialect: Callable[..., Callable[..., Any]] | None = None, inline: str = "never"
) -> Callable[[F], F]:
    """`dialect` maps the arguments' Numba types to a function that Numba can compile."""

    def register(plain: F) -> F:
        def choose(*kinds: Any, **named: Any) -> Callable[..., Any]:
            quickest = machine_version(plain.__name__)
            return quickest or (dialect(*kinds, **named) if dialect else plain)

        overload(plain, inline=inline, strict=False)(choose)
        return plain

    return register


def _random_bits(key: Any, index: Any) -> Any:
    golden, mix_a, mix_b = np.uint64(_GOLDEN), np.uint64(_MIX_A), np.uint64(_MIX_B)

    def compiled(key: Any, index: Any) -> Any:
        z = np.uint64(key) + np.uint64(index + 1) * golden
        z = (z ^ (z >> np.uint64(30))) * mix_a
        z = (z ^ (z >> np.uint64(27))) * mix_b
        return np.int64((z ^ (z >> np.uint64(31))) >> np.uint64(1))

    return compiled


@_operation(_random_bits)
def random_bits(key: int, index: int) -> int:
    """Output number `index` of the SplitMix64 generator that starts at `key`, cut to 63 bits."""
    z = (int(key) + (int(index) + 1) * _GOLDEN) & _LOW_64
    z = ((z ^ (z >> 30)) * _MIX_A) & _LOW_64
    z = ((z ^ (z >> 27)) * _MIX_B) & _LOW_64
    return (z ^ (z >> 31)) >> 1


def _next_seed(seed: Any) -> Any:
    factor, step, low = np.uint64(_SEED_FACTOR), np.uint64(_SEED_STEP), np.uint64(LOW_63)
    return lambda seed: np.int64((np.uint64(seed) * factor + step) & low)


@_operation(_next_seed)
def next_seed(seed: int) -> int:
    """The seed of the game that follows. The sequence visits all 2**63 seeds before repeating."""
    return (int(seed) * _SEED_FACTOR + _SEED_STEP) & LOW_63


def _below(bits: Any, n: Any) -> Any:
    half, low = np.uint64(32), np.uint64(0xFFFFFFFF)

    def compiled(bits: Any, n: Any) -> Any:
        # The upper word of 2 * bits * n, by long multiplication.
        a, b = np.uint64(bits) << np.uint64(1), np.uint64(n)
        first = (a >> half) * (b & low) + ((a & low) * (b & low) >> half)
        second = (a & low) * (b >> half) + (first & low)
        return np.int64((a >> half) * (b >> half) + (first >> half) + (second >> half))

    return compiled


@_operation(_below)
def below(bits: int, n: int) -> int:
    """63 random bits scaled to a number below `n`, without a slow division."""
    return (int(bits) * int(n)) >> 63


def _count_bits(bits: Any) -> Any:
    def compiled(bits: Any) -> Any:
        left, count = np.uint64(bits), 0
        while left:
            left &= left - np.uint64(1)
            count += 1
        return count

    return compiled


@_operation(_count_bits)
def count_bits(bits: int) -> int:
    """How many members a bit set has."""
    return int(bits).bit_count()


def _lowest_bit(bits: Any) -> Any:
    one: Any = np.uint64(1)
    return lambda bits: count_bits((np.uint64(bits) - one) & ~np.uint64(bits))


@_operation(_lowest_bit)
def lowest_bit(bits: int) -> int:
    """The lowest member of a bit set that is not empty."""
    return (int(bits) & -int(bits)).bit_length() - 1


@_operation()
def mask_bits(mask: Any, start: int) -> int:
    """32 entries of a mask, from `start`, as a bit set."""
    bits = 0
    for i in range(32):
        bits |= (1 if mask[start + i] else 0) << i
    return bits


@_operation()
def spread_bits(out: Any, start: int, word: int) -> None:
    """Write a 32-bit word into `out` as 32 floats, lowest bit first."""
    bits = int(word)
    for i in range(32):
        out[start + i] = bits >> i & 1


@_operation()
def sixteenths(out: Any, start: int, small: Any, first: int) -> None:
    """Write 16 unsigned bytes, from `small[first]` on, into `out` as floats divided by 16."""
    for i in range(16):
        out[start + i] = small[first + i] / 16


@_operation()
def move_up(array: Any, start: int, count: int, distance: int) -> None:
    """Move `count` entries of an array `distance` places up."""
    for i in range(start + count - 1, start - 1, -1):
        array[i + distance] = array[i]


@_operation(inline="always")
def prefetch(s: Core) -> None:
    """Start loading a state that is needed soon, if states lie too far apart for a CPU to guess."""


@_operation()
def prefetch_at(array: Any, index: int) -> None:
    """Start loading the memory around an entry. An index out of bounds does no harm."""


@_operation()
def stream(out: Any, source: Any) -> None:
    """Copy floats past the cache, which spares loading what they replace. End with `flush`."""
    for i in range(len(out)):
        out[i] = source[i]


@_operation()
def flush() -> None:
    """Make all that `stream` wrote visible to other threads."""


def _bytes(s: Any, team: int, count: int) -> Any:
    """A state's first `count` bytes, reached from its one-byte array at the offset `team`."""
    first = as_strided(s.team, (team + 1,), (-1,))[team:]
    return as_strided(first, (count,), (1,))


def _copy_bytes(row: Any, s: Any, team: int, stop: int) -> None:
    for i, byte in enumerate(_bytes(s, team, stop)):
        row[i] = byte


def _zero_bytes(s: Any, team: int, start: int, stop: int) -> None:
    _bytes(s, team, stop)[start:] = 0


for _helper in (_bytes, _copy_bytes, _zero_bytes):
    register_jitable(inline="never", **view_options())(_helper)


def _stash(kept: Any, row: Any, s: Any) -> Any:
    team, stop = s.offset("team"), s.offset("presets")
    return lambda kept, row, s: _copy_bytes(kept[row], s, team, stop)


@_operation(_stash, inline="always")
def stash(kept: Any, row: int, s: Core) -> None:
    """Copy a state, but for the arrays that only a table has, into a row of bytes."""
    kept[row, 0] = deepcopy(s)


def _wipe(s: Any) -> Any:
    team, start, stop = s.offset("team"), s.offset("seed"), s.offset("presets")
    return lambda s: _zero_bytes(s, team, start, stop)


@_operation(_wipe, inline="always")
def wipe(s: Core) -> None:
    """Zero everything but the settings and the arrays that only a table has."""
    for slot in slots(type(s)):
        if not slot.lasting:
            setattr(s, slot.name, blank(slot))
