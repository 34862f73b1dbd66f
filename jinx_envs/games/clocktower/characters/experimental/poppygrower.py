from jinx_envs.engine import all_seats
from jinx_envs.games.clocktower.characters.experimental import marionette
from jinx_envs.games.clocktower.mechanics import effects, uses
from jinx_envs.games.clocktower.mechanics.briefing import acquaint
from jinx_envs.games.clocktower.mechanics.grimoire import malfunction, trigger
from jinx_envs.games.clocktower.model import declare, on
from jinx_envs.games.clocktower.model.catalogue import TRIGGERED
from jinx_envs.games.clocktower.model.effects import ESTRANGED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import EXPERIMENTAL, LOT, TOWNSFOLK, Use

POPPY_GROWER = declare.character(
    107,
    "Poppy Grower",
    TOWNSFOLK,
    EXPERIMENTAL,
    "While it has its ability, the Minions and the Demon are not shown each other. They are on the "
    "night after it dies.",
    briefs=True,
    delays_briefing=True,
)
declare.ruling(
    POPPY_GROWER,
    "Its death introduces evil at any size of table. If it is impaired when it dies, they are "
    "never introduced.",
)


@on.change(POPPY_GROWER)
def on_change(s: State, use: Use) -> None:
    effects.sustain(s, use, ESTRANGED, all_seats(s.players))


@on.own_death(POPPY_GROWER)
def on_own_death(s: State, use: Use, worked: bool) -> None:
    if worked:
        trigger(s, use)
    else:
        malfunction(s, use)


@declare.night(POPPY_GROWER, other=(11, 74.6), when=TRIGGERED, silent=True)
def act(s: State, use: Use) -> None:
    if use == LOT:  # which death does not otherwise end
        uses.spoil(s, use)
    acquaint(s, ~effects.affected(s, ESTRANGED), 0)
    marionette.reveal_again(s)
