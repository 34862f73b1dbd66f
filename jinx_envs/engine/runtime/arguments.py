"""Checks of the arrays that a caller gives a `Batch`, since compiled code checks nothing."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from jinx_envs.engine.runtime.sampling import Indices


def integers(name: str, values: Any, count: int) -> Indices:
    array = np.asarray(values)
    if array.shape != (count,) or (count and array.dtype.kind not in "iu"):
        raise ValueError(
            f"{name} must be {count} integers, not {array.dtype} of shape {array.shape}"
        )
    return np.ascontiguousarray(array, np.int64)


def bounded(name: str, values: Any, count: int, limit: int) -> Indices:
    array = integers(name, values, count)
    if count and (array.min() < 0 or int(array.max()) >= limit):
        raise ValueError(f"{name} must be from 0 to {limit - 1}")
    return array


def ascending(name: str, values: Any, limit: int) -> Indices:
    array = integers(name, values, np.size(values))
    if len(array) and (array[0] < 0 or array[-1] >= limit or (array[1:] <= array[:-1]).any()):
        raise ValueError(f"{name} must be ascending numbers from 0 to {limit - 1}")
    return array


def booleans(name: str, values: Any, count: int) -> NDArray[np.bool_]:
    array = np.asarray(values)
    if array.dtype != bool or array.shape != (count,):
        raise ValueError(
            f"{name} must be {count} booleans, not {array.dtype} of shape {array.shape}"
        )
    return array
