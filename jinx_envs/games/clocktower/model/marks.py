"""A mark that the rules leave for the soak, which is no part of the game."""

from jinx_envs.engine import rule
from jinx_envs.games.clocktower.model.state import State


@rule
def jinxed(s: State, jinx: int) -> None:
    """Mark that a jinx has taken effect. This does nothing in play, and the soak counts it."""
