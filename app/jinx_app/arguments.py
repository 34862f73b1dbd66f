"""The arguments that commands share."""

import json
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jinx_envs import Game, game_names, make_game
from jinx_envs.engine.options import MAX_SEED

_GROUPED = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+")


def _whole(text: str, low: int) -> int:
    try:
        number = int(text.replace(",", "") if _GROUPED.fullmatch(text) else text)
    except ValueError:
        number = low - 1
    if not low <= number <= MAX_SEED:
        raise ArgumentTypeError(f"must be a whole number from {low}, not {text!r}")
    return number


def positive(text: str) -> int:
    return _whole(text, 1)


def natural(text: str) -> int:
    return _whole(text, 0)


def add_game(parser: ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help=", ".join(game_names()))
    add_set(parser)


def add_set(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        action="extend",
        nargs=1,
        default=[],
        metavar="KEY=VALUE",
        help="a game option; may be repeated. `jinx list GAME` shows them",
    )


def add_seed(parser: ArgumentParser, default: int | None = 0) -> None:
    shown = "a fresh one" if default is None else default
    parser.add_argument("--seed", type=natural, default=default, help=f"default: {shown}")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_workers(parser: ArgumentParser) -> None:
    parser.add_argument("--workers", type=positive, metavar="K", help="default: one for each core")
    parser.add_argument(
        "--ray",
        nargs="?",
        const=True,
        default=False,
        metavar="ADDRESS",
        help="play on Ray: on this machine, or on the cluster at ADDRESS",
    )


def add_transcripts(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--transcripts",
        type=Path,
        default=Path("runs", "transcripts"),
        metavar="FOLDER",
        help="for the prompts and replies of llm:module:callable and openai:MODEL@URL agents "
        "(default: runs/transcripts)",
    )


def _value(text: str) -> Any:
    text = text.strip()
    words = {"true": True, "false": False, "none": None}
    if text.lower() in words:
        return words[text.lower()]
    if _GROUPED.fullmatch(text) and ",0" in text:  # no list writes a number as 000
        return int(text.replace(",", ""))
    try:
        return json.loads(text)
    except ValueError:
        if "," not in text and not text.startswith("["):
            return text
        return [_value(part) for part in text.strip("[]").split(",") if part.strip()]


def read_options(pairs: Sequence[str], flag: str = "--set") -> dict[str, Any]:
    """`key=value` words as options. A value is JSON, a bare word, or a list with commas."""
    options = {}
    for pair in pairs:
        key, equals, text = pair.partition("=")
        if not equals:
            raise ValueError(f"{flag} takes KEY=VALUE, not {pair!r}")
        options[key.strip()] = _value(text)
    return options


def read_game(args: Namespace) -> Game[Any]:
    return make_game(args.game, **read_options(args.set))
