import os
from typing import Any

from tqdm import tqdm

QUICK = 2.0  # seconds; work that is usually over sooner shows no bar until then


def progress_bar(
    what: str, total: int, shown: bool, unit: str = "step", often_quick: bool = False, done: int = 0
) -> "tqdm[Any]":
    """A bar on stderr, which updates rarely where that is a log file. A resumed run has `done`."""
    return tqdm(
        total=total,
        initial=min(done, total),
        desc=what,
        unit=unit,
        unit_scale=True,
        mininterval=0.2 if os.isatty(2) else 10,
        delay=QUICK if often_quick else 0,
        disable=not shown,
    )
