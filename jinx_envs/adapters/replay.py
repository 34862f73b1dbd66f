"""A recorded game that a one-seat env follows for as long as the learner repeats its own moves."""

import json
from collections import defaultdict, deque
from typing import Any

from jinx_envs.engine.runtime.records import Record
from jinx_envs.engine.runtime.table import Table


def replay_options(record: Record, seat: int) -> dict[str, Any]:
    """The options that, with the record's seed, give this seat's episode again.

    The moves are one string, which a dataset's metadata can hold at any length.
    """
    moves = {"actions": record.actions, "presets": record.presets}
    return {"seat": seat, "replay": json.dumps(moves, separators=(",", ":"))}


class Replay:
    def __init__(self, text: Any = None) -> None:
        self._actions: dict[int, deque[int]] = defaultdict(deque)
        self._presets: dict[int, dict[str, list[int]]] = defaultdict(dict)
        if text is None:
            return
        try:
            moves = json.loads(text)
            for seat, action in moves["actions"]:
                self._actions[seat].append(action)
            for at, kind, answer in moves["presets"]:
                self._presets[at].setdefault(kind, []).append(answer)
        except (ValueError, TypeError, KeyError, RecursionError):
            raise ValueError(
                f"replay must come from an episode's options, not {text!r:.60}"
            ) from None

    def deal_presets(self) -> dict[str, list[int]]:
        return self._presets.get(-1, {})

    def next_action(self, table: Table, seat: int) -> int | None:
        """Call it before each decision. None once the game has left the record, or outlasted it."""
        if not self._actions.get(seat):
            return None
        if presets := self._presets.pop(len(table.decisions), None):
            table.preset(**presets)
        return self._actions[seat].popleft()

    def leave(self) -> None:
        self._actions.clear()
