"""What the built-in policies share."""

from abc import ABC, abstractmethod
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from jinx_envs import Game
from jinx_envs.engine import Floats, Mask

GameT = TypeVar("GameT", bound=Game[Any])


class WeighingPolicy(ABC, Generic[GameT]):
    """A policy that weighs the actions. Where it weighs no legal one, it plays uniformly."""

    def __init__(self, game: GameT) -> None:
        self.game = game

    @abstractmethod
    def weigh(self, observation: Floats, mask: Mask) -> NDArray[Any]:
        """A weight of 0 or more for each action of each row."""

    def checked(self, observation: Any, action_mask: Any) -> tuple[Floats, Mask]:
        observation = np.ascontiguousarray(observation, np.float32)
        mask = np.ascontiguousarray(action_mask, np.int8)
        size, actions = self.game.layout.size, self.game.actions
        if observation.shape[-1:] != (size,) or mask.shape != (*observation.shape[:-1], actions):
            raise ValueError(
                f"this {self.game.name} policy takes observations of {size} numbers and masks of "
                f"{actions}, not the shapes {observation.shape} and {mask.shape}; "
                "load it with the env's options"
            )
        return observation, mask

    def __call__(self, observation: Any, action_mask: Any) -> Floats:
        observation, mask = self.checked(observation, action_mask)
        size, rows = self.game.layout.size, mask.reshape(-1, self.game.actions)
        weights = np.multiply(
            self.weigh(observation.reshape(-1, size), rows), rows, dtype=np.float32
        )
        idle = ~weights.any(axis=1)
        weights[idle] = rows[idle]
        weights /= weights.sum(axis=1, keepdims=True)
        return weights.reshape(mask.shape)
