"""What the checks promise, and how they compare values."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

PROMISES = {
    "space": "every observation lies in its space",
    "buffer": "a returned observation is never overwritten",
    "mask": "an action mask is never empty",
    "info": "an agent's info keeps the same keys",
    "reward": "last() and rewards give the same totals",
    "seed": "the seed decides the game",
    "copy": "a copy or a pickle plays on identically, random state included",
    "secrecy": "no secret leaks to a seat",
    "observe": "observing changes nothing",
    "api": "PettingZoo's own tests pass",
    "parity": "every way of running the rules gives the same game",
    "bounds": "a rule stays within its own game's state and the arrays that it is given",
}


class BrokenPromiseError(AssertionError):
    """A failed check. `promise` is a key of `PROMISES`."""

    def __init__(self, promise: str, detail: str) -> None:
        super().__init__(promise, detail)
        self.promise, self.detail = promise, detail

    def __str__(self) -> str:
        return f"{self.promise}: {self.detail} (the promise: {PROMISES[self.promise]})"


@contextmanager
def blaming(promise: str, doing: str) -> Iterator[None]:
    """Count a crash in the code under test as a breach of the promise being checked."""
    try:
        yield
    except BrokenPromiseError:
        raise
    except Exception as error:
        raise BrokenPromiseError(promise, f"{doing} raised {error!r:.400}") from error


def freeze(value: Any) -> Any:
    """A copy that later writes cannot reach, and whose `==` compares arrays byte for byte."""
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype == object:
            return freeze(value.tolist())
        return value.dtype.str, value.shape, value.tobytes()
    if isinstance(value, Mapping):
        return {key: freeze(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return tuple(map(freeze, value))
    return value.hex() if isinstance(value, float) else value  # NaN must equal itself


def difference(one: Any, other: Any) -> str:
    """The path to the first place where two unequal dicts differ, such as "info.hint"."""
    if isinstance(one, dict) and isinstance(other, dict):
        for key in {**one, **other}:
            if key not in one or key not in other:
                return str(key)
            if one[key] != other[key]:
                return f"{key}.{difference(one[key], other[key])}".rstrip(".")
    return ""
