"""The compiled loops that sum rows picked by lists. None checks its bounds."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba import types

from jinx_envs.engine import Floats, rule
from jinx_envs.engine.jit.program import Program
from jinx_envs.engine.runtime.sampling import Indices


class Links(NamedTuple):
    """Each link adds a row of one array, scaled by its strength, to a row of another."""

    targets: Indices
    sources: Indices
    kinds: Indices
    """For `gated_sum`, the row of gates that also scales it."""
    strengths: Floats

    def reversed(self) -> "Links":
        return self._replace(targets=self.sources, sources=self.targets)


@rule
def _add(out: Floats, targets: Any, strengths: Floats, rows: Floats, sources: Any) -> None:
    for link in range(len(targets)):
        total, row, strength = out[targets[link]], rows[sources[link]], strengths[link]
        for i in range(len(total)):
            total[i] += strength * row[i]


@rule
def _add_gated(
    out: Floats, targets: Any, strengths: Floats, rows: Floats, sources: Any,
    gates: Floats, kinds: Any,
) -> None:  # fmt: skip
    for link in range(len(targets)):
        total, row, gate = out[targets[link]], rows[sources[link]], gates[kinds[link]]
        strength = strengths[link]
        for i in range(len(total)):
            total[i] += strength * row[i] * gate[i]


@cache
def _compiled() -> dict[str, Callable[..., Any]]:
    rows = types.float32[:, ::1], types.int64[::1]
    plain = (*rows, types.float32[::1], *rows)
    program = Program("sparse", {"plain": _add, "gated": _add_gated})
    return program.compile({"plain": plain, "gated": plain + rows})


def linked_sum(links: Links, rows: Floats, count: int) -> Floats:
    """`count` rows, each the sum of what the links bring it."""
    out, rows = np.zeros((count, rows.shape[1]), np.float32), np.ascontiguousarray(rows)
    _compiled()["plain"](out, links.targets, links.strengths, rows, links.sources)
    return out


def gated_sum(links: Links, rows: Floats, gates: Floats, count: int) -> Floats:
    out = np.zeros((count, rows.shape[1]), np.float32)
    scaled = np.ascontiguousarray(rows), links.sources, np.ascontiguousarray(gates), links.kinds
    _compiled()["gated"](out, links.targets, links.strengths, *scaled)
    return out
