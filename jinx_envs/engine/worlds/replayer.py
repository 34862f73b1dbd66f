"""Replays of one seat's history, from keys: the Python side of the kernels."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jinx_envs.engine.events import numbered
from jinx_envs.engine.game import Game
from jinx_envs.engine.runtime.packing import packed_size
from jinx_envs.engine.runtime.settings import beat_limit
from jinx_envs.engine.state import MAX_SEATS, configure, new_states, record_type, slots
from jinx_envs.engine.view import View
from jinx_envs.engine.worlds import kernels as k
from jinx_envs.engine.worlds.guide import Briefing, Wholes
from jinx_envs.engine.worlds.trail import FACTS, MAX_EVENTS, SPECTATOR, Reals

Keys = NDArray[np.int32]
_NO_EVENT = [-1] + [0] * 6  # follows the last


class Tries(NamedTuple):
    """What came of replaying some worlds: a row for each. One that never fitted has no weight."""

    sums: Reals
    facts: NDArray[np.int16]

    @classmethod
    def none(cls, count: int) -> "Tries":
        return cls(np.zeros((count, len(k.SUMS))), np.zeros((count, FACTS), np.int16))

    @property
    def fitted(self) -> NDArray[np.bool_]:
        return self.sums[:, k.TOTAL] > 0

    @property
    def log_weight(self) -> Reals:
        """Of the try that was kept."""
        return np.where(self.fitted, self.sums[:, k.KEPT], -np.inf)

    @property
    def log_mean(self) -> Reals:
        """Over all its tries, times the number of worlds that it stands for."""
        sums = self.sums
        mean = sums[:, k.TOTAL] * (1 + sums[:, k.COPIES]) / np.maximum(sums[:, k.TRIED], 1)
        logs: Reals = sums[:, k.TOP] + np.log(mean, np.full(len(mean), -np.inf), where=mean > 0)
        return logs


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
        guide, self.segments = game.guide, len(briefing.cuts)
        self.spent = 0.0
        """In replays of the whole history, of which each segment played is an equal share."""
        history = numbered(game.events, guide.told(view)) if view else []
        if len(history) > MAX_EVENTS:
            raise ValueError(
                f"a history may hold at most {MAX_EVENTS:,} events, not {len(history):,}"
            )
        widths = np.zeros(max(game.events) + 1, np.int64)
        widths[list(game.events)] = [each.count(" ") for each in game.events.values()]
        record = record_type(guide.state_type, game.burst)
        edges = [0, *(at for gap in guide.unread(record) for at in gap), packed_size(record)]
        spans = np.reshape(edges, (-1, 2))
        brief = {
            "seat": view.seat if view else SPECTATOR,
            "length": len(history),
            "over": bool(view and view.over),
            "hasty": guide.hasty,
            "segments": self.segments,
            "span_count": len(spans),
            "spans": spans,
            "cuts": briefing.cuts,
            "widths": widths,
            "history": np.array([*history, _NO_EVENT], np.int32),
        }
        self.states = new_states(guide.state_type, game.burst, 1, compiled)
        # A preset of no kind has the rules state the odds of their draws.
        own = {"logging": 1, "preset_count": 1, "presets": np.array([[-1, 0]]), "brief": brief}
        configure(self.states, {**game.settings(), **own, "max_beats": beat_limit(max_cycles)})
        configure(self.states, briefing.settings)
        self.raw: Any = self.states.view(np.uint8) if compiled else None
        self._brief, self._width = self.states[0].brief, int(np.diff(spans).sum())
        sight = np.concatenate([view.observation, view.action_mask]) if view else np.zeros(0)
        scratch = np.zeros(game.layout.size, np.float32), np.zeros(game.actions, np.int8)
        self.sight = (sight.astype(np.float32), *scratch)
        self._no_bank, self._replay = self.new_bank(0), k.kernel_for(game, "replay", compiled)
        self._hasty = guide.hasty

    def new_bank(self, count: int) -> Any:
        """Room to keep that many replays halfway."""
        if self.compiled:
            return np.empty((count, self._width), np.uint8)
        return np.empty((count, 1), object)

    def replay(
        self, deals: Wholes, keys: Keys, stop: int, bank: Any = None, targets: Any = k.NO_ROW
    ) -> Tries:
        """From the deal up to the segment `stop`, by the keys as they are."""
        rows, found = np.full((len(keys), 2), k.NO_ROW), Tries.none(len(keys))
        rows[:, 1] = targets
        self._run(self._no_bank if bank is None else bank, deals, keys, rows, 0, stop, 0, 0, found)
        return found

    def cross(
        self, bank: Any, deals: Wholes, keys: Keys, rows: Wholes,
        segment: int, tries: int, seed: int, found: Tries,
    ) -> None:  # fmt: skip
        """Through one segment, as `kernels.replay`. It adds to `found`, and may change `keys`."""
        self._run(bank, deals, keys, rows, segment, segment + 1, tries, seed, found)

    def _run(self, bank: Any, *given: Any) -> None:
        work = self._replay(self.states, self.raw, bank, *self.sight, *given[:-1], *given[-1])
        self.spent += work / self.segments

    def enter(self, deal: Wholes, keys: Keys, script: Sequence[int] | Wholes) -> Tries:
        """Leave the working state in one world, observations and all. `script` is its play."""
        brief = self._brief
        if len(script):
            brief.script[: len(script)], brief.scripted = script, len(script)
        brief.hasty = 0
        found = self.replay(deal[None].copy(), keys[None].copy(), self.segments)
        brief.scripted, brief.hasty = 0, self._hasty
        return found

    def state_of_play(self, size: int) -> Any:
        """A copy of the working state, as `Batch.resume` takes it. `size` is in bytes."""
        if self.compiled:
            return self.raw[:size].copy()
        playing = (slot.name for slot in slots(self.game.state_type) if not slot.lasting)
        return deepcopy({name: getattr(self.states[0], name) for name in playing})

    def tape(self, deal: Wholes, keys: Keys, script: Wholes) -> list[tuple[int, int]]:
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

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in ("_brief", "raw")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.raw = self.states.view(np.uint8) if self.compiled else None
        self._brief = self.states[0].brief


def no_deals(count: int) -> Wholes:
    return np.zeros((count, MAX_SEATS), np.int64)
