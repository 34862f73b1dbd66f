"""Checks a deal from a script on which some characters rearrange the cast."""

from jinx_envs.engine import all_seats, count_bits, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.audit import entry, facts, ledger
from jinx_envs.games.clocktower.audit.ledger import Audited, require
from jinx_envs.games.clocktower.model.catalogue import is_a
from jinx_envs.games.clocktower.model.effects import DRUNK
from jinx_envs.games.clocktower.model.plan import bit_of
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_GOOD,
    ANY_MINION,
    ANY_OUTSIDER,
    ANY_TOWNSFOLK,
    MINION,
    OUTSIDER,
    SEATS,
    TOWNSFOLK,
    CharacterId,
    SeatSet,
)

HERETICS_RIVALS = (cast.BARON, cast.GODFATHER, cast.LLEECH, cast.PIT_HAG, cast.SPY, cast.WIDOW)


@rule
def _left(s: Audited, kind: int) -> int:
    """How many characters of a type could have been dealt besides, with no set-up of their own."""
    unused = s.plan.of_type[kind] & ~s.plan.arranging
    for seat in range(s.players):
        unused &= ~bit_of(s.plan, s.ability[seat] + 0) & ~bit_of(s.plan, s.character[seat] + 0)
    for rival in HERETICS_RIVALS:
        unused &= ~bit_of(s.plan, rival) if bit_of(s.plan, cast.HERETIC) else -1
    return count_bits(unused)


@rule
def _beside(s: Audited, seats: SeatSet) -> SeatSet:
    n = s.players
    return (seats << 1 | seats >> 1 | seats << n - 1 | seats >> n - 1) & all_seats(n)


@rule
def _has_a_summoner(s: Audited) -> bool:
    """The character, or a real Alchemist with its ability."""
    held = facts.owners_of(s, s.users[cast.SUMMONER] + 0)
    return held & (facts.holders(s, cast.SUMMONER) | facts.holders(s, cast.ALCHEMIST)) != 0


@rule
def _evil_is_sound(s: Audited) -> bool:
    usual, minions, demons = (
        max((s.players - 4) // 3, 1),
        facts.of_types(s, ANY_MINION),
        facts.of_types(s, ANY_DEMON),
    )
    if facts.holders(s, cast.ATHEIST):
        return not s.evil
    if facts.holders(s, cast.LEGION):
        return (
            demons == facts.holders(s, cast.LEGION)
            and not minions
            and count_bits(demons) == s.players - usual - 1
        )
    if facts.holders(s, cast.RIOT):
        return demons == facts.holders(s, cast.RIOT) and count_bits(demons | minions) == usual + 1
    if facts.holders(s, cast.KAZALI):
        return count_bits(demons) == 1 and not minions
    lord, baby = facts.holders(s, cast.LORD_OF_TYPHON), s.users[cast.LIL_MONSTA] != 0
    headless = baby or _has_a_summoner(s)
    most = usual + (1 if lord or baby else 0)
    least = most if _left(s, MINION) else usual
    least -= 1 if headless and bit_of(s.plan, cast.MARIONETTE) else 0  # which comes with the Demon
    row = lord
    for _ in range(count_bits(minions) // 2 + 1 if lord else 0):
        row |= _beside(s, row)
    in_line = (
        not lord
        or (not minions & ~row and not _beside(s, lord) & ~minions)
        or count_bits(minions) == 1
    )
    return (
        least <= count_bits(minions) <= most
        and count_bits(demons) == (0 if headless else 1)
        and in_line
    )


@rule
def _outsiders_are_sound(s: Audited) -> bool:
    least = most = s.players - 5 if s.players < 7 else (s.players - 7) % 3
    least, most = least - s.plan.sentinel, most + s.plan.sentinel
    for seat in range(s.players):
        least += entry.OUTSIDER_CHANGES[s.character[seat], 0]
        most += max(entry.OUTSIDER_CHANGES[s.character[seat], 1], 0)
    roomy = (
        _left(s, TOWNSFOLK) > max(count_bits(facts.holders(s, cast.VILLAGE_IDIOT)), 1)
        and _left(s, OUTSIDER) > 1
        and count_bits(facts.of_types(s, ANY_TOWNSFOLK)) > 2
    )
    return not roomy or least <= count_bits(facts.of_types(s, ANY_OUTSIDER)) <= most


@rule
def _has_company(s: Audited, character: CharacterId, company: CharacterId) -> bool:
    """Whether a character brought another, if the script has it and a seat could give way."""
    plain = False
    for seat in range(s.players):
        own = s.character[seat] + 0
        kept = bit_of(s.plan, own) & s.plan.arranging or own == cast.KING or own == cast.DAMSEL
        plain = plain or (is_a(own, ANY_GOOD) and not kept and own != cast.BALLOONIST)
    wanted = facts.holders(s, character) != 0 and bit_of(s.plan, company) != 0 and plain
    return not wanted or facts.holders(s, company) != 0


@rule
def check_cast(s: Audited) -> None:
    s.x = count_bits(facts.of_types(s, ANY_OUTSIDER))
    sound = _evil_is_sound(s) and _outsiders_are_sound(s)
    sound = (
        sound
        and _has_company(s, cast.HUNTSMAN, cast.DAMSEL)
        and _has_company(s, cast.CHOIRBOY, cast.KING)
    )
    puppet, demons = facts.holders(s, cast.MARIONETTE), facts.of_types(s, ANY_DEMON)
    sound = sound and (not demons or not puppet & ~_beside(s, demons))
    for rival in HERETICS_RIVALS:
        sound = sound and not (facts.holders(s, cast.HERETIC) and facts.holders(s, rival))
    for seat in range(s.players):
        own = s.character[seat] + 0
        most = (
            SEATS
            if own == cast.LEGION or own == cast.RIOT
            else 3
            if own == cast.VILLAGE_IDIOT
            else 1
        )
        sound = sound and (count_bits(facts.holders(s, own)) <= most or _left(s, TOWNSFOLK) <= 2)
    idiots = facts.holders(s, cast.VILLAGE_IDIOT)
    drunk = facts.marked_by_any(s, idiots, DRUNK)
    sound = sound and count_bits(drunk) == (1 if count_bits(idiots) > 1 else 0)
    require(s, sound, ledger.BAD_DEAL)
