from jinx_envs.engine import has, rule
from jinx_envs.games.clocktower.mechanics.grimoire import others, owner, team_of
from jinx_envs.games.clocktower.mechanics.information import reliable
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model import declare, meaning
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import EVIL, EXPERIMENTAL, NONE, TOWNSFOLK, Seat, Use
from jinx_envs.games.clocktower.storyteller import choices, kinds

HIGH_PRIESTESS = declare.character(
    29,
    "High Priestess",
    TOWNSFOLK,
    EXPERIMENTAL,
    "Every night it is shown the seat that the Storyteller thinks it should talk to. It is a hint, "
    "never a fact.",
    lot=True,
)
HINT = declare.topic(HIGH_PRIESTESS, "seat", "I should talk to {0}")
CONFIDANT = kinds.kind(
    "priestess_seat",
    "number",
    about="The other seat shown to a High Priestess; by the weights in its rulings.",
)
declare.ruling(
    HIGH_PRIESTESS,
    "Any other seat may be shown, so the clue rules nothing out. The default favours good seats: "
    "weight 4 if healthy and already given a clue, 2 if drunk or poisoned, and 1 for all others. "
    "An evil Priestess gets 4 for evil seats and 1 for good; a drunk or poisoned one gets even "
    "odds.",
)


@rule
def _weight(s: State, use: Use, seat: Seat) -> int:
    if not reliable(s, use):
        return 1
    if team_of(s, owner(s, use)) == EVIL:
        return 4 if team_of(s, seat) == EVIL else 1
    if team_of(s, seat) == EVIL:
        return 1
    if has(s.impaired, seat):
        return 2
    return 4 if has(s.informed, seat) else 1


@declare.night(HIGH_PRIESTESS, first=73, other=92)
def act(s: State, use: Use) -> None:
    for seat in range(s.players):
        s.weights[seat] = _weight(s, use, seat)
    learn(s, use, HINT, choices.choose_weighted(s, CONFIDANT, others(s, use)), NONE, NONE)


meaning.true(HINT)(lambda truth, seat: None)  # a hint asserts nothing
meaning.fits(HINT)(meaning.another_seat)
