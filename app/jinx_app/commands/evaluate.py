from argparse import ArgumentParser, Namespace

from jinx_agents.loading import with_transcripts
from jinx_app.arguments import add_game, add_json, add_seed, add_transcripts, positive, read_game
from jinx_app.output import print_json
from jinx_benchmarks.matches import evaluate


def add_arguments(parser: ArgumentParser) -> None:
    add_game(parser)
    parser.add_argument("agent", metavar="AGENT", help="a name, a weights file or module:callable")
    parser.add_argument("--against", default="random", metavar="OTHER", help="default: random")
    parser.add_argument("--games", type=positive, default=10_000, help="default: 10000")
    parser.add_argument("--team", help="AGENT plays every seat that is dealt this team")
    add_transcripts(parser)
    add_seed(parser)
    add_json(parser)


def run(args: Namespace) -> None:
    game = read_game(args)
    agent, against = (with_transcripts(a, args.transcripts) for a in (args.agent, args.against))
    result = evaluate(game, agent, against, args.games, args.seed, args.team)
    if args.json:
        print_json(result.as_dict())
        return
    role = f" as {result.team}" if result.team else ""
    print(
        f"{result.agent}{role} wins {result.win_rate:.1%} of {result.games:,} games against "
        f"{result.against} (95% interval {result.low:.1%} to {result.high:.1%})."
    )
    if result.fair_share is not None:
        print(f"A fair share is {result.fair_share:.1%}.")
    if result.truncated:
        print(f"Games truncated, and counted as an even share: {result.truncated:,}.")
    for name, count in (result.agent, result.replaced), (result.against, result.replaced_against):
        if count:
            print(f"Unusable replies of {name} replaced: {count:,}.")
