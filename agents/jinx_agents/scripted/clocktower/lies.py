"""An evil player's story: a claim that it keeps to, and false reports that suit the claim."""

from jinx_agents.scripted.clocktower import clues, declarations, madness, mind
from jinx_agents.scripted.clocktower.mind import (
    Mind,
    claimants,
    claiming,
    on_script,
    part,
    whole,
)
from jinx_agents.scripted.clocktower.weights import answer, favour, favour_character, favour_seats
from jinx_envs.engine import Floats, all_seats, count_bits, has, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.cast import NONE, is_a
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.catalogue import BELIEVES, OWN_TOPIC
from jinx_envs.games.clocktower.view import observation as o

NIGHTLY = cast.table_of(
    cast.EMPATH,
    cast.FORTUNE_TELLER,
    cast.DREAMER,
    cast.HIGH_PRIESTESS,
    cast.BALLOONIST,
    cast.CHAMBERMAID,
    cast.MATHEMATICIAN,
    *(cast.VILLAGE_IDIOT, cast.GENERAL, cast.AMNESIAC),
)
FIRST_DAY = clues.ONCE | cast.table_of(
    cast.SEAMSTRESS, cast.FISHERMAN, cast.BOUNTY_HUNTER, cast.ALCHEMIST
)  # as an honest one's dates
FROM_DAY_TWO = cast.table_of(
    cast.TOWN_CRIER,
    cast.GAMBLER,
    cast.EXORCIST,
    cast.FLOWERGIRL,
    cast.ORACLE,
    cast.SAVANT,
    cast.LYCANTHROPE,
)
TESTABLE = cast.table_of(cast.VIRGIN, cast.SLAYER)
FRAMING = 0.35  # how often a reading of good seats is said to be bad


@rule
def _whispered_bluffs(m: Mind, seen: Floats, speakers: int) -> int:
    """As a set of places in the script."""
    found = 0
    for speaker in range(m.players):
        for place in range(o.REPORTS if has(speakers, speaker) else 0):
            row = mind.report_at(m, speaker, place)
            if part(seen, row, mind.TOPIC) == topics.BLUFF:
                found |= 1 << m.place[part(seen, row, mind.A)]
    return found


@rule
def _is_allotted(m: Mind, place: int) -> bool:
    """Legion has three bluffs among many, so it shares out the script by how the table sits."""
    rank = 0
    for seat in range(1, m.players):
        view = (m.allies | m.allies << m.players) >> seat & all_seats(m.players)
        rank += 1 if has(m.allies, seat) and view < m.allies else 0
    return place % count_bits(m.allies) == rank


@rule
def choose_claim(m: Mind, seen: Floats, out: Floats) -> None:
    """Prefer a bluff, then any character that nobody has claimed."""
    given, received = _whispered_bluffs(m, seen, 1), _whispered_bluffs(m, seen, m.allies & ~1)
    for place in range(m.characters):
        character = m.script[place]
        if is_a(character, cast.ANY_EVIL) or BELIEVES[character]:  # which none knows itself to be
            continue
        if character == cast.MAGICIAN:  # its teammates would take it for the real one
            continue
        if character == cast.DAMSEL or character == cast.HERETIC:  # a real one would hide
            continue
        if character == cast.MUTANT or (madness.hides(m) and is_a(character, cast.ANY_OUTSIDER)):
            continue
        weight = 1000.0 if seen[m.at[o.BLUFFS] + place] or has(received, place) else 1.0
        if m.character == cast.LEGION and m.allies != 1:
            weight = 1000.0 if _is_allotted(m, place) else 1.0
        if claiming(m, character) or has(given, place):
            weight = 0.001
        if character == madness.twin(m, seen, mind.B):  # so that the town cannot tell them apart
            weight = 1e6
        if is_a(character, cast.ANY_OUTSIDER):
            weight *= 0.3 if cast.USUAL_OUTSIDERS[m.players] else 0.03
        favour(m, out, events.CLAIM, place, weight * (0.2 if TESTABLE[character] else 1.0))


@rule
def pass_on_bluff(m: Mind, seen: Floats, out: Floats) -> None:
    for place in range(o.CLUES):
        row = mind.clue_at(m, place)
        if part(seen, row, mind.TOPIC) == topics.BLUFF:
            townsfolk = is_a(part(seen, row, mind.A), cast.ANY_TOWNSFOLK)
            favour(m, out, events.SHARE, place, 1.0 if townsfolk else 0.1)
        elif part(seen, row, mind.TOPIC) == topics.LLEECH_HOST:  # matters more than any bluff
            favour(m, out, events.SHARE, place, 1e4)


@rule
def _executed_yesterday(m: Mind) -> int:
    seats = 0
    for seat in range(m.players):
        seats |= (1 if m.died_on[seat] == m.day - 1 else 0) << seat
    return seats & m.executed & ~m.night_dead


@rule
def _date(m: Mind, topic: int) -> int:
    if topic == cast.PUZZLEMASTER or topic == topics.JUGGLER:
        return min(m.day, 2)
    if topic == topics.SAVANT:  # it asks after the day's talk
        return max(m.day - 1, 1)
    if topic == topics.EVIL_TWIN_SIBLING:
        return 1
    return 1 if FIRST_DAY[topics.SOURCE[topic]] else m.day


@rule
def lie_due(m: Mind, seen: Floats) -> int:
    """The topic that its claimed character would have to report by now, or NONE."""
    claim = m.claim[0]
    topic = OWN_TOPIC[claim]
    if madness.twin_to_name(m, seen) != NONE:
        return topics.EVIL_TWIN_SIBLING
    if claim == cast.UNDERTAKER:
        due = has(m.alive, 0) and _executed_yesterday(m) != 0
    elif claim == cast.RAVENKEEPER or claim == cast.SAGE:
        due = has(m.night_dead, 0) and m.died_on[0] == m.day
    elif claim == cast.JUGGLER:
        due = has(m.alive, 0) and m.day == 2
    elif FROM_DAY_TWO[claim]:
        due = has(m.alive, 0) and m.day > 1
    elif claim == cast.FISHERMAN or claim == cast.PUZZLEMASTER:
        due = m.day > _date(m, claim)  # questions are asked after the day's talk
    else:
        due = FIRST_DAY[claim] or (NIGHTLY[claim] and has(m.alive, 0))
    if not due:
        return NONE
    for place in range(o.REPORTS):
        row = mind.report_at(m, 0, place)
        said, date = part(seen, row, mind.TOPIC), whole(seen, row + mind.DATE)
        if said != NONE and topics.SOURCE[said] == claim and date == _date(m, topic):
            return NONE
    outsiders = cast.USUAL_OUTSIDERS[m.players] or claimants(m, cast.ANY_OUTSIDER)
    if claim == cast.LIBRARIAN and not outsiders:
        topic = topics.NO_OUTSIDERS
    return NONE if m.rank[topic] == NONE else int(topic)


@rule
def _false_seat(m: Mind, topic: int, first: int, out: Floats) -> None:
    others, liked = all_seats(m.players) & ~1, m.alive
    if topic == cast.WASHERWOMAN and first == NONE:
        liked = claimants(m, cast.ANY_TOWNSFOLK)
        favour_seats(m, out, events.CHOOSE, liked & m.allies & others, 3.0)
    elif topic == cast.LIBRARIAN and first == NONE:
        liked = claimants(m, cast.ANY_OUTSIDER)
    elif topic in (
        cast.INVESTIGATOR,
        cast.NOBLE,
        cast.PUZZLEMASTER,
        topics.SAGE,
        topics.BOUNTY_HUNTER,
    ):
        liked = m.alive & ~m.allies
    elif topic == topics.GRANDMOTHER or topic == topics.GAMBLER:
        liked = claimants(m, cast.ANY_GOOD)
        favour_seats(m, out, events.CHOOSE, liked & m.allies & others, 3.0)
    elif topic in (cast.HIGH_PRIESTESS, topics.STEWARD, topics.KNIGHT):
        favour_seats(m, out, events.CHOOSE, m.allies & others, 1.0)
    elif topic == topics.LYCANTHROPE:
        liked = mind.died_in_night(m, m.day) or m.alive & ~m.allies
    elif topic == cast.UNDERTAKER:
        liked = _executed_yesterday(m)
    favour_seats(m, out, events.CHOOSE, liked & others, 1.0)
    favour_seats(m, out, events.CHOOSE, others, 1e-6)


@rule
def _false_character(m: Mind, topic: int, first: int, out: Floats) -> None:
    """Bear out the named seat's claim, or at times call a good seat a Minion."""
    shown = topic == cast.UNDERTAKER or topic == cast.RAVENKEEPER
    for place in range(m.characters):
        favour(m, out, events.NAME, place, 1e-6)
        if shown and not has(m.allies, first) and is_a(m.script[place], cast.ANY_MINION):
            favour(m, out, events.NAME, place, FRAMING / m.of_type[cast.MINION])
    if topic == cast.LIBRARIAN and on_script(m, cast.DRUNK):
        favour(m, out, events.NAME, m.place[cast.DRUNK], 0.01)
    for seat in range(1, m.players if topic == cast.PIXIE else 0):
        if m.claim[seat] != cast.PIXIE:
            favour_character(
                m, out, events.NAME, m.claim[seat], 3.0 if has(m.allies, seat) else 1.0
            )
    if topics.PARTS[topic, 0] == topics.SEAT:
        favour_character(m, out, events.NAME, m.claim[first], 1 - FRAMING)


@rule
def go_on_lying(m: Mind, seen: Floats, prompt: int, topic: int, out: Floats) -> None:
    """The next part of a false report. What has no rule here is drawn uniformly."""
    first, second = part(seen, m.at[o.DRAFT], 0), part(seen, m.at[o.DRAFT], 1)
    named = 1 << max(first, 0) | 1 << max(second, 0)
    if prompt == events.TO_WHEN:
        favour(m, out, events.NUMBER, _date(m, topic), 1.0)
    elif topic == topics.EVIL_TWIN_SIBLING:
        favour(m, out, events.CHOOSE, madness.twin(m, seen, mind.A), 1.0)
    elif topic == topics.CLOCKMAKER:
        for steps in range(1, m.players // 2 + 1):
            favour(m, out, events.NUMBER, steps, 1.0)
    elif topic == topics.FLOWERGIRL:
        answer(m, out, 0.5)
    elif prompt == events.TO_SEAT:
        _false_seat(m, topic, first, out)
    elif prompt == events.TO_CHARACTER:
        _false_character(m, topic, max(first, 0), out)
    elif topic == cast.FORTUNE_TELLER:
        answer(m, out, 0.0 if named & m.allies else FRAMING)
    elif topic == topics.VILLAGE_IDIOT:
        answer(m, out, 0.0 if has(m.allies, max(first, 0)) else FRAMING)
    elif topic == cast.SEAMSTRESS:
        answer(m, out, 1.0 if named & m.allies else 1 - FRAMING)
    elif topic == cast.TOWN_CRIER:
        answer(m, out, 0.0 if mind.nominators(m, seen) & m.allies else FRAMING)
    elif topic == cast.FISHERMAN:
        ally = has(m.allies | m.host, max(first, 0))
        favour(m, out, events.WORD, topics.TRUST_THEM if ally else topics.EXECUTE, 1.0)
        favour(m, out, events.WORD, topics.SPARE if ally else topics.DOUBT, 1.0)
    elif topic == topics.JUGGLER:  # it blames one seat for a wrong guess, if that is no ally
        guessed = declarations.named_in(m, seen, 0, topics.JUGGLER_GUESS, m.day - 1)
        favour(m, out, events.NUMBER, count_bits(guessed), 1 - FRAMING)
        favour(
            m, out, events.NUMBER, count_bits(guessed) - 1, 0.0 if guessed & m.allies else FRAMING
        )
    elif topic == cast.CHAMBERMAID:
        count, framing = clues.wakers(m, named, m.day), 0.0 if named & m.allies else FRAMING
        favour(m, out, events.NUMBER, count, 1 - framing)
        favour(m, out, events.NUMBER, 0 if count == 1 else 1, framing)
    elif prompt == events.TO_NUMBER:
        covering = topic == cast.EMPATH and mind.neighbours(m, 0, m.alive) & m.allies != 0
        framing = 0.0 if covering else FRAMING
        favour(m, out, events.NUMBER, 0, 1 - framing)
        favour(m, out, events.NUMBER, 1, framing)
