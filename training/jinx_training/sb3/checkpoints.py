"""What a checkpoint holds of MaskablePPO."""

from typing import Any

import torch
from sb3_contrib import MaskablePPO

from jinx_training.checkpoints import Checkpoint
from jinx_training.league import Network
from jinx_training.runs import Point


class ModelCheckpoint(Checkpoint):
    def restore(self, model: MaskablePPO, past: list[Network]) -> tuple[list[Point], float]:
        """Put back what `read` found. Returns the curve and the seconds spent so far."""
        tensors, about, policy = self.tensors, self.about, model.policy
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
        policy = model.policy
        tensors = {f"policy.{name}": value.numpy() for name, value in policy.state_dict().items()}
        for parameter, moments in policy.optimizer.state_dict()["state"].items():
            tensors |= {f"adam.{parameter}.{key}": value.numpy() for key, value in moments.items()}
        for age, network in enumerate(past):
            for layer, (weight, bias) in enumerate(network):
                tensors |= {f"past.{age}.{layer}.weight": weight, f"past.{age}.{layer}.bias": bias}
        progress = {"steps": model.num_timesteps, "seconds": seconds, "curve": curve}
        shapes = {"past": len(past), "layers": len(past[0])}
        self.save(progress | shapes, tensors)
