"""`jinx play`: a person holds one seat, and bots hold the rest."""

import secrets
import shlex
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from itertools import count
from pathlib import Path

from jinx_agents.language import runs
from jinx_agents.loading import with_transcripts
from jinx_app.arguments import add_game, add_seed, add_transcripts, read_game
from jinx_app.language_models import add_conversation
from jinx_app.saved_games import ending, open_record, read_seat
from jinx_app.terminal import Terminal, say
from jinx_envs import Record, Table
from jinx_envs.engine.jit.intrinsics import random_bits
from jinx_envs.engine.runtime.policy import choose, find_agent, seated, words_of
from jinx_envs.engine.runtime.sampling import Sampler


def add_arguments(parser: ArgumentParser) -> None:
    add_game(parser)
    add = parser.add_argument
    add("--against", default="random", metavar="AGENT", help="the other seats (default: random)")
    add("--seat", default="0", help="your seat's number or name (default: 0)")
    add_seed(parser, None)
    add("--save", type=Path, metavar="FILE", help="keep the game in this new file")
    add("--resume", type=Path, metavar="FILE", help="play on from a saved game, and update it")
    add_transcripts(parser)
    add_conversation(parser)


def _set_table(args: Namespace) -> Table:
    if args.save and args.save != args.resume and args.save.exists():
        raise ValueError(f"{args.save} already exists; choose another file, or --resume it")
    if not args.resume:
        table = Table(read_game(args))
        table.reset(args.seed)
        return table
    if args.set or args.seed is not None:
        raise ValueError("--resume takes the options and the seed from its file")
    table = open_record(args.resume)
    if table.game.name != args.game:
        raise ValueError(f"{args.resume} is a game of {table.game.name}, not of {args.game}")
    return table


def _free_path(game: str) -> Path:
    return next(path for n in count(1) if not (path := Path(f"{game}-{n}.json")).exists())


def _keep(table: Table, path: Path | None) -> None:
    if path:
        Record.of(table).save(path)


def run(args: Namespace) -> None:
    if sys.stdin is None:
        raise ValueError("play reads your moves from standard input, which is closed")
    table = _set_table(args)
    game, seat = table.game, read_seat(table, args.seat)
    agent = find_agent(
        game, with_transcripts(args.against, args.transcripts, conversation=args.conversation)
    )
    bots = {other: seated(agent, game, other) for other in range(game.players) if other != seat}
    runs.sit(bots, table, secrets.token_hex(8))
    path = args.save or args.resume
    _keep(table, args.save)  # a bad path must fail before any play
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  (gives `input` line editing)

    terminal = Terminal(game)
    say(f"{game.title}. You are {table.names[seat]}, against {args.against}.\n\n")
    terminal.explain()
    try:
        while not table.over:
            turn = table.seat
            if turn != seat:
                # A stream for each decision, so that a resumed game goes as an unbroken one would.
                sampler = Sampler([random_bits(table.seed or 0, len(table.decisions))])
                chosen = choose(bots[turn], table, turn, sampler)
                table.play(turn, chosen, words_of(bots[turn], game))
            elif (action := terminal.ask(table.view(seat))) is not None:
                table.play(seat, action, terminal.words)
                _keep(table, path)
            else:
                break
        else:
            runs.leave(bots, game, table.returns, table.truncated)
            terminal.catch_up(table.view(seat))
            say(f"{ending(table, seat)} The seed was {table.seed}.")
            # Only now, since a count during play would tell who has had decisions to make.
            if replaced := sum(getattr(bot, "replaced", 0) for bot in bots.values()):
                say(f"Unusable replies of {args.against} replaced: {replaced:,}.")
    finally:  # also on Ctrl-C, or a bot's error
        if not path and not table.over and any(who == seat for who, _ in table.decisions):
            path = _free_path(game.name)
        _keep(table, path)
        if path and table.over:
            print(f"Saved. To see it all: jinx replay {shlex.quote(str(path))}")
        elif path:
            again = [game.name, "--resume", str(path), "--seat", str(seat)]
            print(f"Saved. To play on: jinx play {shlex.join([*again, '--against', args.against])}")
