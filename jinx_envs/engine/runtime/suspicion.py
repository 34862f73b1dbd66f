"""How an agent reports whom it suspects.

Any agent may have a method `suspect`, which takes what its way of deciding takes:

- a policy: `suspect(observation, action_mask)`
- a stateful policy: `suspect(state, decisions)`, where `state` is a copy
- an agent with memory: `suspect(view)`

It is called just before a decision, and must not change what the agent goes on to do. It returns a
chance for each seat, under any of the names in `game.suspicions`; or None, for no answer. Given a
view, seats have their real numbers. Given a batch, each row runs clockwise from its own seat, as
an observation does.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jinx_envs.engine.game import Game
from jinx_envs.engine.runtime.sampling import PolicyError

Suspicions = dict[str, NDArray[np.float64]]
_ROUNDING = 1e-4


def can_suspect(agent: object) -> bool:
    return callable(getattr(agent, "suspect", None))


def check_suspicions(game: Game[Any], answer: Any, *rows: int) -> Suspicions:
    """An answer with all of the game's questions. Those that it left out are NaN."""
    shape, answer = (*rows, game.players), {} if answer is None else answer
    if not isinstance(answer, Mapping) or not set(answer) <= set(game.suspicions):
        raise PolicyError(
            f"suspect must return None, or a dict of chances under {' or '.join(game.suspicions)}, "
            f"not {answer!r:.80}"
        )
    found = {name: np.full(shape, np.nan) for name in game.suspicions}
    for name, given in answer.items():
        try:
            chances = np.asarray(given, np.float64)
        except (TypeError, ValueError):
            raise PolicyError(f"suspect gave no numbers for {name!r}: {given!r:.80}") from None
        if chances.shape != shape:
            raise PolicyError(f"suspect gave {name!r} the shape {chances.shape}, not {shape}")
        if not (abs(chances - 0.5) <= 0.5 + _ROUNDING).all():
            raise PolicyError(f"suspect gave {name!r} a chance that is not from 0 to 1")
        found[name] = chances.clip(0, 1)
    return found
