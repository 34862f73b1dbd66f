"""The auction: a lot is worth what it would tell this seat, or do for it, in this position."""

from jinx_agents.scripted.clocktower import mind
from jinx_agents.scripted.clocktower.mind import Mind, whole
from jinx_agents.scripted.clocktower.weights import favour
from jinx_agents.scripted.clocktower.worlds import prime_suspect
from jinx_agents.strangers.clocktower.listening import asks_by_day
from jinx_agents.strangers.clocktower.memory import Memory, any_below
from jinx_agents.strangers.clocktower.night import hunted_demon
from jinx_envs.engine import Floats, count_bits, has, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.catalogue import OWN_TOPIC
from jinx_envs.games.clocktower.view import observation as o

DENIAL = 0.7  # what it is worth to the town to keep a weapon from evil
FORGERY = 0.6  # evil learns nothing from a clue, but keeps it from the town and can forge it
REFUND = 2.0  # how much readier evil is to bid, since a matched bid costs it nothing


@rule
def _suspense(chance: float) -> float:
    """How much a yes or no would tell: 1 at even odds, and 0 if the answer is known."""
    return max(4 * chance * (1 - chance), 0.0)


@rule
def _would_tell(m: Mind, lot: int) -> float:
    living, suspect = count_bits(m.alive), prime_suspect(m, m.alive & ~1)
    if suspect == NONE or not (topics.INFORMS[OWN_TOPIC[lot]] or asks_by_day(lot)):
        return 0.0
    open_question = min(1.5 * (1 - m.p_demon[suspect]), 1.0)
    if lot == cast.EMPATH:
        clear = 1.0
        for seat in range(m.players):
            clear *= 1 - m.p_evil[seat] if has(mind.neighbours(m, 0, m.alive), seat) else 1.0
        return _suspense(clear)
    if lot == cast.RAVENKEEPER:  # only if it is tonight's victim
        return float(open_question * (m.alive & 1) / max(living - 2, 1))
    if lot == cast.UNDERTAKER:
        return 0.6 * _suspense(m.p_evil[suspect])
    if lot == cast.LIBRARIAN or lot == cast.PIXIE or lot == cast.HIGH_PRIESTESS:
        return float(0.1 * open_question)
    # A clue about seats of its own choosing tells more than the rest.
    aimed = topics.PICKS[OWN_TOPIC[lot]] > 0 or asks_by_day(lot)
    return float(open_question * (1.0 if aimed else 0.5))


@rule
def _is_weapon(lot: int) -> bool:
    return bool(cast.TYPE_OF[lot] >= cast.MINION and topics.PICKS[OWN_TOPIC[lot]] > 0)


@rule
def worth_to_town(m: Mind) -> float:
    """From 0 to 1. The mind must hold its beliefs."""
    lot, living = m.lot, count_bits(m.alive)
    if lot == NONE:
        return 0.0
    if lot == cast.SLAYER or lot == cast.VIRGIN:  # evil's Virgin would kill those who nominate it
        return 1.0
    if living <= 3 and not asks_by_day(lot):  # there will be no tomorrow
        return 0.0
    if lot == cast.MONK or lot == cast.SOLDIER:
        return float((1 if lot == cast.MONK else m.alive & 1) / max(living - 2, 1))
    if lot == cast.SNAKE_CHARMER:  # it can move a suspected Demon to a Minion's seat
        return 0.5 * DENIAL
    return DENIAL if _is_weapon(lot) else _would_tell(m, lot)


@rule
def _worth_to_evil(m: Mind, seen: Floats) -> float:
    harm = 0.0
    if m.lot == cast.SNAKE_CHARMER:
        harm = 1.0 if hunted_demon(m, seen) != NONE else 0.0
    elif m.lot != NONE and _is_weapon(m.lot) and count_bits(m.alive) > 3:
        harm = 1.0
    return max(harm, FORGERY * worth_to_town(m))


@rule
def _ceiling(m: Mind, me: Memory, gold: int, worth: float) -> int:
    """The most that it would pay, given the days that may be left."""
    later_days = max(count_bits(m.alive) - 3, 0) / 2
    share = (0.2 + worth) / (1 + me.thrift * later_days) if later_days else 1.0
    return min(max(int(gold * share + 0.5), 1), gold)


@rule
def bid_to_announce(m: Mind, me: Memory, seen: Floats) -> int:
    """A bid that a good seat in its place would be glad to stand by, or 0."""
    gold, worth = whole(seen, m.at[o.PURSE]), worth_to_town(m)
    if not gold or worth < 0.5:
        return 0
    return max(_ceiling(m, me, gold, worth) - any_below(me, 3), 1)


@rule
def bid(m: Mind, me: Memory, seen: Floats, out: Floats) -> None:
    gold, promised = whole(seen, m.at[o.PURSE]), whole(seen, m.at[o.PROMISED]) - 1
    if 0 < promised <= gold:
        favour(m, out, events.BID, promised, 1.0)
        return
    worth = _worth_to_evil(m, seen) if m.evil else worth_to_town(m)
    keen = min(me.zeal * worth * (REFUND if m.evil else 1.0), 1.0)
    top = _ceiling(m, me, gold, worth)
    favour(m, out, events.BID, 0, 1 - keen)
    # A matched bid loses, so it spreads its own over the amounts up to its ceiling.
    for amount in range(1, top + 1):
        favour(m, out, events.BID, amount, keen * 2 * amount / (top * (top + 1)))
    for seat in range(1, m.players):
        theirs = whole(seen, m.at[o.PROMISED] + seat) - 1
        if 0 < theirs <= gold:
            spoil = m.evil and not has(m.allies, seat)  # evil gets a matched bid back
            action = m.first[events.BID] + theirs
            out[action] = out[action] + keen if spoil else out[action] * m.p_evil[seat]
