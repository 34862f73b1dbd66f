"""Jinx as users get it: installed without extras in an empty environment, away from the clone."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
PACKAGES = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
pytestmark = pytest.mark.slow
COMPILING = "jinx: compiling the rules of guess"
# Without its capabilities, root is bound by file modes like anyone else.
UNPRIVILEGED = ("setpriv", "--bounding-set=-all", "--inh-caps=-all") if os.getuid() == 0 else ()

PLAY = """
import jinx_envs

def play():
    env = jinx_envs.env("guess", players=3)
    env.reset(seed=7)
    returns = dict.fromkeys(env.possible_agents, 0.0)
    for agent in env.agent_iter():
        seen, reward, terminated, truncated, _ = env.last()
        returns[agent] += float(reward)
        env.step(None if terminated or truncated else int(seen["action_mask"].argmax()))
    return list(returns.values())
"""
CROWD = f"""{PLAY}
import multiprocessing, sys

def join_in(gate, results):
    gate.wait()
    results.put(play())

if __name__ == "__main__":
    context = multiprocessing.get_context(sys.argv[1])
    gate, results = context.Barrier(6), context.SimpleQueue()
    crowd = [context.Process(target=join_in, args=(gate, results)) for _ in range(6)]
    for process in crowd:
        process.start()
    for process in crowd:
        process.join()
    assert [process.exitcode for process in crowd] == [0] * 6
    print([results.get() for _ in crowd])
"""
READ_ONLY = f"""{PLAY}
import os

assert not os.access(jinx_envs.__path__[0] + "/engine/runtime/__pycache__", os.W_OK)
print(play())
"""


def run(*command, status=0, **how):
    done = subprocess.run(command, capture_output=True, text=True, timeout=900, **how)
    assert done.returncode == status, done.stdout + done.stderr
    return done


class Install:
    """A new virtual environment that holds `target` and what it requires."""

    def __init__(self, folder, target, *flags):
        self.folder = folder
        run(sys.executable, "-m", "venv", "--without-pip", folder)
        python = folder / "bin" / "python"
        run(sys.executable, "-m", "pip", "--python", python, "install", *flags, target, cwd=folder)
        [self.site] = folder.glob("lib/python*/site-packages")

    def run(self, program, *arguments, home, cache=None, under=(), **how):
        env = {"HOME": str(home), "PATH": os.defpath, "OMP_NUM_THREADS": "1"}
        env |= {"NUMBA_CACHE_DIR": str(cache)} if cache else {}
        return run(*under, self.folder / "bin" / program, *arguments, env=env, cwd=home, **how)


@pytest.fixture(scope="module")
def outside():
    # Not pytest's folder, which would keep the environments after the run.
    with tempfile.TemporaryDirectory(prefix="jinx-packaging-") as name:
        yield Path(name)


@pytest.fixture(scope="module")
def clone(outside):
    """A repository of the files as they are now, committed or not."""
    folder = outside / "clone"
    unwanted = shutil.ignore_patterns("__pycache__")
    for package in PACKAGES:
        shutil.copytree(ROOT / package, folder / package, ignore=unwanted)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    alone = {"cwd": folder, "env": {"PATH": os.environ["PATH"]}}
    run("git", "init", **alone)
    run("git", "add", ".", **alone)
    run("git", "-c", "user.name=Test", "-c", "user.email=", "commit", "-m", "Test", **alone)
    return folder


@pytest.fixture(scope="module")
def wheel(outside, clone):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", outside, clone)
    [built] = outside.glob("*.whl")
    return Install(outside / "wheel", built)


@pytest.fixture(scope="module")
def git(outside, clone):
    return Install(outside / "git", f"git+{clone.as_uri()}", "--no-compile")


@pytest.fixture(params=["wheel", "git"])
def jinx(request, outside, tmp_path):
    """Runs the command. The wheel's cache is kept apart, so that its install stays cold."""
    install = request.getfixturevalue(request.param)
    cache = outside / "cache" if request.param == "wheel" else None
    return lambda line, **how: install.run("jinx", *line.split(), home=tmp_path, cache=cache, **how)


@pytest.fixture(scope="module")
def returns():
    """What `play` gives in the clone."""
    return json.loads(run(sys.executable, "-c", f"{PLAY}\nprint(play())").stdout)


def files(folder):
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path.as_posix() for path in found if "__pycache__" not in path.parts}


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_every_file_is_installed_and_torch_is_not(route, clone, request):
    site = request.getfixturevalue(route).site
    for package in PACKAGES:
        installed = files(site / Path(package).name)
        assert installed == files(clone / package)
        assert "py.typed" in installed
    assert {"ppo/guess.safetensors", "solver/guess-4.safetensors"} <= files(site / "jinx_agents")
    assert "configs/guess.toml" in files(site / "jinx_training")
    names = {path.name for path in site.iterdir()}
    assert "numba" in names
    assert not names & {"torch", "stable_baselines3", "jax", "ray", "matplotlib", "tests"}


@pytest.mark.parametrize("agent", ["scripted", "solver", "ppo"])
def test_each_shipped_agent_beats_random(jinx, agent):
    result = json.loads(jinx(f"evaluate guess {agent} --games 4000 --seed 0 --json").stdout)
    assert result["low"] > 0.25


def test_a_person_plays_a_game_to_its_end(jinx):
    done = jinx("play guess --set tiers=0 --against scripted --seed 3", input="guess 50\n")
    assert "The seed was 3." in done.stdout


def test_the_referee_settles_a_round(jinx, tmp_path):
    (tmp_path / "round.csv").write_text("player,number,move\nAna,120,shield\nBo,9,meta jinx Ana\n")
    assert json.loads(jinx("referee guess round.csv --secret 137 --json").stdout)["winner"] == "Bo"


@pytest.mark.parametrize(
    ("line", "extra"),
    [
        ("train guess --config baseline", "train"),
        ("demo", "train"),
        ("exploit auction random", "train"),
        ("speed guess --training", "train"),
        ("auction-effect --figure effect.png", "train"),
        ("tournament guess random scripted", "tournament"),
        ("leaderboard", "tournament"),
        ("record guess random --dataset jinx/guess/random-v0", "minari"),
        ("serve", "web"),
    ],
)
def test_a_missing_extra_is_named_before_any_work(wheel, tmp_path, line, extra):
    done = wheel.run("jinx", *line.split(), home=tmp_path, cache=tmp_path / "cache", status=2)
    [message] = done.stderr.splitlines()
    assert message.endswith(f'pip install ".[{extra}]"')
    assert extra in PROJECT["project"]["optional-dependencies"]
    assert (done.stdout, files(tmp_path)) == ("", set())


def test_speed_names_the_peers_extra_first_and_then_times_jinx_alone(wheel, outside, tmp_path):
    line = ["speed", "guess", "--seconds", "0.05", "--repeats", "1", "--json"]
    done = wheel.run("jinx", *line, home=tmp_path, cache=outside / "cache")
    assert done.stderr.splitlines()[0].endswith('pip install ".[peers]"')
    assert {row["library"] for row in json.loads(done.stdout)["rows"]} == {"Jinx"}


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_of_six_processes_on_a_cold_cache_one_compiles(wheel, returns, tmp_path, method):
    (tmp_path / "crowd.py").write_text(CROWD)
    done = wheel.run("python", "crowd.py", method, home=tmp_path, cache=tmp_path / "cache")
    assert json.loads(done.stdout) == [returns] * 6
    assert done.stderr.count(COMPILING) == 1


@pytest.fixture
def read_only(wheel):
    """Plays a game as a user who cannot write to the install."""
    run("chmod", "-R", "a-w", wheel.folder)
    yield lambda home: wheel.run("python", "-c", READ_ONLY, home=home, under=UNPRIVILEGED)
    run("chmod", "-R", "u+w", wheel.folder)


def test_a_read_only_install_keeps_its_cache_in_the_home(read_only, returns, tmp_path):
    first, second = read_only(tmp_path), read_only(tmp_path)
    assert json.loads(first.stdout) == json.loads(second.stdout) == returns
    assert COMPILING in first.stderr
    assert second.stderr == ""
    assert list(tmp_path.rglob("*.nbc"))


def test_a_read_only_install_works_with_nowhere_to_write(read_only, returns, tmp_path):
    (home := tmp_path / "home").mkdir(0o555)
    assert json.loads(read_only(home).stdout) == returns
    assert list(home.iterdir()) == []
