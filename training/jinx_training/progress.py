import os
from typing import Any

from tqdm import tqdm


def progress_bar(what: str, total: int, shown: bool) -> "tqdm[Any]":
    """A bar on stderr, which updates rarely where that is a log file."""
    pause = 0.2 if os.isatty(2) else 10
    return tqdm(
        total=total, desc=what, unit="step", unit_scale=True, mininterval=pause, disable=not shown
    )
