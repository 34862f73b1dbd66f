"""Small rules that every game needs: sets of seats, the circle, rewards and endings."""

from jinx_envs.engine.jit.intrinsics import count_bits
from jinx_envs.engine.jit.program import rule
from jinx_envs.engine.state import TERMINATED, TRUNCATED, Core

WAIT = 0


@rule
def has(members: int, member: int) -> bool:
    """Whether a bit set holds `member`."""
    return (members >> member) & 1 == 1


@rule
def nth_bit(members: int, n: int) -> int:
    """The member of a bit set that has `n` smaller ones."""
    # Halving has no branch that depends on luck, which a processor would mispredict.
    found = 0
    for width in (32, 16, 8, 4, 2, 1):
        below = count_bits((members >> found) & ((1 << width) - 1))
        passed = 1 if n >= below else 0
        n -= passed * below
        found += passed * width
    return found


@rule
def all_seats(players: int) -> int:
    return (1 << players) - 1


@rule
def seat_after(seat: int, steps: int, players: int) -> int:
    """The seat `steps` places clockwise of `seat`: an egocentric target as a real seat."""
    other = seat + steps
    return other - players if other >= players else other


@rule
def steps_to(seat: int, other: int, players: int) -> int:
    """How many places clockwise of `seat` the `other` sits: a real seat as an egocentric one."""
    return other - seat if other >= seat else other - seat + players


@rule
def pay(s: Core, seat: int, amount: float) -> None:
    s.reward[seat] += amount
    s.paid = 1


@rule
def pay_winner(s: Core, winner: int) -> None:
    """Pay the winner 1, shared as a loss among all the others."""
    loss = -1.0 / (s.players - 1)
    for seat in range(s.players):
        pay(s, seat, 1.0 if seat == winner else loss)


@rule
def end(s: Core) -> None:
    s.status = TERMINATED
    s.owed = 0


@rule
def truncate(s: Core) -> None:
    s.status = TRUNCATED
    s.owed = 0
