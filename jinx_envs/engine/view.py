"""What one seat, or a spectator, has in front of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from jinx_envs.engine.events import Event
from jinx_envs.engine.state import Floats, Mask


@dataclass(frozen=True)
class View:
    """Text, pictures and agents with memory get this and nothing else, so they cannot leak.

    A spectator's view (`seat` is None) holds every event and the true `state`. Its observation
    and mask are those of seat 0.
    """

    seat: int | None
    names: Sequence[str]
    events: Sequence[Event]
    observation: Floats
    action_mask: Mask
    fields: Mapping[str, Floats]  # the observation's named slices
    over: bool
    state: Any = None

    @property
    def deciding(self) -> bool:
        return self.seat is not None and not self.action_mask[0]
