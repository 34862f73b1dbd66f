"""Scripted self-play, noting which team wins each game and how each auction goes."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jinx_agents.scripted.clocktower import Scripted
from jinx_envs import Batch
from jinx_envs.engine.runtime.batch import Step
from jinx_envs.engine.runtime.policy import choose_many
from jinx_envs.engine.runtime.sampling import Indices
from jinx_envs.games.auction.bids import NO_WINNER, settle_bids
from jinx_envs.games.clocktower import Clocktower, cast
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.terms import GOLD
from jinx_envs.games.clocktower.view.observation import UNIT


class Sale(NamedTuple):
    """One auction. With no buyer the price is 0 and the team is None."""

    lot: str
    price: int
    team: str | None


class Trial(NamedTuple):
    good_won: NDArray[np.float64]
    """For each game 1 or 0, or a half if it was truncated."""
    sales: list[Sale]


def _good_won(game: Clocktower, step: Step) -> NDArray[np.float64]:
    """Seats change teams, and a Politician can win alone, so go by most seats' last team."""
    views = (game.layout.split(step.observe_ended(seat)) for seat in range(game.players))
    evil = np.hstack([view["evil"] for view in views]) > 0
    won = ((step.rewards[step.ended] > 0) != evil).mean(axis=1) > 0.5
    return np.where(step.truncated[step.ended], 0.5, won)


def _sale(lot: int, bids: list[tuple[int, int]]) -> Sale:
    amounts, evil = np.array(bids).T
    winner = settle_bids(len(bids), amounts, evil, np.zeros_like(evil), np.zeros(GOLD + 1, int))
    name = cast.CHARACTERS[lot].name
    if winner == NO_WINNER:
        return Sale(name, 0, None)
    return Sale(name, int(amounts[winner]), "evil" if evil[winner] else "good")


def self_play(game: Clocktower, seeds: Indices) -> Trial:
    """One game for each seed. Each result depends on its own seed alone."""
    batch, policy, lots = Batch(game, len(seeds)), Scripted(game), cast.members_of(game.lots)
    step, games, good_won = batch.reset(seeds=seeds), np.arange(len(seeds)), np.zeros(len(seeds))
    observations, masks = step.observation, step.action_mask
    auctions: dict[Any, list[tuple[int, int]]] = defaultdict(list)  # by game, day and lot
    while len(games):
        actions = choose_many(policy, batch, games, observations, masks)
        seen = game.layout.split(observations)
        for row in np.flatnonzero(seen["prompt"][:, events.TO_BID - 1]):
            key = games[row], round(seen["day"][row, 0] / UNIT), lots[seen["lot"][row].argmax()]
            amount = actions[row] - game.first_actions[events.BID]
            auctions[key].append((amount, int(seen["evil"][row, 0])))
        step = batch.step_games(games, actions)
        observations, masks = step.observation, step.action_mask
        if step.ended.any():
            good_won[games[step.ended]] = _good_won(game, step)
            going = ~step.ended
            games, observations, masks = games[going], observations[going], masks[going]
    return Trial(good_won, [_sale(key[-1], bids) for key, bids in sorted(auctions.items())])
