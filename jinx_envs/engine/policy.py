"""The kinds of agent, for those who write one."""

from jinx_envs.engine.runtime.heard import Heard
from jinx_envs.engine.runtime.policy import Actor, Agent, MemoryAgent, Policy
from jinx_envs.engine.runtime.stateful import Decisions, StatefulPolicy

__all__ = ["Actor", "Agent", "Decisions", "Heard", "MemoryAgent", "Policy", "StatefulPolicy"]
