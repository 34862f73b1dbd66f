from jinx_envs.engine import has
from jinx_envs.games.clocktower.mechanics import effects, jinxes
from jinx_envs.games.clocktower.mechanics.grimoire import fails, living_demons, owner
from jinx_envs.games.clocktower.model import declare, meaning, on
from jinx_envs.games.clocktower.model.effects import FOR_GOOD
from jinx_envs.games.clocktower.model.plan import bit_of
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    BY_ABILITY,
    MINION,
    NONE,
    TROUBLE_BREWING,
    Seat,
    Use,
)

SCARLET_WOMAN = declare.character(
    19,
    "Scarlet Woman",
    MINION,
    TROUBLE_BREWING,
    "It takes the Demon's place if the Demon dies while at least five are alive.",
)
declare.ruling(
    SCARLET_WOMAN, "Its jinx with the Fang Gu holds whenever that Demon is on the script."
)
FANG_GU = declare.jinx(
    SCARLET_WOMAN,
    "fanggu",
    "The Scarlet Woman stays as it is while a second Demon lives, as when a Fang Gu moves on.",
)


AL_HADIKHIA = declare.jinx(
    SCARLET_WOMAN,
    "alhadikhia",
    "If the Al-Hadikhia raises a Demon whose place the Scarlet Woman took, she is the Scarlet "
    "Woman again.",
)


@on.succession(SCARLET_WOMAN)
def take_over(s: State, use: Use, cause: int, alive_before: int) -> Seat:
    seat = owner(s, use)
    jinxes.applies(s, FANG_GU, cause == BY_ABILITY + jinxes.other(FANG_GU))
    # An ability that killed the Demon may have put another in its place.
    if living_demons(s) and (cause >= BY_ABILITY or jinxes.on_script(s, FANG_GU)):
        return NONE
    # The dying Demon counts among the five.
    if alive_before < 5 or not has(s.alive, seat) or fails(s, use):
        return NONE
    s.woke |= s.night << seat
    if bit_of(s.plan, jinxes.other(AL_HADIKHIA)):
        effects.remember(s, SCARLET_WOMAN, 1 << seat, FOR_GOOD)
    return seat


meaning.renews(SCARLET_WOMAN, ANY_DEMON, needs_death=True)
