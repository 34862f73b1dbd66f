"""The benchmark's strangers at the house variant. Each has a habit that no practice style has."""

from jinx_agents.strangers import dice_choice
from jinx_agents.strangers.styles import Styles
from jinx_envs.engine.policy import StatefulPolicy
from jinx_envs.games.dice import DiceChoice

STYLES: Styles = {
    "huddler": {"company": (0.02, 0.06), "threat": (0.01, 0.04)},
    "loner": {"company": (-0.03, -0.01), "threat": (0.12, 0.2), "alarm": (0.3, 0.7)},
    "worrier": {"caution": (0.05, 0.15), "thrift": (0.15, 0.3), "alarm": (0.7, 1)},
    "avenger": {"envy": (1, 3), "spite": (1, 2), "alarm": (0.5, 1)},
    "edger": {"middle": (-0.08, -0.03), "caution": (0.01, 0.04)},
    "bully": {"envy": -1, "piece": (0.1, 0.2), "spite": (2, 4), "company": (0.02, 0.05)},
}


def make(game: DiceChoice) -> StatefulPolicy:
    return dice_choice.make(game, STYLES)
