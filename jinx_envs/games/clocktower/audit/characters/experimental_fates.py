"""The later experimental characters that kill, impair, lend or change something, restated."""

from jinx_envs.engine import all_seats, count_bits, has, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.audit import entry, facts, ledger
from jinx_envs.games.clocktower.audit.ledger import Audited, require
from jinx_envs.games.clocktower.model import events, speech
from jinx_envs.games.clocktower.model.catalogue import PICKS, SOURCE, is_a
from jinx_envs.games.clocktower.model.effects import DRUNK, POISONED, SILENCED
from jinx_envs.games.clocktower.model.plan import bit_of
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_EVIL,
    ANY_GOOD,
    ANY_MINION,
    ANY_OUTSIDER,
    ANY_TOWNSFOLK,
    ATTACK,
    EXECUTION,
    FEIGNED,
    GAINED,
    LINGERING,
    LOT,
    NONE,
    OWN_ATTACK,
    SEATS,
    USES,
    CharacterId,
    Seat,
    SeatSet,
    TopicId,
    Use,
)

for _character in (cast.KAZALI, cast.LORD_OF_TYPHON, cast.ATHEIST, cast.LEGION):
    entry.deals(_character, -SEATS, SEATS)
entry.deals(cast.HUNTSMAN, 0, 1)
entry.deals(cast.MARIONETTE, 0, 1)
entry.deals(cast.HERMIT, -1, 0)
entry.deals(cast.ALCHEMIST, -1, 2)
entry.overrides(cast.WIZARD)
entry.overrides(cast.SUMMONER)


@entry.watch(events.NIGHTFALL)
def begin_night(s: Audited) -> None:
    s.visited = s.summoned = s.may_wail = 0


@entry.watch(events.DAWN)
def begin_day(s: Audited) -> None:
    require(s, not s.falling & s.alive & ~s.changed, ledger.WRONG_DEATH)
    s.falling = 0
    for use in range(USES):
        s.repeated[use] = 0


@rule
def _is_sturdy(s: Audited, seat: Seat) -> bool:
    """Whether something may keep a seat alive, or bring it back."""
    held = 0
    for ability in (
        cast.FOOL,
        cast.ZOMBUUL,
        cast.PROFESSOR,
        cast.SHABALOTH,
        cast.AL_HADIKHIA,
        cast.GOON,
    ):
        held |= s.users[ability]
    return held != 0 or has(facts.shielded(s), seat)


@rule
def _note_pick(s: Audited, use: Use, seat: Seat, topic: TopicId, a: int, b: int) -> None:
    """A sober use has made a choice."""
    s.bending = ledger.BOTH_BEND
    if topic == topics.PREACHER:
        s.preached |= 1 << a & facts.of_types(s, ANY_MINION)
    elif topic == topics.LYCANTHROPE and facts.evil_count(s, 1 << a)[1] == 0:
        s.spared_on = 0 if s.users[cast.GOON] else s.day
        s.falling |= 0 if _is_sturdy(s, a) else 1 << a
    elif topic == topics.ACROBAT and has(s.truly_impaired, a):
        s.falling |= 0 if _is_sturdy(s, seat) else 1 << seat
    elif topic == topics.LEVIATHAN or topic == topics.RIOT:
        s.visited |= 1 << a
    elif topic == topics.ATHEIST_ATTACK:
        s.attacked |= 1 << a
    elif topic == topics.HUNTSMAN and s.character[a] == cast.DAMSEL:
        s.rescued = 1 << a
    elif (
        topic == topics.SUMMONER
        or topic == topics.SUMMONER_PUKKA
        or topic == topics.SUMMONER_UNSEEN
    ):
        require(
            s,
            s.day >= (2 if topic == topics.SUMMONER_PUKKA else 3) or use == LOT,
            ledger.WRONG_WAKING,
        )
    elif topic == topics.KAZALI_MINION:
        require(
            s,
            s.day == 1 and count_bits(facts.of_types(s, ANY_MINION)) < max((s.players - 4) // 3, 1),
            ledger.WRONG_WAKING,
        )


@entry.watch(events.LEARNT, events.LEARNT_BY_LOT)
def note_choice(s: Audited, seat: Seat, topic: TopicId, a: int, b: int) -> None:
    use = s.learner
    if topic == topics.MEZEPHELES or topic == topics.YAGGABABBLE:
        s.password[use], s.repeated[use] = 1 + 16 * a + b, 0
        s.last_password = s.password[use] if use == LOT else s.last_password
    elif topic == topics.AL_HADIKHIA_FATE:
        require(s, has(s.summoned, seat), ledger.WRONG_WAKING)
        s.may_rise |= a << seat
    elif SOURCE[topic] == cast.HATTER:
        require(
            s, s.hatter_died == 1 and has(facts.of_types(s, ANY_EVIL), seat), ledger.WRONG_WAKING
        )
    elif topic == speech.BLUFF and has(facts.of_types(s, ANY_MINION), seat):
        given = facts.fire(s, cast.SNITCH, -1) | s.users[cast.SUMMONER]
        require(s, given != 0, ledger.BAD_CLUE)
    elif topic == speech.MY_DEMON and not has(s.hollow, seat):
        mourned = s.users[cast.POPPY_GROWER] + 0 if s.day > 1 else 0
        require(s, not facts.working(s, cast.POPPY_GROWER), ledger.BAD_CLUE)
        facts.credit(s, cast.POPPY_GROWER, mourned)
    elif use != NONE and PICKS[topic] and s.picked_sober[use]:
        _note_pick(s, use, seat, topic, a, b)


@entry.clue(topics.AL_HADIKHIA_SUMMONS)
def summons(s: Audited, one: Seat, two: Seat, three: Seat) -> bool:
    s.summoned = 1 << one | 1 << two | 1 << three
    return not s.summoned & ~s.attacked


@entry.watch(events.SAID, events.WHISPERED)
def note_words(s: Audited, seat: Seat, topic: TopicId, a: int, b: int) -> None:
    for use in range(USES if s.users[cast.MEZEPHELES] | s.users[cast.YAGGABABBLE] else 0):
        known = s.password[use] if use < LINGERING else s.last_password
        if (
            s.ability[use] == cast.MEZEPHELES
            and topic == topics.MEZEPHELES
            and known == 1 + 16 * a + b
        ):
            s.converts |= 1 << seat
        elif s.ability[use] == cast.YAGGABABBLE and s.owner[use] == seat:
            said = (
                speech.SUSPECT <= topic <= speech.TRUST
                and known == 1 + 16 * (topic - speech.SUSPECT) + a
            )
            s.repeated[use] += 1 if said else 0


@entry.clue(topics.YAGGABABBLE_ATTACK)
def was_earned(s: Audited, use: Use) -> bool:
    s.repeated[use] -= 1
    return s.repeated[use] >= (0 if s.plan.talk_rounds and use != LOT else -1)


@entry.clue(topics.OJO_ATTACK)
def was_named(s: Audited, use: Use, victim: Seat) -> bool:
    holders = facts.holders(s, s.gazed_at)
    return not holders or has(holders, victim)


@entry.watch(events.LEARNT, events.LEARNT_BY_LOT)
def note_gaze(s: Audited, topic: TopicId, a: CharacterId) -> None:
    s.gazed_at = a if topic == topics.OJO else s.gazed_at


@entry.kills(cast.ACROBAT, cast.LYCANTHROPE, cast.WIZARD, cast.SUMMONER, cast.YAGGABABBLE)
def had_cause(s: Audited, ability: CharacterId, victim: Seat) -> bool:
    if ability == cast.WIZARD:
        return s.wished_on == s.day and has(facts.of_types(s, ANY_DEMON), victim)
    if ability == cast.SUMMONER:
        s.arbitrary_on = s.day
        return s.night == 1 and facts.of_types(s, ANY_DEMON) & s.changed != 0
    s.bending = ledger.BOTH_BEND
    for use in range(LINGERING):
        if s.ability[use] != ability:
            continue
        pick, aimed = s.picks[use, 0], s.picked_on[use] == s.day and s.picked_sober[use] == 1
        if ability == cast.ACROBAT:
            # A reminder that is not in force now may have been for a moment, between two events.
            ailing = facts.marked_by_any(s, -1, DRUNK) | facts.marked_by_any(s, -1, POISONED)
            ailing |= s.impaired_tonight | s.truly_impaired
            due = aimed and s.owner[use] == victim and has(ailing, pick)
        elif ability == cast.LYCANTHROPE:
            due = aimed and pick == victim and facts.evil_count(s, 1 << victim)[0] == 0
        else:
            due = s.repeated[use] > 0 and has(s.accusers, victim)
        if due:
            return True
    return False


@entry.watch(events.ANNOUNCED)
def note_wish(s: Audited, topic: TopicId) -> None:
    s.wished_on = s.day if topic == topics.WIZARD_GRANTED else s.wished_on


@entry.impairs(cast.WIDOW, cast.WIZARD)
def afflicted(s: Audited, use: Use) -> SeatSet:
    seats = facts.reminders(s, use, POISONED) | facts.reminders(s, use, DRUNK)
    return seats if facts.lasts(s, use) else 0


@entry.impairs(cast.DAMSEL)
def watched(s: Audited, use: Use) -> SeatSet:
    seen = s.watched or facts.holders(s, cast.SPY) | facts.holders(s, cast.WIDOW)
    return 1 << s.owner[use] if seen and use != LOT and facts.lasts(s, use) else 0


@entry.watch(events.KILLED)
def note_death(s: Audited, seat: Seat, cause: int) -> None:
    attack = cause == ATTACK or cause == OWN_ATTACK
    crowned = s.princesses & facts.working(s, cast.PRINCESS) & ~s.changed & ~s.impaired_tonight
    require(s, not (attack and (s.spared_on == s.day or crowned)), ledger.WRONG_DEATH)
    if cause == FEIGNED:
        return
    s.doctor_died |= 1 if facts.sober_uses(s, seat, cast.PLAGUE_DOCTOR) else 0
    s.hatter_died |= 1 if facts.sober_uses(s, seat, cast.HATTER) else 0
    facts.credit_seats(s, cast.PLAGUE_DOCTOR, 1 << seat)
    facts.credit_seats(s, cast.HATTER, 1 << seat)
    facts.credit_seats(s, cast.FARMER, s.night << seat)
    if cause == EXECUTION and s.users[cast.CANNIBAL]:
        s.meals |= bit_of(s.plan, s.character[seat] + 0)
        for use in range(LINGERING):  # it is told how many guesses its meal had right
            if (
                s.ability[use] == cast.CANNIBAL
                and s.ability[seat] == cast.JUGGLER
                and facts.lasts(s, use)
                and s.owner[use] != seat
            ):
                for bending in range(ledger.BOTH_BEND + 1):
                    s.juggled[s.owner[use], bending, 0] = 0
                    s.juggled[s.owner[use], bending, 1] = max(
                        s.juggled[s.owner[use], bending, 1], s.juggled[seat, bending, 1]
                    )

        facts.fire(s, cast.CANNIBAL, ~(1 << seat))


@entry.watch(events.NIGHTFALL)
def note_princess(s: Audited, night: int) -> None:
    """A dealt one earns night 2, if it is still sober at its turn; and a lot any night."""
    earned = facts.fire(s, cast.PRINCESS, s.crowned) if s.executions and s.condemned != NONE else 0
    s.princesses = earned & (all_seats(SEATS) if night == 2 else 0) | earned & 1 << LOT
    s.princesses = 0 if s.plan.reordered else s.princesses  # a Demon may then come first
    s.impaired_tonight = 0


@entry.watch(events.LEARNT, events.LEARNT_BY_LOT, events.BECAME)
def note_impaired(s: Audited) -> None:
    s.impaired_tonight |= s.truly_impaired


@entry.watch(events.BECAME)
def check_change(s: Audited, seat: Seat, character: CharacterId, evil: int) -> None:
    """A seat that keeps its character changes team only by one of a few abilities."""
    s.watched |= 1 if character == cast.SPY or character == cast.WIDOW else 0
    same, turned = s.known_as[seat] == 1 + character, (s.known_evil >> seat & 1) != evil
    s.known_as[seat], s.known_evil = 1 + character, s.known_evil & ~(1 << seat) | evil << seat
    if has(s.rescued, seat):
        require(
            s,
            is_a(character, ANY_TOWNSFOLK) or s.users[cast.GOON] != 0 or same or not s.night,
            ledger.WRONG_CHANGE,
        )
        s.rescued = 0
    if not (same and turned) or has(s.untold, seat):
        return
    turners = s.users[cast.GOON] | s.users[cast.OGRE] | s.users[cast.CULT_LEADER]
    bounty = s.users[cast.BOUNTY_HUNTER] != 0 and is_a(character, ANY_TOWNSFOLK)
    converted = has(s.converts, seat) or bounty
    require(
        s,
        has(facts.owners_of(s, turners + 0), seat) or (evil == 1 and converted),
        ledger.WRONG_TEAM,
    )
    facts.fire(s, cast.CULT_LEADER, 1 << seat)


@entry.watch(events.PHASE)
def check_suspensions(s: Audited, phase: int) -> None:
    if phase != events.NOMINATING:
        return
    preachers = facts.working(s, cast.PREACHER)
    silenced = facts.marked_by_any(s, preachers, SILENCED) & facts.of_types(s, ANY_MINION)
    require(s, not silenced & ~s.preached, ledger.WRONG_SUSPENSION)
    for use in range(LOT):
        ability, seat = s.ability[use] + 0, s.owner[use] + 0
        if ability == NONE or has(s.proxied, use):
            continue
        stopped = has(silenced, seat) and is_a(ability, ANY_MINION)
        if has(s.borrowed, use):
            granter = s.granter[use] + 0
            ailing = facts.marked_by_any(s, s.borrowed, DRUNK)  # a gift may have granted another
            ailing |= facts.marked_by_any(s, s.borrowed, POISONED)
            looped = has(ailing, s.owner[granter] + 0)
            stopped = not (facts.lasts(s, granter) and (looped or facts.is_sober_use(s, granter)))
        excused = has(s.borrowed, use) or has(s.preached, seat)
        require(
            s,
            has(s.hollow, use) if stopped else excused or not has(s.suspended, use),
            ledger.WRONG_SUSPENSION,
        )
    facts.fire(s, cast.HERMIT, -1)


@entry.lends(cast.CANNIBAL, cast.HERMIT, cast.ALCHEMIST, cast.BOFFIN)
def may_lend(s: Audited, ability: CharacterId, use: Use, gained: Use) -> bool:
    given, seat = s.ability[gained] + 0, s.owner[gained] + 0
    if ability == cast.BOFFIN:
        return is_a(given, ANY_GOOD) and has(s.borrowed, gained)
    if seat != s.owner[use]:
        return False
    if ability == cast.CANNIBAL:
        return s.meals & bit_of(s.plan, given) != 0
    barren = (
        given == cast.SPY
        or given == cast.WIDOW
        or given == cast.WRAITH
        or given == cast.MARIONETTE
        or given == cast.MASTERMIND
    )
    return (
        is_a(given, ANY_OUTSIDER)
        if ability == cast.HERMIT
        else is_a(given, ANY_MINION) and not barren
    )


@entry.demonless(cast.ATHEIST, cast.LIL_MONSTA, cast.SUMMONER)
def awaits_a_demon(s: Audited, ability: CharacterId, use: Use) -> bool:
    if ability != cast.SUMMONER:
        return has(s.proxied, use) and (ability == cast.ATHEIST or not s.sitting)
    return (
        facts.lasts(s, use)
        and not s.memory[use]
        and (s.day < 3 or s.night == 1 or has(s.changed, s.owner[use] + 0) or use >= GAINED)
    )


@entry.watch(events.KILLED)
def note_forfeit(s: Audited, seat: Seat) -> None:
    held = facts.owners_of(s, s.users[cast.SUMMONER] & ~s.proxied & ~s.hollow & ~all_seats(SEATS))
    if s.users[cast.ALCHEMIST] and has(held, seat) and not facts.of_types(s, ANY_DEMON) & s.alive:
        s.forfeit = 1
