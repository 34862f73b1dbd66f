"""The auction's one rule, over plain arrays, for every game and referee that holds an auction."""

from jinx_envs.engine import Ints, rule

NO_WINNER = -1


@rule
def settle_bids(count: int, bid: Ints, evil: Ints, paid: Ints, tally: Ints) -> int:
    """Who of the first `count` bidders made the highest unmatched bid, or NO_WINNER.

    A bid of 0 is a pass. `evil` holds 0 or 1. `paid` is filled with each bid, or 0 where an evil
    bid was matched. `tally` is zeroed scratch, longer than the highest bid, and is left zeroed.
    """
    for i in range(count):
        tally[bid[i]] = min(tally[bid[i]] + 1, 2)  # capped, so that any integer type will do
    winner, best = NO_WINNER, 0
    for i in range(count):
        alone = 1 if tally[bid[i]] == 1 else 0
        paid[i] = bid[i] * (alone | (1 - evil[i]))
        standing = bid[i] * alone
        winner = i if standing > best else winner
        best = max(best, standing)
    for i in range(count):
        tally[bid[i]] = 0
    return winner
