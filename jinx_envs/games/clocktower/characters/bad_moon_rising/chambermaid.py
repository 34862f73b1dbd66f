from jinx_envs.engine import count_bits, lowest_bit
from jinx_envs.games.clocktower.characters.sects_and_violets import mathematician
from jinx_envs.games.clocktower.mechanics import information, jinxes
from jinx_envs.games.clocktower.mechanics.grimoire import owner, owners, present
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model import declare, meaning, parts
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import BAD_MOON_RISING, TOWNSFOLK, Seat, Use

CHAMBERMAID = declare.character(
    31,
    "Chambermaid",
    TOWNSFOLK,
    BAD_MOON_RISING,
    "Every night it names two other living seats, and hears how many of them woke for an ability "
    "of their own.",
    lot=True,
)
WAKERS = declare.topic(
    CHAMBERMAID,
    "seat seat count",
    "of {0} and {1}, the number who woke: {2}",
    picks=2,
    targets=parts.OTHERS | parts.LIVING,
)
declare.ruling(
    CHAMBERMAID,
    "To a Chambermaid, neither a Goon that hears of its new team nor a Lunatic that is briefed "
    "wakes for its own ability.",
)


@declare.night(CHAMBERMAID, WAKERS, first=75, other=94)
def act(s: State, use: Use, one: Seat, other: Seat) -> None:
    """A Mathematician's or another Chambermaid's waking counts, even if it is still to come."""
    woke, rest = (
        s.woke,
        (s.users[CHAMBERMAID] | s.users[mathematician.MATHEMATICIAN]) & ~s.suspended,
    )
    while rest:
        woke |= 1 << owner(s, lowest_bit(rest)) if present(s, lowest_bit(rest)) else 0
        rest &= rest - 1
    early = owners(s, s.users[mathematician.MATHEMATICIAN] + 0) & (1 << one | 1 << other)
    jinxes.applies(s, mathematician.CHAMBERMAID, early != 0)
    count = count_bits(woke & (1 << one | 1 << other))
    learn(s, use, WAKERS, one, other, information.number(s, use, count, 2))


@meaning.answer(WAKERS)
def true_count(truth: meaning.Truth, one: Seat, other: Seat) -> int:
    return count_bits(truth.by_day().woke & (1 << one | 1 << other))
