"""The benchmark's strangers in Clocktower. Each has habits beyond every practice style's range."""

from jinx_agents.strangers import clocktower
from jinx_agents.strangers.styles import Styles
from jinx_envs.engine.policy import StatefulPolicy
from jinx_envs.games.clocktower import Clocktower

STYLES: Styles = {
    "prosecutor": {"chatter": 1, "vouching": 0, "leniency": (0.3, 0.45), "wariness": (3.5, 6)},
    "juror": {"leniency": (0.75, 0.9), "caution": (0.7, 0.9), "heed": (3.2, 4), "ghost": 3},
    "sleeper": {"bluffing": (0.25, 0.4), "candour": (2.2, 3.5), "chatter": (0.1, 0.3)},
    "broker": {"promising": (0.5, 1), "zeal": (1.3, 1.8), "whispering": (0.1, 0.3)},
    "sceptic": {"faith": (0.8, 0.9), "wariness": (0.3, 1), "bussing": 0.7, "reserve": 0},
    "maverick": {
        "conformity": (0, 0.1),
        "whim": (0.35, 0.6),
        "starpass": (0.7, 0.95),
        "caution": (0.2, 0.5),
        "trigger": (0, 0.2),
    },
    "diplomat": {
        "vouching": (0.6, 0.9),
        "conformity": (2.2, 3),
        "reserve": (0.5, 1.8),
        "framing": 0,
    },
}


def make(game: Clocktower) -> StatefulPolicy:
    return clocktower.make(game, STYLES)
