from jinx_envs.engine import all_seats, choose, draw, has, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.mechanics.grimoire import sober, team_of
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model.state import EVIL, State
from jinx_envs.games.clocktower.storyteller import choices as st

SUMMARY = (
    "Every night it is shown the seat that the Storyteller thinks it should talk to. It is a "
    "hint, never a fact."
)


@rule
def _weight(s: State, use: int, seat: int) -> int:
    if seat == s.owner[use]:
        return 0
    if not sober(s, use):
        return 1
    if team_of(s, s.owner[use]) == EVIL:
        return 4 if team_of(s, seat) == EVIL else 1
    if team_of(s, seat) == EVIL:
        return 1
    if has(s.impaired, seat):
        return 2
    return 4 if has(s.informed, seat) else 1


@rule
def act(s: State, use: int) -> None:
    total = usual = 0
    for seat in range(s.players):
        weight = _weight(s, use, seat)
        total += weight
        if weight and draw(s, total) < weight:
            usual = seat
    others = all_seats(s.players) & ~(1 << s.owner[use])
    learn(s, use, cast.HIGH_PRIESTESS, choose(s, st.PRIESTESS_SEAT, others, usual), NONE, NONE)
