"""Games a second in `evaluate`, for each kind of network beside the plain one."""

import time
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any

from jinx_agents.neural import policy_of
from jinx_benchmarks.matches import evaluate
from jinx_benchmarks.speed.isolation import isolated
from jinx_benchmarks.speed.results import (
    checked_batch,
    checked_games,
    checked_repeats,
    result,
    spread,
)
from jinx_benchmarks.speed.training import baseline
from jinx_envs import make_game
from jinx_training.native.config import NativeConfig
from jinx_training.native.plan import make_plan

MEMORY = 64
KINDS: dict[str, dict[str, Any]] = {
    "dense": {},
    "dense, with memory": {"memory": MEMORY},
    "seats": {"network": "seats"},
    "seats, with memory": {"network": "seats", "memory": MEMORY},
}


def race(
    name: str, options: dict[str, Any], games: int, seed: int, repeats: int
) -> list[dict[str, Any]]:
    """Each network is untrained and holds every seat, so that all play games of one length."""
    from jinx_training.native.learner import Learner

    game, hidden, agents = make_game(name, **options), baseline(name).hidden, {}
    for kind, settings in KINDS.items():
        config = NativeConfig(games=1, hidden=hidden, seed=seed, **settings)
        agents[kind] = agent = policy_of(game, Learner(make_plan(game, config)).weights())
        evaluate(game, agent, agent, 1, seed)  # loads its code
    rates: dict[str, list[float]] = {kind: [] for kind in KINDS}
    for _ in range(repeats):
        for kind, agent in agents.items():
            start = time.process_time()
            evaluate(game, agent, agent, games, seed)
            rates[kind].append(games / max(time.process_time() - start, 1e-9))
    return [
        {
            "game": name,
            "network": kind,
            "games_per_second": spread(own),
            "ratio": spread(
                [ours / plain for ours, plain in zip(own, rates["dense"], strict=True)]
            ),
        }
        for kind, own in rates.items()
    ]


def measure_networks(
    names: Sequence[str] = (),
    options: Mapping[str, Any] | None = None,
    *,
    games: int = 1024,
    seed: int = 0,
    repeats: int = 5,
) -> dict[str, Any]:
    """By CPU time on one core, at the hidden sizes of each game's baseline."""
    options = dict(options or {})
    names = checked_games(names, options)
    settings = checked_batch(options, games, seed) | checked_repeats(repeats)
    import_module("jinx_training.native.learner")  # a missing extra is named here, not in a child
    rows = [row for name in names for row in isolated(race, name=name, **settings)]
    return result("networks", settings, rows=rows)
