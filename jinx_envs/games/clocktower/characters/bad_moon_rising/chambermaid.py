from jinx_envs.engine import count_bits, lowest_bit, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.grimoire import present, sober
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model.state import State

SUMMARY = (
    "Every night it names two other living seats, and hears how many of them woke for an ability "
    "of their own."
)


@rule
def act(s: State, use: int, a: int, b: int) -> None:
    woke, uses = s.woke, s.users[cast.CHAMBERMAID]
    while uses:  # another Chambermaid's waking counts, even if it is still to come
        other = lowest_bit(uses)
        uses &= uses - 1
        woke |= 1 << s.owner[other] if present(s, other) else 0
    count = count_bits(woke & (1 << a | 1 << b))
    learn(s, use, cast.CHAMBERMAID, a, b, information.number(s, sober(s, use), count, 2))
