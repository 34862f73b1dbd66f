"""Ways to put weight on actions."""

from jinx_agents.scripted.clocktower.mind import Mind, on_script
from jinx_envs.engine import Floats, has, rule
from jinx_envs.games.clocktower.model import events


@rule
def favour(m: Mind, out: Floats, verb: int, place: int, weight: float) -> None:
    action = m.first[verb] + place
    if m.first[verb] <= action < m.first[verb + 1]:
        out[action] += weight


@rule
def favour_seats(m: Mind, out: Floats, verb: int, seats: int, weight: float) -> None:
    for seat in range(m.players):
        if has(seats, seat):
            favour(m, out, verb, seat, weight)


@rule
def favour_character(m: Mind, out: Floats, verb: int, character: int, weight: float) -> None:
    if on_script(m, character):
        favour(m, out, verb, m.place[character], weight)


@rule
def answer(m: Mind, out: Floats, yes: float) -> None:
    favour(m, out, events.YES, 0, yes)
    favour(m, out, events.NO, 0, 1 - yes)
