"""The few operations that Python and machine code must spell differently.

Each has a plain version and a compiled one. The parity test holds the two together.
"""

from copy import deepcopy
from threading import Lock
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

from jinx_envs.engine.state import Core, blank, slots

LOW_63 = (1 << 63) - 1
_INT32, _INT64 = ir.IntType(32), ir.IntType(64)
_COUNTING = Lock()
_LOW_64 = (1 << 64) - 1
_GOLDEN, _MIX_A, _MIX_B = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
_SEED_FACTOR, _SEED_STEP = 6364136223846793005, 1442695040888963407


def random_bits(key: int, index: int) -> int:
    """Output number `index` of the SplitMix64 generator that starts at `key`, cut to 63 bits."""
    z = (int(key) + (int(index) + 1) * _GOLDEN) & _LOW_64
    z = ((z ^ (z >> 30)) * _MIX_A) & _LOW_64
    z = ((z ^ (z >> 27)) * _MIX_B) & _LOW_64
    return (z ^ (z >> 31)) >> 1


@overload(random_bits)
def _random_bits(key: Any, index: Any) -> Any:
    golden, mix_a, mix_b = np.uint64(_GOLDEN), np.uint64(_MIX_A), np.uint64(_MIX_B)

    def compiled(key: Any, index: Any) -> Any:
        z = np.uint64(key) + np.uint64(index + 1) * golden
        z = (z ^ (z >> np.uint64(30))) * mix_a
        z = (z ^ (z >> np.uint64(27))) * mix_b
        return np.int64((z ^ (z >> np.uint64(31))) >> np.uint64(1))

    return compiled


def next_seed(seed: int) -> int:
    """The seed of the game that follows. The sequence visits all 2**63 seeds before repeating."""
    return (int(seed) * _SEED_FACTOR + _SEED_STEP) & LOW_63


@overload(next_seed)
def _next_seed(seed: Any) -> Any:
    factor, step, low = np.uint64(_SEED_FACTOR), np.uint64(_SEED_STEP), np.uint64(LOW_63)

    def compiled(seed: Any) -> Any:
        return np.int64((np.uint64(seed) * factor + step) & low)

    return compiled


def below(bits: int, n: int) -> int:
    """63 random bits scaled to a number below `n`, without a slow division."""
    return (int(bits) * int(n)) >> 63


@intrinsic
def _below(context: Any, bits: Any, n: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(*(builder.zext(arg, wide) for arg in args))
        return builder.trunc(builder.lshr(product, wide(63)), ir.IntType(64))

    return types.int64(types.int64, types.int64), generate


overload(below)(lambda bits, n: lambda bits, n: _below(bits, n))


def count_bits(bits: int) -> int:
    """How many members a bit set has."""
    return int(bits).bit_count()


def lowest_bit(bits: int) -> int:
    """The lowest member of a bit set that is not empty."""
    return (int(bits) & -int(bits)).bit_length() - 1


@intrinsic
def _ctpop(context: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, args: builder.ctpop(args[0])


@intrinsic
def _cttz(context: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.false_bit)

    return types.int64(types.int64), generate


overload(count_bits)(lambda bits: lambda bits: _ctpop(bits))
overload(lowest_bit)(lambda bits: lambda bits: _cttz(bits))


def mask_bits(mask: Any, start: int) -> int:
    """32 entries of a mask, from `start`, as a bit set."""
    return sum(1 << i for i in range(32) if mask[start + i])


@intrinsic
def _mask_bits(context: Any, mask: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        vector = ir.VectorType(ir.IntType(8), 32)
        address = builder.bitcast(builder.gep(data, [args[1]]), vector.as_pointer())
        legal = builder.icmp_signed("!=", builder.load(address, align=1), vector(None))
        return builder.zext(builder.bitcast(legal, ir.IntType(32)), ir.IntType(64))

    return types.int64(mask, types.int64), generate


overload(mask_bits)(lambda mask, start: lambda mask, start: _mask_bits(mask, start))


def spread_bits(out: Any, start: int, word: int) -> None:
    """Write a 32-bit word into `out` as 32 floats, lowest bit first."""
    out[start : start + 32] = int(word) >> np.arange(32) & 1


@intrinsic
def _spread_bits(context: Any, out: Any, start: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(out)(context, builder, args[0]).data
        floats, words = ir.VectorType(ir.FloatType(), 32), ir.VectorType(_INT32, 32)
        first = builder.insert_element(words(None), builder.trunc(args[2], _INT32), _INT32(0))
        copies = builder.shuffle_vector(first, first, words(None))
        shifted = builder.lshr(copies, words(list(range(32))))
        values = builder.sitofp(builder.and_(shifted, words([1] * 32)), floats)
        address = builder.bitcast(builder.gep(data, [args[1]]), floats.as_pointer())
        builder.store(values, address, align=4)
        return context.get_dummy_value()

    return types.none(out, types.int64, types.int64), generate


overload(spread_bits)(
    lambda out, start, word: lambda out, start, word: _spread_bits(out, start, word)
)


def sixteenths(out: Any, start: int, small: Any, first: int) -> None:
    """Write 16 one-byte numbers, from `small[first]` on, into `out` as floats divided by 16."""
    out[start : start + 16] = small[first : first + 16] / 16


@intrinsic
def _sixteenths(context: Any, out: Any, start: Any, small: Any, first: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        floats, bytes_ = ir.VectorType(ir.FloatType(), 16), ir.VectorType(ir.IntType(8), 16)
        source = builder.gep(context.make_array(small)(context, builder, args[2]).data, [args[3]])
        target = builder.gep(context.make_array(out)(context, builder, args[0]).data, [args[1]])
        loaded = builder.load(builder.bitcast(source, bytes_.as_pointer()), align=1)
        values = builder.fmul(builder.sitofp(loaded, floats), floats([1 / 16] * 16))
        builder.store(values, builder.bitcast(target, floats.as_pointer()), align=4)
        return context.get_dummy_value()

    return types.none(out, types.int64, small, types.int64), generate


overload(sixteenths)(
    lambda out, start, small, first: (
        lambda out, start, small, first: _sixteenths(out, start, small, first)
    )
)


def move_up(array: Any, start: int, count: int, distance: int) -> None:
    """Move `count` entries of an array `distance` places up."""
    array[start + distance : start + distance + count] = array[start : start + count].copy()


@intrinsic
def _move_up(context: Any, array: Any, start: Any, count: Any, distance: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        source = builder.gep(context.make_array(array)(context, builder, args[0]).data, [args[1]])
        size = array.dtype.bitwidth // 8
        cgutils.raw_memmove(builder, builder.gep(source, [args[3]]), source, args[2], size)
        return context.get_dummy_value()

    return types.none(array, types.int64, types.int64, types.int64), generate


@overload(move_up)
def _compiled_move_up(array: Any, start: Any, count: Any, distance: Any) -> Any:
    def compiled(array: Any, start: Any, count: Any, distance: Any) -> Any:
        _move_up(array, start, count, distance)

    return compiled


def _fetch(builder: Any, start: Any, offset: Any) -> None:
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT32, _INT32, _INT32])
    load = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    address = cgutils.pointer_add(builder, start, offset, cgutils.voidptr_t)
    builder.call(load, [address, _INT32(1), _INT32(3), _INT32(1)])  # to write; keep it close


def prefetch(s: Core) -> None:
    """Start loading a state that is needed soon, if states lie too far apart for a CPU to guess."""


@intrinsic
def _prefetch(context: Any, s: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        for line in range(0, 1280 if s.offset("presets") > 1280 else 0, 64):
            _fetch(builder, args[0], line)
        return context.get_dummy_value()

    return types.none(s), generate


overload(prefetch, inline="always")(lambda s: lambda s: _prefetch(s))


def prefetch_at(array: Any, index: int) -> None:
    """Start loading the memory around an entry. An index out of bounds does no harm."""


@intrinsic
def _prefetch_at(context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        view = context.make_array(array)(context, builder, args[0])
        _fetch(builder, view.data, builder.mul(args[1], view.itemsize))
        return context.get_dummy_value()

    return types.none(array, types.int64), generate


overload(prefetch_at)(lambda array, index: lambda array, index: _prefetch_at(array, index))


def stream(out: Any, source: Any) -> None:
    """Copy floats past the cache, which spares loading what they replace. End with `flush`."""
    out[:] = source


@intrinsic
def _unaligned(context: Any, out: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = builder.ptrtoint(context.make_array(out)(context, builder, args[0]).data, _INT64)
        return builder.lshr(builder.and_(builder.neg(address), _INT64(63)), _INT64(2))

    return types.int64(out), generate


@intrinsic
def _stream(context: Any, out: Any, source: Any, at: Any, count: Any) -> Any:
    floats = count.literal_value if isinstance(count, types.IntegerLiteral) else None

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = (ir.VectorType(_INT32, floats) if floats != 1 else _INT32).as_pointer()
        target, origin = (
            builder.bitcast(builder.gep(view.data, [args[2]]), kind)
            for view in (context.make_array(out)(context, builder, each) for each in args[:2])
        )
        store = builder.store(builder.load(origin, align=4), target, align=4 * (floats or 1))
        store.set_metadata("nontemporal", builder.module.add_metadata([_INT32(1)]))
        return context.get_dummy_value()

    return floats and (types.none(out, source, types.int64, count), generate)


@overload(stream)
def _compiled_stream(out: Any, source: Any) -> Any:
    def compiled(out: Any, source: Any) -> Any:
        first = min(_unaligned(out), len(out))
        last = first + ((len(out) - first) & -16)
        for at in range(first):
            _stream(out, source, at, 1)
        for at in range(first, last, 16):
            _stream(out, source, at, 16)
        for at in range(last, len(out)):
            _stream(out, source, at, 1)

    return compiled


def flush() -> None:
    """Make all that `stream` wrote visible to other threads."""


@intrinsic
def _flush(context: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.fence("seq_cst")
        return context.get_dummy_value()

    return types.none(), generate


overload(flush)(lambda: lambda: _flush())


def take_number(counters: Any, index: int) -> int:
    """Read a counter and raise it by one, as a single step among threads."""
    with _COUNTING:
        counters[index] += 1
        return int(counters[index]) - 1


@intrinsic
def _take_number(context: Any, counters: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(counters)(context, builder, args[0]).data
        return builder.atomic_rmw("add", builder.gep(data, [args[1]]), _INT64(1), "seq_cst")

    return types.int64(counters, types.int64), generate


overload(take_number)(lambda counters, index: lambda counters, index: _take_number(counters, index))


def stash(kept: Any, row: int, s: Core) -> None:
    """Copy a state, but for its backstage arrays, into a row of bytes."""
    kept[row, 0] = deepcopy(s)


@intrinsic
def _stash(context: Any, row: Any, s: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        target = context.make_array(row)(context, builder, args[0]).data
        cgutils.raw_memcpy(builder, target, args[1], cgutils.intp_t(s.offset("presets")), 1)
        return context.get_dummy_value()

    return types.none(row, s), generate


overload(stash, inline="always")(lambda kept, row, s: lambda kept, row, s: _stash(kept[row], s))


def wipe(s: Core) -> None:
    """Zero everything but the settings and the backstage arrays."""
    for slot in slots(type(s)):
        if not slot.lasting:
            setattr(s, slot.name, blank(slot))


@intrinsic
def _wipe_record(context: Any, s: Any) -> Any:
    start, stop = s.offset("seed"), s.offset("presets")

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = cgutils.pointer_add(builder, args[0], start, cgutils.voidptr_t)
        cgutils.memset(builder, first, cgutils.intp_t(stop - start), 0)
        return context.get_dummy_value()

    return types.none(s), generate


overload(wipe, inline="always")(lambda s: lambda s: _wipe_record(s))
