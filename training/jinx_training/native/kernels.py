"""The compiled loops of the CPU's passes. Each is written so that it vectorises."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numpy.typing import NDArray

from jinx_envs.engine import Floats, Mask
from jinx_envs.engine.jit.intrinsics import lowest_bit, mask_bits, prefetch_at
from jinx_envs.engine.runtime.sampling import Indices

F = TypeVar("F", bound=Callable[..., Any])
Places = NDArray[np.uint32]
f32 = np.float32  # a bare 1.0 would turn a whole loop into float64
GROUP = 4
"""Entries of a sparse row that are added at once. Rows are padded with zeros to a multiple."""
_ILLEGAL, _FAINTEST = f32(-1e30), f32(-30)


def kernel(function: F) -> F:
    options: dict[str, Any] = {"fastmath": True, "nogil": True, "error_model": "numpy"}
    try:
        return cast(F, njit(cache=True, **options)(function))
    except RuntimeError:  # there is no folder to cache in
        return cast(F, njit(**options)(function))


@kernel
def crowded_columns(dense: Floats, rows: Indices, looks: int, share: float, few: int) -> Indices:
    """The columns in which over `share` of a sample of these rows are not zero, if over `few`."""
    counts, some = np.zeros(dense.shape[1], np.int32), rows[:: max(len(rows) // looks, 1)]
    for row in some:
        for j in range(len(counts)):
            counts[j] += dense[row, j] != 0
    crowded = np.flatnonzero(counts > share * len(some))
    return crowded if len(crowded) > few else crowded[:0]


@kernel
def pack(
    dense: Floats, rows: Indices, crowded: Indices, block: Floats,
    counts: Indices, places: Places, values: Floats,
) -> None:  # fmt: skip
    """Copy the crowded columns of these rows to `block`, and list the others that are not zero."""
    width = dense.shape[1]
    flags, rare = np.zeros(width + 32, np.int8), np.ones(width, np.int8)
    rare[crowded] = 0
    for i in range(len(rows)):
        row, count = np.uint64(rows[i]), np.uint64(0)
        ahead = rows[min(i + 2, len(rows) - 1)] * width
        if ahead != (rows[i] + 2) * width:  # a minibatch's rows are scattered, and out of the cache
            for j in range(0, width, 16):
                prefetch_at(dense, ahead + j)
        for j in range(width):
            flags[j] = rare[j] & np.int8(dense[row, j] != 0)
        for j in range(len(crowded)):
            block[i, j] = dense[row, np.uint64(crowded[j])]
        for start in range(0, width, 64):
            bits = np.uint64(mask_bits(flags, start))
            if start + 32 < width:
                bits |= np.uint64(mask_bits(flags, start + 32)) << np.uint64(32)
            while bits:
                place = np.uint64(start + lowest_bit(np.int64(bits).item()))
                places[i, count], values[i, count] = place, dense[row, place]
                bits, count = bits & (bits - np.uint64(1)), count + np.uint64(1)
        counts[i] = count


@kernel
def distinct(dense: Floats, rows: Indices) -> tuple[Indices, Indices]:
    """Those of these rows that repeat no earlier one, and each row's place among them."""
    words, size = dense.view(np.uint32), 2 * len(rows) + 1
    factors = (np.arange(dense.shape[1]) ** 2 * 2654435761 >> 7 | 1).astype(np.uint32)
    slots, firsts, places, count = np.full(size, -1), np.empty_like(rows), np.empty_like(rows), 0
    for i, row in enumerate(rows):
        digest = np.uint32(0)
        for j in range(len(factors)):
            digest = np.uint32(digest + (words[row, j] ^ words[row, j] >> 15) * factors[j])
        slot = np.int64(digest) % size
        while slots[slot] >= 0:
            other, apart = firsts[slots[slot]], np.uint32(0)
            for j in range(len(factors)):
                apart = np.uint32(apart | words[row, j] ^ words[other, j])
            if not apart:
                break
            slot = (slot + 1) % size
        if slots[slot] < 0:
            slots[slot], firsts[count], count = count, row, count + 1
        places[i] = slots[slot]
    return firsts[:count], places


@kernel
def often_repeat(dense: Floats, rows: Indices) -> bool:
    return 2 * len(distinct(dense, rows)[0]) <= len(rows)


@kernel
def add_at(values: Floats, rows: Indices, first: int, width: int, out: Floats) -> None:
    """Add the start of each row of `values` to a row of `out`, from the column `first` on."""
    for i in range(len(rows)):
        total = out[rows[i], first:]
        for j in range(width):
            total[j] += values[i, j]


@kernel
def legal_span(masks: Mask, rows: Indices) -> tuple[int, int]:
    """The range of actions outside which none of these rows has a legal one."""
    anywhere = np.zeros(masks.shape[1], np.int8)
    for row in rows:
        for j in range(len(anywhere)):
            anywhere[j] |= masks[row, j]
    legal = np.flatnonzero(anywhere)
    return legal[0], legal[-1] + 1


@kernel
def transpose(
    counts: Indices, places: Places, values: Floats, tallies: Indices, rows: Places, out: Floats
) -> None:
    """List a packed matrix by column."""
    tallies[:] = 0
    for i in range(len(counts)):
        for k in range(counts[i]):
            column = places[i, k]
            at = np.uint64(tallies[column])
            rows[column, at], out[column, at] = i, values[i, k]
            tallies[column] += 1


@kernel
def add_product(
    counts: Indices, places: Places, values: Floats, dense: Floats, out: Floats
) -> None:
    """Add a packed matrix times a dense one to `out`."""
    for i in range(len(counts)):
        for k in range(counts[i], counts[i] + GROUP - 1):
            places[i, k], values[i, k] = 0, 0
    for i in range(len(counts)):
        for group in range((counts[i] + GROUP - 1) // GROUP):
            k = GROUP * group  # which is known not to be negative, so indexing checks nothing
            a, b, c, d = places[i, k], places[i, k + 1], places[i, k + 2], places[i, k + 3]
            p, q, r, s = values[i, k], values[i, k + 1], values[i, k + 2], values[i, k + 3]
            for j in range(out.shape[1]):
                out[i, j] += p * dense[a, j] + q * dense[b, j] + r * dense[c, j] + s * dense[d, j]


@kernel
def add_bias(values: Floats, bias: Floats) -> None:
    for i in range(len(values)):
        for j in range(len(bias)):
            values[i, j] += bias[j]


@kernel
def tanh(values: Floats, bias: Floats) -> None:
    """Of `values + bias`, in place. Lambert's continued fraction, cut where it is good to 1e-5."""
    add_bias(values, bias)
    flat = values.reshape(values.size)  # one long loop keeps the constants in registers
    for i in range(len(flat)):
        x = min(max(flat[i], f32(-6.29)), f32(6.29))
        s = x * x
        above = f32(34459425) + s * (f32(4729725) + s * (f32(135135) + s * (f32(990) + s)))
        below = f32(945945) + s * (f32(13860) + s * f32(45))
        flat[i] = x * above / (f32(34459425) + s * (f32(16216200) + s * below))


@kernel
def through_tanh(slopes: Floats, outputs: Floats, by_bias: Floats) -> None:
    for i in range(len(slopes)):
        for j in range(len(by_bias)):
            slope = slopes[i, j] * (f32(1) - outputs[i, j] * outputs[i, j])
            slopes[i, j] = slope
            by_bias[j] += slope


@kernel
def column_sums(values: Floats) -> Floats:
    out = np.zeros(values.shape[1], np.float32)
    for i in range(len(values)):
        for j in range(len(out)):
            out[j] += values[i, j]
    return out


@kernel
def _exp(x: Any) -> Any:
    """For x from -30 to 0: a Taylor series of exp(x / 32), squared five times."""
    x *= f32(1 / 32)
    y = f32(1 / 24) + x * (f32(1 / 120) + x * (f32(1 / 720) + x * f32(1 / 5040)))
    y = f32(1) + x * (f32(1) + x * (f32(1 / 2) + x * (f32(1 / 6) + x * y)))
    for _ in range(5):
        y *= y
    return y


@kernel
def _odds(
    outputs: Floats, i: int, masks: Mask, row: int, first: int, odds: Floats
) -> tuple[Any, Any]:
    """A masked softmax, not yet divided. Returns the highest legal logit, and the sum."""
    top, total = _ILLEGAL, f32(0)
    for j in range(len(odds)):
        logit = outputs[i, j]
        odds[j] = logit if masks[row, np.uint64(first + j)] else _ILLEGAL
    for j in range(len(odds)):
        top = odds[j] if odds[j] > top else top
    for j in range(len(odds)):
        below = odds[j] - top
        odds[j] = _exp(max(below, _FAINTEST)) * f32(below > _FAINTEST)
        total += odds[j]
    return top, total


@kernel
def sample(
    outputs: Floats, first: int, masks: Mask, luck: Floats, actions: Indices, log_chances: Floats
) -> None:
    """Draw each row's action, with a uniform number from `luck`. Logits start at action `first`."""
    odds = np.empty(outputs.shape[1] - 1, np.float32)
    for i in range(len(outputs)):
        top, total = _odds(outputs, i, masks, i, first, odds)
        left, action = luck[i] * total, 0
        while action + 32 < len(odds):  # whole stretches first, since their sums vectorise
            stretch = f32(0)
            for j in range(32):
                stretch += odds[np.uint64(action + j)]
            if stretch > left:
                break
            left, action = left - stretch, action + 32
        while action < len(odds) - 1 and left >= odds[action]:
            left, action = left - odds[action], action + 1
        while action and odds[action] == 0:  # rounding took it past the last legal one
            action -= 1
        actions[i], log_chances[i] = first + action, outputs[i, action] - top - np.log(total)


@kernel
def sample_legal(
    hidden: Floats, by_output: Floats, bias: Floats, masks: Mask, luck: Floats,
    actions: Indices, log_chances: Floats, values: Floats,
) -> None:  # fmt: skip
    """The last layer and `sample`, for legal actions alone. `by_output` is its weight, turned."""
    width = masks.shape[1]
    flags, wanted = np.zeros(width + 33, np.int8), np.empty(width + 1, np.uint64)
    outputs, odds = np.empty((2, width + 1), np.float32)
    flags[width] = 1  # the value
    for i in range(len(hidden)):
        for j in range(width):
            flags[j] = masks[i, j]
        last, top, total = -1, _ILLEGAL, f32(0)
        for start in range(0, width + 1, 32):
            bits = mask_bits(flags, start)
            while bits:
                output, last = np.uint64(start + lowest_bit(bits)), last + 1
                product, bits = bias[output], bits & (bits - 1)
                for j in range(hidden.shape[1]):
                    product += hidden[i, j] * by_output[output, j]
                wanted[last], outputs[last] = output, product
        for j in range(last):
            top = outputs[j] if outputs[j] > top else top
        for j in range(last):
            odds[j] = _exp(max(outputs[j] - top, _FAINTEST))
            total += odds[j]
        left, drawn = luck[i] * total, 0
        while drawn < last - 1 and left >= odds[drawn]:
            left, drawn = left - odds[drawn], drawn + 1
        actions[i], values[i] = wanted[drawn], outputs[last]
        log_chances[i] = outputs[drawn] - top - np.log(total)


@kernel
def value_slopes(outputs: Floats, rows: Indices, returns: Floats, weight: float) -> float:
    """Replace each row's last output by the slope of its squared error. Returns their sum."""
    squares = 0.0
    for i in range(len(rows)):
        error = outputs[i, -1] - returns[rows[i]]
        outputs[i, -1] = 2 * weight * error
        squares += error * error
    return squares


@kernel
def policy_slopes(
    outputs: Floats,
    references: Floats,
    first: int,
    rows: Indices,
    masks: Mask,
    actions: Indices,
    log_chances: Floats,
    advantages: Floats,
    terms: tuple[float, float, float],
    sums: NDArray[np.float64],
) -> None:
    """Replace each logit by the slope of `Autograd`'s loss, and add to the sums of `MEASURES`."""
    clip, entropy, kl = f32(terms[0]), f32(terms[1]), f32(terms[2])
    odds = np.empty(outputs.shape[1] - 1, np.float32)
    for i in range(len(rows)):
        row, action = rows[i], actions[rows[i]] - first
        top, total = _odds(outputs, i, masks, row, first, odds)
        log_total, share = np.log(total), f32(1) / total
        log_ratio = outputs[i, action] - top - log_total - log_chances[row]
        ratio, advantage = np.exp(min(log_ratio, f32(30))), advantages[row]
        clipped = ratio > 1 + clip if advantage > 0 else ratio < 1 - clip
        push = f32(0) if clipped else ratio * advantage
        # Both regularisers are a mean of some cost c(a), whose slope is p(a) (c(a) - mean).
        mean_logit, mean_cost = f32(0), f32(0)
        for j in range(len(odds)):
            logit = outputs[i, j] - top
            cost = (entropy + kl) * logit - kl * references[i, j]
            outputs[i, j] = cost
            mean_logit += odds[j] * logit
            mean_cost += odds[j] * cost
        shift = push - mean_cost * share
        for j in range(len(odds)):
            outputs[i, j] = odds[j] * share * (outputs[i, j] + shift)
        outputs[i, action] -= push
        sums[0] += log_total - mean_logit * share
        sums[1] += ratio - 1 - log_ratio
        sums[2] += clipped
