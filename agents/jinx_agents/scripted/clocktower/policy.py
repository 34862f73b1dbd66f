"""Sends each decision to the rule for its prompt, in compiled code."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import from_dtype, types

from jinx_agents.base import WeighingPolicy
from jinx_agents.scripted.clocktower import day, declarations, lies, night, password, talk
from jinx_agents.scripted.clocktower.mind import MIND, Mind, blank_mind, hot, read
from jinx_agents.scripted.clocktower.worlds import weigh_worlds
from jinx_envs.engine import Floats, Mask, rule
from jinx_envs.engine.jit.program import Program, announcing
from jinx_envs.games.clocktower import Clocktower, topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.view import observation as o


@rule
def _decide(m: Mind, seen: Floats, mask: Mask, out: Floats) -> None:
    prompt = hot(seen, m.at[o.PROMPT], m.at[o.PROMPT + 1] - m.at[o.PROMPT]) + 1
    if prompt == events.NO_PROMPT:
        return
    read(m, seen)
    subject = hot(seen, m.at[o.SUBJECT], m.at[o.SUBJECT + 1] - m.at[o.SUBJECT])
    if prompt == events.TO_TALK:
        talk.speak(m, seen, out)
    elif prompt == events.TO_WHISPER:
        talk.whisper(m, seen, out)
    elif prompt == events.TO_BID:
        day.bid(m, seen, out)
    elif prompt == events.TO_FLOOR:
        day.take_floor(m, seen, mask, out)
    elif prompt == events.TO_VOTE:
        day.vote(m, seen, out)
    elif subject == NONE:
        return
    elif m.declaration[m.report[subject]] != NONE:
        if declarations.NEEDS_BELIEFS[m.report[subject]]:
            weigh_worlds(m, seen)
        declarations.go_on(m, seen, prompt, m.report[subject], out)
    elif m.report[subject] == topics.MEZEPHELES:
        password.echo(m, seen, prompt, out)
    elif m.evil and not seen[m.at[o.PHASE] + events.NIGHT]:
        lies.go_on_lying(m, seen, prompt, m.report[subject], out)
    else:
        weigh_worlds(m, seen)
        night.pick(m, seen, m.report[subject], out)


@rule
def _decide_rows(minds: Any, observations: Floats, masks: Mask, out: Floats) -> None:
    for row in range(len(observations)):
        _decide(minds[0], observations[row], masks[row], out[row])


@rule
def _suspect_rows(minds: Any, observations: Floats, evil: Floats, demon: Floats) -> None:
    m = minds[0]
    for row in range(len(observations)):
        read(m, observations[row])
        weigh_worlds(m, observations[row])
        for seat in range(m.players):
            evil[row, seat], demon[row, seat] = m.p_evil[seat], m.p_demon[seat]


@cache
def _compiled() -> dict[str, Callable[..., Any]]:
    rows = types.float32[:, ::1]
    seen = from_dtype(MIND)[::1], rows
    signatures = {"decide": (*seen, types.int8[:, ::1], rows), "suspect": (*seen, rows, rows)}
    entries: dict[str, Any] = {"decide": _decide_rows, "suspect": _suspect_rows}
    program = Program("clocktower agent", entries, salt=MIND.descr, inline=False)
    with announcing("the scripted clocktower agent"):
        return program.compile(signatures)


def check_range(game: Clocktower, observation: Floats) -> None:
    """Compiled code uses an observation's numbers as indices, and checks no bounds."""
    highest = game.layout.high.max()
    if not 0 <= observation.min(initial=0) <= observation.max(initial=0) <= highest:
        raise ValueError(
            f"a clocktower observation holds numbers from 0 to {highest:g}; "
            "give this policy the env's own, unscaled"
        )


class Scripted(WeighingPolicy[Clocktower]):
    def __init__(self, game: Clocktower) -> None:
        super().__init__(game)
        self._blank = blank_mind(game)

    def weigh(self, observation: Floats, mask: Mask) -> Floats:
        check_range(self.game, observation)
        weights = np.zeros(mask.shape, np.float32)
        _compiled()["decide"](self._blank.copy(), observation, mask, weights)
        return weights

    def suspect(self, observation: Any, action_mask: Any) -> dict[str, Floats]:
        """The chances by which it plays as good. As evil, they are those of the seat it acts."""
        observation, _ = self.checked(observation, action_mask)
        check_range(self.game, observation)
        rows = observation.reshape(-1, observation.shape[-1])
        evil, demon = np.zeros((2, len(rows), self.game.players), np.float32)
        _compiled()["suspect"](self._blank.copy(), rows, evil, demon)
        shape = *observation.shape[:-1], self.game.players
        return {"evil": evil.reshape(shape), "demon": demon.reshape(shape)}
