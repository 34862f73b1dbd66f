"""Asks the stranger, opens up its choice, and writes the notes."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import from_dtype, types
from numpy.typing import NDArray

from jinx_agents.advisers import Advice
from jinx_agents.advisers.clocktower import choices, notes
from jinx_agents.scripted.clocktower.mind import MIND, Mind, blank_mind, hot
from jinx_agents.strangers.clocktower.beliefs import believe
from jinx_agents.strangers.clocktower.memory import MEMORY, Memory
from jinx_agents.strangers.clocktower.policy import Strangers, decide, memories
from jinx_agents.strangers.styles import Styles
from jinx_envs.engine import Floats, Ints, Mask, rule
from jinx_envs.engine.game import Layout
from jinx_envs.engine.jit.program import Program, announcing
from jinx_envs.engine.policy import Decisions
from jinx_envs.engine.runtime.sampling import Indices
from jinx_envs.games.clocktower import Clocktower, cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.view import observation as o

PLAIN: Styles = {
    "plain": {
        **dict.fromkeys(("reserve", "bluffing", "reticence", "whispering", "promising"), 0),
        **dict.fromkeys(("chatter", "faith", "initiative", "zeal", "candour"), 1),
        "vouching": 0.15,
        "heed": 0.7,
        "conformity": 0.5,
        "wariness": 2,
        "leniency": 0.6,
        "caution": 0.6,
        "ghost": 4,
        "trigger": 0.35,
        "thrift": 0.1,
        "whim": 0,
        "framing": 0.7,
        "bussing": 0,
        "starpass": 0.3,
    }
}
"""It claims at once, and tells each clue as it gets it."""
_UNWEIGHED = -1


@rule
def _keep_cover(m: Mind, me: Memory, seen: Floats) -> None:
    """An evil seat's story follows the claim that it really made."""
    place = hot(seen, m.at[o.CLAIMS], m.characters)
    if place != NONE and seen[m.at[o.EVIL]] and not me.undercover:
        me.persona, me.undercover = m.script[place], 1
    elif not seen[m.at[o.EVIL]]:
        me.undercover = 0


@rule
def _advise_rows(
    minds: Any, states: Any, observations: Floats, masks: Mask, last: Ints, copied: Ints,
    always: bool, out: Floats, opened: Mask,
) -> None:  # fmt: skip
    m, actions = minds[0], masks.shape[1]
    for row in range(len(observations)):
        me, seen, written = states[row], observations[row], out[row]
        prompt = hot(seen, m.at[o.PROMPT], m.at[o.PROMPT + 1] - m.at[o.PROMPT]) + 1
        if not prompt:
            opened[row, 0] = 1
            continue
        weights, m.facts = written[len(written) - actions :], _UNWEIGHED
        _keep_cover(m, me, seen)
        decide(m, me, seen, masks[row], last[row], weights)
        if choices.widen(m, me, seen, masks[row], prompt, weights, opened[row]) == 1 and not always:
            weights[:] = 0
            continue
        if always or m.facts == _UNWEIGHED:
            believe(m, me, seen)
        for column in range(len(copied)):
            written[column] = seen[copied[column]]
        notes.write(m, me, seen, prompt, opened[row], written[len(copied) :])


@cache
def _compiled() -> Callable[..., Any]:
    rows, masks, ints = types.float32[:, ::1], types.int8[:, ::1], types.int64[::1]
    records = from_dtype(MIND)[::1], from_dtype(MEMORY)[::1]
    signature = *records, rows, masks, ints, ints, types.boolean, rows, masks
    salt = str((MIND.descr, MEMORY.descr))
    program = Program("clocktower adviser", {"advise": _advise_rows}, salt=salt, inline=False)
    with announcing("the clocktower adviser"):
        return program.compile({"advise": signature})["advise"]


class TownAdviser:
    focus = ("nominee", "block")

    def __init__(self, game: Clocktower) -> None:
        self.game, self.layout = game, Layout(notes.fields(game))
        self.stranger, self._blank = Strangers(game, PLAIN), blank_mind(game)
        columns = np.arange(game.layout.size)
        self._copied = np.concatenate([columns[game.layout.slices[name]] for name in notes.COPIED])
        self._demons = (cast.TYPE_OF[list(game.setup.script)] == cast.DEMON).astype(np.float32)

    def initial_state(self, seeds: Indices) -> NDArray[np.int64]:
        return self.stranger.initial_state(seeds)

    def step(
        self, state: NDArray[np.int64], decisions: Decisions, always: bool = False
    ) -> tuple[Advice, NDArray[np.int64]]:
        return self.informed(state, decisions, None, 0.0, always)

    def informed(
        self,
        state: NDArray[np.int64],
        decisions: Decisions,
        belief: Any,
        faith: float,
        always: bool,
    ) -> tuple[Advice, NDArray[np.int64]]:
        """`step`, where `faith` is the share of another `belief`: (suspicions, seats clockwise)."""
        state, *given = self.stranger.checked(state, decisions)
        rows = np.zeros((len(state), self.layout.size), np.float32)
        advice = Advice(rows, np.zeros((len(state), self.game.actions), np.int8))
        mind = self._blank.copy()
        if faith:
            mind["faith"], mind["given"][0, :, : self.game.players] = faith, belief
        _compiled()(mind, memories(state), *given, self._copied, always, *advice)
        return advice, state

    def truths(self, hidden: Floats, seats: Indices) -> Floats:
        fields, n = self.game.hidden_layout.split(hidden), self.game.players
        evil, alive = fields["truth"][..., 0], fields["truth"][..., 1]
        both = np.stack([evil, alive * (fields["characters"] @ self._demons)], axis=2)
        around = np.arange(len(seats))[:, None], (seats[:, None] + np.arange(n)) % n
        return both[around].reshape(len(seats), 2 * n)
