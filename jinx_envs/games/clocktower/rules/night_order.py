"""The order of the night, gathered from the steps that the characters declare."""

from functools import lru_cache
from typing import Any

import numpy as np

from jinx_envs.games.clocktower import cast  # noqa: F401  (every character must have been declared)
from jinx_envs.games.clocktower.model import catalogue
from jinx_envs.games.clocktower.model.plan import MAX_SLOTS, SLOT_WORDS, WIDE_BITS
from jinx_envs.games.clocktower.model.script_rules import NIGHTS, ScriptRules, moves, turn_of
from jinx_envs.games.clocktower.model.terms import ANY_DEMON, MAX_CHARACTERS, NONE, set_of

END, NEW_TOKENS, BRIEFING = -1, -2, -3  # in place of a step
_BRIEFING_AT = 19  # where a script that must wait for it has evil introduced
_NEW_TOKENS_AT = 32  # the Scarlet Woman's place, where a Demon made by day hears of it


def _sheet(night: str, *fixed: tuple[float, int, int]) -> list[tuple[float, int, int]]:
    """The place, the ability and the number of each of a night's steps, in the official order."""
    places = [
        (place, step.source, number)
        for number, step in enumerate(catalogue.STEPS)
        for place in getattr(step, night)
    ]
    return sorted([*places, *fixed])


_SHEETS = (
    _sheet("first", (_BRIEFING_AT, NONE, BRIEFING)),
    _sheet("other", (_NEW_TOKENS_AT, NONE, NEW_TOKENS)),
)
FIRST_NIGHT, OTHER_NIGHTS = ([number for *_, number in sheet] for sheet in _SHEETS)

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
    if ORDER.shape[1] > MAX_SLOTS:
        raise ValueError(f"a night's order may have at most {MAX_SLOTS - 1} steps")
    slots = np.zeros((MAX_CHARACTERS + 1, 2 * SLOT_WORDS), np.int64)
    for (night, slot), step in np.ndenumerate(ORDER):
        word, bit = divmod(slot, WIDE_BITS)
        slots[ABILITY[step] if step >= 0 else NONE, night * SLOT_WORDS + word] |= 1 << bit
    return slots


SLOTS = _slots()


@lru_cache(maxsize=256)
def _slots_under(rules: ScriptRules, night: int) -> list[int]:
    """The official slots, in the order that a script takes them."""
    sheet, name = _SHEETS[night], NIGHTS[night]
    moved = moves(rules.orders[night], name)
    places = [
        moved[ability] if ability in moved and place in turn_of(ability, name) else (place, 0)
        for place, ability, _ in sheet
    ]
    slots = sorted(range(len(sheet)), key=places.__getitem__)
    if night and moved:  # a Demon that was made by day must hear so before it is woken
        tokens = OTHER_NIGHTS.index(NEW_TOKENS)
        demons = (at for at in slots if at > tokens and catalogue.is_a(sheet[at][1], ANY_DEMON))
        at = min(slots.index(tokens), slots.index(next(demons)))
        slots.remove(tokens)
        slots.insert(at, tokens)
    for slot, (place, _, step) in enumerate(sheet):
        if step >= 0 and WHEN[step] == catalogue.TRIGGERED and places[slot] < (place, 0):
            # It is also offered its official turn, for a death by a lot that the order leaves out.
            slots.insert(
                next(at for at, each in enumerate(slots) if places[each] > (place, 0)), slot
            )
    return slots


def steps_under(rules: ScriptRules, night: int) -> list[int]:
    """The steps of the first night, 0, or of the others, 1, in the order that they are played."""
    return [_SHEETS[night][slot][2] for slot in _slots_under(rules, night)]


def own_order(rules: ScriptRules) -> list[int]:
    """Both nights for the plan. Each is filled up with the slot that ends it."""
    return [
        slot
        for night, sheet in enumerate(_SHEETS if any(rules.orders) else ())
        for slot in (_slots_under(rules, night) + [len(sheet)] * MAX_SLOTS)[:MAX_SLOTS]
    ]
