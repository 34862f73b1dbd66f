from jinx_envs.engine import all_seats, draw, has, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.characters.experimental import lleech
from jinx_envs.games.clocktower.mechanics.grimoire import team_of, working_uses
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model.state import EVIL, State
from jinx_envs.games.clocktower.storyteller import choices as st

SUMMARY = (
    "It may ask once, in private by day, for advice: a seat to execute, spare, trust or doubt."
)


@rule
def _sound_advice(s: State, seat: int, verb: int) -> int:
    """The seats of which this verb would help the asker's team."""
    evil, harmful = s.evil, s.evil | lleech.hosts(s)
    if verb == topics.EXECUTE or verb == topics.SPARE:
        for_good = harmful if verb == topics.EXECUTE else ~harmful
        return s.alive & (~for_good if team_of(s, seat) == EVIL else for_good)
    trusted = evil if team_of(s, seat) == EVIL else ~(evil | s.impaired)
    return trusted if verb == topics.TRUST_THEM else ~trusted


@rule
def answer(s: State, use: int) -> None:
    seat, healthy = s.owner[use], has(working_uses(s, cast.FISHERMAN), use)
    others = all_seats(s.players) & ~(1 << seat)
    flip = 0 if healthy or not draw(s, 4) else others
    verbs = usual = 0
    for verb in range(topics.EXECUTE, topics.DOUBT + 1):
        fitting = (_sound_advice(s, seat, verb) & others) ^ flip
        usual |= 1 << verb if fitting else 0
        verbs |= 1 << verb if fitting or not healthy else 0
    shift = st.FIRST_ADVICE - topics.EXECUTE
    verb = st.choose_among(s, st.FISHERMAN_ADVICE, verbs << shift, usual << shift) - shift
    fitting = (_sound_advice(s, seat, verb) & others) ^ flip
    about = st.choose_among(s, st.FISHERMAN_ADVICE, fitting if healthy else others, fitting)
    learn(s, use, cast.FISHERMAN, about, verb, NONE)
