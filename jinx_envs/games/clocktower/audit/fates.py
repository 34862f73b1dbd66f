"""Checks of the deal, of deaths that an ability causes or forbids, and of who is paid."""

from jinx_envs.engine import count_bits, has, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.audit import (
    characters,  # noqa: F401  (they fill `entry`)
    entry,
    facts,
    ledger,
)
from jinx_envs.games.clocktower.audit.ledger import Audited, require
from jinx_envs.games.clocktower.model.dispatch import switch
from jinx_envs.games.clocktower.model.effects import FIXED_TEAM, POISONED
from jinx_envs.games.clocktower.model.plan import bit_of
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_MINION,
    ANY_OUTSIDER,
    ANY_TOWNSFOLK,
    ATTACK,
    BY_ABILITY,
    EVIL,
    HOST_LOST,
    LAPSE,
    NONE,
    OUTSIDER,
    TOWNSFOLK,
    USES,
    Seat,
    SeatSet,
)

_had_cause = switch("had_cause", "s ability victim", entry.kills.rules, False)


@rule
def check_deal(s: Audited) -> None:
    """For a script on which no character rearranges the cast."""
    n, dealt = s.players, 0
    least = most = utmost = usual = n - 5 if n < 7 else (n - 7) % 3
    least, most, utmost = least - s.plan.sentinel, most + s.plan.sentinel, utmost + s.plan.sentinel
    for seat in range(n):
        dealt |= bit_of(s.plan, s.character[seat] + 0)
        least += entry.OUTSIDER_CHANGES[s.character[seat], 0]
        change = entry.OUTSIDER_CHANGES[s.character[seat], 1]
        most += max(change, 0) if usual == 0 else change  # none can be taken from none
        utmost += max(change, 0)
    s.x = count_bits(facts.of_types(s, ANY_OUTSIDER))
    if not s.plan.of_type[OUTSIDER] & ~dealt or not facts.of_types(
        s, ANY_TOWNSFOLK
    ):  # no room for more
        least = min(least, usual)
    if count_bits(s.plan.of_type[TOWNSFOLK] & ~dealt) <= 1:  # or for fewer
        most = utmost
    sound = count_bits(dealt) == n and count_bits(facts.of_types(s, ANY_DEMON)) == 1
    sound = sound and count_bits(facts.of_types(s, ANY_MINION)) == max((n - 4) // 3, 1)
    require(s, sound and least <= s.x <= max(most, 0), ledger.BAD_DEAL)


@rule
def _hangs_on(s: Audited, seat: Seat, hosts: SeatSet) -> bool:
    """Whether a seat has a sober Lleech ability whose host is among `hosts`."""
    held, found = facts.sober_uses(s, seat, cast.LLEECH), False
    for use in range(USES):
        found = found or (has(held, use) and facts.reminders(s, use, POISONED) & hosts != 0)
    return found


@rule
def check_hosts(s: Audited) -> None:
    breathing = s.alive | s.feigning
    for seat in range(s.players):
        if has(breathing, seat) and _hangs_on(s, seat, ~breathing):
            require(s, has(facts.shielded(s), seat), ledger.WRONG_LLEECH)


@rule
def check_death(s: Audited, seat: Seat, cause: int) -> None:
    breathing = s.alive | s.feigning | 1 << seat
    certain = cause == LAPSE or (cause >= BY_ABILITY and entry.OVERRIDES[cause - BY_ABILITY])
    require(s, certain or not _hangs_on(s, seat, breathing & ~(1 << seat)), ledger.WRONG_LLEECH)
    if cause == HOST_LOST:
        require(s, _hangs_on(s, seat, ~breathing), ledger.WRONG_LLEECH)
    elif cause == ATTACK:
        diverted = facts.seats_holding(s, cast.MAYOR) & s.attacked != 0
        require(s, diverted or has(s.attacked, seat), ledger.WRONG_DEATH)
        require(s, not facts.sober_uses(s, seat, cast.SOLDIER), ledger.WRONG_DEATH)
    elif cause >= BY_ABILITY:
        require(s, _had_cause(s, cause - BY_ABILITY, seat), ledger.WRONG_DEATH)
    if s.night:
        s.fell_tonight |= 1 << seat
    elif not has(s.fallen, seat):
        s.fell_today |= 1 << seat
        by_rope = s.executions and s.executed == seat and cause < BY_ABILITY
        s.hanged |= 1 << seat if by_rope else 0


@rule
def _top_tally(s: Audited, spoilt: int) -> tuple[int, int]:
    """The last nominee with the most votes, and how many share them; `spoilt` has one fewer."""
    top = sharing = last = 0
    for place in range(count_bits(s.accused)):
        nominee = s.docket[place] + 0
        votes = s.tallies[nominee] - (1 if nominee == spoilt else 0)
        if votes >= top:
            top, sharing, last = votes, sharing + 1 if votes == top else 1, nominee
    return last, sharing


@rule
def _condemned(s: Audited, spoilt: int) -> int:
    nominee, sharing = _top_tally(s, spoilt)
    votes = s.tallies[nominee] - (1 if nominee == spoilt else 0)
    return nominee if sharing == 1 and 2 * votes >= s.electors[nominee] else NONE


@rule
def note_winners(s: Audited, team: int) -> None:
    """The winning team, and any Politician whose vote threw the last day."""
    winners = s.winners = s.evil if team == EVIL else ~s.evil
    nominee, sharing = _top_tally(s, NONE + 0)
    result = _condemned(s, NONE + 0)
    if not s.closed or (result == NONE and sharing < 2) or _condemned(s, nominee) == result:
        return
    losing_votes = s.ayes[nominee] & ~winners
    for use in range(USES):
        seat = s.owner[use] + 0
        if s.ability[use] == cast.POLITICIAN and has(losing_votes, seat):
            to_blame = s.accuser_of[nominee] == seat or losing_votes == 1 << seat
            if to_blame and facts.is_sober_use(s, use) and not facts.reminders(s, use, FIXED_TEAM):
                s.winners |= 1 << seat
                facts.credit(s, cast.POLITICIAN, 1 << use)


@rule
def check_payout(s: Audited) -> None:
    for seat in range(s.players):
        require(s, s.reward[seat] == (1 if has(s.winners, seat) else -1), ledger.WRONG_PAY)
