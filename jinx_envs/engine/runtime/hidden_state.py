"""The loop that reads what is hidden. It compiles apart, and only if a critic asks for it."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import from_dtype, types

from jinx_envs.engine.game import Rules
from jinx_envs.engine.jit.program import Program, rule
from jinx_envs.engine.runtime.kernels import expose
from jinx_envs.engine.state import Floats


@rule
def _expose_rows(states: Any, out: Floats) -> None:
    for i in range(len(states)):
        expose(states[i], out[i])


@cache
def hidden_reader(rules: Rules, record: np.dtype[np.void], compiled: bool) -> Callable[..., None]:
    """`read(states, out)`, which fills a zeroed row for each state."""
    program = Program("hidden", {"read": _expose_rows}, {expose: rules.expose}, salt=str(record))
    signature = types.Array(from_dtype(record), 1, "A"), types.float32[:, ::1]
    return (program.compile({"read": signature}) if compiled else program.entries)["read"]
