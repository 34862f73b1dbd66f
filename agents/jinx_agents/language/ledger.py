"""Every paid call of a run: summed, held to a budget, and kept so that none is paid for twice."""

import json
import os
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from jinx_agents.language.transcripts import prepare_folder, read_lines
from jinx_agents.language.usage import Reply, Usage, check_amount
from jinx_envs.engine.files import PathLike, check_stamp, stamp

FORMAT_VERSION = 1
MAX_BYTES = 1 << 30
_KIND = "call"
_writing = threading.RLock()


class BudgetSpentError(ValueError):
    """The run stopped before a call, since its budget is spent."""


class Ledger:
    """Counts the calls of the agents that share it, and lets none start once `budget` is spent.

    With a `folder`, each reply is saved as it arrives. A later run with that folder is given the
    saved replies in place of new calls, and its sums and its budget include them.
    """

    def __init__(self, folder: PathLike | None = None, *, budget: float | None = None) -> None:
        self.budget = None if budget is None else check_amount("budget", budget)
        self.usage: dict[str, Usage] = {}
        """By the agent's name."""
        self.reused = 0
        """The calls that were answered from the folder."""
        self._counted: set[str] = set()
        self._open(folder)

    def __reduce__(self) -> tuple[Any, ...]:
        return _in_worker, (self.folder, self.budget, self.run)

    @property
    def total(self) -> Usage:
        return sum(self.usage.values(), Usage())

    @contextmanager
    def kept_in(self, folder: PathLike) -> Iterator[None]:
        """Use `folder` for a while, unless the ledger has one of its own."""
        own = self.folder
        if own is None:
            self._open(folder)
        try:
            yield
        finally:
            self._read()  # what workers added
            if own is None:
                self._open(None)

    def recall(self, key: str) -> tuple[Reply, Usage] | None:
        found = self._saved.get(key)
        self.reused += found is not None
        return found

    def check_budget(self) -> None:
        if self.budget is not None and (spent := self.total.cost) >= self.budget:
            kept = f"; every reply is kept in {self.folder}, and a larger budget resumes the run"
            raise BudgetSpentError(
                f"the budget of {self.budget:g} is spent ({spent:.4g} in {self.total.calls:,} "
                f"calls){kept if self.folder else ''}"
            )

    def add(self, key: str, agent: str, reply: Reply, usage: Usage) -> None:
        with _writing:
            self._count(agent, usage)
            if self.folder is None:
                return
            self._saved[key] = reply, usage
            self._counted.add(number := secrets.token_hex(8))
            call = {"id": number, "run": self.run, "key": key, "agent": agent, "reply": reply}
            about = {"problem": reply.problem, "usage": asdict(usage)}
            line = json.dumps(stamp(_KIND, FORMAT_VERSION, call | about))
            self.folder.mkdir(parents=True, exist_ok=True)  # on a cluster's other machines
            with (self.folder / f"{self._writer}-{os.getpid()}.jsonl").open("ab") as file:
                file.write(f"{line}\n".encode())

    def _count(self, agent: str, usage: Usage) -> None:
        # A new dict, since other threads may be summing the old one.
        self.usage = {**self.usage, agent: self.usage.get(agent, Usage()) + usage}

    def _open(self, folder: PathLike | None) -> None:
        self.folder = None if folder is None else prepare_folder(folder, "calls")
        # Each opening writes a file of its own, so nothing follows a line that a kill cut short.
        self._writer = secrets.token_hex(6)
        self.run = self._writer if self.folder else ""
        """What a run shares with the runs that resume it."""
        self._saved: dict[str, tuple[Reply, Usage]] = {}
        self._read()

    def _read(self) -> None:
        for path in sorted(self.folder.glob("*.jsonl")) if self.folder else ():
            for number, line, whole in read_lines(path, MAX_BYTES):
                try:
                    self._take(json.loads(line))
                except (ValueError, KeyError, TypeError, RecursionError) as error:
                    if whole:
                        raise ValueError(_damaged(path, number, error)) from error

    def _take(self, call: Any) -> None:
        check_stamp(call, _KIND, FORMAT_VERSION)
        usage, problem = Usage(**call["usage"]), call["problem"]
        for name, value in asdict(usage).items():
            check_amount(name, value)
        texts = [call[key] for key in ("id", "run", "key", "agent", "reply")]
        texts.append(problem or "")
        if not (all(isinstance(text, str) for text in texts) and call["run"].isalnum()):
            raise ValueError("its id, run, key, agent, reply and problem must be text")
        self._saved.setdefault(call["key"], (Reply(call["reply"], problem=problem), usage))
        self.run = call["run"]
        if call["id"] not in self._counted:
            self._counted.add(call["id"])
            self._count(call["agent"], usage)


def _damaged(path: Path, number: int, error: Exception) -> str:
    cause = f"it lacks {error}" if isinstance(error, KeyError) else error
    return f"cannot use line {number} of {path}: {cause}; delete it to make that call again"


def _in_worker(folder: Path | None, budget: float | None, run: str) -> Ledger:
    ledger = Ledger(folder, budget=budget)
    ledger.run = run
    return ledger
