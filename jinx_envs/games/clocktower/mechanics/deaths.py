"""The queue of deaths, and the way back to life.

An ability only adds to the queue. `rules.resolution` works through it once the ability is done.
"""

from jinx_envs.engine import NOBODY, has, lowest_bit, rule, tell
from jinx_envs.games.clocktower.mechanics import effects, uses
from jinx_envs.games.clocktower.mechanics.grimoire import fails, owner, seats_of
from jinx_envs.games.clocktower.mechanics.messages import announce, record
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.catalogue import TYPE_BIT
from jinx_envs.games.clocktower.model.effects import FEIGNING, FOR_GOOD
from jinx_envs.games.clocktower.model.state import MAX_DOOMED, State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ATTACK,
    BY_ABILITY,
    EXECUTION,
    FEIGNED,
    NONE,
    OWN_ATTACK,
    Seat,
    SeatSet,
    TopicId,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

VICTIM, CAUSE, KILLER, FLAGS = range(4)  # the columns of `State.doomed`
UNSTOPPABLE = 1  # nothing can prevent it
LATER = 2  # it happens only if the deaths before it have not ended the game


@rule
def doom(s: State, seat: Seat, cause: int, killer: Use, flags: int) -> None:
    row, queue = s.doomed_count, s.doomed
    if row == MAX_DOOMED:
        raise RuntimeError("Clocktower's queue of deaths is full; raise MAX_DOOMED")
    queue[row, VICTIM], queue[row, CAUSE] = seat, cause
    queue[row, KILLER], queue[row, FLAGS] = killer, flags
    s.doomed_count, s.unsettled = row + 1, 1


@rule
def kill(s: State, use: Use, seat: Seat) -> None:
    """A death by a use's ability, other than a Demon's attack. It fails if the use is impaired."""
    if has(s.alive | s.feigning, seat) and not fails(s, use):
        doom(s, seat, BY_ABILITY + s.ability[use], use, 0)


@rule
def attack(s: State, use: Use, seat: Seat) -> None:
    """A Demon's attack, from which some seats are safe. It fails if the use is impaired."""
    if has(s.alive | s.feigning, seat) and not fails(s, use):
        doom(s, seat, ATTACK, use, 0)


@rule
def is_attack(cause: int) -> bool:
    return cause == ATTACK or cause == OWN_ATTACK


@rule
def by_a_demon(s: State, cause: int, killer: Use) -> bool:
    """Whether a death is a Demon's attack, and not that of a lot's buyer."""
    if not s.night or not is_attack(cause) or killer == NONE:
        return False
    return has(seats_of(s, ANY_DEMON), owner(s, killer))


@rule
def storyteller_attacks(
    s: State, use: Use, topic: TopicId, usual: SeatSet, spared: SeatSet
) -> Seat:
    """Have the Storyteller choose whom a use attacks, or nobody. `topic` records the seat."""
    nobody, seats = 1 << kinds.ZERO, (s.alive | s.feigning) & ~spared
    usual = choices.prefer(usual & seats, nobody)
    victim = choices.choose_among(s, kinds.NIGHT_VICTIM, seats | nobody, usual)
    if victim == kinds.ZERO:
        return NONE
    record(s, use, topic, victim)
    attack(s, use, victim)
    return victim


@rule
def condemn(s: State, seat: Seat) -> None:
    """From a hook `on.close`: execute this seat today, in place of whoever is on the block."""
    s.block, s.block_nominator, s.voted_out = seat, NONE, NONE


@rule
def announce_fates(s: State, at_night: int) -> None:
    """Tell the town who has died, and then who lives again, since it last heard."""
    died, revived = s.seen_alive & ~s.alive, s.alive & ~s.seen_alive
    s.seen_alive = s.alive
    s.last_words |= died if s.plan.last_words else 0
    while died:
        announce(s, events.DIED, lowest_bit(died), at_night, 0, 0)
        died &= died - 1
    if revived:
        s.votes_spent, s.spent_unseen = s.votes_spent & ~revived, s.spent_unseen & ~revived
    while revived:
        announce(s, events.REVIVED, lowest_bit(revived), 0, 0, 0)
        revived &= revived - 1


@rule
def seem_dead(s: State, seat: Seat, cause: int) -> None:
    """All that the town can know of a death, or count it by."""
    if not has(s.alive, seat):
        return
    s.alive &= ~(1 << seat)
    if cause == EXECUTION:
        s.executed_dead = seat
    if not s.night:
        s.died_today |= 1 << seat
        s.died_today_types |= TYPE_BIT[s.character[seat]]


@rule
def feign(s: State, use: Use, cause: int) -> None:
    """From a hook `on.dying`: the use's owner counts as dead, and is so once the use ends."""
    seat = owner(s, use)
    effects.place(s, use, FEIGNING, 1 << seat, FOR_GOOD)
    s.feigning, s.undead = s.feigning | 1 << seat, s.undead | 1 << seat
    seem_dead(s, seat, cause)
    tell(s, NOBODY, events.KILLED, seat, FEIGNED, 0, 0, 0, 0)
    if not s.night:
        announce_fates(s, 0)


@rule
def revive(s: State, seat: Seat) -> None:
    """Bring a dead seat back, with its ability as new. By night, the town hears of it at dawn."""
    if has(s.alive, seat):
        return
    s.alive, s.feigning = s.alive | 1 << seat, s.feigning & ~(1 << seat)
    uses.renew(s, seat, s.ability[seat] + 0)
    s.spent &= ~(1 << seat)
    tell(s, NOBODY, events.RAISED, seat, 0, 0, 0, 0, 0)
    if not s.night:
        announce_fates(s, 0)
