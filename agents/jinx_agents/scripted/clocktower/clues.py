"""What each clue means, as a fact, and on which nights a character has one."""

from jinx_agents.scripted.clocktower import declarations, madness, mind
from jinx_agents.scripted.clocktower.facts import (
    DEMON_AMONG,
    DOUBT,
    EVIL_AMONG,
    EVIL_APART,
    EVIL_PAIRS,
    add_fact,
    chance_of_demon,
    chance_of_minion,
)
from jinx_agents.scripted.clocktower.mind import (
    MAX_EVIL,
    Mind,
    claimants,
    claiming,
    died_in_night,
    on_script,
    open_outsiders,
    part,
    whole,
)
from jinx_envs.engine import Floats, all_seats, count_bits, has, rule, seat_after, steps_to
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.cast import NONE, is_a
from jinx_envs.games.clocktower.view import observation as o

ONCE = cast.table_of(*cast.members_of(cast.ONCE))
EVERY_NIGHT = cast.table_of(
    *(cast.EMPATH, cast.FORTUNE_TELLER, cast.BUTLER, cast.SNAKE_CHARMER, cast.DREAMER),
    *(cast.HIGH_PRIESTESS, cast.BALLOONIST, cast.CHAMBERMAID, cast.SAILOR, cast.MATHEMATICIAN),
)
EVERY_NIGHT |= cast.table_of(cast.AMNESIAC, cast.GENERAL, cast.PREACHER, cast.VILLAGE_IDIOT)
FIRST_NIGHT = EVERY_NIGHT | ONCE | cast.table_of(cast.SEAMSTRESS, cast.PHILOSOPHER, cast.COURTIER)
LATER_NIGHTS = EVERY_NIGHT | cast.table_of(cast.MONK, cast.UNDERTAKER, cast.TOWN_CRIER)
LATER_NIGHTS |= cast.table_of(cast.INNKEEPER, cast.GAMBLER, cast.EXORCIST)
LATER_NIGHTS |= cast.table_of(cast.FLOWERGIRL, cast.ORACLE, cast.ACROBAT, cast.LYCANTHROPE)
FIRST_NIGHT |= cast.table_of(
    cast.BOUNTY_HUNTER, cast.ENGINEER, cast.NIGHTWATCHMAN, cast.HUNTSMAN, cast.ALCHEMIST
)
FIRST_NIGHT &= ~cast.table_of(cast.SNITCH, cast.DAMSEL)  # for which others are woken
# The topics worth reporting: clues, and the choices whose outcome the town can see.
TELLING = (topics.INFORMS == 1) | cast.table_of(topics.GAMBLER, topics.EXORCIST, topics.LYCANTHROPE)
TELLING &= ~cast.table_of(topics.MEZEPHELES, topics.YAGGABABBLE, topics.AMNESIAC_GUESS)


@rule
def wakes_on(character: int, night: int) -> bool:
    return bool(FIRST_NIGHT[character] if night == 1 else LATER_NIGHTS[character])


@rule
def wakers(m: Mind, seats: int, night: int) -> int:
    """How many of `seats` woke, if their claims are true."""
    count = 0
    for seat in range(m.players):
        count += 1 if has(seats, seat) and wakes_on(m.claim[seat], night) else 0
    return count


@rule
def _exactly(m: Mind, speaker: int, measure: int, seats: int, result: int) -> None:
    add_fact(m, speaker, measure, seats, 0.0, 0.0)
    if result <= MAX_EVIL:
        m.ratio[m.facts - 1, result] = 2.5 if result else 1.7


@rule
def _yes_or_no(m: Mind, speaker: int, measure: int, seats: int, yes: int) -> None:
    add_fact(m, speaker, measure, seats, 0.0 if yes else 1.5, 3.0 if yes else 0.0)


@rule
def _one_of(m: Mind, speaker: int, seats: int, character: int) -> None:
    """One of `seats` was shown as a character."""
    backed = seats & claiming(m, character)
    if is_a(character, cast.ANY_EVIL):
        add_fact(m, speaker, EVIL_AMONG, seats, 0.0, 4.0 / count_bits(seats))
    elif backed:
        add_fact(m, speaker, EVIL_AMONG, backed, 1.6, 0.0)
    elif character == cast.DRUNK or seats & ~claimants(m, cast.ANY_TYPE):
        add_fact(m, speaker, EVIL_AMONG, seats, 1.2, 0.6 if count_bits(seats) > 1 else 0.0)
    else:
        add_fact(m, speaker, EVIL_AMONG, seats, 0.05, 0.05)


@rule
def _run(m: Mind, start: int, stop: int) -> int:
    seats = 0
    for step in range(steps_to(start, stop, m.players) + 1):
        seats |= 1 << seat_after(start, step, m.players)
    return seats


@rule
def _pixie(m: Mind, who: int, character: int) -> None:
    """The character is in play, so one of those who claim it is probably honest."""
    backed = claiming(m, character) & ~(1 << who)
    if backed:
        add_fact(m, who, EVIL_AMONG, backed, 1.3, 1.3)
        m.ratio[m.facts - 1, min(count_bits(backed), MAX_EVIL)] = 0.1


@rule
def _balloonist(m: Mind, seen: Floats, who: int, date: int, seat: int) -> None:
    """Two seats in a row that claim the same type are not both honest."""
    start, rows = mind.report_at(m, who, 0), o.REPORTS
    if who == 0 and not m.evil:
        start, rows = mind.clue_at(m, 0), o.CLUES
    last = mind.recall(seen, start, rows, cast.BALLOONIST, date - 1) if date > 1 else NONE
    if last == NONE or m.claim[last] == NONE or m.claim[seat] == NONE:
        return
    if cast.TYPE_OF[m.claim[last]] == cast.TYPE_OF[m.claim[seat]]:
        add_fact(m, who, EVIL_AMONG, 1 << last | 1 << seat, 0.0, 1.8)


@rule
def _chambermaid(m: Mind, who: int, date: int, seats: int, count: int) -> None:
    """A count that the claims do not explain points to a liar, or else to a lot's holder."""
    if seats & ~claimants(m, cast.ANY_TYPE):
        return
    if count == wakers(m, seats, date):
        add_fact(m, who, EVIL_AMONG, seats, 1.6, 0.8)
    else:
        add_fact(m, who, EVIL_AMONG, seats, 0.3 if m.lots else 0.1, 1.3)


@rule
def _town_crier(m: Mind, seen: Floats, who: int, date: int, yes: int) -> None:
    """Nominations are not dated, so a no can be placed only on the second day."""
    seats = mind.nominators(m, seen)
    if yes:
        add_fact(m, who, EVIL_AMONG, seats, 0.0, 1.6)
    elif date == 2 and m.day == 2:
        add_fact(m, who, EVIL_AMONG, seats & ~mind.seats_in(m, seen, o.NOMINATORS), 1.5, 0.0)
        m.ratio[m.facts - 1, 1] = 1.5 / (cast.USUAL_MINIONS[m.players] + 1)  # the Demon


@rule
def _fisherman(m: Mind, who: int, seat: int, advice: int) -> None:
    if advice == topics.EXECUTE:  # a good seat only as the Lleech's host
        add_fact(m, who, EVIL_AMONG, 1 << seat, 0.5 * chance_of_demon(m, cast.LLEECH), 3.0)
    elif advice == topics.DOUBT:  # or as drunk or poisoned
        add_fact(m, who, EVIL_AMONG, 1 << seat, 0.5, 2.2)
    else:
        _yes_or_no(m, who, EVIL_AMONG, 1 << seat, 0)


@rule
def _juggler(m: Mind, seen: Floats, who: int, date: int, right: int) -> None:
    """Guesses mostly repeat the claims, so each wrong one is a liar."""
    seats = declarations.named_in(m, seen, who, topics.JUGGLER_GUESS, date - 1)
    if seats and right <= count_bits(seats):
        _exactly(m, who, EVIL_AMONG, seats, count_bits(seats) - right)


@rule
def _flowergirl(m: Mind, seen: Floats, who: int, date: int, yes: int) -> None:
    """Votes are not dated, so a no clears only those who voted for that day's executed seat."""
    hanged = m.executed & ~m.night_dead & ~mind.alive_after_night(m, date)
    hanged &= mind.alive_after_night(m, date - 1)
    voters = 0
    for seat in range(m.players):
        against = mind.row_of(m, seen, o.VOTED, seat)
        voters |= (1 if against & (against if yes else hanged) else 0) << seat
    add_fact(m, who, DEMON_AMONG, voters, 0.0 if yes else 1.8, 1.3 if yes else 0.15)


@rule
def _upset(m: Mind, seen: Floats, date: int) -> float:
    """How a Mathematician's count for a night bears on the chance that its clues were spoilt."""
    for seat in range(m.players if on_script(m, cast.MATHEMATICIAN) else 0):
        count = mind.recall(seen, mind.report_at(m, seat, 0), o.REPORTS, topics.MATHEMATICIAN, date)
        if count != NONE:
            return 1.2 if count else 0.4
    return 1.0


@rule
def _puzzlemaster(m: Mind, who: int, guess: int, told: int) -> None:
    right = 0.02 if is_a(m.claim[guess], cast.ANY_OUTSIDER) else 1 / (0.6 * m.players)
    add_fact(m, who, DEMON_AMONG, 1 << told, 1 - right, right * (m.players - 2))


@rule
def _gambler(m: Mind, who: int, date: int, seat: int, character: int) -> None:
    """To live is to have been right. To die may have been the Demon's doing."""
    if not has(died_in_night(m, date), who):
        _one_of(m, who, 1 << seat, character)
    elif m.claim[seat] == character:
        add_fact(m, who, EVIL_AMONG, 1 << seat, 0.5, 2.0)


@rule
def _shugenja(m: Mind, who: int, clockwise: int) -> None:
    """Only the seats just behind it are much affected: evil there needs as near a match ahead."""
    behind = seat_after(who, m.players - 1 if clockwise else 1, m.players)
    add_fact(m, who, EVIL_AMONG, 1 << behind, 1.25, 0.25)


@rule
def _lycanthrope(m: Mind, who: int, date: int, seat: int) -> None:
    """Its prey dies if it is good. One good seat counts as evil."""
    if has(died_in_night(m, date), seat):
        add_fact(m, who, EVIL_AMONG, 1 << seat, 1.0, 0.1)
    elif has(mind.alive_after_night(m, date), seat):
        add_fact(m, who, EVIL_AMONG, 1 << seat, 0.5, 2.5)
    else:
        add_fact(m, who, EVIL_AMONG, 1 << seat, 0.0, 0.0)


@rule
def _interpret_experimental(
    m: Mind, who: int, topic: int, date: int, a: int, b: int, c: int
) -> None:
    if topic in (topics.STEWARD, topics.NIGHTWATCHMAN_LANTERN, topics.BANSHEE):
        _yes_or_no(m, who, EVIL_AMONG, 1 << a, 0)
    elif topic in (topics.BOUNTY_HUNTER, topics.VIZIER_OFFICE, topics.WRAITH_CAUGHT, topics.LEGION):
        _yes_or_no(m, who, EVIL_AMONG, 1 << a, 1)
    elif topic == topics.VILLAGE_IDIOT:
        _yes_or_no(m, who, EVIL_AMONG, 1 << a, b)
    elif topic == topics.KNIGHT:
        _yes_or_no(m, who, DEMON_AMONG, 1 << a | 1 << b, 0)
    elif topic == topics.CHOIRBOY:
        _yes_or_no(m, who, DEMON_AMONG, 1 << a, 1)
    elif topic == topics.WIZARD_PRICE:
        _yes_or_no(m, who, DEMON_AMONG, 1 << a | 1 << b | 1 << c, 1)
    elif topic == topics.SHUGENJA:
        _shugenja(m, who, a)
    elif topic == topics.LYCANTHROPE:
        _lycanthrope(m, who, date, a)
    elif topic == topics.KING:
        _pixie(m, who, a)


@rule
def interpret(
    m: Mind, seen: Floats, who: int, topic: int, date: int, a: int, b: int, c: int
) -> None:
    """Add what a sound clue would mean: at most one fact, and none for an unknown topic."""
    if topic == cast.WASHERWOMAN or topic == cast.LIBRARIAN or topic == cast.INVESTIGATOR:
        _one_of(m, who, 1 << a | 1 << b, c)
    elif topic == cast.UNDERTAKER or topic == cast.RAVENKEEPER or topic == cast.SPY:
        _one_of(m, who, 1 << a, b)
    elif topic == topics.NO_OUTSIDERS:
        add_fact(m, who, EVIL_AMONG, open_outsiders(m), 1.0, 1.0)
        for result in range(min(count_bits(m.seats[m.facts - 1]), MAX_EVIL + 1)):
            m.ratio[m.facts - 1, result] = 0.1
    elif topic == cast.CHEF:
        _exactly(m, who, EVIL_PAIRS, all_seats(m.players), a)
    elif topic == cast.EMPATH:
        _exactly(m, who, EVIL_AMONG, mind.neighbours(m, who, mind.alive_after_night(m, date)), a)
    elif topic == cast.FORTUNE_TELLER:
        herring = 2.0 / (m.players - 1)
        none = 2.5 * herring if c else 1.7 * (1 - herring)
        add_fact(m, who, DEMON_AMONG, 1 << a | 1 << b, none, 2.5 if c else 0.0)
    elif topic == cast.DREAMER:
        honest = m.claim[a] == b or m.claim[a] == NONE
        add_fact(m, who, EVIL_AMONG, 1 << a, 1.2 if honest else 0.0, 0.5 if honest else 3.0)
    elif topic == topics.IS_EVIL or topic == topics.IS_MINION:
        if b or topic == topics.IS_EVIL:
            _yes_or_no(m, who, EVIL_AMONG, 1 << a, b)
    elif topic == topics.IS_DEMON:
        _yes_or_no(m, who, DEMON_AMONG, 1 << a, b)
    elif topic == topics.DEMON_IN:
        _yes_or_no(m, who, DEMON_AMONG, _run(m, a, b), c)
    elif topic == topics.IS_CHARACTER and c:
        _one_of(m, who, 1 << a, b)
    elif topic == topics.JUGGLER:
        _juggler(m, seen, who, date, a)
    elif topic == topics.GRANDMOTHER:
        add_fact(m, who, EVIL_AMONG, 1 << a, 1.6 if m.claim[a] in (b, NONE) else 0.2, 0.0)
    elif topic == topics.GAMBLER:
        _gambler(m, who, date, a, b)
    elif topic == topics.EXORCIST:  # a quiet night points at its pick, though others also kill
        quiet = not died_in_night(m, date)
        add_fact(m, who, DEMON_AMONG, 1 << a, 1.0, 3.0 if quiet else 0.3)
    elif topic == topics.CLOCKMAKER and 0 < a <= m.players // 2:
        add_fact(m, who, EVIL_APART + a, all_seats(m.players), 0.0, 2.5)
    elif topic == topics.ORACLE:
        _exactly(m, who, EVIL_AMONG, all_seats(m.players) & ~mind.alive_after_night(m, date), a)
    elif topic == topics.FLOWERGIRL:
        _flowergirl(m, seen, who, date, a)
    elif topic == topics.SAGE:
        _yes_or_no(m, who, DEMON_AMONG, 1 << a | 1 << b, 1)
    elif topic == topics.SAVANT:  # just one statement holds if the evil among them are even
        add_fact(m, who, EVIL_AMONG, 1 << a ^ 1 << b ^ 1 << c, 2.0, 0.0)
        m.ratio[m.facts - 1, 2] = 2.0
    elif topic == topics.EVIL_TWIN_SIBLING or (topic == topics.EVIL_TWIN and who == 0):
        add_fact(m, who, EVIL_AMONG, 1 << a, 0.0, 1.0)
    elif topic == cast.NOBLE:
        _exactly(m, who, EVIL_AMONG, 1 << a | 1 << b | 1 << c, 1)
    elif topic == cast.PIXIE:
        _pixie(m, who, a)
    elif topic == cast.HIGH_PRIESTESS:  # a hint, which leans to the good
        add_fact(m, who, EVIL_AMONG, 1 << a, 1.15, 0.55)
    elif topic == cast.BALLOONIST:
        _balloonist(m, seen, who, date, a)
    elif topic == cast.CHAMBERMAID:
        _chambermaid(m, who, date, 1 << a | 1 << b, c)
    elif topic == cast.TOWN_CRIER:
        _town_crier(m, seen, who, date, a)
    elif topic == cast.FISHERMAN:
        _fisherman(m, who, a, b)
    elif topic == cast.PUZZLEMASTER:
        _puzzlemaster(m, who, a, b)
    elif topic == topics.SAME_TEAM or topic == cast.SEAMSTRESS:
        add_fact(m, who, EVIL_AMONG, 1 << a | 1 << b, 2.0 * c, 2.0 * c)
        m.ratio[m.facts - 1, 1] = 2.0 * (1 - c)
    elif topic == topics.MY_MINION and who == 0:  # remembered by a Demon that turned good
        _yes_or_no(m, who, EVIL_AMONG, 1 << a, 1)
    else:
        _interpret_experimental(m, who, topic, date, a, b, c)


@rule
def _soften(m: Mind, fact: int, poisoned: float) -> None:
    """Allow for a Recluse that adds one to the result, a Spy that takes one away, and poison."""
    recluse = 0.4 if m.seats[fact] & claiming(m, cast.RECLUSE) else 0.0
    spy = 0.5 * chance_of_minion(m, cast.SPY) / (cast.USUAL_MINIONS[m.players] + 1)
    lower = m.ratio[fact, 0]
    for result in range(MAX_EVIL + 1):
        plain, higher = m.ratio[fact, result], m.ratio[fact, min(result + 1, MAX_EVIL)]
        hidden = 0.0 if m.measure[fact] == DEMON_AMONG else min(spy * result, 0.5)
        sound = plain + recluse * (higher - plain) + hidden * (lower - plain)
        m.ratio[fact, result] = poisoned + (1 - poisoned) * sound
        lower = plain


@rule
def _chance_of_poison(m: Mind) -> float:
    """That a seat's own ability was spoilt by someone else's on a given night."""
    victims = 2 * chance_of_demon(m, cast.NO_DASHII) + chance_of_demon(m, cast.LLEECH)
    victims += 1.0 if claiming(m, cast.PUZZLEMASTER) else 0.0
    victims += chance_of_demon(m, cast.PUKKA) + chance_of_minion(m, cast.WIDOW)
    victims += chance_of_minion(m, cast.MARIONETTE) + max(
        count_bits(claiming(m, cast.VILLAGE_IDIOT)) - 1, 0
    )
    victims += 0.5 * count_bits(claiming(m, cast.SAILOR) | claiming(m, cast.INNKEEPER))
    chance = victims / (0.8 * m.players) + 0.2 * chance_of_minion(m, cast.XAAN)
    chance += chance_of_demon(m, cast.VORTOX)
    return min(chance + chance_of_minion(m, cast.POISONER) * 1.5 / m.players, 0.8)


@rule
def hear(m: Mind, seen: Floats, speaker: int, row: int) -> None:
    topic, date, fact = part(seen, row, mind.TOPIC), whole(seen, row + mind.DATE), m.facts
    if topic == NONE or (speaker and madness.has_unmasked(m, speaker)):
        return
    a, b, c = part(seen, row, mind.A), part(seen, row, mind.B), part(seen, row, mind.C)
    interpret(m, seen, speaker, topic, date, a, b, c)
    if m.facts > fact:
        # Or else a lot's, which is sober.
        own = m.claim[speaker] in (topics.SOURCE[topic], cast.PHILOSOPHER, cast.CANNIBAL)
        poisoned = _chance_of_poison(m) * _upset(m, seen, date) if own else 0.0
        m.date[fact] = date
        _soften(m, fact, DOUBT + poisoned)
