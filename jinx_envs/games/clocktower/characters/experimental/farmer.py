from jinx_envs.engine import has
from jinx_envs.games.clocktower.characters import recasting
from jinx_envs.games.clocktower.mechanics import registration
from jinx_envs.games.clocktower.mechanics.grimoire import (
    malfunction,
    others,
    owner,
    seats_of,
    sober,
    trigger,
)
from jinx_envs.games.clocktower.model import declare, meaning, on
from jinx_envs.games.clocktower.model.catalogue import TRIGGERED
from jinx_envs.games.clocktower.model.plan import bit_of
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import ANY_DEMON, EXPERIMENTAL, GOOD, TOWNSFOLK, Use

FARMER = declare.character(
    104,
    "Farmer",
    TOWNSFOLK,
    EXPERIMENTAL,
    "If it dies at night, another living good seat turns into the Farmer.",
    lot=True,
)
declare.ruling(
    FARMER, "A lot does nothing unless the Farmer is on the script, which must supply the token."
)


@on.own_death(FARMER)
def on_own_death(s: State, use: Use, worked: bool) -> None:
    if s.night and worked:
        trigger(s, use)
    elif s.night:
        malfunction(s, use)


@declare.night(FARMER, first=74.5, other=(69, 74.7), when=TRIGGERED, silent=True)
def act(s: State, use: Use) -> None:
    seats = registration.could_be_on(s, GOOD) & s.alive & others(s, use) & ~seats_of(s, ANY_DEMON)
    if seats and bit_of(s.plan, FARMER) and (not has(s.alive, owner(s, use)) or sober(s, use)):
        recasting.recast(s, recasting.changed_seat(s, seats, ~s.evil), FARMER)


meaning.loosens_setup(FARMER)
