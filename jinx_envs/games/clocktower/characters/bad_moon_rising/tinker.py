from jinx_envs.engine import has
from jinx_envs.games.clocktower.characters.experimental import lleech
from jinx_envs.games.clocktower.mechanics import deaths
from jinx_envs.games.clocktower.mechanics.grimoire import living, owner, seats_of, sober
from jinx_envs.games.clocktower.model import declare, meaning, on
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import ANY_DEMON, BAD_MOON_RISING, OUTSIDER, Use
from jinx_envs.games.clocktower.storyteller import choices, kinds

TINKER = declare.character(
    64,
    "Tinker",
    OUTSIDER,
    BAD_MOON_RISING,
    "The Storyteller may kill it, on any night but the first or at the end of any day.",
)
BY_NIGHT = kinds.kind(
    "tinker_night",
    "answer",
    about="Whether the Tinker dies tonight; one night in four, unless that would end the game.",
)
BY_DAY = kinds.kind(
    "tinker_day",
    "answer",
    about="Whether the Tinker dies at dusk; never.",
)
declare.ruling(
    TINKER,
    '"At any time" is two moments: its place in the night order, and dusk.',
)


@declare.night(TINKER, other=70, silent=True)
def act(s: State, use: Use) -> None:
    seat = owner(s, use)
    if not (has(s.alive, seat) and sober(s, use)):
        return
    decisive = living(s) <= 3 or has(seats_of(s, ANY_DEMON) | lleech.hosts(s), seat)
    one_in = 0 if decisive else 4
    if choices.choose_leaning(s, BY_NIGHT, choices.YES_OR_NO, choices.NO, choices.YES, one_in):
        deaths.kill(s, use, seat)


@on.dusk(TINKER)
def on_dusk(s: State, use: Use) -> None:
    mortal = has(s.alive, owner(s, use)) and sober(s, use)
    if mortal and choices.choose_fixed(s, BY_DAY, choices.YES_OR_NO, 0):
        deaths.kill(s, use, owner(s, use))


meaning.kills_by_night(TINKER)
