"""Asks the measured seat once a day whom it suspects, and holds its answer against the truth."""

import warnings
from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jinx_agents import load
from jinx_benchmarks.benchmark.clocktower.moves import TALK, whole
from jinx_benchmarks.benchmark.driver import Games, Turn
from jinx_benchmarks.benchmark.players import Seats
from jinx_envs import FewWorldsWarning, Table, worlds
from jinx_envs.engine.runtime.sampling import Indices
from jinx_envs.engine.runtime.suspicion import Suspicions
from jinx_envs.games.clocktower import cast

PROBED_DEALS = 1000
AGENT, PRIOR, SCRIPTED, WORLDS = SOURCES = ("agent", "prior", "scripted", "worlds")
"""Whose beliefs are scored, all at the same moments and from the same seat's knowledge."""
ASKED, SAMPLED = "beliefs asked", "beliefs sampled"
TRUTH = "truth"
_MODEL, _COUNT = "stranger", 200  # the practice styles, since the sampler too must meet strangers
_EVIL, _ALIVE = 0, 1  # columns of the true state's field `truth`


def column(question: str, measure: str, source: str = AGENT) -> str:
    return f"{question}: {measure} of {source}"


class Probes:
    """Plays as `player` does. Every array of seats here runs clockwise from the seat that is asked.

    A seat is asked at its first decision after the day's talk, if it takes itself for good. That
    rests on what it knows, so being asked tells it nothing.
    """

    def __init__(self, games: Games, player: Seats, sampled: bool = False) -> None:
        self._games, self._player, self._game = games, player, games.game
        self._scripted = load(games.game, SCRIPTED)
        script = games.game.setup.script  # type: ignore[attr-defined]
        self._demons = np.array([cast.is_a(each, cast.ANY_DEMON) for each in script])
        shape = len(games.seeds), self._game.players  # few games have more days than seats
        self._tables: dict[int, Table] | None = {} if sampled else None
        self._drawn: dict[str, NDArray[Any]] = defaultdict(lambda: np.zeros((*shape, shape[1])))
        self._sums: defaultdict[str, NDArray[Any]] = defaultdict(lambda: np.zeros(shape))

    def choose(self, turn: Turn) -> Indices:
        seen = self._game.layout.split(turn.observation)
        days = whole(seen["day"][:, 0]) - 1
        due = (seen["phase"].argmax(axis=1) > TALK) & (seen["evil"][:, 0] == 0)
        due &= days < self._game.players
        due[due] = self._sums[ASKED][turn.games[due], days[due]] == 0
        if due.any():
            self._probe(turn, due, days[due])
        return self._player.choose(turn)

    def played(self, games: Indices, seats: Indices, actions: Indices) -> None:
        self._player.played(games, seats, actions)

    def measure(self) -> dict[str, NDArray[Any]]:
        """Each column is (games, days), or by seat too. It is left out if no seat was asked."""
        sums = {name: values.round(6) for name, values in self._sums.items()}
        return sums | {name: values.round(2) for name, values in self._drawn.items()}

    def _probe(self, whole_turn: Turn, due: NDArray[np.bool_], days: Indices) -> None:
        turn = whole_turn.rows(due)
        truth, prior, at = self._truth(turn), self._prior(turn), (turn.games, days)
        answers = {
            AGENT: self._player.suspect(whole_turn.rows(due)),  # a copy, which it may change
            PRIOR: prior,
            SCRIPTED: self._scripted.suspect(turn.observation, turn.mask),
        }
        if self._tables is not None:
            answers[WORLDS] = self._sample(turn, self._tables)
            self._sums[SAMPLED][at] = 1
        self._sums[ASKED][at] = 1
        for question, right in truth.items():
            self._drawn[column(question, "chances", TRUTH)][at] = right
            blank = np.isnan(answers[AGENT][question][:, :1])
            self._sums[column(question, "blanks")][at] = blank[:, 0]
            for source, answer in answers.items():
                # A blank counts as the prior, or an agent could gain by skipping the hard days.
                chances = np.where(np.isnan(answer[question]), prior[question], answer[question])
                error, hit = scores(chances[:, 1:], right[:, 1:])
                self._sums[column(question, "error", source)][at] = error
                self._sums[column(question, "hits", source)][at] = hit
                if source != PRIOR:
                    self._drawn[column(question, "chances", source)][at] = chances

    def _sample(self, turn: Turn, tables: dict[int, Table]) -> Suspicions:
        """The sampler's beliefs, from the seat's view alone. Where it finds no world, blanks."""
        answers = {
            name: np.full((len(turn.seats), self._game.players), np.nan)
            for name in self._game.suspicions
        }
        for place, (row, seat) in enumerate(
            zip(turn.games.tolist(), turn.seats.tolist(), strict=True)
        ):
            tables[row] = self._games.table(row, tables.get(row))
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", FewWorldsWarning)
                found = worlds(self._game, tables[row].view(seat), _COUNT, model=_MODEL)
            for name, chances in answers.items() if len(found) else ():
                chances[place] = np.roll(found.belief(name), -seat)
        return answers

    def _truth(self, turn: Turn) -> Suspicions:
        state, players = self._games.truth(turn.games), self._game.players
        hidden = self._game.hidden_layout.split(state)
        evil, alive = hidden["truth"][..., _EVIL], hidden["truth"][..., _ALIVE]
        found = {"evil": evil, "demon": alive * hidden["characters"][..., self._demons].sum(-1)}
        around = (turn.seats[:, None] + np.arange(players)) % players
        return {name: np.take_along_axis(each, around, 1) for name, each in found.items()}

    def _prior(self, turn: Turn) -> Suspicions:
        """The usual number of evil seats, spread evenly; and one Demon, among the living."""
        players, living = (
            self._game.players,
            1.0 - self._game.layout.split(turn.observation)["dead"],
        )
        living[:, 0] = 0
        evil = np.full(living.shape, (cast.USUAL_MINIONS[players] + 1) / (players - 1))
        return {"evil": evil, "demon": living / np.maximum(living.sum(axis=1, keepdims=True), 1)}


def scores(chances: NDArray[Any], right: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """For each row, the Brier score, and whether the top suspect is right. A tie shares that."""
    top = chances == chances.max(axis=1, keepdims=True)
    return ((chances - right) ** 2).mean(axis=1), right.mean(axis=1, where=top)
