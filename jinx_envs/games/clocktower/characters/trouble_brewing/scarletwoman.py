from jinx_envs.engine import has
from jinx_envs.games.clocktower.mechanics.grimoire import fails, living_demons, owner
from jinx_envs.games.clocktower.model import declare, meaning, on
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
declare.jinx(SCARLET_WOMAN, "fanggu", "The Scarlet Woman stays as it is when a Fang Gu moves on.")


@on.succession(SCARLET_WOMAN)
def take_over(s: State, use: Use, cause: int, alive_before: int) -> Seat:
    seat = owner(s, use)
    if cause >= BY_ABILITY and living_demons(s):  # that ability has put another in its place
        return NONE
    # The dying Demon counts among the five.
    if alive_before < 5 or not has(s.alive, seat) or fails(s, use):
        return NONE
    s.woke |= s.night << seat
    return seat


meaning.renews(SCARLET_WOMAN, ANY_DEMON, needs_death=True)
