"""The order of the night, gathered from the steps that the characters declare."""

from typing import Any

import numpy as np

from jinx_envs.games.clocktower import cast  # noqa: F401  (every character must have been declared)
from jinx_envs.games.clocktower.model import catalogue
from jinx_envs.games.clocktower.model.plan import SLOT_WORDS, WIDE_BITS
from jinx_envs.games.clocktower.model.terms import MAX_CHARACTERS, NONE, set_of

END, NEW_TOKENS, BRIEFING = -1, -2, -3  # in place of a step
_BRIEFING_AT = 19  # where a script that must wait for it has evil introduced
_NEW_TOKENS_AT = 32  # the Scarlet Woman's place, where a Demon made by day hears of it


def _in_order(night: str, *fixed: tuple[float, int, int]) -> list[int]:
    places = [
        (place, step.source, number)
        for number, step in enumerate(catalogue.STEPS)
        for place in getattr(step, night)
    ]
    return [number for *_, number in sorted([*places, *fixed])]


FIRST_NIGHT = _in_order("first", (_BRIEFING_AT, NONE, BRIEFING))
OTHER_NIGHTS = _in_order("other", (_NEW_TOKENS_AT, NONE, NEW_TOKENS))

ORDER = np.full((2, max(len(FIRST_NIGHT), len(OTHER_NIGHTS)) + 1), END)
ORDER[0, : len(FIRST_NIGHT)], ORDER[1, : len(OTHER_NIGHTS)] = FIRST_NIGHT, OTHER_NIGHTS

# By step.
ABILITY, CHOICE, WHEN, COPIES, SILENT, ONE_BY_ONE, ASIDE = np.array(
    [
        (
            step.source,
            step.topic,
            step.when,
            set_of(*step.copies),
            step.silent,
            step.one_by_one,
            step.aside,
        )
        for step in catalogue.STEPS
    ]
).T.copy()


def _slots() -> Any:
    """Each ability's places in the two orders, as wide sets. The last row has the game's own."""
    if ORDER.shape[1] > SLOT_WORDS * WIDE_BITS:
        raise ValueError(f"a night's order may have at most {SLOT_WORDS * WIDE_BITS - 1} steps")
    slots = np.zeros((MAX_CHARACTERS + 1, 2 * SLOT_WORDS), np.int64)
    for (night, slot), step in np.ndenumerate(ORDER):
        word, bit = divmod(slot, WIDE_BITS)
        slots[ABILITY[step] if step >= 0 else NONE, night * SLOT_WORDS + word] |= 1 << bit
    return slots


SLOTS = _slots()
