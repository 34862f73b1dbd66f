"""Refuses work that cannot fit in memory, which the system would answer by killing the process."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from jinx_envs.engine.game import Game
from jinx_envs.engine.runtime.packing import packed_size
from jinx_envs.engine.state import record_type

_SMALL = 64 << 20  # not worth a look
_PROC, _CGROUPS = Path("/proc"), Path("/sys/fs/cgroup")


class NotEnoughMemoryError(MemoryError, ValueError):
    """Raised before anything is allocated."""


def batch_bytes(game: Game[Any], games: int) -> int:
    """What a `Batch` needs at its peak, when the caller holds one step and takes another."""
    state = packed_size(record_type(game.state_type, game.burst))
    step = 4 * game.layout.size + game.actions + 4 * game.players + 10
    bookkeeping = 64 + game.actions // 8
    return games * (state + 2 * step + bookkeeping)


def reserved_bytes(game: Game[Any], games: int) -> int:
    """The room that a `Batch` also reserves for every game's ending, and seldom touches."""
    return games * packed_size(record_type(game.state_type, game.burst))


def check_memory(needed: int, what: str, reserved: int = 0) -> None:
    """Raise `NotEnoughMemoryError` unless this process can have `needed` more bytes for `what`.

    Bytes that are only `reserved` take no memory, but they count against a ulimit.
    """
    if needed < _SMALL:
        return
    limits = [(free, needed, limit) for free, limit in _allowances()]
    limits += [(free, needed + reserved, "this process's ulimit leaves") for free in _ulimits()]
    for free, wanted, limit in sorted(limits):
        if wanted > free:
            raise NotEnoughMemoryError(
                f"{what} needs about {_size(wanted)} of memory, but {limit} only "
                f"{_size(max(free, 0))}; use fewer games"
            )


def _size(count: int) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:.0f} MB"


def _figures(path: Path) -> dict[str, int]:
    """The "name number" lines of one of Linux's reports, in bytes."""
    with suppress(OSError):
        lines = re.findall(r"^(\w+):?\s+(\d+)( kB)?$", path.read_text(errors="replace"), re.M)
        return {name: int(number) << (10 if unit else 0) for name, number, unit in lines}
    return {}


def _allowances() -> Iterator[tuple[int, str]]:
    """The bytes that each known limit leaves. Swap counts, since it lets the work finish."""
    machine = _figures(_PROC / "meminfo")
    swap = machine.get("SwapFree", 0)
    if "MemAvailable" in machine:
        yield machine["MemAvailable"] + swap, "this machine can spare"
    else:
        with suppress(AttributeError, ValueError, OSError):  # Windows refuses by itself
            if (total := os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")) > 0:
                yield total, "this machine has"
    for free in _cgroup_allowances(swap):
        yield free, "the limit of this container or job leaves"


def _ulimits() -> Iterator[int]:
    if sys.platform != "win32":
        import resource

        used = _figures(_PROC / "self/status")
        for kind, name in ((resource.RLIMIT_AS, "VmSize"), (resource.RLIMIT_DATA, "VmData")):
            if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                yield limit - used.get(name, 0)


def _number(path: Path, default: int) -> int:
    with suppress(OSError, ValueError):  # "max" is no limit
        return int(path.read_text())
    return default


def _cgroup_allowances(swap: int) -> Iterator[int]:
    """A limit may be set on the process's own group, or on any above it."""
    try:
        groups = (_PROC / "self/cgroup").read_text(errors="replace")
    except OSError:
        return
    for first_version, name in re.findall(r"^\d+:(|[\w,]*\bmemory\b[\w,]*):/(.*)$", groups, re.M):
        for group in (Path(name), *Path(name).parents):
            folder = _CGROUPS / ("memory" if first_version else "") / group
            stat = _figures(folder / "memory.stat")
            if first_version:
                limit = _number(folder / "memory.limit_in_bytes", -1)
                used = _number(folder / "memory.usage_in_bytes", 0)
                spill = _number(folder / "memory.memsw.limit_in_bytes", limit + swap) - limit
            else:
                limit = _number(folder / "memory.max", -1)
                used = _number(folder / "memory.current", 0)
                spill = _number(folder / "memory.swap.max", swap)
            prefix = "total_" if first_version else ""
            # Cached files count as used, but the system gives them up on demand.
            cached = sum(stat.get(f"{prefix}{kind}_file", 0) for kind in ("active", "inactive"))
            if limit >= 0:
                yield limit - used + cached + min(spill, swap)
