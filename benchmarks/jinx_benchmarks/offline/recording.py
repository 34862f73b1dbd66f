"""Agents' play, as a dataset."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import minari

import jinx_agents
from jinx_benchmarks.matches import agent_label
from jinx_benchmarks.offline.episodes import Source
from jinx_benchmarks.offline.storage import write_dataset
from jinx_benchmarks.playing import alternating, play_games
from jinx_envs import Game, make_game
from jinx_envs.engine.options import check_seed, check_whole
from jinx_envs.engine.runtime.batch import game_seeds

MAX_GAMES = 1_000_000
CHUNK = 256


def record_agents(
    game: str | Game[Any],
    agents: Sequence[Any],
    dataset_id: str,
    games: int = 1000,
    seed: int = 0,
    *,
    layout: str = "dict",
    **options: Any,
) -> minari.MinariDataset:
    """Play and store games. The agents alternate round the table, and shift a seat each game."""
    rules = make_game(game, **options)
    games, seed = check_whole("games", games, 1, MAX_GAMES), check_seed(seed)
    if isinstance(agents, str) or not agents:
        raise ValueError(f"agents must be a list of at least one agent, not {agents!r}")
    players = [jinx_agents.load(rules, agent) for agent in agents]
    labels = [agent_label(agent) for agent in agents]

    def play() -> Iterator[Source]:
        for first in range(0, games, CHUNK):
            seeds = game_seeds(seed, min(CHUNK, games - first), first)
            seating = partial(alternating, first, len(players))
            played = play_games(rules, players, seeds, seating, range(len(seeds)))
            for row, numbers in enumerate(played.agents.tolist()):
                notes = {
                    seat: {"agent": labels[number], "replaced": int(played.replaced[row, seat])}
                    for seat, number in enumerate(numbers)
                }
                yield played.records[row], notes

    return write_dataset(play(), dataset_id, layout=layout, algorithm_name=", ".join(labels))
