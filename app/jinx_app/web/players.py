"""An agent's seats, in the server's own process or in a worker that cannot slow the server."""

import atexit
import json
import multiprocessing
import os
import signal
import threading
from collections.abc import Hashable
from concurrent.futures import Future
from contextlib import suppress
from itertools import count
from multiprocessing.connection import Connection
from typing import Any

import jinx_agents
from jinx_envs import Game, Table
from jinx_envs.engine.runtime.policy import Agent, choose, has_memory, seated, words_of
from jinx_envs.engine.runtime.sampling import Sampler

_NICE = 10


class Players:
    """The copies of one agent. A `chair` names one seat of one game, and keeps its memory."""

    def __init__(self, source: Any) -> None:
        self._source = source
        self._loaded: dict[tuple[str, str], Agent] = {}
        self._seated: dict[Hashable, Any] = {}

    def _agent(self, game: Game[Any]) -> Agent:
        key = game.name, json.dumps(game.options.as_dict())
        if key not in self._loaded:
            self._loaded[key] = jinx_agents.load(game, self._source)
        return self._loaded[key]

    def prepare(self, table: Table, rehearse: bool) -> None:
        """Load the agent and, by a decision that is thrown away, compile what it needs."""
        agent = self._agent(table.game)
        if rehearse and not has_memory(agent):
            choose(seated(agent, table.game, table.seat), table, table.seat, Sampler([0]))

    def choose(self, chair: Hashable, table: Table, seat: int, luck: int) -> tuple[int, str]:
        """An action and its words. `table` is a copy."""
        if (player := self._seated.get(chair)) is None:
            player = self._seated[chair] = seated(self._agent(table.game), table.game, seat)
        action = choose(player, table, seat, Sampler([luck]))
        if words := words_of(player, table.game):
            table.copy().play(seat, action, words)  # so that bad words are the agent's failure
        return action, words

    def forget(self, chair: Hashable) -> None:
        self._seated.pop(chair, None)

    def close(self) -> None:
        self._seated.clear()


def _work(source: Any, pipe: Connection) -> None:
    """Each call has a thread, so that one that hangs or waits holds up no other."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends this
    if hasattr(os, "nice"):
        os.nice(_NICE)
    players, sending = Players(source), threading.Lock()

    def answer(number: int, method: str, arguments: tuple[Any, ...]) -> None:
        reply: tuple[int, str | None, Any]
        try:
            reply = number, None, getattr(players, method)(*arguments)
        except BaseException as error:  # the agent is the host's, and may raise anything
            reply = number, str(error) if isinstance(error, ValueError) else repr(error), None
        with sending, suppress(OSError):
            pipe.send(reply)

    with suppress(EOFError, OSError):
        while True:
            threading.Thread(target=answer, args=pipe.recv(), daemon=True).start()
    os._exit(0)  # the server has gone, and an agent's own threads must not outlive it


class WorkerPlayers:
    """`Players` in a process of its own, which starts when needed, and again if it dies."""

    def __init__(self, source: str) -> None:
        self._source, self._numbers, self._lock = source, count(), threading.Lock()
        self._worker: tuple[Any, Connection, dict[int, Future[Any]]] | None = None
        self._forgotten: list[Hashable] = []

    def _start(self) -> tuple[Any, Connection, dict[int, Future[Any]]]:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_work, args=(self._source, theirs))
        process.start()
        atexit.register(process.kill)  # or Python would wait for it as it waits for Python
        theirs.close()
        waiting: dict[int, Future[Any]] = {}
        threading.Thread(target=self._listen, args=(ours, waiting), daemon=True).start()
        return process, ours, waiting

    def _listen(self, pipe: Connection, waiting: dict[int, Future[Any]]) -> None:
        with suppress(EOFError, OSError):
            while True:
                number, fault, result = pipe.recv()
                if future := waiting.pop(number, None):
                    future.set_result((fault, result))
        with self._lock:
            self._worker = None
            for future in waiting.values():
                future.set_result(("the agent's process has stopped", None))

    def _call(self, method: str, *arguments: Any) -> Any:
        future: Future[Any] = Future()
        with self._lock:
            _, pipe, waiting = self._worker = self._worker or self._start()
            waiting[number := next(self._numbers)] = future
            with suppress(OSError):  # a dead worker's listener settles the future
                while self._forgotten:
                    pipe.send((-1, "forget", (self._forgotten.pop(),)))
                pipe.send((number, method, arguments))
        fault, result = future.result()
        if fault is not None:
            raise ValueError(fault)
        return result

    def prepare(self, table: Table, rehearse: bool) -> None:
        self._call("prepare", table, rehearse)

    def choose(self, chair: Hashable, table: Table, seat: int, luck: int) -> tuple[int, str]:
        action, words = self._call("choose", chair, table, seat, luck)
        return action, words

    def forget(self, chair: Hashable) -> None:
        self._forgotten.append(chair)  # sent with the next call, since a full pipe would block

    def close(self) -> None:
        if worker := self._worker:
            worker[0].kill()
            worker[0].join()
