from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.grimoire import trigger, untrigger
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model import declare, meaning, on, parts
from jinx_envs.games.clocktower.model.catalogue import TRIGGERED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import NONE, TOWNSFOLK, TROUBLE_BREWING, Seat, Use

RAVENKEEPER = declare.character(
    8,
    "Ravenkeeper",
    TOWNSFOLK,
    TROUBLE_BREWING,
    "On the night that it dies, it names a seat and is shown that seat's character.",
    lot=True,
)
SIGHT = declare.topic(
    RAVENKEEPER, "seat character", "{0} is the {1}", picks=1, leans=parts.AS_CHARACTER
)


@on.own_death(RAVENKEEPER)
def on_own_death(s: State, use: Use) -> None:
    if s.night:
        trigger(s, use)


on.dawn(RAVENKEEPER)(untrigger)


@declare.night(RAVENKEEPER, SIGHT, other=74, when=TRIGGERED)
def act(s: State, use: Use, target: Seat) -> None:
    learn(s, use, SIGHT, target, information.character(s, use, target), NONE)


meaning.true(SIGHT)(meaning.is_character)


@meaning.fits(SIGHT)
def died_that_night(town: meaning.Town, seat: Seat, character: int) -> bool:
    return town.alive_at_dusk(town.speaker) and (
        town.sparing or not town.alive_at_dawn(town.speaker)
    )
