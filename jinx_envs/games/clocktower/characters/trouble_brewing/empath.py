from jinx_envs.engine import has, rule, seat_after
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.grimoire import sober
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import counts_evil
from jinx_envs.games.clocktower.model.state import State

SUMMARY = "Every night it hears a count of the evil among its nearest living neighbours."


@rule
def _nearest_living(s: State, seat: int, stride: int) -> int:
    other = seat_after(seat, stride, s.players)
    while not has(s.alive, other):
        other = seat_after(other, stride, s.players)
    return other


@rule
def act(s: State, use: int) -> None:
    healthy, seat = sober(s, use), s.owner[use]
    evil = counts_evil(s, _nearest_living(s, seat, 1), healthy)
    evil += counts_evil(s, _nearest_living(s, seat, s.players - 1), healthy)
    learn(s, use, cast.EMPATH, information.number(s, healthy, evil, 2), NONE, NONE)
