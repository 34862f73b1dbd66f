"""Finds the command, runs it, and turns bad input into one line and exit status 2."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from typing import NoReturn

from jinx_app.commands import COMMANDS
from jinx_envs.engine.extras import explain_missing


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
            chosen = import_module(f"jinx_app.commands.{name}")
            chosen.add_arguments(command)
    args = parser.parse_args(argv)
    if chosen is None:
        parser.print_help()
    else:
        chosen.run(args)


def main(argv: Sequence[str] | None = None) -> int:
    try:
        _run(sys.argv[1:] if argv is None else argv)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except ModuleNotFoundError as error:
        return _fail(explain_missing(error))
    except (ValueError, OSError) as error:
        return _fail(str(error))
    except KeyboardInterrupt:
        return 130
    return 0


def _fail(message: str) -> int:
    print(f"jinx: {' '.join(message.splitlines())}", file=sys.stderr)
    return 2
