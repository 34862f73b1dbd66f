from jinx_envs.engine import lowest_bit, rule
from jinx_envs.games.clocktower.mechanics import deaths, effects
from jinx_envs.games.clocktower.mechanics.grimoire import owner, present, working_uses
from jinx_envs.games.clocktower.model import declare, on, parts
from jinx_envs.games.clocktower.model.catalogue import GAINED_COPY, LOT_COPY, ON_ARRIVAL, OWN_COPY
from jinx_envs.games.clocktower.model.effects import CANNOT_DIE, FOR_GOOD, MUST_DIE, POISONED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import DEMON, EXPERIMENTAL, Seat, SeatSet, Use

LLEECH = declare.character(
    43,
    "Lleech",
    DEMON,
    EXPERIMENTAL,
    "It first takes a host, which is poisoned, and from the second night attacks a seat. It cannot "
    "die while the host lives, and dies when the host does.",
    reminder="Lleech's host",
    as_lot="Tonight the buyer takes a host, which is poisoned, and attacks a seat. Until dawn the "
    "buyer cannot die while the host lives, and dies if the host does.",
)
PREY = declare.topic(LLEECH, "seat", "I attacked {0}", picks=1)
HOST = declare.topic(
    LLEECH,
    "seat",
    "I chose {0} as my host",
    number=72,
    name="host",
    picks=1,
    targets=parts.OTHERS | parts.LIVING,
    prompt="Take a host. It is poisoned, and you live for just as long as it does.",
)
declare.ruling(
    LLEECH,
    "A Slayer's shot kills a Lleech's host even while the Lleech is impaired.",
)

# A new Lleech takes a host at once, so that step follows each one that can make a Lleech. The lot
# takes its own only when a real Lleech has had its whole turn.
_REAL, _BOUGHT = (OWN_COPY, GAINED_COPY), (LOT_COPY,)
declare.night(LLEECH, PREY, other=51, copies=_REAL)(deaths.attack)
declare.night(LLEECH, PREY, other=51.2, copies=_BOUGHT)(deaths.attack)


@declare.night(
    LLEECH, HOST, first=(30, 36.5), other=(50.9, 51.3, 59.5), when=ON_ARRIVAL, copies=_REAL
)
@declare.night(LLEECH, HOST, other=51.1, when=ON_ARRIVAL, copies=_BOUGHT)
def take_host(s: State, use: Use, host: Seat) -> None:
    effects.aim(s, use, POISONED, 1 << host, FOR_GOOD)


@on.change(LLEECH)
def on_change(s: State, use: Use) -> None:
    host, itself = effects.marked(s, use, POISONED), 1 << owner(s, use)
    effects.sustain(s, use, CANNOT_DIE, itself if host & (s.alive | s.feigning) else 0)
    effects.sustain(s, use, MUST_DIE, itself if host & ~(s.alive | s.feigning) else 0)


@rule
def hosts(s: State) -> SeatSet:
    """The hosts of living Lleeches, working or not."""
    seats, rest = 0, s.users[LLEECH] + 0
    while rest:
        use = lowest_bit(rest)
        rest &= rest - 1
        seats |= effects.marked(s, use, POISONED) if present(s, use) else 0
    return seats


@rule
def tied_to(s: State, seats: SeatSet) -> SeatSet:
    """The seats whose life hangs on one of these."""
    tied, rest = 0, working_uses(s, LLEECH)
    while rest:
        use = lowest_bit(rest)
        rest &= rest - 1
        tied |= 1 << owner(s, use) if effects.marked(s, use, POISONED) & seats else 0
    return tied
