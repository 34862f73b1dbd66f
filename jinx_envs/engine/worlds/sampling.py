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
from jinx_envs.engine.worlds.particles import Particles, Sampler, effective_size, thinned
from jinx_envs.engine.worlds.replayer import Replayer
from jinx_envs.engine.worlds.result import Question, Worlds

MAX_WORLDS = 100_000
_FEWEST = 64  # particles, however few worlds are asked for
_LAST_RESORT = 1024  # and once a search has found none
_STILL_GOOD = 0.5  # of their effective size: earlier worlds that keep so much are carried on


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


def _carried_on(previous: Worlds, question: Question, rng: np.random.Generator) -> Worlds | None:
    """The earlier worlds that still fit, if their keys still mean the same and enough are left."""
    guide, earlier = question.game.guide, previous.replayer.briefing
    briefing = guide.brief(question.view, question.summary, previous.leniency)
    if not (len(previous) and guide.agrees(earlier, previous.question.view, briefing)):
        return None
    replayer = question.replayer(briefing)
    particles = Sampler(replayer, question.count, rng).carry_on(previous.particles, earlier)
    if effective_size(particles.weights) < _STILL_GOOD * question.count:
        return None
    return Worlds(question, replayer, particles, previous.leniency)


def _search(question: Question, replayer: Replayer, count: int, rng: Any) -> Particles:
    if question.policy is None:
        return Sampler(replayer, count, rng).sample()
    return ModelledSampler(replayer, question.policy, count, rng).sample()


def find_worlds(question: Question, previous: Worlds | None = None) -> Worlds:
    """`worlds`, without its checks and its warning."""
    guide, rng = question.game.guide, np.random.default_rng(question.seed)
    if previous is not None and (carried := _carried_on(previous, question, rng)):
        return carried
    count = max(question.count, _FEWEST)
    for attempt in range(guide.leniencies + 1):
        leniency = min(attempt, guide.leniencies - 1)
        replayer = question.replayer(guide.brief(question.view, question.summary, leniency))
        particles = _search(question, replayer, count, rng)
        if particles.size:
            break
        count = max(count, min(4 * count, _LAST_RESORT))
    return Worlds(question, replayer, thinned(particles, question.count, rng), leniency)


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
    max_cycles: int | None = None,
    compiled: bool = True,
) -> Worlds:
    """At most `count` weighted games that would have shown a seat just this view.

    With `model`, an agent or its name, what the other seats did and said counts as evidence.
    `previous` is the result for an earlier view of the same seat, game and model, to carry on from.
    `max_cycles` is the table's. If there are too few worlds to go by, this warns.
    """
    rules = make_game(game)
    _check_view(rules, view)
    count, seed = check_whole("count", count, 1, MAX_WORLDS), check_seed(seed)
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
        rules, view, count, seed, model, summary, policy, max_cycles, compiled and JIT
    )
    found = find_worlds(question, previous)
    if len(found) and not found.enter(0):  # a hasty replay leaves the observation unchecked
        found = Worlds(question, found.replayer, found.particles.take(slice(0)), found.leniency)
    if found.too_few:
        # Without the figures, so that Python shows it once and not at each call.
        warnings.warn(
            f"{'too few worlds' if len(found) else 'no world'} of {rules.name} fitted this view; "
            "see `effective_size`, and try a larger count or another seed",
            FewWorldsWarning,
            stacklevel=2,
        )
    return found
