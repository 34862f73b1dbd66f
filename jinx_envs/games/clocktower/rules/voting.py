"""The vote on a nomination, which goes clockwise and ends with the nominee."""

from jinx_envs.engine import count_bits, has, lowest_bit, rule, seat_after
from jinx_envs.games.clocktower.mechanics import ballots
from jinx_envs.games.clocktower.mechanics.grimoire import living
from jinx_envs.games.clocktower.mechanics.messages import announce, ask
from jinx_envs.games.clocktower.mechanics.registration import appearance
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model import state as g
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import NONE, Seat


@rule
def _tally(s: State) -> None:
    votes, place = count_bits(s.votes), count_bits(s.nominees) - 1
    s.ballots[place, ballots.VOTERS], s.ballots[place, ballots.ELECTORS] = s.votes, living(s)
    s.block = ballots.after_vote(s.block, s.top, s.nominee, votes, living(s))
    if s.block == s.nominee:
        s.block_nominator = s.ballots[place, ballots.NOMINATOR]
    s.top = max(s.top, votes)
    voters = s.votes
    while voters:
        seat = lowest_bit(voters)
        if s.died_today or not s.voted_as[seat]:  # by day, only a death changes a seat
            s.voted_as[seat] |= appearance(s, seat)
        voters &= voters - 1
    announce(s, events.TALLIED, s.nominee, votes, s.block, s.top)


@rule
def call_vote(s: State) -> None:
    while s.voter < s.players:
        s.voter += 1
        seat = seat_after(s.nominee, s.voter, s.players)
        if not has(s.votes_spent, seat):
            free = 0 if ballots.masters(s, seat) & ~s.votes else 1
            s.could_press[seat] |= free << s.nominee
            ask(s, seat, events.TO_VOTE, NONE, 0, 0, free)
            s.beats_left = 1
            return
    _tally(s)
    s.stage = g.FLOOR


@rule
def vote(s: State, seat: Seat, yes: int) -> None:
    s.votes |= yes << seat
    s.pressed[seat] |= yes << s.nominee
    s.votes_spent |= yes << seat & ~s.alive
    announce(s, events.VOTED, seat, s.nominee, yes, 0)
