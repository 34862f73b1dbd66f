"""The kinds of agent, for those who write one."""

from jinx_envs.engine.runtime.policy import Agent, MemoryAgent, Policy
from jinx_envs.engine.runtime.stateful import Decisions, StatefulPolicy

__all__ = ["Agent", "Decisions", "MemoryAgent", "Policy", "StatefulPolicy"]
