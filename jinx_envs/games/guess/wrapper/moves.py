"""One sealed round of moves, and what it makes of a base game's result."""

from collections.abc import Callable, Collection, Mapping, Sequence
from math import isnan
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from jinx_envs.engine import seat_after
from jinx_envs.engine.options import check_choice, check_whole
from jinx_envs.games.guess import steals, text
from jinx_envs.games.guess.steals import MAX_CHAIN, NO_MOVE, NO_SEAT, WINS

Score = Callable[[Any, dict[Any, float]], Mapping[Any, float]]
Immune = Callable[[Any, dict[Any, float]], Collection[Any]]


class Outcome(NamedTuple):
    """A finished game. `winner` and `win` are None if everyone forfeited."""

    winner: Any
    win: str | None
    holders: list[Any]  # each holder of the win in turn
    ranking: list[Any]  # best first, with ties broken
    moves: dict[Any, str]
    base_returns: dict[Any, float]
    rewards: dict[Any, float]


class Moves:
    def __init__(
        self,
        agents: Sequence[Any],
        tiers: int,
        score: Score | None,
        immune: Immune | None,
        ties: str,
    ) -> None:
        self.agents = list(agents)
        if len(self.agents) < 2:
            raise ValueError("with_jinx needs a game with at least 2 possible_agents")
        self.tiers = check_whole("tiers", tiers, 0, len(WINS) - 1)
        check_choice("ties", ties, ("random", "seats"))
        for name, given in (("score", score), ("immune", immune)):
            if given is not None and not callable(given):
                raise ValueError(f"{name} must be a function of (env, returns), not {given!r:.80}")
        self._score, self._immune, self._ties = score, immune, ties
        # "No move" is also how an agent waits, so it exists even without tiers.
        self.choices = max(steals.move_choices(self.tiers, len(self.agents)), 1)
        self.chosen: dict[Any, int] = {}
        self._order = list(range(len(self.agents)))

    def reset(self, rng: np.random.Generator) -> None:
        self.chosen = {} if self.tiers else dict.fromkeys(self.agents, NO_MOVE)
        if self._ties == "random":
            self._order = rng.permutation(len(self.agents)).tolist()

    @property
    def due(self) -> bool:
        return len(self.chosen) < len(self.agents)

    def names(self, agent: Any) -> list[str]:
        seat = self.agents.index(agent)
        around = [str(each) for each in self.agents[seat:] + self.agents[:seat]]
        return text.move_names(self.tiers, around) or [steals.MOVES[NO_MOVE]]

    def _ranking(self, env: Any, returns: dict[Any, float]) -> list[int]:
        if self._score is None:
            # Equal returns can differ by rounding, having been summed in another order.
            scores: Any = {agent: round(value, 9) for agent, value in returns.items()}
        else:
            scores = self._score(env, dict(returns))
        values: list[Any] = [
            scores.get(a) if isinstance(scores, Mapping) else None for a in returns
        ]
        if not all(isinstance(value, Real | np.bool_) and not isnan(value) for value in values):
            raise ValueError(f"score must map every agent to a number, not {scores!r:.80}")
        return sorted(self._order, key=lambda seat: -float(values[seat]))

    def settle(self, env: Any, returns: dict[Any, float]) -> Outcome:
        agents, count = self.agents, len(self.agents)
        ranking = self._ranking(env, returns)
        safe = list(self._immune(env, dict(returns))) if self._immune else []
        if any(agent not in agents for agent in safe):
            raise ValueError(f"immune must return a list of agents, not {safe!r:.80}")
        rank, immune, move, target, holders, wins = (
            np.zeros(size, np.int64) for size in (count, count, count, count, MAX_CHAIN, MAX_CHAIN)
        )
        rank[ranking] = range(count)
        for seat, agent in enumerate(agents):
            immune[seat], target[seat] = agent in safe, NO_SEAT
            if self.tiers:
                move[seat], steps = steals.read_move(self.chosen[agent], self.tiers, count)
                target[seat] = NO_SEAT if steps == NO_SEAT else seat_after(seat, steps, count)
        length = steals.settle(count, rank, immune, move, target, holders, wins)
        chain = [agents[seat] for seat in holders[:length]]
        rewards = dict.fromkeys(agents, -1 / (count - 1) if chain else 0.0)
        if chain:
            rewards[chain[-1]] = 1.0
        return Outcome(
            chain[-1] if chain else None,
            WINS[wins[length - 1]] if chain else None,
            chain,
            [agents[seat] for seat in ranking],
            {agent: self.names(agent)[self.chosen[agent]] for agent in agents},
            dict(returns),
            rewards,
        )
