"""A config checked against a game, with its agents and files loaded. It needs no torch."""

import os
from collections import Counter
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from pathlib import Path
from typing import Any, cast

import jinx_agents
from jinx_agents.advisers import adviser_of
from jinx_agents.compatibility import needed_options
from jinx_agents.networks.design import ADVISED, DENSE, SEATS
from jinx_agents.networks.network import Network
from jinx_agents.weights import Weights
from jinx_envs import Game
from jinx_envs.engine.runtime.memory import batch_bytes, check_memory
from jinx_envs.engine.runtime.policy import BatchedPolicy, Policy
from jinx_envs.engine.runtime.stateful import is_stateful
from jinx_training.config import SELF
from jinx_training.native.config import NativeConfig
from jinx_training.opponents import load_opponent

MAX_TABLES = 256


@dataclass(frozen=True)
class Plan:
    """What a run does at one table, that is, with one set of options."""

    game: Game[Any]
    config: NativeConfig
    self_play: bool
    others: list[BatchedPolicy]
    """The sparring partners, or else the one opponent."""
    anchor: Policy | None
    start: Weights | None
    games: int


def make_plans(game: Game[Any], config: NativeConfig, opponents: Any = SELF) -> list[Plan]:
    """A plan for each combination of `config.vary`. One listed twice gets twice the games."""
    if not config.vary:
        return [make_plan(game, config, opponents)]
    count = prod(map(len, config.vary.values()))
    if count > min(MAX_TABLES, config.games):
        raise ValueError(f"vary makes {count:,} tables; the limits are games, and {MAX_TABLES}")
    if fixed := [name for name in config.vary if name not in game.universal.free]:
        raise ValueError(f"only {', '.join(game.universal.free)} can vary, not {fixed[0]!r:.80}")
    given = needed_options(game)
    tables = [
        type(game)(**given | dict(zip(config.vary, values, strict=True)))
        for values in product(*config.vary.values())
    ]
    shares, plans = Counter(table.options for table in tables), []
    for options, table in {table.options: table for table in tables}.items():
        plan = make_plan(table, config, opponents)
        plans.append(replace(plan, games=config.games * shares[options] // count))
    design = plans[0].config.design
    if design and any(
        Network(design, p.game).shapes != Network(design, game).shapes for p in plans
    ):
        raise ValueError("these tables need networks of different shapes, so cannot share one")
    return plans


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
        start = _first_weights(game, config.init)
        config = _shaped_as(start, config)
    if config.vary and config.network == DENSE:
        raise ValueError(f"the dense network plays one table; set network to {SEATS} or {ADVISED}")
    if config.network == ADVISED and set(config.vary) - {"players"}:
        raise ValueError("for the advised network, only players can vary")
    what = f"training on {config.games:,} games with a horizon of {config.horizon:,}"
    check_memory(run_bytes(game, config), what)
    return Plan(game, config, self_play, others, cast(Policy | None, anchor), start, config.games)


def row_widths(game: Game[Any], config: NativeConfig) -> tuple[int, int]:
    """How many numbers the network reads for a decision, and how many of the truth are kept."""
    if config.network == ADVISED:
        return adviser_of(game).layout.size, game.players * len(game.suspicions)
    return game.layout.size, critic_inputs(game) * config.critic


def critic_inputs(game: Game[Any]) -> int:
    """The seat's observation, the hidden state, and which seat it is."""
    return game.layout.size + game.hidden_layout.size + game.players


def run_bytes(game: Game[Any], config: NativeConfig) -> int:
    """The games, the rollout, and each copy of the parameters."""
    (size, truths), width = row_widths(game, config), max(config.hidden)
    row = 4 * size + game.actions + 96 + 4 * (truths + config.memory)
    rows = config.games * (config.horizon + 1 + game.players)
    weights = width * (size + game.actions + sum(config.hidden)) * (1 + config.critic)
    if design := config.design:
        weights += sum(map(prod, Network(design, game).shapes.values()))
        traced = sum(design.hidden) + 4 * design.memory + game.actions + size
        traced += 4 * len(design.hidden) * game.players * design.seat_width
        row += 16 * traced // config.minibatches  # what autograd keeps of a minibatch
    copies = 8 + config.threads + (config.pool if config.past_share else 0)
    return batch_bytes(game, config.games) + rows * row + 4 * weights * copies


def _first_weights(game: Game[Any], name: str) -> Weights:
    """A file may come from other options with the same shapes, which allows a curriculum."""
    if name in jinx_agents.agent_names(game.name) and not Path(name).is_file():
        shipped = getattr(jinx_agents.load(game, name), "weights", None)
        if not isinstance(shipped, Weights):
            raise ValueError(f"cannot start from {name}, which is not a network")
        return shipped
    weights = Weights.load(name)
    if weights.game != game.name or weights.wrong_shape(game):
        raise ValueError(f"cannot start from the weights {name}: {weights.misfit(game)}")
    return weights


def _shaped_as(weights: Weights, config: NativeConfig) -> NativeConfig:
    if (design := weights.design) is None:
        if config.memory:
            raise ValueError(f"memory cannot be added to the plain dense layers of {config.init}")
        return replace(config, network="dense", hidden=tuple(weights.sizes[1:-1]))
    widths: dict[str, Any] = {
        "seat_width": design.seat_width or config.seat_width,
        "hidden": design.hidden,
    }
    shape: dict[str, Any] = {"network": design.kind, "memory": design.memory or config.memory}
    return replace(config, **widths | shape)
