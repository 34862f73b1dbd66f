from jinx_envs.engine import choose, count_bits, has, lowest_bit, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.characters.experimental import lleech
from jinx_envs.games.clocktower.mechanics.grimoire import (
    aim,
    doom,
    seats_with,
    sober,
    team_of,
    working_uses,
)
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model.state import EVIL, MADNESS, State
from jinx_envs.games.clocktower.storyteller import choices as st

SUMMARY = (
    "Every night it names two seats. The first is told the second, and next day must suspect, "
    "nominate or vote for it; if not, either may die."
)

NOBODY_DIES, FIRST, SECOND, BOTH, BOTH_REVERSED = range(5)


@rule
def act(s: State, use: int, a: int, b: int) -> None:
    aim(s, use, a)
    s.memory[use] = b
    learn(s, use, cast.HARPY, a, b, NONE)
    if sober(s, use):
        learn(s, a, topics.HARPY_MADNESS, b, NONE, NONE)


@rule
def _usual(s: State, a: int, b: int) -> int:
    if not has(s.alive, a) and team_of(s, a) == EVIL:
        return NOBODY_DIES
    victim = a if has(s.alive, a) else b
    executed = 0 if s.block == NONE else 1 << s.block & ~lleech.tied_to(s, s.alive)
    left = s.alive & ~(1 << victim | executed | lleech.tied_to(s, executed))
    if has(seats_with(s, cast.DEMONS) | lleech.hosts(s), victim) or count_bits(left) < 3:
        return NOBODY_DIES
    return FIRST if victim == a else SECOND


@rule
def judge_madness(s: State) -> bool:
    """Judge one pair, or kill the second of one already judged. False when none is left."""
    if s.next_doomed:
        doom(s, lowest_bit(s.next_doomed), MADNESS)
        s.next_doomed = 0
        return True
    uses = working_uses(s, cast.HARPY)
    while uses and s.target[lowest_bit(uses)] == NONE:
        uses &= uses - 1
    if not uses:
        return False
    use = lowest_bit(uses)
    a, b = s.target[use], s.memory[use]
    s.target[use] = NONE
    if has(s.pressed[a], b) or not (s.plan.talk_rounds or has(s.could_press[a], b)):
        return True
    deaths = choose(s, st.HARPY_DEATHS, (1 << 5) - 1, _usual(s, a, b))
    if deaths != NOBODY_DIES:
        doom(s, a if deaths == FIRST or deaths == BOTH else b, MADNESS)
    if deaths >= BOTH:
        s.next_doomed = 1 << (b if deaths == BOTH else a)
    return True
