"""Arrays for compiled code to write: fresh ones without fresh pages, and unpickled ones."""

import weakref
from typing import Any

import numpy as np

_LARGE = 2 << 20  # below this, the allocator recycles memory well enough by itself
_KEPT = 3


def writable(value: Any) -> Any:
    """The value, or a copy if it is a read-only array, which compiled code would write regardless.

    Ray and joblib unpickle arrays so, as views of memory that other processes share.
    """
    return np.array(value) if isinstance(value, np.ndarray) and not value.flags.writeable else value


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
