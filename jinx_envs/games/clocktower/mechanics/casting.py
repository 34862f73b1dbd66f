"""Which characters can come into play, and how a set-up ability rewrites the cast.

While the cast is being arranged there are no uses yet, and a seat's character may be NONE.
"""

from jinx_envs.engine import count_bits, has, lowest_bit, rule
from jinx_envs.games.clocktower.mechanics.grimoire import character_of, in_play, seats_with
from jinx_envs.games.clocktower.model import on
from jinx_envs.games.clocktower.model.catalogue import (
    HEARS,
    LAST_DAY,
    MAX_RIVALS,
    NO_SHIFT,
    OUTSIDER_SHIFTS,
    RIVALS,
    TOKENS,
    TYPE_BIT,
    is_a,
)
from jinx_envs.games.clocktower.model.marks import jinxed
from jinx_envs.games.clocktower.model.plan import bit_of, character_at, on_script
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_EVIL,
    ANY_GOOD,
    ANY_OUTSIDER,
    ANY_TOWNSFOLK,
    NONE,
    TOWNSFOLK,
    USUAL_OUTSIDERS,
    CharacterId,
    CharacterSet,
    Seat,
    SeatSet,
    TypeSet,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds


@rule
def may_enter(s: State, character: CharacterId) -> bool:
    """Whether a token is left for a character, and nothing keeps it out."""
    taken = count_bits(seats_with(s, character)) >= TOKENS[character]
    if taken or s.unseated & bit_of(s.plan, character) or 0 < LAST_DAY[character] < s.day:
        return False
    return not has_a_rival(s, character)


@rule
def has_a_rival(s: State, character: CharacterId) -> bool:
    """Whether a character is in play that this one is never in play with."""
    for place in range(MAX_RIVALS):
        rival = RIVALS[character, place, 0]
        if rival != NONE and seats_with(s, rival):
            jinxed(s, RIVALS[character, place, 1])
            return True
    return False


@rule
def vacant(s: State, types: TypeSet) -> CharacterSet:
    """The characters of some types that are not in play, and could be."""
    found = rest = on_script(s.plan, types) & ~in_play(s) & ~s.barred
    while rest:
        found &= -1 if may_enter(s, character_at(s.plan, lowest_bit(rest))) else ~(rest & -rest)
        rest &= rest - 1
    return found


@rule
def dealt_as(s: State, types: TypeSet) -> SeatSet:
    seats = 0
    for seat in range(s.players):
        seats |= 1 << seat if is_a(character_of(s, seat), types) else 0
    return seats


@rule
def spare(s: State, types: TypeSet) -> SeatSet:
    """The seats of some types whose characters no set-up ability depends on."""
    seats = dealt_as(s, types)
    for seat in range(s.players):
        own = character_of(s, seat)
        if has(seats, seat) and (
            bit_of(s.plan, own) & (s.plan.arranging | s.barred) or OUTSIDER_SHIFTS[own]
        ):
            seats &= ~(1 << seat)
    return seats


@rule
def any_seat(s: State, seats: SeatSet) -> Seat:
    return choices.choose_among(s, kinds.SETUP_SEAT, seats, 0)


@rule
def refill(s: State, seats: SeatSet, types: TypeSet) -> None:
    """Deal some seats afresh. Failing those types they get any good character, or a second copy."""
    for seat in range(s.players):
        s.character[seat] = NONE if has(seats, seat) else s.character[seat]
    while seats:
        legal = vacant(s, types)
        if not legal:
            good = on_script(s.plan, ANY_GOOD)
            plain = choices.prefer(s.plan.of_type[TOWNSFOLK] & ~s.plan.arranging, good)
            legal = choices.prefer(vacant(s, ANY_GOOD), plain)
        s.character[lowest_bit(seats)] = choices.choose_character(
            s, kinds.SETUP_CHARACTER, legal, 0
        )
        seats &= seats - 1


@rule
def exchange(s: State, one: Seat, other: Seat) -> None:
    s.character[one], s.character[other] = character_of(s, other), character_of(s, one)


@rule
def bring_in(s: State, character: CharacterId, last_resort: SeatSet) -> None:
    """Put a character in play, unless it is there or off the script.

    It takes the place of a Townsfolk, or else of one of its own type, or else of `last_resort`.
    """
    alike = spare(s, TYPE_BIT[character])
    seats = choices.prefer(spare(s, ANY_TOWNSFOLK), choices.prefer(alike, last_resort))
    if seats and bit_of(s.plan, character) and not seats_with(s, character):
        s.character[any_seat(s, seats)] = character
    s.barred |= bit_of(s.plan, character)


@rule
def set_outsiders(s: State, count: int) -> None:
    """Trade Townsfolk and Outsiders until there are so many, or the script runs out."""
    while True:
        excess = count_bits(dealt_as(s, ANY_OUTSIDER)) - count
        old, new = (ANY_OUTSIDER, ANY_TOWNSFOLK) if excess > 0 else (ANY_TOWNSFOLK, ANY_OUTSIDER)
        seats = spare(s, old)
        for seat in range(0 if seats else s.players):
            own = character_of(s, seat)  # one whose set-up is yet to come can still go
            seats |= 1 << seat if is_a(own, old) and not bit_of(s.plan, own) & s.barred else 0
        if not (excess and seats and vacant(s, new)):
            return
        refill(s, 1 << any_seat(s, seats), new)


@rule
def with_sentinel(s: State, counts: int) -> int:
    """A set of numbers of Outsiders, and under a Sentinel one more and one fewer than each."""
    return counts | counts << 1 | counts >> 1 if s.plan.sentinel else counts


@rule
def rebalance(s: State, extra: CharacterId) -> None:
    """Have as many Outsiders as the evil characters now call for, with the ability `extra`."""
    count = USUAL_OUTSIDERS[s.players]
    for seat in range(s.players + 1):
        character = character_of(s, seat) if seat < s.players else extra
        if seat < s.players and has(HEARS[character], _CHOOSES_COUNT):
            return
        counts = OUTSIDER_SHIFTS[character] << count >> NO_SHIFT
        if counts and is_a(character, ANY_EVIL):
            count = choices.choose_among(s, kinds.SETUP_OUTSIDERS, counts, 0)
    if s.plan.sentinel:
        count = choices.choose_among(s, kinds.SETUP_OUTSIDERS, with_sentinel(s, 1 << count), 0)
    set_outsiders(s, count)


@rule
def any_outsiders(s: State, usual: int, legal: int) -> int:
    """A hook `on.outsider_count` that allows any number, and by default stays near the usual."""
    return choices.choose_among(s, kinds.SETUP_OUTSIDERS, legal, 0b111 << usual >> 1)


_CHOOSES_COUNT = on.outsider_count.number
