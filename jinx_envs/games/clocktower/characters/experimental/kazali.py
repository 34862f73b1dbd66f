from jinx_envs.engine import count_bits, has, rule
from jinx_envs.games.clocktower.characters import recasting
from jinx_envs.games.clocktower.characters.experimental import bountyhunter, marionette
from jinx_envs.games.clocktower.mechanics import casting, deaths, effects, jinxes, uses
from jinx_envs.games.clocktower.mechanics.grimoire import character_of, owner, seats_of
from jinx_envs.games.clocktower.model import declare, meaning, on, parts
from jinx_envs.games.clocktower.model.catalogue import OWN_COPY, is_a
from jinx_envs.games.clocktower.model.effects import MARKED
from jinx_envs.games.clocktower.model.plan import bit_of
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_GOOD,
    ANY_MINION,
    ANY_TOWNSFOLK,
    DEMON,
    EVIL,
    EXPERIMENTAL,
    USUAL_MINIONS,
    CharacterId,
    Seat,
    SeatSet,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

KAZALI = declare.character(
    132,
    "Kazali",
    DEMON,
    EXPERIMENTAL,
    "No Minion is dealt with it, and any number of Outsiders may be. It first names each Minion's "
    "seat and character, and from the second night attacks a seat.",
    delays_briefing=True,
    reminder="made a Minion",
    as_lot="Tonight the buyer attacks a seat.",
)
PREY = declare.topic(KAZALI, "seat", "I attacked {0}", picks=1)
RECRUIT = declare.topic(
    KAZALI,
    "seat minion",
    "I chose to make {0} the {1}",
    number=218,
    name="minion",
    picks=2,
    targets=parts.OTHERS,
)
declare.ruling(
    KAZALI,
    "If it names a Minion that cannot come into play, the Storyteller picks another. Its Minions "
    "change nothing in the deal. Only a Kazali that was dealt makes any.",
)

declare.night(KAZALI, PREY, other=54)(deaths.attack)
on.outsider_count(KAZALI)(casting.any_outsiders)


@declare.arrangement(KAZALI, 4)
def arrange(s: State) -> None:
    casting.refill(s, casting.dealt_as(s, ANY_MINION), ANY_TOWNSFOLK)


@rule
def _recruits(s: State, use: Use) -> SeatSet:
    """A seat that only thinks it is the Kazali knows of none but its own picks."""
    return effects.marked(s, use, MARKED) | (0 if has(s.hollow, use) else seats_of(s, ANY_MINION))


@rule
def lacks_minions(s: State, use: Use) -> bool:
    return count_bits(_recruits(s, use)) < USUAL_MINIONS[s.players]


@rule
def not_yet_minions(s: State, use: Use) -> SeatSet:
    return ~_recruits(s, use)


@declare.night(
    KAZALI,
    RECRUIT,
    first=(7, 7.1, 7.2),
    copies=(OWN_COPY,),
    wakes=lacks_minions,
    choosable=not_yet_minions,
)
def recruit(s: State, use: Use, seat: Seat, minion: CharacterId) -> None:
    """It is part of the set-up, so nothing that impairs the Kazali stops it."""
    effects.place(s, use, MARKED, effects.marked(s, use, MARKED) | 1 << seat, effects.until_dawn(s))
    legal = casting.vacant(s, ANY_MINION)
    near = has(recasting.beside(s, owner(s, use)), seat) and is_a(s.ability[seat] + 0, ANY_GOOD)
    legal &= -1 if near and not has(s.evil, seat) else ~bit_of(s.plan, marionette.MARIONETTE)
    if has(s.hollow, use) and near and minion == marionette.MARIONETTE and not s.memory[use]:
        s.memory[use] = 1 << seat  # for a Lunatic's briefing
    if has(s.hollow, use) or not legal:
        return
    if not legal & bit_of(s.plan, minion):
        minion = choices.choose_character(s, kinds.NEW_CHARACTER, legal, 0)
    jinxes.applies(s, bountyhunter.KAZALI, character_of(s, seat) == bountyhunter.BOUNTY_HUNTER)
    s.team[seat] = EVIL
    if jinxes.applies(s, marionette.KAZALI, minion == marionette.MARIONETTE):
        uses.become_unawares(s, seat, minion, EVIL)
    else:
        uses.set_team(s, seat, EVIL)
        recasting.recast(s, seat, minion)


meaning.loosens_setup(KAZALI)
