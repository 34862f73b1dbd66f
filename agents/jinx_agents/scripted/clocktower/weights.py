"""Ways to put weight on actions."""

from jinx_agents.scripted.clocktower.mind import Mind
from jinx_envs.engine import Floats, has, rule
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.view.observation import place_in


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
    if character >= 0 and has(m.script, character):
        favour(m, out, verb, place_in(m.script, character), weight)


@rule
def answer(m: Mind, out: Floats, yes: float) -> None:
    favour(m, out, events.YES, 0, yes)
    favour(m, out, events.NO, 0, 1 - yes)
