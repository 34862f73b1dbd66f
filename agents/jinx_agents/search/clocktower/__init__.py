"""Clocktower's `search`."""

from jinx_agents.search.clocktower.agent import Search

make = Search

__all__ = ["Search", "make"]
