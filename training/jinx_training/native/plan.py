"""A config checked against a game, with its agents and files loaded. It needs no torch."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

import jinx_agents
from jinx_agents.neural import NeuralPolicy
from jinx_agents.weights import Layer, Weights
from jinx_envs import Game
from jinx_envs.engine.runtime.memory import batch_bytes, check_memory
from jinx_envs.engine.runtime.policy import BatchedPolicy, Policy
from jinx_envs.engine.runtime.stateful import is_stateful
from jinx_training.config import SELF
from jinx_training.native.config import NativeConfig
from jinx_training.opponents import load_opponent


@dataclass(frozen=True)
class Plan:
    game: Game[Any]
    config: NativeConfig
    self_play: bool
    others: list[BatchedPolicy]
    """The sparring partners, or else the one opponent."""
    anchor: Policy | None
    start: tuple[Layer, ...] | None


def make_plan(game: Game[Any], config: NativeConfig, opponents: Any = SELF) -> Plan:
    """Raises `ValueError` for anything that would stop the run later."""
    self_play = isinstance(opponents, str | os.PathLike) and opponents == SELF
    if not self_play and (config.sparring or config.past_share):
        raise ValueError(f"sparring and past_share are for self-play; set the opponents to {SELF}")
    if config.team is not None:
        if config.team not in game.teams:
            known = f"use {' or '.join(game.teams)}" if game.teams else "it has no teams"
            raise ValueError(f"{game.name} has no team {config.team!r:.80}; {known}")
        if self_play and not config.sparring:
            raise ValueError("one team needs somebody to play against: an opponent, or sparring")
    others = [load_opponent(game, each) for each in (config.sparring if self_play else [opponents])]
    anchor = load_opponent(game, config.anchor) if config.anchor else None
    if is_stateful(anchor):
        raise ValueError(f"an anchor must be a policy with no state, which {config.anchor} is not")
    start = None
    if config.init is not None:
        weights = _first_weights(game, config.init)
        start, config = weights.layers, replace(config, hidden=tuple(weights.sizes[1:-1]))
    what = f"training on {config.games:,} games with a horizon of {config.horizon:,}"
    check_memory(run_bytes(game, config), what)
    return Plan(game, config, self_play, others, cast(Policy | None, anchor), start)


def critic_inputs(game: Game[Any]) -> int:
    """The seat's observation, the hidden state, and which seat it is."""
    return game.layout.size + game.hidden_layout.size + game.players


def run_bytes(game: Game[Any], config: NativeConfig) -> int:
    """The games, the rollout, and each copy of the parameters."""
    size, width = game.layout.size, max(config.hidden)
    row = 4 * size + game.actions + 64 + 4 * critic_inputs(game) * config.critic
    rows = config.games * (config.horizon + 1 + game.players)
    weights = width * (size + game.actions + sum(config.hidden)) * (1 + config.critic)
    copies = 8 + config.threads + (config.pool if config.past_share else 0)
    return batch_bytes(game, config.games) + rows * row + 4 * weights * copies


def _first_weights(game: Game[Any], name: str) -> Weights:
    """A file may come from other options with the same shapes, which allows a curriculum."""
    if name in jinx_agents.agent_names(game.name) and not Path(name).is_file():
        policy = jinx_agents.load(game, name)
        if not isinstance(policy, NeuralPolicy):
            raise ValueError(f"cannot start from {name}, which is not a network")
        return policy.weights
    weights = Weights.load(name)
    ends = weights.sizes[0], weights.sizes[-1]
    if weights.game != game.name or ends != (game.layout.size, game.actions):
        raise ValueError(f"cannot start from the weights {name}: {weights.misfit(game)}")
    return weights
