"""The Jinx board game, and its house variant with decisions."""

from jinx_envs.games.dice.game import Dice, DiceChoice

__all__ = ["Dice", "DiceChoice"]
