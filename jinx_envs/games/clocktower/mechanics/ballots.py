"""The count of a vote, and who may cast one."""

from jinx_envs.engine import count_bits, has, rule
from jinx_envs.games.clocktower.mechanics import effects
from jinx_envs.games.clocktower.model.effects import MASTER
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import LOT, NONE, USES, Seat, SeatSet

VOTERS, ELECTORS, NOMINATOR = range(3)  # the columns of `State.ballots`


@rule
def after_vote(block: Seat, top: int, nominee: Seat, votes: int, electors: int) -> Seat:
    """Who is on the block after a vote, given the day's `top` tally before it."""
    # Half the living is enough, not a majority: six need 3 votes, and seven need 4.
    if votes > top and 2 * votes >= electors:
        return nominee
    return NONE if votes == top else block


@rule
def hands(s: State, voters: SeatSet) -> int:
    """How many votes some seats' yeses come to."""
    return count_bits(voters) + count_bits(voters & s.doubled & ~s.alive)


@rule
def masters(s: State, seat: Seat) -> SeatSet:
    """Those who must have voted yes before this seat may."""
    found = s.masters[seat] if has(s.alive, seat) else 0
    for use in range(LOT, USES if has(s.hired, seat) else 0):
        if s.ability[use] != NONE and s.owner[use] == seat:
            found |= effects.marked(s, use, MASTER)
    return found


@rule
def plurality(s: State) -> SeatSet:
    """The seats that most of `s.wishes` name. This uses the wishes up."""
    leaders, most = 0, 1
    for seat in range(s.players):
        count = 0
        for each in range(s.players):
            count += 1 if s.wishes[each] == 1 + seat else 0
        if count >= most:
            leaders, most = 1 << seat | (leaders if count == most else 0), count
    for seat in range(s.players):
        s.wishes[seat] = 0
    return leaders
