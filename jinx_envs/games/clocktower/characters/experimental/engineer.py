from jinx_envs.engine import has, rule
from jinx_envs.games.clocktower.characters import recasting
from jinx_envs.games.clocktower.characters.experimental import legion, summoner
from jinx_envs.games.clocktower.mechanics import casting
from jinx_envs.games.clocktower.mechanics.grimoire import (
    fails,
    living_demons,
    owner,
    seats_of,
    seats_with,
    sober,
)
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model import declare, meaning, parts
from jinx_envs.games.clocktower.model.catalogue import UNTIL_USED, is_a
from jinx_envs.games.clocktower.model.marks import jinxed
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_EVIL,
    ANY_MINION,
    EXPERIMENTAL,
    NONE,
    TOWNSFOLK,
    USUAL_MINIONS,
    CharacterId,
    SeatSet,
    Use,
)

ENGINEER = declare.character(
    99,
    "Engineer",
    TOWNSFOLK,
    EXPERIMENTAL,
    "On one night of its choosing it names a Demon, which the living Demon turns into; or else as "
    "many Minions as are dealt, which the Minions turn into.",
    lot=True,
)
PLAN = declare.topic(
    ENGINEER,
    "evil",
    "I put the {0} in play",
    picks=1,
    targets=parts.OPTIONAL,
    prompt="You can use this once; a pass keeps it, unless it is the lot.",
)
MORE = declare.topic(
    ENGINEER,
    "minion",
    "I also put the {0} in play",
    number=185,
    name="more",
    picks=1,
    prompt="Name one that is in play, to keep it.",
)
FUTILE = declare.topic(
    ENGINEER,
    "",
    "Legion is in play, so I can do nothing",
    number=186,
    name="futile",
    anytime=True,
    needs="legion",
)
LEGION = declare.jinx(
    ENGINEER,
    "legion",
    "If the Engineer makes Legion, every evil seat becomes Legion. If Legion is in play, the "
    "Engineer is told so, and can do nothing.",
)
declare.ruling(
    ENGINEER,
    "It names its Minions one at a time. Those already in play stay, and the Storyteller picks who "
    "turns into each of the rest. Nothing changes for a character that cannot come into play, or "
    "for a Demon that is in no seat.",
)
_BITS = 8  # its memory holds what it has named tonight, each plus 1, in so many bits


@rule
def faces_legion(s: State, use: Use) -> bool:
    return seats_with(s, legion.LEGION) != 0 and sober(s, use) and not has(s.spent, use)


@declare.night(ENGINEER, first=26.9, other=12.9, silent=True, wakes=faces_legion)
def give_up(s: State, use: Use) -> None:
    jinxed(s, LEGION)
    s.spent |= 1 << use
    learn(s, owner(s, use), FUTILE, NONE, NONE, NONE)


@rule
def has_more_to_name(s: State, use: Use) -> bool:
    named = s.memory[use] + 0
    return is_a(named % (1 << _BITS) - 1, ANY_MINION) and not named >> _BITS * (
        USUAL_MINIONS[s.players] - 1
    )


@declare.night(ENGINEER, PLAN, first=27, other=13, when=UNTIL_USED)
@declare.night(ENGINEER, MORE, first=(27.1, 27.2), other=(13.1, 13.2), wakes=has_more_to_name)
def name(s: State, use: Use, character: CharacterId) -> None:
    s.memory[use] = s.memory[use] << _BITS | 1 + character


@rule
def has_named(s: State, use: Use) -> bool:
    return s.memory[use] != 0


@rule
def _replace(s: State, seats: SeatSet, character: CharacterId) -> SeatSet:
    """Turn one of some seats into a character, and return the rest."""
    if not seats or seats_with(s, character) or not casting.may_enter(s, character):
        return seats
    seat = recasting.changed_seat(s, seats, -1)
    summoner.leave_to_the_storyteller(s, seat)
    recasting.recast(s, seat, character)
    legion.spread(s, character, LEGION)
    return seats & ~(1 << seat)


@declare.night(ENGINEER, first=27.3, other=13.3, silent=True, wakes=has_named)
def build(s: State, use: Use) -> None:
    named, s.memory[use] = s.memory[use] + 0, 0
    if fails(s, use):
        return
    seats, rest = seats_of(s, ANY_MINION), named
    while rest:
        seats &= ~seats_with(s, rest % (1 << _BITS) - 1)
        rest >>= _BITS
    if is_a(named % (1 << _BITS) - 1, ANY_DEMON):
        seats = living_demons(s) & ~s.sitter
    while named:
        seats = _replace(s, seats, named % (1 << _BITS) - 1)
        named >>= _BITS


meaning.true(FUTILE)(lambda truth: meaning.in_play(truth, legion.LEGION))
meaning.renews(ENGINEER, ANY_EVIL, needs_death=False)
meaning.loosens_setup(ENGINEER)
