"""What each of a few actions is worth, over the same worlds and the same luck."""

import numpy as np
from numpy.typing import NDArray

from jinx_agents.networks.policies import AdvisedPolicy
from jinx_agents.search.clocktower.company import company
from jinx_agents.strangers.clocktower.policy import Strangers
from jinx_envs.engine.policy import Decisions
from jinx_envs.engine.runtime.batch import game_seeds
from jinx_envs.engine.runtime.sampling import Indices
from jinx_envs.engine.worlds.result import Worlds
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.view.observation import UNIT


def appraise(
    worlds: Worlds,
    actions: Indices,
    count: int,
    seed: int,
    strangers: Strangers,
    memory: NDArray[np.int64],
    network: AdvisedPolicy | None,
) -> NDArray[np.float64]:
    """The seat's return in `count` rollouts of each action: (actions, count).

    Strangers play every seat. With a network they stop at the next morning's talk, and its value
    stands for the rest, which is quicker and much steadier than playing to the end.
    """
    view, me, at = worlds.question.view, worlds.seat, worlds.game.layout.slices
    rows, seeds = worlds.draw(count, seed), game_seeds(seed, count, first=1)
    batch, step = worlds.batch(np.tile(rows, len(actions)), np.tile(seeds, len(actions)))
    states = np.tile(company(strangers, view, memory, seeds), (len(actions), 1, 1))
    first, last = np.repeat(actions, count), np.full(states.shape[:2], -1)
    morning = view.fields["day"][0] + UNIT * (not view.fields["phase"][events.NIGHT])
    talking = at["prompt"].start + events.TO_TALK - 1
    returns, stopped = np.zeros(batch.games), np.zeros(batch.games, bool)
    games, seats, seen, masks = (
        np.arange(batch.games),
        step.seat,
        step.observation,
        step.action_mask,
    )
    while len(games):
        opening = (seats == me) & (last[games, me] < 0)
        weights, after = strangers.step(
            states[games, seats], Decisions(seen, masks, last[games, seats])
        )
        played = np.where(opening, first[games], batch.sampler.weighted(weights, masks, games))
        states[games[~opening], seats[~opening]] = after[~opening]  # `memory` is past this decision
        last[games, seats] = played
        step = batch.step_games(games, played)
        returns[games] += step.rewards[:, me]
        if network:
            dawned = (step.observation[:, at["day"].start] >= morning) & ~step.ended
            stopped[games] = dawned & (step.seat == me) & (step.observation[:, talking] > 0)
        going = ~(step.ended | stopped[games])
        games, seats, seen, masks = games[going], step.seat, step.observation, step.action_mask
        if not going.all():
            seats, seen, masks = seats[going], seen[going], masks[going]
    if network and stopped.any():
        facing = Decisions(
            batch.observe(me)[stopped], batch.action_masks(me)[stopped], last[stopped, me]
        )
        truths = network.adviser.truths(batch.hidden_state()[stopped], np.full(stopped.sum(), me))
        returns[stopped] += network.values(states[stopped, me], facing, truths)
    return returns.reshape(len(actions), count)
