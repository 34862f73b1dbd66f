"""Scripts as a task distribution: a fixed training split, and a test split that shares none.

Published scores rest on these very scripts. So the draws come from a hash, which no library can
change, and only among the first 138 characters, so that a later one shifts nothing.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from hashlib import sha256, shake_256
from itertools import count

from jinx_envs.engine.options import check_choice, check_whole
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.model import catalogue

__all__ = ["SPLITS", "generate", "names"]

SPLITS = {"train": 1_000_000, "test": 100}
"""How many scripts each split has."""
PREFIX = "generated:"

_POOL = 138
_KEY_BYTES = 8
# Townsfolk, Outsiders, Minions and Demons, about as often as players' full scripts have them.
_SHAPES = (*[(13, 4, 4, 4)] * 8, *[(13, 4, 5, 3)] * 5, *[(13, 4, 4, 3)] * 2, (13, 4, 4, 1))
_NEEDS = {"choirboy": "king", "huntsman": "damsel"}
_MAX_JINXES = 5


def _group(ids: str) -> frozenset[str]:
    return frozenset(ids.split())


_INFORMED = _group("""
    washerwoman librarian investigator chef empath fortuneteller undertaker ravenkeeper artist
    dreamer noble pixie highpriestess balloonist chambermaid towncrier seamstress fisherman juggler
    grandmother clockmaker mathematician flowergirl oracle savant sage amnesiac steward knight
    shugenja bountyhunter general villageidiot king choirboy nightwatchman
""")
_MISLEADING = _group("""
    drunk recluse sweetheart puzzlemaster poisoner spy xaan widow marionette nodashii lleech vortox
    pukka vigormortis sailor innkeeper
""")
_RECOUNTING = _group("baron godfather xaan balloonist fanggu vigormortis kazali lordoftyphon")
_CONVERTING = _group("bountyhunter cultleader goon ogre mezepheles fanggu")
_UNUSUAL_DEMONS = _group("legion riot leviathan lilmonsta")


def _jinxes(script: set[str]) -> list[catalogue.Jinx]:
    jinxes = (jinx for jinx in catalogue.JINXES if jinx.other in script)
    return [jinx for jinx in jinxes if cast.CHARACTERS[jinx.character].id in script]


def _demons(script: set[str]) -> set[str]:
    return {each for each in script if cast.TYPE_OF[cast.NUMBERS[each]] == cast.DEMON}


_TESTS: tuple[Callable[[set[str]], bool], ...] = (
    lambda script: all(_NEEDS[each] in script for each in script & _NEEDS.keys()),
    lambda script: len(script & _INFORMED) >= 6,  # so that there is a puzzle
    lambda script: len(script & _MISLEADING) >= 2,  # and no clue settles it alone
    lambda script: bool(script & _RECOUNTING),  # nor does counting the Outsiders' claims
    lambda script: len(script & _CONVERTING) <= 1,
    lambda script: bool(_demons(script) - _UNUSUAL_DEMONS),
    lambda script: len(_jinxes(script)) <= _MAX_JINXES,
    lambda script: not any(jinx.exclusive for jinx in _jinxes(script)),
)


def _draw(shape: tuple[int, ...], seed: str) -> list[cast.Character]:
    """Each character draws a key, and the lowest of each type are taken."""
    luck = shake_256(seed.encode()).digest(_KEY_BYTES * _POOL)
    keys = [luck[at : at + _KEY_BYTES] for at in range(0, len(luck), _KEY_BYTES)]
    ranked = sorted(cast.CHARACTERS[:_POOL], key=lambda each: keys[each.number])
    # What another needs goes in with it, or that other would be rare.
    for each in [row for row in ranked if row.type == cast.TOWNSFOLK][: shape[cast.TOWNSFOLK]]:
        if each.id in _NEEDS:
            ranked.sort(key=lambda row: row.id not in (each.id, _NEEDS[each.id]))
    of_type = ([row for row in ranked if row.type == kind] for kind in range(len(shape)))
    return [row for rows, size in zip(of_type, shape, strict=True) for row in rows[:size]]


def split_of(ids: list[str]) -> str:
    """The only split that a set of characters can be in, which keeps the splits apart."""
    return list(SPLITS)[sha256(" ".join(sorted(ids)).encode()).digest()[0] % len(SPLITS)]


@lru_cache(maxsize=1024)
def _generate(split: str, number: int) -> tuple[str, ...]:
    seed = f"scripts-v1/{split}/{number}"
    shape = _SHAPES[sha256(seed.encode()).digest()[0] % len(_SHAPES)]
    draws = (sorted(_draw(shape, f"{seed}/{n}"), key=lambda c: (c.type, c.id)) for n in count())
    scripts = ([each.id for each in drawn] for drawn in draws)
    fitting = (ids for ids in scripts if split_of(ids) == split)
    return tuple(next(ids for ids in fitting if all(test(set(ids)) for test in _TESTS)))


def generate(split: str, number: int) -> list[str]:
    """The ids of one script of a split, by type. It seats 5 to 15 players."""
    check_choice("a split", split, tuple(SPLITS))
    number = check_whole(f"the number of a {split} script", number, 0, SPLITS[split] - 1)
    return list(_generate(split, number))


def names(split: str, count: int | None = None) -> list[str]:
    """The first `count` scripts of a split, or all, as values of the option `script`."""
    check_choice("a split", split, tuple(SPLITS))
    count = SPLITS[split] if count is None else check_whole("count", count, 1, SPLITS[split])
    return [f"{PREFIX}{split}/{number}" for number in range(count)]


def named(name: str) -> list[str]:
    """The ids of the script that has one of those names."""
    if not (found := re.fullmatch(rf"{PREFIX}([a-z]+)/(-?[0-9]{{1,18}})", name)):
        forms = " or ".join(f"{PREFIX}{split}/N" for split in SPLITS)
        raise ValueError(f"write a generated script as {forms}, not {name!r:.80}")
    return generate(found[1], int(found[2]))
