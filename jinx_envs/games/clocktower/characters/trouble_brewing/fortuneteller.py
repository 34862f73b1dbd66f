from jinx_envs.engine import all_seats, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.grimoire import sober
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import counts_among
from jinx_envs.games.clocktower.model.state import GAINED, State
from jinx_envs.games.clocktower.storyteller import choices as st

SUMMARY = (
    "Every night it names two seats and hears whether a Demon is among them. One good seat, its "
    "red herring, also gives a yes."
)


@rule
def draw_red_herring(s: State, use: int) -> None:
    good = all_seats(s.players) & ~s.evil
    if use >= GAINED or s.character[use] != cast.DRUNK:
        s.target[use] = st.choose_among(s, st.RED_HERRING, good, 0)


@rule
def act(s: State, use: int, a: int, b: int) -> None:
    healthy = sober(s, use)
    found = s.target[use] == a or s.target[use] == b
    found = found or counts_among(s, a, cast.DEMONS, st.REGISTER_DEMON, healthy) == 1
    found = found or counts_among(s, b, cast.DEMONS, st.REGISTER_DEMON, healthy) == 1
    learn(s, use, cast.FORTUNE_TELLER, a, b, information.yes_or_no(s, healthy, 1 if found else 0))
