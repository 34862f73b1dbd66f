"""A game's flat state: declared once as a dataclass, stored as a NumPy record or plain object."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, is_dataclass
from functools import lru_cache
from typing import (
    Annotated,
    Any,
    NamedTuple,
    Protocol,
    TypeVar,
    cast,
    get_args,
    get_origin,
    get_type_hints,
)

import numpy as np
from numpy.typing import NDArray

MAX_SEATS = 16
MAX_PRESETS = 96
EVENT_WIDTH = 8  # audience, kind and six values
OUTBOX_SLACK = 32  # lets a table empty its outbox now and then instead of after every step

PLAYING, TERMINATED, TRUNCATED = 0, 1, 2

F = TypeVar("F", bound=Callable[..., Any])
Floats = NDArray[np.float32]
Mask = NDArray[np.int8]


class Ints(Protocol):
    """An integer array as rules use it. Unlike NumPy's own type, indexing it gives an `int`."""

    def __getitem__(self, index: int | tuple[int, ...], /) -> int: ...
    def __setitem__(self, index: int | tuple[int, ...] | slice, value: int, /) -> None: ...
    def __len__(self) -> int: ...


SETTING = "setting"
"""Marks a field that is filled from the options once and survives every reset."""
Setting = Annotated[int, SETTING]
TABLE_ONLY = "table only"
"""Marks an array that a reset leaves alone and a Batch's games lack.

Rules may touch it only in `redeal`, or while `s.logging` is set. `check_parity` tests that.
"""


@dataclass
class Core:
    """The fields that every game's state starts with. All others are zero at `reset`.

    A field is an `int`, an array (`Annotated[Ints, rows, columns]`), another dataclass, or an
    array of them (`Annotated[list[Other], count]`). Add a NumPy type such as `np.int8` to an
    array's annotation to store it compactly; uncompiled rules still use int64, so the parity
    test shows any overflow.
    """

    players: Setting
    max_beats: Setting  # 0 for no limit
    logging: Setting  # whether events are kept; a Batch has no use for them
    preset_count: Setting
    seed: int
    rng: int
    owed: int  # one bit for each seat that owes a decision
    status: int
    beats: int  # steps of the Parallel API so far
    paid: int  # whether `reward` holds anything
    told: int  # events waiting in the outbox
    fault: int
    team: Annotated[Ints, MAX_SEATS, np.int8]  # as dealt
    reward: Annotated[NDArray[np.float64], MAX_SEATS, np.float64]
    presets: Annotated[Ints, MAX_PRESETS, 2, np.int32, TABLE_ONLY]
    outbox: Annotated[Ints, 0, EVENT_WIDTH, np.int32, TABLE_ONLY]  # rows are set by the game


def _cached(function: F) -> F:
    # Keeps the signature: mypy does not accept a class as the Hashable that `cache` asks for.
    return cast(F, lru_cache(maxsize=None)(function))


class Slot(NamedTuple):
    name: str
    item: type  # a NumPy scalar type, or a nested dataclass
    shape: tuple[int, ...]
    lasting: bool  # not cleared by a reset
    table_only: bool


@_cached
def slots(state: type) -> tuple[Slot, ...]:
    """A state's fields in storage order: settings, then play, then what a Batch never touches."""
    ranked = []
    for name, hint in get_type_hints(state, include_extras=True).items():
        base, *notes = get_args(hint) if get_origin(hint) is Annotated else (hint,)
        if get_origin(base) is list:
            item = get_args(base)[0]
        elif not is_dataclass(base):
            item = next((note for note in notes if isinstance(note, type)), np.int64)
        else:
            item = base
        rank = 0 if SETTING in notes else 2 if TABLE_ONLY in notes else 1
        shape = tuple(note for note in notes if isinstance(note, int))
        if rank == 2 and not (shape or is_dataclass(item)):
            raise TypeError(f"{name} is a single number, so it cannot be TABLE_ONLY")
        ranked.append((rank, Slot(name, item, shape, lasting=rank != 1, table_only=rank == 2)))
    return tuple(slot for _, slot in sorted(ranked, key=lambda pair: pair[0]))


def _shape(slot: Slot, burst: int) -> tuple[int, ...]:
    return (burst + OUTBOX_SLACK, EVENT_WIDTH) if slot.name == "outbox" else slot.shape


@_cached
def record_type(state: type, burst: int) -> np.dtype[np.void]:
    """The record that holds `state`, with room for `burst` events from a single step."""
    fields = []
    for slot in slots(state):
        item = slot.item if issubclass(slot.item, np.generic) else record_type(slot.item, burst)
        fields.append((slot.name, item, _shape(slot, burst)))
    return np.dtype(fields, align=True)


def blank(slot: Slot, burst: int = 0) -> Any:
    """The zero value of a field in a plain state."""
    if not issubclass(slot.item, np.generic):
        if slot.shape:
            return [plain_state(slot.item) for _ in range(slot.shape[0])]
        return plain_state(slot.item)
    if not slot.shape:
        return 0
    return np.zeros(_shape(slot, burst), float if slot.item is np.float64 else np.int64)


def plain_state(state: type, burst: int = 0) -> Any:
    return state(**{slot.name: blank(slot, burst) for slot in slots(state)})


def new_states(state: type, burst: int, count: int, compiled: bool) -> Any:
    """Zeroed states. Either way `states[i].field` reads and writes a field."""
    if compiled:
        return np.zeros(count, np.dtype((np.record, record_type(state, burst))))
    return [plain_state(state, burst) for _ in range(count)]


def configure(states: Any, settings: Mapping[str, Any]) -> None:
    """Write settings into every state. A list fills the start of its array, and a dict a record."""
    for name, value in settings.items():
        if isinstance(value, Mapping):
            packed = isinstance(states, np.ndarray)
            configure(states[name] if packed else [getattr(s, name) for s in states], value)
            continue
        listed = np.ndim(value) > 0
        if isinstance(states, np.ndarray):
            states[name][np.s_[:, : len(value)] if listed else ...] = value
            continue
        for state in states:
            if listed:
                getattr(state, name)[: len(value)] = value
            else:
                setattr(state, name, int(value))


def copy_states(states: Any) -> Any:
    if isinstance(states, np.ndarray):
        # NumPy copies records field by field, which is a hundred times slower.
        return states.view(np.uint8).copy().view(states.dtype)
    return deepcopy(states)


def snapshot(state: type, value: Any) -> dict[str, Any]:
    """The fields of play as plain Python values, the same for a record and a plain state."""
    found: dict[str, Any] = {}
    for slot in slots(state):
        if slot.lasting:
            continue
        field = value[slot.name] if isinstance(value, np.void) else getattr(value, slot.name)
        if issubclass(slot.item, np.generic):
            found[slot.name] = np.asarray(field).tolist()
        elif slot.shape:
            found[slot.name] = [snapshot(slot.item, item) for item in field]
        else:
            found[slot.name] = snapshot(slot.item, field)
    return found
