"""A game's options on the host's page. A request must never make the server open a file."""

import re
import warnings
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from jinx_envs import Game, make_game
from jinx_envs.engine.options import Spec

_WORD = re.compile("[A-Za-z0-9_]*")
_OR_A_FILE = re.compile(r"(; on)?,? or [^,]*\bfile\b.*")


def _control(spec: Spec, default: Any, menu: list[dict[str, Any]] | None) -> dict[str, Any]:
    several = isinstance(default, list)
    if menu:
        return {"control": "ticks" if several else "menu", "upload": "file" in spec.accepts}
    if spec.bounds:
        return {"control": "number", "bounds": spec.bounds}
    if isinstance(default, bool):
        return {"control": "switch"}
    if spec.accepts.startswith("one of "):
        return {"control": "menu", "words": spec.accepts.removeprefix("one of ").split(", ")}
    return {"control": "numbers" if several else "text"}


def controls(game: Game[Any]) -> dict[str, dict[str, Any]]:
    defaults, menus = game.options.as_dict(), game.menus()
    return {
        key: {
            "default": (default := defaults.get(key, getattr(game.options, key))),
            "accepts": _OR_A_FILE.sub("", spec.accepts),
            "meaning": _OR_A_FILE.sub("", spec.meaning),
            **_control(spec, default, menus.get(key)),
        }
        for key, spec in game.options.specs().items()
    }


def make_plain(name: str, options: dict[str, Any]) -> Game[Any]:
    for key, spec in make_game(name).options.specs().items():
        value = options.get(key)
        if not isinstance(value, str):
            continue
        # Even a bare word can be a file in the working folder, so it must be a listed choice.
        unlisted = "file" in spec.accepts and value not in spec.accepts.split(", ")
        if unlisted or not _WORD.fullmatch(value):
            accepts = _OR_A_FILE.sub("", spec.accepts)
            raise ValueError(f"{key} cannot name a file here, or be {value!r:.80}; give {accepts}")
    return make_game(name, **options)


def _offers(game: Game[Any], given: dict[str, Any]) -> dict[str, Any]:
    """What each switch takes from a file when it is turned on, since the file is not kept."""
    offers = {}
    for key in (key for key in game.options.specs() if getattr(game.options, key) is False):
        with suppress(ValueError):
            offers[key] = type(game)(**given, **{key: True}).options.as_dict().get(key)
    return {key: value for key, value in offers.items() if isinstance(value, dict)}


def read_file(name: str, option: str, content: bytes) -> dict[str, Any]:
    """The options that a file settles, what of it is not applied, and what switches would add."""
    specs = make_game(name).options.specs()
    if option not in specs or "file" not in specs[option].accepts:
        raise ValueError(f"{name} has no option {option!r:.80} that takes a file")
    fewest, _ = specs["players"].bounds or (None, None)
    with TemporaryDirectory() as folder, warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always", UserWarning)
        path = Path(folder, f"{option}.json")
        path.write_bytes(content)
        try:
            game = make_game(name, players=fewest, **{option: path})
        except ValueError as error:
            raise ValueError(str(error).replace(str(path), f"This {option}")) from error
        notes = [str(notice.message).removeprefix(f"{path}: ") for notice in notices]
        offers = _offers(game, {"players": fewest, option: path})
    return {"options": game.options.as_dict(), "notes": notes, "offers": offers}
