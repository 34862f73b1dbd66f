"""Checks for environments and games, ours or yours. Each raises on the first broken promise."""

from jinx_envs.testing.envs import check_env
from jinx_envs.testing.parity import check_parity
from jinx_envs.testing.promises import PROMISES, BrokenPromiseError
from jinx_envs.testing.secrecy import Comparisons, check_secrecy

__all__ = [
    "PROMISES",
    "BrokenPromiseError",
    "Comparisons",
    "check_env",
    "check_parity",
    "check_secrecy",
]
