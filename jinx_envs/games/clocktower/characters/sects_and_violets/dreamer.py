from jinx_envs.engine import has, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.mechanics.grimoire import sober
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import counts_as
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.storyteller import choices as st

SUMMARY = (
    "Every night it names another seat, and is shown a good and an evil character, of which that "
    "seat holds one."
)


@rule
def act(s: State, use: int, target: int) -> None:
    goods, evils = s.plan.script & cast.GOOD_CHARACTERS, s.plan.script & cast.EVIL_CHARACTERS
    if not sober(s, use):
        good = st.choose_among(s, st.IMPAIRED_DREAM, goods, 0)
        evil = st.choose_among(s, st.IMPAIRED_DREAM, evils, 0)
    else:
        good = evil = counts_as(s, target, True)
        if has(evils, evil):
            good = st.choose_among(s, st.DREAMER_DECOY, goods, s.bluffs)
        else:
            evil = st.choose_among(s, st.DREAMER_DECOY, evils, 0)
    learn(s, use, cast.DREAMER, target, good, evil)
