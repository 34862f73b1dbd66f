"""What a stranger makes of the talk: which reports to count, and how far to credit each speaker."""

from jinx_agents.scripted.clocktower import clues, madness, mind
from jinx_agents.scripted.clocktower.mind import Mind, part, whole
from jinx_agents.strangers.clocktower.memory import DAYS, Memory, lot_of
from jinx_envs.engine import Floats, all_seats, count_bits, has, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.cast import NONE, is_a
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.view import observation as o
from jinx_envs.games.clocktower.view.encoder import lean

# Kinds of nonsense, as bits of `Memory.slips`.
ABSURD_CLAIM, CONFESSION, IMPOSSIBLE_CLUE, CONTRADICTION, UNEXPLAINED_CLUE = 1, 2, 4, 8, 16

IGNORED, OWN, BOUGHT = range(3)  # where a reported clue is taken to come from


@rule
def notice(m: Mind, me: Memory, seen: Floats) -> None:
    """Keep what the observation will later forget."""
    if m.lot != NONE and not seen[m.at[o.PHASE] + events.NIGHT]:
        me.lots[m.day % DAYS] = m.lot
    for seat in range(1, m.players):
        claim = m.claim[seat]
        if claim == me.claim[seat]:
            continue
        me.retractions[seat] += 0 if me.claim[seat] == NONE or madness.muddles_claims(m) else 1
        me.claim[seat] = claim
        if claim == cast.DRUNK or is_a(claim, cast.ANY_EVIL):
            me.slips[seat] |= ABSURD_CLAIM
    if m.at[o.OWN_CLUES] > m.at[o.GRIMOIRE]:
        for seat in range(m.players):
            character = part(seen, m.at[o.GRIMOIRE], 2 * seat)
            if character != NONE:
                marks = m.at[o.MARKS] + seat * topics.MARK_COUNT
                evil = mind.bits(seen, marks + topics.IS_EVIL_MARK, 1)
                me.known[seat] = character
                me.known_evil = me.known_evil & ~(1 << seat) | evil << seat


@rule
def asks_by_day(character: int) -> bool:
    return character in (cast.ARTIST, cast.FISHERMAN, cast.PUZZLEMASTER, cast.SAVANT)


@rule
def executed_on(m: Mind, day: int) -> int:
    for seat in range(m.players):
        if m.died_on[seat] == day and has(m.executed & ~m.night_dead & ~m.alive, seat):
            return seat
    return NONE


@rule
def could_learn(m: Mind, seat: int, character: int, date: int) -> bool:
    """Whether the public facts let this seat's own ability have given it a clue on that date."""
    if character in (cast.KING, cast.CHOIRBOY) or (character == cast.BOUNTY_HUNTER and date > 1):
        gone = all_seats(m.players) & ~mind.alive_after_night(m, date)  # each waits for deaths
        needed = (m.players + 1) // 2 if character == cast.KING else 1
        return bool(not has(gone, seat) and count_bits(gone) >= needed)
    if character == cast.RAVENKEEPER or character == cast.SAGE:
        return bool(has(m.night_dead, seat) and m.died_on[seat] == date)
    if not has(mind.alive_after_night(m, date), seat):
        early = character == cast.GAMBLER or character == cast.EXORCIST  # before any Demon acts
        return bool(early and has(m.night_dead, seat) and m.died_on[seat] == date)
    if character == cast.UNDERTAKER:
        return executed_on(m, date - 1) != NONE
    if character == cast.JUGGLER:
        return date == 2
    if asks_by_day(character) or character == cast.SEAMSTRESS:
        return True
    return clues.wakes_on(character, date)


@rule
def was_for_sale(m: Mind, me: Memory, ability: int, date: int) -> bool:
    """A lot answers a question on the day of its sale, and acts on the night after."""
    return lot_of(me, m.day, date if asks_by_day(ability) else date - 1) == ability


@rule
def _same_occasion(seen: Floats, row: int, other: int) -> bool:
    topic = part(seen, other, mind.TOPIC)
    return bool(
        topic != NONE
        and topics.SOURCE[topic] == topics.SOURCE[part(seen, row, mind.TOPIC)]
        and seen[row + mind.DATE] == seen[other + mind.DATE]
    )


@rule
def _versions(m: Mind, seen: Floats, speaker: int, place: int) -> int:
    """How many newer reports tell this one's occasion differently; NONE if one repeats it."""
    row, differing = mind.report_at(m, speaker, place), 0
    for newer in range(place):
        other = mind.report_at(m, speaker, newer)
        if _same_occasion(seen, row, other):
            same = True
            for column in range(mind.ASIDE):
                same &= seen[row + column] == seen[other + column]
            if same:
                return NONE
            differing += 1
    return differing


@rule
def origin(m: Mind, me: Memory, seen: Floats, speaker: int, place: int) -> int:
    """Where a report's clue can have come from. One that nothing explains is noted as a slip."""
    row = mind.report_at(m, speaker, place)
    topic, date = part(seen, row, mind.TOPIC), whole(seen, row + mind.DATE)
    if topic == topics.BLUFF or topic == topics.MY_DEMON or topic == topics.MY_MINION:
        me.slips[speaker] |= 0 if m.claim[speaker] == cast.SNAKE_CHARMER else CONFESSION
    if topic == topics.EVIL_TWIN_SIBLING or topic == topics.NIGHTWATCHMAN_LANTERN:
        return OWN
    if topic == NONE or not clues.TELLING[topic] or madness.has_unmasked(m, speaker):
        return IGNORED
    ability, versions = topics.SOURCE[topic], _versions(m, seen, speaker, place)
    bought = was_for_sale(m, me, ability, date)
    if m.claim[speaker] == NONE and not bought:
        m.claim[speaker] = ability  # the report stands for the claim
    gainer = m.claim[speaker] in (cast.PIXIE, cast.PHILOSOPHER, cast.CANNIBAL, cast.ALCHEMIST)
    own = m.claim[speaker] == ability or gainer
    timely = own and (gainer or could_learn(m, speaker, ability, date))
    if ability == cast.UNDERTAKER and part(seen, row, mind.A) != executed_on(m, date - 1):
        me.slips[speaker] |= IMPOSSIBLE_CLUE
    elif not bought and not timely:
        # A bluff's clues are withdrawn along with it, and madness may have changed the claim.
        if own or not (me.retractions[speaker] or mind.on_script(m, cast.CERENOVUS)):
            me.slips[speaker] |= IMPOSSIBLE_CLUE if own else UNEXPLAINED_CLUE
    elif versions > (1 if bought and timely else 0):
        me.slips[speaker] |= CONTRADICTION
    elif versions != NONE:
        return OWN if timely else BOUGHT
    return IGNORED


@rule
def named_in_reports(m: Mind, seen: Floats, speaker: int) -> int:
    """The seats that a speaker's clues point at or speak for, which is no opinion of its own."""
    seats = 0
    for place in range(o.REPORTS):
        row = mind.report_at(m, speaker, place)
        topic = part(seen, row, mind.TOPIC)
        if topic == NONE or not topics.INFORMS[topic]:
            continue
        if lean(topic, (NONE, part(seen, row, mind.B), part(seen, row, mind.C))):
            for column in range(2):
                if topics.PARTS[topic, column] == topics.SEAT:
                    seats |= 1 << part(seen, row, mind.A + column)
    return seats


@rule
def credit(m: Mind, me: Memory, seen: Floats, speaker: int) -> float:
    """From 1 down to 0: what a speaker's opinions are worth, supposing that it is good."""
    accused = mind.row_of(m, seen, o.ACCUSES, speaker)
    blunders = count_bits(accused & m.night_dead)  # the Demon's victims are nearly always good
    doubts = 4.0 * count_bits(me.slips[speaker]) + 0.5 * (me.retractions[speaker] + blunders)
    return 1.0 / (1.0 + doubts + (1.0 if m.claim[speaker] == NONE else 0.0))
