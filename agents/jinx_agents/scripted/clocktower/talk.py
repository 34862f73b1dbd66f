"""What to say in a round of talk: a claim first, then clues, then a suspect."""

from jinx_agents.scripted.clocktower import clues, experimental, lies, madness, mind, password
from jinx_agents.scripted.clocktower.mind import Mind, part, whole
from jinx_agents.scripted.clocktower.weights import favour, favour_character, favour_seats
from jinx_agents.scripted.clocktower.worlds import prime_suspect, weigh_worlds
from jinx_envs.engine import Floats, has, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.view import observation as o

COVER = 0.5  # how often a good seat with no clue opens with a whisper, so that whispers tell less
# What everyone has heard already, words that must not be repeated, and a guess that helps nobody.
KEPT_BACK = cast.table_of(
    topics.MEZEPHELES,
    topics.YAGGABABBLE,
    topics.AMNESIAC_GUESS,
    *(number for number, topic in topics.TOPICS.items() if topic.heralded),
)


@rule
def _was_shared(m: Mind, seen: Floats, clue: int) -> bool:
    for place in range(o.REPORTS):
        row, same = mind.report_at(m, 0, place), True
        for column in range(mind.ASIDE):
            same &= seen[row + column] == seen[clue + column]
        if same:
            return True
    return False


@rule
def _news(m: Mind, seen: Floats) -> int:
    """The place of its newest unshared clue, or NONE. Most notes of a choice are no clue."""
    told = 0
    for place in range(o.CLUES):
        row = mind.clue_at(m, place)
        topic = part(seen, row, mind.TOPIC)
        if topic == NONE or topic == topics.BLUFF or topic == topics.HARPY_MADNESS:
            continue
        if KEPT_BACK[topic]:
            continue
        if topics.PICKS[topic] and not clues.TELLING[topic]:
            continue
        if not _was_shared(m, seen, row):
            return place
        told += 1
        if told == o.REPORTS:  # an older one would push a newer from the listeners' view
            break
    return NONE


@rule
def _confides(m: Mind) -> bool:
    """Whether evil opens with a whisper. A Yaggababble needs that turn for its claim."""
    unsafe = m.unsure != 0 and has(m.demon, 0)
    return m.allies != 1 and not unsafe and m.character != cast.YAGGABABBLE


@rule
def _introduce(m: Mind, seen: Floats, out: Floats) -> None:
    opening = m.day == 1 and whole(seen, m.at[o.ROUND]) == 1 and m.talk_rounds > 1
    if not m.evil and m.character == cast.PIXIE and m.day == 1 and _news(m, seen) != NONE:
        favour(m, out, events.SHARE, _news(m, seen), 1.0)  # which explains the claim to come
    elif not m.evil:
        cover = COVER if opening and _news(m, seen) == NONE else 0.0
        favour_character(m, out, events.CLAIM, m.character, 1 - cover)
        favour_seats(m, out, events.WHISPER, m.alive & ~1, cover / (m.players - 1))
    elif opening and _confides(m):
        favour_seats(
            m, out, events.WHISPER, m.allies & ~1 if has(m.demon, 0) else m.alive & ~1, 1.0
        )
    else:
        lies.choose_claim(m, seen, out)


@rule
def whisper(m: Mind, seen: Floats, out: Floats) -> None:
    if password.whisper(m, seen, out):
        return
    if not m.evil:
        favour_character(m, out, events.CLAIM, m.character, 1.0)
        return
    favour(m, out, events.TRUST, part(seen, m.at[o.DRAFT], 3), 1e-6)
    if has(m.allies, max(part(seen, m.at[o.DRAFT], 3), 0)):
        lies.pass_on_bluff(m, seen, out)


@rule
def speak(m: Mind, seen: Floats, out: Floats) -> None:
    if (
        madness.obey(m, seen, out)
        or experimental.babble(m, seen, out)
        or password.beckon(m, seen, out)
    ):
        return
    if whole(seen, m.at[o.ROUND]) == m.talk_rounds:
        accused = mind.last_night(m, seen, topics.HARPY_MADNESS)
        if accused != NONE:
            favour(m, out, events.SUSPECT, accused, 1.0)
            return
    if m.pose != NONE:
        favour_character(m, out, events.CLAIM, m.pose, 1.0)
        return
    if madness.hides(m) and not cast.is_a(m.claim[0], cast.ANY_TOWNSFOLK):
        lies.choose_claim(m, seen, out)
        return
    if m.claim[0] == NONE or not (m.evil or m.claim[0] == m.character or madness.hides(m)):
        _introduce(m, seen, out)
        return
    due = lies.lie_due(m, seen) if m.evil else _news(m, seen)
    if due != NONE:
        favour(
            m, out, events.REPORT if m.evil else events.SHARE, m.rank[due] if m.evil else due, 1.0
        )
        return
    weigh_worlds(m, seen)
    suspect = prime_suspect(m, m.alive & ~m.allies & ~m.host)
    if suspect == NONE or seen[m.at[o.ACCUSES] + suspect]:
        favour(m, out, events.PASS, 0, 1.0)
    else:
        favour(m, out, events.SUSPECT, suspect, 1.0)
