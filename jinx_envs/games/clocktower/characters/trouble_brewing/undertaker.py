from jinx_envs.engine import rule
from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model import declare, meaning, parts
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import NONE, TOWNSFOLK, TROUBLE_BREWING, Seat, Use

UNDERTAKER = declare.character(
    6,
    "Undertaker",
    TOWNSFOLK,
    TROUBLE_BREWING,
    "On the night after an execution kills, it is shown the dead seat's character.",
    lot=True,
)
CORPSE = declare.topic(UNDERTAKER, "seat character", "{0} is the {1}", leans=parts.AS_CHARACTER)
declare.ruling(
    UNDERTAKER,
    "The Undertaker is shown the executed seat's character as it is at the Undertaker's turn, so a "
    "Barber's swap earlier that night changes the answer.",
)


@rule
def after_execution(s: State) -> bool:
    return s.executed_dead != NONE


@declare.night(UNDERTAKER, other=77, wakes=after_execution)
def act(s: State, use: Use) -> None:
    learn(s, use, CORPSE, s.executed_dead, information.character(s, use, s.executed_dead), NONE)


meaning.true(CORPSE)(meaning.is_character)


@meaning.fits(CORPSE)
def was_executed(town: meaning.Town, seat: Seat, character: int) -> bool:
    return seat == town.executed_dead()
