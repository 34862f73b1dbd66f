"""Playing for the reverse, once a seat knows of a Heretic. Every rule here needs beliefs."""

from jinx_agents.scripted.clocktower.mind import Mind, claiming, hot, on_script
from jinx_agents.scripted.clocktower.weights import favour
from jinx_envs.engine import Floats, Mask, count_bits, has, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.view import observation as o

DISBELIEF = 0.8  # a Heretic has lied all game, so only this much suspicion discredits its claim


@rule
def is_reversed(m: Mind) -> bool:
    heretics = claiming(m, cast.HERETIC) & ~m.allies if on_script(m, cast.HERETIC) else 0
    for seat in range(m.players if heretics else 0):
        if has(heretics, seat) and (m.evil or m.p_evil[seat] < DISBELIEF):
            return True
    return m.heresy != 0


@rule
def _appeal(m: Mind, seat: int) -> float:
    """Evil now wants its Demon dead, and good anyone else."""
    return float(m.demon >> seat & 1) if m.evil else float(1.0 - m.p_demon[seat])


@rule
def wants_dead(m: Mind, seen: Floats, seat: int) -> bool:
    block, living = hot(seen, m.at[o.BLOCK], m.players), count_bits(m.alive)
    if not has(m.alive, seat) or (seat == 0 and not m.evil and living > 3):
        return False
    if block != NONE:
        return _appeal(m, seat) > _appeal(m, block)
    return _appeal(m, seat) >= 1 - 1 / max(living - 1, 2)


@rule
def nominate(m: Mind, seen: Floats, mask: Mask, out: Floats) -> None:
    best = NONE
    for seat in range(m.players):
        willing = mask[m.first[events.NOMINATE] + seat] and wants_dead(m, seen, seat)
        if willing and (best == NONE or _appeal(m, seat) > _appeal(m, best)):
            best = seat
    favour(m, out, events.PASS if best == NONE else events.NOMINATE, max(best, 0), 1.0)
