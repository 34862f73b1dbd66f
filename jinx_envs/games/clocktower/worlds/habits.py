"""A model of how seats play, as a table of how often each kind of seat does each kind of thing.

An agent's own probabilities will not serve. They hang on its style and memory, which are hidden,
so almost every world would get a weight of 0. Its habits are counted from its games instead.
"""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from os import PathLike
from typing import Any

import numpy as np

from jinx_envs.engine import Game
from jinx_envs.engine.jit.program import JIT
from jinx_envs.engine.runtime.playing import played_out
from jinx_envs.engine.runtime.policy import find_policy
from jinx_envs.engine.worlds.guide import Briefing
from jinx_envs.engine.worlds.replayer import Replayer, no_deals
from jinx_envs.engine.worlds.trail import SLOTS, Reals
from jinx_envs.games.clocktower.scripts import generator
from jinx_envs.games.clocktower.worlds import state as w
from jinx_envs.games.clocktower.worlds.evidence import NOTED, WEIGHED
from jinx_envs.games.clocktower.worlds.store import remembered

_SEAT_GAMES = 30_000  # over the square of the seats: how many games are counted
_FULL_SIZE = 22  # characters, as on the smallest generated script
_POOLED = 32  # scripts, each with an eighth of those games
_SLIP = 0.004  # the least rate of anything, since real players are not the model
# By the first row of each family: how many columns it uses.
_FAMILIES = {
    w.CLAIMS: 5,
    w.REPORTS: 3,
    w.STANCES: 4,
    w.VOTES: 2,
    w.FRAMED: 3,
    w.EXECUTEE: 2,
    w.COUNTED: 4,
    w.NAMED: 3,
}
# Opinions repeat each other, so each counts by a power below 1. When good seats turn on someone,
# they mostly echo claims and reports that are already counted, so a share of that is taken out.
_OPINIONS = {w.STANCES: (0.5, 1.0), w.VOTES: (0.45, 0.0)}


@dataclass(frozen=True, eq=False)
class Habits:
    rates: Reals
    """By the rows and columns that `worlds.state` lists. A rate of 0 rules a world out."""
    listening: bool = True
    leeway: float = 0.0
    """How often the Storyteller gives any legal answer, in place of its default."""
    opinionated: bool = True
    """Whether stances and votes are evidence."""
    flattening: float = 1.0
    repeats: bool = False
    """Whether the seats were filled freely, as in a puzzle that has a character several times."""

    @cached_property
    def _tempered(self) -> tuple[Reals, Reals]:
        logs, power = np.log(np.maximum(self.rates, 1e-300)), np.ones(w.ROWS)
        for first, (weight, echo) in _OPINIONS.items():
            rows = slice(first, first + 4 * len(w.SIDES))
            echoed = np.tile(logs[rows][:4], (len(w.SIDES), 1))
            logs[rows] = self.opinionated * weight * (logs[rows] - echo * echoed)
            power[rows] = self.opinionated * weight * (1 - echo)
        return logs, power

    @property
    def logs(self) -> Reals:
        """What each deed adds to the log of a world's weight."""
        return self._tempered[0]

    @property
    def power(self) -> Reals:
        """By row: how far it counts that the deed could have been done in several ways."""
        return self._tempered[1]

    def notes(self) -> dict[str, Any]:
        return {"rates": self.rates, "logs": self.logs, "power": self.power}


def _truthful() -> Habits:
    """A liar's words are all equally likely, which keeps it on a par with an honest seat."""
    rates = np.ones((w.ROWS, w.COLUMNS))
    rates[w.CLAIMS : w.CLAIMS + 3, [w.ABSENT, w.TAKEN, w.WICKED]] = 0
    rates[w.REPORTS : w.REPORTS + 3, [w.ALTERED, w.BASELESS]] = 0
    rates[w.COUNTED : w.NAMED] = 0.4
    rates[w.QUESTIONS, 1] = 0.02  # or a seat would always ask at its first chance
    return Habits(rates, leeway=0.5, opinionated=False, flattening=0.25)


BLIND = Habits(np.ones((w.ROWS, w.COLUMNS)), listening=False, opinionated=False)
_PUZZLES = {"truthful": _truthful(), "truthful_with_repeats": replace(_truthful(), repeats=True)}
_COUNTED: dict[tuple[str, str], Habits] = {}


def _tally(game: Game[Any], agent: Any, seeds: Any) -> Reals:
    """How often each thing was done, and how often it would be by blind chance."""
    settings = {"notes": BLIND.notes(), "brief": {"overheard": NOTED | WEIGHED}}
    watcher = Replayer(game, None, Briefing([0], settings), JIT)
    for seed, actions in zip(seeds, played_out(game, agent, seeds), strict=True):
        watcher.enter(no_deals(1)[0], np.full((1, SLOTS), seed, np.int32), actions)
        if watcher.states[0].trail.steps != len(actions):
            raise RuntimeError(f"the sampler's stand-ins changed the game of seed {seed}")
    return np.stack([watcher.states[0].notes.counts, watcher.states[0].notes.blind])


def _rates(tally: Reals) -> Reals:
    counts, blind = tally
    rates = (counts + 1) / (blind + 1)
    for (first, columns), stop in zip(_FAMILIES.items(), [*_FAMILIES, w.BIDS][1:], strict=True):
        rows = counts[first:stop]
        rates[first:stop] = _SLIP + (rows + 0.5) / (rows.sum(1, keepdims=True) + 0.5 * columns)
    return rates


def _count(game: Game[Any], agent: Any) -> Reals:
    return _rates(_tally(game, agent, np.arange(_SEAT_GAMES // game.players**2)))


def _pool(game: Game[Any], options: dict[str, Any], model: str) -> Reals:
    """`_count`, over some of the training split."""
    games = (type(game)(**options, script=name) for name in generator.names("train", _POOLED))
    seeds = np.arange(_POOLED * (_SEAT_GAMES // game.players**2 // 8)).reshape(_POOLED, -1)
    tallies = (_tally(g, find_policy(g, model), row) for g, row in zip(games, seeds, strict=True))
    return _rates(np.sum(list(tallies), axis=0))


def habits_of(game: Game[Any], model: Any) -> Habits:
    """The habits of a policy, of an agent by its name or path, or of a puzzle's truthful seats."""
    if isinstance(model, Habits):
        return model
    if isinstance(model, PathLike) or not isinstance(model, str) or not model.isidentifier():
        return Habits(_count(game, model))  # which may have changed since it was last counted
    if model in _PUZZLES:
        return _PUZZLES[model]
    # Such scripts come by the hundred, and a count takes a second, so they share one.
    options = game.options.as_dict()
    listed = not isinstance(options["script"], str) and not options.get("script_rules")
    pooled = listed and len(options["script"]) >= _FULL_SIZE
    options = {k: v for k, v in options.items() if not (pooled and k in ("script", "lots"))}
    key = (repr(options), model)
    if key not in _COUNTED:
        agent = find_policy(game, model)
        count = partial(_pool, game, options, model) if pooled else partial(_count, game, agent)
        _COUNTED[key] = Habits(remembered(key, agent, count))
    return _COUNTED[key]
