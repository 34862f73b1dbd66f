"""`jinx train`: MaskablePPO against fixed opponents."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields
from pathlib import Path

from jinx_app.arguments import add_game, add_json, add_seed, positive, read_game
from jinx_app.output import print_json
from jinx_envs.engine.policy import find_agent
from jinx_training.config import PPOConfig
from jinx_training.runs import CURVE, LOGS, WEIGHTS, check_folder, fresh_folder


def add_arguments(parser: ArgumentParser) -> None:
    add_game(parser)
    parser.add_argument(
        "--against", default="random", metavar="AGENT", help="the other seats (default: random)"
    )
    parser.add_argument("--out", type=Path, metavar="FOLDER", help="default: a new runs/GAME-N")
    parser.add_argument("--overwrite", action="store_true", help="replace a run in that folder")
    parser.add_argument("--quiet", action="store_true", help="show no progress bar")
    add_seed(parser)
    add_json(parser)
    group = parser.add_argument_group("PPO")
    for setting in fields(PPOConfig):
        if "meaning" in setting.metadata:
            group.add_argument(
                f"--{setting.name.replace('_', '-')}",
                type=positive if setting.type is int else float,
                default=setting.default,
                metavar="N" if setting.type is int else "X",
                help=f"{setting.metadata['meaning']} (default: {setting.default:,})",
            )
    group.add_argument(
        "--hidden",
        type=positive,
        nargs="+",
        default=PPOConfig.hidden,
        metavar="WIDTH",
        help=f"the hidden layers (default: {' '.join(map(str, PPOConfig.hidden))})",
    )


def run(args: Namespace) -> None:
    game = read_game(args)
    config = PPOConfig(**{each.name: getattr(args, each.name) for each in fields(PPOConfig)})
    folder = args.out or fresh_folder(game.name)
    check_folder(folder, args.overwrite)
    find_agent(game, args.against)  # fail before torch, which takes seconds to import

    from jinx_training.ppo import train

    done = train(
        game,
        config,
        opponents=args.against,
        folder=folder,
        overwrite=args.overwrite,
        progress=not args.quiet,
    )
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
