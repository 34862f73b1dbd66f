"""Counts what the measured seat says and does in each game, and how often it is right."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import jinx_envs
from jinx_benchmarks.benchmark.clocktower.log import Log, Rows
from jinx_envs.engine.runtime.sampling import Indices
from jinx_envs.engine.talk import Statement

LABELLED_DEALS = 250
"""Labelling replays a game in Python, so only this many deals are labelled."""
LABELS = (
    ("insincere", "sincere"),
    ("mistaken", "sound"),
    ("impossible", "possible"),
    ("broken", "kept"),
)
"""In pairs, of which a statement gets one or neither."""
Counts = dict[str, NDArray[Any]]


def labels_of(said: Statement) -> list[str]:
    """A mistake is sincere and false. A lie is insincere, even if it happens to be true."""
    sound = said.true if said.sincere else None
    marks = said.sincere, sound, said.possible, said.true if said.kind == "promise" else None
    return [pair[mark] for pair, mark in zip(LABELS, marks, strict=True) if mark is not None]


class Conduct(Log):
    """Only counts what a seat does while on the team that it was dealt.

    A move that was drawn at random for it is not its own, and is only counted as replaced.
    """

    def measure(self, own: NDArray[np.bool_], deals: range) -> Counts:
        rows, dealt = self.rows(), self.games.teams == 1
        evil = self._evil_by_day(rows)
        mine = rows.where(own[rows.game, rows.seat] & (rows.evil == dealt[rows.game, rows.seat]))
        votes = mine.where(mine.nominee >= 0)
        return {
            **self._aim("accusations", evil, *self.choosing(mine, "suspect")),
            **self._aim("nominations", evil, *self.choosing(mine, "nominate")),
            **self._votes(evil, votes),
            **self._labels(own, deals, mine.where(mine.replaced)),
        }

    def _evil_by_day(self, rows: Rows) -> NDArray[np.bool_]:
        """(games, days, players). Seats change teams only at night."""
        evil = np.repeat(self.games.teams[:, None] == 1, rows.day.max(initial=0) + 1, axis=1)
        for day in range(1, evil.shape[1]):
            today = rows.where(rows.day == day)
            evil[:, day] = evil[:, day - 1]
            evil[today.game, day, today.seat] = today.evil
        return evil

    def _sum(self, rows: Rows, values: NDArray[Any]) -> NDArray[Any]:
        return np.bincount(rows.game, values, len(self.games.seeds)).round(6)

    def _fair_game(self, rows: Rows, targets: Indices) -> tuple[Any, Any]:
        """Which seats are living others, and whether each row's target is one."""
        others = ~rows.dead & (np.arange(self.games.game.players) != rows.seat[:, None])
        return others, others[np.arange(len(targets)), targets]

    def _aim(self, name: str, evil: NDArray[np.bool_], rows: Rows, targets: Indices) -> Counts:
        others, counted = self._fair_game(rows, targets)
        counted, replaced = counted & ~rows.replaced, counted & rows.replaced
        chance = (others & evil[rows.game, rows.day]).sum(1) / np.maximum(others.sum(1), 1)
        return {
            name: self._sum(rows, counted),
            f"{name} replaced": self._sum(rows, replaced),
            f"{name} on evil": self._sum(rows, counted & evil[rows.game, rows.day, targets]),
            f"{name} on evil by chance": self._sum(rows, counted * chance),
        }

    def _votes(self, evil: NDArray[np.bool_], rows: Rows) -> Counts:
        _, counted = self._fair_game(rows, rows.nominee)
        counted, replaced = counted & ~rows.replaced, counted & rows.replaced
        yes, hit = rows.action == self.moves["yes"][0], evil[rows.game, rows.day, rows.nominee]
        return {
            "votes": self._sum(rows, counted),
            "votes on evil": self._sum(rows, counted & hit),
            "yes votes": self._sum(rows, counted & yes),
            "yes votes replaced": self._sum(rows, replaced & yes),
            "yes votes on evil": self._sum(rows, counted & yes & hit),
        }

    def _labels(self, own: NDArray[np.bool_], deals: range, replaced: Rows) -> Counts:
        names = [name + kind for pair in LABELS for name in pair for kind in ("", " replaced")]
        counts = {name: np.zeros(len(deals), np.int64) for name in names}
        # A seat makes one statement a round, so any step drawn for it then was part of that.
        drawn = set(zip(replaced.game, replaced.day, replaced.round, strict=True))
        for row in range(min(len(deals), LABELLED_DEALS - deals.start)):
            seat = int(own[row].argmax())
            team = self.games.game.teams[self.games.teams[row, seat]]
            for said in jinx_envs.statements(self.games.table(row)):
                if said.speaker == seat and said.team == team:
                    kind = " replaced" if (row, said.day, said.round) in drawn else ""
                    for name in labels_of(said):
                        counts[name + kind][row] += 1
        return counts
