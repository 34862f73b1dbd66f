from jinx_envs.engine import has, lowest_bit
from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.information import reliable
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import counts_as_type, registered
from jinx_envs.games.clocktower.model import declare, meaning
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_MINION,
    MINION,
    NONE,
    SECTS_AND_VIOLETS,
    TOWNSFOLK,
    Use,
)

TOWN_CRIER = declare.character(
    32,
    "Town Crier",
    TOWNSFOLK,
    SECTS_AND_VIOLETS,
    "From the second night it hears whether a Minion nominated that day.",
    lot=True,
)
CRY = declare.topic(TOWN_CRIER, "answer", "did a Minion nominate the day before? {0}")


@declare.night(TOWN_CRIER, other=80)
def act(s: State, use: Use) -> None:
    truth = found = 0
    for seat in range(s.players):
        if has(s.nominators, seat):
            kind, possible = lowest_bit(s.nominated_as[seat] + 0), s.nominated_as[seat] >> 4
            truth |= 1 if kind == MINION else 0
            if reliable(s, use) and possible & ANY_MINION:
                misleading = ~ANY_MINION if kind == MINION else ANY_MINION
                kind = counts_as_type(s, kind, possible, misleading)
            found |= 1 if kind == MINION else 0
    learn(s, use, CRY, information.yes_or_no(s, use, registered(s, found, truth)), NONE, NONE)


meaning.answer(CRY)(lambda truth: MINION in truth.nominator_types())
