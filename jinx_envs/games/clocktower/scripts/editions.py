"""The scripts that have names, and the lots that each sells by default."""

from typing import NamedTuple

from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.model.terms import (
    BAD_MOON_RISING,
    SECTS_AND_VIOLETS,
    TROUBLE_BREWING,
    set_of,
)


class Named(NamedTuple):
    title: str
    characters: int  # as a set of numbers in the catalogue


def _ids(ids: str) -> int:
    return set_of(*(cast.NUMBERS[each] for each in ids.split()))


_REMORSE = """
    noble librarian pixie highpriestess balloonist chambermaid snakecharmer undertaker towncrier
    seamstress fisherman ravenkeeper magician recluse barber politician puzzlemaster harpy
    fearmonger spy xaan imp nodashii lleech
"""
NAMED = {
    TROUBLE_BREWING: Named("Trouble Brewing", cast.edition(TROUBLE_BREWING)),
    "buyers_remorse": Named("Buyer's Remorse, by mist", _ids(_REMORSE)),
    BAD_MOON_RISING: Named("Bad Moon Rising", cast.edition(BAD_MOON_RISING)),
    SECTS_AND_VIOLETS: Named("Sects & Violets", cast.edition(SECTS_AND_VIOLETS)),
}


def usual_lots(script: int) -> int:
    """A script's own that suit. Trouble Brewing adds the five that the Djinn rule's FAQ names."""
    if script == NAMED[TROUBLE_BREWING].characters:
        script |= _ids("artist snakecharmer dreamer sweetheart witch")
    return script & cast.DEFAULT_LOTS
