"""The choices that set-up abilities make, drawn from a deal's own keys.

So a deal fixes the cast that it ends in, and `arranged` can know that cast without a replay.
"""

from jinx_envs.engine import Ints, lowest_bit, rule
from jinx_envs.engine.jit.intrinsics import random_bits
from jinx_envs.games.clocktower.model.catalogue import BELIEVES
from jinx_envs.games.clocktower.model.plan import bit_of
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.storyteller import choices, kinds

# Each seat's number in a deal holds its character, then the one that it drew from the bag, and
# then a key. The last two are there only if the script has a set-up ability.
CHARACTER, DRAWN, KEY = 255, 8, 16
SURE = 0.98
"""How often a seat is given the false token that it seems to have."""


@rule
def _spot(key: int, number: int) -> float:
    return (random_bits(key, -number) >> 10) / 2.0**53


@rule
def _luckiest(key: int, members: int) -> int:
    """A uniform member, which stays the same while others come and go."""
    best, most = 0, -1
    while members:
        luck = random_bits(key, lowest_bit(members))
        if luck > most:
            best, most = lowest_bit(members), luck
        members &= members - 1
    return best


@rule
def _likely_tokens(s: State, tokens: Ints) -> int:
    """For the seat whose set-up is choosing what it is shown."""
    found = 0
    for seat in range(s.players):
        own = s.character[seat] + 0
        found |= tokens[seat] if BELIEVES[own] and bit_of(s.plan, own) & s.plan.arranging else 0
    return found


@rule
def choose(
    s: State, deal: Ints, number: int, tokens: Ints, leeway: float,
    kind: int, legal: int, usual: int, rare: int, one_in: int,
) -> tuple[int, float]:  # fmt: skip
    """As `choose_leaning`, for the set-up's choice of this number. Also the weight that it adds."""
    key = random_bits(deal[number % s.players] >> KEY, number)
    usual, rare = choices.prefer(legal & usual, legal), choices.prefer(legal & rare, legal)
    seldom = 1 / one_in if one_in else 0.0
    liked = _likely_tokens(s, tokens) if kind == kinds.FALSE_TOKEN else 0
    liked &= legal if leeway else usual
    trust = SURE if liked else 0.0
    members = legal if _spot(key, 1) < leeway else rare if _spot(key, 2) < seldom else usual
    answer = _luckiest(key, liked if _spot(key, 3) < trust else members)
    chance = (1 - seldom) * choices.share(usual, answer) + seldom * choices.share(rare, answer)
    chance = (1 - leeway) * chance + leeway * choices.share(legal, answer)
    return answer, chance / ((1 - trust) * chance + trust * choices.share(liked, answer))
