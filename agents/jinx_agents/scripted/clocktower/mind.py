"""One decision's working memory, filled from the observation. Seat 0 is the player itself."""

from typing import Annotated, get_args, get_type_hints

import numpy as np
from numpy.typing import NDArray

from jinx_envs.engine import Floats, Ints, all_seats, count_bits, has, nth_bit, rule
from jinx_envs.games.clocktower import Clocktower, cast, topics
from jinx_envs.games.clocktower.cast import NONE, is_a
from jinx_envs.games.clocktower.model.terms import SEATS
from jinx_envs.games.clocktower.model.views import DECLARATIONS
from jinx_envs.games.clocktower.view import observation as o

MAX_EVIL = int(cast.USUAL_MINIONS.max()) + 1
MAX_FACTS = SEATS * (3 * o.REPORTS + 10) + 3 * o.CLUES  # a clue gives at most three
TOPIC, DATE, A, B, C, ASIDE = range(o.ROW)  # a clue's columns; the last is "by lot" or "whispered"
# Abilities, besides the Lleech's, by which a seat may live through its execution.
REPRIEVES = (
    cast.SAILOR,
    cast.TEA_LADY,
    cast.FOOL,
    cast.PACIFIST,
    cast.DEVILS_ADVOCATE,
    cast.PSYCHOPATH,
    cast.VIZIER,
)
# Clues that name a character in play, by the column that holds it.
_SIGHTINGS = (
    *((topics.LIBRARIAN, C), (topics.UNDERTAKER, B), (topics.RAVENKEEPER, B)),
    *((topics.GRANDMOTHER, B), (topics.KING, A)),
)


class Mind:
    # The game's options and layouts.
    players: int
    characters: int  # how many the script has
    script: Annotated[Ints, cast.MAX_CHARACTERS]  # in the order of one-hot fields
    place: Annotated[Ints, topics.MAX_TOPICS + 1]  # each character's there, or NONE
    of_type: Annotated[Ints, 4]  # how many of them have each type
    lots: int  # how many are for sale
    for_sale: Annotated[Ints, cast.MAX_CHARACTERS]
    talk_rounds: int
    reprieves: int  # whether any of `REPRIEVES` can be dealt or bought
    at: Annotated[Ints, o.DECLARED + 1]
    first: Annotated[Ints, 32]
    report: Annotated[Ints, topics.MAX_TOPICS]  # the topic of each place in `subject`
    rank: Annotated[Ints, topics.MAX_TOPICS]  # a topic's place among the reports, or NONE
    question: Annotated[Ints, topics.MAX_TOPICS]  # and among the questions
    declaration: Annotated[Ints, topics.MAX_TOPICS]  # and among the declarations

    # What it sees. Sets of seats are bit sets.
    day: int
    character: int
    evil: int
    alive: int
    allies: int  # itself, and the teammates that it knows of
    demon: int  # the seats that it knows to be the Demon
    unsure: int  # allies not to confide in: a Marionette, or some among whom is the Magician
    host: int  # the seats that it knows to be a Lleech's host
    pose: int  # a claim that it has yet to make as the Pixie, or NONE
    boasters: int  # the seats whose latest declaration is that they are the Goblin, today
    initiates: int  # the other seats that have said a password; as evil, the one that it said
    vizier: int  # the seat that was announced as the Vizier
    heresy: int  # whether it is a Heretic, or has been shown one
    night_dead: int
    executed: int
    lot: int
    claim: Annotated[Ints, SEATS]
    died_on: Annotated[Ints, SEATS]

    # The evidence, as `evidence` writes it.
    facts: int
    speaker: Annotated[Ints, MAX_FACTS]
    measure: Annotated[Ints, MAX_FACTS]
    seats: Annotated[Ints, MAX_FACTS]
    date: Annotated[Ints, MAX_FACTS]
    ratio: Annotated[Floats, MAX_FACTS, MAX_EVIL + 1]
    opinionated: int  # whether `prior` counts
    prior: Annotated[Floats, SEATS, SEATS]  # odds on a pair being evil; on the diagonal, one seat

    faith: float  # the share in its belief of one that it was given, as `search` gives one
    given: Annotated[Floats, 2, SEATS]  # each seat's chance of being evil, and the Demon

    # What it makes of that.
    fit: Annotated[Floats, SEATS]
    p_evil: Annotated[Floats, SEATS]
    p_demon: Annotated[Floats, SEATS]
    p_legion: float  # that Legion was dealt
    guilt: Annotated[Floats, SEATS]  # how much the town would gain by executing each seat


def _column(name: str, hint: object) -> tuple[str, type, tuple[int, ...]]:
    kind, *notes = get_args(hint) or (hint,)
    shape = tuple(note for note in notes if isinstance(note, int))
    return name, np.float64 if kind in (Floats, float) else np.int64, shape


def record_of(fields: type) -> np.dtype[np.void]:
    """The NumPy record that compiled code uses for a class of annotations."""
    return np.dtype(
        [_column(*each) for each in get_type_hints(fields, include_extras=True).items()]
    )


MIND = record_of(Mind)


def blank_mind(game: Clocktower) -> NDArray[np.void]:
    """An array of one `Mind` that knows the game's options and nothing else."""
    plan, setup, mind = game.settings()["plan"], game.setup, np.zeros(1, MIND)
    for name in ("players", "characters", "talk_rounds"):
        mind[name] = plan[name]
    mind["lots"], mind["of_type"] = len(setup.lots), [each.bit_count() for each in plan["of_type"]]
    mind["reprieves"] = not setup.abilities.isdisjoint(REPRIEVES)
    at = np.array(plan["at"][: o.DECLARED + 1])
    at[o.DAY :] += plan["bit_count"]
    mind["at"] = at
    lists = {"script": setup.script, "for_sale": setup.lots, "report": setup.subjects}
    for name, values in {**lists, "first": plan["first"]}.items():
        mind[name][0, : len(values)] = values
    places = {"place": setup.script, "rank": setup.reports, "question": setup.questions}
    for name, listed in {**places, "declaration": setup.declarations}.items():
        mind[name] = NONE
        mind[name][0, list(listed)] = range(len(listed))
    return mind


@rule
def bits(seen: Floats, start: int, count: int) -> int:
    found = 0
    for i in range(count):
        found |= (1 if seen[start + i] else 0) << i
    return found


@rule
def seats_in(m: Mind, seen: Floats, field: int) -> int:
    return bits(seen, m.at[field], m.players)


@rule
def row_of(m: Mind, seen: Floats, field: int, seat: int) -> int:
    """One seat's row of a field that pairs seats, such as whom it has nominated."""
    return bits(seen, m.at[field] + seat * m.players, m.players)


@rule
def hot(seen: Floats, start: int, count: int) -> int:
    """The place that a one-hot field marks, or NONE."""
    for i in range(count):
        if seen[start + i]:
            return i
    return NONE


@rule
def whole(seen: Floats, at: int) -> int:
    return int(seen[at] / o.UNIT + 0.5)


@rule
def part(seen: Floats, row: int, column: int) -> int:
    """A topic or part of a clue, a report or the draft; NONE if it is absent."""
    return whole(seen, row + column) - 1


@rule
def clue_at(m: Mind, place: int) -> int:
    return int(m.at[o.OWN_CLUES] + place * o.ROW)


@rule
def report_at(m: Mind, speaker: int, place: int) -> int:
    return int(m.at[o.HEARD] + (speaker * o.REPORTS + place) * o.ROW)


@rule
def find(seen: Floats, start: int, rows: int, topic: int) -> int:
    """Where the newest row with this topic begins, or NONE."""
    for place in range(rows):
        if part(seen, start + place * o.ROW, TOPIC) == topic:
            return start + place * o.ROW
    return NONE


@rule
def recall(seen: Floats, start: int, rows: int, topic: int, date: int) -> int:
    """The first part of the newest row with this topic and date (0 for any), or NONE."""
    for place in range(rows):
        row = start + place * o.ROW
        if part(seen, row, TOPIC) == topic and (not date or whole(seen, row + DATE) == date):
            return part(seen, row, A)
    return NONE


@rule
def last_night(m: Mind, seen: Floats, topic: int) -> int:
    """The seat in its own clue of last night, or NONE."""
    return recall(seen, clue_at(m, 0), o.CLUES, topic, m.day)


@rule
def learnt(m: Mind, seen: Floats, topic: int) -> int:
    """The first part of its own newest clue of a topic, or NONE."""
    return NONE if m.rank[topic] == NONE else recall(seen, clue_at(m, 0), o.CLUES, topic, 0)


@rule
def _member(seen: Floats, start: int, members: Ints, count: int) -> int:
    place = hot(seen, start, count)
    return NONE if place == NONE else members[place]


@rule
def on_script(m: Mind, character: int) -> bool:
    return m.place[character] != NONE


@rule
def claimants(m: Mind, types: int) -> int:
    """The seats that claim a character of one of some types."""
    found = 0
    for seat in range(m.players):
        found |= (1 if is_a(m.claim[seat], types) else 0) << seat
    return found


@rule
def claiming(m: Mind, character: int) -> int:
    found = 0
    for seat in range(m.players):
        found |= (1 if m.claim[seat] == character else 0) << seat
    return found


@rule
def open_outsiders(m: Mind) -> int:
    return claimants(m, cast.ANY_OUTSIDER) & ~claiming(m, cast.DRUNK)


@rule
def nominators(m: Mind, seen: Floats) -> int:
    """The seats that have ever nominated."""
    found = 0
    for seat in range(m.players):
        found |= (1 if row_of(m, seen, o.NOMINATED, seat) else 0) << seat
    return found


@rule
def survivors(m: Mind) -> int:
    """The seats that lived through their execution, where only a Lleech can."""
    return m.executed & m.alive if on_script(m, cast.LLEECH) and not m.reprieves else 0


@rule
def alive_after_night(m: Mind, night: int) -> int:
    seats = m.alive
    for seat in range(m.players):
        if m.died_on[seat] > night or (m.died_on[seat] == night and not has(m.night_dead, seat)):
            seats |= 1 << seat
    return seats


@rule
def died_in_night(m: Mind, night: int) -> int:
    seats = 0
    for seat in range(m.players):
        seats |= (1 if m.died_on[seat] == night else 0) << seat
    return seats & m.night_dead


@rule
def neighbours(m: Mind, seat: int, living: int) -> int:
    others, left, right = living & ~(1 << seat), 0, 0
    for step in range(1, m.players):
        if has(others, (seat + step) % m.players):
            right = 1 << (seat + step) % m.players
            left = left if left else right
    return left | right


@rule
def votes_freely(m: Mind, seen: Floats) -> bool:
    """Whether a yes costs it nothing: it lives, or is an awoken Banshee."""
    return has(m.alive, 0) or learnt(m, seen, topics.BANSHEE) == 0


@rule
def usual_host(m: Mind, seen: Floats) -> int:
    """A host that follows from the bluffs, so that it is known when its clue has scrolled away."""
    bluffs = bits(seen, m.at[o.BLUFFS], m.characters)
    foes = all_seats(m.players) & ~1 & ~seats_in(m, seen, o.TOLD_MINION)
    return nth_bit(foes, bluffs % 101 % count_bits(foes)) if bluffs and foes else NONE


@rule
def _read_host(m: Mind, seen: Floats) -> None:
    host = NONE
    if m.character == cast.LLEECH:
        host = recall(seen, clue_at(m, 0), o.CLUES, topics.LLEECH_HOST, 0)
        host = usual_host(m, seen) if host == NONE else host
    for seat in range(1, m.players):
        if host == NONE and has(m.demon, seat):
            host = recall(seen, report_at(m, seat, 0), o.REPORTS, topics.LLEECH_HOST, 0)
    m.host = 0 if host == NONE else 1 << host


@rule
def _find_magician(m: Mind, seen: Floats) -> None:
    """One seat too many was shown. Evil never claims the Magician, so a lone claim settles it."""
    demons, minions = seats_in(m, seen, o.TOLD_DEMON), seats_in(m, seen, o.TOLD_MINION)
    if count_bits(demons) > 1:
        m.unsure = demons
    elif count_bits(minions) > cast.USUAL_MINIONS[m.players]:
        m.unsure = minions
    magician = m.unsure & claiming(m, cast.MAGICIAN)
    if count_bits(magician) == 1:
        m.allies, m.demon, m.unsure = m.allies & ~magician, m.demon & ~magician, 0


@rule
def _read_pixies(m: Mind, seen: Floats) -> None:
    """A seat that reported a Pixie's first clue, and claims that character, means "Pixie"."""
    for seat in range(m.players):
        shown = recall(seen, report_at(m, seat, 0), o.REPORTS, cast.PIXIE, 1)
        if shown == NONE:
            continue
        if seat == 0 and m.claim[0] != shown and (m.evil or m.character == cast.PIXIE):
            m.pose = shown
        if m.claim[seat] == shown or m.claim[seat] == NONE:
            m.claim[seat] = cast.PIXIE


@rule
def _read_recruits(m: Mind, seen: Floats) -> None:
    """The teammates that came after the briefing, by a password or a summoning."""
    m.allies |= m.initiates
    for seat in range(m.players if m.initiates and not m.demon else 0):
        told = recall(seen, report_at(m, seat, 0), o.REPORTS, topics.MY_DEMON, 0)
        if has(m.initiates, seat) and told != NONE:
            m.allies, m.demon = m.allies | 1 << told, 1 << told
    summoned = learnt(m, seen, topics.SUMMONER)
    if summoned != NONE:
        m.allies, m.demon = m.allies | 1 << summoned, m.demon | 1 << summoned


@rule
def _read_team(m: Mind, seen: Floats) -> None:
    m.allies, m.demon, m.unsure, m.host = 1, 0, 0, 0
    if not m.evil:
        return
    m.demon = seats_in(m, seen, o.TOLD_DEMON)
    m.allies |= m.demon | seats_in(m, seen, o.TOLD_MINION)
    if m.at[o.OWN_CLUES] > m.at[o.GRIMOIRE]:  # there may be a Spy
        for seat in range(m.players):
            marks = m.at[o.MARKS] + seat * topics.MARK_COUNT
            m.allies |= bits(seen, marks + topics.IS_EVIL_MARK, 1) << seat
            if is_a(part(seen, m.at[o.GRIMOIRE], 2 * seat), cast.ANY_DEMON):
                m.demon |= 1 << seat
    if on_script(m, cast.MAGICIAN):
        _find_magician(m, seen)
    puppet = learnt(m, seen, topics.MARIONETTE)
    m.unsure |= 0 if puppet == NONE else 1 << puppet
    _read_recruits(m, seen)
    sitter = recall(seen, clue_at(m, 0), o.CLUES, topics.LIL_MONSTA_SITTER, 0)
    if sitter != NONE:
        m.allies, m.demon = m.allies | 1 << sitter, 1 << sitter
    elif m.character == cast.LEGION:
        m.demon = m.allies
    elif is_a(m.character, cast.ANY_DEMON):
        m.demon = 1
    elif not m.demon & m.alive:  # any teammate may be the heir
        m.demon = m.allies & ~1
    if on_script(m, cast.LLEECH):
        _read_host(m, seen)


@rule
def _knows_of_heretic(m: Mind, seen: Floats) -> bool:
    for topic, column in _SIGHTINGS:
        row = find(seen, clue_at(m, 0), o.CLUES, topic)
        if row != NONE and part(seen, row, column) == cast.HERETIC:
            return True
    return m.character == cast.HERETIC


@rule
def _password(m: Mind, seen: Floats, speaker: int) -> int:
    """The last that it heard from a seat, as one number; or NONE."""
    row = find(seen, report_at(m, speaker, 0), o.REPORTS, topics.MEZEPHELES)
    return NONE if row == NONE else part(seen, row, A) << 8 | part(seen, row, B)


@rule
def _read_experimental(m: Mind, seen: Floats) -> None:
    m.initiates = 0
    for seat in range(1, 0 if m.rank[topics.MEZEPHELES] == NONE else m.players):
        said = _password(m, seen, seat)
        if said != NONE and (not m.evil or said == _password(m, seen, 0)):
            m.initiates |= 1 << seat
    vizier = learnt(m, seen, topics.VIZIER_OFFICE) if on_script(m, cast.VIZIER) else NONE
    m.vizier = 0 if vizier == NONE else 1 << vizier
    m.heresy = 1 if on_script(m, cast.HERETIC) and _knows_of_heretic(m, seen) else 0


@rule
def read(m: Mind, seen: Floats) -> None:
    m.day, m.evil = whole(seen, m.at[o.DAY]), bits(seen, m.at[o.EVIL], 1)
    m.character = _member(seen, m.at[o.CHARACTER], m.script, m.characters)
    if m.character == NONE:
        m.character = m.script[0]
    m.lot = _member(seen, m.at[o.LOT_FIELD], m.for_sale, m.lots)
    m.alive = all_seats(m.players) & ~seats_in(m, seen, o.DEAD)
    m.night_dead, m.executed = seats_in(m, seen, o.DIED_AT_NIGHT), seats_in(m, seen, o.EXECUTED)
    for seat in range(m.players):
        m.claim[seat] = _member(seen, m.at[o.CLAIMS] + seat * m.characters, m.script, m.characters)
        m.died_on[seat] = whole(seen, m.at[o.DIED_ON] + seat)
    m.pose, m.boasters = NONE, 0
    for seat in range(0 if m.declaration[topics.GOBLIN] == NONE else m.players):
        row = m.at[o.DECLARED] + seat * DECLARATIONS * o.DECLARED_ROW
        if part(seen, row, TOPIC) == topics.GOBLIN and whole(seen, row + DATE) == m.day:
            m.boasters |= 1 << seat
    if on_script(m, cast.PIXIE):
        _read_pixies(m, seen)
    _read_experimental(m, seen)
    _read_team(m, seen)
