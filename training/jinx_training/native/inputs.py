"""A chunk of rows as a network's first layer reads them, on the way forward and back."""

import numpy as np

from jinx_envs.engine import Floats
from jinx_envs.engine.runtime.sampling import Indices
from jinx_training.native import kernels

CHUNK = 576
"""Rows that go through a network together, and stay in the cache meanwhile.

It is a little over a power of two, as half of all minibatches are, which then leave no scrap.
"""
SAMPLE = 32  # rows that are looked at, to choose a chunk's way
TINY = 40  # inputs, up to which listing the zeros costs more than multiplying them
CROWDED = 0.25  # a sparse product is about four times as slow for each number
FEW = 12  # crowded columns, which are not worth a product of their own


class DenseInputs:
    def __init__(self, width: int) -> None:
        self._room = np.zeros((CHUNK, width), np.float32)

    def read(self, inputs: Floats, rows: Indices) -> None:
        self._rows = inputs.take(rows, 0, self._room[: len(rows)], "clip")

    def times(self, weight: Floats, out: Floats) -> None:
        np.matmul(self._rows, weight, out=out)

    def add_gradient(self, slopes: Floats, by_weight: Floats) -> None:
        by_weight += self._rows.T @ slopes


class SparseInputs:
    """It multiplies the crowded columns as a block, and skips the zeros of the rest."""

    def __init__(self, width: int) -> None:
        self._room = np.zeros(CHUNK * width, np.float32)
        self._by_row, self._by_column = _packed(CHUNK, width), _packed(width, CHUNK)

    def read(self, inputs: Floats, rows: Indices) -> None:
        counts, places, values = self._by_row
        self._crowded = crowded = kernels.crowded_columns(inputs, rows, SAMPLE, CROWDED, FEW)
        self._block = self._room[: len(rows) * len(crowded)].reshape(len(rows), len(crowded))
        self._rest = counts[: len(rows)], places, values
        kernels.pack(inputs, rows, crowded, self._block, *self._rest)

    def times(self, weight: Floats, out: Floats) -> None:
        if len(self._crowded):
            np.matmul(self._block, weight.take(self._crowded, 0), out=out)
        else:
            out.fill(0)
        kernels.add_product(*self._rest, weight, out)

    def add_gradient(self, slopes: Floats, by_weight: Floats) -> None:
        if len(self._crowded):
            kernels.add_at(self._block.T @ slopes, self._crowded, 0, slopes.shape[1], by_weight)
        kernels.transpose(*self._rest, *self._by_column)
        kernels.add_product(*self._by_column, slopes, by_weight)


def _packed(rows: int, columns: int) -> tuple[Indices, kernels.Places, Floats]:
    shape = rows, columns + kernels.GROUP
    return np.zeros(rows, np.int64), np.zeros(shape, np.uint32), np.zeros(shape, np.float32)
