"""Takes the wanted columns from the rows below the header of a host's file."""

import re
from collections.abc import Container, Mapping, Sequence

from jinx_envs.engine.files import PathLike, read_bytes
from jinx_envs.referee import sheets, workbooks
from jinx_envs.referee.cells import Covered, Formula, fold, listed, player_key, quoted, tidy
from jinx_envs.referee.headers import Column, choose_places, find_header
from jinx_envs.referee.rows import Faults, Row, cell_at, check_size

_FRAME = re.compile(r"```|[-:=+]*")  # the fence or the ruled line of a table pasted from a chat
_LINE_END = re.compile(r"[\r\n]+")
_SUMS = ("total", "totals", "grand total", "sum")
_SUMMARIES = (*_SUMS, "average", "secret", "secret number")
_QUOTE = "put quotation marks around a cell that holds the separator"
# What a spreadsheet shows for a failed formula, in its own languages, or for too narrow a column.
_ERROR = re.compile(
    r"#(?:N/[ABD]|NV|I/T|\u041d/\u0414|GETTING_DATA|##+|[\xa1\xbf]?[^\W\d_][\w/]*[!?])|Err:\d{3}"
)
_ROUND = re.compile(
    r"(?:which |what )?([a-z]+)(?: ?(?:number|no|nr|id|#))?"
    r"(?: is (?:it|this)(?: for)?| are you (?:in|playing))?[.:?]?"
)
_PERIODS = ("day", "week", "game", "match", "session")


def _swallowed(cells: Sequence[object], separator: str, width: int) -> bool:
    """Whether two stray quotation marks, such as ditto marks, made one row of several."""
    texts = list(map(str, cells))
    if not any(separator in text and _LINE_END.search(text) for text in texts):
        return False
    first, *rows = (line.split(separator) for line in _LINE_END.split(separator.join(texts)))
    if len(first) < width and sum(bool(cell.strip()) for cell in first) < 2:
        return False  # a name on two lines
    return any(len(row) == width and any(cell.strip().isdigit() for cell in row) for row in rows)


def _check_splitting(headings: Sequence[object], body: list[Row], end: int, separator: str) -> None:
    """Refuse rows of a text file that fell into the wrong cells, as "jinx Ana, Bo" or "2,5" do.

    `end` is the place after the last required column, where the rest of such a cell lands.
    """
    width = len(headings)
    if all(len(cells) == width for _, cells in body):  # a spreadsheet pads its header too
        headed = width
    else:
        headed = max(place for place, heading in enumerate(headings) if tidy(heading)) + 1
    mostly_even = 2 * sum(len(cells) <= width for _, cells in body) >= len(body)
    faults = Faults()
    for row, cells in body:
        if stray := next(filter(tidy, cells[headed:]), None):
            faults.add(row, f"{quoted(stray)} is under no heading; add one, or {_QUOTE}")
        elif mostly_even and len(cells) > width and cell_at(cells, end):
            faults.add(row, f"it has more cells than the header; drop the spare ones, or {_QUOTE}")
        elif _swallowed(cells, separator, width):
            faults.add(row, "a stray quotation mark joins it to the rows below")
    faults.refuse()


def _check_cells(rows: list[Row], columns: Sequence[Column], places: list[int]) -> None:
    """Refuse what a spreadsheet put in a cell in place of an entry."""
    faults = Faults()
    for row, cells in rows:
        for column, place in zip(columns, places, strict=True):
            cell = cells[place] if 0 <= place < len(cells) else None
            if isinstance(cell, Covered):
                cause = "is merged with the cell on its left; unmerge them"
            elif isinstance(cell, Formula):
                cause = f"{quoted(cell)} is a formula with no saved result; open and save the file"
            elif isinstance(cell, str) and _is_error(cell.strip()):
                cause = f"{quoted(cell)} is a spreadsheet's error value; mend the cell"
            else:
                continue
            faults.add(row, f"the {column.name} {cause}")
    faults.refuse()


def _is_error(text: str) -> bool:
    return bool(_ERROR.fullmatch(text)) and (text == text.upper() or text[0] != "#")


def _check_one_round(head: Row, rows: list[Row], places: list[int], rounds: Sequence[str]) -> None:
    """A column named for one of `rounds` must hold one value. Others, one for each player."""
    top, headings = head
    for place, heading in enumerate(headings):
        match = _ROUND.fullmatch(fold(heading))
        if not match or place in places or match[1] not in (*rounds, *_PERIODS):
            continue
        marked = [(cells, value) for _, cells in rows if (value := cell_at(cells, place))]
        values = {fold(value): quoted(value) for _, value in marked}
        met = {(player_key(cell_at(cells, places[0])), fold(value)) for cells, value in marked}
        if len(values) > 1 and (match[1] in rounds or len(met) > len(dict(met))):
            raise ValueError(
                f"row {top}: the column {quoted(heading)} holds {listed(list(values.values()))}, "
                f"and the referee settles one {match[1]} at a time; give each its own file or "
                "sheet, or rename the column if it means something else."
            )


def _without_hidden(
    rows: list[Row], top: int, hidden: Container[int]
) -> tuple[list[Row], list[str]]:
    gone = [str(row) for row, _ in rows if row > top and row in hidden]
    kept = [(row, cells) for row, cells in rows if row <= top or row not in hidden]
    return kept, [f"Hidden rows are left out: {listed(gone)}."] if gone else []


def _unheaded(headings: Sequence[object], body: list[Row]) -> list[str]:
    headed = max(place for place, heading in enumerate(headings) if tidy(heading)) + 1
    for row, cells in body:
        if stray := next(filter(tidy, cells[headed:]), None):
            return [f"Cells under no heading are left out, such as {quoted(stray)} in row {row}."]
    return []


def _adds_up(last: Sequence[object], above: list[Row]) -> bool:
    def total(place: int) -> str:
        texts = (str(cells[place]) for _, cells in above)
        return str(sum(int(text) for text in texts if re.fullmatch(r"-?\d{1,10}", text)))

    filled = [place for place in range(1, len(last)) if last[place]]
    return len(above) > 1 and bool(filled) and all(last[at] == total(at) for at in filled)


def _entries(
    headings: Sequence[object], body: list[Row], places: list[int]
) -> tuple[list[Row], list[str]]:
    repeat = [fold(cell_at(headings, place)) for place in places]
    taken: list[Row] = []
    for row, cells in body:
        picked = [cell_at(cells, place) for place in places]
        repeats = all(fold(cell) == heading for cell, heading in zip(picked, repeat, strict=True))
        if not (repeats or _FRAME.fullmatch("".join(picked))):
            taken.append((row, picked))
    if not taken or (label := fold(taken[-1][1][0]).rstrip(": ")) not in _SUMMARIES:
        return taken, []
    *above, (row, last) = taken
    if label in _SUMS and _adds_up(last, above):
        return above, [f"Row {row} adds up the rows above it, and is left out."]
    raise ValueError(
        f"row {row}: {quoted(last[0])} looks like a summary; delete it, or put @ before a name."
    )


def read_table(
    path: PathLike,
    columns: Sequence[Column],
    headings: Mapping[str, str] | None,
    sheet: str | None,
    encoding: str | None,
    rounds: Sequence[str] = ("round",),
) -> tuple[list[Row], list[str]]:
    """Each entry's cells in the order of `columns`, and notes on whatever was assumed.

    The file's content decides its format, not its name. `rounds` are the game's words for one.
    """
    given, names = headings or {}, [column.name for column in columns]
    if unknown := given.keys() - names:
        raise ValueError(f"there is no column {quoted(min(unknown))}, only {listed(names)}")
    data = read_bytes(path, sheets.MAX_BYTES)
    if workbook := workbooks.is_workbook(data):
        grids, notes = workbooks.worksheets(data, sheet)
    elif sheet is not None:
        raise ValueError("--sheet is for xlsx files, and this one is text")
    else:
        text, notes = sheets.decode(data, encoding)
        grids = [sheets.Sheet(s, sheets.top_rows(text, s)) for s in sheets.separators(text)]
    found = [(header, grid) for grid in grids if (header := find_header(grid.rows, columns, given))]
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
    top, head = rows[header.position]
    rows, unseen = _without_hidden(rows, top, grid.hidden_rows)
    places, choices = choose_places(header, rows, columns, given, grid.hidden_places)
    body = rows[header.position + 1 :]
    if not workbook:
        last = max(place for place, c in zip(places, columns, strict=True) if c.required)
        _check_splitting(head, body, last + 1, grid.name)
    taken, omissions = _entries(head, body, places)
    check_size(taken)
    if not taken:
        seen = "visible " if unseen else ""
        raise ValueError(f"there are no {seen}entries below the header in row {top}")
    entered = {row for row, _ in taken}
    whole = [(row, cells) for row, cells in body if row in entered]
    _check_cells(whole, columns, places)
    _check_one_round((top, head), whole, places, rounds)
    return taken, [*notes, *unseen, *choices, *_unheaded(head, body), *omissions]
