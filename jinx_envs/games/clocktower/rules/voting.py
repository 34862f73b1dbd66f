"""The vote on a nomination, which goes clockwise and ends with the nominee."""

from jinx_envs.engine import NOBODY, count_bits, has, lowest_bit, rule, seat_after, tell
from jinx_envs.games.clocktower.mechanics import ballots
from jinx_envs.games.clocktower.mechanics.grimoire import living
from jinx_envs.games.clocktower.mechanics.messages import announce, ask, confirm_vote
from jinx_envs.games.clocktower.mechanics.registration import appearance
from jinx_envs.games.clocktower.mechanics.uses import EVERY_USE
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model import state as g
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import NONE, Seat
from jinx_envs.games.clocktower.rules import hooks


@rule
def _tally(s: State) -> None:
    counted, place = hooks.on_tally(s, EVERY_USE, s.votes), count_bits(s.nominees) - 1
    votes = ballots.hands(s, counted)
    s.ballots[place, ballots.VOTERS], s.ballots[place, ballots.ELECTORS] = counted, living(s)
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
    if s.hushed:
        tell(s, NOBODY, events.TALLIED, s.nominee, votes, s.block, s.top, 0, 0)
        announce(s, events.SEALED, s.nominee, 0, 0, 0)
    else:
        announce(s, events.TALLIED, s.nominee, votes, s.block, s.top)


@rule
def _odd_ballot(s: State, seat: Seat, free: int) -> tuple[int, int]:
    """The least and the most that a seat may vote, where 1 is yes.

    One that spent its vote in secret is still asked, or the clock would give that away.
    """
    most = 0 if has(s.spent_unseen, seat) else 1 if s.hushed else free
    return 1 if most and hooks.on_ballot(s, EVERY_USE, seat) else 0, most


@rule
def call_vote(s: State) -> None:
    if s.plan.odd_votes and not s.voter:
        s.hushed = 1 if hooks.on_hush(s, EVERY_USE) else 0
        if s.hushed:
            announce(s, events.HUSHED, s.nominee, 0, 0, 0)
    while s.voter < s.players:
        s.voter += 1
        seat = seat_after(s.nominee, s.voter, s.players)
        if not has(s.votes_spent, seat):
            bound, free = 0, 0 if ballots.masters(s, seat) & ~s.votes else 1
            if s.plan.odd_votes:
                bound, free = _odd_ballot(s, seat, free)
            s.could_press[seat] |= free << s.nominee
            ask(s, seat, events.TO_VOTE, NONE, 0, bound, free)
            s.beats_left = 1
            return
    _tally(s)
    s.stage = g.FLOOR


@rule
def vote(s: State, seat: Seat, yes: int) -> None:
    s.votes |= yes << seat
    s.pressed[seat] |= yes << s.nominee
    spent = yes << seat & ~(s.alive | s.doubled)
    if s.hushed:
        s.spent_unseen |= spent
        confirm_vote(s, seat, yes)
    else:
        s.votes_spent |= spent
        announce(s, events.VOTED, seat, s.nominee, yes, 0)
