"""How a character's rule is restated for the audit: `@entry.clue(topics.EMPATH)` above a rule.

An entry reads the Grimoire and the audit's own books, and calls none of the game's rules. It takes
whichever of the listed values it names, and other parameters get a clue's parts in order.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from jinx_envs.engine import rule
from jinx_envs.games.clocktower.model.catalogue import Rule
from jinx_envs.games.clocktower.model.terms import MAX_CHARACTERS, CharacterId

F = TypeVar("F", bound=Rule)


class Entries:
    def __init__(self, name: str) -> None:
        self.name, self.rules = name, dict[int, Rule]()

    def __call__(self, *keys: int) -> Callable[[F], F]:
        def add(check: F) -> F:
            if self.rules.keys() & set(keys):
                raise ValueError(f"{check.__name__} repeats another entry.{self.name}")
            self.rules.update(dict.fromkeys(keys, check))
            return rule(check)

        return add


clue = Entries("clue")
"""By topic, `(s, seat, use, topic, *parts)`: whether a sober seat may be told this.

A note of a choice needs none. Any other clue without one fails, so none can go unchecked.
"""
falsehood = Entries("falsehood")
"""The same under a Vortox, where that is not simply whatever `clue` would refuse."""
impairs = Entries("impairs")
"""By ability, `(s, use)`: the seats that it keeps drunk or poisoned while it is sober."""
may_impair = Entries("may_impair")
"""The same, for seats that it might, as where the Storyteller chose."""
kills = Entries("kills")
"""By ability, `(s, victim)`: whether it had cause to kill. Without one, it never has."""
prolongs = Entries("prolongs")
"""By ability, `(s, use)`: whether it lets play go on with no Demon, or with two alive."""

demonless = Entries("demonless")
"""By ability, `(s, use)`: whether it lets play go on with no Demon, and in no other way."""
lends = Entries("lends")
"""By ability, `(s, use, gained)`: whether it had cause to give a seat the use `gained`."""

WATCHERS: dict[int, list[Rule]] = defaultdict(list)
OUTSIDER_CHANGES = np.zeros((MAX_CHARACTERS, 2), np.int64)
OVERRIDES = np.zeros(MAX_CHARACTERS, np.bool_)


def watch(*kinds: int) -> Callable[[F], F]:
    """Call a rule at each event of these kinds, in every game, with the event's named values."""

    def add(watcher: F) -> F:
        for kind in kinds:
            WATCHERS[kind].append(watcher)
        return rule(watcher)

    return add


def deals(character: CharacterId, least: int, most: int) -> None:
    """A character changes the number of Outsiders by so much."""
    OUTSIDER_CHANGES[character] = least, most


def overrides(ability: CharacterId) -> None:
    """An ability kills even those who cannot die."""
    OVERRIDES[ability] = True
