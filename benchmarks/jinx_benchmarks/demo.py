"""The demo's report: an agent for the number game, beside the baselines."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter
from numpy.typing import NDArray

from jinx_agents.neural import NeuralPolicy
from jinx_benchmarks.page import Page
from jinx_benchmarks.tournament.report import RESULTS, add_samples, listed, settings
from jinx_benchmarks.tournament.standings import Standings
from jinx_envs import Batch, Game
from jinx_envs.engine.runtime.policy import Policy
from jinx_training.runs import Point, Run

_INK, _GREY = "#2457a6", "#6b7686"


def habits(game: Game[Any], policy: Policy, games: int = 2048) -> NDArray[np.float64]:
    """How often a seat takes each action in a game, when every seat plays `policy`."""
    batch = Batch(game, games=games, seed=0)
    step = batch.reset()
    playing = np.ones(games, bool)
    taken = np.zeros(game.actions)
    while playing.any():
        probabilities = policy(step.observation, step.action_mask)
        taken += probabilities[playing].sum(axis=0, dtype=np.float64)
        step = batch.step(batch.sampler.weighted(probabilities, step.action_mask))
        playing &= ~step.ended
    return taken / (games * game.players)


def report(game: Game[Any], run: Run, standings: Standings) -> Page:
    page = Page("Jinx demo: learning the number game")
    page.paragraph(game.how_to_play())
    page.paragraph(
        "The trained agent met only random seats in training, so it learns a reply to them, "
        "not an equilibrium."
    )
    for section in RESULTS:
        section(page, standings)
    page.heading("Learning curve")
    page.figure(
        _curve_figure(run.curve),
        "The learner's mean return against training steps",
        f"Each point is the mean return of the games in one rollout. A win pays 1 and a loss "
        f"-1/{game.players - 1}, so a fair share is 0. Training took {run.seconds:.0f} s.",
    )
    page.heading("The learnt policy")
    page.figure(
        _policy_figure(game, habits(game, NeuralPolicy(run.weights))),
        "The probability of each guess, and of each move",
        "How often the agent picks each number, and each move whatever its number. "
        "A target counts seats clockwise from the agent.",
    )
    add_samples(page, standings)
    page.heading("Settings")
    training = [
        ("training", listed(run.weights.config)),
        ("commit", run.weights.commit or "unknown"),
    ]
    page.table(("what", "value"), [*settings(standings), *training])
    return page


def _plain(axes: Axes, x: str, y: str) -> None:
    axes.set(xlabel=x, ylabel=y)
    axes.spines[["top", "right"]].set_visible(False)


def _curve_figure(curve: Sequence[Point]) -> Figure:
    figure = Figure(figsize=(8, 3), layout="constrained")
    axes = figure.add_subplot()
    axes.axhline(0, color=_GREY, linestyle="--", linewidth=1, label="fair share")
    steps, returns = [point.steps for point in curve], [point.mean_return for point in curve]
    axes.plot(steps, returns, ".-", color=_INK, linewidth=1, markersize=2, label="learner")
    axes.xaxis.set_major_formatter(EngFormatter())
    axes.legend(frameon=False, loc="center right")
    _plain(axes, "training steps", "mean return")
    return figure


def _policy_figure(game: Game[Any], taken: NDArray[np.float64]) -> Figure:
    numbers = np.arange(game.options.low, game.options.high + 1)
    around = ["self", *(f"+{steps}" for steps in range(1, game.players))]
    moves = game.action_names(around)[len(numbers) :]
    guessed, moved = np.split(taken[1:], [len(numbers)])
    figure = Figure(figsize=(8, 3.2), layout="constrained")
    left, right = figure.subplots(1, 2, width_ratios=(3, 2))
    left.bar(numbers, guessed, width=1, color=_INK)
    left.yaxis.set_major_formatter(PercentFormatter(1))
    _plain(left, "guess", "probability")
    bars = right.barh(moves, moved, color=_INK)
    right.bar_label(bars, fmt="{:.1%}", padding=3, fontsize=8)
    right.invert_yaxis()
    right.margins(x=0.2)
    right.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    _plain(right, "probability", "")
    return figure
