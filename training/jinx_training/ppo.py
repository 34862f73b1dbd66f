"""The public path of `jinx_training.sb3.ppo`."""

from jinx_training.sb3.ppo import make_model, policy_layers, train

__all__ = ["make_model", "policy_layers", "train"]
