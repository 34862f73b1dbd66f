"""The public path of `wrapper`."""

from jinx_envs.games.guess.wrapper import Outcome, with_jinx

__all__ = ["Outcome", "with_jinx"]
