"""A trained network on disk: one safetensors file, with a JSON description in its metadata."""

import hashlib
import json
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from jinx_envs import Game
from jinx_envs.engine import Floats
from jinx_envs.engine.files import PathLike, check_stamp, read_bytes, stamp, write_atomically
from jinx_envs.engine.options import is_whole

FORMAT_VERSION = 1
MAX_BYTES = 256 << 20
_KEY = "jinx"  # a single key, since safetensors writes several in no fixed order

_DESCRIPTION: dict[str, Any] = {
    "game": str,
    "rules_version": int,
    "options": dict,
    "config": dict,
    "seed": int | None,
    "commit": str | None,
}

Layer = tuple[Floats, Floats]
"""A weight matrix of shape (outputs, inputs), and its bias."""


@dataclass(frozen=True, eq=False)
class Weights:
    """Dense layers with tanh between them, from an observation to a logit for each action."""

    layers: tuple[Layer, ...] = field(repr=False)
    game: str
    rules_version: int
    options: dict[str, Any]
    config: dict[str, Any] = field(default_factory=dict)
    seed: int | None = None
    commit: str | None = None

    def __post_init__(self) -> None:
        if not self.layers:
            raise ValueError("the network has no layers")
        inputs = None
        for number, (weight, bias) in enumerate(self.layers):
            dense = weight.ndim == 2 and bias.shape == weight.shape[:1]
            if not dense or inputs not in (None, weight.shape[1]):
                raise ValueError(f"layer {number} has shapes {weight.shape} and {bias.shape}")
            if not all(a.dtype == np.float32 and np.isfinite(a).all() for a in (weight, bias)):
                raise ValueError(f"layer {number} must hold finite float32 numbers")
            inputs = len(bias)

    @property
    def sizes(self) -> list[int]:
        """The widths of the observation, each hidden layer and the actions."""
        return [self.layers[0][0].shape[1], *(len(bias) for _, bias in self.layers)]

    @property
    def architecture(self) -> dict[str, Any]:
        return {"kind": "mlp", "activation": "tanh", "sizes": self.sizes}

    def save(self, path: PathLike) -> None:
        tensors = {
            name: np.ascontiguousarray(array)
            for number, layer in enumerate(self.layers)
            for name, array in zip(_names(number), layer, strict=True)
        }
        about = {key: getattr(self, key) for key in (*_DESCRIPTION, "architecture")}
        about = stamp("weights", FORMAT_VERSION, about)
        about["checksum"] = checksum(about, tensors)
        data = safetensors.numpy.save(tensors, metadata={_KEY: json.dumps(about)})
        if len(data) > MAX_BYTES:
            raise ValueError(f"these weights are larger than the limit of {MAX_BYTES >> 20} MiB")
        write_atomically(path, data)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        data = read_bytes(path, MAX_BYTES)
        try:
            return cls._decode(data)
        except ValueError as error:
            raise ValueError(f"cannot use the weights {path}: {error}") from error

    @classmethod
    def _decode(cls, data: bytes) -> Self:
        about, tensors = unpack(data)
        check_stamp(about, "weights", FORMAT_VERSION)
        if about.pop("checksum", None) != checksum(about, tensors):
            raise ValueError("the file is damaged: its contents do not match its checksum")
        for key, kind in _DESCRIPTION.items():
            if key not in about or not isinstance(about[key], kind):
                raise ValueError(f"its {key!r} is missing or of the wrong type")
        names = [_names(number) for number in range(len(tensors) // 2)]
        if set(tensors) != {name for pair in names for name in pair}:
            raise ValueError("its tensors are not a weight and a bias for each layer")
        layers = tuple((tensors[weight], tensors[bias]) for weight, bias in names)
        weights = cls(layers, **{key: about[key] for key in _DESCRIPTION})
        if about.get("architecture") != weights.architecture:
            raise ValueError(f"this release cannot run {about.get('architecture')!r:.120}")
        return weights

    def misfit(self, game: Game[Any]) -> str:
        """Why these weights cannot play `game`, or "" if they can."""
        if self.game != game.name:
            return f"they were trained on {self.game}, not {game.name}"
        if self.rules_version != game.version:
            return f"they were trained on version {self.rules_version}, not {game.version}"
        try:  # an option that is newer than the file takes its default
            trained = type(game)(**self.options).options.as_dict()
        except ValueError as error:
            return f"their options are not valid here ({error})"
        changes = [
            f"{_setting(name, trained[name])}, not {_setting(name, value)}"
            for name, value in game.options.as_dict().items()
            if trained[name] != value
        ]
        if changes:
            return f"they were trained with {'; '.join(changes)}"
        if (self.sizes[0], self.sizes[-1]) != (game.layout.size, game.actions):
            return (
                f"they map {self.sizes[0]} inputs to {self.sizes[-1]} actions, "
                f"not {game.layout.size} to {game.actions}"
            )
        return ""


def train_command(game: Game[Any]) -> str:
    """The shell command that trains weights for this game with these options."""
    options = game.options.as_dict()
    words = ["jinx", "train", game.name]
    for name in _needed(game, options):
        words += ["--set", _setting(name, options[name])]
    return shlex.join(words)


def _needed(game: Game[Any], options: dict[str, Any]) -> list[str]:
    """The options that cannot be left out. Each is tried, since a default may depend on others."""
    kept = dict(options)
    for name in reversed(options):
        rest = {key: value for key, value in kept.items() if key != name}
        try:
            if type(game)(**rest).options.as_dict() == options:
                kept = rest
        except ValueError:
            continue
    return list(kept)


def _setting(name: str, value: Any) -> str:
    plain = isinstance(value, str) or is_whole(value)
    return f"{name}={value if plain else json.dumps(value, separators=(',', ':'))}"


def _names(layer: int) -> tuple[str, str]:
    return f"layers.{layer}.weight", f"layers.{layer}.bias"


def checksum(about: Mapping[str, Any], tensors: Mapping[str, Floats]) -> str:
    digest = hashlib.sha256(json.dumps(about, sort_keys=True).encode())
    for name, array in sorted(tensors.items()):
        digest.update(f"{name} {array.dtype.name} {list(array.shape)}".encode())
        digest.update(array.astype(array.dtype.newbyteorder("<")).tobytes())
    return f"sha256:{digest.hexdigest()}"


def unpack(data: bytes) -> tuple[Any, dict[str, Floats]]:
    if data.startswith(b"version https://git-lfs"):
        raise ValueError("the file is a Git LFS pointer; run `git lfs pull`")
    if data.startswith(b"PK\x03\x04"):
        raise ValueError("the file is a zip archive; Jinx reads only safetensors, never pickles")
    try:
        tensors = safetensors.numpy.load(data)
        # The library offers metadata only from a path, and the file could change between reads.
        header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
        return json.loads((header.get("__metadata__") or {}).get(_KEY, "null")), tensors
    except (SafetensorError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise ValueError(f"the file is damaged, or is not safetensors ({error})") from error
