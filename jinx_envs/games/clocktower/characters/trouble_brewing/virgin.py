from jinx_envs.engine import rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.mechanics.grimoire import uses_of, working_uses
from jinx_envs.games.clocktower.mechanics.registration import counts_among
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.storyteller import choices as st

SUMMARY = "If a Townsfolk is the first ever to nominate it, that nominator is executed at once."


@rule
def executes(s: State, nominator: int, nominee: int) -> bool:
    """Spend the nominee's ability, and say whether it strikes."""
    unspent = uses_of(s, nominee, cast.VIRGIN) & ~s.spent
    s.spent |= unspent
    if not unspent & working_uses(s, cast.VIRGIN):
        return False
    return counts_among(s, nominator, cast.ALL_TOWNSFOLK, st.REGISTER_TOWNSFOLK, True) == 1
