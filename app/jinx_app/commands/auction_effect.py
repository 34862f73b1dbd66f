from argparse import ArgumentParser, Namespace
from pathlib import Path

from jinx_app.arguments import add_json, add_seed, add_set, positive, read_options
from jinx_app.output import print_json, print_table
from jinx_benchmarks.experiments.auction.effect import (
    CAVEAT,
    AuctionEffect,
    Estimate,
    auction_effect,
)
from jinx_envs.engine.files import write_atomically


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "By default: --set script=buyers_remorse, and every size that the script seats."
    add_set(parser)
    parser.add_argument(
        "--games", type=positive, help="deals for each size; default: 1000, fewer from 10 players"
    )
    parser.add_argument("--figure", type=Path, metavar="FILE", help="draw to a .png, .svg or .pdf")
    add_seed(parser)
    add_json(parser)


def _shown(estimate: Estimate, sign: str = "") -> str:
    value, low, high = (f"{100 * each:{sign}.1f}" for each in vars(estimate).values())
    return f"{value} ({low} to {high})"


def _print(effect: AuctionEffect) -> None:
    print(f"{effect.title}. {CAVEAT}\n\nGood's wins in %, with 95% intervals:\n")
    rates = [
        (
            *(row.players, row.games, _shown(row.without_auction), _shown(row.with_auction)),
            *(_shown(row.difference, "+"), row.truncated),
        )
        for row in effect.win_rates
    ]
    print_table(("Players", "Deals", "No auction", "Auction", "Difference", "Truncated"), rates)
    print()
    lots = [
        (
            *(lot.lot, lot.offered),
            *(f"{n / lot.offered:.0%}" for n in (lot.to_good + lot.to_evil, lot.to_good)),
            f"{lot.to_evil / lot.offered:.0%}",
            "-" if lot.mean_price is None else f"{lot.mean_price:.1f}",
        )
        for lot in effect.lots
    ]
    print_table(("Lot", "Auctions", "Sold", "To good", "To evil", "Mean winning bid"), lots)


def run(args: Namespace) -> None:
    if args.figure:  # checked before the games, which take a while
        kind = args.figure.suffix[1:].lower()
        if kind not in ("png", "svg", "pdf"):
            raise ValueError(f"--figure must end in .png, .svg or .pdf, not {args.figure}")
        from jinx_benchmarks.experiments.auction.figure import draw
    options = read_options(args.set)
    for name in options.keys() & {"games", "seed"}:
        raise ValueError(f"{name} is not a game option; use --{name}")
    effect = auction_effect(games=args.games, seed=args.seed, **options)
    if args.json:
        print_json(effect.as_dict())
    else:
        _print(effect)
    if args.figure:
        write_atomically(args.figure, draw(effect, kind))
