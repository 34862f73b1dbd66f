from jinx_envs.engine import rule
from jinx_envs.games.clocktower.characters.experimental import princess
from jinx_envs.games.clocktower.mechanics import effects, jinxes, uses
from jinx_envs.games.clocktower.mechanics.grimoire import character_of, owner, present, sober
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import counts_evil
from jinx_envs.games.clocktower.model import declare, meaning, on
from jinx_envs.games.clocktower.model.catalogue import is_a
from jinx_envs.games.clocktower.model.effects import FOR_GOOD, POISONED
from jinx_envs.games.clocktower.model.plan import bit_of, on_script
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_GOOD,
    ANY_TYPE,
    EXECUTION,
    EXPERIMENTAL,
    LOT,
    NONE,
    TOWNSFOLK,
    CharacterId,
    Seat,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

CANNIBAL = declare.character(
    84,
    "Cannibal",
    TOWNSFOLK,
    EXPERIMENTAL,
    "When an execution kills another seat, it takes that seat's ability in place of the last, and "
    "finds out which only by using it. An evil seat instead poisons it, and leaves it an ability "
    "that is only for show, until an execution kills a good one.",
    lot=True,
    reminder="poisoned by its meal",
    grants=ANY_TYPE,
    lot_grants=ANY_TYPE,
    as_lot="If an execution kills another seat today, the buyer has that seat's ability until "
    "dawn. From an evil seat it gets one that does not work.",
)
DUTY = declare.topic(
    CANNIBAL, "outsider", "I now have the {0}'s ability", anytime=True, needs="butler zealot"
)
PRETENCE = kinds.kind(
    "cannibal_pretence",
    "character",
    about="The ability that a Cannibal seems to take from an evil seat; that seat's latest public "
    "claim, or else a bluff.",
)
TOLD_OF = declare.jinxes(
    CANNIBAL, "Butler, Zealot", "A Cannibal is told when it takes the {}'s ability."
)
JUGGLER = declare.jinx(
    CANNIBAL,
    "juggler",
    "If a Juggler is executed on the day of its guesses, the Cannibal hears its score that night.",
)
PRINCESS = declare.jinx(
    CANNIBAL,
    "princess",
    "If the Cannibal's own nomination kills the Princess, no attack kills that night.",
)
declare.ruling(
    CANNIBAL,
    "A prompt names its ability, so a Cannibal that is woken, or offered a question, sees which it "
    "has. After an evil seat it is prompted just as well, for a good ability that never works.",
    "From a seat that was shown another good character it takes that one's ability, which never "
    "works. As a lot it turns into the ability until dawn.",
)


@rule
def _meal(s: State, victim: Seat, evil: int) -> CharacterId:
    if not evil:
        shown = s.ability[victim] + 0
        return shown if is_a(shown, ANY_GOOD) else character_of(s, victim)
    usual = choices.prefer(
        bit_of(s.plan, s.claimed[victim] - 1) & on_script(s.plan, ANY_GOOD), s.bluffs
    )
    return choices.choose_character(s, PRETENCE, on_script(s.plan, ANY_GOOD), usual)


@rule
def _take_over(s: State, gained: Use, victim: Seat) -> None:
    """By their jinxes, two abilities count the day that is ending as their first."""
    ability = s.ability[gained] + 0
    if ability == s.ability[victim] and jinxes.names(s, JUGGLER, ability):
        s.memory[gained], s.arrived = s.memory[victim], s.arrived & ~(1 << gained)
    elif s.block_nominator == s.owner[gained] and jinxes.names(s, PRINCESS, ability):
        s.memory[gained], s.arrived = princess.EARNED | s.day, s.arrived & ~(1 << gained)


@on.death(CANNIBAL)
def eat(s: State, use: Use, victim: Seat, cause: int) -> None:
    """Being impaired does not stop it: what it takes then simply fails."""
    if cause != EXECUTION or victim == owner(s, use) or not present(s, use):
        return
    seat, evil = owner(s, use), counts_evil(s, victim, sober(s, use))
    ability = _meal(s, victim, evil)
    effects.lift(s, use, POISONED)
    uses.release(s, use)
    if evil and use != LOT:
        effects.place(s, use, POISONED, 1 << seat, FOR_GOOD)
    if ability == CANNIBAL:
        return
    gained = uses.gain(s, use, ability) if use == LOT else uses.lend(s, use, seat, ability)
    if gained == NONE:
        return
    s.borrowed |= (s.borrowed >> use & 1) << gained
    if evil or ability != character_of(s, victim):
        uses.spoil(s, gained)
    _take_over(s, gained, victim)
    if jinxes.any_names(s, TOLD_OF, ability):
        learn(s, seat, DUTY, ability, NONE, NONE)


meaning.true(DUTY)(meaning.as_told)
meaning.takes_over(CANNIBAL)
