"""A model of how seats play, as a table of how often each kind of seat does each kind of thing.

An agent's own probabilities will not serve. They hang on its style and memory, which are hidden,
so almost every world would get a weight of 0. Its habits are counted from its games instead.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np

from jinx_envs.engine import MAX_SEATS, Game
from jinx_envs.engine.jit.program import JIT
from jinx_envs.engine.runtime.batch import Batch
from jinx_envs.engine.runtime.policy import Actor
from jinx_envs.engine.runtime.table import Table
from jinx_envs.engine.worlds.guide import Briefing, hint_settings
from jinx_envs.engine.worlds.replayer import Replayer
from jinx_envs.engine.worlds.trail import SLOTS, Reals
from jinx_envs.games.clocktower.storyteller import kinds
from jinx_envs.games.clocktower.worlds import state as w
from jinx_envs.games.clocktower.worlds.evidence import NOTED, WEIGHED

_SEAT_GAMES = 30_000  # over the square of the seats: how many games are counted
_SLIP = 0.004  # the least rate of anything, since real players are not the model
# By the first row of each family: how many columns it uses, and how far it counts. Opinions mostly
# echo the claims and reports that are already counted, and each other.
_FAMILIES = {
    w.CLAIMS: (5, 1.0),
    w.REPORTS: (3, 1.0),
    w.STANCES: (4, 0.5),
    w.VOTES: (2, 0.4),
    w.FRAMED: (3, 1.0),
    w.EXECUTEE: (2, 1.0),
    w.COUNTED: (4, 1.0),
    w.NAMED: (3, 1.0),
}


@dataclass(frozen=True, eq=False)
class Habits:
    rates: Reals
    """By the rows and columns that `worlds.state` lists."""
    power: Reals
    """How far each row counts: at 0, only a rate of 0 does."""
    listening: bool = True
    leeway: float = 0.0
    """How often the Storyteller gives any legal answer, in place of its default."""

    def notes(self) -> dict[str, Any]:
        return {"rates": self.rates, "power": self.power}


def _truthful() -> Habits:
    rates = np.ones((w.ROWS, w.COLUMNS))
    rates[w.CLAIMS : w.CLAIMS + 3, [w.ABSENT, w.TAKEN, w.WICKED]] = 0
    rates[w.REPORTS : w.REPORTS + 3, [w.ALTERED, w.BASELESS]] = 0
    return Habits(rates, np.zeros(w.ROWS), leeway=0.3)


BLIND = Habits(np.ones((w.ROWS, w.COLUMNS)), np.zeros(w.ROWS), listening=False)
TRUTHFUL = _truthful()
_COUNTED: dict[tuple[str, str], Habits] = {}


def _games(game: Game[Any], agent: Any, count: int) -> Iterator[Table]:
    """Finished games with the agent in every seat."""
    batch = Batch(game, count, seed=0)
    step, actor, seeds = batch.reset(), Actor(batch, agent), batch.seeds()
    playing, played = np.ones(count, bool), []
    while playing.any():
        played.append(np.zeros(count, np.int64))
        played[-1][playing] = actor.act(step, playing)
        step = batch.step(played[-1], playing)
        playing &= ~step.ended
    table = Table(game)
    for seed, actions in zip(seeds.tolist(), np.transpose(played).tolist(), strict=True):
        table.reset(seed)
        for action in filter(None, actions):
            table.play(table.seat, action)
        yield table


def _count(game: Game[Any], agent: Any) -> Habits:
    settings = {"notes": BLIND.notes(), "brief": {"overheard": NOTED | WEIGHED}}
    watcher = Replayer(game, None, Briefing([0], settings), JIT)
    for table in _games(game, agent, _SEAT_GAMES // game.players**2):
        answers = defaultdict(list)
        for kind, _, answer in table.chances():
            answers[MAX_SEATS + kind].append(answer)
        watcher.configure({"brief": hint_settings(answers)})
        deal, keys = np.array(answers[MAX_SEATS + kinds.SEATING]), np.zeros((1, SLOTS), np.int64)
        watcher.enter(deal, keys, [action for _, action in table.decisions])
    counts, blind = watcher.states[0].notes.counts, watcher.states[0].notes.blind
    rates, power = (counts + 1) / (blind + 1), np.zeros(w.ROWS)
    for (first, (columns, weight)), stop in zip(
        _FAMILIES.items(), [*_FAMILIES, w.BIDS][1:], strict=True
    ):
        rows = counts[first:stop]
        rates[first:stop] = _SLIP + (rows + 0.5) / (rows.sum(1, keepdims=True) + 0.5 * columns)
        power[first:stop] = weight
    return Habits(rates, power)


def habits_of(game: Game[Any], model: Any) -> Habits:
    """The habits of a policy, of an agent by its name or path, or "truthful"."""
    if isinstance(model, Habits):
        return model
    if isinstance(model, PathLike) or not isinstance(model, str) or not model.isidentifier():
        return _count(game, model)  # which may have changed since it was last counted
    if model == "truthful":
        return TRUTHFUL
    key = (repr(game.options.as_dict()), model)
    if key not in _COUNTED:
        _COUNTED[key] = _count(game, model)
    return _COUNTED[key]
