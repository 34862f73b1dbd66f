"""`jinx benchmark`: one seat among held-out strangers."""

import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

from jinx_app.arguments import (
    add_game,
    add_json,
    add_seed,
    add_workers,
    positive,
    read_game,
)
from jinx_app.language_models import Models, add_models
from jinx_app.output import print_json, unfinished_folder
from jinx_benchmarks.benchmark import GAMES, REFERENCE_GAMES
from jinx_benchmarks.benchmark.protocol import Protocol
from jinx_benchmarks.benchmark.report import PAGE, lines
from jinx_benchmarks.benchmark.run import Run


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_game(parser)
    add(
        "agent",
        metavar="AGENT",
        help="a name, weights, an SB3 checkpoint (.zip), module:callable or a language model",
    )
    add("--games", type=positive, default=GAMES, metavar="N", help=f"of AGENT (default: {GAMES})")
    add("--practice", action="store_true", help="for tuning: other strangers, and other deals")
    add(
        "--generated",
        action="store_true",
        help="play Clocktower on its generated test scripts, or with --practice on training ones",
    )
    add(
        "--compare",
        action="extend",
        nargs="+",
        default=[],
        metavar="OTHER",
        help="further agents, which play the same games",
    )
    add(
        "--reference-games",
        type=positive,
        metavar="N",
        help=f"of each reference row (default: as AGENT, up to {REFERENCE_GAMES})",
    )
    add(
        "--analysis",
        action=BooleanOptionalAction,
        help="play Clocktower with clues blanked and against mimics "
        "(default: unless AGENT is a language model)",
    )
    add(
        "--beliefs",
        action=BooleanOptionalAction,
        default=True,
        help="ask AGENT on each day of Clocktower whom it suspects (default: if it can say)",
    )
    add(
        "--worlds",
        action="store_true",
        help="score the sampler's beliefs beside AGENT's, which takes a few minutes more",
    )
    add_workers(parser)
    add(
        "--out",
        type=Path,
        metavar="FOLDER",
        help="for the progress and the report (default: under runs/benchmarks)",
    )
    add_models(parser)
    add_seed(parser)
    add_json(parser)


def run(args: Namespace) -> None:
    protocol = Protocol(read_game(args), args.practice, args.seed, args.generated)
    models = Models(args, [args.agent, *args.compare])
    agent, *others = models.agents
    settings = (args.reference_games, args.analysis, args.beliefs, args.worlds)
    job = Run(protocol, agent, args.games, others, *settings)
    folder = args.out or unfinished_folder(Path("runs", "benchmarks", job.name), PAGE)
    with models.accounted():
        result = job.play(folder, args.workers, args.ray, progress=True)
    if args.json:
        print_json(result.as_dict() | models.usage())
    else:
        print("\n".join(lines(result)))
    print(f"The report is in {folder / PAGE}", file=sys.stderr)
