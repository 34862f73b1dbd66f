"""All the tables of one server, and the agents that its host allows."""

import asyncio
import json
import secrets
import time
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import jinx_agents
from jinx_app.web.agent_threads import AgentThreads
from jinx_app.web.database import Database, DatabaseError
from jinx_app.web.live_table import LiveTable, log
from jinx_app.web.timing import ResponseTimes, Timing
from jinx_envs import Game, Table
from jinx_envs.engine.runtime.policy import Agent, choose, has_memory, seated
from jinx_envs.engine.runtime.sampling import Sampler

MAX_NAME = 40
MAX_OPEN_TABLES = 5000
CHECKPOINT_EVERY = 5  # seconds
_REPORT_EVERY = 60  # seconds between lines about one fault of the database
_KEPT_FINISHED = 200  # finished tables that stay in memory


class Seat(NamedTuple):
    name: str
    agent: str | None = None
    """A name on the host's list, or None for a person."""


def new_token() -> str:
    return secrets.token_urlsafe(24)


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
        self._loaded: dict[tuple[str, str, str], Agent] = {}
        self._live: dict[int, LiveTable] = {}
        self._stranded: set[int] = set()  # tables that this server lacks an agent or rules for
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

    def agent(self, game: Game[Any], name: str) -> Agent:
        """An agent on the host's list. A request can give nothing but one of those names."""
        if name not in self.agent_names(game.name):
            raise ValueError(f"the agents are {', '.join(self.agent_names(game.name))}")
        key = (game.name, json.dumps(game.options.as_dict()), name)
        if key not in self._loaded:
            self._loaded[key] = jinx_agents.load(game, self._own_agents.get(name, name))
        return self._loaded[key]

    def prepare(self, game: Game[Any], agents: Sequence[str]) -> None:
        """Load and compile all that a table needs. It can take a minute, so use a thread."""
        table = Table(game)
        table.reset(0)
        for name in {*agents, self.stand_in(game)}:
            agent = self.agent(game, name)
            if name not in self._own_agents and not has_memory(agent):
                choose(seated(agent, game, table.seat), table, table.seat, Sampler([0]))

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
        fitting = all(0 < len(name) <= MAX_NAME and name.isprintable() for name in names)
        if not fitting or len({name.strip().casefold() for name in names} - {""}) < len(names):
            raise ValueError(f"each seat needs its own name, of 1 to {MAX_NAME} visible characters")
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
                "INSERT INTO tables (game, rules_version, options, seed, created, participant) "
                "VALUES (?, ?, ?, ?, ?, ?)",
                *(game.name, game.version, json.dumps(game.options.as_dict())),
                *(secrets.randbits(63) if seed is None else seed, time.time(), participant),
            )
            for number, seat in enumerate(seats):
                token = None if seat.agent else new_token()
                database.run(
                    "INSERT INTO seats VALUES (?, ?, ?, ?, ?)", table_id, number, *seat, token
                )
        return table_id

    def live_table(self, table_id: int) -> LiveTable:
        if table_id in self._stranded:
            raise ValueError("This game cannot go on for now; please tell the host.")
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
                self._stranded.add(table_id)
                continue
            if live.started:
                live.run()

    def forget(self, table_id: int) -> None:
        """Stop a table, before its rows are deleted."""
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
