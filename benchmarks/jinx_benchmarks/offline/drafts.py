"""Hidden folders in which a dataset is written, so that a failure never leaves half of one."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX = ".draft-"


def clear_drafts(store: Path) -> None:
    """Remove those whose run was killed."""
    for left in {path.with_suffix("") for path in store.glob(f"{_PREFIX}*")}:
        with suppress(OSError), _owning(left):  # a live run's lock times out
            pass


@contextmanager
def draft_in(store: Path) -> Iterator[Path]:
    """A folder that goes after the block, or else when a later run finds its owner dead."""
    clear_drafts(store)
    with _owning(draft := store / f"{_PREFIX}{secrets.token_hex(8)}"):
        draft.mkdir()
        yield draft


@contextmanager
def _owning(draft: Path) -> Iterator[None]:
    """The system lets go of the lock when the process dies."""
    lock = draft.with_suffix(".lock")
    held = FileLock(lock, timeout=0)
    held.acquire()
    try:
        yield
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        held.release()
        with suppress(OSError):
            lock.unlink()
