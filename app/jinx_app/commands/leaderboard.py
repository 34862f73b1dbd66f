"""`jinx leaderboard`: a tournament of each game's own agents, as the docs' page."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from jinx_app.arguments import add_json, add_seed, positive
from jinx_app.output import print_json
from jinx_benchmarks.leaderboard import GAMES, markdown, rank
from jinx_envs.engine.files import write_atomically
from jinx_training.runs import check_folder

PAGE = Path("docs", "leaderboard.md")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, default=PAGE, metavar="FILE", help=f"is replaced (default: {PAGE})")
    add("--only", nargs="+", choices=GAMES, metavar="GAME", help="default: all five")
    add("--games", type=positive, metavar="N", help="a pairing (default: set for each game)")
    add("--workers", type=positive, metavar="K", help="default: this machine's cores")
    add_seed(parser)
    add_json(parser)


def run(args: Namespace) -> None:
    if args.out.is_dir():
        raise ValueError(f"--out must name a file, and {args.out} is a folder")
    check_folder(args.out.parent, overwrite=True)
    results = {
        game: rank(game, args.games or games, args.seed, args.workers)
        for game, games in GAMES.items()
        if game in (args.only or GAMES)
    }
    write_atomically(args.out, markdown(list(results.values())))
    if args.json:
        print_json({game: standings.as_dict() for game, standings in results.items()})
        return
    for game, standings in results.items():
        print("\n".join([game, *standings.leaderboard_grid().lines(), *standings.warnings(), ""]))
    print(f"page: {args.out}")
