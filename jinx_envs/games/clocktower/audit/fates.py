"""Checks of the deal, of deaths that an ability causes or forbids, and of who is paid."""

from jinx_envs.engine import count_bits, has, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.audit import ledger, poison
from jinx_envs.games.clocktower.audit.ledger import Audited, require
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.model import state as g


@rule
def check_deal(s: Audited) -> None:
    n, dealt = s.players, 0
    for seat in range(n):
        dealt |= 1 << s.character[seat]
    minions, usual = max((n - 4) // 3, 1), n - 5 if n < 7 else (n - 7) % 3
    s.x = count_bits(dealt & cast.OUTSIDERS)
    least = usual + 2 * (dealt >> cast.BARON & 1)
    most = least + (dealt >> cast.BALLOONIST & 1)
    if not s.plan.script & cast.OUTSIDERS & ~dealt:  # the script had no more for a Baron
        least = usual
    sound = count_bits(dealt & s.plan.script) == n and count_bits(dealt & cast.DEMONS) == 1
    sound = sound and count_bits(dealt & cast.MINIONS) == minions
    require(s, sound and (has(dealt, cast.XAAN) or least <= s.x <= most), ledger.BAD_DEAL)


@rule
def _hangs_on(s: Audited, seat: int, hosts: int) -> bool:
    """Whether a seat has a sober Lleech ability whose host is among `hosts`."""
    found = False
    for use in range(g.USES):
        if s.ability[use] == cast.LLEECH and s.owner[use] == seat and s.target[use] != NONE:
            sober = use >= g.LOT or not has(s.impaired, seat)
            found = found or (sober and has(hosts, s.target[use]))
    return found


@rule
def check_hosts(s: Audited) -> None:
    for seat in range(s.players):
        if has(s.alive, seat) and _hangs_on(s, seat, ~s.alive):
            require(s, _hangs_on(s, seat, s.alive), ledger.WRONG_LLEECH)


@rule
def check_death(s: Audited, seat: int, cause: int) -> None:
    require(s, not _hangs_on(s, seat, s.alive), ledger.WRONG_LLEECH)
    if cause == g.HOST_LOST:
        require(s, _hangs_on(s, seat, ~s.alive), ledger.WRONG_LLEECH)
    elif cause == g.MADNESS:
        breach = False
        for by_lot in range(2):
            a, b = s.pairs[by_lot, 0] - 1, s.pairs[by_lot, 1] - 1
            breach = breach or ((seat == a or seat == b) and not has(s.urged[a], b))
        require(s, breach, ledger.WRONG_MADNESS)


@rule
def note_execution(s: Audited, seat: int) -> None:
    """See whether a Fearmonger has its way."""
    if s.on_trial & ~(1 << seat):  # a Virgin's doing, and not the nomination of this seat
        return
    for use in range(g.USES):
        if s.ability[use] == cast.FEARMONGER and s.target[use] == seat:
            owner = s.owner[use] + 0
            works = use >= g.LOT or (has(s.alive, owner) and not poison.is_impaired(s, owner))
            if works and s.accuser_of[seat] == owner:
                s.must_win = 1 << (1 - (s.evil >> seat & 1))


@rule
def _top_tally(s: Audited, spoilt: int) -> tuple[int, int]:
    """The last nominee with the most votes, and how many share them; `spoilt` has one fewer."""
    top = sharing = last = 0
    for place in range(count_bits(s.accused)):
        nominee = s.docket[place] + 0
        votes = count_bits(s.ayes[nominee] + 0) - (1 if nominee == spoilt else 0)
        if votes >= top:
            top, sharing, last = votes, sharing + 1 if votes == top else 1, nominee
    return last, sharing


@rule
def _condemned(s: Audited, spoilt: int) -> int:
    nominee, sharing = _top_tally(s, spoilt)
    votes = count_bits(s.ayes[nominee] + 0) - (1 if nominee == spoilt else 0)
    return nominee if sharing == 1 and 2 * votes >= s.electors[nominee] else NONE


@rule
def note_winners(s: Audited, team: int) -> None:
    """The winning team, and any Politician whose vote threw the last day."""
    winners = s.winners = s.evil if team == g.EVIL else ~s.evil
    nominee, sharing = _top_tally(s, NONE + 0)
    result = _condemned(s, NONE + 0)
    if not s.closed or (result == NONE and sharing < 2) or _condemned(s, nominee) == result:
        return
    losing_votes = s.ayes[nominee] & ~winners
    for use in range(g.USES):
        seat = s.owner[use] + 0
        if s.ability[use] == cast.POLITICIAN and has(losing_votes, seat):
            to_blame = s.accuser_of[nominee] == seat or losing_votes == 1 << seat
            if to_blame and (use >= g.LOT or not poison.is_impaired(s, seat)):
                s.winners |= 1 << seat
                s.fired[cast.POLITICIAN, 1 if use >= g.LOT else 0] += 1


@rule
def check_payout(s: Audited) -> None:
    for seat in range(s.players):
        require(s, s.reward[seat] == (1 if has(s.winners, seat) else -1), ledger.WRONG_PAY)
