from jinx_envs.engine import count_bits, has, lowest_bit, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.mechanics.ballots import LIVING, NOMINATOR, VOTERS, after_vote
from jinx_envs.games.clocktower.mechanics.grimoire import sober, team_of
from jinx_envs.games.clocktower.mechanics.messages import confide
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.state import EVIL, State

SUMMARY = (
    "If its team loses, and its own vote decided the last day's result against it, it changes "
    "team and wins."
)


@rule
def _outcome(s: State, spoilt: int) -> int:
    """The nomination that executes, or NONE, with one vote fewer on the `spoilt` one."""
    block, top = NONE, 0
    for place in range(count_bits(s.nominees)):
        votes = count_bits(s.ballots[place, VOTERS]) - (1 if place == spoilt else 0)
        block = after_vote(block, top, place, votes, s.ballots[place, LIVING])
        top = max(top, votes)
    return block


@rule
def _decisive(s: State) -> int:
    """The nomination that settled the day: it executed, or else was the last to tie the top."""
    block, top, tie = _outcome(s, NONE), 0, NONE
    for place in range(count_bits(s.nominees)):
        votes = count_bits(s.ballots[place, VOTERS])
        tie = place if votes == top else NONE if votes > top else tie
        top = max(top, votes)
    return tie if block == NONE else block


@rule
def at_end(s: State) -> None:
    uses = s.users[cast.POLITICIAN] if s.voted_out == 1 else 0
    place = _decisive(s) if uses else NONE
    if place == NONE or _outcome(s, place) == _outcome(s, NONE):
        return
    voters, turncoats = s.ballots[place, VOTERS], 0
    while uses:
        use = lowest_bit(uses)
        uses &= uses - 1
        seat = s.owner[use]
        team = s.evil if team_of(s, seat) == EVIL else ~s.evil
        to_blame = s.ballots[place, NOMINATOR] == seat or voters & team == 1 << seat
        if sober(s, use) and team_of(s, seat) != s.winner and has(voters, seat) and to_blame:
            turncoats |= 1 << seat
    s.evil ^= turncoats
    while turncoats:
        seat = lowest_bit(turncoats)
        turncoats &= turncoats - 1
        confide(s, events.TOKEN, seat, s.shown[seat], team_of(s, seat), s.gold[seat], 0)
