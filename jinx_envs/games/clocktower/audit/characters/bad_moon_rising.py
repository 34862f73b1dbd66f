"""Bad Moon Rising, restated."""

from jinx_envs.engine import count_bits, has
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.audit import entry, facts, ledger
from jinx_envs.games.clocktower.audit.ledger import Audited, require
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model import state as g
from jinx_envs.games.clocktower.model.catalogue import SOURCE
from jinx_envs.games.clocktower.model.terms import (
    FEIGNED,
    HOST_LOST,
    LINGERING,
    NONE,
    USES,
    Seat,
    TopicId,
)


@entry.clue(topics.CHAMBERMAID)
def wakers(s: Audited, one: Seat, other: Seat, count: int) -> bool:
    woken = s.woken
    for use in range(USES):  # one that is still to wake counts too
        if s.ability[use] == cast.CHAMBERMAID and facts.lasts(s, use):
            woken |= 1 << s.owner[use]
    return count == count_bits((1 << one | 1 << other) & woken)


@entry.watch(events.ASKED)
def check_po(s: Audited, seat: Seat, prompt: int, topic: TopicId) -> None:
    """Its book holds the copy that last passed, by `since`."""
    if prompt == events.TO_WAKE and SOURCE[topic] == cast.PO:
        use = s.draft[seat, g.USE] + 0
        charged = s.books[use] == s.since[use] and s.picked_on[use] < s.woken_on[use]
        require(s, charged == (topic == topics.PO_THREE), ledger.WRONG_WAKING)
        s.books[use], s.woken_on[use] = s.since[use], s.day


@entry.clue(topics.ZOMBUUL)
def after_a_quiet_day(s: Audited) -> bool:
    return not s.fell_today


@entry.watch(events.KILLED)
def check_zombuul(s: Audited, seat: Seat, cause: int) -> None:
    """Its book holds the copy that has already feigned, by `since`."""
    held, unspent = facts.sober_uses(s, seat, cast.ZOMBUUL), NONE
    for use in range(LINGERING - 1, -1, -1):
        unspent = use if has(held, use) and s.books[use] != s.since[use] else unspent
    if cause == FEIGNED:
        require(s, unspent != NONE, ledger.WRONG_DEATH)
        s.books[unspent] = s.since[unspent]
    elif cause < HOST_LOST and not has(s.fallen, seat):
        require(s, unspent == NONE, ledger.WRONG_DEATH)
