"""What a training run leaves behind, and where."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from jinx_agents.weights import Weights
from jinx_envs.engine.files import PathLike, stamp, write_atomically

RUNS = Path("runs")
WEIGHTS = "weights.safetensors"
CURVE = "curve.json"
CHECKPOINT = "checkpoint.safetensors"
LOGS = "tensorboard"
CURVE_VERSION = 1


class Point(NamedTuple):
    """The learner's mean return in the games that ended during one rollout."""

    steps: int
    games: int
    mean_return: float


@dataclass(frozen=True)
class Run:
    weights: Weights
    curve: list[Point]
    seconds: float
    steps: int = 0

    def save(self, folder: PathLike) -> None:
        points = [point._asdict() for point in self.curve]
        content = stamp("curve", CURVE_VERSION, {"game": self.weights.game, "points": points})
        write_atomically(Path(folder, CURVE), json.dumps(content) + "\n")
        self.weights.save(Path(folder, WEIGHTS))  # last, since it marks the run as finished


def fresh_folder(name: str) -> Path:
    """Make the first free one of runs/NAME-1, runs/NAME-2, ..., so that no other run takes it."""
    RUNS.mkdir(exist_ok=True)
    number = 1
    while True:
        with suppress(FileExistsError):
            (path := RUNS / f"{name}-{number}").mkdir()
            return path
        number += 1


@contextmanager
def claim_folder(folder: PathLike, overwrite: bool) -> Iterator[None]:
    """Keep other runs out of the folder. The system lets go of it when this process dies."""
    check_folder(folder, overwrite)
    Path(folder).mkdir(parents=True, exist_ok=True)
    if sys.platform == "win32":  # which cannot lock a folder
        yield
        return
    import fcntl

    handle = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ValueError(
                f"another run is training in {folder}; choose another folder"
            ) from None
        except OSError:  # some network file systems have no locks
            pass
        yield
    finally:
        os.close(handle)


def check_folder(folder: PathLike, overwrite: bool) -> None:
    """Raise now, rather than after training, if a run cannot be saved here. Changes nothing."""
    folder = Path(folder)
    if not overwrite and (folder / WEIGHTS).exists():
        raise ValueError(f"{folder} already holds a run; choose another folder, or overwrite it")
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise ValueError(f"cannot write to {folder}: {error.strerror}") from error


def current_commit() -> str | None:
    """The commit that Jinx runs from, ending in "-dirty" if edited; None outside a clone."""
    root = Path(__file__).resolve().parents[2]
    if not (root / ".git").exists():
        return None
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    try:
        done = subprocess.run(command, cwd=root, capture_output=True, text=True, timeout=10)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return done.stdout.strip() or None
