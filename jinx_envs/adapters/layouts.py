"""The shapes that different libraries want an observation in."""

from typing import Any

import numpy as np
from gymnasium import spaces

from jinx_envs.engine.options import check_choice
from jinx_envs.engine.state import Floats, Mask

_KEYS = {
    "dict": ("observation", "action_mask"),
    "flat": None,
    "rllib": ("observations", "action_mask"),
    "tianshou": ("obs", "mask"),
}


class Packer:
    """Packs an observation and its mask, or a batch of them, as `layout` says."""

    def __init__(self, layout: str) -> None:
        check_choice("layout", layout, tuple(_KEYS))
        self.keys = _KEYS[layout]
        self.flat, self.usual = layout == "flat", layout == "dict"
        # RLlib's masking module takes the logarithm of the mask, so it must be floating point.
        self._mask_type = np.float32 if layout == "rllib" else np.int8

    def space(self, low: Floats, high: Floats, actions: int) -> spaces.Space[Any]:
        box = spaces.Box(low, high, dtype=np.float32)
        if self.keys is None:
            return box
        mask = spaces.Box(0, 1, (actions,), self._mask_type)
        return spaces.Dict({self.keys[0]: box, self.keys[1]: mask})

    def pack(self, observation: Floats, mask: Mask) -> Any:
        keys = self.keys
        if keys is None:
            return observation
        if self._mask_type is np.int8:
            return {keys[0]: observation, keys[1]: mask}
        return {keys[0]: observation, keys[1]: mask.astype(np.float32)}
