"""Runs a measurement in a fresh process that is held to one core."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from pkgutil import resolve_name
from typing import Any

_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
SETTINGS = {"JAX_PLATFORMS": "cpu", **dict.fromkeys(_ONE_THREAD, "1")}


@contextmanager
def _one_core() -> Iterator[None]:
    """A child inherits this thread's core, so it is pinned before any library starts a thread."""
    if sys.platform != "linux":
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})  # core 0 tends to serve the interrupts
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def run_script(script: str, request: Any, pinned: bool = True, /, **environment: str) -> Any:
    """Run Python source with `request`, as JSON, for its argument. Its last line is the reply."""
    with _one_core() if pinned else nullcontext():
        done = subprocess.run(
            [sys.executable, "-P", "-c", script, json.dumps(request)],
            env={**os.environ, **SETTINGS, **environment},
            stdout=subprocess.PIPE,
            check=False,
        )
    if done.returncode:
        raise ChildProcessError(f"the measuring process ended with status {done.returncode}")
    return json.loads(done.stdout.splitlines()[-1])


def isolated(function: Callable[..., Any], pinned: bool = True, /, **arguments: Any) -> Any:
    """`function(**arguments)` in a fresh process. Arguments and result travel as JSON."""
    name = f"{function.__module__}:{function.__name__}"
    return run_script(f"from {__name__} import serve; serve()", [name, arguments], pinned)


def serve() -> None:
    name, arguments = json.loads(sys.argv[1])
    with redirect_stdout(sys.stderr):
        reply = resolve_name(name)(**arguments)
    print(json.dumps(reply))
