from jinx_envs.engine import has, lowest_bit
from jinx_envs.games.clocktower.mechanics.grimoire import (
    malfunction,
    seats_of,
    uses_of,
    working_uses,
)
from jinx_envs.games.clocktower.mechanics.registration import counts_among
from jinx_envs.games.clocktower.model import declare, on
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_TOWNSFOLK,
    TOWNSFOLK,
    TROUBLE_BREWING,
    Seat,
    Use,
)
from jinx_envs.games.clocktower.storyteller import kinds

VIRGIN = declare.character(
    9,
    "Virgin",
    TOWNSFOLK,
    TROUBLE_BREWING,
    "If a Townsfolk is the first ever to nominate it, that nominator is executed at once.",
    lot=True,
)


@on.nomination(VIRGIN)
def on_nomination(s: State, use: Use, nominator: Seat, nominee: Seat) -> bool:
    # One nomination spends all of the nominee's copies, and is judged once.
    unspent = uses_of(s, nominee, VIRGIN) & ~s.spent
    s.spent |= unspent
    if unspent & working_uses(s, VIRGIN):
        return counts_among(s, nominator, ANY_TOWNSFOLK, kinds.REGISTER_TOWNSFOLK, True) == 1
    if unspent and has(s.alive, nominee) and has(seats_of(s, ANY_TOWNSFOLK), nominator):
        malfunction(s, lowest_bit(unspent))
    return False
