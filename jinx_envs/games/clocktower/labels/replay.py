"""The rules' own state at an earlier time, for the few facts that no event carries."""

from itertools import islice
from typing import Any, cast

import numpy as np

from jinx_envs.engine.runtime.records import Record
from jinx_envs.engine.runtime.table import Table
from jinx_envs.games.clocktower.model.state import DAWN, State
from jinx_envs.games.clocktower.rules import stages
from jinx_envs.games.clocktower.rules.resolution import settle


class Replay:
    """A time is a number of decisions made. Nothing is replayed until someone asks."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._states: dict[int, State] = {}
        self._night_ends: dict[int, State] = {}

    def _play(self, decisions: int, compiled: bool) -> Table:
        return next(islice(Record.of(self._table).steps(compiled), decisions, None))

    def after(self, decisions: int) -> State:
        if decisions not in self._states:
            table = self._play(decisions, self._table.compiled)
            self._states[decisions] = readable(table)
        return self._states[decisions]

    def before_dawn(self, decisions: int) -> State:
        """Dawn comes between two decisions, so the last of these is played a stage at a time."""
        if decisions in self._night_ends:
            return self._night_ends[decisions]
        source, last = self._table, decisions - 1
        presets = [(kind, answer) for at, kind, answer in source.presets if at == last]
        if decisions:
            table = self._play(last, compiled=False)
            table.queue(presets, last)
            stages.apply(table.true_state, *source.decisions[last])
        else:
            assert source.seed is not None
            table = Table(source.game, compiled=False, paced=True)
            table.deal(source.seed, presets)
        s = self._night_ends[decisions] = table.true_state
        while s.stage != DAWN:
            s.beats_left = 0
            stages.run_stage(s)
            if s.unsettled:
                settle(s)
        return s


def readable(table: Table) -> State:
    return cast(State, _Plain(table.true_state))


class _Plain:
    """A state for uncompiled rules to read. A compiled one's small integers would overflow."""

    def __init__(self, state: Any) -> None:
        self._state = state

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._state, name)
        if isinstance(value, np.void):
            return _Plain(value.view((np.record, value.dtype)))
        if isinstance(value, np.ndarray) and value.dtype.kind in "iu":
            return value.astype(np.int64)
        return value.item() if isinstance(value, np.generic) else value
