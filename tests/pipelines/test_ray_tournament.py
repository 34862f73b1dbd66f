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
from jinx_benchmarks.tournament.running import MixedTournament, Tournament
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
mixed = MixedTournament(make_game("auction"), ["scripted", "stranger"], 200)
mixed.play("alone/mixed", workers=1)
mixed.play("on-ray/mixed", workers=2, ray=True)
"""
OUT_OF_MEMORY = """
import socket, time

assert [name for _, name in socket.if_nameindex()] == ["lo"]

import ray
from jinx_benchmarks.tournament import ray_workers

ray_workers.play_packed = lambda parcel, deals: time.sleep(600)
get, waits = ray.get, []
ray.get = lambda running: waits.append(running) or get(running)
try:
    list(ray_workers.on_ray(b"", [range(1)], 1, None))
except ChildProcessError as error:
    print(len(set(waits)), isinstance(error.__cause__, ray.exceptions.OutOfMemoryError))
"""
BENCHMARK = """
import socket

assert [name for _, name in socket.if_nameindex()] == ["lo"]

from jinx_benchmarks.benchmark import benchmark

benchmark("auction", "ppo", 1200, reference_games=20, out="alone", workers=1)
benchmark("auction", "ppo", 1200, reference_games=20, out="on-ray", workers=2, ray=True)
"""


def can_isolate():
    try:
        return subprocess.run([*ISOLATED, "true"], capture_output=True).returncode == 0
    except FileNotFoundError:
        return False


def run_isolated(script, folder, **variables):
    if not (find_spec("ray") and can_isolate()):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("needs Ray, and a network namespace from `unshare -n`")
    done = subprocess.run(
        [*ISOLATED, sys.executable, "-c", script],
        cwd=folder,
        env=os.environ | QUIET | variables,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_chunk_that_ray_kills_for_memory_is_tried_six_times_and_no_more(tmp_path):
    always_short = {"RAY_memory_usage_threshold": "0.001", "RAY_min_memory_free_bytes": "-1"}
    assert run_isolated(OUT_OF_MEMORY, tmp_path, **always_short).split()[-2:] == ["6", "True"]


def test_ray_gives_the_same_benchmark(tmp_path):
    run_isolated(BENCHMARK, tmp_path)
    alone, on_ray = (tmp_path / name / "result.json" for name in ("alone", "on-ray"))
    assert alone.read_bytes() == on_ray.read_bytes()


def test_ray_gives_the_same_result_though_a_worker_is_killed(tmp_path):
    run_isolated(SCRIPT, tmp_path)
    assert (tmp_path / "killed").exists()
    for tally in ("tally.json", "mixed/tally.json"):
        alone, on_ray = (tmp_path / name / tally for name in ("alone", "on-ray"))
        assert alone.read_bytes() == on_ray.read_bytes()
