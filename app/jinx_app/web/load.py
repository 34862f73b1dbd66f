"""`python -m jinx_app.web.load`: many people at a server of its own, which is then killed."""

import asyncio
import json
import random
import re
import sys
import time
from argparse import ArgumentParser
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from jinx_app.arguments import add_json, add_seed, natural, positive
from jinx_app.web.database import Database
from jinx_app.web.stored import decisions_of

SEATS = 4
TARGET_MS = 100
THOUGHT = 2.0  # seconds
# Games of one round, so that people keep passing through the waiting room.
_STUDY = f"""
game = "guess"
opponents = ["scripted"]
games_per_person = 200
max_participants = 5000
people_per_table = {SEATS}
simulated = true
consent = "None is needed."
completion_code = "NONE"
options.players = {SEATS}
"""


def ponder(observation: Any, action_mask: Any) -> Any:
    """A stand-in for a searching agent: it keeps a core busy in Python, then plays at random."""
    until = time.monotonic() + THOUGHT
    while time.monotonic() < until:
        sum(range(10_000))
    return action_mask


class Connection:
    """Just enough HTTP for this server. A full client would take the CPU that is being measured."""

    def __init__(self, port: int, token: str) -> None:
        self._port, self._token = port, token
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def call(self, path: str, body: Any = None) -> Any:
        self._streams = self._streams or await asyncio.open_connection("127.0.0.1", self._port)
        reader, writer = self._streams
        text = "" if body is None else json.dumps(body)
        writer.write(
            f"{'POST' if text else 'GET'} /api/{path} HTTP/1.1\r\nhost: 127.0.0.1\r\n"
            f"authorization: Bearer {self._token}\r\ncontent-type: application/json\r\n"
            f"content-length: {len(text)}\r\n\r\n{text}".encode()
        )
        head = await reader.readuntil(b"\r\n\r\n")
        reply = await reader.readexactly(int(re.findall(rb"content-length: (\d+)", head)[0]))
        if not head.startswith(b"HTTP/1.1 200"):
            raise RuntimeError(f"{path} was refused: {reply.decode()}")
        return json.loads(reply)

    def close(self) -> None:
        if self._streams:
            self._streams[1].close()


@dataclass
class Person:
    """One person in one game."""

    token: str
    acknowledged: list[int] = field(default_factory=list)
    waits: list[float] = field(default_factory=list)

    async def play(self, port: int, luck: random.Random) -> None:
        """As a page does: one connection always polls, and another sends the moves."""
        asked: asyncio.Queue[Any] = asyncio.Queue()

        async def watch() -> None:
            view: Any = {"tag": "", "event_count": 0}
            turn = -1
            while not view.get("over"):
                view = await poll.call(f"seat/view?tag={view['tag']}&since={view['event_count']}")
                if view["legal"] and view["turn"] != turn:
                    turn = view["turn"]
                    asked.put_nowait(view)
            asked.put_nowait(None)

        async def decide() -> None:
            while view := await asked.get():
                await asyncio.sleep(luck.lognormvariate(0.4, 0.5))  # a median of 1.5 seconds
                action, start = luck.choice(view["legal"])["action"], time.perf_counter()
                move = {"turn": view["turn"], "action": action, "since": view["event_count"]}
                await send.call("seat/move", move)
                self.waits.append(time.perf_counter() - start)
                self.acknowledged.append(action)

        poll, send = Connection(port, self.token), Connection(port, self.token)
        with closing(poll), closing(send):
            async with asyncio.TaskGroup() as group:
                group.create_task(watch())
                group.create_task(decide())


async def _take_part(port: int, luck: random.Random, games: list[Person]) -> None:
    """Join the study, then wait for a table and play, over and over. Each game joins `games`."""
    with closing(Connection(port, "")) as stranger:
        token = (await stranger.call("study/about"))["token"]
    with closing(Connection(port, token)) as page:
        await page.call("study/join", {"consent": True})
        while True:
            if seat := (await page.call("study/next?hold=true", {})).get("seat"):
                games.append(game := Person(seat))
                await game.play(port, luck)


@asynccontextmanager
async def _server(database: Path) -> AsyncIterator[tuple[int, str]]:
    """The port and host token of a server, which ends by SIGKILL. A config makes it a study's."""
    config = database.with_suffix(".toml")
    command = ["study", str(config)] if config.exists() else ["serve", "--database", str(database)]
    command += [] if config.exists() else ["--agent", "ponder=jinx_app.web.load:ponder"]
    words = ["-m", "jinx_app", *command, "--port", "0"]
    process = await asyncio.create_subprocess_exec(
        sys.executable, *words, stdout=asyncio.subprocess.PIPE
    )
    try:
        assert process.stdout
        async for line in process.stdout:
            if found := re.search(r"127\.0\.0\.1:(\d+)\S*#(\S+)", line.decode()):
                yield int(found[1]), found[2]
                return
        raise RuntimeError("the server did not start")
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


async def _seat_people(
    port: int, host_token: str, tables: int, agent: str | None = None
) -> list[Person]:
    """An `agent` takes all seats but the first."""
    seats = [{"name": f"Seat {n + 1}", "agent": agent if n else None} for n in range(SEATS)]
    wanted = {"game": "guess", "options": {"rounds": 1000}, "seats": seats}
    with closing(Connection(port, host_token)) as host:
        made = [await host.call("host/tables", wanted) for _ in range(tables)]
    return [Person(seat["token"]) for table in made for seat in table["seats"] if seat["token"]]


def count_lost(acknowledged: Iterable[int], kept: list[int]) -> int:
    return sum(kept[turn : turn + 1] != [action] for turn, action in enumerate(acknowledged))


async def _lost(path: Path, people: list[Person]) -> int:
    """Moves that the file lacks, or that a restarted server does not count as made."""
    lost = 0
    async with _server(path) as (port, _):
        with closing(Database(path, create=False)) as database:
            for person in people:
                with closing(Connection(port, person.token)) as page:
                    turn = (await page.call("seat/view"))["turn"]
                query = "SELECT table_id, seat FROM seats WHERE token = ?"
                ((table, seat),) = database.rows(query, person.token)
                kept = [r["action"] for r in decisions_of(database, table) if r["seat"] == seat]
                lost += count_lost(person.acknowledged, kept[:turn])
    return lost


async def measure(
    tables: int, seconds: float, seed: int, waiting_room: bool = False, thinking: int = 0
) -> dict[str, Any]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "load.sqlite")
        lucks = [random.Random(f"{seed} {number}") for number in range(tables * SEATS)]
        if waiting_room:
            path.with_suffix(".toml").write_text(_STUDY)
        async with _server(path) as (port, host_token):
            people = [] if waiting_room else await _seat_people(port, host_token, tables)
            patient = await _seat_people(port, host_token, thinking, "ponder")
            playing = [
                asyncio.create_task(
                    _take_part(port, luck, people) if waiting_room else people[n].play(port, luck)
                )
                for n, luck in enumerate(lucks)
            ]
            playing += [asyncio.create_task(each.play(port, random.Random(0))) for each in patient]
            stopped, _ = await asyncio.wait(playing, timeout=seconds)
            for task in stopped:
                raise RuntimeError("a person was stopped before the kill") from task.exception()
        await asyncio.gather(*playing, return_exceptions=True)  # the kill ends each with an error
        lost = await _lost(path, people)
    waits = [1000 * wait for person in people for wait in person.waits]
    if not waits:
        raise RuntimeError("no move was acknowledged; allow more seconds")
    median, high, longest = np.percentile(waits, [50, 95, 100]).round(1).tolist()
    counts = {"people": len(lucks), "seconds": seconds, "moves": len(waits), "lost": lost}
    if thinking:
        counts["moves_against_thinking"] = sum(len(each.acknowledged) for each in patient)
    counts["tables"] = len(people) // SEATS
    return {**counts, "median_ms": median, "p95_ms": high, "max_ms": longest}


def main() -> int:
    parser = ArgumentParser(prog="python -m jinx_app.web.load", description=__doc__)
    parser.add_argument("--tables", type=positive, default=50, help="of four people; default: 50")
    parser.add_argument("--seconds", type=positive, default=15, help="of play; default: 15")
    either = parser.add_mutually_exclusive_group()
    either.add_argument(
        "--waiting-room", action="store_true", help="a study of short games, each after a wait"
    )
    either.add_argument(
        "--thinking",
        type=natural,
        default=0,
        help="further tables, where a stand-in for a searching agent burns CPU for 2 s a move",
    )
    add_seed(parser)
    add_json(parser)
    args = parser.parse_args()
    if args.waiting_room and args.tables > 50:
        parser.error("at most 200 people can join a study at once, which is 50 tables")
    result = asyncio.run(
        measure(args.tables, args.seconds, args.seed, args.waiting_room, args.thinking)
    )
    report = (
        "{people} people made {moves} moves at {tables} tables in {seconds} s\n"
        "acknowledgement: median {median_ms} ms, 95th percentile {p95_ms} ms "
        "(target {target}), longest {max_ms} ms\n"
        "acknowledged moves lost across kill -9: {lost}"
    )
    if args.thinking:
        report += (
            "\nmoves meanwhile against a stand-in for a searching agent, which are not timed: "
            "{moves_against_thinking}"
        )
    print(json.dumps(result) if args.json else report.format(**result, target=TARGET_MS))
    return 1 if result["lost"] else 0


if __name__ == "__main__":
    sys.exit(main())
