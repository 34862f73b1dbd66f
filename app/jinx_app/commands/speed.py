"""`jinx speed`: decisions a second beside the peers; or memory, start-up, scaling or training."""

import sys
from argparse import ArgumentParser, Namespace

from jinx_app.arguments import add_json, add_seed, add_set, positive, read_options
from jinx_app.output import print_json, print_table
from jinx_benchmarks.speed import (
    measure_against,
    measure_convergence,
    measure_memory,
    measure_networks,
    measure_scaling,
    measure_startup,
    measure_throughput,
    measure_training,
)
from jinx_benchmarks.speed.chart import chart
from jinx_benchmarks.speed.peers import PEERS
from jinx_benchmarks.speed.tables import markdown, notes, table
from jinx_benchmarks.speed.throughput import CLOCKS
from jinx_envs import game_names
from jinx_envs.engine.extras import install_line
from jinx_envs.engine.files import write_atomically


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("names", nargs="*", metavar="GAME", help=f"{', '.join(game_names())}; default: all")
    add_set(parser)
    add_seed(parser)
    add_json(parser)
    add("--markdown", action="store_true", help="print the result as a Markdown table")
    add("--games", type=positive, default=1024, help="games in a batch; default: 1,024")
    add("--seconds", type=float, default=1.0, help="the length of one timed run; default: 1")
    add("--repeats", type=positive, default=5, help="runs of each contender; default: 5")
    add("--clock", choices=list(CLOCKS), default="wall", help="cpu suits a busy machine")
    add("--no-peers", action="store_true", help="time Jinx alone")
    instead = parser.add_mutually_exclusive_group().add_argument
    instead("--memory", action="store_true", help="measure memory over a long run instead")
    instead("--startup", action="store_true", help="measure import to first step instead")
    instead("--scaling", action="store_true", help="measure two threads, and ten times the games")
    instead("--training", action="store_true", help="measure the learners' decisions a second")
    instead(
        "--convergence", action="store_true", help="race the learners in guess, a seed a repeat"
    )
    instead("--networks", action="store_true", help="measure each kind of network in evaluate")
    instead("--against", metavar="FOLDER", help="time Jinx against another checkout of it")
    instead("--chart", metavar="FILE", help="also draw the decisions a second, as SVG")
    add("--decisions", type=positive, default=10**8, help="for --memory; default: 100,000,000")


def run(args: Namespace) -> None:
    if args.json and args.markdown:
        raise ValueError("choose one of --json and --markdown")
    names, options = args.names, read_options(args.set)
    shared = {"games": args.games, "seed": args.seed}
    timing = {"seconds": args.seconds, "repeats": args.repeats, "clock": args.clock}
    if args.against is not None:
        result = measure_against(args.against, names, options, **timing, **shared)
    elif args.memory:
        result = measure_memory(names, options, decisions=args.decisions, **shared)
    elif args.startup:
        result = measure_startup(names, options, repeats=args.repeats, **shared)
    elif args.scaling:
        result = measure_scaling(
            names, options, seconds=args.seconds, repeats=args.repeats, **shared
        )
    elif args.training:
        result = measure_training(names, options, seed=args.seed, repeats=args.repeats)
    elif args.networks:
        result = measure_networks(names, options, repeats=args.repeats, **shared)
    elif args.convergence:
        if names not in ([], ["guess"]):
            raise ValueError("--convergence races in guess alone")
        result = measure_convergence(options, seed=args.seed, repeats=args.repeats)
    else:
        if not args.no_peers and not all(peer.installed for peer in PEERS.values()):
            hint = f"in your clone of Jinx, run: {install_line('peers')}"
            print(f"jinx: peers that are not installed are left out; {hint}", file=sys.stderr)
        result = measure_throughput(names, options, peers=not args.no_peers, **timing, **shared)
    if args.json:
        print_json(result)
    elif args.markdown:
        print(markdown(result))
    else:
        print_table(*table(result))
        print("", *notes(result), sep="\n")
    if args.chart:
        write_atomically(args.chart, chart(result).svg())
