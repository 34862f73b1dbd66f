"""The labelled statements of recorded games, as a list or as a table."""

import csv
import os
from collections.abc import Iterable
from io import StringIO
from pathlib import Path
from typing import Any

from jinx_envs.engine.files import PathLike, write_atomically
from jinx_envs.engine.runtime.records import Record
from jinx_envs.engine.runtime.table import Table
from jinx_envs.engine.spreadsheets import as_text
from jinx_envs.engine.talk import Statement

Played = Record | Table | PathLike


def statements(record: Played) -> list[Statement]:
    """All that was said in a game, aloud or in whispers, in order and with exact labels.

    It takes a `Record`, a record's path, or a `Table`, which spares the replay. A game without
    talk has no statements.
    """
    if isinstance(record, str | os.PathLike):
        record = Record.load(record)
    if isinstance(record, Record):
        record = record.replay()
    if not isinstance(record, Table):
        raise TypeError(f"statements needs a Record, its path or a Table, not {record!r:.80}")
    if record.seed is None:
        raise RuntimeError("call reset() before anything else")
    return record.game.statements(record)


def write_statements(records: Played | Iterable[Played], path: PathLike) -> int:
    """Write the statements of some games as CSV, a row each, and return how many there were.

    `game` counts the records from 0, and `file` names those that were given as paths. A label is
    1, 0 or empty, so that its mean is a share.
    """
    text, count = StringIO(), 0
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(("game", "file", *Statement._fields))
    if isinstance(records, Record | Table | str | os.PathLike):
        records = [records]
    for game, record in enumerate(records):
        file = os.fspath(record) if isinstance(record, str | os.PathLike) else ""
        found = statements(record)
        if file and Path(path).exists() and Path(path).samefile(file):
            raise ValueError(f"the table would replace the record {file}; choose another file")
        writer.writerows(map(_cell, (game, file, *said)) for said in found)
        count += len(found)
    # The byte-order mark tells a spreadsheet that it is UTF-8.
    write_atomically(path, text.getvalue().encode("utf-8-sig", "replace"))
    return count


def _cell(value: Any) -> Any:
    if isinstance(value, tuple):
        return str(list(value))  # bare, "1 2" or "1-2" could pass for a date
    if isinstance(value, bool):
        return int(value)
    return as_text(value) if isinstance(value, str) else value
