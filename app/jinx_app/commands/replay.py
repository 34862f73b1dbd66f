"""`jinx replay`: a saved game, as a spectator or one seat saw it."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from jinx_app.arguments import add_json
from jinx_app.escapes import showable
from jinx_app.output import print_json
from jinx_app.saved_games import ending, open_record, read_seat, visible_returns
from jinx_envs.engine.files import write_atomically


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a game record of at most 64 MiB")
    add("--seat", help="show only what this seat saw: its number or name (default: everything)")
    add("--svg", type=Path, metavar="FILE", help="also draw the last position")
    add_json(parser)


def run(args: Namespace) -> None:
    table = open_record(args.file)
    game, seat = table.game, None if args.seat is None else read_seat(table, args.seat)
    if args.svg:
        if args.svg.is_dir():
            raise ValueError(f"--svg takes a file, and {args.svg} is a folder")
        if args.svg.exists() and args.svg.samefile(args.file):
            raise ValueError("--svg would replace the record; choose another file")
        write_atomically(args.svg, table.svg(seat))
    if args.json:
        events = table.history(seat)
        print_json(
            {
                "game": game.name,
                "options": game.options.as_dict(),
                "names": table.names,
                "seat": seat,
                "seed": table.seed if seat is None else None,  # it holds every secret
                "events": [{"kind": e.kind, "values": e.values, "text": e.text} for e in events],
                "over": table.over,
                "truncated": table.truncated,
                "returns": visible_returns(table, seat),
            }
        )
        return
    viewer = "a spectator" if seat is None else table.names[seat]
    print(showable(f"{game.title}, as {viewer} saw it.\n"))
    print(showable(f"{table.text(seat)}\n{ending(table, seat)}"))
