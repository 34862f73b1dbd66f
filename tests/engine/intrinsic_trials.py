"""Runs every intrinsic compiled and as plain Python, and prints which shortcuts were in use."""

import json
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numba import from_dtype, types

from jinx_envs.engine import Core, Ints, rule
from jinx_envs.engine.jit import internals
from jinx_envs.engine.jit import intrinsics as do
from jinx_envs.engine.jit.program import Program
from jinx_envs.engine.runtime.packing import packed_size, unstash
from jinx_envs.engine.state import new_states, record_type, snapshot


@dataclass
class State(Core):
    last: Annotated[Ints, 3, np.int8]


@rule
def calculate(pairs, out):
    for row in range(len(pairs)):
        a, b = pairs[row, 0], pairs[row, 1]
        out[row, 0], out[row, 1] = do.below(a, b), do.random_bits(a, b >> 1)
        out[row, 2], out[row, 3] = do.count_bits(a), do.lowest_bit(b)
        out[row, 4] = do.next_seed(a)


@rule
def move(states, small, floats, copy, kept):
    do.move_up(small, 2, 30, 3)
    do.spread_bits(floats, 1, do.mask_bits(small, 1))
    do.sixteenths(floats, 33, small, 4)
    do.stream(copy[1:], floats[1:])
    do.flush()
    do.prefetch(states[0])
    do.prefetch_at(floats, 1000)
    do.stash(kept, 0, states[0])
    do.wipe(states[0])


def results(entries, compiled):
    rng, record = np.random.default_rng(0), record_type(State, 1)
    pairs = rng.integers(1, 2**63, (200, 2)) >> rng.integers(0, 40, (200, 2))
    pairs[:2] = [[2**63 - 1, 2**63 - 1], [0, 2**62]]
    numbers = np.zeros((len(pairs), 5), np.int64)
    pairs.flags.writeable = False
    entries["calculate"](pairs, numbers)
    states = new_states(State, 1, 1, compiled)
    s = states[0]
    s.preset_count, s.seed, s.last[2], s.presets[0, 0] = 5, 6, 7, 8
    small, (floats, copy) = rng.integers(0, 4, 40).astype(np.int8), np.zeros((2, 70), np.float32)
    kept = np.zeros((1, packed_size(record)), np.uint8 if compiled else object)
    entries["move"](states, small, floats, copy, kept)
    stashed = unstash(kept, record)[0]
    lasting = [int(each) for each in (stashed.preset_count, s.preset_count, s.presets[0, 0])]
    arrays = [array.tolist() for array in (numbers, small, floats, copy)]
    return arrays, lasting, snapshot(State, stashed), snapshot(State, s)


if __name__ == "__main__":
    program = Program("trials", {"calculate": calculate, "move": move})
    table, row = types.int64[:, ::1], types.float32[::1]
    states = from_dtype(record_type(State, 1))[::1]
    moved = (states, types.int8[::1], row, row, types.uint8[:, ::1])
    code = program.compile({"calculate": (table, table), "move": moved})
    assert results(code, True) == results(program.entries, False)
    print(json.dumps(internals.shortcuts()))
