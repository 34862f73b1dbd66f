"""`jinx record`: agents' play as a Minari dataset."""

import shutil
from argparse import ArgumentParser, Namespace
from hashlib import sha256
from pathlib import Path

from jinx_agents.language import runs
from jinx_agents.loading import with_transcripts
from jinx_app.arguments import add_game, add_json, add_seed, add_transcripts, positive, read_game
from jinx_app.output import print_json
from jinx_app.signals import clean_stop


def add_arguments(parser: ArgumentParser) -> None:
    add_game(parser)
    add = parser.add_argument
    add("agents", nargs="+", metavar="AGENT", help="names, weights files or module:callable")
    add("--games", type=positive, default=1000, help="default: 1000")
    add("--dataset", required=True, metavar="ID", help="a new id, such as jinx/guess/random-v0")
    add("--layout", default="dict", help="dict (the default), flat, rllib or tianshou")
    add_transcripts(parser)
    add_seed(parser)
    add_json(parser)


def run(args: Namespace) -> None:
    from jinx_benchmarks.offline import record_agents  # here, so that --help needs no Minari

    game = read_game(args)
    agents = [with_transcripts(agent, args.transcripts) for agent in args.agents]
    key = sha256(args.dataset.encode()).hexdigest()[:12]
    progress = Path("runs", "records", key)  # made only for a language model's replies
    with clean_stop(), runs.calls_kept(agents, progress):
        dataset = record_agents(
            game, agents, args.dataset, args.games, args.seed, layout=args.layout
        )
    shutil.rmtree(progress, ignore_errors=True)  # or a later dataset of this id would reuse them
    episodes, steps = int(dataset.total_episodes), int(dataset.total_steps)
    path = str(Path(dataset.spec.data_path).parent)
    if args.json:
        counts = {"games": args.games, "episodes": episodes, "steps": steps}
        print_json({"dataset": args.dataset, "path": path, **counts})
        return
    print(f"Recorded {episodes:,} episodes ({steps:,} steps) from {args.games:,} games in {path}.")
    print(f"To load them: minari.load_dataset({args.dataset!r})")
