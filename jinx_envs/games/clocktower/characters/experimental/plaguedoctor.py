import numpy as np

from jinx_envs.engine import lowest_bit, rule
from jinx_envs.games.clocktower.characters import recasting
from jinx_envs.games.clocktower.characters.experimental import (
    marionette,
    mezepheles,
    psychopath,
    summoner,
    vizier,
    wizard,
)
from jinx_envs.games.clocktower.mechanics import casting, jinxes, uses
from jinx_envs.games.clocktower.mechanics.grimoire import (
    in_play,
    living_demons,
    malfunction,
    owner,
    seats_of,
    seats_with,
    trigger,
    undeceived,
)
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model import declare, meaning, on
from jinx_envs.games.clocktower.model.catalogue import TRIGGERED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_MINION,
    ANY_OUTSIDER,
    ANY_TOWNSFOLK,
    ANY_TYPE,
    EXPERIMENTAL,
    MAX_CHARACTERS,
    MINION,
    NONE,
    OUTSIDER,
    CharacterId,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

PLAGUE_DOCTOR = declare.character(
    112,
    "Plague Doctor",
    OUTSIDER,
    EXPERIMENTAL,
    "After it dies, the Storyteller has the ability of a Minion on the script for the rest of the "
    "game.",
    grants=ANY_MINION,
    lot_lends=ANY_MINION,
)
LEGACY = declare.topic(
    PLAGUE_DOCTOR,
    "minion",
    "by the Plague Doctor's death I have gained the {0}'s ability",
    anytime=True,
)
PLAGUE = kinds.kind(
    "plague_ability",
    "character",
    about="The ability that a Plague Doctor's death releases; that of a Minion not in play.",
)
COUNT = kinds.kind(
    "plague_outsiders",
    "number",
    about="How many seats become Outsiders if a Plague Doctor releases the Baron; one or two.",
)
BARON = declare.jinx(
    PLAGUE_DOCTOR,
    "baron",
    "In place of the Baron's ability, the Plague Doctor's death turns up to two seats into "
    "Outsiders.",
)
EMBODIED = declare.jinxes(
    PLAGUE_DOCTOR,
    "Boomdandy, Evil Twin",
    "In place of the {0}'s ability, the Plague Doctor's death turns a seat into the {0}.",
)
MARIONETTE = declare.jinx(
    PLAGUE_DOCTOR,
    "marionette",
    "In place of the Marionette's ability, the Plague Doctor's death turns a good neighbour of the "
    "Demon into the Marionette.",
)
HANDED_ON = declare.jinxes(
    PLAGUE_DOCTOR,
    "Fearmonger, Goblin, Scarlet Woman, Spy, Wraith",
    "The Plague Doctor's death gives the {}'s ability to a Minion, which is told, and not to the "
    "Storyteller.",
)
declare.ruling(
    PLAGUE_DOCTOR,
    "The ability arrives that night. The Storyteller aims it at living seats other than the Demon, "
    "and spends a once-only ability at once.",
    "The abilities of the Psychopath, Vizier, Mezepheles, Wizard and Summoner need a player, so "
    "they too go to a Minion.",
)
_NEED_A_PLAYER = np.zeros(MAX_CHARACTERS, np.bool_)
_NEED_A_PLAYER[
    [psychopath.PSYCHOPATH, vizier.VIZIER, mezepheles.MEZEPHELES, wizard.WIZARD, summoner.SUMMONER]
] = True


@on.own_death(PLAGUE_DOCTOR)
def on_own_death(s: State, use: Use, worked: bool) -> None:
    if worked:
        trigger(s, use)
    else:
        malfunction(s, use)


@rule
def _make_outsiders(s: State) -> None:
    for _ in range(choices.choose_among(s, COUNT, 0b111, 0b110)):
        seats = seats_of(s, ANY_TOWNSFOLK) & ~s.sitter
        if seats:
            recasting.recast_freely(s, recasting.changed_seat(s, seats, -1), ANY_OUTSIDER)


@rule
def _hand_on(s: State, ability: CharacterId) -> None:
    minions = undeceived(s, ANY_MINION) & s.alive & ~seats_with(s, ability)
    if minions:
        seat = recasting.changed_seat(s, minions, -1)
        if uses.lend(s, NONE, seat, ability) != NONE:
            learn(s, seat, LEGACY, ability, NONE, NONE)


@declare.night(PLAGUE_DOCTOR, other=(10.5, 61, 74.7), when=TRIGGERED, silent=True)
def act(s: State, use: Use) -> None:
    if not s.plan.of_type[MINION]:
        return
    ability = choices.choose_character(s, PLAGUE, s.plan.of_type[MINION], ~in_play(s))
    seats, demons = s.alive & ~seats_of(s, ANY_DEMON), living_demons(s)
    if jinxes.names(s, BARON, ability):
        _make_outsiders(s)
    elif jinxes.any_names(s, EMBODIED, ability):
        if seats and casting.may_enter(s, ability):
            recasting.recast(s, recasting.changed_seat(s, seats, seats_of(s, ANY_MINION)), ability)
    elif jinxes.names(s, MARIONETTE, ability):
        marionette.string_up(s, recasting.beside(s, lowest_bit(demons)) if demons else 0)
    elif jinxes.any_names(s, HANDED_ON, ability) or _NEED_A_PLAYER[ability]:
        _hand_on(s, ability)
    elif uses.room(s) > 1:
        uses.appropriate(s, owner(s, use), ability)


meaning.true(LEGACY)(meaning.as_told)
meaning.renews(PLAGUE_DOCTOR, ANY_TYPE, needs_death=True)
meaning.loosens_setup(PLAGUE_DOCTOR)
