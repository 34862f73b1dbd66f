"""Runs a table's clocks: who is asked when, how long bots wait, and when a stand-in moves."""

import asyncio
from collections.abc import Callable
from functools import partial
from sqlite3 import Row
from typing import TYPE_CHECKING, cast

from jinx_app.web.bots import Bots, log
from jinx_app.web.database import DatabaseError
from jinx_app.web.night import Night
from jinx_app.web.offers import Offer, question_of
from jinx_app.web.timing import BRISK, LAST_MOMENT, OWN_SHARE, Span, now

if TYPE_CHECKING:
    from jinx_app.web.live_table import LiveTable

RETRY_AFTER = 5  # seconds, when a table is held up
TICK = 0.7  # seconds from one hand to the next, as a vote is counted


class Pacer:
    def __init__(self, live: "LiveTable", row: Row) -> None:
        self._live, self._timing, self._bots = live, live.lobby.timing, Bots(live)
        self._pace = 0 if live.purpose == "practice" else self._timing.pace  # nobody is disguised
        self._idled: int = row["idled"]
        self._stored_place = row["idled"], row["held_from"]
        self._finished = row["finished"] is not None
        self._opened = self._voting = self._hands_up = False
        self._began = 0.0
        self._counts: dict[int, int] = {}  # the decisions that each seat had made as it was asked
        self._night: Night | None = None
        self._task: asyncio.Task[None] | None = None

    def start(self) -> None:
        if self._task is None and not self._finished:
            self._task = asyncio.create_task(self._play())

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
        self._bots.dismiss()

    async def _play(self) -> None:
        live = self._live
        if not live.started:
            await live.until(lambda: not live.absent, self._timing.patience)
        while not self._finished:
            try:
                if not live.started:
                    live.stamp("started")
                    live.started = True
                if not self._opened:
                    self.open()
                await self._beat()
            # Nothing was acknowledged, so it is safe to try again.
            except* DatabaseError as faults:
                live.lobby.report(cast(DatabaseError, faults.exceptions[0]))
                await asyncio.sleep(RETRY_AFTER)
            except* Exception:
                log.exception("table %d is held up", live.id)
                await asyncio.sleep(RETRY_AFTER)
        self._bots.dismiss()

    def open(self) -> None:
        """Ask the seats of the next beat, or note the end."""
        live, table = self._live, self._live.table
        live.asked, self._opened = {}, False
        live.notify()
        while True:
            live.secret = not table.over and live.game.secret_beat(table.view(0))
            if live.secret or table.owed or table.over:
                break
            table.idle()
            self._idled += 1
        # A restart must come back to this very beat, or the rest of a night would tell who woke.
        place = self._idled, len(table.decisions) if live.secret else None
        if place != self._stored_place:
            query = "UPDATE tables SET idled = ?, held_from = ? WHERE id = ?"
            live.lobby.database.run(query, *place, live.id)
            self._stored_place = place
        if table.over:
            live.stamp("finished")
            self._finished = True
        self._began, self._opened = now(), True
        self._ask()

    def _ask(self) -> None:
        live, began, step = self._live, self._began, self._timing.night_step
        table, lookahead = live.table, live.game.lookahead
        voting = bool(live.asks_ahead and lookahead and lookahead.in_order(table))
        if not voting:
            live.ahead, live.woken, self._hands_up = {}, {}, False
        elif lookahead and not self._voting:
            live.ahead = {
                seat: [Offer(copy, question_of(copy, seat), began) for copy in copies]
                for seat, copies in lookahead.ahead(table).items()
                if live.agents[seat] is None
            }
        self._voting, self._night = voting, None
        if live.secret and live.asks_ahead:
            self._night = Night(live, self._bots)
            return
        if not live.secret:
            live.night = None
        elif lookahead and not live.night:
            live.night = Span(began, began + step * lookahead.beats_left(table))
        done = {seat for seat, _ in live.held}
        self._counts = {seat: self._count(seat) for seat in table.owing if seat not in done}
        live.asked = dict.fromkeys(self._counts, began)
        clock = Span(began, began + (OWN_SHARE * step if live.secret else self._timing.patience))
        live.clocks = dict.fromkeys([*live.asked, *live.ahead], clock)

    def _count(self, seat: int) -> int:
        return sum(actor == seat for actor, _ in self._live.table.decisions + self._live.held)

    def _has_moved(self, seat: int, count: int) -> bool:
        return self._count(seat) > count

    async def _beat(self) -> None:
        """See the open beat through."""
        live, self._opened = self._live, False
        if self._night:
            live.table, idled = await self._night.run()
            live.held, self._idled = [], self._idled + idled
            self.open()
        elif live.secret:
            await self._secret_beat()
        elif live.asked:
            await self._open_beat()

    def _wait(self, seat: int) -> float:
        """How long a bot takes over what this seat is asked."""
        live = self._live
        if live.mode == BRISK and live.game.continues(live.table.view(seat)):
            return 0  # as with a person, whose move comes whole
        kind = question_of(live.table, seat).kind
        wait = live.lobby.response_times.wait(live.mode, live.game.name, kind)
        return min(self._pace * wait, self._timing.patience)

    async def _open_beat(self) -> None:
        live, counts, began = self._live, self._counts, self._began
        owing = [seat for seat in counts if seat in live.asked]
        if self._voting:
            await self._gather_hands(owing[0])
            due = dict.fromkeys(owing, now() + self._pace * TICK)
        elif live.mode == BRISK:
            # Only the last of several moves can be seen, so the bots share one wait.
            opening = (s for s in owing if not live.game.continues(live.table.view(s)))
            due = dict.fromkeys(owing, began + self._wait(next(opening, owing[0])))
        else:
            due = {seat: began + self._wait(seat) for seat in owing if not live.attended(seat)}
        async with asyncio.TaskGroup() as group:
            for seat in owing:
                moved = partial(self._has_moved, seat, counts[seat])
                group.create_task(self._serve(seat, moved, due.get(seat, began)))

    async def _gather_hands(self, first: int) -> None:
        """All decide at once and unseen, and are then counted on a fixed tick."""
        if self._hands_up:
            return
        live, due = self._live, self._began + self._wait(first)
        async with asyncio.TaskGroup() as group:
            for seat in live.ahead:
                group.create_task(self._await_person(seat, partial(self._has_answered, seat)))
        if not all(map(live.attended, range(live.game.players))):
            await asyncio.sleep(due - now())
        self._hands_up = True

    def _has_answered(self, seat: int) -> bool:
        return self._live.offer(seat) is None

    async def _await_person(self, seat: int, answered: Callable[[], bool]) -> None:
        """Until a person has answered, left or run out of time."""
        live, patience = self._live, self._timing.patience
        if not live.attended(seat):
            return
        live.clocks[seat] = Span(now(), now() + patience)
        if not await live.until(lambda: answered() or not live.attended(seat), patience):
            live.flag("a player timed out")
            live.away.add(seat)
            live.notify()

    async def _serve(self, seat: int, moved: Callable[[], bool], due: float) -> None:
        """See that a seat decides: by its person, its agent, or failing them a stand-in."""
        live = self._live
        if moved():
            return
        key, since, voting = question_of(live.table, seat).key, live.asked[seat], self._voting

        def answered() -> bool:
            return moved() or bool(live.early.waiting(seat, key))

        while not answered():
            await self._await_person(seat, answered)
            if answered():
                break
            decision = await self._bots.decide(live.table, seat, self._timing.patience)
            if not await live.until(lambda: answered() or live.attended(seat), due - now()):
                if voting:
                    live.ahead.pop(seat, None)
                live.commit(seat, decision, now() - since)
        if not moved():
            if voting:
                await asyncio.sleep(due - now())
            self._play_early(seat, key)

    def _play_early(self, seat: int, key: str) -> None:
        """A raised hand that may not count, as a Butler's, gives way to the one move that does."""
        move, mask = self._live.early.waiting(seat, key)[0], self._live.table.observe(seat)[1]
        self._live.commit_early(move, move.action if mask[move.action] else int(mask.argmax()))

    async def _secret_beat(self) -> None:
        """It has a fixed length, and its moves take effect together at the end."""
        live, ends = self._live, self._began + self._timing.night_step
        async with asyncio.TaskGroup() as group:
            for seat, count in self._counts.items():
                moved = partial(self._has_moved, seat, count)
                group.create_task(self._serve_in_secret(seat, moved, ends))
        await asyncio.sleep(ends - now())
        held, live.held = live.held, []
        for seat, action in held:
            live.table.play(seat, action)
        if not held:
            live.table.idle()
            self._idled += 1
        self.open()

    async def _serve_in_secret(self, seat: int, moved: Callable[[], bool], ends: float) -> None:
        live, step = self._live, self._timing.night_step
        if not moved() and live.early.waiting(seat, key := question_of(live.table, seat).key):
            self._play_early(seat, key)
        if live.attended(seat):
            if await live.until(moved, ends - (1 - OWN_SHARE) * step - now()):
                return
            live.flag("a player timed out")
        if not moved():
            decision = await self._bots.decide(live.table, seat, ends - LAST_MOMENT * step - now())
            if not moved():
                live.commit(seat, decision, now() - self._began)
