"""Numba's disk cache, made safe against damaged files and against processes that start together."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from numba.core import event
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.compiler_lock import global_compiler_lock

WAITING = "jinx:waiting"
"""The Numba event that lasts while another process compiles what this one needs."""
_PATIENCE = 900  # seconds; the other process may have been suspended
_SEAL = b"jinx-sha256:"


class _SealedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """Ends each file with a checksum, which pickle ignores. Damaged machine code would crash."""

    def _dump(self, content: object) -> bytes:
        data = super()._dump(content)
        return data + _SEAL + hashlib.sha256(data).digest()

    def _load_data(self, name: str) -> Any:
        data, sealed, digest = Path(self._data_path(name)).read_bytes().rpartition(_SEAL)
        if sealed and hashlib.sha256(data).digest() != digest:
            return None
        return super()._load_data(name)

    def _load_index(self) -> Any:
        try:
            return dict(super()._load_index())
        except Exception:  # a damaged pickle can raise anything
            return {}


class _SharedCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], take_turn: Callable[[str], None]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _SealedFiles(self.cache_path, self._impl.filename_base, stamp)
        self._take_turn = take_turn

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Only a miss takes the lock, so that warm starts never queue.
        if (found := self._load_if_sound(signature, context)) is not None:
            return found
        self._take_turn(self.cache_path)
        return self._load_if_sound(signature, context)

    def _load_if_sound(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # compiling afresh replaces the file
            return None

    def save_overload(self, signature: Any, code: Any) -> None:
        with suppress(OSError):  # on a full disk, the code in memory still serves
            super().save_overload(signature, code)


@contextmanager
def shared_cache(name: str) -> Iterator[Callable[[Any], None]]:
    """Yields a function that gives a dispatcher its cache.

    The first miss takes a file lock, held to the end of the block, so that of all the processes
    that use this `name` one compiles and the rest load.
    """
    asked = False

    def take_turn(folder: str) -> None:
        nonlocal asked
        if not asked:
            asked = True
            held.enter_context(_locked(Path(folder, f"{name}.lock")))

    def attach(dispatcher: Any) -> None:
        with suppress(RuntimeError):  # no folder is writable
            dispatcher._cache = _SharedCache(dispatcher.py_func, take_turn)

    # Numba's own lock comes first, or two processes' threads could each hold what the other needs.
    with global_compiler_lock, ExitStack() as held:
        yield attach


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout  # here, since a warm start has no use for it

    with ExitStack() as held:
        # Without the lock, as on a file system that has none, work is repeated but still right.
        with suppress(OSError, NotImplementedError):
            lock = FileLock(path)
            try:
                held.enter_context(lock.acquire(timeout=1))
            except Timeout:
                with event.trigger_event(WAITING):
                    held.enter_context(lock.acquire(timeout=_PATIENCE))
        yield
