"""Which clues a sober player may get. It reads the Grimoire, and calls none of the game's rules."""

from jinx_envs.engine import has, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.audit.ledger import Audited
from jinx_envs.games.clocktower.state import LOT, USES

_NOTES = cast.set_of(
    cast.MONK, cast.BUTLER, cast.POISONER, cast.IMP, cast.SNAKE_CHARMER, cast.WITCH
)


@rule
def is_impaired(s: Audited, seat: int) -> bool:
    """The game's word counts only if there is a cause, so stale poison excuses no false clue."""
    cause = s.character[seat] == cast.DRUNK or has(s.drunk_for_good | s.poisoned_for_good, seat)
    for use in range(USES):
        if s.ability[use] == cast.POISONER and s.target[use] == seat:
            cause = cause or use >= LOT or has(s.alive, s.owner[use])
    return cause and has(s.impaired, seat)


@rule
def holds_lot(s: Audited, seat: int, ability: int) -> bool:
    return s.ability[LOT] == ability and s.owner[LOT] == seat


@rule
def is_sober(s: Audited, seat: int, character: int) -> bool:
    """Whether a seat is that character, and unimpaired."""
    return s.character[seat] == character and not is_impaired(s, seat)


@rule
def _faces(s: Audited, seat: int) -> int:
    """Every character that a seat may register as."""
    return 1 << s.character[seat] | _masks(s, seat)


@rule
def _masks(s: Audited, seat: int) -> int:
    masks = 0
    if s.recluse_counts and (is_sober(s, seat, cast.RECLUSE) or holds_lot(s, seat, cast.RECLUSE)):
        masks |= cast.EVIL_CHARACTERS
    if is_sober(s, seat, cast.SPY) or holds_lot(s, seat, cast.SPY):
        masks |= cast.GOOD_CHARACTERS
    return masks & s.plan.script


@rule
def _evil(s: Audited, seat: int) -> tuple[int, int]:
    """Whether a seat must, and whether it may, register as evil."""
    masks, evil = _masks(s, seat), s.evil >> seat & 1
    return 0 if masks & cast.GOOD_CHARACTERS else evil, 1 if masks & cast.EVIL_CHARACTERS else evil


@rule
def _among(s: Audited, seats: int, characters: int) -> tuple[int, int]:
    """Whether one of `seats` must, and whether one may, register as one of `characters`."""
    must = may = 0
    for seat in range(s.players):
        if has(seats, seat):
            faces = _faces(s, seat)
            must |= 0 if faces & ~characters else 1
            may |= 1 if faces & characters else 0
    return must, may


@rule
def _within(value: int, bounds: tuple[int, int]) -> bool:
    return bounds[0] <= value <= bounds[1]


@rule
def _nobody_is(s: Audited, characters: int) -> bool:
    found = 0
    for seat in range(s.players):
        found |= characters >> s.character[seat] & 1
    return not found


@rule
def _one_of_two(s: Audited, a: int, b: int, character: int, kind: int) -> bool:
    return a < b and has(kind & (_faces(s, a) | _faces(s, b)), character)


@rule
def _evil_pairs(s: Audited) -> tuple[int, int]:
    least = most = 0
    for seat in range(s.players):
        one, other = _evil(s, seat), _evil(s, (seat + 1) % s.players)
        least, most = least + one[0] * other[0], most + one[1] * other[1]
    return least, most


@rule
def _evil_count(s: Audited, seats: int) -> tuple[int, int]:
    least = most = 0
    for seat in range(s.players):
        if has(seats, seat):
            must, may = _evil(s, seat)
            least, most = least + must, most + may
    return least, most


@rule
def _neighbours(s: Audited, seat: int) -> int:
    first = last = 0
    for step in range(1, s.players):
        other = 1 << (seat + step) % s.players
        if s.alive & other:
            first, last = first if first else other, other
    return first | last


@rule
def _run_of_seats(s: Audited, a: int, b: int) -> int:
    seats = 0
    for step in range((b - a) % s.players + 1):
        seats |= 1 << (a + step) % s.players
    return seats


@rule
def is_legal(s: Audited, seat: int, use: int, topic: int, a: int, b: int, c: int) -> bool:
    """One line a topic. A topic without one is never legal, so a new clue cannot go unchecked."""
    everyone = (1 << s.players) - 1
    if topic < cast.MAX_CHARACTERS and has(_NOTES, topic):
        return 0 <= a < s.players
    if topic == cast.WASHERWOMAN:
        return _one_of_two(s, a, b, c, cast.ALL_TOWNSFOLK)
    if topic == cast.LIBRARIAN:
        return _one_of_two(s, a, b, c, cast.OUTSIDERS)
    if topic == cast.INVESTIGATOR:
        return _one_of_two(s, a, b, c, cast.MINIONS)
    if topic == topics.NO_TOWNSFOLK:
        return _nobody_is(s, cast.ALL_TOWNSFOLK)
    if topic == topics.NO_OUTSIDERS:
        return _within(0, _among(s, everyone, cast.OUTSIDERS))
    if topic == topics.NO_MINIONS:
        return _nobody_is(s, cast.MINIONS)
    if topic == cast.CHEF:
        return _within(a, _evil_pairs(s))
    if topic == cast.EMPATH:
        return _within(a, _evil_count(s, _neighbours(s, seat)))
    if topic == cast.FORTUNE_TELLER:
        if s.target[use] == a or s.target[use] == b:
            return a < b and c == 1
        return a < b and _within(c, _among(s, 1 << a | 1 << b, cast.DEMONS))
    if topic == cast.UNDERTAKER:
        return has(s.hanged, a) and has(_faces(s, a), b)
    if topic == cast.RAVENKEEPER:
        return has(~s.alive & ~s.corpses, seat) and has(_faces(s, a), b)
    if topic == cast.DREAMER:
        paired = has(cast.GOOD_CHARACTERS, b) and has(cast.EVIL_CHARACTERS, c)
        return a != seat and paired and _faces(s, a) & (1 << b | 1 << c) != 0
    if topic == topics.MY_DEMON:
        return has(cast.DEMONS, s.character[a])
    if topic == topics.MY_MINION:
        return has(cast.MINIONS, s.character[a])
    if topic == topics.BLUFF:
        return has(s.plan.script & cast.GOOD_CHARACTERS, a) and _nobody_is(s, 1 << a)
    if topic == topics.IS_CHARACTER:
        return _within(c, _among(s, 1 << a, 1 << b))
    if topics.IS_TOWNSFOLK <= topic <= topics.IS_DEMON:
        return _within(b, _among(s, 1 << a, cast.OF_TYPE[topic - topics.IS_TOWNSFOLK]))
    if topic == topics.IS_EVIL:
        return _within(b, _evil(s, a))
    if topic == topics.SAME_TEAM:
        least, most = _evil_count(s, 1 << a | 1 << b)
        return least < most or c == (0 if least == 1 else 1)
    if topic == topics.IN_PLAY:
        return _within(b, _among(s, everyone, 1 << a))
    if topic == topics.DEMON_IN:
        return _within(c, _among(s, _run_of_seats(s, a, b) & s.alive, cast.DEMONS))
    if topics.EVIL_ALIVE_1 <= topic <= topics.EVIL_ALIVE_4:
        least, most = _evil_count(s, s.alive)
        asked = topic - topics.EVIL_ALIVE_1 + 1
        return most >= asked if a else least < asked
    return False


@rule
def is_true_page(s: Audited, about: int, character: int, marks: int) -> bool:
    """Whether a Spy's view of one seat has its character, team and life right."""
    evil, dead = has(marks, topics.IS_EVIL_MARK), has(marks, topics.IS_DEAD)
    return (
        character == s.character[about]
        and evil == has(s.evil, about)
        and dead != has(s.alive, about)
    )
