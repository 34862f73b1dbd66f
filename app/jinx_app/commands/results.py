"""`jinx results`: what people did at the web table, as a report and as data."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from jinx_app.arguments import add_json, natural
from jinx_app.output import print_json
from jinx_app.signals import clean_stop
from jinx_app.study.results import AGENT_GAMES, export


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("database", type=Path, metavar="DATABASE", help="of `jinx study` or `jinx serve`")
    add("--out", type=Path, metavar="FOLDER", help="default: NAME-results, beside the database")
    add("--dataset", metavar="ID", help="also write a Minari dataset, such as jinx/people-v0")
    add(
        "--agent-games",
        type=natural,
        default=AGENT_GAMES,
        metavar="N",
        help=f"a pairing of a study's shipped agents, or 0 for none (default: {AGENT_GAMES})",
    )
    add_json(parser)


def run(args: Namespace) -> None:
    folder = args.out or args.database.parent / f"{args.database.stem}-results"
    with clean_stop():  # its working copy of the database holds participants' data
        results = export(args.database, folder, args.dataset, agent_games=args.agent_games)
    if args.json:
        print_json(results.as_dict())
    else:
        print("\n".join(results.lines()))
    print(f"The report is in {folder}", file=sys.stderr)
