"""Whether a jinx's other character is met, so that no character's file need import its partner.

Each test marks the jinx when it holds, so make it the last of a condition.
"""

from jinx_envs.engine import Ints, rule
from jinx_envs.games.clocktower.mechanics.grimoire import owners, seats_with, working_uses
from jinx_envs.games.clocktower.model.catalogue import OTHER_OF_JINX
from jinx_envs.games.clocktower.model.marks import jinxed
from jinx_envs.games.clocktower.model.plan import bit_of
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    EVIL,
    GAINED,
    LOT,
    NONE,
    CharacterId,
    SeatSet,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds


@rule
def other(jinx: int) -> CharacterId:
    return OTHER_OF_JINX[jinx]


@rule
def applies(s: State, jinx: int, holds: bool) -> bool:
    if holds:
        jinxed(s, jinx)
    return holds


@rule
def names(s: State, jinx: int, character: CharacterId) -> bool:
    return applies(s, jinx, character == other(jinx))


@rule
def any_names(s: State, jinxes: Ints, character: CharacterId) -> bool:
    for place in range(len(jinxes)):
        if names(s, jinxes[place], character):
            return True
    return False


@rule
def on_script(s: State, jinx: int) -> bool:
    return applies(s, jinx, bit_of(s.plan, other(jinx)) != 0)


@rule
def in_play(s: State, jinx: int) -> bool:
    return applies(s, jinx, seats_with(s, other(jinx)) != 0)


@rule
def working(s: State, jinx: int) -> bool:
    return applies(s, jinx, working_uses(s, other(jinx)) != 0)


@rule
def holders(s: State, jinx: int) -> SeatSet:
    """The seats whose copy of the other ability works. This marks nothing."""
    return owners(s, working_uses(s, other(jinx)) & ~s.proxied)


@rule
def granted(s: State, jinx: int, use: Use) -> bool:
    """Whether a use was gained through the other ability."""
    gained = GAINED <= use < LOT and s.granter[use] != NONE
    return gained and names(s, jinx, s.ability[s.granter[use]] + 0)


@rule
def pass_for_evil(s: State, jinx: int, seats: SeatSet) -> SeatSet:
    """Those of some good seats that have the other ability, and by it count as evil this once."""
    found, rest = 0, seats & holders(s, jinx)
    while rest:
        if choices.choose_among(s, kinds.REGISTER_ALIGNMENT, choices.YES_OR_NO, 0) == EVIL:
            found |= rest & -rest
            jinxed(s, jinx)
        rest &= rest - 1
    return found
