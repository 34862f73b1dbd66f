"""`jinx demo`: train on the number game, compare with the baselines, and write a report."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from jinx_app.arguments import add_json, add_seed, positive
from jinx_app.output import print_json
from jinx_envs import make_game
from jinx_envs.engine.options import MAX_SEED, check_whole
from jinx_training.native.config import REPLY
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
        "--games", type=positive, default=GAMES, metavar="N", help=f"a pairing (default: {GAMES:,})"
    )
    parser.add_argument(
        "--out", type=Path, metavar="FOLDER", help=f"default: {FOLDER}, which each demo replaces"
    )
    add_seed(parser)
    add_json(parser)


def run(args: Namespace) -> None:
    game = make_game("guess", players=4)
    config = replace(REPLY, steps=args.steps, seed=args.seed)
    games = check_whole("--games", args.games, game.players, MAX_GAMES)
    folder = args.out or FOLDER
    if folder != FOLDER and (folder / WEIGHTS).exists():
        raise ValueError(f"{folder} already holds a run; choose another folder")
    check_folder(folder, overwrite=True)

    from jinx_benchmarks import demo
    from jinx_benchmarks.tournament.report import write_report
    from jinx_benchmarks.tournament.running import Tournament
    from jinx_benchmarks.tournament.standings import standings
    from jinx_training.native.ppo import train

    done = train(game, config, opponents="random", folder=folder, overwrite=True)
    weights = folder / WEIGHTS
    # The saved file is what gets measured, and on deals that training did not see.
    agents = {"trained": weights, "scripted": "scripted", "random": "random"}
    contest = Tournament(game, agents, games, MAX_SEED - args.seed)
    result = standings(contest.play(workers=1), contest.schedule.agents)
    report = write_report(result, folder, demo.report(game, done, result))
    if args.json:
        print_json({**result.as_dict(), "weights": str(weights), "report": str(report)})
        return
    print("\n".join(result.lines()))
    print(f"\nweights: {weights}\nreport:  {report}")
