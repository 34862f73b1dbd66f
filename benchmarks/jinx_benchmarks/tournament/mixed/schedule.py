"""Who sits where at mixed tables, and the chunks of games that are the units of work."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from jinx_benchmarks.playing import play_games, plays_singly
from jinx_benchmarks.tournament.mixed.tally import MixedTally
from jinx_benchmarks.tournament.schedule import SAMPLES, BaseSchedule, note
from jinx_envs.engine.runtime.batch import game_seeds
from jinx_envs.engine.runtime.sampling import Indices, many_random_bits
from jinx_envs.engine.streams import SEATING


@dataclass(frozen=True)
class MixedSchedule(BaseSchedule[MixedTally]):
    def empty(self) -> MixedTally:
        return MixedTally.empty(self.game, self.labels, self.seed)

    def seating(self, seeds: Indices) -> Indices:
        """The agent in each seat of each game. It follows from the game's seed, not its deal."""
        players = self.game.players
        seats = np.tile(SEATING + np.arange(players), len(seeds))
        bits = many_random_bits(np.repeat(seeds, players), seats)
        return bits.reshape(-1, players) % len(self.agents)

    def play(self, deals: range) -> MixedTally:
        tally = self.empty()
        seeds = game_seeds(self.seed, len(deals), deals.start)
        seated = self.seating(seeds)
        # Tables that can be batched stay so, whoever else has entered.
        slow = np.array([plays_singly(agent) for agent in self.agents])[seated].any(axis=1)
        for group in filter(len, (np.flatnonzero(~slow), np.flatnonzero(slow))):
            keep = np.flatnonzero(deals.start + group < SAMPLES).tolist()
            seating = partial(_as_drawn, seated[group])
            played = play_games(self.game, self.agents, seeds[group], seating, keep)
            shares = self.game.win_shares(played.returns, played.truncated)
            tally.record(played.agents, played.teams, shares)
            tally.truncated += played.truncated.sum()
            note(tally, played)
        return tally


def _as_drawn(agents: Indices, teams: Indices) -> Indices:
    return agents
