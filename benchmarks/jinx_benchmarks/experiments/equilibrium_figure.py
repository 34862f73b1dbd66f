"""Draws the number game's shipped solutions. It needs matplotlib.

python -m jinx_benchmarks.experiments.equilibrium_figure docs/images
"""

from argparse import ArgumentParser
from io import BytesIO
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from jinx_agents.solver.guess import MAX_PLAYERS, aiming, make
from jinx_envs.engine.files import write_atomically
from jinx_envs.games.guess import Guess
from jinx_envs.games.guess.steals import MOVES
from jinx_training.exact.guess import read_strategy, reply_chances

SIZES = range(2, MAX_PLAYERS + 1)
COLOURS = {"jinx": "#dd8a1e", "meta jinx": "#2b6cb0", "shield": "#2f855a", "no move": "#718096"}


def _entries(axes: Axes, game: Guess, move: str) -> None:
    share = 100 * make(game).entries[:, MOVES.index(move)]
    edges = np.arange(game.options.low, game.options.high + 2) - 0.5
    axes.stairs(share, edges, fill=True, color=COLOURS[move])
    axes.set_title(f"{game.players} players: {move.title()} {share.sum():.0f}% of the time")


def _replies(axes: Axes, game: Guess) -> None:
    o = game.options
    chances = 100 * reply_chances(game, read_strategy(game, make(game)))
    by_move = chances @ aiming(o.players, o.tiers).T
    for (move, colour), dashes in zip(COLOURS.items(), ("-", "--", "-", ":"), strict=True):
        line = by_move[:, MOVES.index(move)]
        axes.plot(range(o.low, o.high + 1), line, dashes, color=colour, label=move.title())
    axes.axhline(100 / o.players, color="#cbd5e0", zorder=0)
    axes.set(title=f"{o.players} players", ylim=(0, 140 / o.players))
    axes.legend(frameon=False, ncols=2, loc="upper center")


def draw_entries() -> bytes:
    """A PNG of the numbers that go with each move that the solver makes."""
    figure = Figure(figsize=(11, 5.4), layout="constrained")
    figure.suptitle("Which numbers go with each move (each panel has its own scale)")
    for row, move in zip(figure.subplots(2, len(SIZES)), ("jinx", "meta jinx"), strict=True):
        row[0].set_ylabel("% of all entries")
        for axes, players in zip(row, SIZES, strict=True):
            _entries(axes, Guess(players=players), move)
    return _finish(figure)


def draw_replies() -> bytes:
    """A PNG of what each number and move wins against the solver."""
    figure = Figure(figsize=(11, 3.7), layout="constrained")
    figure.suptitle("What each entry wins against the solver")
    for axes, players in zip(figure.subplots(1, len(SIZES)), SIZES, strict=True):
        _replies(axes, Guess(players=players))
    figure.axes[0].set_ylabel("win chance, %")
    return _finish(figure)


def _finish(figure: Figure) -> bytes:
    for axes in figure.axes:
        axes.set(xlabel="number", xlim=(1, 300), xticks=[1, 75, 150, 225, 300])
        axes.spines[["top", "right"]].set_visible(False)
    image = BytesIO()
    figure.savefig(image, format="png", dpi=130)
    return image.getvalue()


def main() -> None:
    parser = ArgumentParser(description="Draw the number game's shipped solutions.")
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    write_atomically(folder / "equilibrium-guess.png", draw_entries())
    write_atomically(folder / "equilibrium-guess-replies.png", draw_replies())


if __name__ == "__main__":
    main()
