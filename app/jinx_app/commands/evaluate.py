import json
from argparse import ArgumentParser, Namespace
from hashlib import sha256
from pathlib import Path
from typing import Any

from jinx_agents.language import runs
from jinx_app.arguments import add_game, add_json, add_seed, positive, read_game
from jinx_app.language_models import Models, add_models
from jinx_app.output import print_json, unfinished_folder
from jinx_benchmarks.matches import evaluate
from jinx_envs import Game
from jinx_envs.engine.files import write_atomically

RESULT = "result.json"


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
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FOLDER",
        help="for the result, and the replies from which a language model's run resumes "
        "(default: under runs/evaluations, for such a run)",
    )
    add_models(parser)
    add_seed(parser)
    add_json(parser)


def _folder(args: Namespace, game: Game[Any], agents: list[Any]) -> Path:
    """One that only the same run shares, though it may be asked for more games."""
    from jinx_benchmarks.tournament.entrants import load_entrant  # slow, and seldom needed

    sources = [load_entrant(game, "", model).fingerprint for model in runs.models(agents)]
    seats = [args.agent, args.against, args.mate, args.team]
    about = json.dumps([game.options.as_dict(), args.seed, seats, sources])
    name = f"{game.name}-{sha256(about.encode()).hexdigest()[:10]}"
    return unfinished_folder(Path("runs", "evaluations", name), RESULT)


def run(args: Namespace) -> None:
    game = read_game(args)
    names = (args.agent, args.against, args.mate)
    models = Models(args, names)
    agent, against, mate = models.agents
    folder = args.out or (_folder(args, game, models.agents) if models.any else None)
    with models.accounted(), runs.calls_kept(models.agents, folder):
        result = evaluate(game, agent, against, args.games, args.seed, args.team, mate=mate)
    content = result.as_dict() | models.usage()
    if folder:
        write_atomically(folder / RESULT, json.dumps(content, indent=2) + "\n")
    if args.json:
        print_json(content)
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
