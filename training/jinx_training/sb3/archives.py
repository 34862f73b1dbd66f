"""Plays a Stable-Baselines3 `.zip` without unpickling it, so that it can run no code."""

import base64
import io
import json
import pickletools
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
_STOCK_POLICIES = ("stable_baselines3.common.policies", "sb3_contrib.common.maskable.policies")
_FLATTEN = "<class 'stable_baselines3.common.torch_layers.FlattenExtractor'>"
# These shape only the training or the critic, or show in the tensors.
_HARMLESS = frozenset(
    (":type:", ":serialized:", "net_arch", "ortho_init", "optimizer_class", "optimizer_kwargs")
) | {"share_features_extractor", "normalize_images", "log_std_init", "full_std", "use_expln"}
_WRAP = "give it as module:callable"
_ACTIVATIONS: dict[str, Callable[[Floats], Floats]] = {
    "Tanh": np.tanh,
    "ReLU": lambda values: np.maximum(values, 0),
}


@dataclass(frozen=True, eq=False)
class ArchivePolicy:
    """The actor of an `MlpPolicy`, in NumPy. Masked actions get no probability."""

    layers: tuple[Layer, ...]
    activation: str

    def __call__(self, observation: Floats, action_mask: Mask) -> Floats:
        values = np.asarray(observation, np.float32)
        for weight, bias in self.layers[:-1]:
            values = _ACTIVATIONS[self.activation](values @ weight.T + bias)
        return forward(self.layers[-1:], values, np.asarray(action_mask, bool))


def load_archive(game: Game[Any], path: PathLike) -> ArchivePolicy:
    """The policy that `model.save` wrote, in at most 256 MiB. What would play otherwise is refused.

    A checkpoint does not name its game, so only its sizes can be checked.
    """
    data = read_bytes(path, MAX_BYTES)
    try:
        about, tensors = _unpack(data)
        policy = ArchivePolicy(_layers(tensors), _activation(_settings(about)))
        weights = Weights(policy.layers, game.name, game.version, game.options.as_dict())
        if cause := weights.misfit(game):
            raise ValueError(f"{cause}; train with the same options and the flat layout")
        _check_spaces(about)
        _check_inputs(about, game)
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
    if places != list(range(0, 2 * len(places), 2)):
        raise ValueError(f"it has more than an activation between its layers; {_WRAP}")
    return tuple((tensors[weight], tensors[bias]) for weight, bias in names)


def _described(about: dict[str, Any], key: str) -> dict[str, Any]:
    """Beside each pickled value, SB3 writes its parts as text."""
    value = about.get(key) or {}
    if not isinstance(value, dict):
        raise ValueError(f"its {key} is not an object")
    return value


def _settings(about: dict[str, Any]) -> dict[str, Any]:
    """The `policy_kwargs`, if they say all that the tensors do not."""
    module = _described(about, "policy_class").get("__module__")
    if module not in _STOCK_POLICIES:  # a subclass can change anything, and the archive not show it
        raise ValueError(f"its policy class is its own, from {module!r:.80}; {_WRAP}")
    settings = _described(about, "policy_kwargs")
    if settings.get("features_extractor_class", _FLATTEN) != _FLATTEN:
        raise ValueError(f"it has its own features extractor; {_WRAP}")
    known = {*_HARMLESS, "features_extractor_class", "activation_fn"}
    for key in sorted(settings.keys() - known):
        if settings[key] not in (None, False, {}):
            raise ValueError(f"its policy has the setting {key!r:.80}; {_WRAP}")
    return settings


def _activation(settings: dict[str, Any]) -> str:
    given = str(settings.get("activation_fn", "Tanh"))
    name = given.removeprefix("<class 'torch.nn.modules.activation.").removesuffix("'>")
    if name not in _ACTIVATIONS:
        raise ValueError(f"it uses {name:.80}, not Tanh or ReLU; {_WRAP}")
    return name


def _check_spaces(about: dict[str, Any]) -> None:
    seen, acted = _described(about, "observation_space"), _described(about, "action_space")
    if ".Discrete'" not in str(acted.get(":type:")) or str(acted.get("start", 0)) != "0":
        raise ValueError(f"its actions are not the game's own; {_WRAP}")
    if ".Box'" not in str(seen.get(":type:")) or "inf" in f"{seen.get('low')} {seen.get('high')}":
        raise ValueError(f"a wrapper changed its observations; {_WRAP}")


def _last_observations(about: dict[str, Any], size: int) -> Floats | None:
    """The policy's last inputs, taken from their pickle's bytes without running it."""
    try:
        pickled = base64.b64decode(about["_last_obs"][":serialized:"])
        parts = [part for _, part, _ in pickletools.genops(pickled)]
        values = max((part for part in parts if isinstance(part, bytes | bytearray)), key=len)
        return np.frombuffer(values, "<f8" if "f8" in parts else "<f4").reshape(-1, size)
    except (KeyError, TypeError, ValueError):  # as when it was saved before any training
        return None


def _check_inputs(about: dict[str, Any], game: Game[Any]) -> None:
    """Refuse a policy that learnt from rescaled observations. The scales are not in the archive."""
    low, high = game.layout.low.min(), game.layout.high.max()
    seen = _last_observations(about, game.layout.size)
    rescaled = seen is not None and (seen.min() < low or seen.max() > high)
    if about.get("_last_original_obs") is not None:
        # It may have scaled the rewards alone. Then the observations' flags are still exactly 1.
        if seen is None or rescaled or not (seen == 1).any():
            raise ValueError(
                "it was trained under VecNormalize, whose statistics are not in the archive; "
                "give it as a module:callable that applies them"
            )
    elif rescaled:
        raise ValueError(f"a wrapper rescaled its observations; {_WRAP}")
