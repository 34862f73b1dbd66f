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
    parser.add_argument(
        "--with",
        dest="mate",
        metavar="MATE",
        help="AGENT holds one seat, MATE its teammates' seats, and OTHER only the other team's",
    )
    parser.add_argument(
        "--team", help="AGENT plays every seat that is dealt this team, or one of them with --with"
    )
    add_transcripts(parser)
    add_seed(parser)
    add_json(parser)


def run(args: Namespace) -> None:
    game = read_game(args)
    # Equal names give one object, so that a team of copies is known for one.
    names = (args.agent, args.against, args.mate)
    loaded = {name: with_transcripts(name, args.transcripts) for name in names}
    agent, against, mate = map(loaded.get, names)
    result = evaluate(game, agent, against, args.games, args.seed, args.team, mate=mate)
    if args.json:
        print_json(result.as_dict())
        return
    role = f" as {result.team}" if result.team else ""
    mates = f" with {result.mate} as its teammates," if result.mate else ""
    print(
        f"{result.agent}{role} wins {result.win_rate:.1%} of {result.games:,} games{mates} against "
        f"{result.against} (95% interval {result.low:.1%} to {result.high:.1%})."
    )
    if result.fair_share is not None:
        print(f"A fair share is {result.fair_share:.1%}.")
    if result.truncated:
        print(f"Games truncated, and counted as an even share: {result.truncated:,}.")
    if result.rewards:
        print(result.rewards)
    names = (result.agent, result.against, result.mate)
    counts = (result.replaced, result.replaced_against, result.replaced_mate)
    for name, count in zip(names, counts, strict=True):
        if count:
            print(f"Unusable replies of {name} replaced: {count:,}.")
