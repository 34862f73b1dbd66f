"""Every use of Numba's private parts, and of llvmlite.

Each is a shortcut behind a probe. If a release of Numba has moved or changed what a shortcut needs,
its probe gives None and Numba's public interface takes over: slower, with the same results.
`JINX_STOCK_NUMBA=1` turns them all off.
"""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import cache, wraps
from inspect import signature as signature_of
from pathlib import Path
from types import BuiltinFunctionType
from typing import Any, TypeVar

import numba
import numpy as np
from numba import njit, types
from numba.extending import intrinsic

T = TypeVar("T")
STOCK = os.environ.get("JINX_STOCK_NUMBA", "") not in ("", "0")
TESTED = ((0, 61), (0, 68))
"""The oldest and newest releases of Numba on which every shortcut is known to work."""

_SEAL = b"jinx-sha256:"
_PROBES: dict[str, Callable[[], object]] = {}
_ALIVE: list[Any] = []  # an entry point dies with its dispatcher


def _shortcut(build: Callable[[], T]) -> Callable[[], T | None]:
    @wraps(build)
    def probe() -> T | None:
        with suppress(Exception):  # a changed library can raise anything
            return None if STOCK else build()
        return None

    remembered = _PROBES[build.__name__.strip("_")] = cache(probe)
    return remembered


def shortcuts() -> dict[str, bool]:
    """Which shortcuts work with the installed Numba."""
    return {name: probe() is not None for name, probe in _PROBES.items()}


def is_tested() -> bool:
    release = tuple(int(part) for part in numba.__version__.split(".")[:2])
    return TESTED[0] <= release <= TESTED[1]


def _require(owner: type, **methods: int) -> None:
    """Raise unless each method exists, and takes this many arguments beside `self`."""
    for name, count in methods.items():
        if len(signature_of(getattr(owner, name)).parameters) != count + 1:
            raise TypeError(f"{owner.__name__}.{name} has changed")


@_shortcut
def _flags() -> dict[str, bool]:
    """Without reference counting rules cannot allocate, and both compile and run much faster."""
    from numba.core.cpu import CPUTargetOptions

    for name in ("_nrt", "no_cfunc_wrapper", "forceinline"):
        getattr(CPUTargetOptions, name)
    return {"_nrt": False, "no_cfunc_wrapper": True}


@_shortcut
def _link_only() -> type:
    """A compiler that takes a rule no further than LLVM's intermediate code.

    Numba optimises each function together with all that it calls, and turns the lot into machine
    code, so a rule ten calls deep is optimised ten times. Only entry points are ever run, so the
    rest can wait for them. A mistake here would crash and not raise, hence the test of the release.
    """
    if not is_tested():
        raise NotImplementedError
    from llvmlite import binding
    from numba.core.codegen import JITCodeLibrary
    from numba.core.compiler import Compiler

    _require(
        JITCodeLibrary,
        _optimize_final_module=0,
        _finalize_final_module=0,
        _finalize_dynamic_globals=0,
        _get_module_for_linking=0,
    )

    class Library(JITCodeLibrary):
        _final_module: Any

        def _optimize_final_module(self) -> None:
            pass

        def _finalize_final_module(self) -> None:
            self._finalize_dynamic_globals()
            self._finalized = True
            self._get_module_for_linking()  # keeps the real code for callers
            # Numba still stores a pointer in each function's environment variable.
            variables = self._final_module.global_variables
            kept = [str(each) for each in variables if each.name.startswith("_ZN08NumbaEnv")]
            self._final_module = binding.parse_assembly("\n".join(kept))
            super()._finalize_final_module()

    class LinkOnly(Compiler):
        def __init__(self, typing: Any, target: Any, library: Any, *rest: Any) -> None:
            super().__init__(typing, target, Library(target.codegen(), "rule"), *rest)

    return LinkOnly


def rule_options(inline: bool) -> dict[str, Any]:
    """Numba's options for a function that only compiled code calls."""
    options: dict[str, Any] = {"error_model": "numpy"}
    if flags := _flags():
        options |= {**flags, "forceinline": inline}
    if compiler := _link_only():
        options["pipeline_class"] = compiler
    return options


def view_options() -> dict[str, Any]:
    """Numba's options for a function that makes views of arrays, which needs reference counting."""
    return {"_nrt": True} if _flags() else {}


@_shortcut
def _sealed_cache() -> type:
    """Numba's disk cache, made safe against damaged files and processes that start together."""
    from numba.core.caching import FunctionCache, IndexDataCacheFile

    _require(IndexDataCacheFile, __init__=3, _dump=1, _load_data=1, _load_index=0, _data_path=1)
    _require(FunctionCache, __init__=1, load_overload=2, save_overload=2)

    class Files(IndexDataCacheFile):
        """Ends each file with a checksum, which pickle ignores. Damaged code would crash."""

        def _dump(self, content: object) -> bytes:
            data = super()._dump(content)
            return data + _SEAL + hashlib.sha256(data).digest()

        def _load_data(self, name: str) -> Any:
            data, sealed, digest = Path(self._data_path(name)).read_bytes().rpartition(_SEAL)
            if sealed and hashlib.sha256(data).digest() != digest:
                return None
            return super()._load_data(name)

        def _load_index(self) -> Any:
            try:
                return dict(super()._load_index())
            except Exception:  # a damaged pickle can raise anything
                return {}

    class Cache(FunctionCache):
        def __init__(self, function: Callable[..., Any], lock: Callable[[str], None]) -> None:
            super().__init__(function)
            stamp = self._impl.locator.get_source_stamp()
            self._cache_file = Files(self.cache_path, self._impl.filename_base, stamp)
            self._lock_folder = lock

        def load_overload(self, signature: Any, context: Any) -> Any:
            # Only a miss takes the lock, so that warm starts never queue.
            if (found := self._load_if_sound(signature, context)) is not None:
                return found
            self._lock_folder(self.cache_path)
            return self._load_if_sound(signature, context)

        def _load_if_sound(self, signature: Any, context: Any) -> Any:
            try:
                return super().load_overload(signature, context)
            except Exception:  # compiling afresh replaces the file
                return None

        def save_overload(self, signature: Any, code: Any) -> None:
            with suppress(OSError):  # on a full disk, the code in memory still serves
                super().save_overload(signature, code)

    return Cache


@_shortcut
def _compiler_lock() -> Any:
    from numba.core.compiler_lock import global_compiler_lock

    return global_compiler_lock


def compiler_lock() -> AbstractContextManager[Any]:
    """Take it before a file lock, or two processes could each hold what the other needs."""
    return _compiler_lock() or nullcontext()


def compile_entry(
    function: Callable[..., Any], signature: Any, nogil: bool, lock: Callable[[str], None]
) -> Callable[..., Any]:
    """Cached machine code for a function. A miss may first call `lock` with the cache's folder."""
    options = {"nogil": nogil, "error_model": "numpy", **(_flags() or {})}
    dispatcher, sealed = njit(**options)(function), _sealed_cache()
    if not (sealed and hasattr(dispatcher, "_cache") and hasattr(dispatcher, "compile")):
        return _stock_entry(function, signature, options)
    try:
        dispatcher._cache = sealed(function, lock)
    except Exception:  # no folder is writable, or the cache's insides have changed
        if _can_cache(function):
            return _stock_entry(function, signature, options)
    # The compiled entry point skips Numba's dispatch, which costs more than a move.
    code = dispatcher.compile(signature)
    _ALIVE.append(dispatcher)
    is_entry = isinstance(code, BuiltinFunctionType)
    return code if is_entry else _stock_entry(function, signature, options)


def _can_cache(function: Callable[..., Any]) -> bool:
    try:
        njit(cache=True)(function)
    except RuntimeError:
        return False
    return True


def _stock_entry(
    function: Callable[..., Any], signature: Any, options: dict[str, Any]
) -> Callable[..., Any]:
    dispatcher = njit(signature, cache=_can_cache(function), **options)(function)

    def call(*arguments: Any) -> Any:
        # To Numba's dispatch, a caller's read-only array is of another type.
        return dispatcher(*(a.copy() if _is_read_only(a) else a for a in arguments))

    return call


def _is_read_only(value: object) -> bool:
    return isinstance(value, np.ndarray) and not value.flags.writeable


@_shortcut
def _events() -> Callable[[Callable[[], None]], Any]:
    from numba.core.event import Listener, install_listener

    class Notice(Listener):
        def __init__(self, callback: Callable[[], None]) -> None:
            self.callback = callback

        def on_start(self, _: object) -> None:
            self.callback()

        def on_end(self, _: object) -> None:
            pass

    def listen(callback: Callable[[], None]) -> Any:
        return install_listener("numba:compile", Notice(callback))

    with listen(lambda: None):
        return listen


@contextmanager
def on_compile(callback: Callable[[], None]) -> Iterator[None]:
    """Call back whenever Numba starts to compile a function within the block."""
    listen = _events()
    with listen(callback) if listen else nullcontext():
        yield


def machine_version(name: str) -> Callable[..., Any] | None:
    """One of `intrinsics` in the processor's own instructions, if Numba accepts them."""
    return (_instructions() or {}).get(name)


@_shortcut
def _instructions() -> dict[str, Callable[..., Any]]:
    """Hand-written LLVM code. It is tried out before its first use, so only on a cold start."""
    from llvmlite import ir
    from numba.core import cgutils

    i8, i32, i64, f32 = ir.IntType(8), ir.IntType(32), ir.IntType(64), ir.FloatType()
    whole = types.int64

    def at(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
        return builder.gep(context.make_array(kind)(context, builder, array).data, [index])

    def load(builder: Any, address: Any, kind: Any, align: int) -> Any:
        return builder.load(builder.bitcast(address, kind.as_pointer()), align=align)

    def store(builder: Any, value: Any, address: Any, align: int) -> Any:
        return builder.store(value, builder.bitcast(address, value.type.as_pointer()), align=align)

    def fetch(builder: Any, address: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, i32, i32, i32])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        address = builder.bitcast(address, cgutils.voidptr_t)
        builder.call(hint, [address, i32(1), i32(3), i32(1)])  # to write; keep it close

    @intrinsic
    def below(_: Any, bits: Any, n: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            wide = ir.IntType(128)
            product = builder.mul(*(builder.zext(arg, wide) for arg in args))
            return builder.trunc(builder.lshr(product, wide(63)), i64)

        return whole(whole, whole), generate

    @intrinsic
    def count_bits(_: Any, bits: Any) -> Any:
        return whole(whole), lambda _, builder, __, args: builder.ctpop(args[0])

    @intrinsic
    def lowest_bit(_: Any, bits: Any) -> Any:
        return whole(whole), lambda _, builder, __, args: builder.cttz(args[0], cgutils.false_bit)

    @intrinsic
    def mask_bits(_: Any, mask: Any, start: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            vector = ir.VectorType(i8, 32)
            flags = load(builder, at(context, builder, mask, *args), vector, 1)
            legal = builder.icmp_signed("!=", flags, vector(None))
            return builder.zext(builder.bitcast(legal, i32), i64)

        return whole(mask, whole), generate

    @intrinsic
    def spread_bits(_: Any, out: Any, start: Any, word: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
            floats, words = ir.VectorType(f32, 32), ir.VectorType(i32, 32)
            first = builder.insert_element(words(None), builder.trunc(args[2], i32), i32(0))
            copies = builder.shuffle_vector(first, first, words(None))
            shifted = builder.lshr(copies, words(list(range(32))))
            values = builder.sitofp(builder.and_(shifted, words([1] * 32)), floats)
            store(builder, values, at(context, builder, out, *args[:2]), 4)

        return types.none(out, whole, whole), generate

    @intrinsic
    def sixteenths(_: Any, out: Any, start: Any, small: Any, first: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
            floats, source = ir.VectorType(f32, 16), at(context, builder, small, *args[2:])
            loaded = load(builder, source, ir.VectorType(i8, 16), 1)
            values = builder.fmul(builder.uitofp(loaded, floats), floats([1 / 16] * 16))
            store(builder, values, at(context, builder, out, *args[:2]), 4)

        return types.none(out, whole, small, whole), generate

    @intrinsic
    def move_up(_: Any, array: Any, start: Any, count: Any, distance: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
            source, size = at(context, builder, array, *args[:2]), array.dtype.bitwidth // 8
            cgutils.raw_memmove(builder, builder.gep(source, [args[3]]), source, args[2], size)

        return types.none(array, whole, whole, whole), generate

    @intrinsic
    def prefetch(_: Any, s: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
            # The start of the settings and the start of play, where a game keeps what it uses most.
            play, is_large = s.offset("seed"), s.offset("presets") > 1280
            lines = [*range(0, min(play, 704), 64), *range(play, s.offset("presets"), 64)]
            for line in lines[: 26 if is_large else 0]:
                fetch(builder, cgutils.pointer_add(builder, args[0], line))

        return types.none(s), generate

    @intrinsic
    def prefetch_at(_: Any, array: Any, index: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
            view = context.make_array(array)(context, builder, args[0])
            offset = builder.mul(args[1], view.itemsize)
            fetch(builder, cgutils.pointer_add(builder, view.data, offset))

        return types.none(array, whole), generate

    def copier(kind: Any, size: int) -> Any:
        @intrinsic
        def copy_past_cache(_: Any, out: Any, source: Any, index: Any) -> Any:
            def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
                value = load(builder, at(context, builder, source, *args[1:]), kind, 4)
                written = store(builder, value, at(context, builder, out, args[0], args[2]), size)
                written.set_metadata("nontemporal", builder.module.add_metadata([i32(1)]))

            return types.none(out, source, whole), generate

        return copy_past_cache

    copy_float, copy_line = copier(i32, 4), copier(ir.VectorType(i32, 16), 64)

    def stream(out: Any, source: Any) -> None:
        first: Any = min((-np.int64(out.ctypes.data) & 63) >> 2, len(out))
        last = first + ((len(out) - first) & -16)
        for index in range(first):
            copy_float(out, source, index)
        for index in range(first, last, 16):
            copy_line(out, source, index)
        for index in range(last, len(out)):
            copy_float(out, source, index)

    @intrinsic
    def flush(_: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
            builder.fence("seq_cst")

        return types.none(), generate

    @intrinsic
    def stash(_: Any, row: Any, s: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
            target = at(context, builder, row, args[0], i64(0))
            cgutils.raw_memcpy(builder, target, args[1], cgutils.intp_t(s.offset("presets")), 1)

        return types.none(row, s), generate

    @intrinsic
    def wipe(_: Any, s: Any) -> Any:
        start, stop = s.offset("seed"), s.offset("presets")

        def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
            first = cgutils.pointer_add(builder, args[0], start, cgutils.voidptr_t)
            cgutils.memset(builder, first, cgutils.intp_t(stop - start), 0)

        return types.none(s), generate

    def trial(s: Any, small: Any, out: Any, copy: Any, row: Any) -> Any:
        move_up(small, 0, 31, 1)
        spread_bits(out, 0, mask_bits(small, 0))
        sixteenths(out, 32, small, 0)
        copy_float(copy, out, 33)
        prefetch_at(out, 0)
        stash(row, s)
        wipe(s)
        flush()
        return below(3 << 61, 100) + count_bits(7) + lowest_bit(8)

    states = np.array([(1, 2, 3)], [(name, np.uint8) for name in ("players", "seed", "presets")])
    small, row = np.full(32, 8, np.int8), np.zeros(3, np.uint8)
    out, copy = np.zeros((2, 48), np.float32)
    answer = njit(**(_flags() or {}))(trial)(states[0], small, out, copy, row)
    found = answer, out.sum(), copy[33], row.tolist(), states.tolist()
    if found != (81, 40, 0.5, [1, 2, 0], [(1, 0, 3)]):
        raise ArithmeticError(found)
    return {
        "below": lambda bits, n: below(bits, n),
        "count_bits": lambda bits: count_bits(bits),
        "lowest_bit": lambda bits: lowest_bit(bits),
        "mask_bits": lambda mask, start: mask_bits(mask, start),
        "spread_bits": lambda out, start, word: spread_bits(out, start, word),
        "sixteenths": lambda out, start, small, first: sixteenths(out, start, small, first),
        "move_up": lambda array, start, count, distance: move_up(array, start, count, distance),
        "prefetch": lambda s: prefetch(s),
        "prefetch_at": lambda array, index: prefetch_at(array, index),
        "stream": stream,
        "flush": lambda: flush(),
        "stash": lambda kept, row, s: stash(kept[row], s),
        "wipe": lambda s: wipe(s),
    }
