"""What one stranger keeps from decision to decision: its style, its story and its grudges."""

from typing import Annotated

from jinx_agents.scripted.clocktower.mind import record_of
from jinx_agents.strangers.clocktower.styles import Style
from jinx_envs.engine import Floats, Ints, has, rule
from jinx_envs.engine.jit.intrinsics import below, random_bits
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.model.terms import SEATS

DAYS = 8  # how many days' lots it remembers


class Memory(Style):
    """Seats are counted from the stranger itself, and sets of them are bit sets."""

    seed: int
    draws: int

    # Its story.
    persona: int  # the character that it passes for in the end
    undercover: int  # whether its persona was chosen for it, and holds even if it is good
    bluff: int  # the character of its opening bluff
    scapegoats: int  # the evil team that its lies describe
    scapegoat_demon: int
    confided: int  # the seats to which it has whispered its persona
    told: int  # the clues that it has made public, by `stories.clue_bit`
    telling: int  # the bit of the clue that its next report or share makes public
    reporting: int  # whether it is in the middle of a report, and not of a question
    lie: Annotated[Ints, 4]  # the parts and the date of that report

    # What it has noticed.
    lots: Annotated[Ints, DAYS]
    claim: Annotated[Ints, SEATS]  # each seat's latest
    retractions: Annotated[Ints, SEATS]
    slips: Annotated[Ints, SEATS]  # the kinds of nonsense that each seat has talked
    missed: int  # the seats that lived through its own true shot
    shot_on: int  # the day of its last shot

    # The Grimoire, if it has seen one.
    known: Annotated[Ints, SEATS]  # characters, or NONE
    known_evil: int


MEMORY = record_of(Memory)
UNSET = ("persona", "bluff", "lots", "claim", "known")  # these start as NONE

# Draws that hold for a whole game. Those of one decision have positive indices.
BLUFFS, BUSSES = -1, -2


@rule
def is_one_who(me: Memory, habit: int, chance: float) -> bool:
    return bool(random_bits(me.seed, habit - 1000) < chance * 2.0**63)


@rule
def luck(me: Memory) -> float:
    """A uniform number from 0 to 1."""
    me.draws += 1
    return (random_bits(me.seed, me.draws) >> 10) / 2.0**53


@rule
def any_below(me: Memory, count: int) -> int:
    me.draws += 1
    return below(random_bits(me.seed, me.draws), count)


@rule
def draw_seat(me: Memory, players: int, weights: Floats, seats: int) -> int:
    """One of `seats`, with chances in proportion to `weights`; NONE if there is none."""
    chosen, total = NONE, 0.0
    for seat in range(players):
        if has(seats, seat):
            total += weights[seat] + 1e-9
            if luck(me) * total <= weights[seat] + 1e-9:
                chosen = seat
    return chosen


@rule
def lot_of(me: Memory, today: int, day: int) -> int:
    return int(me.lots[day % DAYS]) if 0 < day <= today < day + DAYS else NONE
