import subprocess
import sys
import tracemalloc

import pytest

from jinx_envs import Batch, make_game
from jinx_envs.engine.runtime import memory
from jinx_envs.engine.runtime.memory import (
    NotEnoughMemoryError,
    batch_bytes,
    check_memory,
    reserved_bytes,
)

GB = 10**9
MACHINE = {"proc/meminfo": "MemTotal: 900000000 kB\nMemAvailable: 97656250 kB\nSwapFree: 0 kB\n"}
SWAP = {"proc/meminfo": "MemAvailable: 97656250 kB\nSwapFree: 1953125 kB\n"}
JOB = {
    "proc/self/cgroup": "0::/jobs/7/task\n",
    "cgroup/jobs/7/task/memory.max": "max\n",
    "cgroup/jobs/7/memory.max": f"{8 * GB}\n",
    "cgroup/jobs/7/memory.current": f"{7 * GB}\n",
    "cgroup/jobs/7/memory.stat": f"anon {GB}\nactive_file {2 * GB}\ninactive_file {4 * GB}\n",
}
# A container sees its own group at the root, whatever name the host gives it.
OLD_CONTAINER = {
    "proc/self/cgroup": "5:cpu,cpuacct:/other\n4:memory:/docker/abc\n",
    "cgroup/memory/memory.limit_in_bytes": f"{4 * GB}\n",
    "cgroup/memory/memory.usage_in_bytes": f"{2 * GB}\n",
    "cgroup/memory/memory.stat": f"inactive_file 0\ntotal_inactive_file {GB}\n",
}


@pytest.fixture
def machine(tmp_path, monkeypatch):
    def pretend(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    monkeypatch.setattr(memory, "_PROC", tmp_path / "proc")
    monkeypatch.setattr(memory, "_CGROUPS", tmp_path / "cgroup")
    return pretend


@pytest.mark.parametrize(
    ("files", "free", "cause"),
    [
        (MACHINE, 100, "this machine"),
        (SWAP, 102, "this machine"),
        (MACHINE | JOB, 7, "container or job"),
        (SWAP | JOB, 9, "container or job"),
        (SWAP | JOB | {"cgroup/jobs/7/memory.swap.max": "0\n"}, 7, "container or job"),
        (MACHINE | OLD_CONTAINER, 3, "container or job"),
    ],
)
def test_the_tightest_limit_decides(machine, files, free, cause):
    machine(files)
    check_memory(free * GB, "this", reserved=GB)
    words = rf"this needs about {free + 1}\.0 GB of memory, but .*{cause}.* only {free}\.0 GB"
    with pytest.raises(NotEnoughMemoryError, match=words):
        check_memory((free + 1) * GB, "this")


def test_without_linuxs_reports_the_machines_whole_memory_is_the_limit(machine):
    check_memory(100 << 20, "this")
    with pytest.raises(NotEnoughMemoryError, match="this machine has only"):
        check_memory(1 << 60, "this")


def test_a_batch_is_refused_before_it_compiles_or_allocates(machine, monkeypatch):
    machine(MACHINE | JOB)
    monkeypatch.setattr("jinx_envs.engine.runtime.batch.checked_settings", None)
    with pytest.raises(ValueError, match=r"1,048,576 games of clocktower needs about \d+\.\d GB"):
        Batch("clocktower", 2**20)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces these limits")
@pytest.mark.parametrize("limit", ["RLIMIT_AS", "RLIMIT_DATA"])
def test_a_ulimit_counts(limit):
    script = f"""
import resource, jinx_envs
from jinx_envs.engine.runtime.memory import reserved_bytes
limit = reserved_bytes(jinx_envs.make_game("clocktower"), 2**18)
resource.setrlimit(resource.{limit}, (limit, limit))
jinx_envs.Batch("clocktower", 2**18)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "this process's ulimit leaves only" in done.stderr


@pytest.mark.parametrize("game", ["guess", "dice", "auction", "clocktower"])
def test_the_estimate_is_what_a_batch_takes(game):
    estimate = batch_bytes(make_game(game), 1) + reserved_bytes(make_game(game), 1)
    games = (80 << 20) // estimate
    Batch(game, 1).reset()  # loads the code
    tracemalloc.start()
    try:
        batch = Batch(game, games, 0)
        step = batch.reset()
        for _ in range(3):
            step = batch.step(batch.random_actions())
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert step.seat.shape == (games,)
    assert peak == pytest.approx(games * estimate, rel=0.1)
