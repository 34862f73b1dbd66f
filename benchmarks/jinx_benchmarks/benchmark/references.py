"""The rows that give a score its scale."""

from typing import Any, NamedTuple

from jinx_agents import agent_names, load
from jinx_benchmarks.benchmark.clocktower.passwords import passwords
from jinx_benchmarks.benchmark.protocol import Protocol
from jinx_benchmarks.benchmark.silent import Silent
from jinx_envs import Game

ORACLE = "oracle"
DESCRIPTIONS = {
    "random": "plays any legal action",
    "silent": "passes, votes no and bids 0 wherever it can",
    "password": "claims the Baron, hunts whoever does not, and reads no clue",
    "scripted": "follows the rules of thumb that come with the game",
    "ppo": "is the network that comes with the game",
    ORACLE: "cheats: it is told the truth, which no agent can be",
}


class References(NamedTuple):
    agents: dict[str, Any]
    """Names or policies. The oracle is no agent, and is not among them."""
    oracle: bool
    left_out: dict[str, str]
    """Why each of the others does not apply."""


def references(protocol: Protocol) -> References:
    game = protocol.game
    agents: dict[str, Any] = {"random": "random"}
    left_out = {}
    if (silent := Silent(game)).quiet.any():
        agents["silent"] = silent
    else:
        left_out["silent"] = "no seat can pass in this game"
    if protocol.generated:
        left_out["password"] = "few scripts have the Baron"
    elif game.name == "clocktower" and (password := passwords(game).get("claim")):
        agents["password"] = password
    else:
        left_out["password"] = "nobody talks in this game"
    for name in ("scripted", "ppo"):
        if reason := unavailable(game, name):
            left_out[name] = reason
        else:
            agents[name] = name
    if protocol.oracle() is None:
        left_out[ORACLE] = "this game hides nothing for it to be told"
    return References(agents, ORACLE not in left_out, left_out)


def unavailable(game: Game[Any], name: str) -> str:
    """Why one of the shipped agents cannot play, or ""."""
    if name not in agent_names(game.name):
        return "this game comes with none"
    try:
        load(game, name)
    except ValueError:
        return "it was made for other options"
    return ""
