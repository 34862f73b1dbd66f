from jinx_envs.engine import all_seats, has
from jinx_envs.games.clocktower.mechanics import deaths, information, jinxes
from jinx_envs.games.clocktower.mechanics.grimoire import (
    character_of,
    others,
    owner,
    seats_of,
    trigger,
    untrigger,
)
from jinx_envs.games.clocktower.mechanics.information import reliable
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import could_be
from jinx_envs.games.clocktower.model import declare, meaning, on, parts
from jinx_envs.games.clocktower.model.catalogue import TRIGGERED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    DEMON,
    NONE,
    SECTS_AND_VIOLETS,
    TOWNSFOLK,
    Seat,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

SAGE = declare.character(
    77,
    "Sage",
    TOWNSFOLK,
    SECTS_AND_VIOLETS,
    "If a Demon's attack kills it, it is shown two seats, of which one is that Demon.",
    lot=True,
)
KILLER = declare.topic(SAGE, "seat seat", "{0} or {1} is the Demon", leans=parts.AGAINST)
RECLUSE = declare.jinx(SAGE, "recluse", "The Sage may be shown the Recluse in place of the Demon.")
declare.ruling(
    SAGE,
    "The Sage wakes only if its killer is a Demon, and not for the buyer of a Demon's ability.",
)


@on.own_death(SAGE)
def on_own_death(s: State, use: Use, cause: int, killer: Use) -> None:
    if deaths.by_a_demon(s, cause, killer):
        s.memory[use] = owner(s, killer)
        trigger(s, use)


on.dawn(SAGE)(untrigger)


@declare.night(SAGE, other=62, when=TRIGGERED)
def act(s: State, use: Use) -> None:
    everyone, demons = all_seats(s.players), seats_of(s, ANY_DEMON)
    usual = others(s, use) & s.alive
    if reliable(s, use):
        killer = choices.prefer(demons & 1 << s.memory[use], demons)  # a Barber may have moved it
        passing = could_be(s, s.plan.of_type[DEMON]) & ~demons
        one = choices.choose_leaning(s, kinds.CLUE_SEAT, killer | passing, killer, passing, 4)
        other = choices.choose_among(s, kinds.CLUE_DECOY, everyone & ~(1 << one), usual)
        jinxes.names(s, RECLUSE, character_of(s, one))
        s.bent = 0 if demons & (1 << one | 1 << other) else 1
    else:
        kind = kinds.IMPAIRED_CLUE_SEAT
        one = choices.choose_among(s, kind, information.permitted(s, use, everyone, demons), usual)
        true = everyone if has(demons, one) else demons
        other = information.inform(s, use, kind, everyone & ~(1 << one), true, usual, 0, 0)
    learn(s, use, KILLER, one, other, NONE)


meaning.true(KILLER)(lambda truth, one, other: DEMON in (truth.type(one), truth.type(other)))


@meaning.fits(KILLER)
def died_that_night(town: meaning.Town, one: Seat, other: Seat) -> bool:
    died = town.alive_at_dusk(town.speaker) and (
        town.sparing or not town.alive_at_dawn(town.speaker)
    )
    return died or (town.feigning and not town.alive_at_dawn(town.speaker))
