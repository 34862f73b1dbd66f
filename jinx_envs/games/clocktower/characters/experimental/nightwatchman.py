from jinx_envs.games.clocktower.mechanics.grimoire import fails, malfunction, others, owner
from jinx_envs.games.clocktower.mechanics.information import inverted
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model import declare, meaning, parts
from jinx_envs.games.clocktower.model.catalogue import UNTIL_USED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import EXPERIMENTAL, NONE, TOWNSFOLK, Seat, Use
from jinx_envs.games.clocktower.storyteller import choices, kinds

NIGHTWATCHMAN = declare.character(
    100,
    "Nightwatchman",
    TOWNSFOLK,
    EXPERIMENTAL,
    "On one night of its choosing it names a seat, which is told who the Nightwatchman is.",
    lot=True,
)
VISIT = declare.topic(
    NIGHTWATCHMAN,
    "seat",
    "I showed myself to {0}",
    picks=1,
    targets=parts.OPTIONAL,
    prompt="You can use this once; a pass keeps it, unless it is the lot.",
)
LANTERN = declare.topic(
    NIGHTWATCHMAN,
    "seat",
    "{0} is the Nightwatchman",
    number=187,
    name="lantern",
    told=True,
    leans=parts.FOR,
)
STAND_IN = kinds.kind(
    "nightwatchman_seat",
    "number",
    about="The seat shown in the Nightwatchman's place under a Vortox; a third one.",
)
declare.ruling(NIGHTWATCHMAN, "If it is drunk or poisoned, the seat that it names is told nothing.")


@declare.night(NIGHTWATCHMAN, VISIT, first=69, other=88, when=UNTIL_USED)
def act(s: State, use: Use, target: Seat) -> None:
    if fails(s, use):
        return
    shown = owner(s, use)
    if inverted(s, use):
        shown = choices.choose_among(s, STAND_IN, others(s, use), ~(1 << target))
        malfunction(s, use)
    learn(s, target, LANTERN, shown, NONE, NONE)


meaning.true(LANTERN)(meaning.holds(NIGHTWATCHMAN))
