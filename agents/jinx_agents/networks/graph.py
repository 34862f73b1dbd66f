"""Rows of fields as a graph, whose nodes are the table, the seats and the statements."""

from collections.abc import Callable, Sequence
from functools import cache
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numba import types

from jinx_agents.networks.sparse import Links
from jinx_envs.engine import Floats, lowest_bit, rule
from jinx_envs.engine.game import Field
from jinx_envs.engine.jit.intrinsics import mask_bits
from jinx_envs.engine.jit.program import Program
from jinx_envs.engine.universal import PAIR, SEAT, STATEMENT, TABLE

GROUPS = (TABLE, SEAT, STATEMENT, PAIR, "mention")
_TABLE, _SEAT, _STATEMENT, _PAIR, _MENTION = range(len(GROUPS))
_GROUP, _NODE, _OTHER, _WORD, _LABELS = range(5)  # the columns of a reader's plan


class Graph(NamedTuple):
    """Each observation has one table, a row for each seat, and one for each statement in use."""

    table: Links
    """From the words of a vocabulary to the nodes that they describe, as are the next two."""
    seats: Links
    statements: Links
    pairs: Links
    """From seat to seat."""
    mentions: Links
    """From a seat to a statement that names it."""
    statement_count: int


@rule
def _read(
    rows: Floats, plan: Any, seats: int, flags: Any, numbers: Any, ends: Any, links: Any,
    strengths: Floats,
) -> int:  # fmt: skip
    """Append each number that is not 0 to the links of its group, and count the statements."""
    statements, width = 0, rows.shape[1]
    for row in range(len(rows)):
        first, values = statements, rows[row]
        for i in range(width):
            flags[i] = values[i] != 0
        for start in range(0, width, 32):
            bits = mask_bits(flags, start)
            while bits:
                at = start + lowest_bit(bits)
                bits &= bits - 1
                group, node, word, value = (
                    plan[at, _GROUP],
                    plan[at, _NODE],
                    plan[at, _WORD],
                    values[at],
                )
                label = 0
                if plan[at, _LABELS]:
                    if not 1 <= value <= plan[at, _LABELS]:
                        return -1
                    label, value = int(value) - 1, np.float32(1)
                if group == _STATEMENT or group == _MENTION:
                    if numbers[node] < first:
                        numbers[node], statements = statements, statements + 1
                    target = numbers[node]
                else:
                    target = row if group == _TABLE else row * seats + node
                link = ends[group]
                ends[group], links[0, link], strengths[link] = link + 1, target, value
                if group == _MENTION:
                    links[1, link], links[2, link] = row * seats + label, word
                elif group == _PAIR:
                    links[1, link], links[2, link] = row * seats + plan[at, _OTHER], word + label
                else:
                    links[1, link] = word + label
    return statements


@cache
def _compiled() -> Callable[..., int]:
    ints, table, floats = types.int64[::1], types.int64[:, ::1], types.float32[:, ::1]
    kinds = floats, table, types.int64, types.int8[::1], ints, ints, table, types.float32[::1]
    return Program("graph", {"read": _read}).compile({"read": kinds})["read"]


class GraphReader:
    """`words` is the size of each group's vocabulary, which is the same at every table."""

    def __init__(self, fields: Sequence[Field], seats: int) -> None:
        self._seats, self.words = seats, [0] * len(GROUPS)
        plan = []
        for field in fields:
            group = _MENTION if field.points else GROUPS.index(field.per)
            axes = {TABLE: 0, PAIR: 2}.get(field.per, 1)
            labels = seats if field.points else max(field.categories - 1, 0)
            span = 1 if field.points else max(labels, 1)
            columns = prod(field.shape[axes:])
            for *place, column in np.ndindex(*field.shape[:axes], columns):
                node, other = (*place, 0, 0)[:2]
                plan.append((group, node, other, self.words[group] + column * span, labels))
            self.words[group] += columns * span
        self._plan = np.array(plan, np.int64)
        self._members = np.equal.outer(range(len(GROUPS)), self._plan[:, _GROUP])

    def __call__(self, rows: Floats) -> Graph:
        """Any columns after the fields are passed over."""
        rows, plan = np.ascontiguousarray(rows[:, : len(self._plan)]), self._plan
        counts = self._members @ (rows != 0).sum(axis=0, dtype=np.int32)
        ends = np.cumsum(counts) - counts
        links, strengths = np.empty((3, counts.sum()), np.int64), np.empty(counts.sum(), np.float32)
        room = np.zeros(len(plan) + 32, np.int8), np.full(len(plan), -1, np.int64)
        statements = _compiled()(rows, plan, self._seats, *room, ends, links, strengths)
        if statements < 0:
            raise ValueError("these are not this game's observations: a category is out of range")
        spans = map(slice, ends - counts, ends)
        table, seats, said, pairs, mentions = (
            Links(links[0, span], links[1, span], links[2, span], strengths[span]) for span in spans
        )
        return Graph(table, seats, said, pairs, mentions, statements)
