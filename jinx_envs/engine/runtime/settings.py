"""A game's states before the first deal: its settings, and a trial of its rules."""

from typing import Any

import numpy as np

from jinx_envs.engine.game import Game
from jinx_envs.engine.options import check_whole
from jinx_envs.engine.runtime.kernels import START, kernels_for
from jinx_envs.engine.state import configure, new_states

_SPARE = 1 << 16
_PLAIN_SPARE = 1 << 8  # plain rules check their own bounds, and are slow to clear a long mask


def beat_limit(max_cycles: int | None) -> int:
    return 0 if max_cycles is None else check_whole("max_cycles", max_cycles, 1, 1 << 62)


def checked_settings(game: Game[Any], compiled: bool, max_cycles: int | None) -> dict[str, Any]:
    """What `configure` writes into a game's states. Raises if the rules do not fit the game."""
    # No option of the same name may turn these on: a Batch's games have no room for their arrays.
    unused = {"logging": 0, "preset_count": 0}
    settings = {**game.settings(), **unused, "max_beats": beat_limit(max_cycles)}
    # Compiled code would write past a short array in silence, so try once with room to spare.
    trial = new_states(game.state_type, game.burst, 1, compiled)
    configure(trial, settings)
    kernels = kernels_for(game, compiled)
    kernels.play(trial, START, 0, False, np.zeros(game.actions, np.int8))
    mask = np.zeros(game.actions + (_SPARE if compiled else _PLAIN_SPARE), np.int8)
    size = kernels.look(trial, 0, np.zeros(game.layout.size + _SPARE, np.float32), mask)
    if size != game.layout.size or mask[game.actions :].any():
        raise TypeError(
            f"the rules of {game.name} do not fit its description: observe wrote {size} numbers "
            f"for fields of {game.layout.size}, and {game.actions} actions have names"
        )
    return settings


def prepare_states(game: Game[Any], count: int, compiled: bool, max_cycles: int | None) -> Any:
    states = new_states(game.state_type, game.burst, count, compiled)
    configure(states, checked_settings(game, compiled, max_cycles))
    return states
