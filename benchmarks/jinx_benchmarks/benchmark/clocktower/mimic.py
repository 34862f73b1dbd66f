"""An evil team that talks as the agent would if it were good, and otherwise plays as strangers."""

from collections.abc import Sequence

import numpy as np

from jinx_benchmarks.benchmark.clocktower.moves import NIGHT, TALK
from jinx_benchmarks.benchmark.clocktower.screens import NoClues
from jinx_benchmarks.benchmark.driver import Games, Turn
from jinx_benchmarks.benchmark.trials import AGENT, STRANGERS, Plan, entered
from jinx_envs.engine import Event
from jinx_envs.engine.runtime.sampling import Indices
from jinx_envs.games.clocktower import cast

COVERS = ("soldier", "mayor", "slayer", "virgin", "ravenkeeper", "magician")
"""Townsfolk who live without a clue, so that the disguise needs no forged ones."""


class Disguise(NoClues):
    """Shows an evil seat what a good one would see: one of `COVERS`, a bluff where it has one."""

    def __init__(self, games: Games) -> None:
        super().__init__(games)
        self._script = [self.moves.names[a].removeprefix("claim ") for a in self.moves["claim"]]
        luck = [np.random.default_rng(seed) for seed in games.seeds.tolist()]
        shape = (self.game.players, len(self._script))
        self._liking = np.array([each.random(shape) for each in luck])
        fitting = np.isin(self._script, COVERS)
        self._liking *= fitting if fitting.any() else np.arange(shape[1]) == 0
        self._covers = np.full(games.teams.shape, -1)

    def show(self, turn: Turn) -> None:
        seen, seats = self.game.layout.split(turn.observation), (turn.games, turn.seats)
        best = (self._liking[seats] + seen["bluffs"] * (self._liking[seats] > 0)).argmax(axis=1)
        self._covers[seats] = np.where(self._covers[seats] < 0, best, self._covers[seats])
        super().show(turn)
        seen["evil"][:] = 0
        seen["character"][:] = np.arange(len(self._script)) == self._covers[seats][:, None]

    def tell(self, events: Sequence[Event], row: int, seat: int) -> Sequence[Event]:
        told: list[Event] = []
        night = False
        for event in super().tell(events, row, seat):
            night = event.kind == "night" or (night and event.kind != "dawn")
            if event.kind == "token":
                told += [] if told else [self._token(event, row, seat)]
            elif not (night and event.kind in ("asked", "chose")):
                told.append(event)
        return told

    def _token(self, real: Event, row: int, seat: int) -> Event:
        character = cast.NUMBERS[cast.plain_id(self._script[self._covers[row, seat]])]
        bare = Event("token", {**real.values, "character": character, "evil": 0})
        return Event(bare.kind, bare.values, self.game.describe(bare, self.game.agents))


class Mimics:
    """The agent in disguise follows the whole day, and only its talk is played."""

    def __init__(self, plan: Plan, games: Games) -> None:
        self._voice = entered(AGENT, Disguise)(plan, games)
        self._hands = entered(STRANGERS)(plan, games)
        self._phase = games.game.layout.slices["phase"]

    def choose(self, turn: Turn) -> Indices:
        phase = turn.observation[:, self._phase].argmax(axis=1)
        actions = np.zeros(len(phase), np.int64)
        asked = ((self._voice, phase != NIGHT), (self._hands, phase != TALK))
        self._asked = [(player, rows) for player, rows in asked if rows.any()]
        for player, rows in self._asked:
            actions[rows] = player.choose(turn.rows(rows))
        return actions

    def played(self, games: Indices, seats: Indices, actions: Indices) -> None:
        for player, rows in self._asked:
            player.played(games[rows], seats[rows], actions[rows])
