"""One agent measured among others."""

from dataclasses import asdict, dataclass
from functools import partial
from os import PathLike, fspath
from typing import Any

import numpy as np

import jinx_agents
from jinx_benchmarks.intervals import wilson
from jinx_benchmarks.playing import play_games
from jinx_envs import Game, make_game
from jinx_envs.engine.files import stamp
from jinx_envs.engine.options import check_choice, check_seed, check_whole
from jinx_envs.engine.runtime.batch import game_seeds
from jinx_envs.engine.runtime.sampling import Indices

FORMAT_VERSION = 1
CHUNK = 2048
MAX_GAMES = 10**10


@dataclass(frozen=True)
class Evaluation:
    game: str
    rules_version: int
    options: dict[str, Any]
    agent: str
    against: str
    team: str | None
    games: int
    seed: int
    win_rate: float
    low: float
    high: float
    fair_share: float | None
    """What equal agents would win. None with teams, whose chances need not be even."""
    mean_return: float
    truncated: int
    decisions_per_game: float
    replaced: int
    """The decisions of `agent` that were made at random, for want of a usable reply."""
    replaced_against: int

    def as_dict(self) -> dict[str, Any]:
        return stamp("evaluation", FORMAT_VERSION, asdict(self))

    def __str__(self) -> str:
        role = f" as {self.team}" if self.team else ""
        replaced = self.replaced + self.replaced_against
        return (
            f"win rate {self.win_rate:.3f} ({self.low:.3f} to {self.high:.3f}){role} "
            f"in {self.games:,} games against {self.against}"
        ) + (f"; unusable replies replaced: {replaced:,}" if replaced else "")


def agent_label(agent: Any) -> str:
    if isinstance(agent, str | PathLike):
        return str(fspath(agent))
    return str(getattr(agent, "__name__", type(agent).__name__))


def _seating(first: int, team: int | None, teams: Indices) -> Indices:
    if team is not None:
        return (teams != team).astype(np.int64)
    games, players = teams.shape
    seats = (first + np.arange(games)) % players
    return (np.arange(players) != seats[:, None]).astype(np.int64)


def evaluate(
    game: str | Game[Any],
    agent: Any,
    against: Any = "random",
    games: int = 10_000,
    seed: int = 0,
    team: str | None = None,
    **options: Any,
) -> Evaluation:
    """The win rate of `agent` in one seat, rotated, or in every seat that is dealt `team`.

    Agents are policies, agents with memory, names, paths or "module:callable".
    """
    rules = make_game(game, **options)
    games, seed = check_whole("games", games, 1, MAX_GAMES), check_seed(seed)
    if team is not None:
        if not rules.teams:
            raise ValueError(f"{rules.name} has no teams with these options, so give no team")
        check_choice("team", team, rules.teams)
    side = None if team is None else rules.teams.index(team)
    agents = [jinx_agents.load(rules, agent), jinx_agents.load(rules, against)]
    wins = returns = 0.0
    truncated = decisions = replaced = replaced_against = 0
    for first in range(0, games, CHUNK):
        seeds = game_seeds(seed, min(CHUNK, games - first), first)
        played = play_games(rules, agents, seeds, partial(_seating, first, side))
        mine = played.agents == 0
        shares = rules.win_shares(played.returns, played.truncated)
        wins += shares.mean(axis=1, where=mine).sum()
        returns += played.returns.mean(axis=1, where=mine).sum()
        truncated += int(played.truncated.sum())
        decisions += int(played.decisions.sum())
        replaced += int(played.replaced[mine].sum())
        replaced_against += int(played.replaced[~mine].sum())
    rate = float(wins / games)
    return Evaluation(
        rules.name,
        rules.version,
        rules.options.as_dict(),
        agent_label(agent),
        agent_label(against),
        team,
        games,
        seed,
        rate,
        *wilson(rate, games),
        None if rules.teams else 1 / rules.players,
        float(returns / games),
        truncated,
        decisions / games,
        replaced,
        replaced_against,
    )
