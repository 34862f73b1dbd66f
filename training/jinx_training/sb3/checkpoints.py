"""The checkpoint of an unfinished run: one safetensors file, replaced atomically after each leg."""

import json
from pathlib import Path
from typing import Any

import torch
from sb3_contrib import MaskablePPO

from jinx_agents.tensor_files import decode, encode
from jinx_envs.engine.files import PathLike, read_bytes, write_atomically
from jinx_training.league import Network
from jinx_training.runs import CHECKPOINT, Point

FORMAT_VERSION = 1
MAX_BYTES = 4 << 30


class Checkpoint:
    """`settings` identifies the run. Without a folder, nothing is kept."""

    def __init__(self, folder: PathLike | None, settings: Any) -> None:
        self._path = None if folder is None else Path(folder, CHECKPOINT)
        self._settings = json.loads(json.dumps(settings))

    def read(self, overwrite: bool) -> bool:
        """Whether there is a run to resume. Another run's checkpoint raises, unless overwritten."""
        if self._path is None or not self._path.exists():
            return False
        try:
            data = read_bytes(self._path, MAX_BYTES)
            about, self._tensors = decode(data, "checkpoint", FORMAT_VERSION, {"settings": list})
            if about["settings"] != self._settings:
                raise ValueError("it belongs to a run with other settings")
        except ValueError as error:
            if overwrite:
                return False
            raise ValueError(
                f"cannot resume from {self._path}: {error}; choose another folder, or overwrite it"
            ) from error
        self._about = about
        return True

    def restore(self, model: MaskablePPO, past: list[Network]) -> tuple[list[Point], float]:
        """Put back what `read` found. Returns the curve and the seconds spent so far."""
        tensors, about, policy = self._tensors, self._about, model.policy
        policy.load_state_dict(
            {name: torch.tensor(tensors[f"policy.{name}"]) for name in policy.state_dict()}
        )
        moments: dict[int, dict[str, Any]] = {}
        for name, array in tensors.items():
            if name.startswith("adam."):
                _, parameter, key = name.split(".")
                moments.setdefault(int(parameter), {})[key] = torch.tensor(array)
        policy.optimizer.load_state_dict({**policy.optimizer.state_dict(), "state": moments})
        for age in range(about["past"]):
            names = [f"past.{age}.{layer}" for layer in range(about["layers"])]
            past.append(tuple((tensors[f"{n}.weight"], tensors[f"{n}.bias"]) for n in names))
        model.num_timesteps = about["steps"]
        return [Point(*point) for point in about["curve"]], about["seconds"]

    def write(
        self, model: MaskablePPO, past: list[Network], curve: list[Point], seconds: float
    ) -> None:
        if self._path is None:
            return
        policy = model.policy
        tensors = {f"policy.{name}": value.numpy() for name, value in policy.state_dict().items()}
        for parameter, moments in policy.optimizer.state_dict()["state"].items():
            tensors |= {f"adam.{parameter}.{key}": value.numpy() for key, value in moments.items()}
        for age, network in enumerate(past):
            for layer, (weight, bias) in enumerate(network):
                tensors |= {f"past.{age}.{layer}.weight": weight, f"past.{age}.{layer}.bias": bias}
        progress = {"steps": model.num_timesteps, "seconds": seconds, "curve": curve}
        shapes = {"past": len(past), "layers": len(past[0])}
        about = {"settings": self._settings} | progress | shapes
        write_atomically(self._path, encode("checkpoint", FORMAT_VERSION, about, tensors))

    def remove(self) -> None:
        if self._path is not None:
            self._path.unlink(missing_ok=True)
