"""`jinx replay`: a saved game, as a spectator or one seat saw it."""

import warnings
from argparse import ArgumentParser, Namespace
from pathlib import Path

from jinx_app.arguments import add_json
from jinx_app.escapes import showable
from jinx_app.output import print_json
from jinx_app.saved_games import ending, open_record, read_seat, visible_returns
from jinx_envs import FewWorldsWarning, Record, Table
from jinx_envs.engine.files import write_atomically
from jinx_envs.engine.worlds.charts import course_of, draw_course


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a game record of at most 64 MiB")
    add("--seat", help="show only what this seat saw: its number or name (default: everything)")
    add("--svg", type=Path, metavar="FILE", help="also draw the last position")
    add(
        "--beliefs",
        type=Path,
        metavar="FILE",
        help="also draw how that seat's belief moved, as SVG",
    )
    add("--about", default="evil", metavar="QUESTION", help="of the belief (default: evil)")
    add(
        "--model",
        default="stranger",
        metavar="AGENT",
        help="how the belief takes the others to play, or none (default: stranger)",
    )
    add_json(parser)


def _check_target(flag: str, target: Path, record: Path) -> None:
    if target.is_dir():
        raise ValueError(f"{flag} takes a file, and {target} is a folder")
    if target.exists() and target.samefile(record):
        raise ValueError(f"{flag} would replace the record; choose another file")


def _beliefs(table: Table, seat: int | None, question: str, model: str) -> str:
    if seat is None:
        raise ValueError("--beliefs needs --seat, to say whose")
    if not table.game.guide.questions():
        raise ValueError(f"{table.game.name} has no hidden teams to hold beliefs about")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FewWorldsWarning)
        course = course_of(Record.of(table), seat, question, None if model == "none" else model)
    if not course.labels:
        raise ValueError(f"{table.names[seat]} has no decision in this record that a world fits")
    title = f"Who is “{question}”? The chances from what {table.names[seat]} knew"
    return draw_course(title, table.names, course, seat).svg()


def run(args: Namespace) -> None:
    table = open_record(args.file)
    game, seat = table.game, None if args.seat is None else read_seat(table, args.seat)
    if args.svg:
        _check_target("--svg", args.svg, args.file)
        write_atomically(args.svg, table.svg(seat))
    if args.beliefs:
        _check_target("--beliefs", args.beliefs, args.file)
        write_atomically(args.beliefs, _beliefs(table, seat, args.about, args.model))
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
