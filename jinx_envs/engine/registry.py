"""Games by name. A game is imported, and compiled, only when someone asks for it."""

from pkgutil import resolve_name
from typing import Any

from jinx_envs.engine.game import Game

_GAMES: dict[str, str | type[Game[Any]]] = {}


def add_game(name: str, game: str | type[Game[Any]]) -> None:
    _GAMES[name] = game


def game_names() -> list[str]:
    return list(_GAMES)


def game_type(name: str) -> type[Game[Any]]:
    if not isinstance(name, str) or name not in _GAMES:
        raise ValueError(f"there is no game {name!r}; the games are {', '.join(_GAMES)}")
    found = _GAMES[name]
    return resolve_name(found) if isinstance(found, str) else found


def make_game(game: str | Game[Any], /, **options: Any) -> Game[Any]:
    """A game with validated options, from its name. A `Game` passes through."""
    if not isinstance(game, Game):
        return game_type(game)(**options)
    if options:
        raise ValueError(f"this {game.name} already has its options; got {', '.join(options)} too")
    return game
