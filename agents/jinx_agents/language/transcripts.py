"""Transcripts: a file for each seat of each game, with a line of JSON for each call."""

import json
import secrets
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from jinx_envs import Game
from jinx_envs.engine.files import PathLike, check_stamp, read_bytes, stamp, write_atomically

FORMAT_VERSION = 2
MAX_BYTES = 256 << 20
_SINCE_VERSION_2 = (
    *("game_id", "seed", "team", "outcome", "system", "words", "usage"),
    *("aside", "suspicions"),
)


class Sitting(NamedTuple):
    """Where a seat's calls belong. None of it reaches the model."""

    game_id: str
    seed: int | None = None
    team: str | None = None


def prepare_folder(folder: PathLike, what: str = "transcripts") -> Path:
    """The folder, made and tried, so that a bad one fails before any call is paid for."""
    path = Path(folder).absolute()  # a worker may start elsewhere
    try:
        path.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
    except OSError as error:
        raise ValueError(f"cannot keep {what} in {folder}: {error.strerror}") from error
    return path


class Transcript:
    """Each file has one writer, so workers need no lock.

    A game that is played again in the same `run` replaces its file, so no call is listed twice.
    """

    def __init__(
        self, folder: Path, game: Game[Any], agent: str, seat: int, sitting: Sitting, run: str
    ) -> None:
        run = run or f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{secrets.token_hex(6)}"
        self.path = folder / f"{game.name}-{run}-{sitting.game_id}-seat{seat}.jsonl"
        self._calls: list[dict[str, Any]] = []
        self._about = {
            "game": game.name,
            "rules_version": game.version,
            "options": game.options.as_dict(),
            **sitting._asdict(),
            "agent": agent,
            "seat": seat,
            "outcome": None,
        }

    def add(self, **call: Any) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)  # on a cluster's other machines
        with self.path.open("ab" if self._calls else "wb") as file:
            file.write(self._line(call).encode())
        self._calls.append(call)

    def close(self, outcome: dict[str, Any]) -> None:
        """Put how the game ended on every line."""
        self._about["outcome"] = outcome
        if self._calls:
            write_atomically(self.path, "".join(map(self._line, self._calls)))

    def _line(self, call: dict[str, Any]) -> str:
        return json.dumps(stamp("transcript", FORMAT_VERSION, self._about | call)) + "\n"


def read_lines(path: PathLike, limit: int) -> Iterator[tuple[int, str, bool]]:
    """Each line that is not blank, with its number, and whether a line break ends it."""
    data = read_bytes(path, limit)
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} is not UTF-8 or UTF-16 text") from error
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return ((at, line, at < len(lines)) for at, line in enumerate(lines, 1) if line.strip())


def read_transcript(path: PathLike) -> list[dict[str, Any]]:
    """The calls in a transcript of at most 256 MiB, oldest first.

    The keys that version 1 lacks are None there.
    """
    calls = []
    for number, line, _ in read_lines(path, MAX_BYTES):
        try:
            call = json.loads(line)
            check_stamp(call, "transcript", FORMAT_VERSION)
        except (ValueError, RecursionError) as error:
            raise ValueError(f"cannot use line {number} of {path}: {error}") from error
        calls.append(call | {key: None for key in _SINCE_VERSION_2 if key not in call})
    return calls
