"""Agents for the Jinx games. None of them needs torch."""

from jinx_agents.loading import agent_names, load

__all__ = ["agent_names", "load"]
