"""Handicaps that show what a seat's play rests on."""

from collections.abc import Sequence

import numpy as np

from jinx_benchmarks.benchmark.clocktower.moves import Moves
from jinx_benchmarks.benchmark.driver import Games, Turn
from jinx_benchmarks.benchmark.players import Screen
from jinx_envs.engine import Event
from jinx_envs.engine.runtime.sampling import Indices

CLUE_EVENTS = ("learnt", "learnt_by_lot", "grimoire")
CLUE_FIELDS = (
    *("clues", "seems_evil", "seems_good", "grimoire", "marks"),
    *("told_demon", "told_minion", "bluffs"),
)
"""All that those events write."""


class NoClues(Screen):
    """Withholds all that a seat learns from any ability or briefing, and masks `share`."""

    def __init__(self, games: Games) -> None:
        super().__init__(games)
        self.moves = Moves(self.game)

    def show(self, turn: Turn) -> None:
        for name in CLUE_FIELDS:
            turn.observation[:, self.game.layout.slices[name]] = 0
        turn.mask[:, self.moves["share"]] = 0

    def tell(self, events: Sequence[Event], row: int, seat: int) -> Sequence[Event]:
        return [event for event in events if event.kind not in CLUE_EVENTS]


class NoBids(Screen):
    """Turns every bid into 0. Promises too, lest the loss be that of a broken word."""

    def __init__(self, games: Games) -> None:
        super().__init__(games)
        moves = Moves(self.game)
        self._instead = np.arange(self.game.actions)
        for verb in ("bid", "promise"):
            self._instead[moves[verb]] = moves[verb][:1]

    def revise(self, actions: Indices) -> Indices:
        return self._instead[actions]
