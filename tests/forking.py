"""Runs scripts in forks of one process, which has loaded what takes a fresh Python seconds.

Of Jinx it has imported only `jinx_envs` and the games' rules, and it has started no thread.
"""

import gc
import json
import os
import runpy
import subprocess
import sys
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

SLOW_LIBRARIES = ("scipy.stats", "torch._dynamo", "sb3_contrib")


@contextmanager
def forker():
    """Gives a function that runs a script in its own folder, and returns its status and stderr."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-P", __file__], **pipes) as parent:

        def run(script):
            print(json.dumps(str(script)), file=parent.stdin, flush=True)
            return int(parent.stdout.readline()), script.with_suffix(".err").read_text("utf-8")

        yield run


def become(script):
    for stream, suffix in ((1, ".out"), (2, ".err")):
        os.dup2(os.open(script.with_suffix(suffix), os.O_WRONLY | os.O_CREAT), stream)
    os.chdir(script.parent)
    sys.argv, sys.path[:0] = [str(script)], [str(script.parent)]
    runpy.run_path(str(script), run_name="__main__")


def serve():
    import jinx_envs

    for library in SLOW_LIBRARIES:
        import_module(library)
    for name in jinx_envs.game_names():
        jinx_envs.Table(name)
    gc.freeze()
    for line in sys.stdin:
        if not (child := os.fork()):
            return become(Path(json.loads(line)))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


if __name__ == "__main__":
    serve()
