"""The official board game has no decisions, so its scripted agent rolls like any other."""

from jinx_envs.engine.runtime.policy import Agent, uniform
from jinx_envs.games.dice import Dice


def make(game: Dice) -> Agent:
    return uniform
