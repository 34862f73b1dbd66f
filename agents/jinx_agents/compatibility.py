"""Whether a stored agent fits a game, and the command that makes one that does."""

import json
import shlex
from collections.abc import Collection
from typing import Any

from jinx_envs import Game
from jinx_envs.engine.options import is_whole

_UNSEEN = ("free_talk", "script_rules")  # options that change neither observations nor actions


def mismatch(
    game: Game[Any], name: str, version: int, options: dict[str, Any], free: Collection[str] = ()
) -> tuple[str, bool]:
    """What a file was made for, where that is not `game`, or ""; and whether options differ."""
    if name != game.name:
        return f"{name}, not {game.name}", False
    if version != game.version:
        return f"version {version}, not {game.version}", False
    try:  # an option that is newer than the file takes its default
        stored = type(game)(**options).options.as_dict()
    except ValueError as error:
        return f"options that are not valid here ({error})", True
    changes = [
        f"{_setting(key, stored[key])}, not {_setting(key, value)}"
        for key, value in game.options.as_dict().items()
        if key not in (*_UNSEEN, *free) and stored[key] != value
    ]
    return "; ".join(changes), True


def command(verb: str, game: Game[Any]) -> str:
    """The shell command `jinx VERB` for this game with these options."""
    words = ["jinx", verb, game.name]
    for name, value in needed_options(game).items():
        words += ["--set", _setting(name, value)]
    return shlex.join(words)


def needed_options(game: Game[Any]) -> dict[str, Any]:
    """The options that cannot be left out. Each is tried, since a default may depend on others."""
    kept = options = game.options.as_dict()
    for name in reversed(options):
        rest = {key: value for key, value in kept.items() if key != name}
        try:
            if type(game)(**rest).options.as_dict() == options:
                kept = rest
        except ValueError:
            continue
    return kept


def _setting(name: str, value: Any) -> str:
    plain = isinstance(value, str) or is_whole(value)
    return f"{name}={value if plain else json.dumps(value, separators=(',', ':'))}"
