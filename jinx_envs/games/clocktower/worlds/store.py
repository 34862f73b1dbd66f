"""Counted habits on disk, beside the compiled code, until the game's or agent's files change."""

import hashlib
import io
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
from numba import config

from jinx_envs.engine.files import write_atomically
from jinx_envs.engine.worlds.trail import Reals
from jinx_envs.games.clocktower.worlds import state as w

_GAME = Path(__file__).parents[1]
_SOURCES = (".py", ".safetensors")


@cache
def _digest(folder: Path) -> bytes:
    files = sorted(path for path in folder.rglob("*") if path.suffix in _SOURCES)
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).digest()


def _path(key: object, agent: object) -> Path:
    package = sys.modules[type(agent).__module__.partition(".")[0]]
    folders = [_GAME, *map(Path, getattr(package, "__path__", ()))]
    name = hashlib.sha256(repr(key).encode() + b"".join(map(_digest, folders))).hexdigest()[:24]
    return Path(config.CACHE_DIR or _GAME / "worlds" / "__pycache__", f"habits-{name}.npy")


def remembered(key: object, agent: object, count: Callable[[], Reals]) -> Reals:
    """What `count` gives. A file that is damaged, or cannot be written, only costs the time."""
    if type(agent).__module__ == "builtins":  # a plain function, whose package this cannot tell
        return count()
    path = _path(key, agent)
    with suppress(OSError, ValueError, EOFError):
        rates: Reals = np.load(path)
        if rates.shape == (w.ROWS, w.COLUMNS) and (rates > 0).all():
            return rates
    rates, data = count(), io.BytesIO()
    np.save(data, rates)
    with suppress(OSError, ValueError):
        write_atomically(path, data.getvalue())
    return rates
