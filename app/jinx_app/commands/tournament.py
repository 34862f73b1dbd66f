import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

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
from jinx_benchmarks.tournament import GAMES
from jinx_benchmarks.tournament.report import PAGE, write_report
from jinx_benchmarks.tournament.running import MixedTournament, Tournament


def add_arguments(parser: ArgumentParser) -> None:
    add_game(parser)
    parser.add_argument(
        "agents",
        nargs="+",
        metavar="AGENT",
        help="a name, a weights file, an SB3 checkpoint (.zip) or module:callable",
    )
    parser.add_argument(
        "--mixed", action="store_true", help="draw each seat's agent by itself, and rate by team"
    )
    parser.add_argument(
        "--games",
        type=positive,
        default=GAMES,
        metavar="N",
        help=f"a pairing, or in all with --mixed (default: {GAMES})",
    )
    add_workers(parser)
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FOLDER",
        help="for the progress and the report (default: under runs/tournaments)",
    )
    add_models(parser)
    add_seed(parser)
    add_json(parser)


def run(args: Namespace) -> None:
    game = read_game(args)
    models = Models(args, args.agents)
    kind = MixedTournament if args.mixed else Tournament
    contest: Any = kind(game, models.agents, args.games, args.seed)
    folder = args.out or unfinished_folder(Path("runs", "tournaments", contest.name), PAGE)
    with models.accounted():
        tally = contest.play(folder, args.workers, args.ray, progress=True)
    result = contest.rate(tally)
    write_report(result, folder)
    if args.json:
        print_json(result.as_dict() | models.usage())
    else:
        print("\n".join(result.lines()))
    print(f"The report is in {folder}", file=sys.stderr)
