from jinx_envs.engine import count_bits, has, lowest_bit, rule
from jinx_envs.games.clocktower.mechanics import ballots, effects, uses
from jinx_envs.games.clocktower.mechanics.ballots import ELECTORS, NOMINATOR, VOTERS, after_vote
from jinx_envs.games.clocktower.mechanics.grimoire import owner, sober, team_of
from jinx_envs.games.clocktower.model import declare, on
from jinx_envs.games.clocktower.model.effects import FIXED_TEAM
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import EVIL, EXPERIMENTAL, NONE, OUTSIDER, Use

POLITICIAN = declare.character(
    37,
    "Politician",
    OUTSIDER,
    EXPERIMENTAL,
    "If its team loses, and its own vote decided the last day's result against it, it changes team "
    "and wins.",
)
declare.ruling(
    POLITICIAN,
    "Take the vote that settled the last day: the one that executed, or else the last to tie the "
    "lead. A healthy Politician on the losing team changes sides if the day would have ended "
    "otherwise without its yes, and it either made that nomination or was its team's only yes.",
    "No vote is decisive for the Politician on a day that the Virgin ends, or that never reaches "
    "its execution.",
)


@rule
def _outcome(s: State, spoilt: int) -> int:
    """The nomination that executes, or NONE, with one vote fewer on the `spoilt` one."""
    block, top = NONE, 0
    for place in range(count_bits(s.nominees)):
        votes = ballots.hands(s, s.ballots[place, VOTERS] + 0) - (1 if place == spoilt else 0)
        block = after_vote(block, top, place, votes, s.ballots[place, ELECTORS] + 0)
        top = max(top, votes)
    return block


@rule
def _decisive(s: State) -> int:
    """The nomination that settled the day: it executed, or else was the last to tie the top."""
    block, top, tie = _outcome(s, NONE), 0, NONE
    for place in range(count_bits(s.nominees)):
        votes = ballots.hands(s, s.ballots[place, VOTERS] + 0)
        tie = place if votes == top else NONE if votes > top else tie
        top = max(top, votes)
    return tie if block == NONE else block


@rule
def _to_blame(s: State, use: Use, place: int) -> bool:
    seat, voters = owner(s, use), s.ballots[place, VOTERS] + 0
    team = s.evil if team_of(s, seat) == EVIL else ~s.evil
    led = s.ballots[place, NOMINATOR] == seat or voters & team == 1 << seat
    return led and has(voters, seat) and team_of(s, seat) != s.winner


@on.end(POLITICIAN)
def on_end(s: State, use: Use) -> None:
    # All copies are judged on the teams as they stood, so the first speaks for all.
    rest = s.users[POLITICIAN] + 0
    place = _decisive(s) if s.voted_out == 1 and use == lowest_bit(rest) else NONE
    if place == NONE or _outcome(s, place) == _outcome(s, NONE):
        return
    turncoats = 0
    while rest:
        each = lowest_bit(rest)
        rest &= rest - 1
        if sober(s, each) and _to_blame(s, each, place) and not effects.marked(s, each, FIXED_TEAM):
            turncoats |= 1 << owner(s, each)
    s.evil ^= turncoats
    while turncoats:
        uses.show_team(s, lowest_bit(turncoats))
        turncoats &= turncoats - 1
