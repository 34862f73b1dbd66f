from jinx_envs.engine import has
from jinx_envs.games.clocktower.mechanics import deaths, effects, uses
from jinx_envs.games.clocktower.mechanics.grimoire import others, owner, seats_of
from jinx_envs.games.clocktower.mechanics.uses import become, show_tokens
from jinx_envs.games.clocktower.model import declare, meaning, on
from jinx_envs.games.clocktower.model.effects import FOR_GOOD
from jinx_envs.games.clocktower.model.plan import bit_of
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_OUTSIDER,
    ATTACK,
    BY_ABILITY,
    DEMON,
    EVIL,
    SECTS_AND_VIOLETS,
    Seat,
    Use,
)

FANG_GU = declare.character(
    82,
    "Fang Gu",
    DEMON,
    SECTS_AND_VIOLETS,
    "From the second night it attacks a seat. Once in a game, an Outsider that this would kill "
    "turns into an evil Fang Gu, and the attacker dies in its place. One more Outsider is dealt.",
    outsiders=[1],
    as_lot="Tonight the buyer attacks a seat. If the Fang Gu is on the script, the first Outsider "
    "that this would kill turns into an evil one, and the buyer dies in its place.",
)
PREY = declare.topic(FANG_GU, "seat", "I attacked {0}", picks=1)
declare.night(FANG_GU, PREY, other=44)(deaths.attack)
declare.ruling(
    FANG_GU,
    "A Fang Gu moves only to a true Outsider, and nothing can then save the attacker. As a lot it "
    "too moves, which kills the buyer and leaves two Demons, but only if the Fang Gu is on the "
    "script.",
)


@on.dying(FANG_GU, last=True)
def jump(s: State, use: Use, victim: Seat, cause: int, killer: Use) -> bool:
    outsider = has(seats_of(s, ANY_OUTSIDER) & s.alive & others(s, use), victim)
    if killer != use or cause != ATTACK or not outsider or effects.remembered(s, FANG_GU):
        return False
    if not bit_of(s.plan, FANG_GU):  # a lot from off the script, which has no token to give
        return False
    effects.remember(s, FANG_GU, 1, FOR_GOOD)
    uses.set_team(s, victim, EVIL)
    become(s, victim, FANG_GU, FANG_GU)
    show_tokens(s, 1 << victim)
    s.resting, s.acting = s.resting | 1 << victim, s.acting & ~(1 << victim)
    deaths.doom(s, owner(s, use), BY_ABILITY + FANG_GU, use, deaths.UNSTOPPABLE)
    return True


meaning.renews(FANG_GU, ANY_DEMON, needs_death=False)
