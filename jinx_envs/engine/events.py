"""Events: how rules tell seats what happens."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from jinx_envs.engine.jit.program import rule
from jinx_envs.engine.state import MAX_SEATS, Core

EVERYONE = (1 << MAX_SEATS) - 1
NOBODY = 0  # seen by a spectator alone

CHANCE = -1  # the engine's own event: kind, number of outcomes, answer, and any set of them
OUTBOX_FULL = -1  # a fault


@rule
def tell(
    s: Core,
    audience: int,
    kind: int,
    a: int = 0,
    b: int = 0,
    c: int = 0,
    d: int = 0,
    e: int = 0,
    f: int = 0,
) -> None:
    """Add an event to the history of each seat in the bit set `audience`. Values fit 32 bits."""
    if not s.logging:
        return
    row, outbox = s.told, s.outbox
    if row == len(outbox):
        s.fault = OUTBOX_FULL
        return
    outbox[row, 0] = audience
    outbox[row, 1] = kind
    outbox[row, 2] = a
    outbox[row, 3] = b
    outbox[row, 4] = c
    outbox[row, 5] = d
    outbox[row, 6] = e
    outbox[row, 7] = f
    s.told = row + 1


@dataclass(frozen=True)
class Event:
    """Something a seat was told, as numbers (`event["seat"]`) and as a sentence.

    It does not name its audience: who else heard it may be a secret.
    """

    kind: str
    values: Mapping[str, int]
    text: str = ""
    words: str = field(default="", repr=False)
    """What the speaker added in its own words. `text` quotes it."""

    def __getitem__(self, name: str) -> int:
        return self.values[name]


def numbered(kinds: Mapping[int, str], events: Iterable[Event]) -> list[list[int]]:
    """Events as the rules told them: a kind, and six values. `kinds` is the game's `events`."""
    numbers = {description.split()[0]: kind for kind, description in kinds.items()}
    try:
        return [[numbers[e.kind], *e.values.values(), 0, 0, 0, 0, 0, 0][:7] for e in events]
    except KeyError as unknown:
        raise ValueError(f"this is a view of another game, with the event {unknown}") from None


def named(kinds: Mapping[int, str], kind: int, values: Sequence[int]) -> Event:
    """The inverse of `numbered`, for one event. It has no text."""
    name, *keys = kinds[kind].split()
    return Event(name, dict(zip(keys, values, strict=False)))
