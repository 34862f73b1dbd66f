from jinx_envs.engine import has, lowest_bit, rule
from jinx_envs.games.clocktower.characters.experimental import lleech
from jinx_envs.games.clocktower.characters.sects_and_violets import eviltwin
from jinx_envs.games.clocktower.mechanics import effects, jinxes, uses
from jinx_envs.games.clocktower.mechanics.grimoire import (
    character_of,
    declare_winner,
    living,
    living_demons,
    owner,
    seats_of,
    team_of,
    working_uses,
    works,
)
from jinx_envs.games.clocktower.model import declare, on
from jinx_envs.games.clocktower.model.effects import MARKED, POISONED, UNDEAD
from jinx_envs.games.clocktower.model.marks import jinxed
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    BAD_MOON_RISING,
    EVIL,
    EXECUTION,
    GOOD,
    LOT,
    MINION,
    Seat,
    Use,
)

MASTERMIND = declare.character(
    69,
    "Mastermind",
    MINION,
    BAD_MOON_RISING,
    "If an execution kills the last Demon, nobody is told, and play goes on for a night and a "
    "day. The team of any seat executed on that day loses; with no execution, good wins.",
    reminder="one more day",
    outlives=True,  # so that it can keep its own ability alive
)
LLEECH = declare.jinx(
    MASTERMIND,
    "lleech",
    "While a Mastermind lives, a Lleech outlives the execution of its host, but has no ability.",
)
VIGORMORTIS = declare.jinx(
    MASTERMIND,
    "vigormortis",
    "A dead Mastermind that still has its ability keeps it when the Vigormortis dies.",
)
declare.ruling(
    MASTERMIND,
    "A Mastermind's extra day ends at once, and good wins, if the Mastermind dies or is impaired. "
    "There is no such day while an Evil Twin already keeps good from winning.",
)

# Its memory holds the teams that have won the extra day, as a set, and above them that day.
_TEAMS, _DAY = 0b11, 2


@on.death(MASTERMIND)
def on_death(s: State, use: Use, victim: Seat, cause: int) -> None:
    if not works(s, use):
        return
    kept = use < LOT and not has(s.alive | s.feigning, owner(s, use))
    if kept and not has(s.proxied, use) and jinxes.names(s, VIGORMORTIS, character_of(s, victim)):
        effects.sustain(s, use, UNDEAD, 1 << owner(s, use))
    if cause != EXECUTION:
        return
    leeches = working_uses(s, lleech.LLEECH)
    while leeches:
        if has(effects.marked(s, lowest_bit(leeches), POISONED), victim):
            jinxed(s, LLEECH)
            uses.spoil(s, lowest_bit(leeches))
        leeches &= leeches - 1
    last = has(seats_of(s, ANY_DEMON), victim) and not living_demons(s)
    if last and not eviltwin.any_bars_good(s):  # or the game would not have ended anyway
        s.memory[use], end = s.day + 1 << _DAY, effects.until_dusk(s, 1)
        effects.place(s, use, MARKED, 1 << victim, end)  # which keeps a lot until then


@rule
def decide(s: State, use: Use, team: int) -> None:
    if s.memory[use] == s.day << _DAY and works(s, use):
        s.memory[use] |= 1 << team
        declare_winner(s, team)


@on.execution(MASTERMIND)
def on_execution(s: State, use: Use, seat: Seat) -> None:
    decide(s, use, GOOD if team_of(s, seat) == EVIL else EVIL)


@on.dusk(MASTERMIND, lingering=True)
def on_dusk(s: State, use: Use) -> None:
    decide(s, use, GOOD)


@on.verdict(MASTERMIND, lingering=True)
def on_verdict(s: State, use: Use, teams: int) -> int:
    if not effects.marked(s, use, MARKED):
        return teams
    if s.memory[use] & _TEAMS:  # even if the execution that decided it has since killed the owner
        return s.memory[use] & _TEAMS | teams & 1 << EVIL  # which counts only if twins bar good
    # Another Demon may have been made since, or a riot may have left nobody to execute.
    if not works(s, use) or living_demons(s) or not s.alive:
        return teams
    # With three alive, it is some other ability that has given evil the game.
    return teams & 1 << EVIL if living(s) > 2 else 0
