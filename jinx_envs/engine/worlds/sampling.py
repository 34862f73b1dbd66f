"""`jinx_envs.worlds`: from one seat's view to weighted worlds."""

import warnings
from typing import Any

import numpy as np

from jinx_envs.engine.game import Game
from jinx_envs.engine.jit.program import JIT
from jinx_envs.engine.options import check_seed, check_whole
from jinx_envs.engine.registry import make_game
from jinx_envs.engine.runtime.policy import find_policy
from jinx_envs.engine.runtime.table import Table
from jinx_envs.engine.view import View
from jinx_envs.engine.worlds.modelled import ModelledSampler
from jinx_envs.engine.worlds.particles import thinned
from jinx_envs.engine.worlds.result import Question, Worlds
from jinx_envs.engine.worlds.search import FEWEST, USUAL_REPLAYS, Found, Search

MAX_WORLDS, MAX_REPLAYS = 100_000, 1_000_000_000
_LAST_RESORT = 30_000  # replays beyond the usual, by default, for as long as no world is found


class FewWorldsWarning(UserWarning):
    """The search found too few worlds to go by, or none."""


def _check_view(game: Game[Any], view: Any) -> None:
    if not isinstance(view, View) or view.seat is None:
        given = "a spectator's" if isinstance(view, View) else f"{view!r:.80}"
        raise ValueError(f"worlds needs one seat's view, as from table.view(seat), not {given}")
    shapes = (len(view.names), np.shape(view.observation), np.shape(view.action_mask))
    if shapes != (game.players, (game.layout.size,), (game.actions,)):
        raise ValueError(
            f"this view is not of {game.name} with these options; pass its own game, table.game"
        )


def find_worlds(question: Question, previous: Worlds | None = None) -> Worlds:
    """`worlds`, without its checks and its warning."""
    count, rng = question.count, np.random.default_rng(question.seed)
    if question.policy is not None:
        replayer = question.replayer(0)
        size = max(count, FEWEST)
        sampler = ModelledSampler(replayer, question.policy, size, question.replays, rng)
        found = Found(replayer, thinned(sampler.sample(), count, rng))
        return Worlds(question, found, replayer.spent)
    replays = question.replays or USUAL_REPLAYS * max(count, FEWEST) + _LAST_RESORT
    search = Search(question.replayer, question.game.guide.leniencies, count, replays, rng)
    return Worlds(question, search.run(previous.found if previous else None), search.spent)


def worlds_at(table: Table, seat: int, count: int, seed: int) -> Worlds | None:
    """For `redealt` and `rollouts`, in a game whose rules cannot redeal. None if there are none.

    They fit the seat's history. Whether its observation then follows is for the secrecy check.
    """
    if not (table.game.guide.redeals and table.compiled and (table.owed or table.over)):
        return None
    question = Question(table.game, table.view(seat), count, seed, max_cycles=table.max_cycles)
    return find_worlds(question) or None


def worlds(
    game: str | Game[Any],
    view: View,
    count: int = 1000,
    seed: int = 0,
    *,
    model: Any = None,
    previous: Worlds | None = None,
    replays: int | None = None,
    max_cycles: int | None = None,
    compiled: bool = True,
) -> Worlds:
    """At most `count` weighted games that would have shown a seat just this view.

    With `model`, an agent or its name, what the other seats did and said counts as evidence.
    `previous` is the result for an earlier view of the same seat, game and model, to carry on from.
    `replays` caps the effort, in replays of the whole history.
    `max_cycles` is the table's. If there are too few worlds to go by, this warns.
    """
    rules = make_game(game)
    _check_view(rules, view)
    count, seed = check_whole("count", count, 1, MAX_WORLDS), check_seed(seed)
    replays = None if replays is None else check_whole("replays", replays, 1, MAX_REPLAYS)
    if previous is not None and not isinstance(previous, Worlds):
        raise ValueError(f"previous must be an earlier result of worlds, not {previous!r:.80}")
    if previous is not None and not previous.question.leads_to(rules, view, model):
        raise ValueError("previous must be for an earlier view of this seat, game and model")
    if previous is not None:
        summary, policy = previous.question.summary, previous.question.policy
    else:
        summary = None if model is None else rules.guide.summarise(model)
        policy = None if model is None or summary is not None else find_policy(rules, model)
    question = Question(
        rules, view, count, seed, model, summary, policy, max_cycles, compiled and JIT, replays
    )
    found = find_worlds(question, previous)
    if len(found) and not found.enter(0):  # a hasty replay leaves the observation unchecked
        nothing = Found(found.replayer, found.particles.take(slice(0)))
        found = Worlds(question, nothing, found.replays)
    if found.too_few:
        # Without the figures, so that Python shows it once and not at each call.
        warnings.warn(
            f"{'too few worlds' if len(found) else 'no world'} of {rules.name} fitted this view; "
            "see `effective_size`, and try a larger count or another seed",
            FewWorldsWarning,
            stacklevel=2,
        )
    return found
