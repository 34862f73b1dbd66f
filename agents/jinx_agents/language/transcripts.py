"""Transcripts: a file for each seat of each game, with a line of JSON for each call."""

import json
import secrets
import tempfile
import time
from pathlib import Path
from typing import Any

from jinx_envs import Game
from jinx_envs.engine.files import PathLike, check_stamp, read_bytes, stamp

FORMAT_VERSION = 1
MAX_BYTES = 256 << 20


def prepare_folder(folder: PathLike) -> Path:
    """The folder, made and tried, so that a bad one fails before any call is paid for."""
    path = Path(folder).absolute()  # a worker may start elsewhere
    try:
        path.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
    except OSError as error:
        raise ValueError(f"cannot keep transcripts in {folder}: {error.strerror}") from error
    return path


class Transcript:
    """Each file has one writer, so workers need no lock."""

    def __init__(self, folder: Path, game: Game[Any], agent: str, seat: int) -> None:
        began = time.strftime("%Y%m%d-%H%M%S", time.gmtime())
        self.path = folder / f"{game.name}-{began}-{secrets.token_hex(6)}-seat{seat}.jsonl"
        self._about = {
            "game": game.name,
            "rules_version": game.version,
            "options": game.options.as_dict(),
            "agent": agent,
            "seat": seat,
        }

    def add(self, **call: Any) -> None:
        line = json.dumps(stamp("transcript", FORMAT_VERSION, self._about | call))
        self.path.parent.mkdir(parents=True, exist_ok=True)  # on a cluster's other machines
        with self.path.open("ab") as file:
            file.write(f"{line}\n".encode())


def read_transcript(path: PathLike) -> list[dict[str, Any]]:
    """The calls in a transcript of at most 256 MiB, oldest first."""
    data = read_bytes(path, MAX_BYTES)
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} is not UTF-8 or UTF-16 text") from error
    calls = []
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if line.strip():
            try:
                calls.append(json.loads(line))
                check_stamp(calls[-1], "transcript", FORMAT_VERSION)
            except (ValueError, RecursionError) as error:
                raise ValueError(f"cannot use line {number} of {path}: {error}") from error
    return calls
