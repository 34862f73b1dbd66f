"""The count of a vote."""

from jinx_envs.engine import rule
from jinx_envs.games.clocktower.cast import NONE

VOTERS, LIVING, NOMINATOR = range(3)  # the columns of `State.ballots`


@rule
def after_vote(block: int, top: int, nominee: int, votes: int, living: int) -> int:
    """Who is on the block after a vote, given the day's `top` tally before it."""
    # Half the living is enough, not a majority: six need 3 votes, and seven need 4.
    if votes > top and 2 * votes >= living:
        return nominee
    return NONE if votes == top else block
