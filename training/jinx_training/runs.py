"""What a training run leaves behind, and where."""

import json
import subprocess
import tempfile
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple

from jinx_agents.weights import Weights
from jinx_envs.engine.files import PathLike, stamp, write_atomically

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

    def save(self, folder: PathLike) -> None:
        self.weights.save(Path(folder, WEIGHTS))
        points = [point._asdict() for point in self.curve]
        content = stamp("curve", CURVE_VERSION, {"game": self.weights.game, "points": points})
        write_atomically(Path(folder, CURVE), json.dumps(content) + "\n")


def fresh_folder(name: str) -> Path:
    """The first of runs/NAME-1, runs/NAME-2, ... that does not exist."""
    return next(path for n in count(1) if not (path := Path("runs", f"{name}-{n}")).exists())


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
