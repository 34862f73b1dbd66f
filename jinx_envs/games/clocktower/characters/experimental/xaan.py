from jinx_envs.engine import rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.mechanics.grimoire import seats_with
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.storyteller import choices as st

SUMMARY = (
    "The Storyteller picks how many Outsiders are dealt. On the night with that number, every "
    "Townsfolk is poisoned until the next dusk."
)


@rule
def outsiders(s: State, usual: int, legal: int) -> int:
    near = legal & (0b1111 << usual >> 1) & 0b11110  # one fewer to two more, within 1 to 4
    return st.choose_among(s, st.XAAN_X, legal, st.prefer(near, 1))


@rule
def act(s: State, use: int) -> None:
    # Not through `aim`: it makes no choice, so its poison starts as soon as it is healthy.
    if s.day == s.outsiders:
        s.target[use], s.unsettled = s.owner[use], 1


@rule
def victims(s: State, use: int) -> int:
    return 0 if s.target[use] == NONE else seats_with(s, cast.ALL_TOWNSFOLK)
