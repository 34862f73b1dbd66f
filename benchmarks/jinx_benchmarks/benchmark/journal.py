"""A run's finished games on disk: a JSON line of settings, and then one for each chunk."""

import codecs
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np

from jinx_benchmarks.benchmark.trials import Chunk, Outcome
from jinx_envs.engine.files import check_stamp, read_bytes, stamp, write_atomically

FORMAT_VERSION = 1
FILE = "games.jsonl"
MAX_BYTES = 1 << 30
_KIND = "benchmark-games"


class Journal:
    """Opens the journal at `path`, or starts one. It must be of this protocol and these agents.

    `agents` gives the fingerprint of each label: first the agent under test, and then those that
    it is compared with, which may be more than were saved.
    """

    def __init__(self, path: Path, protocol: str, agents: Mapping[str, str]) -> None:
        self._path, self._protocol, self._agents = path, protocol, dict(agents)
        self.outcomes: dict[Chunk, Outcome] = {}
        if path.exists():
            try:
                self._read()
            except ValueError as error:
                raise ValueError(f"cannot resume from {path}: {error}") from error
        self.rewrite()

    def rewrite(self, failed: str | None = None) -> None:
        """An agent that `failed` loses its fingerprint, so that it may be mended and go on."""
        agents = {name: None if name == failed else each for name, each in self._agents.items()}
        head = stamp(_KIND, FORMAT_VERSION, {"protocol": self._protocol, "agents": agents})
        lines = [json.dumps(head) + "\n", *map(_line, self.outcomes.values())]
        write_atomically(self._path, "".join(lines))

    def add(self, outcome: Outcome) -> None:
        self.outcomes[outcome.chunk] = outcome
        with self._path.open("a", encoding="utf-8") as file:
            file.write(_line(outcome))
            file.flush()
            os.fsync(file.fileno())

    def _read(self) -> None:
        data = read_bytes(self._path, MAX_BYTES)
        text = codecs.decode(data, json.detect_encoding(data), "replace")
        lines = [(at, line) for at, line in enumerate(text.splitlines(True), 1) if line.strip()]
        if not lines:
            return
        head = _parsed(lines[0][1])
        check_stamp(head, _KIND, FORMAT_VERSION)
        for number, line in lines[1:]:
            if outcome := _outcome(_parsed(line)):
                self.outcomes[outcome.chunk] = outcome
            elif line.endswith(("\n", "\r")):  # otherwise a kill cut the last line short
                raise ValueError(f"line {number} is damaged; delete it to play its games again")
        if self.outcomes:
            self._check(head)

    def _check(self, head: dict[str, Any]) -> None:
        saved = head.get("agents")
        if head.get("protocol") != self._protocol:
            fault = f"it is of the protocol {head.get('protocol')}, not {self._protocol}"
        elif not (isinstance(saved, dict) and saved and self._takes_in(list(saved))):
            fault = f"it is of other agents than {', '.join(self._agents)}"
        elif changed := [n for n, old in saved.items() if old not in (None, self._agents[n])]:
            fault = f"{changed[0]} has changed since it was saved"
        else:
            return
        raise ValueError(f"{fault}; use another folder")

    def _takes_in(self, labels: list[str]) -> bool:
        return labels[0] == next(iter(self._agents)) and set(labels) <= set(self._agents)


def _parsed(line: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _checksum(content: Mapping[str, Any]) -> int:
    return crc32(json.dumps(content, sort_keys=True).encode())


def _plain(values: Any) -> Any:
    return (values.astype(np.int64) if (values % 1 == 0).all() else values).tolist()


def _line(outcome: Outcome) -> str:
    (trial, deals), columns, _ = outcome
    content = {"trial": trial, "first_deal": deals.start}
    content |= {name: _plain(values) for name, values in columns.items()}
    return json.dumps({**content, "checksum": _checksum(content)}, separators=(",", ":")) + "\n"


def _outcome(content: Any) -> Outcome | None:
    if not isinstance(content, dict) or content.pop("checksum", None) != _checksum(content):
        return None
    trial, first = content.pop("trial"), content.pop("first_deal")
    columns = {name: np.array(values, np.float64) for name, values in content.items()}
    return Outcome(Chunk(trial, range(first, first + len(columns["won"]))), columns)
