"""The forms in which an interface can give observations and masks, and take actions."""

from typing import Any

import numpy as np

from jinx_envs.engine.game import Game
from jinx_envs.engine.options import check_choice

ORDINARY, UNIVERSAL, COMPACT = "ordinary", "universal", "compact"


class Encoding:
    """The game's own. Each method takes one row or many."""

    name = ORDINARY
    dtype: type = np.float32

    def __init__(self, game: Game[Any]) -> None:
        self.game, self.layout, self.actions = game, game.layout, game.actions

    def observe(self, observation: Any) -> Any:
        return observation

    def mask(self, action_mask: Any) -> Any:
        return action_mask

    def shown_actions(self, actions: Any) -> Any:
        """From the game's own numbers."""
        return actions

    def own_actions(self, actions: Any) -> Any:
        """To the game's own numbers. One that this table lacks becomes `wait`."""
        return actions


class _Universal(Encoding):
    name = UNIVERSAL

    def __init__(self, game: Game[Any]) -> None:
        self.game, self.layout, self.actions = game, game.universal.layout, game.universal.actions

    def observe(self, observation: Any) -> Any:
        return self.game.universal.observe(observation)

    def mask(self, action_mask: Any) -> Any:
        return self.game.universal.mask(action_mask)

    def shown_actions(self, actions: Any) -> Any:
        return self.game.universal.places[actions]

    def own_actions(self, actions: Any) -> Any:
        return np.maximum(self.game.universal.own_actions(actions), 0)


class _Compact(Encoding):
    name, dtype = COMPACT, np.uint8

    def __init__(self, game: Game[Any]) -> None:
        super().__init__(game)
        if game.compact_units is None:
            raise ValueError(f"{game.name} has no compact encoding: its numbers do not fit bytes")

    def observe(self, observation: Any) -> Any:
        return np.rint(observation / self.game.compact_units).astype(np.uint8)


def make_encoding(game: Game[Any], name: str, choices: tuple[str, ...]) -> Encoding:
    check_choice("encoding", name, choices)
    return {ORDINARY: Encoding, UNIVERSAL: _Universal, COMPACT: _Compact}[name](game)
