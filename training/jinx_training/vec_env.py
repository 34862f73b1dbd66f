"""The public path of `jinx_training.sb3.vec_env`."""

from jinx_training.sb3.vec_env import JinxVecEnv

__all__ = ["JinxVecEnv"]
