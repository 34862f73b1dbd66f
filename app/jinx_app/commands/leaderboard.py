"""`jinx leaderboard`: each game's own agents, scored and rated, as the docs' page."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from jinx_app.arguments import add_json, add_seed, positive
from jinx_app.output import print_json
from jinx_benchmarks.leaderboard import GAMES, Ranking, markdown, rank, score_grid
from jinx_envs.engine.files import write_atomically
from jinx_training.runs import check_folder

PAGE = Path("docs", "leaderboard.md")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, default=PAGE, metavar="FILE", help=f"is replaced (default: {PAGE})")
    add("--only", nargs="+", choices=GAMES, metavar="GAME", help="default: all five")
    add("--games", type=positive, metavar="N", help="a row or pairing (default: set for each game)")
    add("--workers", type=positive, metavar="K", help="default: this machine's cores")
    add_seed(parser)
    add_json(parser)


def run(args: Namespace) -> None:
    if args.out.is_dir():
        raise ValueError(f"--out must name a file, and {args.out} is a folder")
    check_folder(args.out.parent, overwrite=True)
    games = [game for game in GAMES if game in (args.only or GAMES)]
    rankings = {game: rank(game, args.games, args.seed, args.workers) for game in games}
    write_atomically(args.out, markdown(list(rankings.values())))
    if args.json:
        print_json({game: _as_dict(ranking) for game, ranking in rankings.items()})
        return
    for game, (met, scored) in rankings.items():
        if scored:
            print(scored.protocol, *score_grid(scored).lines(), "", sep="\n")
        rated = met.leaderboard_grid().lines()
        print(f"{game}, against each other", *rated, *met.warnings(), "", sep="\n")
    print(f"page: {args.out}")


def _as_dict(ranking: Ranking) -> dict[str, Any]:
    met, scored = ranking
    return {**met.as_dict(), "benchmark": scored.as_dict() if scored else None}
