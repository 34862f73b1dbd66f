from jinx_envs.engine import rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.mechanics.deaths import attack
from jinx_envs.games.clocktower.mechanics.grimoire import seats_with
from jinx_envs.games.clocktower.model.state import OWN_ATTACK, State
from jinx_envs.games.clocktower.storyteller import choices as st

SUMMARY = (
    "From the second night it attacks a seat. If it kills itself, a living Minion becomes the Imp."
)


@rule
def act(s: State, use: int, target: int) -> None:
    attack(s, use, target, OWN_ATTACK)


@rule
def heir(s: State) -> int:
    minions = seats_with(s, cast.MINIONS) & s.alive if s.cause == OWN_ATTACK else 0
    return st.choose_among(s, st.IMP_HEIR, minions, 0) if minions else NONE
