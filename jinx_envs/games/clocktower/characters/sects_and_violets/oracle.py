from jinx_envs.engine import has
from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.grimoire import living
from jinx_envs.games.clocktower.mechanics.information import reliable
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import counts_evil
from jinx_envs.games.clocktower.model import declare, meaning, parts
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import NONE, SECTS_AND_VIOLETS, TOWNSFOLK, Use

ORACLE = declare.character(
    75,
    "Oracle",
    TOWNSFOLK,
    SECTS_AND_VIOLETS,
    "From the second night it hears a count of the evil among the dead.",
    lot=True,
)
TOLL = declare.topic(ORACLE, "number", "evil among the dead: {0}")


@declare.night(ORACLE, other=81)
def act(s: State, use: Use) -> None:
    evil = 0
    for seat in range(s.players):
        evil += 0 if has(s.alive, seat) else counts_evil(s, seat, reliable(s, use))
    # With nobody dead, a Vortox still needs a false answer.
    most = min(max(s.players - living(s), 1), parts.MAX_NUMBER)
    learn(s, use, TOLL, information.number(s, use, min(evil, most), most), NONE, NONE)


@meaning.answer(TOLL)
def true_count(truth: meaning.Truth) -> int:
    return min(
        sum(truth.evil(seat) and not truth.alive(seat) for seat in truth.seats), parts.MAX_NUMBER
    )


@meaning.fits(TOLL)
def within_the_dead(town: meaning.Town, count: int) -> bool:
    return count <= max(sum(not town.alive_at_dawn(seat) for seat in range(town.players)), 1)
