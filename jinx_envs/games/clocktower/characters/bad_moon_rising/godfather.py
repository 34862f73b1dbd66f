from jinx_envs.engine import count_bits, lowest_bit, rule
from jinx_envs.games.clocktower.mechanics import deaths, information
from jinx_envs.games.clocktower.mechanics.grimoire import in_play
from jinx_envs.games.clocktower.mechanics.information import reliable
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model import declare, meaning
from jinx_envs.games.clocktower.model.catalogue import ONCE
from jinx_envs.games.clocktower.model.plan import character_at, on_script
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_OUTSIDER,
    BAD_MOON_RISING,
    MINION,
    NONE,
    OUTSIDER,
    Seat,
    Use,
)
from jinx_envs.games.clocktower.storyteller import kinds

GODFATHER = declare.character(
    66,
    "Godfather",
    MINION,
    BAD_MOON_RISING,
    "On its first night it is shown each Outsider in play. On the night after an Outsider dies by "
    "day, it kills a seat. One Outsider more, or one fewer, is dealt.",
    outsiders=[-1, 1],
    as_lot="Tonight the buyer is shown each Outsider in play. If an Outsider dies today, the "
    "buyer also kills a seat.",
)
HIT = declare.topic(GODFATHER, "seat", "I had {0} killed", picks=1)
OUTSIDER_SEEN = declare.topic(
    GODFATHER, "outsider", "the {0} is in play", number=179, name="outsider"
)
NONE_SEEN = declare.topic(GODFATHER, "", "no Outsider is in play", number=180, name="zero")
SHOWN = kinds.kind(
    "godfather_outsiders",
    "character",
    about="Each Outsider shown to a drunk or poisoned Godfather; uniform.",
)
declare.ruling(
    GODFATHER,
    "A Tea Lady, an Exorcist and a Godfather go by true teams and types, which no Recluse or Spy "
    "bends.",
    "An impaired Godfather is shown the right number of Outsiders, but they may be any.",
)


@declare.night(GODFATHER, first=37, other=55.9, when=ONCE)
def survey(s: State, use: Use) -> None:
    """If it is impaired it is shown as many, but they may be any."""
    left = on_script(s.plan, ANY_OUTSIDER)
    true = left & in_play(s)
    if not true:
        learn(s, use, NONE_SEEN, NONE, NONE, NONE)
    for _ in range(count_bits(true)):
        shown = lowest_bit(left & true)
        if not reliable(s, use):
            shown = information.inform(s, use, SHOWN, left, true, left, 0, 0)
        left &= ~(1 << shown)
        learn(s, use, OUTSIDER_SEEN, character_at(s.plan, shown), NONE, NONE)


@rule
def an_outsider_died(s: State) -> bool:
    return s.died_today_types & ANY_OUTSIDER != 0


declare.night(GODFATHER, HIT, other=56, wakes=an_outsider_died)(deaths.kill)

meaning.true(OUTSIDER_SEEN)(meaning.in_play)
meaning.true(NONE_SEEN)(meaning.none_of_type(OUTSIDER))
meaning.kills_by_night(GODFATHER)


@meaning.fits(HIT)
def follows_a_death(town: meaning.Town, seat: Seat) -> bool:
    return town.died_yesterday()
