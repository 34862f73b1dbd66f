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
WHOLE_TEAMS = (
    "One agent plays a whole team here, so this rewards signals agreed among its copies, even a "
    "bare password, as much as good play; `jinx benchmark` measures one seat among strangers."
)
_AGENT, _AGAINST, _MATE = range(3)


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
    mate: str | None = None
    """The agent of the teammates, where they were set apart from the opponents."""
    replaced_mate: int = 0
    rewards: str | None = None
    """Where `agent` or its copies played a whole team, a line on what that rewards."""

    def as_dict(self) -> dict[str, Any]:
        return stamp("evaluation", FORMAT_VERSION, asdict(self))

    def __str__(self) -> str:
        role = f" as {self.team}" if self.team else ""
        replaced = self.replaced + self.replaced_against + self.replaced_mate
        mates = f" with {self.mate}" if self.mate else ""
        return (
            f"win rate {self.win_rate:.3f} ({self.low:.3f} to {self.high:.3f}){role} "
            f"in {self.games:,} games{mates} against {self.against}"
        ) + (f"; unusable replies replaced: {replaced:,}" if replaced else "")


def agent_label(agent: Any) -> str:
    if isinstance(agent, str | PathLike):
        return str(fspath(agent))
    return str(getattr(agent, "__name__", type(agent).__name__))


def _seating(first: int, team: int | None, apart: bool, teams: Indices) -> Indices:
    """The agent takes the seats in turn, or only those of `team`. `apart` gives it teammates."""
    if team is not None and not apart:
        return np.where(teams == team, _AGENT, _AGAINST)
    allowed = np.ones(teams.shape, bool) if team is None else teams == team
    turn = (first + np.arange(len(teams)))[:, None] % allowed.sum(axis=1, keepdims=True)
    own = allowed & (allowed.cumsum(axis=1) == turn + 1)
    mates = apart & (teams == teams[own][:, None])
    return np.select([own, mates], [_AGENT, _MATE], _AGAINST)


def _is_same(one: Any, other: Any) -> bool:
    named = isinstance(one, str | PathLike) and isinstance(other, str | PathLike)
    return fspath(one) == fspath(other) if named else one is other


def evaluate(
    game: str | Game[Any],
    agent: Any,
    against: Any = "random",
    games: int = 10_000,
    seed: int = 0,
    team: str | None = None,
    *,
    mate: Any = None,
    **options: Any,
) -> Evaluation:
    """The win rate of `agent` in one seat, rotated, or in every seat that is dealt `team`.

    Given a `mate`, `agent` holds one seat, of `team` if that is given too. Its teammates are then
    `mate`, and `against` plays only the other team. Agents are objects of any kind of agent,
    names, paths or "module:callable".
    """
    rules = make_game(game, **options)
    games, seed = check_whole("games", games, 1, MAX_GAMES), check_seed(seed)
    if not rules.teams and (team is not None or mate is not None):
        given = "teammates" if team is None else "team"
        raise ValueError(f"{rules.name} has no teams with these options, so give no {given}")
    if team is not None:
        check_choice("team", team, rules.teams)
    apart = mate is not None
    side = None if team is None else rules.teams.index(team)
    agents = [jinx_agents.load(rules, each) for each in (agent, against, mate)[: 2 + apart]]
    teammates = mate if apart else against if team is None else agent
    wins = returns = 0.0
    truncated = decisions = 0
    replaced = np.zeros(3, np.int64)
    for first in range(0, games, CHUNK):
        seeds = game_seeds(seed, min(CHUNK, games - first), first)
        played = play_games(rules, agents, seeds, partial(_seating, first, side, apart))
        mine = played.agents == _AGENT
        shares = rules.win_shares(played.returns, played.truncated)
        wins += shares.mean(axis=1, where=mine).sum()
        returns += played.returns.mean(axis=1, where=mine).sum()
        truncated += int(played.truncated.sum())
        decisions += int(played.decisions.sum())
        np.add.at(replaced, played.agents, played.replaced)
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
        int(replaced[_AGENT]),
        int(replaced[_AGAINST]),
        agent_label(mate) if apart else None,
        int(replaced[_MATE]),
        WHOLE_TEAMS if rules.teams and _is_same(agent, teammates) else None,
    )
