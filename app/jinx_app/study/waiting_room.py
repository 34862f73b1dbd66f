"""Gathers the people of one condition into tables, in the order they came."""

from dataclasses import dataclass

PRESENT_FOR = 2.0  # seconds after a page last asked; it asks again at once
KEPT_FOR = 60.0  # seconds for which someone who has gone keeps their turn, as across a reload


@dataclass
class _Waiter:
    since: float
    seen: float
    open: bool = True


class Queue:
    """It is kept in memory: after a restart the pages ask again, and the wait starts afresh."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._waiters: dict[int, _Waiter] = {}

    def attend(self, person: int, now: float) -> float:
        """Note that a person's page is open, and return how long they have waited."""
        if self.waited(person, now) is None:
            self.remove(person)
            self._waiters[person] = _Waiter(now, now)
        waiter = self._waiters[person]
        waiter.seen, waiter.open = now, True
        return now - waiter.since

    def waited(self, person: int, now: float) -> float | None:
        waiter = self._waiters.get(person)
        return now - waiter.since if waiter and now - waiter.seen < KEPT_FOR else None

    def step_out(self, person: int) -> None:
        """Their page has closed, so no table should be made with them."""
        if person in self._waiters:
            self._waiters[person].open = False

    def remove(self, person: int) -> None:
        self._waiters.pop(person, None)

    def first(self, now: float) -> dict[int, float]:
        """Up to a table of those who are present, each with how long they have waited."""
        present = [
            (person, now - waiter.since)
            for person, waiter in self._waiters.items()
            if waiter.open and now - waiter.seen < PRESENT_FOR
        ]
        return dict(present[: self._size])
