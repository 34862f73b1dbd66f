"""One table in play: it takes moves, runs the bots and the clocks, and shows each seat its view."""

import asyncio
import hashlib
import json
import logging
import time
from collections.abc import Callable
from functools import partial
from sqlite3 import Row
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from jinx_app.web.database import DatabaseError
from jinx_app.web.stored import decisions_of, rebuild, seats_of, win_shares
from jinx_envs import Table
from jinx_envs.engine.jit.intrinsics import random_bits
from jinx_envs.engine.runtime.policy import choose, seated, uniform, words_of
from jinx_envs.engine.runtime.sampling import Sampler
from jinx_envs.engine.streams import WEB_TABLE
from jinx_envs.engine.talk import check_words

if TYPE_CHECKING:
    from jinx_app.web.lobby import Lobby

log = logging.getLogger("jinx")
RETRY_AFTER = 5  # seconds, when a table is held up
OWN_SHARE = 0.9  # of a secret beat is a person's; the rest is for a stand-in
REMOVED = "[removed]"  # not nothing, since pages count the events that they hold


def _now() -> float:
    return asyncio.get_running_loop().time()


class MoveError(ValueError):
    """A move that does not fit the moment."""


class LiveTable:
    """Everything here runs on the server's event loop, so nothing needs a lock."""

    def __init__(self, lobby: "Lobby", row: Row) -> None:
        self.lobby, self.id, self.purpose = lobby, row["id"], row["purpose"]
        self.table = rebuild(lobby.database, row)
        self.game = self.table.game
        self.agents: list[str | None] = [
            seat["agent"] for seat in seats_of(lobby.database, self.id)
        ]
        self.started = row["started"] is not None
        self._absent = {seat for seat, agent in enumerate(self.agents) if agent is None}
        self._away: set[int] = set()  # people whose seat a stand-in is playing
        self._seated: dict[tuple[int, str], Any] = {}
        self._asked: dict[int, float] = {}
        self._turns: dict[int, int] = {}  # the turn that each seat was asked for in this beat
        self._held: dict[int, int] = {}  # moves of a secret beat, kept back until it ends
        if row["held_from"] is not None:
            kept = decisions_of(lobby.database, self.id)[row["held_from"] :]
            self._held = {decision["seat"]: decision["action"] for decision in kept}
        self._idled: int = row["idled"]
        self._stored_place = row["idled"], row["held_from"]
        self._finished = row["finished"] is not None
        self._secret = self._opened = False
        self._began = 0.0
        self._change = asyncio.Event()
        self._task: asyncio.Task[None] | None = None
        self._shown: dict[int, dict[str, Any]] = {}

    def run(self) -> None:
        if self._task is None and not self._finished:
            self._task = asyncio.create_task(self._play())

    def close(self) -> None:
        if self._task:
            self._task.cancel()
        self._asked = {}
        self.notify()

    def arrive(self, seat: int) -> None:
        """A person is at their page and ready. The first starts the wait for the others."""
        if seat in self._absent:
            self._absent.discard(seat)
            self.notify()
        self.run()

    def notify(self) -> None:
        self._shown.clear()
        self._change.set()
        self._change = asyncio.Event()

    async def changed(self) -> None:
        await self._change.wait()

    def turn(self, seat: int) -> int:
        """How many decisions a seat has made. Nobody else's count is ever shown."""
        return len(self._own(seat))

    def _own(self, seat: int) -> list[int]:
        made = [action for actor, action in self.table.decisions if actor == seat]
        return [*made, self._held[seat]] if seat in self._held else made

    def move(self, seat: int, turn: int, action: int, words: str = "") -> None:
        """A person's move. Sending the same one again, as a double click does, changes nothing."""
        own = self._own(seat)
        if 0 <= turn < len(own) and own[turn] == action:
            return
        if turn != len(own) or seat not in self._asked:
            raise MoveError("that turn has passed, or has not come")
        if not self.table.observe(seat)[1][self.table.check_action(action)]:
            raise MoveError("that move is not allowed now")
        words = self._checked(seat, action, words)
        self._away.discard(seat)
        self.lobby.response_times.note(self.game.name, self._commit(seat, action, "person", words))

    def _checked(self, seat: int, action: int, words: str) -> str:
        """Words are checked before they are stored, or the game could not be rebuilt."""
        talk = self.game.free_talk
        if words and not (talk and action in talk.carriers(self.table.view(seat))):
            raise MoveError("that move takes no words")
        return check_words(words, talk.limit) if talk else ""

    def remove_words(self, seat: int) -> None:
        table = self.table
        table.words |= {at: REMOVED for at in table.words if table.decisions[at][0] == seat}
        self.notify()

    def come_back(self, seat: int) -> None:
        self._away.discard(seat)
        self.notify()

    def leave(self, seat: int) -> None:
        """A person has gone for good, so nobody waits for them."""
        if not self._finished:
            self._flag("a player left")
            self._away.add(seat)
            self.arrive(seat)
            self.notify()

    def _commit(self, seat: int, action: int, made_by: str, words: str) -> float:
        seconds, number = _now() - self._asked[seat], len(self.table.decisions)
        self.lobby.database.run(
            "INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(self.id, number + len(self._held), seat, action, made_by, seconds, words or None),
        )
        del self._asked[seat]
        if self._secret:
            self._held[seat] = action
        else:
            self.table.play(seat, action, words)
        self.notify()
        if not (self._secret or self._asked):
            # At once: a view from between two beats could tell a bot's last move from a person's.
            self._open()
        return seconds

    def _stamp(self, column: str) -> None:
        query = f"UPDATE tables SET {column} = coalesce({column}, ?) WHERE id = ?"
        self.lobby.database.run(query, time.time(), self.id)

    def _flag(self, cause: str) -> None:
        query = "UPDATE tables SET flag = coalesce(flag, ?) WHERE id = ?"
        self.lobby.database.run(query, cause, self.id)

    async def _until(self, done: Callable[[], bool], seconds: float) -> bool:
        try:
            async with asyncio.timeout(seconds):
                while not done():
                    await self.changed()
        except TimeoutError:
            return done()  # a move can land in the instant of the time-out
        return True

    async def _play(self) -> None:
        if not self.started:
            await self._until(lambda: not self._absent, self.lobby.timing.patience)
        while not self._finished:
            try:
                if not self.started:
                    self._stamp("started")
                    self.started = True
                if not self._opened:
                    self._open()
                await self._beat()
            # Nothing was acknowledged, so it is safe to try again.
            except* DatabaseError as faults:
                self.lobby.report(cast(DatabaseError, faults.exceptions[0]))
                await asyncio.sleep(RETRY_AFTER)
            except* Exception:
                log.exception("table %d is held up", self.id)
                await asyncio.sleep(RETRY_AFTER)

    def _open(self) -> None:
        """Ask the seats of the next beat, or note the end."""
        table = self.table
        self._asked, self._opened = {}, False
        self.notify()
        while True:
            self._secret = not table.over and self.game.secret_beat(table.view(0))
            if self._secret or table.owed or table.over:
                break
            self._idle()
        # A restart must come back to this very beat, or the rest of a night would tell who woke.
        place = self._idled, len(table.decisions) if self._secret else None
        if place != self._stored_place:
            query = "UPDATE tables SET idled = ?, held_from = ? WHERE id = ?"
            self.lobby.database.run(query, *place, self.id)
            self._stored_place = place
        if table.over:
            self._stamp("finished")
            self._finished = True
        self._began, self._opened = _now(), True
        self._turns = {seat: self.turn(seat) for seat in table.owing if seat not in self._held}
        self._asked = dict.fromkeys(self._turns, self._began)

    def _idle(self) -> None:
        self.table.idle()
        self._idled += 1

    async def _beat(self) -> None:
        """See the open beat through."""
        self._opened = False
        ends = self._began + self.lobby.timing.night_step if self._secret else None
        async with asyncio.TaskGroup() as group:
            for seat, turn in self._turns.items():
                moved = partial(self._has_moved, seat, turn)
                if ends is None:
                    group.create_task(self._serve(seat, moved))
                else:
                    group.create_task(self._serve_in_secret(seat, moved, ends))
        if ends is None:
            return
        await asyncio.sleep(ends - _now())
        held, self._held = self._held, {}
        for seat, action in held.items():
            self.table.play(seat, action)
        if not held:
            self._idle()
        self._open()

    def _has_moved(self, seat: int, turn: int) -> bool:
        return self.turn(seat) > turn

    async def _serve(self, seat: int, moved: Callable[[], bool]) -> None:
        """See that a seat decides: by its person, its agent, or failing them a stand-in."""
        timing = self.lobby.timing

        def attended() -> bool:
            return self.agents[seat] is None and seat not in self._away

        while not moved():
            due = _now()
            if not attended():
                pace = 0 if self.purpose == "practice" else timing.pace  # nobody is in disguise
                due += min(pace * self.lobby.response_times.wait(self.game.name), timing.patience)
            elif await self._until(lambda: moved() or not attended(), timing.patience):
                continue
            else:
                self._flag("a player timed out")
                self._away.add(seat)
                self.notify()
            decision = await self._decide(seat, timing.patience)
            if not await self._until(lambda: moved() or attended(), due - _now()):
                self._commit(seat, *decision)

    async def _serve_in_secret(self, seat: int, moved: Callable[[], bool], ends: float) -> None:
        """`_serve`, where everything must fit inside the beat's fixed length."""
        step = self.lobby.timing.night_step
        if self.agents[seat] is None and seat not in self._away:
            if await self._until(moved, ends - (1 - OWN_SHARE) * step - _now()):
                return
            self._flag("a player timed out")
        if not moved():
            decision = await self._decide(seat, ends - 0.02 * step - _now())
            if not moved():
                self._commit(seat, *decision)

    async def _decide(self, seat: int, seconds: float) -> tuple[int, str, str]:
        """The action of the seat's agent or stand-in, or a random one; who made it; its words."""
        agent = self.agents[seat] or self.lobby.stand_in(self.game)
        table = self.table.copy()
        luck = random_bits(table.seed or 0, WEB_TABLE + (self.turn(seat) << 4) + seat)
        try:
            decide = partial(self._choose, table, seat, agent, luck)
            action, words = await self.lobby.agent_threads.run(agent, decide, seconds)
        except (RuntimeError, TimeoutError) as error:
            log.warning("table %d: %s failed: %s", self.id, agent, str(error) or "it took too long")
            self._flag("an agent failed")
            self._seated.pop((seat, agent), None)  # an abandoned thread may still be changing it
            return choose(uniform, table, seat, Sampler([luck])), "stand-in", ""
        return action, "agent" if self.agents[seat] else "stand-in", words

    def _choose(self, table: Table, seat: int, agent: str, luck: int) -> tuple[int, str]:
        if (seat, agent) not in self._seated:
            self._seated[seat, agent] = seated(self.lobby.agent(self.game, agent), self.game, seat)
        player = self._seated[seat, agent]
        action = choose(player, table, seat, Sampler([luck]))
        if words := words_of(player, self.game):
            table.play(seat, action, words)  # on this copy, where bad words are the agent's failure
        return action, words

    def show(self, seat: int) -> dict[str, Any]:
        """All that a browser is sent of a game in play. It is built from the seat's view alone."""
        if seat not in self._shown:
            self._shown[seat] = self._describe(seat)
        return self._shown[seat]

    def _describe(self, seat: int) -> dict[str, Any]:
        view, game, asked = self.table.view(seat), self.game, seat in self._asked
        names = game.named_actions(seat, view.names) if asked else []
        legal = np.flatnonzero(view.action_mask).tolist() if asked else []
        shown = {
            "started": self.started,
            "over": view.over,
            "away": seat in self._away,
            "turn": self.turn(seat),
            "legal": [{"action": action, "name": names[action]} for action in legal],
            "seconds": self.lobby.timing.night_step * OWN_SHARE if asked and self._secret else None,
            "status": game.status(view),
            "scene": game.scene(view),
            "event_count": len(view.events),
            "reward": self.table.returns[seat],
            "share": win_shares(self.table)[seat] if view.over else None,
        }
        if asked and (talk := game.free_talk) and (carriers := sorted(talk.carriers(view))):
            shown["words"] = {"limit": talk.limit, "actions": carriers, "say": talk.say(view)}
        tag = hashlib.blake2s(json.dumps(shown).encode(), digest_size=8).hexdigest()
        return {**shown, "tag": tag, "events": view.events}
