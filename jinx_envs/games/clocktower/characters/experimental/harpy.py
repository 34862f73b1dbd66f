from jinx_envs.engine import count_bits, has, lowest_bit, rule
from jinx_envs.games.clocktower.characters.experimental import lleech
from jinx_envs.games.clocktower.mechanics import deaths, effects
from jinx_envs.games.clocktower.mechanics.grimoire import fails, seats_of, team_of, works
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model import declare, meaning, on
from jinx_envs.games.clocktower.model.effects import CANNOT_DIE, MAD
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    EVIL,
    EXPERIMENTAL,
    MADNESS,
    MINION,
    NONE,
    Seat,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

HARPY = declare.character(
    39,
    "Harpy",
    MINION,
    EXPERIMENTAL,
    "Every night it names two seats. The first is told the second, and next day must suspect, "
    "nominate or vote for it; if not, either may die.",
    reminder="mad about {seat}",
)
PAIR = declare.topic(
    HARPY,
    "place place",
    "I chose to make {0} mad that {1} is evil",
    picks=2,
    prompt="The first seat that you choose must accuse the second tomorrow, or risk a death.",
)
SUMMONS = declare.topic(
    HARPY,
    "seat",
    "the Harpy has made me mad that {0} is evil",
    number=73,
    name="madness",
    told=True,
)
DEATHS = kinds.kind(
    "harpy_deaths",
    words=("nobody", "a", "b", "ab", "ba"),
    about="Who dies of a Harpy's madness, where `a` is the mad seat; `a`, or `b` if `a` is dead "
    "and good, but never a Demon or host, nor so that under three survive the day.",
)
NOBODY_DIES, FIRST, SECOND, BOTH, BOTH_REVERSED = range(5)
declare.ruling(
    HARPY,
    "The first seat complies by a public `suspect` of the second, a nomination of it, or a yes "
    "vote on it, that day. A seat that had no chance to do any of them is excused. The test comes "
    "after nominations close and before the execution, and a death from it is no execution.",
)


@declare.night(HARPY, PAIR, first=44, other=30)
def act(s: State, use: Use, mad: Seat, accused: Seat) -> None:
    effects.aim(s, use, MAD, 1 << mad, effects.until_dusk(s, 0))
    s.memory[use] = accused
    if not fails(s, use):
        learn(s, mad, SUMMONS, accused, NONE, NONE)


@rule
def _usual(s: State, mad: Seat, accused: Seat) -> int:
    """Punish the breach, unless that would decide the game."""
    if not has(s.alive, mad) and team_of(s, mad) == EVIL:
        return NOBODY_DIES
    victim = mad if has(s.alive, mad) else accused
    executed = 0 if s.block == NONE else 1 << s.block & ~effects.affected(s, CANNOT_DIE)
    left = s.alive & ~(1 << victim | executed | lleech.tied_to(s, executed))
    if has(seats_of(s, ANY_DEMON) | lleech.hosts(s), victim) or count_bits(left) < 3:
        return NOBODY_DIES
    return FIRST if victim == mad else SECOND


@on.close(HARPY)
def judge_madness(s: State, use: Use) -> bool:
    if not (effects.marked(s, use, MAD) and works(s, use)):
        return False
    mad, accused = lowest_bit(effects.marked(s, use, MAD)), s.memory[use] + 0
    effects.lift(s, use, MAD)
    had_a_chance = s.plan.talk_rounds or has(s.could_press[mad] + 0, accused)
    if has(s.pressed[mad] + 0, accused) or not had_a_chance:
        return True
    fate = choices.choose_fixed(s, DEATHS, (1 << 5) - 1, _usual(s, mad, accused))
    if fate != NOBODY_DIES:
        deaths.doom(s, mad if fate == FIRST or fate == BOTH else accused, MADNESS, use, 0)
    if fate >= BOTH:
        deaths.doom(s, accused if fate == BOTH else mad, MADNESS, use, deaths.LATER)
    return True


meaning.fits(SUMMONS)(meaning.another_seat)
