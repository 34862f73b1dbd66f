from jinx_envs.engine import has
from jinx_envs.games.clocktower.characters import daylight
from jinx_envs.games.clocktower.mechanics import jinxes
from jinx_envs.games.clocktower.mechanics.grimoire import declare_winner, present, works
from jinx_envs.games.clocktower.mechanics.messages import herald
from jinx_envs.games.clocktower.model import declare, meaning, on, parts
from jinx_envs.games.clocktower.model.catalogue import ALWAYS, LAST_DAY
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    DEMON,
    EVIL,
    EXPERIMENTAL,
    GOOD,
    LOT,
    NONE,
    SEATS,
    Seat,
    Use,
)

LEVIATHAN = declare.character(
    137,
    "Leviathan",
    DEMON,
    EXPERIMENTAL,
    "It does not attack, and everyone is told that it is in play. Evil wins at the second "
    "execution of a good seat, or else when day 5 ends.",
    last_day=5,
    as_lot="Everyone is told that the Leviathan is in play. Evil wins if today has the game's "
    "second execution of a good seat, or is day 5 or later.",
)
VISIT = declare.topic(
    LEVIATHAN, "seat", "I visited {0}", picks=1, targets=parts.LIVING, needs=daylight.VISITED
)
OMEN = declare.topic(
    LEVIATHAN, "", "the Leviathan is in play", number=225, name="omen", heralded=True
)
VISITS, GUARDS = (
    daylight.declare_visits(LEVIATHAN, "the Leviathan"),
    daylight.declare_guards(LEVIATHAN, "the Leviathan"),
)
GRANDMOTHER = daylight.declare_grandmother(LEVIATHAN, "the Leviathan")
MAYOR = declare.jinx(
    LEVIATHAN,
    "mayor",
    "Good wins if day 5 ends with no execution, while the Leviathan and the Mayor both live.",
)
declare.ruling(
    LEVIATHAN,
    "It is announced at the end of its first night, even if it is impaired, and a lot at the sale. "
    "Executions of good seats count by true teams, from the start of the game, whether or not they "
    "kill.",
    "For the jinxes it may name any living seat, so that its mask shows nothing, and only a good "
    "one is affected; but a Ravenkeeper of either team.",
)
_KNOWN = 1 << SEATS  # in its memory, above the seats that it has visited


@declare.night(LEVIATHAN, VISIT, other=54.5, choosable=daylight.unvisited)
def visit(s: State, use: Use, seat: Seat) -> None:
    daylight.visit(s, use, seat, VISITS, True)


@declare.night(LEVIATHAN, first=78, other=98, when=ALWAYS, silent=True)
def surface(s: State, use: Use) -> None:
    if present(s, use) and not has(s.hollow, use) and not s.memory[use] & _KNOWN:
        s.memory[use] |= _KNOWN
        herald(s, OMEN, NONE, NONE, NONE)


@on.arrival(LEVIATHAN)
def on_arrival(s: State, use: Use) -> None:
    if use == LOT:
        surface(s, use)


@on.chosen(LEVIATHAN)
def on_chosen(s: State, chooser: Use, seat: Seat) -> None:
    daylight.note_guard(s, chooser, seat, GUARDS)


@on.execution(LEVIATHAN)
def on_execution(s: State, use: Use, nominator: Seat, seat: Seat) -> None:
    daylight.strike_guard(s, use, nominator, seat, GUARDS)
    if s.innocents > 1 and not has(s.evil, seat) and works(s, use):
        declare_winner(s, EVIL)


@on.death(LEVIATHAN)
def on_death(s: State, use: Use, victim: Seat, cause: int) -> None:
    daylight.mourn_grandchild(s, use, victim, cause, GRANDMOTHER)


@on.dusk(LEVIATHAN)
def on_dusk(s: State, use: Use) -> None:
    if s.day >= LAST_DAY[LEVIATHAN] and works(s, use):
        declare_winner(s, EVIL)  # good takes a tie, unless twins keep it from winning
        if s.day == LAST_DAY[LEVIATHAN] and s.executed == NONE and jinxes.working(s, MAYOR):
            declare_winner(s, GOOD)


meaning.true(OMEN)(lambda truth: truth.faithful or meaning.in_play(truth, LEVIATHAN))
