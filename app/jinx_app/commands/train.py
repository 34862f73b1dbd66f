"""`jinx train`: MaskablePPO or the native learner, against fixed opponents or in self-play."""

import re
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from dataclasses import fields
from importlib import import_module
from pathlib import Path
from typing import Any

from jinx_agents.networks.design import KINDS
from jinx_app.arguments import add_game, add_json, natural, positive, read_options
from jinx_app.output import print_json
from jinx_benchmarks.matches import MAX_GAMES, Evaluation, evaluate
from jinx_envs import Game, make_game
from jinx_envs.engine.names import one_line
from jinx_envs.engine.options import MAX_SEED, check_whole
from jinx_training.config import SELF, PPOConfig
from jinx_training.config_files import RunConfig, read_run_config
from jinx_training.native.config import NativeConfig
from jinx_training.native.plan import MAX_TABLES, make_plans
from jinx_training.opponents import load_opponent
from jinx_training.runs import CURVE, LOGS, RUNS, WEIGHTS, Run, check_folder, fresh_folder
from jinx_training.sb3.footprint import check_footprint
from jinx_training.validation import model_of

FEWEST_GAMES, MOST_GAMES = 400, 4000
LEARNERS: dict[str, Any] = {"sb3": PPOConfig, "native": NativeConfig}

_RANGE = re.compile(r"(.*/|)([0-9]{1,9})\.\.([0-9]{1,9})")


def add_arguments(parser: ArgumentParser) -> None:
    add_game(parser)
    parser.add_argument(
        "--learner",
        choices=list(LEARNERS),
        help="sb3 is MaskablePPO; native is many times as fast (default: sb3, or the config's)",
    )
    parser.add_argument(
        "--against",
        metavar="AGENT",
        help="the other seats, or self for self-play (default: random; for native, self)",
    )
    parser.add_argument(
        "--config",
        metavar="FILE",
        help="a TOML file of settings, or baseline or selfplay for the shipped ppo's or "
        "selfplay's; flags override it",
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
    parser.add_argument(
        "--eval-games",
        type=natural,
        metavar="N",
        help="fresh games to measure the result on, or 0 for none (default: as many as were "
        f"trained on, from {FEWEST_GAMES:,} to {MOST_GAMES:,})",
    )
    add_json(parser)
    group, native = map(parser.add_argument_group, ("PPO", "only with --learner native"))
    shared = model_of(PPOConfig).model_fields
    for name, setting in (model_of(NativeConfig).model_fields | shared).items():
        if setting.description:
            whole = setting.annotation is int
            defaults = (getattr(each, name, None) for each in LEARNERS.values())
            shown = "; for native, ".join(
                f"{d:,}" for d in dict.fromkeys(defaults) if d is not None
            )
            (group if name in shared else native).add_argument(
                _flag(name),
                type=natural if whole else float,
                metavar="N" if whole else "X",
                help=f"{setting.description} (default: {shown})",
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
    add = native.add_argument
    add("--network", choices=KINDS, help="seats and advised play any table (default: dense)")
    add(
        "--vary",
        action="append",
        metavar="KEY=A,B",
        help="train at a table for each value; 5..9 is a range",
    )
    add("--team", help="learn only in this team's seats")
    add("--anchor", metavar="AGENT", help="what --kl pulls towards (default: the magnet)")
    add("--init", metavar="WEIGHTS", help="start from a weights file, or a shipped network")
    add("--device", help="a device of torch's, such as cuda (default: cpu)")
    add("--critic", action="store_true", default=None, help="value by the hidden state too")
    add("--autograd", action="store_true", default=None, help="use plain PyTorch on the CPU too")


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def spelt_out(given: Any) -> list[Any]:
    """The values of `--vary`, any of which may end in a range: 5..9, generated:train/0..99."""
    values: list[Any] = []
    for value in given if isinstance(given, list) else [given]:
        if not (found := _RANGE.fullmatch(str(value))):
            values.append(value)
            continue
        numbers = range(int(found[2]), int(found[3]) + 1)
        if not 0 < len(numbers) <= MAX_TABLES:
            raise ValueError(
                f"the range {value!r:.80} must go up, over at most {MAX_TABLES} values"
            )
        values += [f"{found[1]}{number}" if found[1] else number for number in numbers]
    return values


def _read_config(args: Namespace, written: RunConfig, learner: str) -> Any:
    if (written.ppo or written.native) and not (
        written.ppo if learner == "sb3" else written.native
    ):
        raise ValueError(f"the config {args.config} is for --learner {written.learner}")
    given = {each.name: getattr(args, each.name) for each in fields(NativeConfig)}
    given = {name: value for name, value in given.items() if value is not None}
    if learner == "native":
        if args.vary:
            listed = read_options(args.vary, "--vary").items()
            given["vary"] = {key: spelt_out(values) for key, values in listed}
        return NativeConfig(**written.native | given)
    for name in given:
        if name not in model_of(PPOConfig).model_fields:
            raise ValueError(f"{_flag(name)} needs --learner native")
    return PPOConfig(**written.ppo | given)


def _measure(
    game: Game[Any], weights: Path, done: Run, config: Any, against: str, games: int | None
) -> Evaluation | None:
    """The saved weights on fresh deals. A short run against a slow agent gets a short measure."""
    if games is None:
        games = min(max(sum(point.games for point in done.curve), FEWEST_GAMES), MOST_GAMES)
    if against == SELF:  # against itself, any policy wins its fair share
        against = next(iter(config.sparring), "random")
    seed, team = MAX_SEED - config.seed, getattr(config, "team", None)
    return evaluate(game, weights, against, games, seed, team=team) if games else None


def run(args: Namespace) -> None:
    written = read_run_config(args.config, args.game) if args.config else RunConfig()
    game = make_game(args.game, **written.options | read_options(args.set))
    learner = args.learner or written.learner
    config = _read_config(args, written, learner)
    against = args.against or written.opponents or (SELF if learner == "native" else "random")
    check_whole("--eval-games", args.eval_games or 0, 0, MAX_GAMES)
    check_folder(args.out or RUNS, args.overwrite or not args.out)
    # These fail before torch, which takes seconds to import.
    if learner == "native":
        make_plans(game, config, against)
    else:
        check_footprint(game, config)
        for agent in config.sparring if against == SELF else [against]:
            load_opponent(game, agent)
    train = import_module(f"jinx_training.{learner}.ppo").train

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
    files = {"weights": folder / WEIGHTS, "curve": folder / CURVE, "logs": folder / LOGS}
    if not args.json:
        print(f"Trained for {done.steps:,} steps in {done.seconds:.0f} s.")
        for name, path in files.items():
            print(f"{name + ':':<9}{path}", flush=True)
    result = _measure(game, files["weights"], done, config, against, args.eval_games)
    if args.json:
        print_json(
            {
                "game": game.name,
                "options": done.weights.options,
                "config": done.weights.config,
                "steps": done.steps,
                "seconds": done.seconds,
                "mean_return": result and result.mean_return,
                "evaluation": result and result.as_dict(),
                **{name: str(path) for name, path in files.items()},
            }
        )
    elif result:
        print(f"In one seat, on fresh deals, with a 95% interval:\n{one_line(str(result))}")
