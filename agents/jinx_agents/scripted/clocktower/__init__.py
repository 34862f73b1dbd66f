"""Clocktower's scripted agent: it weighs the worlds that fit its view, and lies when evil."""

from jinx_agents.scripted.clocktower.policy import Scripted

make = Scripted

__all__ = ["Scripted", "make"]
