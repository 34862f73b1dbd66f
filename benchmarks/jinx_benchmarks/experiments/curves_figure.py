"""Draws runs' learning curves. It needs matplotlib.

python -m jinx_benchmarks.experiments.curves_figure OUT.png RUN...
"""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from jinx_agents.weights import Weights
from jinx_envs.engine.files import check_stamp, read_json
from jinx_training.runs import CURVE, CURVE_VERSION, WEIGHTS

POINTS = 30  # rollouts are pooled, since one alone is mostly noise


def draw(out: str, folders: Sequence[str]) -> None:
    runs = [(Weights.load(Path(folder, WEIGHTS)), Path(folder, CURVE)) for folder in folders]
    games = list(dict.fromkeys(weights.game for weights, _ in runs))
    figure = Figure(figsize=(3.1 * len(games), 2.9), layout="constrained")
    panels = dict(
        zip(games, figure.subplots(1, len(games), sharey=True, squeeze=False)[0], strict=True)
    )
    for weights, path in runs:
        curve = read_json(path, 64 << 20)
        check_stamp(curve, "curve", CURVE_VERSION)
        points = np.array([[p["steps"], p["mean_return"], p["games"]] for p in curve["points"]])
        parts = np.array_split(points, min(POINTS, len(points)))
        pooled = np.array([np.average(part[:, :2], axis=0, weights=part[:, 2]) for part in parts])
        panels[weights.game].plot(*pooled.T, linewidth=1.4, label=f"seed {weights.seed}")
    for game, panel in panels.items():
        panel.axhline(0, color="#999999", linewidth=0.8, zorder=0)
        panel.set(title=game, xlabel="steps")
        panel.xaxis.set_major_formatter(EngFormatter())
        panel.spines[["top", "right"]].set_visible(False)
    panels[games[0]].set_ylabel("mean return against the pool")
    panels[games[0]].legend(frameon=False)
    figure.savefig(out, dpi=110)


def main() -> None:
    parser = ArgumentParser(description="Draw runs' learning curves.")
    parser.add_argument("out", metavar="OUT.png")
    parser.add_argument("runs", nargs="+", metavar="RUN", help="a folder that `jinx train` wrote")
    args = parser.parse_args()
    draw(args.out, args.runs)


if __name__ == "__main__":
    main()
