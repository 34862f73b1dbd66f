"""A trained network on disk: one safetensors file, with a JSON description in its metadata."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from jinx_agents.compatibility import command, mismatch
from jinx_agents.networks.design import Design
from jinx_agents.networks.network import Network
from jinx_agents.tensor_files import Tensors, decode, encode
from jinx_envs import Game
from jinx_envs.engine import Floats
from jinx_envs.engine.files import PathLike, read_bytes, write_atomically

FORMAT_VERSION = 1
MAX_BYTES = 256 << 20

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
    """Dense layers with tanh between them, from an observation to a logit for each action.

    One of `jinx_agents.networks` has a `design` and named `tensors` in place of `layers`.
    """

    layers: tuple[Layer, ...] = field(repr=False)
    game: str
    rules_version: int
    options: dict[str, Any]
    config: dict[str, Any] = field(default_factory=dict)
    seed: int | None = None
    commit: str | None = None
    design: Design | None = None
    tensors: Tensors = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        for name, array in self.tensors.items():
            if array.dtype != np.float32 or not np.isfinite(array).all():
                raise ValueError(f"{name:.80} must hold finite float32 numbers")
        if not (self.layers or self.design):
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
        """The widths of the observation, each hidden layer and the actions, of `layers`."""
        return [self.layers[0][0].shape[1], *(len(bias) for _, bias in self.layers)]

    @property
    def architecture(self) -> dict[str, Any]:
        if self.design:
            return self.design.as_dict()
        return {"kind": "mlp", "activation": "tanh", "sizes": self.sizes}

    def save(self, path: PathLike) -> None:
        tensors = self.tensors | {
            name: array
            for number, layer in enumerate(self.layers)
            for name, array in zip(_names(number), layer, strict=True)
        }
        about = {key: getattr(self, key) for key in (*_DESCRIPTION, "architecture")}
        data = encode("weights", FORMAT_VERSION, about, tensors)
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
        about, tensors = decode(data, "weights", FORMAT_VERSION, _DESCRIPTION)
        described, architecture = (
            {key: about[key] for key in _DESCRIPTION},
            about.get("architecture"),
        )
        if isinstance(architecture, dict) and architecture.get("kind") != "mlp":
            return cls((), **described, design=Design.read(architecture), tensors=tensors)
        names = [_names(number) for number in range(len(tensors) // 2)]
        if set(tensors) != {name for pair in names for name in pair}:
            raise ValueError("its tensors are not a weight and a bias for each layer")
        layers = tuple((tensors[weight], tensors[bias]) for weight, bias in names)
        weights = cls(layers, **described)
        if architecture != weights.architecture:
            raise ValueError(f"this release cannot run {architecture!r:.120}")
        return weights

    def misfit(self, game: Game[Any]) -> str:
        """Why these weights cannot play `game`, or "" if they can."""
        free = self.design.free(game) if self.design else ()
        cause, by_options = mismatch(game, self.game, self.rules_version, self.options, free)
        if cause:
            return f"they were trained {'with' if by_options else 'on'} {cause}"
        return self.wrong_shape(game)

    def wrong_shape(self, game: Game[Any]) -> str:
        """`misfit`, whatever the options that they were trained with."""
        if self.design:
            found = {name: array.shape for name, array in self.tensors.items()}
            wanted = Network(self.design, game).shapes
            for name in sorted(found.keys() | wanted.keys()):
                if found.get(name) != wanted.get(name):
                    return (
                        f"their {name:.80} has the shape {found.get(name)}, not {wanted.get(name)}"
                    )
        elif (self.sizes[0], self.sizes[-1]) != (game.layout.size, game.actions):
            return (
                f"they map {self.sizes[0]} inputs to {self.sizes[-1]} actions, "
                f"not {game.layout.size} to {game.actions}"
            )
        return ""


def train_command(game: Game[Any]) -> str:
    return command("train", game)


def _names(layer: int) -> tuple[str, str]:
    return f"layers.{layer}.weight", f"layers.{layer}.bias"
