"""Stored files: written atomically, and read with errors that name the file and the cause."""

import codecs
import json
import os
import secrets
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

PathLike = str | os.PathLike[str]


def write_atomically(path: PathLike, content: str | bytes) -> None:
    """Replace a file in one step, so that a crash leaves the old one whole."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:  # the user never named the draft
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def read_bytes(path: PathLike, limit: int) -> bytes:
    try:
        with Path(path).open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > limit:
        raise ValueError(f"{path} is larger than the limit of {limit / 2**20:g} MiB")
    return data


def read_json(path: PathLike, limit: int) -> Any:
    """JSON in UTF-8 or UTF-16, with or without a byte-order mark."""
    data = read_bytes(path, limit)
    try:
        return json.loads(codecs.decode(data, json.detect_encoding(data)))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"{path} is not UTF-8 or UTF-16 text (line {line})") from error
    except json.JSONDecodeError as error:
        place = f"(line {error.lineno}, column {error.colno})"
        # A pasted file is often one long line, in which a column is hard to find.
        if near := error.doc[max(error.pos - 12, 0) : error.pos + 12].strip():
            place += f", near {near!r}"
        raise ValueError(f"{path} is not valid JSON: {error.msg} {place}") from error
    except ValueError as error:
        raise ValueError(f"{path} holds a number that is too long") from error
    except RecursionError:
        raise ValueError(f"{path} is nested too deeply") from None


def stamp(kind: str, version: int, content: Mapping[str, Any]) -> dict[str, Any]:
    """`content` headed by its format's name and version."""
    return {"format": f"jinx-{kind}", "format_version": version, **content}


def check_stamp(data: Any, kind: str, newest: int) -> int:
    """The format version of stored data; raises unless this release can read it."""
    if not isinstance(data, dict) or data.get("format") != f"jinx-{kind}":
        raise ValueError(f'it is not a Jinx {kind} file: it lacks "format": "jinx-{kind}"')
    version = data.get("format_version")
    if type(version) is not int or version < 1:
        raise ValueError(f"its format_version is {version!r}, not a whole number from 1")
    if version > newest:
        raise ValueError(f"it has format {version}, and this release reads up to {newest}; upgrade")
    return version
