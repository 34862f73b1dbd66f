"""The public path of `runtime.rollouts`."""

from jinx_envs.engine.runtime.rollouts import rollouts
from jinx_envs.engine.worlds.result import Rollouts

__all__ = ["Rollouts", "rollouts"]
