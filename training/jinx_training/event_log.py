"""TensorBoard's log of a run."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.summary.writer.record_writer import RecordWriter

from jinx_envs.engine.files import PathLike
from jinx_training.runs import LOGS

PATTERN = "events.out.tfevents.*"


class EventLog:
    """Writes at once. TensorBoard's own writer has a thread, where a full disk is a traceback."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._path = folder / PATTERN.replace("*", f"{time.time():.6f}.{os.getpid()}")
        self._append(Event(wall_time=time.time(), file_version="brain.Event:2"))

    def record(self, scalars: Mapping[str, float], step: int) -> None:
        event = Event(wall_time=time.time(), step=step)
        for tag, value in scalars.items():
            event.summary.value.add(tag=tag, simple_value=value)
        self._append(event)

    def _append(self, event: Event) -> None:
        try:
            with self._path.open("ab") as file:
                RecordWriter(file).write(event.SerializeToString())
        except OSError as error:  # a failed write does not name its file
            raise OSError(error.errno, error.strerror, str(self._path)) from error


@contextmanager
def run_log(folder: PathLike | None, resumed: bool) -> Iterator[EventLog | None]:
    """The log in a run's folder. An earlier run's logs go only once this one has finished."""
    if folder is None:
        yield None
        return
    earlier = [] if resumed else list(Path(folder, LOGS).glob(PATTERN))
    yield EventLog(Path(folder, LOGS))
    for path in earlier:
        path.unlink(missing_ok=True)
