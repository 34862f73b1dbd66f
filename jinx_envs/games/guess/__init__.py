"""The Jinx number game."""

from jinx_envs.games.guess.game import Guess

__all__ = ["Guess"]
