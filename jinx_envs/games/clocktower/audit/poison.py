"""Who may be drunk or poisoned, and who must be."""

from jinx_envs.engine import has, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.audit import ledger
from jinx_envs.games.clocktower.audit.ledger import Audited, require
from jinx_envs.games.clocktower.model.state import LOT, USES


@rule
def lasts(s: Audited, use: int) -> bool:
    """Whether a use is a lot, or has a living owner."""
    return use >= LOT or has(s.alive, s.owner[use])


@rule
def _nearest_townsfolk(s: Audited, seat: int) -> int:
    first = last = 0
    for step in range(1, s.players):
        other = (seat + step) % s.players
        if has(cast.ALL_TOWNSFOLK, s.character[other]):
            first, last = first if first else 1 << other, 1 << other
    return first | last


@rule
def _reaches(s: Audited, use: int, seat: int) -> bool:
    """Whether a use, if it is sober, can be impairing a seat."""
    ability = s.ability[use]
    if ability == cast.PUZZLEMASTER:
        return s.target[use] == seat
    if ability == cast.POISONER or ability == cast.LLEECH:
        return lasts(s, use) and s.target[use] == seat
    if ability == cast.NO_DASHII:
        return lasts(s, use) and has(_nearest_townsfolk(s, s.owner[use] + 0), seat)
    if ability == cast.XAAN:
        return lasts(s, use) and s.day == s.x and has(cast.ALL_TOWNSFOLK, s.character[seat])
    return False


@rule
def _for_good(s: Audited, seat: int) -> bool:
    return s.character[seat] == cast.DRUNK or has(s.drunk_for_good | s.poisoned_for_good, seat)


@rule
def is_impaired(s: Audited, seat: int) -> bool:
    """The game's word counts only if there is a cause, so stale poison excuses no false clue."""
    if not has(s.impaired, seat):
        return False
    cause = _for_good(s, seat)
    for use in range(USES):
        cause = cause or _reaches(s, use, seat)
    return cause


@rule
def seats_holding(s: Audited, ability: int) -> int:
    """Those with a sober copy of an ability that death has not taken."""
    seats = 0
    for use in range(USES):
        if s.ability[use] == ability and lasts(s, use):
            sober = use >= LOT or not is_impaired(s, s.owner[use] + 0)
            seats |= 1 << s.owner[use] if sober else 0
    return seats


@rule
def check_poison(s: Audited) -> None:
    """By day, when no Monk protects: impairment has a cause, and a sober cause impairs."""
    soldiers = seats_holding(s, cast.SOLDIER)
    for seat in range(s.players):
        must = _for_good(s, seat)
        for use in range(USES):
            if not _reaches(s, use, seat) or (use < LOT and has(s.impaired, s.owner[use])):
                continue
            if s.ability[use] == cast.XAAN:  # one that came after its slot has missed its night
                must = must or (use != LOT and not has(s.changed, use))
            else:
                must = must or not (has(cast.DEMONS, s.ability[use]) and has(soldiers, seat))
        sound = is_impaired(s, seat) if must or has(s.impaired, seat) else True
        require(s, sound, ledger.WRONG_POISON)
