"""Strangers who take over a game in the middle, for rollouts.

One that remembered nothing would tell its clues again, and forge them differently. So each is given
what the searching seat has heard it say, and what that seat has noticed of the town.
"""

import numpy as np
from numpy.typing import NDArray

from jinx_agents.strangers.clocktower.policy import Strangers, memories
from jinx_agents.strangers.clocktower.stories import clue_bit
from jinx_envs.engine import View
from jinx_envs.engine.runtime.sampling import Indices
from jinx_envs.engine.runtime.stateful import seat_seeds
from jinx_envs.games.clocktower import topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.model import speech


def _said_aloud(view: View) -> tuple[list[int], list[int]]:
    """Each seat's latest claim, and the clues that it has told."""
    claims, told = [NONE] * len(view.names), [0] * len(view.names)
    for event in view.events:
        if event.kind != "said":
            continue
        seat, topic = event["seat"], event["topic"]
        if topic == speech.CLAIM:
            claims[seat] = event["a"]
        elif topics.SOURCE[topic] != NONE:
            told[seat] |= clue_bit(event["date"], int(topics.SOURCE[topic] != claims[seat]))
    return claims, told


def company(
    strangers: Strangers, view: View, memory: NDArray[np.int64], seeds: Indices
) -> NDArray[np.int64]:
    """A state for each seat of each rollout. The searching seat keeps its own `memory`."""
    n, me, own = len(view.names), view.seat or 0, memories(memory)[0]
    luck = seat_seeds(np.repeat(seeds, n), np.tile(np.arange(n), len(seeds)))
    states = strangers.initial_state(luck)
    fields = memories(states).reshape(len(seeds), n)
    fields["persona"], fields["told"] = _said_aloud(view)
    fields["lots"] = own["lots"]
    from_mine = (np.arange(n)[:, None] + np.arange(n) - me) % n
    for name in ("claim", "retractions", "slips"):
        fields[name][:, :, :n] = own[name][from_mine]
    fields[:, me] = own
    fields["seed"] = luck.reshape(len(seeds), n)
    return states.reshape(len(seeds), n, -1)
