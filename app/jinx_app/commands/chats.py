"""`jinx chats`: agents' play as a chat dataset."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from jinx_agents.language import runs
from jinx_app.arguments import add_game, add_json, add_seed, positive, read_game
from jinx_app.escapes import showable
from jinx_app.language_models import Models, add_models
from jinx_app.output import print_json
from jinx_app.signals import clean_stop
from jinx_benchmarks.chats import write_chats


def add_arguments(parser: ArgumentParser) -> None:
    add_game(parser)
    add = parser.add_argument
    add("agents", nargs="+", metavar="AGENT", help="names, weights files or module:callable")
    add("--games", type=positive, default=1000, help="default: 1000")
    add("--out", type=Path, required=True, metavar="FILE", help="a new JSON Lines file")
    add_models(parser)
    add_seed(parser)
    add_json(parser)


def run(args: Namespace) -> None:
    game, models = read_game(args), Models(args, args.agents)
    progress = Path(f"{args.out}.run")  # made only for a language model's replies
    with clean_stop(), models.accounted(), runs.calls_kept(models.agents, progress):
        count = write_chats(
            game, models.agents, args.out, args.games, args.seed, conversation=args.conversation
        )
    if args.json:
        print_json({"out": str(args.out), "games": args.games, "chats": count} | models.usage())
    else:
        print(showable(f"Wrote {count:,} chats from {args.games:,} games to {args.out}."))
