"""Clocktower's oracle: a stranger that is shown the Grimoire before every decision.

It passes for a character that no other seat has and that has much to report. As good it makes up
clues that point at the real evil team. As evil it frames good seats, and strikes the real threats.
"""

import numpy as np
from numpy.typing import NDArray

from jinx_agents.strangers.clocktower.policy import Strangers, memories
from jinx_agents.strangers.styles import Styles
from jinx_envs.engine import Floats
from jinx_envs.engine.policy import Decisions
from jinx_envs.games.clocktower import Clocktower, cast

STYLE: Styles = {
    "oracle": {
        **dict.fromkeys(("reserve", "bluffing", "reticence", "whispering", "vouching"), 0),
        **dict.fromkeys(("promising", "whim", "bussing", "thrift", "trigger", "starpass"), 0),
        **dict.fromkeys(("chatter", "initiative", "framing", "faith"), 1),
        "leniency": 0.5,
        "ghost": 15,
    }
}
PERSONAS = (cast.FORTUNE_TELLER, cast.EMPATH, cast.INVESTIGATOR, cast.DREAMER, cast.NOBLE)
"""In order of preference."""
KEPT = (*PERSONAS, cast.SLAYER)  # characters that are worth more as themselves


class Oracle:
    def __init__(self, game: Clocktower) -> None:
        self.game, self._player = game, Strangers(game, STYLE)
        self._script = np.array(cast.members_of(game.script))

    def initial_state(self, seeds: NDArray[np.int64]) -> NDArray[np.int64]:
        return self._player.initial_state(seeds)

    def step(
        self, state: NDArray[np.int64], decisions: Decisions, truth: Floats
    ) -> tuple[Floats, NDArray[np.int64]]:
        players, rows = self.game.players, len(state)
        # The truth ends with every seat's observation, which shows whose decision this is.
        views = truth[:, -players * self.game.layout.size :].reshape(rows, players, -1)
        seat = (views == decisions.observation[:, None]).all(axis=2).argmax(axis=1)
        around = np.arange(rows)[:, None], (seat[:, None] + np.arange(players)) % players
        grimoire = self.game.state_layout.split(truth)
        characters = self._script[grimoire["characters"].argmax(axis=2)][around]
        evil = grimoire["truth"][..., 0][around] > 0

        memory = memories(state)
        memory["known"][:, :players] = characters
        memory["known_evil"] = evil @ (1 << np.arange(players))
        undecided = memory["persona"] == cast.NONE
        for persona in (each for each in PERSONAS if each in self._script):
            own = characters[:, 0] == persona
            takes = undecided & (own | (characters != persona).all(axis=1))
            takes &= own | ~np.isin(characters[:, 0], KEPT)
            memory["persona"][takes], memory["undercover"][takes] = persona, 1
            undecided &= ~takes
        return self._player.step(state, decisions)


make = Oracle
