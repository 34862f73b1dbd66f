"""A grid of cells, and how a CSV or TSV file becomes one."""

import codecs
import csv
import io
import re
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from jinx_envs.referee.cells import quoted, tidy
from jinx_envs.referee.rows import MAX_ROWS, Row

MAX_BYTES = 64 * 2**20
MAX_COLUMNS = 256
MAX_LINES = 2**20  # a worksheet's own limit, empty rows included
HEADER_ROWS = 50

RESAVE = "save it as .xlsx or as CSV UTF-8"
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_WIDE_WORD = re.compile(rb"(?:[A-Za-z]\0){4}")


class Sheet(NamedTuple):
    name: str
    rows: list[Row]  # those that are not empty
    hidden_rows: Container[int] = ()
    hidden_places: Container[int] = ()


def filled(lines: Iterable[Sequence[object]]) -> list[Row]:
    """The rows that hold something, stopping once there are surely too many."""
    rows: list[Row] = []
    for row, cells in enumerate(lines, 1):
        if row > MAX_LINES or len(rows) > 2 * MAX_ROWS:
            raise ValueError(f"there are more rows than the limit of {MAX_ROWS:,}")
        if any(map(tidy, cells)):
            rows.append((row, cells))
    return rows


def _code_page(data: bytes) -> str:
    # Western names have an accent here and there; other scripts fill whole words.
    if not re.search(rb"[\x80-\x9f\xa1-\xff]{4}|(?<![A-Za-z])[\xc0-\xff]{3}(?![A-Za-z])", data):
        return "cp1252"
    words = [w for w in re.findall(r"\w+", data.decode("cp1251", "replace")) if not w.isascii()]
    cyrillic = all(re.fullmatch("[\u0400-\u0491_0-9]+", word) for word in words)
    if cyrillic and 2 * sum(word.istitle() for word in words) >= len(words):
        return "cp1251"
    raise ValueError(f"its code page is unclear; name it, as in --encoding cp932, or {RESAVE}")


def decode(data: bytes, encoding: str | None) -> tuple[str, list[str]]:
    """The text, and a note if its code page had to be assumed."""
    notes = []
    encoding = encoding or next((name for mark, name in _MARKS if data.startswith(mark)), None)
    head = data[:4096]
    if encoding is None and (5 * head.count(0) > len(head) or _WIDE_WORD.search(head)):
        little = head[1::2].count(0) > head[::2].count(0)  # UTF-16 with no mark
        encoding = "utf-16-le" if little else "utf-16-be"
    if encoding is None:
        try:
            data.decode(encoding := "utf-8")
        except UnicodeDecodeError:
            encoding = _code_page(data)
            notes.append(f"The file is read as {encoding}; if names look wrong, use --encoding.")
    try:
        return data.decode(encoding).lstrip("\ufeff").rstrip("\x1a\0"), notes
    except LookupError:
        raise ValueError(f"there is no text encoding {quoted(encoding)}") from None
    except UnicodeError:
        raise ValueError(f"it is not {encoding} text; use --encoding, or {RESAVE}") from None


def separators(text: str) -> str:
    """Those worth trying: Excel's `sep=` line settles it."""
    declared = re.match(r'"?sep=([^\r\n"])', text, re.IGNORECASE)
    return declared[1] if declared else ",;\t|"


def top_rows(text: str, separator: str) -> list[Row]:
    """Enough of the text to find its header in."""
    lines = io.StringIO(text[:100_000], newline="")
    return filled(csv.reader(lines, delimiter=separator, skipinitialspace=True))[:HEADER_ROWS]


def all_rows(text: str, separator: str) -> list[Row]:
    def split(strict: bool) -> list[list[str]]:
        lines: list[list[str]] = []
        source = io.StringIO(text, newline="")
        reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=strict)
        try:
            for cells in reader:
                if not strict and reader.line_num > len(lines) + 1:
                    raise csv.Error
                lines.append(cells)
                if len(lines) > MAX_LINES:
                    break
        except csv.Error:
            raise ValueError(
                f"row {len(lines) + 1}: a quotation mark is not closed, or a cell is too long"
            ) from None
        return lines

    try:
        lines = split(strict=True)
    except ValueError:  # a stray quotation mark is harmless unless it swallows the next row
        lines = split(strict=False)
    return filled(lines)
