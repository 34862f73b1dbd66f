from jinx_envs.engine import has, rule
from jinx_envs.games.clocktower.characters.experimental import organgrinder, summoner, wraith
from jinx_envs.games.clocktower.mechanics import casting, effects, jinxes, uses
from jinx_envs.games.clocktower.mechanics.grimoire import (
    character_of,
    in_play,
    living_demons,
    owner,
    seats_with,
    works,
)
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model import declare, meaning, on, parts
from jinx_envs.games.clocktower.model.catalogue import ON_ARRIVAL, OUTSIDER_SHIFTS
from jinx_envs.games.clocktower.model.plan import bit_of
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_MINION,
    ANY_TOWNSFOLK,
    EXPERIMENTAL,
    LOT,
    MINION,
    NONE,
    TOWNSFOLK,
    CharacterId,
    Seat,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

ALCHEMIST = declare.character(
    103,
    "Alchemist",
    TOWNSFOLK,
    EXPERIMENTAL,
    "On its first night it is shown a Minion, whose ability it has. It stays a Townsfolk, on its "
    "own team.",
    grants=ANY_MINION,
    lot_grants=ANY_MINION,
)
POTION = declare.topic(ALCHEMIST, "minion", "I have the {0}'s ability")
GUESS = declare.topic(
    ALCHEMIST,
    "seat",
    "as the Alchemist, I name {0} as the Minion whose ability I was shown",
    number=188,
    name="guess",
    targets=parts.LIVING,
    per_day=1,
    needs="spy widow wraith",
)
ORDER = declare.topic(
    ALCHEMIST,
    "seat",
    "an Alchemist has found {0}, whom I must choose tonight",
    number=189,
    name="order",
    anytime=True,
    needs="spy widow wraith",
)
ABILITY = kinds.kind(
    "alchemist_ability",
    "character",
    about="An Alchemist's Minion; one that is not in play, unless a jinx says that it must be.",
)
WATCHERS = declare.jinxes(
    ALCHEMIST,
    "Spy, Widow, Wraith",
    "An Alchemist is shown the {0} only if one is in play, and gets no such ability. Once a day it "
    "may declare a living seat to be the {0}: if it is right, and the day has an execution, the "
    "Demon must choose that seat that night.",
)
MARIONETTE = declare.jinx(
    ALCHEMIST,
    "marionette",
    "An Alchemist is shown the Marionette only if one is in play, and gets no ability.",
)
MASTERMIND = declare.jinx(
    ALCHEMIST,
    "mastermind",
    "An Alchemist is shown the Mastermind only if none is in play, and gets no ability.",
)
declare.ruling(
    ALCHEMIST,
    "The Storyteller never asks it to choose again. A guess under a jinx is declared before the "
    "day's execution, and counts once that comes.",
    "It has the Summoner's ability only if it was dealt so. As a lot it turns into the Minion's "
    "ability that night.",
)
_FOUND = 1 << 8  # its memory holds its Minion plus 1, and so many times the day of a right guess


@rule
def _is_barren(s: State, ability: CharacterId) -> bool:
    """Whether a jinx leaves it without the ability that it is shown."""
    watches = jinxes.any_names(s, WATCHERS, ability)
    return watches or jinxes.names(s, MARIONETTE, ability) or jinxes.names(s, MASTERMIND, ability)


@rule
def _choose(s: State, may_summon: bool, real: bool) -> CharacterId:
    minions, present_ones, needed = s.plan.of_type[MINION], in_play(s), 0
    for place in range(len(WATCHERS)):
        needed |= bit_of(s.plan, jinxes.other(WATCHERS[place]))
    needed |= bit_of(s.plan, jinxes.other(MARIONETTE)) | bit_of(s.plan, organgrinder.ORGAN_GRINDER)
    barred = needed & ~present_ones | bit_of(s.plan, jinxes.other(MASTERMIND)) & present_ones
    legal = (
        minions
        & ~(barred if real else 0)
        & ~(0 if may_summon else bit_of(s.plan, summoner.SUMMONER))
    )
    return choices.choose_character(s, ABILITY, legal, ~present_ones | needed) if legal else NONE


@declare.arrangement(ALCHEMIST, 8)
def arrange(s: State) -> None:
    demons = casting.spare(s, ANY_DEMON)
    ability = _choose(s, demons != 0, True)
    effects.remember(s, ALCHEMIST, _FOUND | 1 + ability, 1)
    if ability == summoner.SUMMONER:
        casting.refill(s, demons, ANY_TOWNSFOLK)
    if ability == summoner.SUMMONER or OUTSIDER_SHIFTS[ability]:
        casting.rebalance(s, ability)


@on.arrival(ALCHEMIST)
def on_arrival(s: State, use: Use) -> None:
    seat, dealt = owner(s, use), effects.remembered(s, ALCHEMIST) if s.day == 0 else 0
    real = not has(s.hollow, use) and not has(s.drunkards, use)
    ability = (
        dealt % _FOUND - 1 if dealt and real else _choose(s, not real or not living_demons(s), real)
    )
    s.memory[use] = 1 + ability
    if ability != NONE and not _is_barren(s, ability) and use != LOT:
        gained = uses.lend(s, use, seat, ability)
        s.borrowed |= 0 if gained == NONE else (s.borrowed >> use & 1) << gained


@rule
def has_a_minion(s: State, use: Use) -> bool:
    return s.memory[use] != 0


@declare.night(ALCHEMIST, first=(14, 48.5), other=(14.5, 74.6), when=ON_ARRIVAL, wakes=has_a_minion)
def act(s: State, use: Use) -> None:
    ability = s.memory[use] % _FOUND - 1
    learn(s, use, POTION, ability, NONE, NONE)
    if use == LOT and not _is_barren(s, ability):
        uses.gain(s, use, ability)


@declare.day(GUESS)
def guess(s: State, use: Use, seat: Seat) -> None:
    ability = s.memory[use] % _FOUND - 1
    if character_of(s, seat) == ability and jinxes.any_names(s, WATCHERS, ability):
        s.memory[use] = 1 + ability + _FOUND * s.day


@on.execution(ALCHEMIST)
def on_execution(s: State, use: Use, seat: Seat) -> None:
    if s.memory[use] // _FOUND == s.day and seat != owner(s, use) and works(s, use):
        wraith.compel(s, seats_with(s, s.memory[use] % _FOUND - 1) & ~(1 << seat), ORDER)


meaning.true(POTION, ORDER)(meaning.as_told)
meaning.loosens_setup(ALCHEMIST)
