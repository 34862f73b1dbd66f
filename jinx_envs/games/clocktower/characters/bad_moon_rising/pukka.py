from jinx_envs.engine import rule
from jinx_envs.games.clocktower.mechanics import deaths, effects, uses
from jinx_envs.games.clocktower.mechanics.grimoire import fails, sober
from jinx_envs.games.clocktower.model import declare
from jinx_envs.games.clocktower.model.effects import FOR_GOOD, POISONED, SAFE
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import BAD_MOON_RISING, DEMON, NONE, Seat, SeatSet, Use

PUKKA = declare.character(
    70,
    "Pukka",
    DEMON,
    BAD_MOON_RISING,
    "Every night it poisons a seat. The one that it poisoned before is then attacked, and its "
    "poison ends.",
    as_lot="Tonight the buyer poisons a seat until dawn.",
)
PREY = declare.topic(
    PUKKA,
    "seat",
    "I poisoned {0}",
    picks=1,
    prompt="This seat is poisoned now, and attacked on the next night.",
)
declare.ruling(
    PUKKA,
    "A Pukka's victim is healed as soon as it is attacked, except that a Sage or a Ravenkeeper "
    "first has its turn. A seat that is safe from the Demon when chosen is never poisoned. A Pukka "
    "lot ends before it can kill.",
)

# Its memory holds the older victim and tonight's, each plus 1, and whether it has struck.
_OLD, _NEW, _STRUCK = 0, 4, 1 << 8


@rule
def _victims(s: State, use: Use) -> SeatSet:
    return (1 << (s.memory[use] >> _OLD & 15) | 1 << (s.memory[use] >> _NEW & 15)) >> 1


@declare.night(PUKKA, PREY, first=46, other=41)
def poison(s: State, use: Use, target: Seat) -> None:
    if not fails(s, use) and not effects.holds(s, SAFE, target):
        s.memory[use] = s.memory[use] & 15 | 1 + target << _NEW
        effects.aim(s, use, POISONED, _victims(s, use), FOR_GOOD)


@declare.night(PUKKA, first=46.1, other=41.1, silent=True)
def strike(s: State, use: Use) -> None:
    """A step of its own, since it happens even if the Pukka was kept from choosing."""
    old = (s.memory[use] & 15) - 1
    if old != NONE:
        deaths.attack(s, use, old)
    s.memory[use] |= _STRUCK if sober(s, use) else 0


@declare.night(PUKKA, first=46.2, other=(41.2, 74.5), silent=True)
def heal(s: State, use: Use) -> None:
    """A victim that is to wake upon its death stays poisoned until it has done so."""
    memory, old = s.memory[use], (s.memory[use] & 15) - 1
    if not memory & _STRUCK or (old != NONE and uses.held_by(s, old) & s.triggered):
        return
    s.memory[use] = memory >> _NEW & 15
    effects.place(s, use, POISONED, _victims(s, use), FOR_GOOD)
