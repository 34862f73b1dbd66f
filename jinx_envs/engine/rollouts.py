"""The public path of `runtime.rollouts`."""

from jinx_envs.engine.runtime.rollouts import Rollouts, rollouts

__all__ = ["Rollouts", "rollouts"]
