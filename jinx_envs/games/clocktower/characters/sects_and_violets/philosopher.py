from jinx_envs.games.clocktower.mechanics import effects, uses
from jinx_envs.games.clocktower.mechanics.grimoire import fails, others, owner, seats_with, uses_of
from jinx_envs.games.clocktower.model import declare, on, parts
from jinx_envs.games.clocktower.model.catalogue import UNTIL_USED
from jinx_envs.games.clocktower.model.effects import DRUNK
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_GOOD,
    LOT,
    NONE,
    SECTS_AND_VIOLETS,
    TOWNSFOLK,
    CharacterId,
    Use,
)

PHILOSOPHER = declare.character(
    44,
    "Philosopher",
    TOWNSFOLK,
    SECTS_AND_VIOLETS,
    "On one night of its choosing it names a good character and takes up that ability. Any other "
    "seat with that character is drunk while the Philosopher's power lasts.",
    lot=True,
    grants=ANY_GOOD,
    lot_grants=ANY_GOOD,
    as_lot="Tonight the buyer names a good character, and has that ability until dawn. Any seat "
    "with that character is drunk until then.",
)
STUDY = declare.topic(
    PHILOSOPHER,
    "good",
    "I took up the ability of the {0}",
    picks=1,
    targets=parts.OPTIONAL,
    prompt="You can use this once; a pass keeps it, unless it is the lot.",
)
declare.ruling(
    PHILOSOPHER,
    "A Philosopher that chooses while impaired goes on being woken for the ability, which never "
    "works. As a lot it turns into the chosen ability until dawn, and makes its real holder drunk "
    "until then.",
)


@declare.night(PHILOSOPHER, STUDY, first=13, other=10, when=UNTIL_USED)
def act(s: State, use: Use, ability: CharacterId) -> None:
    failed, rivals = fails(s, use), seats_with(s, ability) & others(s, use)
    if ability == PHILOSOPHER or (use != LOT and uses_of(s, owner(s, use), ability) & ~(1 << LOT)):
        return  # it has that one already
    gained = uses.gain(s, use, ability)
    if failed:  # it goes on as if it had the ability, or it would know that it was impaired
        uses.spoil(s, gained)
    elif use == LOT:  # the lot has turned into the new ability
        effects.place(s, NONE, DRUNK, rivals, effects.until_dawn(s))
    else:
        s.memory[use] = 1 + ability


@on.change(PHILOSOPHER)
def on_change(s: State, use: Use) -> None:
    if s.memory[use]:
        effects.sustain(s, use, DRUNK, seats_with(s, s.memory[use] - 1) & others(s, use))
