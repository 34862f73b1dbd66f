"""Which clues a sober player may get. It reads the Grimoire, and calls none of the game's rules."""

from jinx_envs.engine import count_bits, has, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.audit.ledger import Audited
from jinx_envs.games.clocktower.audit.poison import is_impaired, lasts
from jinx_envs.games.clocktower.model.state import LOT, USES

_NOTES = cast.set_of(
    *(cast.MONK, cast.BUTLER, cast.POISONER, cast.IMP, cast.SNAKE_CHARMER, cast.WITCH),
    *(cast.FEARMONGER, cast.NO_DASHII, cast.LLEECH),
)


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
def magicians(s: Audited) -> int:
    """Those at work. The lot does nothing."""
    seats = 0
    for use in range(LOT):
        if s.ability[use] == cast.MAGICIAN and lasts(s, use):
            seats |= 0 if is_impaired(s, s.owner[use] + 0) else 1 << s.owner[use]
    return seats


@rule
def note_nominator(s: Audited, seat: int) -> None:
    for bent in range(2):
        s.recluse_counts = bent
        must, may = _among(s, 1 << seat, cast.MINIONS)
        s.minion_spoke[bent, 0] |= must
        s.minion_spoke[bent, 1] |= may


@rule
def _types(s: Audited, seat: int) -> int:
    faces, types = _faces(s, seat), 0
    for kind in range(4):
        types |= 1 << kind if faces & cast.OF_TYPE[kind] else 0
    return types


@rule
def note_balloon(s: Audited, use: int, seat: int) -> None:
    s.recluse_counts = 1
    s.last_types[use], s.last_copy[use] = _types(s, seat), s.since[use]


@rule
def _teams_match(s: Audited, a: int, b: int, answer: int) -> bool:
    least, most = _evil_count(s, 1 << a | 1 << b)
    return least < most or answer == (0 if least == 1 else 1)


@rule
def _is_good_advice(s: Audited, seat: int, about: int, verb: int) -> bool:
    evil, for_evil = has(s.evil, about), has(s.evil, seat)
    if verb == topics.EXECUTE or verb == topics.SPARE:
        harmful = evil
        for use in range(USES):
            hosted = s.ability[use] == cast.LLEECH and s.target[use] == about
            harmful = harmful or (hosted and lasts(s, use))
        return has(s.alive, about) and (harmful != for_evil) == (verb == topics.EXECUTE)
    friend = evil if for_evil else not (evil or is_impaired(s, about))
    return verb == (topics.TRUST_THEM if friend else topics.DOUBT)


@rule
def _is_legal_remorse(s: Audited, seat: int, use: int, topic: int, a: int, b: int, c: int) -> bool:
    """The topics that Buyer's Remorse adds."""
    if topic == cast.NOBLE:
        return 0 <= a < b < c and _within(1, _evil_count(s, 1 << a | 1 << b | 1 << c))
    if topic == cast.PIXIE:
        seen = _among(s, (1 << s.players) - 1, 1 << a)[1] == 1
        return has(cast.ALL_TOWNSFOLK, a) and (seen or _nobody_is(s, cast.ALL_TOWNSFOLK))
    if topic == cast.HIGH_PRIESTESS:
        return 0 <= a < s.players and a != seat
    if topic == cast.BALLOONIST:
        first = s.last_copy[use] != s.since[use]
        return first or count_bits(s.last_types[use] | _types(s, a)) > 1
    if topic == cast.CHAMBERMAID:
        woken, pair = s.woken, (1 << a | 1 << b) & s.alive & ~(1 << seat)
        for other in range(USES):  # one that is still to wake counts too
            if s.ability[other] == cast.CHAMBERMAID and lasts(s, other):
                woken |= 1 << s.owner[other]
        return count_bits(pair) == 2 and c == count_bits(pair & woken)
    if topic == cast.TOWN_CRIER:
        return s.minion_spoke[s.recluse_counts, 0] <= a <= s.minion_spoke[s.recluse_counts, 1]
    if topic == cast.SEAMSTRESS:
        return a < b and a != seat and b != seat and _teams_match(s, a, b, c)
    if topic == cast.FISHERMAN:
        return a != seat and _is_good_advice(s, seat, a, b)
    if topic == cast.PUZZLEMASTER:
        return (s.target[use] == a) == (has(s.alive, b) and has(cast.DEMONS, s.character[b]))
    if topic == cast.HARPY:
        return a != b and min(a, b) >= 0
    if topic == topics.HARPY_MADNESS:
        told = False
        for by_lot in range(2):
            told = told or (s.pairs[by_lot, 0] == seat + 1 and s.pairs[by_lot, 1] == a + 1)
        return told
    if topic == topics.LLEECH_HOST:
        return a != seat and has(s.alive, a)
    if topic == cast.BARBER:
        rivals = 0
        for other in (a, b):
            rivals += 1 if other != seat and has(cast.DEMONS, s.character[other]) else 0
        return a < b and not rivals and has(cast.DEMONS, s.character[seat])
    return False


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
        return has(cast.DEMONS, s.character[a]) or has(magicians(s), a)
    if topic == topics.MY_MINION:
        fooled = has(cast.DEMONS, s.character[seat]) and has(magicians(s), a)
        return has(cast.MINIONS, s.character[a]) or fooled
    if topic == topics.BLUFF:
        return has(s.plan.script & cast.GOOD_CHARACTERS, a) and _nobody_is(s, 1 << a)
    if topic == topics.IS_CHARACTER:
        return _within(c, _among(s, 1 << a, 1 << b))
    if topics.IS_TOWNSFOLK <= topic <= topics.IS_DEMON:
        return _within(b, _among(s, 1 << a, cast.OF_TYPE[topic - topics.IS_TOWNSFOLK]))
    if topic == topics.IS_EVIL:
        return _within(b, _evil(s, a))
    if topic == topics.SAME_TEAM:
        return _teams_match(s, a, b, c)
    if topic == topics.IN_PLAY:
        return _within(b, _among(s, everyone, 1 << a))
    if topic == topics.DEMON_IN:
        return _within(c, _among(s, _run_of_seats(s, a, b) & s.alive, cast.DEMONS))
    if topics.EVIL_ALIVE_1 <= topic <= topics.EVIL_ALIVE_4:
        least, most = _evil_count(s, s.alive)
        asked = topic - topics.EVIL_ALIVE_1 + 1
        return most >= asked if a else least < asked
    return _is_legal_remorse(s, seat, use, topic, a, b, c)


@rule
def is_true_page(s: Audited, about: int, character: int, marks: int) -> bool:
    """Whether a Spy's view of one seat has its character, team and life right."""
    evil, dead = has(marks, topics.IS_EVIL_MARK), has(marks, topics.IS_DEAD)
    hiding = magicians(s)
    if has(hiding, about) or (hiding and has(cast.DEMONS, s.character[about])):
        telling = marks & ~(1 << topics.IS_DEAD | 1 << topics.IS_HOLDER)
        return character == cast.NONE and not telling and dead != has(s.alive, about)
    return (
        character == s.character[about]
        and evil == has(s.evil, about)
        and dead != has(s.alive, about)
    )
