from jinx_envs.engine import rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.mechanics.grimoire import owners, seats_with, working_uses
from jinx_envs.games.clocktower.model.state import LOT, State

SUMMARY = (
    "On the first night the Minions are shown it as a second Demon, and the Demon is shown it as "
    "a Minion. A Spy cannot read its token or the Demon's."
)


@rule
def seats(s: State) -> int:
    """The working Magicians. As a lot the ability does nothing."""
    return owners(s, working_uses(s, cast.MAGICIAN) & ~(1 << LOT))


@rule
def hidden_from_spy(s: State) -> int:
    magicians = seats(s)
    return magicians | seats_with(s, cast.DEMONS) if magicians else 0
