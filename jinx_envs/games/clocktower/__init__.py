"""Blood on the Clocktower with the Djinn's auction: an unofficial research implementation."""

from jinx_envs.games.clocktower.game import Clocktower

__all__ = ["Clocktower"]
