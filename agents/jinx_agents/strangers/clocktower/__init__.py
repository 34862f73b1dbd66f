"""Clocktower's strangers: they bluff, listen and bid, each in a style of its own."""

from jinx_agents.strangers.clocktower.policy import Strangers
from jinx_agents.strangers.clocktower.styles import PRACTICE, TRAITS

make = Strangers

__all__ = ["PRACTICE", "TRAITS", "Strangers", "make"]
