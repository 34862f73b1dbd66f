"""Who may be drunk, poisoned or misled, and who must be."""

from jinx_envs.engine import all_seats, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.audit import (
    characters,  # noqa: F401  (they fill `entry`)
    entry,
    facts,
    ledger,
)
from jinx_envs.games.clocktower.audit.ledger import Audited, require
from jinx_envs.games.clocktower.model.catalogue import is_a
from jinx_envs.games.clocktower.model.dispatch import switch
from jinx_envs.games.clocktower.model.effects import DRUNK, POISONED
from jinx_envs.games.clocktower.model.terms import ANY_DEMON, NONE, USES, SeatSet

_must_reach = switch("must_reach", "s ability use", entry.impairs.rules, 0)
_may_reach = switch("may_reach", "s ability use", entry.may_impair.rules, 0)


@rule
def _for_good(s: Audited) -> SeatSet:
    """Those whose impairment nothing sustains."""
    placed = facts.reminders(s, NONE, DRUNK) | facts.reminders(s, NONE, POISONED)
    return placed | facts.holders(s, cast.DRUNK)


@rule
def note_impaired(s: Audited) -> None:
    """The game's word counts only if there is a cause, so stale poison excuses no false clue."""
    causes = _for_good(s) if s.impaired else 0
    for use in range(USES if s.impaired & ~causes else 0):
        ability = s.ability[use] + 0
        if ability != NONE:
            causes |= _must_reach(s, ability, use) | _may_reach(s, ability, use)
    s.truly_impaired = s.impaired & causes


@rule
def check_poison(s: Audited) -> None:
    """By day, when no Monk protects: impairment has a cause, and a sober cause impairs."""
    soldiers, must = facts.seats_holding(s, cast.SOLDIER), _for_good(s)
    for use in range(USES):
        ability = s.ability[use] + 0
        if ability != NONE and facts.is_sober_use(s, use):
            must |= _must_reach(s, ability, use) & ~(soldiers if is_a(ability, ANY_DEMON) else 0)
    require(s, s.truly_impaired == s.impaired and not must & ~s.impaired, ledger.WRONG_POISON)
    misled = all_seats(s.players) & ~soldiers if facts.working(s, cast.VORTOX) else 0
    require(s, s.misled == misled, ledger.WRONG_POISON)
