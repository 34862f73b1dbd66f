from jinx_envs.games.clocktower.mechanics import information, registration
from jinx_envs.games.clocktower.mechanics.grimoire import others, team_of
from jinx_envs.games.clocktower.mechanics.information import reliable
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import registered
from jinx_envs.games.clocktower.model import declare, meaning, parts
from jinx_envs.games.clocktower.model.catalogue import ONCE
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import EXPERIMENTAL, GOOD, NONE, TOWNSFOLK, Use
from jinx_envs.games.clocktower.storyteller import kinds

STEWARD = declare.character(
    87,
    "Steward",
    TOWNSFOLK,
    EXPERIMENTAL,
    "On its first night it is shown another seat that is good.",
    lot=True,
)
FRIEND = declare.topic(STEWARD, "seat", "{0} is good", leans=parts.FOR)
SHOWN = kinds.kind(
    "steward_seat",
    "number",
    about="The seat shown to a Steward; a truly good one, or if it is impaired an evil one three "
    "times in four.",
)


@declare.night(STEWARD, first=62, other=82.2, when=ONCE)
def act(s: State, use: Use) -> None:
    good, sure = ~s.evil, reliable(s, use)
    seems = registration.could_be_on(s, GOOD) if sure else good
    friend = information.inform(
        s, use, SHOWN, others(s, use), seems, good if sure else ~good, good, 0 if sure else 4
    )
    registered(s, team_of(s, friend), GOOD)
    learn(s, use, FRIEND, friend, NONE, NONE)


meaning.true(FRIEND)(lambda truth, seat: not truth.evil(seat))
meaning.fits(FRIEND)(meaning.another_seat)
