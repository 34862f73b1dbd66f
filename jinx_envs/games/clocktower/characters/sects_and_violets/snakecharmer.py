from jinx_envs.engine import has, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.mechanics.grimoire import become, show_tokens, sober, team_of
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model.state import State

SUMMARY = (
    "Every night it names a living seat. If that is the Demon, the two trade character and team, "
    "and the old Demon is poisoned for good."
)


@rule
def act(s: State, use: int, target: int) -> None:
    seat = s.owner[use]
    learn(s, use, cast.SNAKE_CHARMER, target, NONE, NONE)
    if not sober(s, use) or target == seat or not has(cast.DEMONS, s.character[target]):
        return
    if team_of(s, seat) != team_of(s, target):
        s.evil ^= 1 << seat | 1 << target
    demon = s.character[target]
    become(s, target, s.character[seat], s.ability[seat])
    become(s, seat, demon, demon)
    show_tokens(s, 1 << seat | 1 << target)
    s.poisoned_for_good |= 1 << target
