"""Replays of one seat's history, from keys: the Python side of the kernels."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jinx_envs.engine.events import Event
from jinx_envs.engine.game import Game
from jinx_envs.engine.runtime.packing import packed_size
from jinx_envs.engine.runtime.settings import beat_limit
from jinx_envs.engine.state import MAX_SEATS, configure, new_states, record_type, slots
from jinx_envs.engine.view import View
from jinx_envs.engine.worlds.guide import Briefing, Wholes
from jinx_envs.engine.worlds.kernels import kernel_for
from jinx_envs.engine.worlds.trail import FACTS, MAX_EVENTS, SPECTATOR, Reals

_NO_EVENT = [-1] + [0] * 6  # follows the last


class Replayed(NamedTuple):
    """A row for each world. Those that do not fit have a weight of 0."""

    log_weight: Reals
    log_mean: Reals  # over all its tries
    facts: NDArray[np.int16]


def numbered(game: Game[Any], events: Sequence[Event]) -> list[list[int]]:
    """Events as the rules told them: a kind, and six values."""
    if len(events) > MAX_EVENTS:
        raise ValueError(f"a history may hold at most {MAX_EVENTS:,} events, not {len(events):,}")
    kinds = {description.split()[0]: kind for kind, description in game.events.items()}
    rows = []
    for event in events:
        if event.kind not in kinds:
            raise ValueError(
                f"this is not a view of {game.name}, which has no {event.kind!r} event"
            )
        rows.append([kinds[event.kind], *event.values.values(), 0, 0, 0, 0, 0, 0][:7])
    return rows


class Replayer:
    """One working state, briefed on one history. Without a view, a spectator's."""

    def __init__(
        self,
        game: Game[Any],
        view: View | None,
        briefing: Briefing,
        compiled: bool,
        max_cycles: int | None = None,
    ) -> None:
        self.game, self.briefing, self.compiled = game, briefing, compiled
        self.segments, state_type = len(briefing.cuts), game.guide.state_type
        history = numbered(game, game.guide.told(view)) if view else []
        widths = np.zeros(max(game.events) + 1, np.int64)
        widths[list(game.events)] = [len(each.split()) - 1 for each in game.events.values()]
        brief = {
            "seat": view.seat if view else SPECTATOR,
            "length": len(history),
            "over": bool(view and view.over),
            "hasty": game.guide.hasty,
            "segments": self.segments,
            "cuts": briefing.cuts,
            "widths": widths,
            "history": np.array([*history, _NO_EVENT]),
        }
        self.states = new_states(state_type, 0, 1, compiled)
        # A preset of no kind has the rules state the odds of their draws.
        own = {"logging": 1, "preset_count": 1, "presets": np.array([[-1, 0]]), "brief": brief}
        configure(self.states, {**game.settings(), **own, "max_beats": beat_limit(max_cycles)})
        self.configure(briefing.settings)
        self.raw: Any = self.states.view(np.uint8) if compiled else None
        self._width = packed_size(record_type(state_type, 0))
        sight = np.concatenate([view.observation, view.action_mask]) if view else np.zeros(0)
        scratch = np.zeros(game.layout.size, np.float32), np.zeros(game.actions, np.int8)
        self.sight = (sight.astype(np.float32), *scratch)
        self._bank, self._replay = self.new_bank(1), kernel_for(game, "replay", compiled)

    def configure(self, settings: Mapping[str, Any]) -> None:
        configure(self.states, settings)

    def new_bank(self, count: int) -> Any:
        """Room to keep that many replays halfway."""
        if self.compiled:
            return np.zeros((count, self._width), np.uint8)
        return np.empty((count, 1), object)

    def replay(
        self, deals: Wholes, keys: Wholes, first: int, stop: int, tries: int = 0, seed: int = 0
    ) -> Replayed:
        """As `kernels.replay`, which changes `keys` if there are `tries`."""
        logs, facts = np.zeros((len(keys), 2)), np.zeros((len(keys), FACTS), np.int16)
        given = (self.states, self.raw, self._bank, *self.sight, deals, keys)
        self._replay(*given, first, stop, tries, seed, logs, facts)
        logs[logs < -1e299] = -np.inf
        return Replayed(logs[:, 0], logs[:, 1], facts)

    def enter(self, deal: Wholes, keys: Wholes, script: Sequence[int] | Wholes) -> Replayed:
        """Leave the working state in one world, observations and all. `script` is its play."""
        brief = self.states[0].brief
        brief.script[: len(script)], brief.scripted, brief.hasty = script, len(script), 0
        found = self.replay(deal[None].copy(), keys[None].copy(), 0, self.segments)
        brief.scripted, brief.hasty = 0, self.game.guide.hasty
        return found

    def state_of_play(self, size: int) -> Any:
        """A copy of the working state, as `Batch.resume` takes it. `size` is in bytes."""
        if self.compiled:
            return self.raw[:size].copy()
        playing = (slot.name for slot in slots(self.game.state_type) if not slot.lasting)
        return deepcopy({name: getattr(self.states[0], name) for name in playing})

    def tape(self, deal: Wholes, keys: Wholes, script: Wholes) -> list[tuple[int, int]]:
        """A world's choices in order: (seat, action), or (`MAX_SEATS` + kind of chance, answer)."""
        state = self.states[0]
        state.brief.recording = 1
        self.enter(deal, keys, script)
        state.brief.recording = 0
        if state.trail.taped == MAX_EVENTS:
            raise ValueError(f"a world's table may hold fewer than {MAX_EVENTS:,} choices")
        return [
            (stream, answer) for stream, answer in state.brief.tape[: state.trail.taped].tolist()
        ]


def no_deals(count: int) -> Wholes:
    return np.zeros((count, MAX_SEATS), np.int64)
