from jinx_envs.engine import count_bits, rule, seat_after
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.grimoire import sober
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import counts_evil
from jinx_envs.games.clocktower.model.state import State

SUMMARY = "On its first night it hears how many times two evil seats are side by side."


@rule
def act(s: State, use: int) -> None:
    healthy, pairs = sober(s, use), 0
    for seat in range(s.players):
        neighbour = seat_after(seat, 1, s.players)
        pairs += counts_evil(s, seat, healthy) & counts_evil(s, neighbour, healthy)
    learn(s, use, cast.CHEF, information.number(s, healthy, pairs, count_bits(s.evil)), NONE, NONE)
