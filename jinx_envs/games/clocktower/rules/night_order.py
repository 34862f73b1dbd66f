"""The order of the night, gathered from the steps that the characters declare."""

import numpy as np

from jinx_envs.games.clocktower import cast  # noqa: F401  (every character must have been declared)
from jinx_envs.games.clocktower.model import catalogue
from jinx_envs.games.clocktower.model.terms import NONE, set_of

END, NEW_TOKENS = -1, -2  # in place of a step
_NEW_TOKENS_AT = 32  # the Scarlet Woman's place, where a Demon made by day hears of it


def _in_order(night: str, *fixed: tuple[float, int, int]) -> list[int]:
    places = [
        (place, step.source, number)
        for number, step in enumerate(catalogue.STEPS)
        for place in getattr(step, night)
    ]
    return [number for *_, number in sorted([*places, *fixed])]


FIRST_NIGHT = _in_order("first")
OTHER_NIGHTS = _in_order("other", (_NEW_TOKENS_AT, NONE, NEW_TOKENS))

ORDER = np.full((2, max(len(FIRST_NIGHT), len(OTHER_NIGHTS)) + 1), END)
ORDER[0, : len(FIRST_NIGHT)], ORDER[1, : len(OTHER_NIGHTS)] = FIRST_NIGHT, OTHER_NIGHTS

# By step.
ABILITY, CHOICE, WHEN, COPIES, SILENT, ONE_BY_ONE = np.array(
    [
        (step.source, step.topic, step.when, set_of(*step.copies), step.silent, step.one_by_one)
        for step in catalogue.STEPS
    ]
).T.copy()
