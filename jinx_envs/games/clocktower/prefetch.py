"""Tells the processor which parts of a large state a `Batch` touches next. It changes no game."""

from jinx_envs.engine import lowest_bit, rule, seat_after
from jinx_envs.engine.jit.intrinsics import prefetch_at
from jinx_envs.games.clocktower.model import state as g
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import SEATS


@rule
def anticipate(s: State) -> None:
    views, plan, rest = s.views, s.plan, s.owed & (s.owed - 1)
    if not rest:  # the beat will end, and the Grimoire be consulted
        for line in range(-32, 384, 32):
            prefetch_at(s.character, line)
        for line in range(-32, 192, 32):
            prefetch_at(s.claimed, line)
    for line in range(0, 7 * s.players + 15, 16):
        prefetch_at(views.asking, line)
    for line in range(0, s.players * plan.words + 15, 16):
        prefetch_at(views.bits, line)
    # Whoever still owes a decision is next; else the next voter, or the first seat.
    seat = seat_after(lowest_bit(s.owed | 1 << SEATS), 1, s.players) if s.stage == g.VOTE else 0
    seat = lowest_bit(rest) if rest else seat
    for line in range(0, plan.number_count + 63, 64):
        prefetch_at(views.numbers, seat * plan.number_count + line)
