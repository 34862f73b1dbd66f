"""The later experimental characters that bear on nominations, votes and the end, restated."""

from jinx_envs.engine import all_seats, count_bits, has, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.audit import entry, facts, ledger
from jinx_envs.games.clocktower.audit.ledger import Audited, require
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.catalogue import is_a
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_EVIL,
    ANY_MINION,
    ATTACK,
    EVIL,
    FEIGNED,
    GOOD,
    HOST_LOST,
    LAPSE,
    LINGERING,
    LOT,
    NONE,
    OWN_ATTACK,
    Seat,
    SeatSet,
    TopicId,
)

_GUARDS = (cast.PACIFIST, cast.FOOL, cast.SAILOR, cast.TEA_LADY, cast.DEVILS_ADVOCATE)


@entry.watch(events.DAWN)
def forget_the_day(s: Audited) -> None:
    require(s, not s.wail_due, ledger.UNTOLD)
    s.signatures = s.boasted = s.rioting = s.decreed = s.last_nominee = s.struck = 0
    for seat in range(s.players):
        s.alsaahir[seat] = s.cults[seat] = 0


@entry.watch(events.NIGHTFALL)
def check_dusk(s: Audited, night: int) -> None:
    """As for the Vortox, who works is judged only if nobody has died today."""
    doomsday = night > 5 and s.leviathan_ruled != 0
    require(s, not (doomsday and not s.fell_today) or s.prolonged == 1, ledger.WRONG_END)
    require(s, not s.rioting or s.rioter != 0 or s.executions == 1, ledger.WRONG_DEATH)


@entry.watch(events.PHASE)
def note_leviathan(s: Audited) -> None:
    s.leviathan_ruled = facts.working(s, cast.LEVIATHAN)


@entry.clue(topics.BANSHEE)
def wail(s: Audited, about: Seat) -> bool:
    due, s.wail_due = has(s.wail_due | s.may_wail, about), s.wail_due & ~(1 << about)
    s.wailing |= 1 << about
    return due


@entry.watch(events.KILLED)
def note_banshee(s: Audited, seat: Seat, cause: int) -> None:
    """An attack may have come from a lot's buyer, which is no Demon."""
    if (cause == ATTACK or cause == OWN_ATTACK) and facts.sober_uses(s, seat, cast.BANSHEE):
        s.may_wail |= 1 << seat
        alone = (
            s.ability[LOT] == NONE and not facts.is_godless(s) and not s.changed and not s.sitting
        )
        alone = alone and not s.borrowed  # a gift ends with its Boffin
        s.wail_due |= (
            1 << seat
            if alone
            and not s.users[cast.PROFESSOR]
            | s.users[cast.AL_HADIKHIA]
            | s.users[cast.BARBER]
            | s.hatter_died
            else 0
        )


@entry.clue(topics.RIOT_UPROAR)
def uproar(s: Audited) -> bool:
    s.rioting = 1
    return s.day >= 3 and s.users[cast.RIOT] != 0


@entry.kills(cast.RIOT)
def lynched(s: Audited, victim: Seat) -> bool:
    return s.rioting == 1 and (has(s.last_nominee, victim) or not s.accused)


@entry.watch(events.NOMINATED)
def note_nomination(s: Audited, seat: Seat, nominee: Seat) -> None:
    """A Golem's book holds the copy that has nominated, by `since`."""
    s.last_nominee, s.blind, s.struck = 1 << nominee, 0, 0
    require(s, not (s.rioting and has(s.corpses, nominee)), ledger.BAD_NOMINATION)
    for use in range(LINGERING if s.users[cast.GOLEM] else 0):
        if s.ability[use] == cast.GOLEM and s.owner[use] == seat and facts.lasts(s, use):
            again = s.books[use] == s.since[use] and has(s.spent & ~s.suspended, use)
            require(s, not again or s.rioting == 1, ledger.BAD_NOMINATION)
            s.books[use] = s.since[use]
            s.struck |= 0 if again or not facts.fire(s, cast.GOLEM, 1 << seat) else 1 << nominee


@entry.kills(cast.GOLEM)
def crushed(s: Audited, victim: Seat) -> bool:
    disguised = facts.sober_uses(s, victim, cast.RECLUSE) | facts.sober_uses(s, victim, cast.SPY)
    disguised |= (
        facts.sober_uses(s, victim, cast.LEGION) if s.character[victim] != cast.LEGION else 0
    )
    return has(s.struck, victim) and (
        disguised != 0 or facts.is_godless(s) or not has(facts.of_types(s, ANY_DEMON), victim)
    )


@entry.kills(cast.PSYCHOPATH)
def struck(s: Audited, victim: Seat) -> bool:
    return has(s.struck, victim) and not s.accused


@entry.watch(events.HUSHED)
def check_hush(s: Audited) -> None:
    s.blind = 1
    require(s, facts.working(s, cast.ORGAN_GRINDER) != 0, ledger.WRONG_VOTE)
    facts.fire(s, cast.ORGAN_GRINDER, -1)


@entry.watch(events.VOTED)
def check_vote(s: Audited, seat: Seat, yes: int) -> None:
    audience = s.outbox[s.told - 1, 0] & all_seats(s.players)
    require(s, audience == (1 << seat if s.blind else all_seats(s.players)), ledger.WRONG_VOTE)
    zealous = (
        s.users[cast.ZEALOT]
        and count_bits(s.alive) >= 5
        and facts.fire(s, cast.ZEALOT, s.alive & 1 << seat)
    )
    require(
        s, yes == 1 or not zealous or s.masters[seat] != 0 or has(s.hired, seat), ledger.WRONG_VOTE
    )


@rule
def _may_pass_for_evil(s: Audited) -> SeatSet:
    """In a vote, to Legion or a Vizier."""
    wavering = facts.seats_holding(s, cast.POLITICIAN) | facts.seats_holding(s, cast.ZEALOT)
    return wavering | facts.seats_holding(s, cast.MAGICIAN) | s.tainted


@entry.watch(events.TALLIED)
def check_tally(s: Audited, nominee: Seat, votes: int) -> None:
    raised, counted = s.ayes[nominee] + 0, s.ballots[count_bits(s.nominees) - 1, 0] + 0
    require(s, s.blind == (1 if facts.working(s, cast.ORGAN_GRINDER) else 0), ledger.WRONG_VOTE)
    require(s, not counted & ~raised and votes == facts.hands(s, counted), ledger.WRONG_VOTE)
    doubtful = 0
    for seat in range(s.players if s.blind else 0):
        doubtful |= 1 << seat if s.masters[seat] & ~raised or has(s.hired, seat) else 0
    legion = facts.working(s, cast.LEGION) != 0
    may_fail = legion and not raised & ~s.evil & ~doubtful & ~_may_pass_for_evil(s)
    require(s, not raised & ~doubtful & ~counted or (may_fail and not counted), ledger.WRONG_VOTE)
    require(s, not (legion and counted and not counted & ~s.evil), ledger.WRONG_VOTE)
    s.ayes[nominee], s.hands_raised = counted, raised


@rule
def _guess_the_wicked(s: Audited, seat: Seat, about: Seat, as_demon: int) -> None:
    demons, wicked = facts.of_types(s, ANY_DEMON), facts.of_types(s, ANY_EVIL)
    right = has(demons if as_demon else wicked & ~demons, about)
    s.alsaahir[seat] = s.alsaahir[seat] | 1 << about if right else -1
    named = s.alsaahir[seat]
    if (
        facts.fire(s, cast.ALSAAHIR, 1 << seat)
        and named > 0
        and (named == wicked or count_bits(named) == 5)
    ):
        s.must_win |= 1 << GOOD


@rule
def _guess_the_damsel(s: Audited, seat: Seat, about: Seat) -> None:
    """Its book holds the copy that has been guessed at, by `since`."""
    for use in range(LINGERING if is_a(s.character[seat] + 0, ANY_MINION) else 0):
        if s.ability[use] == cast.DAMSEL and s.books[use] != s.since[use]:
            s.books[use] = s.since[use]
            if s.owner[use] == about and has(facts.working(s, cast.DAMSEL), use):
                s.must_win |= 1 << (GOOD if has(s.evil, about) else EVIL)


@entry.watch(events.DECLARED)
def note_declaration(s: Audited, seat: Seat, topic: TopicId, a: int, b: int) -> None:
    if topic == topics.ALSAAHIR:
        _guess_the_wicked(s, seat, a, b)
    elif topic == topics.DAMSEL:
        _guess_the_damsel(s, seat, a)
    elif topic == topics.PSYCHOPATH:
        s.struck = 1 << a if facts.fire(s, cast.PSYCHOPATH, 1 << seat) else 0
    elif topic == topics.GOBLIN:
        require(s, s.on_trial == 1 << seat, ledger.BAD_NOMINATION)
        s.boasted |= 1 << seat & facts.owners_of(s, s.users[cast.GOBLIN] + 0)
    elif topic == topics.CULT_LEADER:
        s.cults[a] |= 1 << seat
        whole = not (all_seats(s.players) & ~s.evil | 1 << a) & ~s.cults[a]
        s.must_win |= (
            1 << (s.evil >> a & 1) if facts.fire(s, cast.CULT_LEADER, 1 << a) and whole else 0
        )
    elif topic == topics.VIZIER:
        immune = facts.seats_holding(s, cast.MAGICIAN)
        if (
            s.accused
            and not s.rioting
            and s.hands_raised & ~s.evil
            and facts.fire(s, cast.VIZIER, 1 << seat)
        ):
            s.decreed |= s.last_nominee & ~immune
    elif (
        topic == topics.RIOT_CURFEW and s.rioting and has(facts.seats_holding(s, cast.MAYOR), seat)
    ):
        s.must_win |= 1 << (
            GOOD if count_bits(facts.holders(s, cast.RIOT) & s.alive) == 1 else EVIL
        )
    elif topic == topics.ATHEIST:
        s.signatures |= 1 << seat
        if 2 * count_bits(s.signatures & s.alive) >= count_bits(s.alive):
            vindicated = facts.is_godless(s)
            for each in range(s.players):
                vindicated = vindicated or facts.sober_uses(s, each, cast.ATHEIST) != 0
            s.dethroned, s.must_win = 1, 1 << (GOOD if vindicated else EVIL)
            facts.credit(s, cast.ATHEIST, s.users[cast.ATHEIST] + 0)


@entry.watch(events.ENDED)
def check_the_storytellers_end(s: Audited, winner: int) -> None:
    require(s, not s.dethroned or s.must_win == 1 << winner, ledger.WRONG_END)


@entry.watch(events.EXECUTED)
def note_execution(s: Audited, seat: Seat) -> None:
    evil = s.evil >> seat & 1
    s.good_executions += 1 - evil
    if s.good_executions > 1 and not evil and facts.fire(s, cast.LEVIATHAN, -1):
        s.must_win |= 1 << EVIL
    if has(s.boasted, seat) and facts.fire(s, cast.GOBLIN, 1 << seat):
        s.must_win |= 1 << evil
    hardy = facts.seats_holding(s, cast.PSYCHOPATH) | facts.owners_of(s, s.users[cast.VIZIER] + 0)
    s.reprieved |= hardy & ~s.sitting
    if facts.fire(s, cast.BOOMDANDY, 1 << seat):
        s.exploded_on = s.day
        for guard in _GUARDS:  # the blast comes first, and may put one of them to work
            s.reprieved |= 1 << seat if s.users[guard] else 0
    s.crowned = 1 << s.accuser_of[seat] if has(s.accused, seat) else 0


@entry.clue(topics.BOOMDANDY_BLAST)
def blast(s: Audited) -> bool:
    return s.exploded_on == s.day


@entry.kills(cast.BOOMDANDY)
def blown_up(s: Audited) -> bool:
    return s.exploded_on == s.day and not s.night


@entry.watch(events.KILLED)
def check_vizier(s: Audited, seat: Seat, cause: int) -> None:
    forced = cause == HOST_LOST or cause == LAPSE or cause == FEIGNED or has(s.sitting, seat)
    require(
        s, s.night == 1 or forced or not facts.sober_uses(s, seat, cast.VIZIER), ledger.WRONG_DEATH
    )
