"""Arrays for compiled code to write: fresh ones without fresh pages, lent and unpickled ones."""

import weakref
from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

Lent = Mapping[str, NDArray[Any]]
"""A caller's own arrays, by the name of the result that each is to hold."""

_LARGE = 2 << 20  # below this, the allocator recycles memory well enough by itself
_KEPT = 3


def writable(value: Any) -> Any:
    """The value, or a copy if it is a read-only array, which compiled code would write regardless.

    Ray and joblib unpickle arrays so, as views of memory that other processes share.
    """
    return np.array(value) if isinstance(value, np.ndarray) and not value.flags.writeable else value


def check_lent(out: Lent, wanted: Mapping[str, tuple[Any, tuple[int, ...]]]) -> None:
    """Raise unless each array has its name's type and shape. Compiled code checks nothing."""
    if not isinstance(out, Mapping):
        raise ValueError(f"out must be a dict of arrays, not {type(out).__name__}")
    for name, array in out.items():
        if name not in wanted:
            raise ValueError(f"out has no place for {name!r}; use {', '.join(wanted)}")
        dtype, shape = wanted[name]
        if not isinstance(array, np.ndarray):
            kind = type(array).__name__
            raise ValueError(f"out[{name!r}] is a {kind}; give a NumPy array, as tensor.numpy() is")
        if array.dtype != dtype or array.shape != shape:
            raise ValueError(
                f"out[{name!r}] must be {np.dtype(dtype)} of shape {shape}, "
                f"not {array.dtype} of shape {array.shape}"
            )
        if not (array.flags.c_contiguous and array.flags.writeable and array.flags.aligned):
            raise ValueError(f"out[{name!r}] must be C-contiguous, aligned and writable")
    for one, other in combinations(out, 2):
        if np.may_share_memory(out[one], out[other]):
            raise ValueError(f"out[{one!r}] and out[{other!r}] overlap")


def into(out: Lent | None, name: str, result: NDArray[Any]) -> NDArray[Any]:
    """The result, in the caller's array if one was lent for it."""
    if not out or name not in out:
        return result
    out[name][:] = result
    return out[name]


class ArrayPool:
    """Hands out large arrays, and reuses the memory of one once nothing refers to it.

    The system would otherwise map and zero each anew, which costs more than filling it. Every view
    and every tensor made from an array keeps that array alive, so no live data is overwritten.
    """

    def __init__(self, dtype: type, width: int) -> None:
        self._dtype, self._width = np.dtype(dtype), width
        self._most = _LARGE // (self._dtype.itemsize * width)
        self._blocks: list[tuple[memoryview, Any]] = []

    def empty(self, rows: int) -> Any:
        if rows <= self._most:
            return np.empty((rows, self._width), self._dtype)
        size = rows * self._width * self._dtype.itemsize
        free = (
            i
            for i, (block, user) in enumerate(self._blocks)
            if user() is None and len(block) >= size
        )
        found = next(free, None)
        # Through a memoryview, so that views name the array as their base and not the block.
        block = np.empty(size, np.uint8).data if found is None else self._blocks.pop(found)[0]
        array = np.frombuffer(block, self._dtype, rows * self._width)
        self._blocks = [*self._blocks, (block, weakref.ref(array))][-_KEPT:]
        return array.reshape(rows, self._width)
