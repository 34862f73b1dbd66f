"""How commands print results, and where they keep them."""

import json
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any


def unfinished_folder(stem: Path, last_file: str) -> Path:
    """The first of STEM-1, STEM-2 and so on that lacks the file with which a run ends.

    A finished run is not reused unasked: an agent may have changed unnoticed.
    """
    folders = (stem.with_name(f"{stem.name}-{number}") for number in count(1))
    return next(folder for folder in folders if not (folder / last_file).exists())


def print_json(result: Any) -> None:
    print(json.dumps(result, indent=2))


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    cells = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    for row in cells:
        print("  ".join(cell.ljust(w) for cell, w in zip(row, widths, strict=True)).rstrip())
