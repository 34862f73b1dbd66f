from jinx_envs.engine import all_seats, lowest_bit
from jinx_envs.games.clocktower.mechanics import effects, uses
from jinx_envs.games.clocktower.mechanics.grimoire import (
    declare_winner,
    fails,
    living_neighbours,
    owner,
    present,
    team_of,
    uses_of,
)
from jinx_envs.games.clocktower.mechanics.registration import possible_teams
from jinx_envs.games.clocktower.model import declare, meaning
from jinx_envs.games.clocktower.model.effects import FIXED_TEAM
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import EXPERIMENTAL, SEATS, TOWNSFOLK, Seat, Use
from jinx_envs.games.clocktower.storyteller import choices, kinds

CULT_LEADER = declare.character(
    95,
    "Cult Leader",
    TOWNSFOLK,
    EXPERIMENTAL,
    "Every night it takes the team of one of its living neighbours, and is told of a change. Any "
    "seat, alive or dead, may declare once a day that it joins a seat's cult. If the leader and "
    "every good seat join its cult on one day, its team wins.",
)
PLEDGE = declare.topic(
    CULT_LEADER, "seat", "I join the cult of {0}", per_day=1, by_dead=True, anyone=True
)
TEAM = kinds.kind(
    "cult_team",
    "team",
    about="The team of a Cult Leader between a good and an evil seat; the one that it has, three "
    "times in four.",
)
declare.ruling(
    CULT_LEADER,
    "There is no show of hands. The leader founds its cult by joining it, and each seat joins by a "
    "declaration of its own while nominations are open. Anyone may pretend to lead one.",
)


@declare.night(CULT_LEADER, first=70, other=89, silent=True)
def act(s: State, use: Use) -> None:
    seat = owner(s, use)
    left, right = living_neighbours(s, seat)
    teams, own = possible_teams(s, left) | possible_teams(s, right), 1 << team_of(s, seat)
    if teams == own or effects.marked(s, use, FIXED_TEAM) or fails(s, use):
        return
    team = choices.choose_leaning(s, TEAM, teams, own, ~own, 4)
    if team != team_of(s, seat):
        uses.turn(s, seat, team)


@declare.day(PLEDGE)
def join(s: State, use: Use, leader: Seat) -> None:
    """A leader's memory holds today's members and, above them, the day."""
    held = uses_of(s, leader, CULT_LEADER)
    while held:
        cult = lowest_bit(held)
        held &= held - 1
        earlier = s.memory[cult] if s.memory[cult] >> SEATS == s.day else s.day << SEATS
        s.memory[cult] = earlier | 1 << use
        missing = (all_seats(s.players) & ~s.evil | 1 << leader) & ~s.memory[cult]
        if not missing and present(s, cult) and not fails(s, cult):
            declare_winner(s, team_of(s, leader))


meaning.loosens_setup(CULT_LEADER)
