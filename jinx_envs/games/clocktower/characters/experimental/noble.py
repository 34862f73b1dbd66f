from jinx_envs.engine import all_seats, count_bits, draw, nth_bit, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.mechanics.grimoire import sober
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import counts_evil, possible_teams
from jinx_envs.games.clocktower.model.state import EVIL, State
from jinx_envs.games.clocktower.storyteller import choices as st

SUMMARY = "On its first night it is shown three seats, of which exactly one is evil."


@rule
def _fits(must: int, may: int, trio: int) -> bool:
    """Whether exactly one of three seats can count as evil."""
    return count_bits(trio & must) <= 1 and trio & may != 0


@rule
def _true_trio(s: State, evil: int, others: int) -> int:
    trio = 1 << st.pick(s, st.prefer(evil & others, st.prefer(evil, others)))
    for _ in range(2):
        good = all_seats(s.players) & ~evil & ~trio
        trio |= 1 << st.pick(s, st.prefer(good & others, st.prefer(good, others & ~trio)))
    return trio


@rule
def _false_trio(s: State, others: int) -> int:
    trio = 0
    for _ in range(100):
        trio = 0
        for _ in range(3):
            trio |= 1 << st.pick(s, others & ~trio)
        if count_bits(trio & s.evil) != 1:
            break
    return trio


@rule
def _can_join(s: State, must: int, may: int, chosen: int) -> int:
    """The seats that leave `chosen` on the way to a legal trio."""
    seats = 0
    for seat in range(s.players):
        for second in range(s.players):
            for third in range(second + 1):
                trio = chosen | 1 << seat | 1 << second | 1 << third
                if count_bits(trio) == 3 and _fits(must, may, trio):
                    seats |= 1 << seat
    return seats & ~chosen


@rule
def act(s: State, use: int) -> None:
    everyone, healthy = all_seats(s.players), sober(s, use)
    others = everyone & ~(1 << s.owner[use])
    must = may = evil = chosen = 0
    for seat in range(s.players):
        teams = possible_teams(s, seat)
        must |= 1 << seat if teams == 1 << EVIL else 0
        may |= (teams >> EVIL) << seat
        evil |= counts_evil(s, seat, healthy) << seat
    if healthy or not draw(s, 4):
        usual = _true_trio(s, st.prefer(evil, may), others)
    else:
        usual = _false_trio(s, others)
    for _ in range(3):
        legal = st.prefer(_can_join(s, must, may, chosen) if healthy else 0, everyone & ~chosen)
        chosen |= 1 << st.choose_among(s, st.NOBLE_TRIPLE, legal, usual)
    learn(s, use, cast.NOBLE, nth_bit(chosen, 0), nth_bit(chosen, 1), nth_bit(chosen, 2))
