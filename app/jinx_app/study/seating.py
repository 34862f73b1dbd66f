"""Who sits where at a table that is made up on the spot, kept balanced as the study goes on."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

Occupant = int | str
"""A participant's number, or an agent's name."""

_PEOPLE = None  # all of them together
_CANDIDATES = 256
# How far a count may stray from its fair share. Closer balance would be a tell: with 3 people
# at 7 seats, an evil person's partner would always be a bot.
_PERSON_SLACK, _GROUP_SLACK = 1, 2


class Seating:
    """One condition's tallies. A seating is uniformly random among those that keep them in bounds.

    A tally is kept for each person, for each agent and for people together: how often they have
    had each seat and each team, less their fair share.
    """

    def __init__(self, opponents: Sequence[str], teams: int, seed: int | None = None) -> None:
        self._opponents, self._teams = opponents, teams
        self._luck = np.random.default_rng(seed)
        self._surplus: dict[Occupant | None, NDArray[np.float64] | float] = defaultdict(float)
        self._tables: Counter[Hashable] = Counter()  # by agent, and by (person, agent)
        self._seats: Counter[str] = Counter()

    def agents(self, people: Sequence[int], kinds: int, seats: int) -> list[str]:
        """An agent for each of `seats`: the `kinds` that these people have met least, evenly."""

        def familiarity(name: str) -> tuple[int, int]:
            return sum(self._tables[person, name] for person in people), self._tables[name]

        shuffled = [self._opponents[at] for at in self._luck.permutation(len(self._opponents))]
        chosen = sorted(sorted(shuffled, key=familiarity)[:kinds], key=lambda n: self._seats[n])
        return [chosen[seat % kinds] for seat in range(seats)]

    def arrange(self, occupants: Sequence[Occupant], teams: Sequence[int]) -> list[Occupant]:
        """The occupants in order of seat. `teams` is what each seat is about to be dealt."""
        gains = self._gains(teams)
        seats = self._luck.permuted(np.tile(np.arange(len(teams)), (_CANDIDATES, 1)), axis=1)
        excess = np.zeros(_CANDIDATES)
        for key, members in _groups(occupants).items():
            surplus = self._surplus[key] + gains[seats[:, members]].sum(axis=1)
            slack = _PERSON_SLACK if isinstance(key, int) else _GROUP_SLACK
            excess += (np.maximum(np.abs(surplus) - slack, 0) ** 2).sum(axis=1)
        return [occupants[at] for at in np.argsort(seats[excess.round(9).argmin()])]

    def note(self, seated: Sequence[Occupant], teams: Sequence[int]) -> None:
        gains = self._gains(teams)
        for key, seats in _groups(seated).items():
            self._surplus[key] = self._surplus[key] + gains[seats].sum(axis=0)
            if isinstance(key, str):
                self._seats[key] += len(seats)
                self._tables.update([key, *((who, key) for who in seated if isinstance(who, int))])

    def _gains(self, teams: Sequence[int]) -> NDArray[np.float64]:
        """A row for each seat: what sitting there adds to a tally."""
        marks = np.hstack([np.eye(len(teams)), np.eye(max(self._teams, 1))[list(teams)]])
        return np.asarray(marks - marks.mean(axis=0))


def _groups(occupants: Sequence[Occupant]) -> dict[Occupant | None, list[int]]:
    groups: dict[Occupant | None, list[int]] = defaultdict(list)
    for at, who in enumerate(occupants):
        groups[who].append(at)
        if isinstance(who, int):
            groups[_PEOPLE].append(at)
    return groups
