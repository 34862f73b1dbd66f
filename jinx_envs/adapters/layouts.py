"""The shapes that different libraries want an observation in."""

from typing import Any

import numpy as np
from gymnasium import spaces

from jinx_envs.engine.game import Game
from jinx_envs.engine.options import check_choice
from jinx_envs.engine.runtime.encodings import ORDINARY, UNIVERSAL, make_encoding
from jinx_envs.engine.state import Floats, Mask

_KEYS = {
    "dict": ("observation", "action_mask"),
    "flat": None,
    "rllib": ("observations", "action_mask"),
    "tianshou": ("obs", "mask"),
}


class Packer:
    """Packs an observation and its mask, or a batch of them, as `layout` and `encoding` say."""

    def __init__(self, game: Game[Any], layout: str, encoding: str = ORDINARY) -> None:
        check_choice("layout", layout, tuple(_KEYS))
        self.keys = _KEYS[layout]
        self.encoding = make_encoding(game, encoding, (ORDINARY, UNIVERSAL))
        self.translates = encoding == UNIVERSAL
        self.flat, self.usual = layout == "flat", layout == "dict" and not self.translates
        # RLlib's masking module takes the logarithm of the mask, so it must be floating point.
        self._mask_type = np.float32 if layout == "rllib" else np.int8

    def space(self) -> spaces.Space[Any]:
        layout, actions = self.encoding.layout, self.encoding.actions
        box = spaces.Box(layout.low, layout.high, dtype=np.float32)
        if self.keys is None:
            return box
        mask = spaces.Box(0, 1, (actions,), self._mask_type)
        return spaces.Dict({self.keys[0]: box, self.keys[1]: mask})

    def pack(self, observation: Floats, mask: Mask) -> Any:
        keys = self.keys
        if self.translates:
            observation, mask = self.encoding.observe(observation), self.encoding.mask(mask)
        if keys is None:
            return observation
        if self._mask_type is np.int8:
            return {keys[0]: observation, keys[1]: mask}
        return {keys[0]: observation, keys[1]: mask.astype(np.float32)}
