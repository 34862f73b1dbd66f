"""One agent's spaces: the base game's, with room for the moves."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from jinx_envs.engine import Mask

Sight = tuple[Any, dict[str, Any]]  # an observation and an info from the base game


class Seat:
    """Discrete base actions keep their places, and the moves follow them.

    Any other action is a pair, (move, base action), of which each stage reads its own half.
    """

    def __init__(self, observations: Any, actions: Any, moves: int) -> None:
        self._nested = isinstance(observations, spaces.Dict) and set(observations.keys()) == {
            "observation",
            "action_mask",
        }
        self._seen = observations["observation"] if self._nested else observations
        flat = spaces.flatten_space(self._seen)
        if not isinstance(flat, spaces.Box):
            raise ValueError(f"with_jinx needs observations of a fixed size, not {self._seen}")
        self.moves, self.discrete = moves, isinstance(actions, spaces.Discrete)
        self.first_move = int(actions.n) if self.discrete else 0
        self.start = int(actions.start) if self.discrete else 0
        low = np.concatenate([np.zeros(1 + moves), flat.low]).astype(np.float32)
        high = np.concatenate([np.ones(1 + moves), flat.high]).astype(np.float32)
        self._blank = np.clip(np.zeros_like(low), low, high)
        parts: dict[str, Any] = {"observation": spaces.Box(low, high, dtype=np.float32)}
        self.action_space: spaces.Space[Any] = spaces.Tuple([spaces.Discrete(moves), actions])
        if self.discrete:
            self.action_space = spaces.Discrete(self.first_move + moves)
            parts["action_mask"] = spaces.Box(0, 1, (self.first_move + moves,), np.int8)
        self.observation_space = spaces.Dict(parts)

    def mask(self, moving: bool, sight: Sight | None) -> Mask:
        """`sight` is None for an agent that is not in the base game now."""
        mask = np.zeros(self.first_move + self.moves, np.int8)
        if moving:
            mask[self.first_move :] = 1
        elif sight is not None:
            given = (
                holder[key]
                for holder in sight
                for key in ("action_mask", "mask")
                if isinstance(holder, Mapping) and holder.get(key) is not None
            )
            mask[: self.first_move] = next(given, 1)
        if not mask.any():
            mask[self.first_move] = 1
        return mask

    def observe(self, move: int | None, sight: Sight | None, playing: bool) -> dict[str, Any]:
        numbers = self._blank.copy()
        numbers[0 if move is None else 1 + move] = 1
        if sight is not None and sight[0] is not None:
            seen = sight[0]["observation"] if self._nested else sight[0]
            numbers[1 + self.moves :] = np.asarray(spaces.flatten(self._seen, seen))
        if not self.discrete:
            return {"observation": numbers}
        mask = self.mask(move is None, sight if playing else None)
        return {"observation": numbers, "action_mask": mask}
