from jinx_envs.engine import count_bits, has, lowest_bit, rule
from jinx_envs.games.clocktower.characters import daylight, recasting
from jinx_envs.games.clocktower.mechanics import casting, deaths, jinxes
from jinx_envs.games.clocktower.mechanics.grimoire import (
    declare_winner,
    fails,
    seats_of,
    seats_with,
    works,
)
from jinx_envs.games.clocktower.mechanics.messages import herald
from jinx_envs.games.clocktower.model import declare, meaning, on, parts
from jinx_envs.games.clocktower.model import state as g
from jinx_envs.games.clocktower.model.plan import bit_of
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_MINION,
    ANY_TOWNSFOLK,
    BY_ABILITY,
    DEMON,
    EVIL,
    EXECUTION,
    EXPERIMENTAL,
    GOOD,
    LOT,
    NONE,
    OUTSIDER,
    SEATS,
    TOWNSFOLK,
    USUAL_MINIONS,
    Seat,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

RIOT = declare.character(
    136,
    "Riot",
    DEMON,
    EXPERIMENTAL,
    "It does not attack. On night 3 the Minions become Riot, and day 3 is a riot: there are no "
    "votes, each nominee dies, and must at once nominate a living seat. If nobody starts that, the "
    "Storyteller does.",
    tokens=SEATS,
    as_lot="From day 3, today is a riot: there are no votes, each nominee dies, and must at once "
    "nominate a living seat. From night 3 the Minions become Riot, if it is on the script.",
)
VISIT = declare.topic(
    RIOT, "seat", "I visited {0}", picks=1, targets=parts.LIVING, needs=daylight.VISITED
)
UPROAR = declare.topic(
    RIOT,
    "",
    "today is a riot: each nominee dies, and must nominate",
    number=223,
    name="uproar",
    heralded=True,
)
CURFEW = declare.topic(
    RIOT,
    "",
    "as the Mayor, I stop the riot",
    number=224,
    name="curfew",
    per_day=1,
    anyone=True,
    needs="mayor",
)
STARTER = kinds.kind(
    "riot_start",
    "number",
    about="The seat that the Storyteller nominates to start a riot; a living good one.",
)
VISITS, GUARDS = daylight.declare_visits(RIOT, "Riot"), daylight.declare_guards(RIOT, "Riot")
GRANDMOTHER = daylight.declare_grandmother(RIOT, "Riot")
MAYOR = declare.jinx(
    RIOT,
    "mayor",
    "A living Mayor may declare that it stops the riot. Good then wins if just one Riot lives, and "
    "otherwise evil does.",
)
declare.ruling(
    RIOT,
    "A riot begins at dawn if some Riot is sober, on day 3 or else on the first day after that it "
    "can. No seat is nominated twice in it, and if nobody is left to nominate the day ends. For "
    "the jinxes, a death in a riot is an execution.",
    "On a script with too few Minions, Riot is dealt in their place.",
)
declare.founder(
    RIOT,
    lambda players, counts: (
        counts[TOWNSFOLK] + counts[OUTSIDER] >= players - 1 - USUAL_MINIONS[players]
    ),
)
_DAY = 3


@declare.arrangement(RIOT, 3)
def arrange(s: State) -> None:
    if not seats_with(s, NONE):  # it was dealt in the usual way
        return
    for _ in range(USUAL_MINIONS[s.players]):
        seat, minions = (
            casting.any_seat(s, seats_with(s, NONE)),
            casting.vacant(s, ANY_MINION) & ~s.plan.arranging,
        )
        s.character[seat] = (
            choices.choose_character(s, kinds.SETUP_CHARACTER, minions, 0) if minions else RIOT
        )
    casting.refill(s, seats_with(s, NONE), ANY_TOWNSFOLK)
    casting.rebalance(s, NONE)


@declare.night(RIOT, VISIT, other=54.6, choosable=daylight.unvisited)
def visit(s: State, use: Use, seat: Seat) -> None:
    daylight.visit(s, use, seat, VISITS, False)


@declare.night(RIOT, other=96, silent=True)
def incite(s: State, use: Use) -> None:
    minions = seats_of(s, ANY_MINION) if s.day >= _DAY and bit_of(s.plan, RIOT) else 0
    minions = 0 if minions and fails(s, use) else minions
    while minions:
        recasting.recast(s, lowest_bit(minions), RIOT)
        minions &= minions - 1


@on.dawn(RIOT)
def begin(s: State, use: Use) -> None:
    if s.day >= _DAY and not s.riot and works(s, use):
        s.riot = 1
        herald(s, UPROAR, NONE, NONE, NONE)


@on.arrival(RIOT)
def on_arrival(s: State, use: Use) -> None:
    if use == LOT and not s.night:
        begin(s, use)


@rule
def _leads(s: State, use: Use) -> bool:
    """Once begun, a riot runs its course whatever becomes of those who began it."""
    return s.riot == 1 and use == lowest_bit(s.users[RIOT] + 0)


@rule
def _lynch(s: State, use: Use, seat: Seat) -> None:
    s.rioter = 1 << seat
    deaths.doom(s, seat, BY_ABILITY + RIOT, use, 0)


@on.nomination(RIOT, last=True)
def on_nomination(s: State, use: Use, nominator: Seat, nominee: Seat) -> bool:
    if s.riot:
        daylight.strike_guard(s, use, nominator, nominee, GUARDS)
    if _leads(s, use):
        _lynch(s, use, nominee)
    return False


@on.close(RIOT)
def on_close(s: State, use: Use) -> bool:
    if not _leads(s, use) or s.voted_out == NONE:
        return False
    if s.rioter:
        s.voted_out = NONE  # no vote settled this day
        return False
    seat = choices.choose_among(s, STARTER, s.alive, ~s.evil)
    s.nominees, s.stage = s.nominees | 1 << seat, g.FLOOR
    _lynch(s, use, seat)
    return True


@on.chosen(RIOT)
def on_chosen(s: State, chooser: Use, seat: Seat) -> None:
    daylight.note_guard(s, chooser, seat, GUARDS)


@on.execution(RIOT)
def on_execution(s: State, use: Use, nominator: Seat, seat: Seat) -> None:
    daylight.strike_guard(s, use, nominator, seat, GUARDS)


@on.death(RIOT)
def on_death(s: State, use: Use, victim: Seat, cause: int) -> None:
    daylight.mourn_grandchild(
        s, use, victim, EXECUTION if cause == BY_ABILITY + RIOT else cause, GRANDMOTHER
    )


@declare.day(CURFEW)
def stop(s: State, use: Use) -> None:
    if jinxes.applies(s, MAYOR, s.riot == 1 and has(jinxes.holders(s, MAYOR), use)):
        declare_winner(s, GOOD if count_bits(seats_with(s, RIOT) & s.alive) == 1 else EVIL)


meaning.true(UPROAR)(meaning.as_told)
meaning.loosens_setup(RIOT)
