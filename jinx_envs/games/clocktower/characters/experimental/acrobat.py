from jinx_envs.games.clocktower.mechanics import deaths, effects
from jinx_envs.games.clocktower.mechanics.grimoire import owner, works
from jinx_envs.games.clocktower.model import declare, meaning, on
from jinx_envs.games.clocktower.model.effects import MARKED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import EXPERIMENTAL, TOWNSFOLK, Seat, Use

ACROBAT = declare.character(
    96,
    "Acrobat",
    TOWNSFOLK,
    EXPERIMENTAL,
    "From the second night it names a seat, and dies if that seat is drunk or poisoned at any time "
    "from then until dawn.",
    lot=True,
)
LEAP = declare.topic(
    ACROBAT,
    "seat",
    "I trusted my life to {0}",
    picks=1,
    prompt="You die if this seat is drunk or poisoned tonight.",
)


@declare.night(ACROBAT, LEAP, other=21)
def act(s: State, use: Use, target: Seat) -> None:
    effects.aim(s, use, MARKED, 1 << target, effects.until_dawn(s))


@on.settled(ACROBAT)
def fall(s: State, use: Use) -> None:
    if effects.marked(s, use, MARKED) & s.impaired and works(s, use):
        effects.lift(s, use, MARKED)
        deaths.kill(s, use, owner(s, use))


meaning.kills_by_night(ACROBAT)
