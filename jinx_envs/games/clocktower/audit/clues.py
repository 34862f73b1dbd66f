"""Judges each clue by its character's entry, and evil's briefing by the rules here."""

import numpy as np

from jinx_envs.engine import all_seats, count_bits, has, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.audit import (
    characters,  # noqa: F401  (they fill `entry`)
    entry,
    facts,
    ledger,
)
from jinx_envs.games.clocktower.audit.ledger import Audited, require
from jinx_envs.games.clocktower.model import events, parts, speech
from jinx_envs.games.clocktower.model import state as g
from jinx_envs.games.clocktower.model.catalogue import (
    INFORMS,
    PARTS,
    PICKS,
    SOURCE,
    TARGETS,
    TOLD,
    is_a,
)
from jinx_envs.games.clocktower.model.dispatch import switch
from jinx_envs.games.clocktower.model.plan import bit_of
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_EVIL,
    ANY_GOOD,
    ANY_MINION,
    ANY_TOWNSFOLK,
    GAINED,
    LOT,
    MAX_TOPICS,
    NONE,
    CharacterId,
    Parts,
    Seat,
    TopicId,
    Use,
)


@entry.clue(speech.MY_DEMON)
def _is_demon(s: Audited, about: Seat) -> bool:
    return has(facts.of_types(s, ANY_DEMON) | facts.magicians(s), about)


@entry.clue(speech.MY_MINION)
def _is_minion(s: Audited, seat: Seat, about: Seat) -> bool:
    fooled = facts.magicians(s) if has(facts.of_types(s, ANY_DEMON), seat) else 0
    return has(facts.of_types(s, ANY_MINION) | fooled, about)


@entry.clue(speech.BLUFF)
def _is_bluff(s: Audited, character: CharacterId) -> bool:
    unused = bit_of(s.plan, character) != 0 and not facts.holders(s, character)
    return unused and is_a(character, ANY_GOOD)


_VALUES = "s topic seat use first second third"
_is_legal = switch("is_legal", _VALUES, entry.clue.rules, False)
_is_false = switch("is_false", _VALUES, entry.falsehood.rules, False)
_HAS_ENTRY, _HAS_FALSEHOOD = np.zeros((2, MAX_TOPICS), np.bool_)
_HAS_ENTRY[list(entry.clue.rules)] = _HAS_FALSEHOOD[list(entry.falsehood.rules)] = True


@rule
def _picks_are_sound(s: Audited, seat: Seat, topic: TopicId, clue: Parts) -> bool:
    picked, count = 0, 0
    for place in range(PICKS[topic]):
        if parts.is_seat(PARTS[topic, place]):
            picked, count = picked | 1 << clue[place], count + 1
    barred = ~all_seats(s.players) | (1 << seat if TARGETS[topic] & parts.OTHERS else 0)
    at_once = (
        count_bits(s.users[SOURCE[topic]]) > 1
    )  # another copy may have killed or raised its pick
    barred |= (
        ~(s.alive | (s.fell_tonight if at_once else 0)) if TARGETS[topic] & parts.LIVING else 0
    )
    barred |= s.alive & ~(s.changed if at_once else 0) if TARGETS[topic] & parts.DEAD else 0
    return not picked & barred and (count_bits(picked) == count or not s.night)


@rule
def _allowed(s: Audited, seat: Seat, use: Use, topic: TopicId, clue: Parts, bending: int) -> bool:
    s.bending = bending
    if not _HAS_ENTRY[topic]:
        return PICKS[topic] > 0 and PARTS[topic, PICKS[topic]] == parts.NO_PART
    return _is_legal(s, topic, seat, use, clue[0], clue[1], clue[2])


@rule
def _judge(s: Audited, seat: Seat, use: Use, topic: TopicId, clue: Parts) -> None:
    s.clues_checked += 1
    if not _allowed(s, seat, use, topic, clue, ledger.SPY_BENDS):
        require(s, _allowed(s, seat, use, topic, clue, ledger.BOTH_BEND), ledger.BAD_CLUE)
        facts.credit_seats(s, cast.RECLUSE, -1)


@rule
def _judge_false(s: Audited, seat: Seat, use: Use, topic: TopicId, clue: Parts) -> None:
    s.clues_checked += 1
    false = not _allowed(s, seat, use, topic, clue, ledger.NOBODY_BENDS)
    if _HAS_FALSEHOOD[topic]:
        false = _is_false(s, topic, seat, use, clue[0], clue[1], clue[2])
    false = (
        false or s.sitting != 0
    )  # a babysitter is both of its types, so nothing is plainly false
    require(s, false and facts.working(s, cast.VORTOX) != 0, ledger.TRUE_CLUE)


@rule
def _note_picks(s: Audited, use: Use, topic: TopicId, clue: Parts, sober: bool) -> None:
    for place in range(PICKS[topic]):
        s.picks[use, place] = clue[place]
        if sober and is_a(SOURCE[topic], ANY_DEMON) and parts.is_seat(PARTS[topic, place]):
            s.attacked |= 1 << clue[place] if s.day > 1 else 0
    if PICKS[topic]:
        s.picked_on[use], s.picked_sober[use] = s.day, 1 if sober else 0


@rule
def check_announcement(s: Audited, topic: TopicId, clue: Parts) -> None:
    _judge(s, 0, 0, topic, clue)
    facts.credit(s, SOURCE[topic], s.users[SOURCE[topic]] + 0)


@rule
def check_clue(s: Audited, seat: Seat, kind: int, topic: TopicId, clue: Parts) -> None:
    """`kind` is the event's, which says whether it came by lot or went to no seat."""
    source, use = SOURCE[topic], s.draft[seat, g.USE] + 0
    s.learner = NONE
    deluded = s.ability[seat] != s.character[seat] and is_a(s.shown[seat] + 0, ANY_EVIL)
    if (source == NONE or source == cast.MARIONETTE) and deluded:
        return  # it only thinks that it is evil, and is briefed with anything
    if source == NONE or TOLD[topic]:  # not by its own ability, so being impaired changes nothing
        if topic == speech.MY_DEMON or topic == speech.MY_MINION:
            s.introductions -= 1 if s.day == 1 and not s.owed_introductions else 0
            s.met[seat] |= 1 << clue[0]
        # Whoever is told what only evil is told must know itself for a Minion or a Demon.
        knowing = s.ability[seat] == s.character[seat] or has(s.sitting, seat)
        summoning = topic == speech.BLUFF and has(
            facts.owners_of(s, s.users[cast.SUMMONER] + 0), seat
        )
        require(s, source != NONE or knowing or summoning, ledger.BAD_CLUE)
        _judge(s, seat, seat, topic, clue)
        return
    if use == seat and has(s.untold, seat) and s.shown[seat] == source:
        return  # it became the Demon today and has not been told, so it asks with no ability
    held = s.ability[use] == source and s.owner[use] == seat
    unseen = kind == events.PROXIED
    require(s, held and (unseen or (kind == events.LEARNT_BY_LOT) == (use == LOT)), ledger.UNEARNED)
    require(s, unseen or not has(s.proxied, use), ledger.BAD_CLUE)
    require(s, _picks_are_sound(s, seat, topic, clue), ledger.BAD_CLUE)
    s.woken |= 0 if unseen else s.night << seat
    s.learner, sober = use, facts.is_sober_use(s, use)
    _note_picks(s, use, topic, clue, sober)
    if facts.is_godless(s) and INFORMS[topic]:
        return
    real = use >= GAINED or s.character[seat] == source
    if has(s.misled, seat) and real and is_a(source, ANY_TOWNSFOLK) and INFORMS[topic]:
        _judge_false(s, seat, use, topic, clue)
    elif sober:
        _judge(s, seat, use, topic, clue)
    if INFORMS[topic] and not has(s.abnormal, seat) and (not sober or has(s.misled, seat)):
        counted = bit_of(s.plan, cast.MATHEMATICIAN) != 0  # so an untrue clue must be noted
        require(
            s, not counted or _allowed(s, seat, use, topic, clue, ledger.BOTH_BEND), ledger.BAD_CLUE
        )
    if sober:
        facts.credit(s, source, 1 << use)
