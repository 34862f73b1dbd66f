from jinx_envs.engine import rule
from jinx_envs.games.clocktower.characters.experimental import vizier
from jinx_envs.games.clocktower.mechanics import effects
from jinx_envs.games.clocktower.mechanics.grimoire import owner, seats_of, seats_with
from jinx_envs.games.clocktower.model import declare, on
from jinx_envs.games.clocktower.model.effects import INTRUDING
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    EXPERIMENTAL,
    LOT,
    TOWNSFOLK,
    SeatSet,
    Use,
)

MAGICIAN = declare.character(
    35,
    "Magician",
    TOWNSFOLK,
    EXPERIMENTAL,
    "On the first night the Minions are shown it as a second Demon, and the Demon is shown it as a "
    "Minion. A Spy cannot read its token or the Demon's.",
    as_lot="It does nothing, since its moment has passed.",
)
declare.ruling(
    MAGICIAN,
    "After a handover, the Magician hides every Demon token from the Spy, dead ones too.",
    "As a lot it does nothing, since evil has already met.",
)


@on.change(MAGICIAN)
def on_change(s: State, use: Use) -> None:
    if use != LOT:  # as a lot it does nothing
        outranked = seats_with(s, vizier.VIZIER) != 0  # by their jinx
        effects.sustain(s, use, INTRUDING, 0 if outranked else 1 << owner(s, use))


@rule
def hidden_from_spy(s: State) -> SeatSet:
    magicians = effects.affected(s, INTRUDING)
    return magicians | seats_of(s, ANY_DEMON) if magicians else 0
