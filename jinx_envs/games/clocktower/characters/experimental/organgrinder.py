from jinx_envs.engine import has, lowest_bit, rule
from jinx_envs.games.clocktower.mechanics import ballots, effects, jinxes, uses
from jinx_envs.games.clocktower.mechanics.grimoire import owner, present, works
from jinx_envs.games.clocktower.model import declare, on
from jinx_envs.games.clocktower.model.catalogue import GAINED_COPY, OWN_COPY
from jinx_envs.games.clocktower.model.effects import DRUNK, MARKED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import EXPERIMENTAL, GAINED, LOT, MINION, SeatSet, Use

ORGAN_GRINDER = declare.character(
    127,
    "Organ Grinder",
    MINION,
    EXPERIMENTAL,
    "While it has its ability, each vote is told only to its voter, and nobody hears a tally or "
    "who is on the block. Every night it may choose to be drunk until dusk.",
    lot=True,
    reminder="drunk by choice",
    as_lot="Today each vote is told only to its voter, and nobody hears a tally or who is on the "
    "block.",
)
DRINK = declare.topic(
    ORGAN_GRINDER,
    "answer",
    "did I choose to be drunk? {0}",
    picks=1,
    prompt="Yes leaves tomorrow's votes in the open.",
)
BUTLER = declare.jinx(
    ORGAN_GRINDER,
    "butler",
    "In a secret vote the Butler may say yes freely, but that counts only if its master says yes "
    "too.",
)
ALCHEMIST = declare.jinx(
    ORGAN_GRINDER,
    "alchemist",
    "An Alchemist has the Organ Grinder's ability only if one is in play. Unless one of the two "
    "chooses to be drunk, both are.",
)
declare.ruling(
    ORGAN_GRINDER,
    "A dead seat that spends its vote in secret is still asked each time, and can only say no, so "
    "nobody else learns of that. A vote in the open later that day shows the true block.",
    "As a lot it hides that day's votes, and has no choice to make.",
)


@rule
def is_a_players(s: State, use: Use) -> bool:
    return not has(s.proxied, use)


@declare.night(
    ORGAN_GRINDER, DRINK, first=38, other=24, copies=(OWN_COPY, GAINED_COPY), wakes=is_a_players
)
def act(s: State, use: Use, drunk: int) -> None:
    effects.place(s, use, MARKED, drunk << owner(s, use), effects.until_dusk(s, 0))


@rule
def _clashes(s: State, use: Use) -> bool:
    """Whether an Alchemist and an Organ Grinder both have the ability, and neither is drinking."""
    rest, pair = (
        s.users[ORGAN_GRINDER] & ~s.proxied & ~(s.hollow & ~s.suspended) & (1 << LOT) - 1,
        0,
    )
    while rest:
        each = lowest_bit(rest)
        rest &= rest - 1
        real = present(s, each) and not has(s.drunkards, owner(s, each))
        pair |= 1 << each if real and not effects.marked(s, each, MARKED) else 0
    shared = pair >> GAINED
    return (
        has(pair, use)
        and pair & uses.OWN_USES != 0
        and shared != 0
        and jinxes.granted(s, ALCHEMIST, GAINED + lowest_bit(shared))
    )


@on.change(ORGAN_GRINDER)
def on_change(s: State, use: Use) -> None:
    itself = 1 << owner(s, use)
    effects.sustain(s, use, DRUNK, itself if _clashes(s, use) else effects.marked(s, use, MARKED))


@on.hush(ORGAN_GRINDER)
def hides_the_vote(s: State, use: Use) -> bool:
    return works(s, use)


@on.tally(ORGAN_GRINDER)
def discount_butlers(s: State, use: Use, voters: SeatSet) -> SeatSet:
    for seat in range(s.players if s.hushed else 0):
        forward = has(voters & ~s.impaired, seat) and ballots.masters(s, seat) & ~s.votes != 0
        voters &= ~(1 << seat) if jinxes.applies(s, BUTLER, forward) else -1
    return voters
