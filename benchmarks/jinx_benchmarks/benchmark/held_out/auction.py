"""The benchmark's strangers at the auction. Each has a habit that no practice style has."""

from jinx_agents.strangers import auction
from jinx_agents.strangers.styles import Styles
from jinx_envs.engine.policy import StatefulPolicy
from jinx_envs.games.auction import Auction

STYLES: Styles = {
    "sniper": {"haste": (-1, -0.6), "taste": (1, 2), "duck": (0, 0.25)},
    "scavenger": {"probe": (0.4, 0.8), "eagerness": (0.4, 0.8), "dodge": (0.7, 1)},
    "blocker": {"block": (0.5, 1), "eagerness": (1.5, 2), "duck": (0, 0.1), "rest": (0.5, 1)},
    "lowballer": {"duck": (0.35, 0.5), "taste": (1.2, 2.5), "rest": (-3, -1)},
    "steady": {"eagerness": (3, 5), "stake": (0.3, 0.45), "duck": 0, "teamwork": (0, 0.4)},
    "purist": {"taste": (4, 8), "eagerness": (0.6, 1), "duck": (0.25, 0.4), "scatter": 0},
}


def make(game: Auction) -> StatefulPolicy:
    return auction.make(game, STYLES)
