"""Finds the command, runs it, and turns bad input into one line and exit status 2."""

import argparse
import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from importlib.metadata import version
from typing import Any, NoReturn

from jinx_app.commands import COMMANDS
from jinx_envs.engine.extras import explain_missing
from jinx_envs.engine.names import one_line


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message} (see {self.prog} --help)")


def _run(argv: Sequence[str]) -> None:
    parser = _Parser(prog="jinx", description="Games of bluff and hidden information, for RL.")
    parser.add_argument("--version", action="version", version=version("jinx-envs"))
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    chosen = None
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if argv and argv[0] == name:  # only this one is imported
            chosen = import_module(f"jinx_app.commands.{name.replace('-', '_')}")
            chosen.add_arguments(command)
    args = parser.parse_args(argv)
    if chosen is None:
        parser.print_help()
    else:
        chosen.run(args)


@contextmanager
def _plain_notices() -> Iterator[None]:
    """Print our own warnings as one line each, without Python's file name and source line."""
    usual = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *where: Any, **more: Any) -> None:
        if category.__module__.startswith("jinx_"):  # by name, so that no game is imported
            _say(str(message))
        else:
            usual(message, category, *where, **more)

    with warnings.catch_warnings():
        warnings.showwarning = show
        yield


def main(argv: Sequence[str] | None = None) -> int:
    try:
        with _plain_notices():
            _run(sys.argv[1:] if argv is None else argv)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except ModuleNotFoundError as error:
        return _fail(explain_missing(error))
    except (ValueError, OSError) as error:
        return _fail(str(error))
    except MemoryError as error:
        return _fail(f"there is not enough memory{f': {error}' if str(error) else ''}")
    except KeyboardInterrupt:
        return 130
    return 0


def _say(message: str) -> None:
    print(f"jinx: {one_line(' '.join(message.splitlines()))}", file=sys.stderr)


def _fail(message: str) -> int:
    _say(message)
    return 2
