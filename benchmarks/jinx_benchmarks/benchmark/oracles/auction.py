"""The auction's oracle is told the teams, the purses, the scores and the bids sealed so far.

It plays each of its bids out to the end many times, and takes the one that wins most. In those
games everyone else bids by one plain rule: it knows nobody's style.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import types

from jinx_envs.engine import Floats, rule
from jinx_envs.engine.jit.intrinsics import random_bits
from jinx_envs.engine.jit.program import Program, announcing
from jinx_envs.engine.policy import Decisions
from jinx_envs.engine.runtime.sampling import Indices
from jinx_envs.games.auction import Auction
from jinx_envs.games.auction.bids import NO_WINNER, settle_bids

_EFFORT = 2048  # days played out for one decision, at the least
_FEWEST_TRIES = 8
_UNSEALED = -1
_EVIL, _PURSE, _SCORE, _BID, _PAID = range(5)  # the rows of a position, with a column for each seat
_SEAT, _LOT, _DAYS_LEFT, _LUCK = range(4)


@rule
def _plain_bid(purse: int, lot: int, days_left: int, usual: float, alone: bool, luck: int) -> int:
    """Most of the purse about once a game, more often for a good lot, and else a pass."""
    most = min(purse, lot - 1) if alone else purse
    chance = 1.0 if days_left == 1 and not alone else 1.2 * lot / (usual * (days_left + alone))
    if most <= 0 or (luck & 0xFFFF) >= chance * 0x10000:
        return 0
    below = (luck >> 16 & 0xFFFF) / 0x10000
    return most - int(0.8 * below * below * most)


@rule
def _outcome(at: Any, seat: int, alone: bool) -> float:
    """The seat's share of the win."""
    score, lead, best = at[_SCORE], 0, 0
    for other in range(len(score)):
        lead += score[other] if at[_EVIL, other] == at[_EVIL, seat] else -score[other]
        best += score[other] == score[seat]
        if alone and score[other] > score[seat]:
            return 0.0
    return 1 / best if alone else (min(max(lead, -1), 1) + 1) / 2


@rule
def _play_out(
    at: Any, facts: Any, values: Any, usual: float, alone: bool, key: int, tally: Any
) -> float:
    players, lot = at.shape[1], facts[_LOT]
    for left in range(facts[_DAYS_LEFT], 0, -1):
        for seat in range(players):
            if at[_BID, seat] == _UNSEALED:
                luck = random_bits(key, 32 * left + seat)
                at[_BID, seat] = _plain_bid(at[_PURSE, seat], lot, left, usual, alone, luck)
        winner = settle_bids(players, at[_BID], at[_EVIL], at[_PAID], tally)
        if winner != NO_WINNER:
            at[_SCORE, winner] += lot
        for seat in range(players):
            at[_PURSE, seat] -= at[_PAID, seat]
            at[_SCORE, seat] -= at[_PAID, seat] if alone else 0
            at[_BID, seat] = _UNSEALED
        lot = values[random_bits(key, 32 * left + 31) % len(values)]
    return _outcome(at, facts[_SEAT], alone)


@rule
def _search(
    positions: Any, facts: Any, values: Any, usual: float, alone: bool, at: Any, tally: Any,
    out: Any,
) -> None:  # fmt: skip
    for i in range(len(positions)):
        start, seat = positions[i], facts[i, _SEAT]
        bids = start[_PURSE, seat] + 1
        tries = max(_EFFORT // (bids * facts[i, _DAYS_LEFT]), _FEWEST_TRIES) if bids > 1 else 0
        best, most = 0, -1.0
        for bid in range(bids):
            wins = 0.0
            for attempt in range(tries):  # every bid meets the same luck
                for row in range(_PAID):
                    for other in range(at.shape[1]):
                        at[row, other] = start[row, other]
                at[_BID, seat] = bid
                key = random_bits(facts[i, _LUCK], attempt)
                wins += _play_out(at, facts[i], values, usual, alone, key, tally)
            if wins > most:
                best, most = bid, wins
        out[i, 1 + best] = 1


@cache
def _compiled() -> Callable[..., None]:
    i64 = types.int64
    given = (i64[:, :, ::1], i64[:, ::1], i64[::1], types.float64, types.boolean)
    signature = (*given, i64[:, ::1], i64[::1], types.float32[:, ::1])
    program = Program("auction_oracle", {"search": _search})
    with announcing("the oracle of auction"):
        return program.compile({"search": signature})["search"]


class AuctionOracle:
    def __init__(self, game: Auction) -> None:
        self.game = game

    def initial_state(self, seeds: Indices) -> Indices:
        return seeds.copy()

    def step(self, state: Indices, decisions: Decisions, truth: Floats) -> tuple[Floats, Indices]:
        game, o = self.game, self.game.options
        true, seen = game.state_layout.split(truth), game.layout.split(decisions.observation)

        def everyone(field: str, unit: int) -> Indices:
            shares = np.hstack([true[f"{agent}.{field}"] for agent in game.agents])
            return np.rint(shares * np.float64(unit)).astype(np.int64)

        alone, purses = o.payoff == "individual", everyone("gold", o.gold)
        scores = everyone("won", o.top_value * o.days) + alone * purses
        bids = np.where(everyone("sealed", 1), everyone("bid", o.gold), _UNSEALED)
        positions = np.stack([true["evil"].astype(np.int64), purses, scores, bids], axis=1)
        # Only the seat's own view holds both its team and its rank in that team.
        views = truth[:, -o.players * game.layout.size :].reshape(len(truth), o.players, -1)
        seat = (views == decisions.observation[:, None]).all(axis=2).argmax(axis=1)
        left = o.days - np.rint(seen["day"][:, 0] * o.days).astype(np.int64)
        lot = np.rint(seen["lot"][:, 0] * o.top_value).astype(np.int64)
        facts = np.column_stack([seat, lot, left, (state << 8) + left])
        values, out = np.array(o.values, np.int64), np.zeros((len(truth), game.actions), np.float32)
        scratch = np.zeros((_PAID + 1, o.players), np.int64), np.zeros(o.gold + 1, np.int64)
        _compiled()(positions, facts, values, max(values.mean(), 1e-9), alone, *scratch, out)
        return out, state


make = AuctionOracle
