"""All the tables of one server, and the agents that its host allows."""

import asyncio
import json
import os
import secrets
import time
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import jinx_agents
from jinx_app.web.agent_threads import AgentThreads
from jinx_app.web.bots import log
from jinx_app.web.database import Database, DatabaseError
from jinx_app.web.live_table import LiveTable
from jinx_app.web.players import Players, WorkerPlayers
from jinx_app.web.timing import ResponseTimes, Timing
from jinx_envs import Game, Table
from jinx_envs.engine.names import one_line

MAX_NAME = 40
MAX_OPEN_TABLES = 5000
CHECKPOINT_EVERY = 5  # seconds
_REPORT_EVERY = 60  # seconds between lines about one fault of the database
_KEPT_FINISHED = 200  # finished tables that stay in memory
# These answer in moments, as a weights file does. Any other agent has processes of its own.
_QUICK = ("random", "scripted", "stranger", "ppo", "selfplay")
_WORKERS = min(max((os.cpu_count() or 1) - 1, 1), 4)  # for each such agent


class StrandedError(ValueError):
    """This server lacks an agent or the rules that a table needs."""


class Seat(NamedTuple):
    name: str
    agent: str | None = None
    """A name on the host's list, or None for a person."""


def new_token() -> str:
    return secrets.token_urlsafe(24)


def _as_read(name: str) -> str:
    """What tells one name from another, to the eye."""
    plain = unicodedata.normalize("NFKC", name).casefold()
    return " ".join("".join(c for c in plain if unicodedata.category(c) != "Cf").split())


def _check_names(names: Sequence[str]) -> None:
    for name in names:
        if not _as_read(name) or len(name) > MAX_NAME or one_line(name) != name:
            raise ValueError(
                f"a seat's name is one line of 1 to {MAX_NAME} characters: {name!r:.80}"
            )
        if sum(_as_read(other) == _as_read(name) for other in names) > 1:
            raise ValueError(f"each seat needs its own name, and two are called {name}")


class Lobby:
    """`agents` adds the host's own to the shipped ones: each name's path or module:callable."""

    def __init__(
        self, database: Database, timing: Timing, agents: Mapping[str, Any] | None = None
    ) -> None:
        database.claim()
        database.check()
        self.database, self.timing = database, timing
        self.host_token = database.setting("host_token", new_token())
        self.response_times, self.agent_threads = ResponseTimes(), AgentThreads()
        self._own_agents = dict(agents or {})
        self._players: dict[str, Sequence[Players | WorkerPlayers]] = {}
        self._live: dict[int, LiveTable] = {}
        self.stranded: dict[int, str] = {}
        """Why each table cannot go on, for which this server lacks an agent or rules."""
        self.stopping = False
        self._reported: dict[str, float] = {}

    def report(self, error: DatabaseError) -> None:
        """Tell the host. Every table and request meets the same fault, so not each time."""
        now, last = time.monotonic(), self._reported.get(str(error))
        if last is None or now - last >= _REPORT_EVERY:
            self._reported[str(error)] = now
            log.error("jinx: %s. Games wait until it can be used again.", error)

    async def keep_file_current(self) -> None:
        """SQLite alone can leave a whole small study in its log, which a kill then strands."""
        while True:
            await asyncio.sleep(CHECKPOINT_EVERY)
            try:
                self.database.checkpoint()
            except DatabaseError as error:
                self.report(error)

    def agent_names(self, game: str) -> list[str]:
        return list(dict.fromkeys([*jinx_agents.agent_names(game), *self._own_agents]))

    def stand_in(self, game: Game[Any]) -> str:
        return "scripted" if "scripted" in jinx_agents.agent_names(game.name) else "random"

    def _pool(self, name: str) -> Sequence[Players | WorkerPlayers]:
        if name not in self._players:
            source = self._own_agents.get(name, name)
            if not isinstance(source, str) or source in _QUICK or Path(source).is_file():
                self._players.setdefault(name, [Players(source)])
            else:
                self._players.setdefault(name, [WorkerPlayers(source) for _ in range(_WORKERS)])
        return self._players[name]

    def players(self, name: str, table_id: int) -> Players | WorkerPlayers:
        pool = self._pool(name)
        return pool[table_id % len(pool)]

    def misfit(self, game: Game[Any], name: str) -> str:
        """Why an agent cannot play with these options, or "". The host's own code is trusted to."""
        source = self._own_agents.get(name, name)
        if isinstance(source, str) and ":" in source and not Path(source).is_file():
            return ""
        try:
            jinx_agents.load(game, source)
        except ValueError as error:
            return str(error)
        return ""

    def prepare(self, game: Game[Any], agents: Sequence[str]) -> None:
        """Load and compile all that a table needs. It can take a minute, so use a thread.

        A request can give nothing but a name on the host's list.
        """
        table, known = Table(game), self.agent_names(game.name)
        table.reset(0)
        for name in dict.fromkeys([*agents, self.stand_in(game)]):
            if name not in known:
                raise ValueError(f"the agents are {', '.join(known)}, not {name!r:.80}")
            for players in self._pool(name):
                players.prepare(table, rehearse=name not in self._own_agents)

    def create(
        self,
        game: Game[Any],
        seats: Sequence[Seat],
        participant: int | None = None,
        seed: int | None = None,
    ) -> int:
        """Store a table whose game and agents are prepared, and return its id."""
        names = [seat.name for seat in seats]
        if len(names) != game.players:
            raise ValueError(f"this game has {game.players} seats, not {len(names)}")
        _check_names(names)
        if all(seat.agent for seat in seats):
            raise ValueError("a table needs at least one person")
        database = self.database
        if (
            database.rows("SELECT count(*) FROM tables WHERE finished IS NULL")[0][0]
            >= MAX_OPEN_TABLES
        ):
            raise ValueError(f"at most {MAX_OPEN_TABLES:,} tables can be open at once")
        with database.transaction():
            table_id = database.run(
                "INSERT INTO tables (game, rules_version, options, seed, created, participant, "
                "timing) VALUES (?, ?, ?, ?, ?, ?, ?)",
                *(game.name, game.version, json.dumps(game.options.as_dict())),
                *(secrets.randbits(63) if seed is None else seed, time.time(), participant),
                self.timing.mode,
            )
            for number, seat in enumerate(seats):
                token = None if seat.agent else new_token()
                database.run(
                    "INSERT INTO seats VALUES (?, ?, ?, ?, ?)", table_id, number, *seat, token
                )
        return table_id

    def live_table(self, table_id: int) -> LiveTable:
        if table_id in self.stranded:
            raise StrandedError("This game cannot go on for now; please tell the host.")
        if table_id not in self._live:
            finished = [key for key, live in self._live.items() if live.table.over]
            for key in finished[:-_KEPT_FINISHED]:
                del self._live[key]
            (row,) = self.database.rows("SELECT * FROM tables WHERE id = ?", table_id)
            self._live[table_id] = LiveTable(self, row)
        return self._live[table_id]

    def find(self, token: str) -> tuple[LiveTable, int] | None:
        """The table and seat that a token opens."""
        for row in self.database.rows("SELECT table_id, seat FROM seats WHERE token = ?", token):
            return self.live_table(row["table_id"]), row["seat"]
        return None

    def resume(self) -> None:
        """Go on with every game that was in play, on fresh clocks."""
        for (table_id,) in self.database.rows("SELECT id FROM tables WHERE finished IS NULL"):
            try:
                live = self.live_table(table_id)
                self.prepare(live.game, [name for name in live.agents if name])
            except Exception as error:  # a host's agent can raise anything as it loads
                log.warning("table %d is left as it is: %s", table_id, error)
                self._live.pop(table_id, None)
                self.stranded[table_id] = str(error)
                continue
            if live.started:
                live.run()

    def forget(self, table_id: int) -> None:
        """Stop a table, before its rows are deleted."""
        self.stranded.pop(table_id, None)
        if live := self._live.pop(table_id, None):
            live.close()

    def remove_words(self, table_id: int, seat: int) -> None:
        """Stop showing what a seat said, once it is gone from the database."""
        if live := self._live.get(table_id):
            live.remove_words(seat)

    def end_long_polls(self) -> None:
        self.stopping = True
        for live in self._live.values():
            live.notify()

    def close(self) -> None:
        for table_id in list(self._live):
            self.forget(table_id)
        for pool in self._players.values():
            for players in pool:
                players.close()
