from jinx_envs.engine import count_bits, has, lowest_bit, rule
from jinx_envs.games.clocktower.characters import recasting
from jinx_envs.games.clocktower.characters.experimental import atheist
from jinx_envs.games.clocktower.mechanics import effects, jinxes, uses
from jinx_envs.games.clocktower.mechanics.grimoire import living_demons, owner, seats_with
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model import declare, meaning, on
from jinx_envs.games.clocktower.model.catalogue import BELIEVES, INHERITS, TOKENS
from jinx_envs.games.clocktower.model.effects import FIXED_TEAM
from jinx_envs.games.clocktower.model.plan import character_at, on_script
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_GOOD,
    EXPERIMENTAL,
    GAINED,
    LOT,
    MINION,
    NONE,
    TOWNSFOLK,
    CharacterSet,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

BOFFIN = declare.character(
    128,
    "Boffin",
    MINION,
    EXPERIMENTAL,
    "While it has its ability, the Demon also has that of a good character not in play, which "
    "works even if the Demon is drunk or poisoned. Both are told which.",
    grants=ANY_GOOD,
    lot_lends=ANY_GOOD,
)
GIFT = declare.topic(BOFFIN, "good", "the Boffin gives the Demon the {0}'s ability", anytime=True)
ABILITY = kinds.kind(
    "boffin_ability", "character", about="The ability that a Boffin gives; a Townsfolk's."
)
BARRED = declare.jinxes(
    BOFFIN, "Drunk, Heretic, Ogre, Politician", "The Boffin never gives the {}'s ability."
)
TURNERS = declare.jinxes(
    BOFFIN, "Cult Leader, Goon", "The {}'s ability cannot turn a Demon good, if the Boffin gave it."
)
VILLAGE_IDIOT = declare.jinx(
    BOFFIN,
    "villageidiot",
    "The Boffin may give the Village Idiot's ability while fewer than three are in play.",
)
ALCHEMIST = declare.jinx(
    BOFFIN,
    "alchemist",
    "An Alchemist with the Boffin's ability is not told what the Demon is given.",
)
declare.ruling(
    BOFFIN,
    "It also never gives the ability of the Lunatic, the Hermit or the Atheist, and what it gives "
    "changes nothing in the deal. A new Demon gets the same ability that night, and of several "
    "Demons only one has it.",
    "A gift that makes its own Boffin drunk goes on working.",
    "A Demon that preaches to its own Boffin silences nothing, since it would lose the means to.",
    "An ability that would impair its own holder, such as the Sailor's, suspends itself and leaves "
    "the Demon alone.",
)


@rule
def _gifts(s: State) -> CharacterSet:
    legal = rest = on_script(s.plan, ANY_GOOD)
    while rest:
        each = character_at(s.plan, lowest_bit(rest))
        unfit = (
            jinxes.any_names(s, BARRED, each)
            or BELIEVES[each]
            or INHERITS[each]
            or each == atheist.ATHEIST
        )
        if unfit or count_bits(seats_with(s, each)) >= TOKENS[each]:
            legal &= ~(rest & -rest)
        rest &= rest - 1
    return legal


@rule
def _is_in_place(s: State, use: Use) -> bool:
    """Whether a living Demon has the gift. Any other living seat loses it."""
    found = False
    for each in range(GAINED, LOT):
        if has(s.borrowed, each) and s.granter[each] == use:
            found = found or has(living_demons(s), owner(s, each))
            if has(s.alive & ~living_demons(s), owner(s, each)):
                uses.drop(s, each)
    return found


@declare.night(BOFFIN, first=(12, 29.4), other=(10.6, 33.5, 52.9, 74.9), silent=True)
def give(s: State, use: Use) -> None:
    """Its memory holds the ability plus 1, once that is chosen."""
    demons, first = living_demons(s) & ~s.untold, not s.memory[use]
    legal = _gifts(s) if first else 0
    if _is_in_place(s, use) or not demons or (first and not legal):
        return
    if first:
        s.memory[use] = 1 + choices.choose_character(s, ABILITY, legal, s.plan.of_type[TOWNSFOLK])
    ability, demon = s.memory[use] - 1, recasting.changed_seat(s, demons, -1)
    real = not has(s.hollow, use) and not (use != LOT and has(s.drunkards, owner(s, use)))
    gift = uses.lend(s, use, demon, ability) if real or has(s.proxied, use) else NONE
    if gift != NONE:
        s.borrowed |= 1 << gift
        jinxes.names(s, VILLAGE_IDIOT, ability)
        if jinxes.any_names(s, TURNERS, ability):
            effects.sustain(s, gift, FIXED_TEAM, 1 << demon)
        learn(s, demon, GIFT, ability, NONE, NONE)
    told = first and not has(s.proxied, use) and (gift == NONE or demon != owner(s, use))
    if told and not jinxes.granted(s, ALCHEMIST, use):
        learn(s, owner(s, use), GIFT, ability, NONE, NONE)


@on.arrival(BOFFIN)
def on_arrival(s: State, use: Use) -> None:
    if use == LOT:
        give(s, use)


meaning.true(GIFT)(meaning.as_told)
