"""Clocktower's actions and observations by name, for the parts of the benchmark that need them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from jinx_envs import Game
from jinx_envs.engine import Floats
from jinx_envs.engine.runtime.sampling import Indices

NIGHT, TALK = 0, 1  # places in the field `phase`


class Moves:
    """`moves["nominate"]` is that verb's actions, which run clockwise where they name seats."""

    def __init__(self, game: Game[Any]) -> None:
        self.names = game.named_actions(0)
        self._verbs = np.array([name.split()[0] for name in self.names])
        self._blocks: dict[str, Indices] = {}

    def __getitem__(self, verb: str) -> Indices:
        if verb not in self._blocks:
            self._blocks[verb] = np.flatnonzero(self._verbs == verb)
        return self._blocks[verb]

    def number(self, name: str) -> int | None:
        return self.names.index(name) if name in self.names else None


def whole(sixteenths: Floats) -> NDArray[np.int64]:
    return np.rint(16 * sixteenths).astype(np.int64)
