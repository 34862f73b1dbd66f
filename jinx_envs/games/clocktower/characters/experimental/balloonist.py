from jinx_envs.engine import all_seats, draw, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.mechanics.grimoire import seats_with, sober
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import counts_as_type, possible_types
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.storyteller import choices as st

SUMMARY = (
    "Every night it is shown a seat whose type differs from that of the last one shown. One more "
    "Outsider may be dealt."
)

_TYPE_BITS = 3  # its memory holds the last type plus 1, and above that the seats shown so far


@rule
def act(s: State, use: int) -> None:
    last, seen = (s.memory[use] & 7) - 1, s.memory[use] >> _TYPE_BITS
    everyone, legal, types = all_seats(s.players), 0, 0
    for seat in range(s.players):
        kind = counts_as_type(s, cast.TYPE_OF[s.character[seat]], possible_types(s, seat))
        types |= kind << 2 * seat
        legal |= 1 << seat if kind != last or not sober(s, use) else 0
    legal, others = st.prefer(legal, everyone), everyone & ~(1 << s.owner[use])
    usual = st.prefer(legal & others & ~seen, legal & others)
    if not sober(s, use) and last != NONE:
        same = seats_with(s, cast.OF_TYPE[last])
        usual = st.prefer(others & (same if draw(s, 4) else ~same), others)
    shown = st.choose_among(s, st.BALLOONIST_SEAT, legal, usual)
    s.memory[use] = (seen | 1 << shown) << _TYPE_BITS | 1 + (types >> 2 * shown & 3)
    learn(s, use, cast.BALLOONIST, shown, NONE, NONE)


@rule
def adds_outsider(s: State, may_stay: bool, may_add: bool) -> int:
    legal = (1 if may_stay else 0) | (2 if may_add else 0)
    return st.choose_among(s, st.BALLOONIST_OUTSIDER, legal, 0)
