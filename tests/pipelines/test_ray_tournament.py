"""Ray probes outside addresses as it starts, so it runs only where loopback is all there is."""

import os
import subprocess
import sys
from importlib.util import find_spec

import pytest

ISOLATED = ["unshare", "-n", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
QUIET = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
SCRIPT = """
import os, signal, socket
from pathlib import Path

assert [name for _, name in socket.if_nameindex()] == ["lo"]

from jinx_benchmarks.tournament import schedule
from jinx_benchmarks.tournament.running import Tournament
from jinx_envs import make_game

schedule.CHUNK_GAMES = 60
driver, marker = os.getpid(), Path("killed").resolve()

def fatal_once(observation, mask):
    if os.getpid() != driver and not marker.exists():
        marker.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return mask

contest = Tournament(make_game("guess", players=3), ["scripted", fatal_once], 200)
contest.play("alone", workers=1)
contest.play("on-ray", workers=2, ray=True)
"""


def can_isolate():
    try:
        return subprocess.run([*ISOLATED, "true"], capture_output=True).returncode == 0
    except FileNotFoundError:
        return False


def test_ray_gives_the_same_result_though_a_worker_is_killed(tmp_path):
    if not (find_spec("ray") and can_isolate()):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("needs Ray, and a network namespace from `unshare -n`")
    done = subprocess.run(
        [*ISOLATED, sys.executable, "-c", SCRIPT],
        cwd=tmp_path,
        env=os.environ | QUIET,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "killed").exists()
    alone, on_ray = (tmp_path / name / "tally.json" for name in ("alone", "on-ray"))
    assert alone.read_bytes() == on_ray.read_bytes()
