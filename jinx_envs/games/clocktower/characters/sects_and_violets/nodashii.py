from jinx_envs.engine import all_seats, count_bits, lowest_bit, nth_bit, rule, seat_after
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.mechanics.deaths import attack
from jinx_envs.games.clocktower.mechanics.grimoire import seats_with
from jinx_envs.games.clocktower.model.state import ATTACK, State

SUMMARY = (
    "From the second night it attacks a seat. The nearest Townsfolk on each side of it is poisoned."
)


@rule
def act(s: State, use: int, target: int) -> None:
    attack(s, use, target, ATTACK)


@rule
def victims(s: State, use: int) -> int:
    seat, n = s.owner[use], s.players
    townsfolk = seats_with(s, cast.ALL_TOWNSFOLK) & ~(1 << seat)
    around = (townsfolk | townsfolk << n) >> seat & all_seats(n)
    if not around:
        return 0
    nearest, furthest = lowest_bit(around), nth_bit(around, count_bits(around) - 1)
    return (1 << seat_after(seat, nearest, n) | 1 << seat_after(seat, furthest, n)) & ~s.safe
