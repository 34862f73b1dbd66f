"""The benchmark's strangers at the number game. Each has a habit that no practice style has."""

from jinx_agents.strangers import guess
from jinx_agents.strangers.styles import Styles
from jinx_envs.engine.policy import StatefulPolicy
from jinx_envs.games.guess import Guess

STYLES: Styles = {
    "flanker": {"split": (0.15, 0.3), "spread": (0.04, 0.12), "escalation": (0.6, 1.2)},
    "outrider": {"split": (0.3, 0.38), "spread": (0.05, 0.15), "shield": (0, 0.15)},
    "rounder": {"round_numbers": (20, 100), "idle": (0.1, 0.3), "chase": (0.2, 0.7)},
    "hedger": {"hedge": (0.6, 0.9), "shield": (0.5, 1), "split": (0.05, 0.15)},
    "bluffer": {"hedge": -0.9, "escalation": (2, 5), "lean": (-0.9, -0.6), "chase": (-0.8, -0.3)},
    "neighbour": {"lean": (0.6, 0.9), "centre": (0.35, 0.65), "spread": (0.02, 0.08)},
    "duellist": {"across": (3, 10), "split": (0.1, 0.25), "grudge": (-0.9, -0.4)},
}


def make(game: Guess) -> StatefulPolicy:
    return guess.make(game, STYLES)
