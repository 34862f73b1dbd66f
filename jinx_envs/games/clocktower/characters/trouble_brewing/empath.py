from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.grimoire import living_neighbours, owner
from jinx_envs.games.clocktower.mechanics.information import reliable
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import counts_evil
from jinx_envs.games.clocktower.model import declare, meaning
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import NONE, TOWNSFOLK, TROUBLE_BREWING, Use

EMPATH = declare.character(
    4,
    "Empath",
    TOWNSFOLK,
    TROUBLE_BREWING,
    "Every night it hears a count of the evil among its nearest living neighbours.",
    lot=True,
)
NEIGHBOURS = declare.topic(EMPATH, "count", "evil among my living neighbours: {0}")


@declare.night(EMPATH, first=55, other=75)
def act(s: State, use: Use) -> None:
    bend = reliable(s, use)
    left, right = living_neighbours(s, owner(s, use))
    evil = counts_evil(s, left, bend) + counts_evil(s, right, bend)
    learn(s, use, NEIGHBOURS, information.number(s, use, evil, 2), NONE, NONE)


@meaning.answer(NEIGHBOURS)
def true_count(truth: meaning.Truth) -> int:
    around = (*truth.seats[truth.speaker + 1 :], *truth.seats[: truth.speaker])
    living = [seat for seat in around if truth.alive(seat)]
    return truth.evil(living[0]) + truth.evil(living[-1])
