"""The checkpoint of an unfinished run: one safetensors file, replaced atomically after each leg."""

import json
from pathlib import Path
from typing import Any

from jinx_agents.tensor_files import Tensors, decode, encode
from jinx_envs.engine.files import PathLike, read_bytes, write_atomically
from jinx_training.runs import CHECKPOINT

FORMAT_VERSION = 1
MAX_BYTES = 4 << 30


class Checkpoint:
    """`settings` identifies the run. Without a folder, nothing is kept."""

    def __init__(self, folder: PathLike | None, settings: Any) -> None:
        self._path = None if folder is None else Path(folder, CHECKPOINT)
        self._settings = json.loads(json.dumps(settings))

    def read(self, overwrite: bool) -> bool:
        """Whether there is a run to resume. Another run's checkpoint raises, unless overwritten."""
        if self._path is None or not self._path.exists():
            return False
        try:
            data = read_bytes(self._path, MAX_BYTES)
            about, self.tensors = decode(data, "checkpoint", FORMAT_VERSION, {"settings": list})
            if about["settings"] != self._settings:
                raise ValueError("it belongs to a run with other settings")
        except ValueError as error:
            if overwrite:
                return False
            raise ValueError(
                f"cannot resume from {self._path}: {error}; choose another folder, or overwrite it"
            ) from error
        self.about = about
        return True

    def save(self, about: dict[str, Any], tensors: Tensors) -> None:
        if self._path is not None:
            about = {"settings": self._settings} | about
            write_atomically(self._path, encode("checkpoint", FORMAT_VERSION, about, tensors))

    def remove(self) -> None:
        if self._path is not None:
            self._path.unlink(missing_ok=True)
