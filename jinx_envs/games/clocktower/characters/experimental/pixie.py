from jinx_envs.engine import lowest_bit, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.mechanics.grimoire import (
    in_play,
    seats_with,
    sober,
    take_up,
    working_uses,
)
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import disguises
from jinx_envs.games.clocktower.model.state import GAINED, LOT, State
from jinx_envs.games.clocktower.storyteller import choices as st

SUMMARY = (
    "On its first night it is shown a Townsfolk in play. If its latest public claim is that "
    "character when that seat dies, it gains the ability, and is not told."
)


@rule
def act(s: State, use: int) -> None:
    townsfolk, matches = s.plan.script & cast.ALL_TOWNSFOLK, 0
    for seat in range(s.players if sober(s, use) else 0):
        matches |= 1 << seat if (1 << s.character[seat] | disguises(s, seat)) & townsfolk else 0
    if matches:
        real = seats_with(s, townsfolk)
        marked = st.choose_among(
            s, st.PIXIE_SEAT, matches, st.prefer(real & ~(1 << s.owner[use]), real)
        )
        shown, own = s.character[marked], 1 << s.character[marked]
        if disguises(s, marked) & townsfolk:
            shown = st.choose_among(s, st.PIXIE_CHARACTER, townsfolk, own)
        if use != LOT:  # a lot is gone before it could earn anything
            s.target[use], s.memory[use] = marked, shown
    else:
        shown = st.choose_among(s, st.PIXIE_CHARACTER, townsfolk, ~in_play(s))
    learn(s, use, cast.PIXIE, shown, NONE, NONE)


@rule
def on_any_death(s: State, seat: int) -> None:
    uses = working_uses(s, cast.PIXIE)
    while uses:
        use = lowest_bit(uses)
        uses &= uses - 1
        mad = s.claimed[s.owner[use]] == 1 + s.memory[use] or not s.plan.talk_rounds
        if s.target[use] == seat and mad:
            take_up(s, GAINED, s.owner[use], s.memory[use])
