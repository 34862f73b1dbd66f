"""Runs an entry point as plain Python on the arrays that its machine code would take.

Numba reads a record's fields as attributes, and does its sums in 64 bits. NumPy does neither: it
would overflow in `1 << np.int8(9)`. So the rules get wide copies, which are written back after.
"""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np


def interpreted(entry: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any) -> Any:
        copies = [_widened(argument) for argument in arguments]
        result = entry(*copies)
        for argument, copy in zip(arguments, copies, strict=True):
            if isinstance(argument, np.ndarray) and argument.flags.writeable:
                _write_back(argument, copy)
        return result

    return call


def _widened(value: Any) -> Any:
    if not isinstance(value, np.ndarray | np.generic):
        return value
    if value.dtype.names is None:
        if isinstance(value, np.generic):
            return value.item()
        return value.astype(np.int64, copy=False) if value.dtype.kind in "iu" else value
    if isinstance(value, np.void):
        return SimpleNamespace(**{name: _widened(value[name]) for name in value.dtype.names})
    records = np.empty(value.shape, object)
    for index in np.ndindex(value.shape):
        records[index] = _widened(np.asarray(value)[index])
    return records


def _write_back(target: Any, copy: Any) -> None:
    if isinstance(target, np.void):
        for name in target.dtype.names or ():
            if isinstance(target[name], np.ndarray | np.void):
                _write_back(target[name], getattr(copy, name))
            else:
                target[name] = np.asarray(getattr(copy, name)).astype(target.dtype[name])
    elif target.dtype.names:
        for index in np.ndindex(target.shape):
            _write_back(target[index], copy[index])
    elif copy is not target:
        target[...] = copy
