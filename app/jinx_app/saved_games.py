"""Records at the terminal: opened safely, and their results in words."""

import re
from dataclasses import replace
from pathlib import Path

from jinx_envs import Record, Table
from jinx_envs.engine.options import check_whole

# Colour and control codes, lone surrogates, and the marks that reorder a line.
_UNPRINTABLE = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069]"
)


def open_record(path: Path) -> Table:
    """A saved game as it stood. Its names, the only free text in it, are made safe to print."""
    try:
        record = Record.load(path)
    except ValueError as error:
        raise ValueError(_UNPRINTABLE.sub("", str(error))) from error
    names = [_UNPRINTABLE.sub("", " ".join(name.split())).strip() for name in record.names]
    if len(set(names)) < len(names) or not all(names):
        names = [f"{name}#{seat}" for seat, name in enumerate(names)]
    return replace(record, names=names).replay()


def read_seat(table: Table, text: str) -> int:
    """A seat from its name or its number."""
    if text in table.names:
        return table.names.index(text)
    if not text.isdecimal():
        raise ValueError(
            f"--seat must be a number or one of {', '.join(table.names)}, not {text!r}"
        )
    return check_whole("--seat", int(text), 0, table.game.players - 1)


def visible_returns(table: Table, seat: int | None) -> dict[str, float]:
    """A seat's own return alone, since another's could give away a team."""
    seats = range(table.game.players) if seat is None else [seat]
    return {table.names[each]: table.returns[each] for each in seats}


def ending(table: Table, seat: int | None) -> str:
    returns = visible_returns(table, seat).items()
    paid = ", ".join(f"{name} {round(value, 3) + 0.0:+g}" for name, value in returns)
    if not table.over:
        return f"The game is unfinished. Return so far: {paid}."
    return f"{'The game reached its limit' if table.truncated else 'Game over'}. Return: {paid}."
