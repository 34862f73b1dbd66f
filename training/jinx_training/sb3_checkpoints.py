"""Plays a Stable-Baselines3 `.zip` without unpickling it, so that it can run no code."""

import io
import json
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from jinx_agents.neural import forward
from jinx_agents.weights import MAX_BYTES, Layer, Weights
from jinx_envs import Game
from jinx_envs.engine import Floats, Mask
from jinx_envs.engine.files import PathLike, read_bytes

_HIDDEN = re.compile(r"mlp_extractor\.policy_net\.(\d+)\.(?:weight|bias)")
_CRITIC = ("mlp_extractor.value_net.", "value_net.")
_ACTIVATIONS: dict[str, Callable[[Floats], Floats]] = {
    "Tanh": np.tanh,
    "ReLU": lambda values: np.maximum(values, 0),
}


@dataclass(frozen=True, eq=False)
class CheckpointPolicy:
    """The actor of an `MlpPolicy`, in NumPy. Masked actions get no probability."""

    layers: tuple[Layer, ...]
    activation: str

    def __call__(self, observation: Floats, action_mask: Mask) -> Floats:
        values = np.asarray(observation, np.float32)
        for weight, bias in self.layers[:-1]:
            values = _ACTIVATIONS[self.activation](values @ weight.T + bias)
        return forward(self.layers[-1:], values, np.asarray(action_mask, bool))


def load_checkpoint(game: Game[Any], path: PathLike) -> CheckpointPolicy:
    """The policy that `model.save` wrote, in at most 256 MiB.

    A checkpoint does not name its game, so only its sizes can be checked.
    """
    data = read_bytes(path, MAX_BYTES)
    try:
        about, tensors = _unpack(data)
        policy = CheckpointPolicy(_layers(tensors), _activation(about))
        weights = Weights(policy.layers, game.name, game.version, game.options.as_dict())
        if cause := weights.misfit(game):
            raise ValueError(f"{cause}; train with the same options and the flat layout")
    except ValueError as error:
        raise ValueError(f"cannot use the checkpoint {path}: {error}") from error
    return policy


def _unpack(data: bytes) -> tuple[dict[str, Any], dict[str, Floats]]:
    import torch  # slow, and only this needs it

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(archive.getinfo(name).file_size for name in ("data", "policy.pth")) > MAX_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_BYTES >> 20} MiB")
            about, policy = dict(json.loads(archive.read("data"))), archive.read("policy.pth")
    except Exception as error:  # damaged archives raise many kinds
        raise ValueError(f"it is not a readable Stable-Baselines3 archive: {error}") from error
    try:
        state = torch.load(io.BytesIO(policy), map_location="cpu", weights_only=True)
        return about, {str(name): each.float().numpy(force=True) for name, each in state.items()}
    except Exception as error:
        raise ValueError("its policy.pth is damaged, or holds more than tensors") from error


def _layers(tensors: dict[str, Floats]) -> tuple[Layer, ...]:
    places = sorted({int(found[1]) for name in tensors if (found := _HIDDEN.fullmatch(name))})
    modules = [*(f"mlp_extractor.policy_net.{place}" for place in places), "action_net"]
    names = [(f"{module}.weight", f"{module}.bias") for module in modules]
    actor = {name for name in tensors if not name.startswith(_CRITIC)}
    if odd := actor ^ {name for pair in names for name in pair}:
        raise ValueError(
            f"it is not the MlpPolicy of PPO, MaskablePPO or A2C (see {min(odd)}); "
            "give other models as module:callable"
        )
    return tuple((tensors[weight], tensors[bias]) for weight, bias in names)


def _activation(about: dict[str, Any]) -> str:
    # Beside each pickled value, SB3 writes its parts as text.
    settings = about.get("policy_kwargs", {})
    if not isinstance(settings, dict):
        raise ValueError("its policy_kwargs are not an object")
    if "FlattenExtractor" not in str(settings.get("features_extractor_class", "FlattenExtractor")):
        raise ValueError("it has its own features extractor; give it as module:callable")
    given = str(settings.get("activation_fn", "Tanh"))
    name = given.removeprefix("<class 'torch.nn.modules.activation.").removesuffix("'>")
    if name not in _ACTIVATIONS:
        raise ValueError(f"it uses {name:.80}, not Tanh or ReLU; give it as module:callable")
    return name
