"""Abilities that are used aloud: really, or in support of a false claim."""

from jinx_agents.scripted.clocktower import mind
from jinx_agents.scripted.clocktower.mind import Mind, claimants, part, whole
from jinx_agents.scripted.clocktower.weights import answer, favour, favour_character, favour_seats
from jinx_envs.engine import Floats, Mask, all_seats, count_bits, has, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.views import DECLARATIONS
from jinx_envs.games.clocktower.view import observation as o


@rule
def declared_at(m: Mind, speaker: int, place: int) -> int:
    return int(m.at[o.DECLARED] + (speaker * DECLARATIONS + place) * o.DECLARED_ROW)


@rule
def named_in(m: Mind, seen: Floats, speaker: int, topic: int, date: int) -> int:
    """The seats that were the first part of a speaker's declarations of one topic and day."""
    seats = 0
    for place in range(0 if m.declaration[topic] == NONE else DECLARATIONS):
        row = declared_at(m, speaker, place)
        if part(seen, row, mind.TOPIC) == topic and whole(seen, row + mind.DATE) == date:
            seats |= 1 << part(seen, row, mind.A)
    return seats


@rule
def _unjuggled(m: Mind, seen: Floats) -> int:
    """Other seats whose claim it has yet to put to the test today."""
    claimed = claimants(m, cast.ANY_TYPE) & ~1
    seats = claimed if claimed else all_seats(m.players) & ~1
    return seats & ~named_in(m, seen, 0, topics.JUGGLER_GUESS, m.day)


@rule
def _due(m: Mind, seen: Floats, role: int) -> int:
    """The topic to declare now, or NONE. `role` is what it is, or passes for."""
    bought = m.lot if seen[m.at[o.HOLDING]] else NONE
    studied = mind.last_night(m, seen, topics.PHILOSOPHER)
    if not has(m.alive, 0) and bought != cast.JUGGLER and cast.KLUTZ in (role, m.character, bought):
        return topics.KLUTZ
    if not has(m.alive, 0) and cast.MOONCHILD in (role, bought):
        return topics.MOONCHILD
    gossips = cast.GOSSIP in (role, bought, studied)
    if gossips and not named_in(m, seen, 0, topics.GOSSIP_IS_EVIL, m.day):
        return topics.GOSSIP_IS_EVIL
    juggles = (role == cast.JUGGLER and m.day == 1) or cast.JUGGLER in (bought, studied)
    return topics.JUGGLER_GUESS if juggles and _unjuggled(m, seen) else NONE


@rule
def declare(m: Mind, seen: Floats, mask: Mask, role: int, out: Floats) -> bool:
    """Begin a declaration, if one is due and allowed."""
    if m.first[events.DECLARE] == m.first[events.DECLARE + 1]:
        return False
    place = m.declaration[_due(m, seen, role)]
    if place == NONE or not mask[m.first[events.DECLARE] + place]:
        return False
    favour(m, out, events.DECLARE, place, 1.0)
    return True


@rule
def _name_the_accused(m: Mind, seen: Floats, topic: int, out: Floats) -> None:
    """Test whom the town accuses. With few alive, a Gossip names itself, so that nobody dies."""
    if topic == topics.GOSSIP_IS_EVIL and count_bits(m.alive) <= 4 and not m.evil:
        favour(m, out, events.CHOOSE, 0, 1.0)
        return
    for seat in range(1, m.players):
        count = 1.0
        for speaker in range(m.players):
            count += 1.0 if seen[m.at[o.ACCUSES] + speaker * m.players + seat] else 0.0
        favour(m, out, events.CHOOSE, seat, count**3 if has(m.alive & ~m.allies, seat) else 1e-6)


@rule
def go_on(m: Mind, seen: Floats, prompt: int, topic: int, out: Floats) -> None:
    """The next part of a declaration. What has no rule here is drawn uniformly."""
    first = part(seen, m.at[o.DRAFT], 0)
    if topic == topics.KLUTZ:  # the likeliest to be good, once the mind holds its beliefs
        for seat in range(m.players):
            favour(m, out, events.CHOOSE, seat, (1.01 - m.p_evil[seat]) ** 16)
    elif topic == topics.JUGGLER_GUESS and prompt == events.TO_SEAT:
        favour_seats(m, out, events.CHOOSE, _unjuggled(m, seen), 1.0)
    elif topic == topics.JUGGLER_GUESS:
        favour_character(m, out, events.NAME, m.claim[max(first, 0)], 1.0)
    elif topic == topics.GOSSIP_IS_EVIL and prompt == events.TO_ANSWER:
        answer(m, out, 1.0)  # true only of an evil seat, so that a death buys news
    elif topic == topics.GOSSIP_IS_EVIL or topic == topics.MOONCHILD:
        _name_the_accused(m, seen, topic, out)
