"""`jinx train`: MaskablePPO against fixed opponents, or in self-play."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

from jinx_app.arguments import add_game, add_json, natural, positive, read_options
from jinx_app.output import print_json
from jinx_envs import make_game
from jinx_training.config import SELF, PPOConfig
from jinx_training.opponents import load_opponent
from jinx_training.recipes import Recipe, read_recipe
from jinx_training.runs import CURVE, LOGS, RUNS, WEIGHTS, check_folder, fresh_folder


def add_arguments(parser: ArgumentParser) -> None:
    add_game(parser)
    parser.add_argument(
        "--against",
        metavar="AGENT",
        help="the other seats, or self for self-play (default: random)",
    )
    parser.add_argument(
        "--config",
        metavar="FILE",
        help="a TOML file of settings, or baseline for the shipped ppo's; flags override it",
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FOLDER",
        help="default: a new runs/GAME-N. An unfinished run there is resumed",
    )
    parser.add_argument("--overwrite", action="store_true", help="replace a run in that folder")
    parser.add_argument("--quiet", action="store_true", help="show no progress bar")
    parser.add_argument("--seed", type=natural, help="default: 0")
    add_json(parser)
    group = parser.add_argument_group("PPO")
    for setting in fields(PPOConfig):
        if "meaning" in setting.metadata:
            group.add_argument(
                f"--{setting.name.replace('_', '-')}",
                type=natural if setting.type is int else float,
                metavar="N" if setting.type is int else "X",
                help=f"{setting.metadata['meaning']} (default: {setting.default:,})",
            )
    group.add_argument(
        "--hidden",
        type=positive,
        nargs="+",
        metavar="WIDTH",
        help=f"the hidden layers (default: {' '.join(map(str, PPOConfig.hidden))})",
    )
    group.add_argument(
        "--sparring", nargs="+", metavar="AGENT", help="others for self-play to meet"
    )
    group.add_argument(
        "--whole-team", action="store_true", default=None, help="learn in every seat of a team"
    )


def run(args: Namespace) -> None:
    recipe = read_recipe(args.config, args.game) if args.config else Recipe()
    game = make_game(args.game, **recipe.options | read_options(args.set))
    given = {each.name: getattr(args, each.name) for each in fields(PPOConfig)}
    config = PPOConfig(**recipe.ppo | {name: v for name, v in given.items() if v is not None})
    against = args.against or recipe.opponents
    check_folder(args.out or RUNS, args.overwrite or not args.out)
    for agent in config.sparring if against == SELF else [against]:
        load_opponent(game, agent)  # fail before torch, which takes seconds to import

    from jinx_training.ppo import train

    folder = args.out or fresh_folder(game.name)
    if not args.quiet:
        print(f"If this stops early, run it again with --out {folder} to resume.", file=sys.stderr)
    saving = {"folder": folder, "overwrite": args.overwrite}
    try:
        done = train(game, config, opponents=against, progress=not args.quiet, **saving)
    finally:
        if not args.out:
            with suppress(OSError):  # it goes only if the run never began
                folder.rmdir()
    last = done.curve[-1] if done.curve else None
    files = {"weights": folder / WEIGHTS, "curve": folder / CURVE, "logs": folder / LOGS}
    if args.json:
        print_json(
            {
                "game": game.name,
                "options": done.weights.options,
                "config": done.weights.config,
                "steps": config.total_steps,
                "seconds": done.seconds,
                "mean_return": last.mean_return if last else None,
                **{name: str(path) for name, path in files.items()},
            }
        )
        return
    print(f"Trained for {config.total_steps:,} steps in {done.seconds:.0f} s.")
    if last:
        print(f"Mean return in the last {last.games:,} games: {last.mean_return:+.3f}")
    for name, path in files.items():
        print(f"{name + ':':<9}{path}")
