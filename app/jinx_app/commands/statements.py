"""`jinx statements`: what was said in saved games, with exact labels."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from jinx_app.arguments import add_json
from jinx_app.escapes import showable
from jinx_app.output import print_json, print_table
from jinx_app.saved_games import open_record
from jinx_envs import statements, write_statements

_HEADER = ("day", "speaker", "truly", "to", "sincere", "true", "possible", "text")
_WORDS = {True: "yes", False: "no", None: "-"}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("records", nargs="+", type=Path, metavar="RECORD", help="game records, or folders of them")
    add("--out", type=Path, metavar="FILE", help="write one CSV table instead of printing")
    add_json(parser)


def run(args: Namespace) -> None:
    files = [file for path in args.records for file in _files(path)]
    if args.out:
        _export(files, args.out, args.json)
    elif args.json:
        print_json(
            [
                {"game": game, "file": str(file), **said._asdict()}
                for game, file in enumerate(files)
                for said in statements(file)
            ]
        )
    else:
        for file in files:
            _show(file)


def _files(path: Path) -> list[Path]:
    files = sorted(path.glob("*.json")) if path.is_dir() else [path]
    if not files:
        raise ValueError(f"the folder {path} holds no .json records")
    return files


def _export(files: list[Path], out: Path, as_json: bool) -> None:
    if out.is_dir() or out.suffix.lower() != ".csv":
        raise ValueError(f"--out takes a file whose name ends in .csv, not {out}")
    count = write_statements(files, out)
    if as_json:
        print_json({"games": len(files), "statements": count, "out": str(out)})
    else:
        games = f"{len(files)} game{'' if len(files) == 1 else 's'}"
        print(showable(f"Wrote {count} statement{'' if count == 1 else 's'} of {games} to {out}."))


def _show(file: Path) -> None:
    table = open_record(file)
    rows = [
        (
            said.day,
            showable(said.name),
            f"{said.team} {said.character}",
            "all" if said.listener is None else showable(table.names[said.listener]),
            *(_WORDS[label] for label in (said.sincere, said.true, said.possible)),
            showable(said.text),
        )
        for said in statements(table)
    ]
    if rows:
        print(showable(f"{file}:"))
        print_table(_HEADER, rows)
    else:
        print(showable(f"{file}: nobody makes a statement in this game of {table.game.name}."))
