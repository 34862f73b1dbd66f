"""How a `Batch` stores its states: closely packed, without the arrays that only a table has.

Compiled rules see the same record type as at a table, so those arrays would lie on top of the next
games. Uncompiled states have an `Absent` in their place, which turns any use into an error.
"""

from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import NDArray

from jinx_envs.engine.state import blank, slots


class Absent:
    """Stands in for a `TABLE_ONLY` field. It may be passed around, and nothing else."""

    def __init__(self, name: str) -> None:
        vars(self)["_name"] = name

    def __reduce__(self) -> tuple[Any, ...]:
        return Absent, (self._name,)

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def _refuse(self, *_: Any) -> NoReturn:
        raise IndexError(
            f"a rule used `{self._name}`, which only a table has; compiled, that would reach into "
            "the next game of the batch. Use it only while `s.logging` is set"
        )

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__"):
            raise AttributeError(name)
        self._refuse()

    __getitem__ = __setitem__ = __setattr__ = __iter__ = __len__ = __array__ = _refuse


def plain_states(state: type, count: int) -> list[Any]:
    """A batch's zeroed states, for uncompiled rules."""
    return [
        state(**{s.name: Absent(s.name) if s.table_only else blank(s) for s in slots(state)})
        for _ in range(count)
    ]


def packed_size(record: np.dtype[np.void]) -> int:
    """The bytes of a state up to its first `TABLE_ONLY` array, in whole words."""
    assert record.fields is not None
    return -(-record.fields["presets"][1] // 8) * 8


def packed_memory(record: np.dtype[np.void], count: int) -> NDArray[np.uint8]:
    """Zeroed memory for `count` of `packed_states`."""
    return np.zeros(count * packed_size(record) + record.itemsize, np.uint8)


def packed_states(record: np.dtype[np.void], memory: NDArray[np.uint8]) -> Any:
    size = packed_size(record)
    count = (len(memory) - record.itemsize) // size
    return np.ndarray(count, np.dtype((np.record, record)), memory, strides=(size,))


def unstash(kept: Any, record: np.dtype[np.void]) -> Any:
    """States again, from rows that `stash` filled."""
    if kept.dtype == object:
        return list(kept[:, 0])
    return packed_states(record, np.concatenate([kept, packed_memory(record, 0)], axis=None))
