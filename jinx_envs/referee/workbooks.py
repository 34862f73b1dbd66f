"""An xlsx file's sheets as its host sees them: with merged cells, and what is hidden marked."""

import io
import posixpath
import re
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any, NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile

from jinx_envs.referee.cells import Covered, Formula, listed, quoted, tidy
from jinx_envs.referee.rows import Row
from jinx_envs.referee.sheets import MAX_COLUMNS, RESAVE, Sheet, filled

MAX_UNPACKED = 256 * 2**20

_UNCALCULATED = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^<]*</f>(?:<v ?/>|<v></v>|</c>)')
_ARRANGED = re.compile(rb"""mergeCell|hidden=["'][1t]|(?:ht|width)=["']0(?:\.0*)?["']""")


class _Arrangement(NamedTuple):
    """What openpyxl leaves out when it streams a sheet."""

    merged: list[str]
    hidden_rows: set[int]
    hidden_places: set[int]


def is_workbook(data: bytes) -> bool:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError(f"it is a legacy .xls file or has a password; {RESAVE}")
    if data.startswith(b"PK\x03\x04") and b"opendocument" in data[:200]:
        raise ValueError(f"it is an OpenDocument (.ods) file; {RESAVE}")
    return data.startswith(b"PK\x03\x04")


def _links(archive: ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """The kind and the path of each part that this one points to, by the link's id."""
    folder, name = posixpath.split(part)
    links = ElementTree.fromstring(archive.read(posixpath.join(folder, "_rels", f"{name}.rels")))
    return {
        link.attrib["Id"]: (
            link.attrib["Type"].rpartition("/")[2],
            posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/"),
        )
        for link in links
    }


def _sheet_xml(archive: ZipFile, title: str) -> bytes:
    book = dict(_links(archive, "").values())["officeDocument"]
    sheets = ElementTree.fromstring(archive.read(book)).iterfind(".//{*}sheet")
    sheet = next(each for each in sheets if each.get("name") == title)
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    return archive.read(_links(archive, book)[link][1])


def _is_hidden(element: ElementTree.Element, size: str) -> bool:
    return element.get("hidden") in ("1", "true") or not float(element.get(size, 1))


def _arrangement(xml: bytes) -> _Arrangement:
    found, row = _Arrangement([], set(), set()), 0
    if not _ARRANGED.search(xml):  # most sheets need no second reading
        return found
    for _, element in ElementTree.iterparse(io.BytesIO(xml)):
        match element.tag.rpartition("}")[2]:
            case "row":
                row = int(float(element.get("r", row + 1)))
                if _is_hidden(element, "ht"):
                    found.hidden_rows.add(row)
                element.clear()
            case "col" if _is_hidden(element, "width"):
                first, last = int(element.attrib["min"]), int(element.attrib["max"])
                found.hidden_places.update(range(first - 1, min(last, MAX_COLUMNS)))
            case "mergeCell":
                found.merged.append(element.attrib["ref"])
    return found


def _spread(rows: list[tuple[int, list[object]]], merged: Sequence[str]) -> None:
    """A merged cell's value holds for each row that it spans, and covers the cells to its right."""
    from openpyxl.worksheet.cell_range import CellRange

    numbers = [row for row, _ in rows]
    for span in map(CellRange, merged):
        left, right = span.min_col - 1, min(span.max_col, MAX_COLUMNS)
        within = rows[bisect_left(numbers, span.min_row) : bisect_right(numbers, span.max_row)]
        if left >= right or not within:
            continue
        top, first = within[0]
        value = first[left] if top == span.min_row and left < len(first) else None
        for _, cells in within:
            cells += [None] * (right - len(cells))
            cells[left:right] = [value, *[Covered() if tidy(value) else None] * (right - left - 1)]


def _sheet(page: Any, xml: bytes, calculated: bool) -> Sheet:
    def marked(cell: object) -> object:
        is_formula = not calculated and isinstance(cell, str) and cell.startswith("=")
        return Formula(cell) if is_formula else cell

    page.reset_dimensions()  # some exporters state them wrongly
    lines = filled(cells[:MAX_COLUMNS] for cells in page.iter_rows(values_only=True))
    editable = [(row, list(map(marked, cells))) for row, cells in lines]
    arrangement = _arrangement(xml)
    _spread(editable, arrangement.merged)
    rows: list[Row] = [(row, cells) for row, cells in editable if any(map(tidy, cells))]
    return Sheet(page.title, rows, arrangement.hidden_rows, arrangement.hidden_places)


def worksheets(data: bytes, chosen: str | None) -> tuple[list[Sheet], list[str]]:
    """The chosen sheet, or else every visible one; and a note if hidden ones were left out."""
    from openpyxl import load_workbook

    try:
        # The warnings are about styles, which do not matter here.
        with ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
                raise ValueError(f"it unpacks to more than {MAX_UNPACKED >> 20} MiB")
            # A formula with no saved result would read as an empty cell, so keep its text.
            parts = (name for name in archive.namelist() if "worksheets/" in name)
            calculated = not any(_UNCALCULATED.search(archive.read(name)) for name in parts)
            pages = load_workbook(io.BytesIO(data), read_only=True, data_only=calculated).worksheets
            sheets = [
                _sheet(page, _sheet_xml(archive, page.title), calculated)
                for page in pages
                if page.title == chosen or (chosen is None and page.sheet_state == "visible")
            ]
    except Exception as error:  # a damaged workbook fails in the zip, XML or openpyxl layer
        raise ValueError(f"it cannot be read as xlsx ({tidy(error):.100}); {RESAVE}") from error
    if chosen is not None and not sheets:
        titles = [quoted(page.title) for page in pages] or ["charts"]
        raise ValueError(f"it has no sheet {quoted(chosen)}, only {listed(titles)}")
    hidden = [quoted(page.title) for page in pages if page.sheet_state != "visible"]
    noted = hidden and chosen is None
    return sheets, [f"Hidden sheets are left out: {listed(hidden)}."] if noted else []
