"""Abilities that are used aloud: really, or in support of a false claim."""

from jinx_agents.scripted.clocktower import madness, mind
from jinx_agents.scripted.clocktower.mind import Mind, claimants, claiming, part, whole
from jinx_agents.scripted.clocktower.weights import answer, favour, favour_character, favour_seats
from jinx_envs.engine import Floats, Mask, all_seats, count_bits, has, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.views import DECLARATIONS
from jinx_envs.games.clocktower.view import observation as o

EXPERIMENTAL = (
    *(topics.BOOMDANDY, topics.GOBLIN, topics.PSYCHOPATH, topics.VIZIER, topics.ALSAAHIR),
    *(topics.DAMSEL, topics.CULT_LEADER, topics.ATHEIST, topics.RIOT_CURFEW, topics.WRAITH_GUESS),
    topics.ALCHEMIST_GUESS,
)
NEEDS_BELIEFS = cast.table_of(topics.KLUTZ, *EXPERIMENTAL)  # before `go_on`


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
def _made_today(m: Mind, seen: Floats, speaker: int, topic: int) -> int:
    count = 0
    for place in range(DECLARATIONS):
        row = declared_at(m, speaker, place)
        count += (
            1
            if part(seen, row, mind.TOPIC) == topic and whole(seen, row + mind.DATE) == m.day
            else 0
        )
    return count


@rule
def _founders(m: Mind, seen: Floats) -> int:
    """The seats that have joined their own cult today."""
    seats = 0
    for seat in range(m.players):
        seats |= named_in(m, seen, seat, topics.CULT_LEADER, m.day) & 1 << seat
    return seats


@rule
def _evil_has_shown(m: Mind) -> bool:
    """Whether anything has happened that could not in an Atheist's game."""
    contested = False
    for seat in range(0 if madness.muddles_claims(m) else m.players):
        claim = m.claim[seat]
        if claim != NONE and not madness.may_share(claim):
            contested |= count_bits(claiming(m, claim)) > 1
    return contested or (m.vizier | m.boasters) != 0


@rule
def _signs(m: Mind, role: int) -> bool:
    """Whether to vote against the Storyteller. Good waits until its last day, and evil need not."""
    living = count_bits(m.alive)
    late = claiming(m, cast.ATHEIST) != 0 and living <= 4
    if m.evil:
        enough = 2 * count_bits(m.allies & m.alive) >= living and m.character != cast.LEGION
        return enough or late or role == cast.ATHEIST
    return (late or m.character == cast.ATHEIST) and not _evil_has_shown(m)


@rule
def _wants(m: Mind, seen: Floats, role: int, topic: int) -> bool:
    """Whether to make one of the experimental characters' declarations, which its mask allows."""
    source, living = topics.SOURCE[topic], count_bits(m.alive)
    holds = source == m.character or (source == m.lot and seen[m.at[o.HOLDING]] != 0)
    holds = holds or source == mind.recall(seen, mind.clue_at(m, 0), o.CLUES, topics.ALCHEMIST, 0)
    nominees = mind.seats_in(m, seen, o.NOMINEES)
    if topic == topics.BOOMDANDY:
        return True
    if topic == topics.GOBLIN:  # a Demon hides behind the threat
        return holds or has(m.demon, 0)
    if topic == topics.PSYCHOPATH:  # which gives it away, so it waits
        return holds and not nominees and (m.day > 1 or source == m.lot)
    if topic == topics.VIZIER:
        safe = m.evil == 1 and not nominees & m.allies
        return holds and safe and _made_today(m, seen, 0, topic) < count_bits(nominees)
    if topic == topics.ALSAAHIR:
        return (holds or role == source) and _made_today(m, seen, 0, topic) <= cast.USUAL_MINIONS[
            m.players
        ]
    if topic == topics.DAMSEL:  # the one guess is kept for the best odds
        minion = m.evil == 1 and cast.is_a(m.character, cast.ANY_MINION)
        return minion and (living <= 4 or claiming(m, cast.DAMSEL) & m.alive != 0)
    if topic == topics.CULT_LEADER:  # with the game nearly lost, a cult is worth the risk
        founded = _founders(m, seen) & claiming(m, cast.CULT_LEADER) != 0
        return holds or role == source or (founded and living <= 4)
    if topic == topics.ATHEIST:
        return _signs(m, role)
    if topic == topics.RIOT_CURFEW:
        return m.character == cast.MAYOR and not m.evil and living <= 3
    return not m.evil and m.character == (cast.MAGICIAN if topic == topics.WRAITH_GUESS else source)


@rule
def _declare_experimental(m: Mind, seen: Floats, mask: Mask, role: int, out: Floats) -> bool:
    for topic in EXPERIMENTAL:
        place = m.declaration[topic]
        if place != NONE and mask[m.first[events.DECLARE] + place] and _wants(m, seen, role, topic):
            favour(m, out, events.DECLARE, place, 1.0)
            return True
    return False


@rule
def declare(m: Mind, seen: Floats, mask: Mask, role: int, out: Floats) -> bool:
    """Begin a declaration, if one is due and allowed."""
    if m.first[events.DECLARE] == m.first[events.DECLARE + 1]:
        return False
    place = m.declaration[_due(m, seen, role)]
    if place == NONE or not mask[m.first[events.DECLARE] + place]:
        return _declare_experimental(m, seen, mask, role, out)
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
def _aim(m: Mind, seen: Floats, topic: int, out: Floats) -> None:
    """The seat in one of the experimental characters' declarations."""
    named = named_in(m, seen, 0, topic, m.day)
    for seat in range(m.players):
        foe = has(m.alive & ~m.allies, seat)
        if topic == topics.CULT_LEADER:
            leads = seat == 0 and (m.character == cast.CULT_LEADER or not _founders(m, seen))
            weight = 1.0 if leads else 0.01 if has(_founders(m, seen), seat) else 0.0
        elif topic == topics.ALSAAHIR:  # the Demon first, alive, and then its Minions
            weight = (m.p_evil[seat] if named else m.p_demon[seat]) ** 8 + 1e-30
            weight = 0.0 if has(named | m.allies, seat) else weight
        elif topic == topics.DAMSEL:
            weight = (
                (100.0 if m.claim[seat] == cast.DAMSEL else 0.1 + m.p_evil[seat]) if foe else 0.0
            )
        else:
            weight = (1.0 if m.evil else m.guilt[seat] ** 8 + 1e-30) if foe else 0.0
        favour(m, out, events.CHOOSE, seat, weight)


@rule
def go_on(m: Mind, seen: Floats, prompt: int, topic: int, out: Floats) -> None:
    """The next part of a declaration. What has no rule here is drawn uniformly."""
    first = part(seen, m.at[o.DRAFT], 0)
    if topic == topics.KLUTZ:  # the likeliest to be good, once the mind holds its beliefs
        for seat in range(m.players):
            favour(m, out, events.CHOOSE, seat, (1.01 - m.p_evil[seat]) ** 16)
    elif topic == topics.ALSAAHIR and prompt == events.TO_NUMBER:
        favour(m, out, events.NUMBER, 0 if named_in(m, seen, 0, topic, m.day) else 1, 1.0)
    elif NEEDS_BELIEFS[topic]:
        _aim(m, seen, topic, out)
    elif topic == topics.JUGGLER_GUESS and prompt == events.TO_SEAT:
        favour_seats(m, out, events.CHOOSE, _unjuggled(m, seen), 1.0)
    elif topic == topics.JUGGLER_GUESS:
        favour_character(m, out, events.NAME, m.claim[max(first, 0)], 1.0)
    elif topic == topics.GOSSIP_IS_EVIL and prompt == events.TO_ANSWER:
        answer(m, out, 1.0)  # true only of an evil seat, so that a death buys news
    elif topic == topics.GOSSIP_IS_EVIL or topic == topics.MOONCHILD:
        _name_the_accused(m, seen, topic, out)
