from jinx_envs.engine import draw, has, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.grimoire import sober
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import possible_types
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.storyteller import choices as st

SUMMARY = "From the second night it hears whether a Minion nominated that day."


@rule
def on_nomination(s: State, nominator: int) -> None:
    """Note what the nominator is now: by night it may be something else."""
    s.nominator_types[nominator] = (
        possible_types(s, nominator) << 2 | cast.TYPE_OF[s.character[nominator]]
    )


@rule
def _counts_as(s: State, own: int, types: int) -> int:
    """A type for a possible Minion. Half the time it is one that changes the answer."""
    minion = 1 << cast.MINION
    if types == minion:
        return own
    misleading = ~minion if own == cast.MINION else minion
    return st.choose_among(s, st.REGISTER_TYPE, types, 1 << own if draw(s, 2) else misleading)


@rule
def act(s: State, use: int) -> None:
    healthy, found = sober(s, use), 0
    for seat in range(s.players):
        if has(s.nominators, seat):
            kind, types = s.nominator_types[seat] & 3, s.nominator_types[seat] >> 2
            if healthy and has(types, cast.MINION):
                kind = _counts_as(s, kind, types)
            found |= 1 if kind == cast.MINION else 0
    learn(s, use, cast.TOWN_CRIER, information.yes_or_no(s, healthy, found), NONE, NONE)
