"""Lets one of the processes that start together compile, while the rest wait and then load."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_PATIENCE = 900  # seconds; the other process may have been suspended


@contextmanager
def lock_on_demand(name: str, on_wait: Callable[[], None]) -> Iterator[Callable[[str], None]]:
    """Yields a function that takes the lock `name` in a folder, and holds it to the block's end."""
    taken = False

    def take(folder: str) -> None:
        nonlocal taken
        if not taken:
            taken = True
            held.enter_context(_locked(Path(folder, f"{name}.lock"), on_wait))

    with ExitStack() as held:
        yield take


@contextmanager
def _locked(path: Path, on_wait: Callable[[], None]) -> Iterator[None]:
    from filelock import FileLock, Timeout  # here, since a warm start has no use for it

    with ExitStack() as held:
        # Without the lock, as on a file system that has none, work is repeated but still right.
        with suppress(OSError, NotImplementedError):
            lock = FileLock(path)
            try:
                held.enter_context(lock.acquire(timeout=1))
            except Timeout:
                on_wait()
                held.enter_context(lock.acquire(timeout=_PATIENCE))
        yield
