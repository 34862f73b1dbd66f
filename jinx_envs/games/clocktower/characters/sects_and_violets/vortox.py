from jinx_envs.engine import all_seats
from jinx_envs.games.clocktower.mechanics import deaths, effects
from jinx_envs.games.clocktower.mechanics.grimoire import declare_winner, works
from jinx_envs.games.clocktower.model import declare, meaning, on
from jinx_envs.games.clocktower.model.effects import MISLED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import DEMON, EVIL, NONE, SECTS_AND_VIOLETS, Use

VORTOX = declare.character(
    46,
    "Vortox",
    DEMON,
    SECTS_AND_VIOLETS,
    "From the second night it attacks a seat. Whatever a Townsfolk's ability tells is untrue, even "
    "as a lot, and evil wins if a day ends with no execution.",
)
PREY = declare.topic(VORTOX, "seat", "I attacked {0}", picks=1)
declare.night(VORTOX, PREY, other=46)(deaths.attack)
declare.ruling(
    VORTOX,
    "A Vortox makes a Townsfolk's clue false even if that seat is impaired, or has the ability as "
    "a lot. False means against the plain truth, so no Recluse or red herring can turn it back. "
    "The Drunk, and a seat that is safe from the Demon, are spared. The High Priestess's hint is "
    "merely drawn evenly.",
)


@on.change(VORTOX)
def on_change(s: State, use: Use) -> None:
    effects.sustain(s, use, MISLED, all_seats(s.players))


@on.dusk(VORTOX)
def on_dusk(s: State, use: Use) -> None:
    if s.executed == NONE and works(s, use):
        declare_winner(s, EVIL)


meaning.loosens_setup(VORTOX)
