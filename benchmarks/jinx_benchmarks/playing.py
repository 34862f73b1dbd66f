"""Plays given deals to their end, with any agents in the seats."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jinx_envs import Batch, Game, Table
from jinx_envs.engine.policy import Agent, choose, choose_many, has_memory, seated
from jinx_envs.engine.sampling import Indices, Sampler

Seating = Callable[[Indices], Indices]
"""From the dealt teams, the number of the agent in each seat. Both are (games, players)."""


class Played(NamedTuple):
    """A row for each game, and but for `truncated` a column for each seat."""

    agents: Indices
    teams: Indices
    returns: NDArray[np.float64]
    truncated: NDArray[np.bool_]
    decisions: Indices


def play_games(
    game: Game[Any], agents: Sequence[Agent], seeds: Indices, seating: Seating
) -> Played:
    """Each game's result depends on its own seed alone, whichever games it is played beside."""
    batch = Batch(game, len(seeds))
    step = batch.reset(seeds=seeds)
    teams = batch.teams()
    count = len(seeds)
    played = Played(
        seating(teams), teams, np.zeros(teams.shape), np.zeros(count, bool), np.zeros_like(teams)
    )
    if any(map(has_memory, agents)):
        for row, seed in enumerate(seeds.tolist()):
            table = play_table(game, [agents[number] for number in played.agents[row]], seed)
            played.returns[row], played.truncated[row] = table.returns, table.truncated
            np.add.at(played.decisions[row], [seat for seat, _ in table.decisions], 1)
        return played
    games = np.arange(count)
    seats, observations, masks = step.seat, step.observation, step.action_mask
    while len(games):
        actions = np.empty(len(games), np.int64)
        acting = played.agents[games, seats]
        for number in np.unique(acting):
            rows = np.flatnonzero(acting == number)
            policy: Any = agents[number]
            actions[rows] = choose_many(policy, batch, games[rows], observations[rows], masks[rows])
        played.decisions[games, seats] += 1
        step = batch.step_games(games, actions)
        played.returns[games] += step.rewards
        played.truncated[games] = step.truncated
        seats, observations, masks = step.seat, step.observation, step.action_mask
        if step.ended.any():
            going = ~step.ended
            games, seats = games[going], seats[going]
            observations, masks = observations[going], masks[going]
    return played


def play_table(game: Game[Any], agents: Sequence[Agent], seed: int) -> Table:
    """One game with its history, given an agent for each seat. It matches `play_games`."""
    table, sampler = Table(game), Sampler([seed])
    table.reset(seed)
    players = [seated(agent, game, seat) for seat, agent in enumerate(agents)]
    while not table.over:
        table.play(table.seat, choose(players[table.seat], table, table.seat, sampler))
    return table
