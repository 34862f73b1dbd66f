"""One table in play: what each seat is asked, and the moves that it takes and stores."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from sqlite3 import Row
from typing import TYPE_CHECKING, Any

from jinx_app.web import seat_view
from jinx_app.web.bots import Decision
from jinx_app.web.early_moves import EarlyMove, EarlyMoves
from jinx_app.web.offers import MoveError, Offer, question_of, rehearse
from jinx_app.web.pacing import Pacer
from jinx_app.web.stored import decisions_of, rebuild, seats_of
from jinx_app.web.timing import BRISK, Span, now
from jinx_envs import Table
from jinx_envs.engine.talk import check_words

if TYPE_CHECKING:
    from jinx_app.web.lobby import Lobby

REMOVED = "[removed]"  # not nothing, since pages count the events that they hold


class LiveTable:
    """Everything here runs on the server's event loop, so nothing needs a lock.

    Its `Pacer` decides when things happen, and sets the attributes that say who is asked.
    """

    def __init__(self, lobby: "Lobby", row: Row) -> None:
        database = lobby.database
        self.lobby, self.id, self.purpose = lobby, row["id"], row["purpose"]
        self.table = rebuild(database, row)
        self.game, self.mode = self.table.game, row["timing"]
        self.asks_ahead = self.mode == BRISK and self.game.lookahead is not None
        self.agents: list[str | None] = [seat["agent"] for seat in seats_of(database, self.id)]
        self.started, self.closed = row["started"] is not None, False
        self.absent = {seat for seat, agent in enumerate(self.agents) if agent is None}
        self.away: set[int] = set()
        """People whose seat a stand-in is playing."""
        self.early = EarlyMoves(database, self.id)
        stored = decisions_of(database, self.id)
        self.makers: list[str] = [decision["made_by"] for decision in stored]
        self.held = [(each["seat"], each["action"]) for each in stored[len(self.table.decisions) :]]
        """Secret decisions, which are kept back from `table` until their time is up."""
        self.secret = False
        self.asked: dict[int, float] = {}
        """Since when each seat has owed the decision that `table` waits for."""
        self.ahead: dict[int, list[Offer]] = {}
        self.woken: dict[int, Table] = {}
        """For a seat that was woken late, the night as far as it may know it."""
        self.clocks: dict[int, Span] = {}
        """Each person's time to decide."""
        self.night: Span | None = None
        self._change = asyncio.Event()
        self._shown: dict[int, dict[str, Any]] = {}
        self._pacer = Pacer(self, row)

    def run(self) -> None:
        self._pacer.start()

    def close(self) -> None:
        self._pacer.stop()
        self.asked, self.ahead, self.closed = {}, {}, True
        self.notify()

    def notify(self) -> None:
        self._shown.clear()
        self._change.set()
        self._change = asyncio.Event()

    async def changed(self) -> None:
        await self._change.wait()

    async def until(self, done: Callable[[], bool], seconds: float) -> bool:
        try:
            async with asyncio.timeout(seconds):
                while not done():
                    await self.changed()
        except TimeoutError:
            return done()  # a move can land in the instant of the time-out
        return True

    def attended(self, seat: int) -> bool:
        return self.agents[seat] is None and seat not in self.away

    def arrive(self, seat: int) -> None:
        """A person is at their page and ready. The first starts the wait for the others."""
        if seat in self.absent:
            self.absent.discard(seat)
            self.notify()
        self.run()

    def come_back(self, seat: int) -> None:
        self.away.discard(seat)
        self.notify()

    def leave(self, seat: int) -> None:
        """A person has gone for good, so nobody waits for them."""
        if not self.table.over:
            self.flag("a player left")
            self.away.add(seat)
            self.arrive(seat)
            self.notify()

    def remove_words(self, seat: int) -> None:
        for table in (self.table, *self.woken.values()):
            table.words |= {at: REMOVED for at in table.words if table.decisions[at][0] == seat}
        self.notify()

    def stamp(self, column: str) -> None:
        query = f"UPDATE tables SET {column} = coalesce({column}, ?) WHERE id = ?"
        self.lobby.database.run(query, time.time(), self.id)

    def flag(self, cause: str) -> None:
        query = "UPDATE tables SET flag = coalesce(flag, ?) WHERE id = ?"
        self.lobby.database.run(query, cause, self.id)

    def turn(self, seat: int) -> int:
        """How many decisions a seat has made, early ones too. Nobody else's count is ever shown."""
        return len(self._own(seat))

    def _own(self, seat: int) -> list[int]:
        # When a brisk night reaches a seat depends on the others, so that must not show.
        known = self.table.decisions + ([] if self.asks_ahead else self.held)
        own = [action for actor, action in known if actor == seat]
        for early in self.early.of(seat):
            if early.number is None or early.number >= len(known):
                own.insert(early.turn, early.action)
        return own

    def offer(self, seat: int) -> Offer | None:
        """What a seat can decide now."""
        if seat in self.ahead:
            for offer in self.ahead[seat]:
                given = [move.action for move in self.early.of(seat, offer.question.key)]
                if table := rehearse(offer.table, seat, given):
                    return offer._replace(table=table)
        elif seat in self.asked:
            question = question_of(self.table, seat)
            if not self.early.waiting(seat, question.key):
                return Offer(self.table, question, self.asked[seat], early=False)
        return None

    def rehearse(self, seat: int, turn: int, actions: Sequence[int], question: str | None) -> Offer:
        """The offer that these steps answer, if they fit it."""
        offer = self.offer(seat)
        if turn != self.turn(seat) or offer is None or question not in (None, offer.question.key):
            raise MoveError("that turn has passed, or has not come")
        rehearse(offer.table, seat, actions)
        return offer

    def move(
        self,
        seat: int,
        turn: int,
        action: int,
        words: str = "",
        then: Sequence[int] = (),
        question: str | None = None,
    ) -> None:
        """A person's move, with its further steps in `then`. Sending it again changes nothing."""
        actions = [action, *then]
        if turn >= 0 and self._own(seat)[turn : turn + len(actions)] == actions:
            return
        offer = self.rehearse(seat, turn, actions, question)
        words, seconds = self._checked(offer, seat, action, words), now() - offer.since
        (kind, key), opens = offer.question, not self.game.continues(offer.table.view(seat))
        with self._writing():
            if offer.early:
                self.early.add(seat, turn, key, actions, seconds)
            else:
                self.early.add(seat, turn + 1, key, then, 0.0)
                self._store(seat, Decision(action, "person", words), seconds)
        if opens or not self.asks_ahead:
            self.lobby.response_times.note(self.mode, self.game.name, kind, seconds)
        self.away.discard(seat)
        if offer.early:
            self.notify()
        else:
            self._apply(seat, Decision(action, "person", words))

    def raised_hand(self, seat: int) -> tuple[Offer, EarlyMove] | None:
        """A vote that was given early, and is yet to be counted."""
        for offer in () if self.secret else self.ahead.get(seat, ()):
            for move in self.early.waiting(seat, offer.question.key):
                return offer, move
        return None

    def change_hand(self, seat: int, question: str, action: int) -> None:
        offer, move = self.raised_hand(seat) or (None, None)
        if offer is None or move is None or question != move.question:
            raise MoveError("that vote has been counted")
        rehearse(offer.table, seat, [action])
        self.early.change(move, action)
        self.notify()

    def _checked(self, offer: Offer, seat: int, action: int, words: str) -> str:
        """Words are checked before they are stored, or the game could not be rebuilt."""
        talk = self.game.free_talk
        if words and not (talk and action in talk.carriers(offer.table.view(seat))):
            raise MoveError("that move takes no words")
        return check_words(words, talk.limit) if talk else ""

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            with self.lobby.database.transaction():
                yield
        except BaseException:
            self.early.load()
            raise

    def _store(self, seat: int, decision: Decision, seconds: float) -> None:
        self.lobby.database.run(
            "INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(self.id, len(self.makers), seat, decision.action, decision.made_by),
            *(seconds, decision.words or None),
        )

    def commit(self, seat: int, decision: Decision, seconds: float) -> None:
        self._store(seat, decision, seconds)
        self._apply(seat, decision)

    def commit_early(self, move: EarlyMove, action: int) -> None:
        with self._writing():
            self.early.change(move, action, len(self.makers))
            self._store(move.seat, Decision(action, "person"), move.seconds)
        self._apply(move.seat, Decision(action, "person"))

    def _apply(self, seat: int, decision: Decision) -> None:
        self.makers.append(decision.made_by)
        self.asked.pop(seat, None)
        if self.secret:
            self.held.append((seat, decision.action))
        else:
            self.table.play(seat, decision.action, decision.words)
        self.notify()
        if not (self.secret or self.asked):
            # At once: a view from between two beats could tell a bot's last move from a person's.
            self._pacer.open()

    def show(self, seat: int) -> dict[str, Any]:
        """All that a browser is sent of a game in play."""
        if seat not in self._shown:
            self._shown[seat] = self._describe(seat)
        return self._shown[seat]

    def _describe(self, seat: int) -> dict[str, Any]:
        return seat_view.describe(self, seat)
