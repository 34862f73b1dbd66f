from jinx_envs.engine import has, rule
from jinx_envs.games.clocktower.mechanics import effects, uses
from jinx_envs.games.clocktower.mechanics.grimoire import (
    character_of,
    in_play,
    living_demons,
    malfunction,
    others,
    seats_of,
)
from jinx_envs.games.clocktower.mechanics.uses import become, show_tokens
from jinx_envs.games.clocktower.model import declare, meaning, on, parts
from jinx_envs.games.clocktower.model.catalogue import ALWAYS
from jinx_envs.games.clocktower.model.effects import FOR_GOOD
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_TYPE,
    LOT,
    NONE,
    OUTSIDER,
    SECTS_AND_VIOLETS,
    Seat,
    SeatSet,
    Use,
    UseSet,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

BARBER = declare.character(
    36,
    "Barber",
    OUTSIDER,
    SECTS_AND_VIOLETS,
    "After it dies, the Demon may have two seats trade characters that night.",
)
SWAP = declare.topic(
    BARBER,
    "seat seat",
    "I had {0} and {1} trade characters",
    picks=2,
    targets=parts.OPTIONAL,
    told=True,
    prompt="The Barber has died, so you may have two seats trade characters, but not teams.",
)
CUSTOMER = kinds.kind(
    "barber_demon",
    "number",
    about="The living Demon that is offered the Barber's swap; uniform.",
)


@on.own_death(BARBER)
def on_own_death(s: State, use: Use, worked: bool) -> None:
    if worked:
        expiry = effects.until_dawn(s) if use == LOT else FOR_GOOD
        effects.remember(s, BARBER, 1 << uses.copy_of(use), expiry)
    else:
        malfunction(s, use)


@rule
def offered_to(s: State, copy: int) -> UseSet:
    """The Demon that is offered the swap, if this copy of the ability has earned one."""
    if not has(effects.remembered(s, BARBER), copy):
        return 0
    effects.forget(s, BARBER, 1 << copy)
    demons = living_demons(s)
    return 1 << choices.choose_among(s, CUSTOMER, demons, 0) if demons else 0


@rule
def no_other_demon(s: State, use: Use) -> SeatSet:
    return ~(seats_of(s, ANY_DEMON) & others(s, use))


@declare.night(
    BARBER, SWAP, other=59, when=ALWAYS, silent=True, choosable=no_other_demon, actors=offered_to
)
def act(s: State, use: Use, one: Seat, other: Seat) -> None:
    if one == NONE:
        return
    first, second, dealt = character_of(s, one), character_of(s, other), in_play(s)
    become(s, one, second, uses.token_for(s, second, dealt))
    become(s, other, first, uses.token_for(s, first, dealt))
    show_tokens(s, 1 << one | 1 << other)


@meaning.fits(SWAP)
def follows_a_death(town: meaning.Town, one: Seat, other: Seat) -> bool:
    return town.recent_death() and (town.feigning or town.alive_at_dusk(town.speaker))


meaning.renews(BARBER, ANY_TYPE, needs_death=True)
