"""`jinx demo`: train on the number game, compare with the baselines, and write a report."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from jinx_agents.neural import load_policy
from jinx_app.arguments import add_json, add_seed, positive
from jinx_app.output import print_json, print_table
from jinx_envs import make_game
from jinx_envs.engine.options import MAX_SEED, check_whole
from jinx_training.config import PPOConfig
from jinx_training.runs import WEIGHTS, check_folder

FOLDER = Path("runs", "demo")
STEPS = 500_000
GAMES = 40_000
MAX_GAMES = 10_000_000


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--steps", type=positive, default=STEPS, metavar="N", help=f"to train (default: {STEPS:,})"
    )
    parser.add_argument(
        "--games", type=positive, default=GAMES, metavar="N", help=f"a row (default: {GAMES:,})"
    )
    parser.add_argument(
        "--out", type=Path, metavar="FOLDER", help=f"default: {FOLDER}, which each demo replaces"
    )
    add_seed(parser)
    add_json(parser)


def run(args: Namespace) -> None:
    game = make_game("guess", players=4)
    config = PPOConfig(steps=args.steps, seed=args.seed)
    games = check_whole("--games", args.games, game.players, MAX_GAMES)
    folder = args.out or FOLDER
    if folder != FOLDER and (folder / WEIGHTS).exists():
        raise ValueError(f"{folder} already holds a run; choose another folder")
    check_folder(folder, overwrite=True)

    from jinx_benchmarks import demo
    from jinx_training.ppo import train

    done = train(game, config, folder=folder, overwrite=True)
    weights, report = folder / WEIGHTS, folder / "report.html"
    # The saved file is what gets measured, and on deals that training did not see.
    scores = demo.compare(game, load_policy(game, weights), games, MAX_SEED - args.seed)
    demo.report(game, done, scores).save(report)
    if args.json:
        results = [score._asdict() for score in scores]
        print_json({"results": results, "weights": str(weights), "report": str(report)})
        return
    print_table(demo.HEADER, [score.cells() for score in scores])
    print(f"\n{demo.method(game, games)}\nweights: {weights}\nreport:  {report}")
