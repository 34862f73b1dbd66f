"""Numbered rows, and their faults, which are gathered so that a host can fix all at once."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from jinx_envs.referee.cells import quoted, tidy

MAX_ROWS = 100_000
MAX_FAULTS = 20

Row = tuple[int, Sequence[object]]


class Faults:
    def __init__(self) -> None:
        self._found: list[tuple[int, str]] = []

    def add(self, row: int, cause: object) -> None:
        self._found.append((row, str(cause)))

    def refuse(self) -> None:
        """Raise if any fault was added."""
        if not self._found:
            return
        lines = [f"row {row}: {cause}." for row, cause in sorted(self._found)[:MAX_FAULTS]]
        if len(self._found) > MAX_FAULTS:
            lines.append(f"There are {len(self._found) - MAX_FAULTS:,} more faults.")
        raise ValueError("\n".join(lines))


def cell_at(cells: Sequence[object], place: int) -> str:
    return tidy(cells[place]) if 0 <= place < len(cells) else ""


def check_size(rows: Sequence[Row]) -> None:
    if len(rows) > MAX_ROWS:
        raise ValueError(f"there are more rows than the limit of {MAX_ROWS:,}")


def number_rows(entries: Iterable[Sequence[object]], columns: Sequence[str]) -> list[Row]:
    """A caller's tuples as rows from 1, padded to `columns`. Two cells are the least."""
    rows: list[Row] = []
    faults = Faults()
    for row, entry in enumerate(islice(entries, MAX_ROWS + 1), 1):
        if isinstance(entry, np.ndarray):  # a row of a data frame's values
            entry = entry.tolist()
        if isinstance(entry, tuple | list) and 2 <= len(entry) <= len(columns):
            rows.append((row, [*entry, *[None] * (len(columns) - len(entry))]))
        else:
            faults.add(row, f"{quoted(entry)} is not a tuple ({', '.join(columns)})")
    faults.refuse()
    check_size(rows)
    return rows
