"""Draws each seat's style, and sends each decision to the rule for its prompt."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import from_dtype, types
from numpy.typing import NDArray

from jinx_agents.scripted.clocktower import declarations, madness, password
from jinx_agents.scripted.clocktower.mind import MIND, Mind, blank_mind, hot, read, seats_in, whole
from jinx_agents.scripted.clocktower.policy import check_range
from jinx_agents.strangers.clocktower import bidding, listening, night, stories, talk, voting
from jinx_agents.strangers.clocktower.beliefs import believe
from jinx_agents.strangers.clocktower.memory import MEMORY, UNSET, Memory
from jinx_agents.strangers.clocktower.styles import PRACTICE, TRAITS
from jinx_agents.strangers.styles import Styles, draw_traits, ranges
from jinx_envs.engine import Floats, Ints, Mask, rule
from jinx_envs.engine.jit.program import Program, announcing
from jinx_envs.engine.policy import Decisions
from jinx_envs.games.clocktower import Clocktower, cast, topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.view import observation as o


@rule
def _is(m: Mind, action: int, verb: int) -> bool:
    return bool(m.first[verb] <= action < m.first[verb + 1])


@rule
def _remember(m: Mind, me: Memory, action: int) -> None:
    """Note what it really did last, which its caller may have chosen for it."""
    if _is(m, action, events.REPORT) or _is(m, action, events.SHARE):
        me.told |= me.telling
    if _is(m, action, events.REPORT) or _is(m, action, events.ASK):
        me.reporting = 1 if _is(m, action, events.REPORT) else 0
    if _is(m, action, events.SHOOT):
        me.shot_on = m.day
        me.missed |= 0 if m.evil else 1 << action - m.first[events.SHOOT] & m.alive


@rule
def _settle_persona(m: Mind, me: Memory, seen: Floats, scratch: Floats) -> None:
    """An evil seat may think again about its persona until somebody has heard it."""
    told = m.claim[0] != NONE and m.claim[0] != me.bluff
    if not stories.is_faking(m, me):
        me.persona = m.character
    elif madness.hides(m) and not cast.is_a(me.persona, cast.ANY_TOWNSFOLK):
        me.persona = stories.draw_cover(m, me, seen, scratch, NONE)
        me.persona = m.character if me.persona == NONE else me.persona
    elif me.persona == NONE or not (me.undercover or me.confided or told):
        me.persona = stories.draw_cover(m, me, seen, scratch, me.bluff)
        me.persona = m.character if me.persona == NONE else me.persona


@rule
def decide(m: Mind, me: Memory, seen: Floats, mask: Mask, last: int, out: Floats) -> None:
    prompt = hot(seen, m.at[o.PROMPT], m.at[o.PROMPT + 1] - m.at[o.PROMPT]) + 1
    if prompt == events.NO_PROMPT:
        return
    read(m, seen)
    # Luck follows the occasion, so that one changed move does not redraw the rest of the game.
    occasion = (m.day * 16 + whole(seen, m.at[o.ROUND])) * 16 + prompt
    me.draws = (occasion << 16 | seats_in(m, seen, o.NOMINEES)) << 12
    _remember(m, me, last)
    listening.notice(m, me, seen)
    if prompt == events.TO_TALK or me.persona == NONE:
        _settle_persona(m, me, seen, out)
    subject = hot(seen, m.at[o.SUBJECT], m.at[o.SUBJECT + 1] - m.at[o.SUBJECT])
    by_night = seen[m.at[o.PHASE] + events.NIGHT] != 0
    if prompt == events.TO_TALK:
        talk.speak(m, me, seen, mask, out)
    elif prompt == events.TO_WHISPER:
        talk.whisper(m, me, seen, out)
    elif prompt == events.TO_FLOOR:
        voting.take_floor(m, me, seen, mask, out)
    elif prompt == events.TO_VOTE:
        voting.vote(m, me, seen, out)
    elif prompt == events.TO_BID:
        believe(m, me, seen)
        bidding.bid(m, me, seen, out)
    elif subject != NONE and m.declaration[m.report[subject]] != NONE:
        if declarations.NEEDS_BELIEFS[m.report[subject]]:
            believe(m, me, seen)
        declarations.go_on(m, seen, prompt, m.report[subject], out)
    elif subject != NONE and m.report[subject] == topics.MEZEPHELES:
        password.echo(m, seen, prompt, out)
    elif me.reporting and not by_night:
        talk.go_on_reporting(m, me, seen, prompt, out)
    elif subject != NONE:
        believe(m, me, seen)
        night.pick(m, me, seen, m.report[subject], out)


@rule
def _decide_rows(
    minds: Any, memories: Any, observations: Floats, masks: Mask, last: Ints, out: Floats
) -> None:
    for row in range(len(observations)):
        weights, mask, total, legal = out[row], masks[row], 0.0, 0
        decide(minds[0], memories[row], observations[row], mask, last[row], weights)
        for action in range(len(mask)):
            weights[action] *= mask[action]
            total += weights[action]
            legal += mask[action]
        for action in range(len(mask)):
            weights[action] = weights[action] / total if total else mask[action] / max(legal, 1)


@cache
def _compiled() -> Callable[..., Any]:
    rows, records = types.float32[:, ::1], (from_dtype(MIND)[::1], from_dtype(MEMORY)[::1])
    signature = (*records, rows, types.int8[:, ::1], types.int64[::1], rows)
    salt = str((MIND.descr, MEMORY.descr))
    program = Program("clocktower stranger", {"decide": _decide_rows}, salt=salt, inline=False)
    with announcing("the clocktower strangers"):
        return program.compile({"decide": signature})["decide"]


def memories(state: NDArray[np.int64]) -> NDArray[np.void]:
    """The rows of a state as `Memory` records, which share its storage."""
    return state.view(MEMORY).reshape(len(state))


class Strangers:
    """A stateful policy. Each seat of each game draws one of `styles`, and traits within it."""

    def __init__(self, game: Clocktower, styles: Styles | None = None) -> None:
        self.game, self.styles = game, PRACTICE if styles is None else styles
        self._ranges, self._blank = ranges(TRAITS, self.styles), blank_mind(game)

    def initial_state(self, seeds: NDArray[np.int64]) -> NDArray[np.int64]:
        # Plain rows, since NumPy copies them much faster than it does records.
        state = np.zeros((len(seeds), MEMORY.itemsize // 8), np.int64)
        fields = memories(state)
        fields["seed"] = seeds
        for name, values in zip(TRAITS, draw_traits(self._ranges, seeds).T, strict=True):
            fields[name] = values
        for name in UNSET:
            fields[name] = NONE
        return state

    def checked(self, state: NDArray[np.int64], decisions: Decisions) -> tuple[Any, ...]:
        """The state, observations, masks and last actions, fit for compiled code."""
        given = (state, decisions.observation, decisions.action_mask, decisions.last_action)
        kinds = (np.int64, np.float32, np.int8, np.int64)
        state, observation, mask, last = map(np.ascontiguousarray, given, kinds)
        widths = ((MEMORY.itemsize // 8,), (self.game.layout.size,), (self.game.actions,), ())
        shapes = [each.shape for each in (state, observation, mask, last)]
        if shapes != [(len(state), *width) for width in widths]:
            raise ValueError(
                f"these clocktower strangers take their own state, observations of {widths[1][0]} "
                f"numbers, masks of {widths[2][0]} and a last action, not the shapes {shapes}; "
                "load them with the env's options"
            )
        check_range(self.game, observation)
        return state, observation, mask, last

    def step(
        self, state: NDArray[np.int64], decisions: Decisions
    ) -> tuple[Floats, NDArray[np.int64]]:
        state, observation, mask, last = self.checked(state, decisions)
        out = np.zeros(mask.shape, np.float32)
        _compiled()(self._blank.copy(), memories(state), observation, mask, last, out)
        return np.maximum(out, 0, out=out), state  # a belief can round to just over 1
