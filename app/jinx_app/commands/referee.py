"""`jinx referee`: who won a game that people played, and why."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from jinx_app.arguments import add_json, add_seed, add_set, read_options
from jinx_app.escapes import showable
from jinx_app.output import print_json
from jinx_envs.referee import AuctionResult, GuessResult, auction_file, guess_file
from jinx_envs.referee.guess import ORDERS

OPTIONS = {"guess": ("low", "high", "tiers"), "auction": ("gold",)}


def add_arguments(parser: ArgumentParser) -> None:
    games = parser.add_subparsers(dest="game", required=True)
    guess = games.add_parser("guess", help="a round, from the columns player, number, move")
    guess.add_argument("--secret", type=int, required=True, metavar="N", help="the host's number")
    guess.add_argument(
        "--order", choices=ORDERS, default="rows", help="unknown: a seeded coin settles ties"
    )
    auction = games.add_parser("auction", help="a day, from the columns player, team, bid")
    for game in (guess, auction):
        add = game.add_argument
        add("file", metavar="FILE", help="a CSV, TSV or xlsx table")
        add("--column", action="append", default=[], metavar="NAME=HEADING", help="may be repeated")
        add("--sheet", help="the worksheet, if several hold entries")
        add("--encoding", help="a text file's code page, such as cp1250")
        add_set(game)
        add_seed(game)
        add_json(game)


def run(args: Namespace) -> None:
    options = read_options(args.set)
    if unknown := options.keys() - OPTIONS[args.game]:
        known = ", ".join(OPTIONS[args.game])
        raise ValueError(f"the referee has no option {min(unknown)!r}; it has {known}")
    if not all("=" in pair for pair in args.column):
        raise ValueError('--column takes NAME=HEADING, as in --column "player=Who are you?"')
    columns = dict(pair.split("=", 1) for pair in args.column)
    options.update(columns=columns, sheet=args.sheet, encoding=args.encoding)
    result: GuessResult | AuctionResult
    if args.game == "guess":
        result = guess_file(args.secret, args.file, order=args.order, seed=args.seed, **options)
    else:
        result = auction_file(args.file, **options)
    if args.json:
        print_json(asdict(result))
        return
    print(showable("\n".join(result.story)))
