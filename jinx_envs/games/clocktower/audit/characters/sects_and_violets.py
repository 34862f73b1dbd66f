"""Sects & Violets, restated."""

from jinx_envs.engine import count_bits, has, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.audit import casts, entry, facts, ledger
from jinx_envs.games.clocktower.audit.ledger import Audited, require
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.catalogue import is_a
from jinx_envs.games.clocktower.model.plan import bit_of
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_EVIL,
    ANY_GOOD,
    ANY_TOWNSFOLK,
    DEMON,
    FEIGNED,
    LOT,
    MINION,
    CharacterId,
    Seat,
    SeatSet,
    TopicId,
    Use,
)


@entry.clue(topics.DREAMER)
def dream(s: Audited, about: Seat, good: CharacterId, evil: CharacterId) -> bool:
    held = facts.could_be(s, about, good) or facts.could_be(s, about, evil)
    return held and is_a(good, ANY_GOOD) and is_a(evil, ANY_EVIL)


@entry.clue(topics.TOWN_CRIER)
def minion_nominated(s: Audited, yes: int) -> bool:
    return s.minion_spoke[s.bending, 0] <= yes <= s.minion_spoke[s.bending, 1]


@entry.watch(events.NOMINATED)
def note_nominator(s: Audited, seat: Seat) -> None:
    for bending in range(ledger.BOTH_BEND + 1):
        s.bending = bending
        must, may = facts.among(s, 1 << seat, s.plan.of_type[MINION])
        s.minion_spoke[bending, 0] |= must
        s.minion_spoke[bending, 1] |= may


@entry.clue(topics.SEAMSTRESS, topics.ARTIST_SAME_TEAM)
def same_team(s: Audited, one: Seat, other: Seat, yes: int) -> bool:
    return one < other and facts.teams_match(s, one, other, yes)


@entry.clue(topics.ARTIST_IS_CHARACTER)
def is_character(s: Audited, about: Seat, character: CharacterId, yes: int) -> bool:
    return facts.within(yes, facts.among(s, 1 << about, bit_of(s.plan, character)))


@entry.clue(*range(topics.ARTIST_IS_TOWNSFOLK, topics.ARTIST_IS_DEMON + 1))
def is_of_type(s: Audited, topic: TopicId, about: Seat, yes: int) -> bool:
    characters = s.plan.of_type[topic - topics.ARTIST_IS_TOWNSFOLK]
    return facts.within(yes, facts.among(s, 1 << about, characters))


@entry.clue(topics.ARTIST_IS_EVIL)
def is_evil(s: Audited, about: Seat, yes: int) -> bool:
    return facts.within(yes, facts.evil_count(s, 1 << about))


@entry.clue(topics.ARTIST_IN_PLAY)
def is_in_play(s: Audited, character: CharacterId, yes: int) -> bool:
    return facts.within(yes, facts.among(s, -1, bit_of(s.plan, character)))


@entry.clue(topics.ARTIST_DEMON_IN)
def demon_in(s: Audited, start: Seat, stop: Seat, yes: int) -> bool:
    seats = 0
    for step in range((stop - start) % s.players + 1):
        seats |= 1 << (start + step) % s.players
    return facts.within(yes, facts.among(s, seats & s.alive, s.plan.of_type[DEMON]))


@entry.clue(*range(topics.ARTIST_EVIL_ALIVE_1, topics.ARTIST_EVIL_ALIVE_4 + 1))
def evil_alive(s: Audited, topic: TopicId, yes: int) -> bool:
    least, most = facts.evil_count(s, s.alive)
    asked = topic - topics.ARTIST_EVIL_ALIVE_1 + 1
    return most >= asked if yes else least < asked


@entry.clue(topics.BARBER)
def swap(s: Audited, seat: Seat, one: Seat, other: Seat) -> bool:
    demons = facts.of_types(s, ANY_DEMON)
    return one < other and has(demons, seat) and not (1 << one | 1 << other) & demons & ~(1 << seat)


@entry.watch(events.KILLED)
def note_mourning(s: Audited, seat: Seat, cause: int) -> None:
    if cause != FEIGNED:
        facts.credit_seats(s, cast.SWEETHEART, 1 << seat)
        facts.credit_seats(s, cast.BARBER, 1 << seat)
        earned = count_bits(facts.sober_uses(s, seat, cast.BARBER))
        s.swaps += earned
        s.swap_due |= 1 if earned and not s.night else 0


@entry.watch(events.ASKED)
def check_swap(s: Audited, prompt: int, topic: TopicId) -> None:
    if prompt == events.TO_WAKE and topic == topics.BARBER:
        require(s, s.swaps > 0, ledger.WRONG_SWAP)
        s.swaps, s.swap_due = s.swaps - 1, 0


@entry.impairs(cast.NO_DASHII)
def flanking_townsfolk(s: Audited, use: Use) -> SeatSet:
    townsfolk = facts.of_types(s, ANY_TOWNSFOLK) if facts.lasts(s, use) else 0
    return facts.flanking(s, s.owner[use] + 0, townsfolk)


@entry.watch(events.LEARNT)
def note_study(s: Audited, seat: Seat, topic: TopicId, a: CharacterId) -> None:
    """Its book holds the copy that has taken up an ability, by `since`."""
    if topic == topics.PHILOSOPHER:
        use, is_new = s.learner, True
        for each in range(LOT):
            is_new = is_new and not (s.ability[each] == a and s.owner[each] == seat)
        s.books[use] = s.since[use] if is_new and s.picked_sober[use] else 0
        s.earned[seat] |= bit_of(s.plan, a) if s.picked_sober[use] else 0


@entry.impairs(cast.PHILOSOPHER)
def rivals(s: Audited, use: Use) -> SeatSet:
    if s.books[use] != s.since[use] or not facts.lasts(s, use):
        return 0
    return facts.holders(s, s.picks[use, 0]) & ~(1 << s.owner[use])


@rule
def _can_be_made(s: Audited, character: CharacterId) -> bool:
    """The jinxes keep some out that are not in play, and let in two more Village Idiots."""
    rivals = False
    for rival in casts.HERETICS_RIVALS:
        rivals = rivals or (character == cast.HERETIC and facts.holders(s, rival) != 0)
        rivals = rivals or (character == rival and facts.holders(s, cast.HERETIC) != 0)
    late = character == cast.LEVIATHAN and s.day > 5
    held = character == cast.LIL_MONSTA and s.users[character] & s.proxied != 0
    room = 3 if character == cast.VILLAGE_IDIOT else 1
    return count_bits(facts.holders(s, character)) < room and not (rivals or late or held)


@entry.watch(events.LEARNT, events.LEARNT_BY_LOT)
def note_brew(s: Audited, topic: TopicId, a: Seat, b: CharacterId) -> None:
    if topic == topics.PIT_HAG and s.picked_sober[s.learner] and _can_be_made(s, b):
        # A Goon may make it drunk first.
        s.promised[a] = 0 if has(facts.seats_holding(s, cast.GOON), a) else 1 + b
        s.promised[a] = 0 if b == cast.DAMSEL else s.promised[a]  # the Storyteller picks its seat
        s.arbitrary_on = s.day if is_a(b, ANY_DEMON) else s.arbitrary_on


entry.overrides(cast.PIT_HAG)


@entry.kills(cast.PIT_HAG)
def made_a_demon(s: Audited) -> bool:
    return s.night == 1 and s.arbitrary_on == s.day


@entry.watch(events.NIGHTFALL)
def check_vortox(s: Audited, night: int) -> None:
    """Who works is judged as it was when nominations opened, if nobody has died since."""
    idle = night > 1 and not s.executions and not s.fell_today
    require(s, not (idle and s.vortox_ruled) or s.prolonged == 1, ledger.WRONG_END)


@entry.watch(events.PHASE)
def note_vortox(s: Audited) -> None:
    s.vortox_ruled = facts.working(s, cast.VORTOX)


@entry.watch(events.DECLARED)
def note_guess(s: Audited, seat: Seat, topic: TopicId, a: Seat, b: CharacterId) -> None:
    for bending in range(ledger.BOTH_BEND + 1 if topic == topics.JUGGLER_GUESS else 0):
        s.bending = bending
        must, may = facts.among(s, 1 << a, bit_of(s.plan, b))
        s.juggled[seat, bending, 0] += must
        s.juggled[seat, bending, 1] += may


@entry.clue(topics.JUGGLER)
def right_guesses(s: Audited, seat: Seat, count: int) -> bool:
    return s.juggled[seat, s.bending, 0] <= count <= s.juggled[seat, s.bending, 1]


@entry.falsehood(topics.JUGGLER)
def wrong_count(s: Audited, seat: Seat, count: int) -> bool:
    """With no disguises the bounds differ only for a Cannibal, whose count is not kept exactly."""
    return count != s.juggled[seat, s.bending, 0] or count != s.juggled[seat, s.bending, 1]


@entry.watch(events.DAWN)
def forget_the_day(s: Audited) -> None:
    for bending in range(ledger.BOTH_BEND + 1):
        for bound in range(2):
            s.minion_spoke[bending, bound] = 0
            for seat in range(s.players):
                s.juggled[seat, bending, bound] = 0
