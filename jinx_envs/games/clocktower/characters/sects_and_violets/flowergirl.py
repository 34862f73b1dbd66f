from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.information import reliable
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import registered
from jinx_envs.games.clocktower.model import declare, meaning
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_TYPE,
    DEMON,
    NONE,
    SECTS_AND_VIOLETS,
    TOWNSFOLK,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

FLOWERGIRL = declare.character(
    74,
    "Flowergirl",
    TOWNSFOLK,
    SECTS_AND_VIOLETS,
    "From the second night it hears whether a Demon voted yes that day.",
    lot=True,
)
HAND = declare.topic(FLOWERGIRL, "answer", "did a Demon vote yes the day before? {0}")


@declare.night(FLOWERGIRL, other=79)
def act(s: State, use: Use) -> None:
    truth = found = 0
    for seat in range(s.players):
        was, possible = s.voted_as[seat] & ANY_TYPE, s.voted_as[seat] >> 4
        demon = 1 if was & ANY_DEMON else 0
        truth |= demon
        if possible != was and possible & ANY_DEMON and reliable(s, use):
            demon = choices.choose_among(s, kinds.REGISTER_DEMON, choices.YES_OR_NO, 0)
        found |= demon
    learn(s, use, HAND, information.yes_or_no(s, use, registered(s, found, truth)), NONE, NONE)


meaning.answer(HAND)(lambda truth: DEMON in truth.voter_types())
