"""Finds the header in a host's file, and takes the wanted columns from the rows below it."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from jinx_envs.engine.files import PathLike, read_bytes
from jinx_envs.referee import sheets
from jinx_envs.referee.cells import fold, listed, quoted, tidy
from jinx_envs.referee.rows import Faults, Row, check_size

# Headings with these words hold something else, such as a phone number.
_UNRELATED = frozenset(("phone", "mobile", "email", "mail", "id", "row", "entry", "seat", "secret"))
_FENCE = "```"  # ends a table that was pasted from a chat
_SUMMARIES = ("total", "totals", "grand total", "sum", "average")


class Column(NamedTuple):
    name: str
    words: tuple[str, ...] = ()  # other words that mark its heading
    required: bool = True


PLAYER = Column("player", ("name", "players", "username", "nickname", "handle", "bidder"))


class Header(NamedTuple):
    looseness: int  # of two rows that could be the header, the plainer is
    position: int
    places: dict[str, list[int]]  # by column name; several places are an ambiguity


def _fit(column: Column, heading: str, given: Mapping[str, str]) -> int | None:
    """0 for the column's own name, 1 for another word, 2 for a question that holds one."""
    if column.name in given:
        return 0 if heading == fold(given[column.name]) else None
    words = re.findall(r"[^\W_]+", heading)
    if words == [column.name]:
        return 0
    if {column.name, *column.words}.isdisjoint(words) or _UNRELATED.intersection(words[:2]):
        return None
    return 1 if len(words) == 1 else 2


def _match(
    index: int, cells: Sequence[object], columns: Sequence[Column], given: Mapping[str, str]
) -> Header | None:
    headings = [fold(cell) for cell in cells[: sheets.MAX_COLUMNS]]
    fits = {
        c.name: {i: f for i, h in enumerate(headings) if (f := _fit(c, h, given)) is not None}
        for c in columns
    }
    needed = {c.name for c in columns if c.required or c.name in given}
    places: dict[str, list[int]] = {}
    looseness = 0
    # Surest first: "Jinx a player: your move?" is the move once nothing else can be.
    while fits := {name: fit for name, fit in fits.items() if fit}:
        best = {n: [i for i in f if f[i] == min(f.values())] for n, f in fits.items()}
        ranks = {n: (min(fits[n].values()), n not in needed, len(best[n])) for n in fits}
        name = min(ranks, key=ranks.__getitem__)
        places[name] = best[name]
        looseness += ranks[name][0] if name in needed else 0
        del fits[name]
        if len(places[name]) == 1:
            for fit in fits.values():
                fit.pop(places[name][0], None)
    return Header(looseness, index, places) if needed <= places.keys() else None


def _find(rows: list[Row], columns: Sequence[Column], given: Mapping[str, str]) -> Header | None:
    top = enumerate(rows[: sheets.HEADER_ROWS])
    found = (_match(index, cells, columns, given) for index, (_, cells) in top)
    return min(filter(None, found), key=lambda header: header[:2], default=None)


def _take(rows: list[Row], header: Header, columns: Sequence[Column], split: bool) -> list[Row]:
    faults = Faults()
    top, headings = rows[header.position]
    for name, found in header.places.items():
        if len(found) > 1:
            rivals = listed([quoted(headings[place]) for place in found])
            faults.add(top, f"{rivals} could each be the {name}; rename one or use --column")
    faults.refuse()
    places = [header.places.get(column.name, [-1])[0] for column in columns]

    def pick(cells: Sequence[object]) -> list[str]:
        return [tidy(cells[place]) if 0 <= place < len(cells) else "" for place in places]

    width = max(place for place, heading in enumerate(headings) if tidy(heading)) + 1
    repeat = pick(headings)
    taken: list[Row] = []
    for row, cells in rows[header.position + 1 :]:
        if split and any(map(tidy, cells[width:])):  # as from an unquoted "jinx Ana, Bo" or "2,5"
            faults.add(
                row,
                f"{quoted(next(filter(tidy, cells[width:])))} is under no heading; add one, "
                "or put quotation marks around a cell that holds the separator",
            )
        elif "".join(picked := pick(cells)) not in ("", _FENCE) and picked != repeat:
            taken.append((row, picked))
    if taken and fold(taken[-1][1][0]).rstrip(":") in _SUMMARIES:
        name = quoted(taken[-1][1][0])
        faults.add(taken[-1][0], f"{name} looks like a summary; delete it, or put @ before a name")
    faults.refuse()
    check_size(taken)
    if not taken:
        raise ValueError(f"there are no entries below the header in row {top}")
    return taken


def read_table(
    path: PathLike,
    columns: Sequence[Column],
    headings: Mapping[str, str] | None,
    sheet: str | None,
    encoding: str | None,
) -> tuple[list[Row], list[str]]:
    """Each entry's cells in the order of `columns`, and notes on whatever was assumed."""
    given, names = headings or {}, [column.name for column in columns]
    if unknown := given.keys() - names:
        raise ValueError(f"there is no column {quoted(min(unknown))}, only {listed(names)}")
    data = read_bytes(path, sheets.MAX_BYTES)
    notes: list[str] = []
    if workbook := sheets.is_workbook(data):
        grids = sheets.worksheets(data, sheet)
    elif sheet is not None:
        raise ValueError("--sheet is for xlsx files, and this one is text")
    else:
        text, notes = sheets.decode(data, encoding)
        grids = [sheets.Sheet(s, sheets.top_rows(text, s)) for s in sheets.separators(text)]
    found = [(header, grid) for grid in grids if (header := _find(grid.rows, columns, given))]
    if not found:
        needed = [given.get(c.name, c.name) for c in columns if c.required or c.name in given]
        raise ValueError(
            f"no header with the columns {listed(needed)} is in the first {sheets.HEADER_ROWS} "
            "rows; add one, or use --column NAME=HEADING"
        )
    if workbook and len(found) > 1:
        titles = listed([quoted(grid.name) for _, grid in found])
        raise ValueError(f"the sheets {titles} each hold entries; choose one with --sheet")
    header, grid = min(found, key=lambda pair: pair[0][:2])
    rows = grid.rows if workbook else sheets.all_rows(text, grid.name)
    taken = _take(rows, header, columns, split=not workbook)
    for name in names:
        for place in header.places.get(name, ()):
            if fold(heading := rows[header.position][1][place]) != name and name not in given:
                notes.append(f"The column {quoted(heading)} is read as the {name}.")
    return taken, notes
