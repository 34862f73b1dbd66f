"""Importing this registers `jinx_guess` and `jinx_auction` with OpenSpiel."""

import re
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from jinx_envs.engine.extras import explain_missing
from jinx_envs.engine.game import Game
from jinx_envs.engine.options import check_choice
from jinx_envs.engine.registry import make_game
from jinx_envs.engine.runtime.table import Table

try:
    import pyspiel
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(explain_missing(error), name=error.name) from error

from jinx_envs.adapters.openspiel import (
    SpielGame,
    Terms,
    from_openspiel,
    spiel_type,
    to_openspiel,
)

__all__ = ["from_openspiel", "load", "to_openspiel"]


def _rounds_won(table: Table) -> list[float]:
    won = table.true_state.won[: table.game.players]
    return [count / table.game.options.rounds for count in won.tolist()]


def _guess(returns: str, **options: Any) -> tuple[Game[Any], Terms]:
    check_choice("returns", returns, ("reward", "win_chance"))
    game = make_game("guess", **options)
    o = game.options
    sizes = o.rounds * o.players * (2 if o.tiers else 1), max(o.numbers, o.players)
    if returns == "reward":
        return game, Terms(*sizes, -o.rounds / (o.players - 1), o.rounds, 0)
    # With moves, everyone may forfeit and leave a round unwon.
    return game, Terms(*sizes, 0, 1, None if o.tiers else 1, _rounds_won)


def _read_values(text: str) -> list[int]:
    # OpenSpiel has no list parameters: it splits at commas, and reads a bare 10 as a number.
    if not re.fullmatch(r"\[[0-9]+( [0-9]+)*\]", text):
        raise ValueError(f"values must look like [10] or [2 5 10], not {text!r}")
    return [int(each) for each in text[1:-1].split()]


def _auction(values: str, **options: Any) -> tuple[Game[Any], Terms]:
    game = make_game("auction", values=_read_values(values), **options)
    o = game.options
    sizes = o.days * o.players, max(len(o.values), o.players)
    if o.payoff == "team":
        return game, Terms(*sizes, -1, 1, 0 if 2 * o.evil == o.players else None)
    # A lot costs at least 1 gold.
    return game, Terms(*sizes, -o.gold, min(o.days, o.gold) * (o.top_value - 1), None)


class _Registered(SpielGame):
    name: ClassVar[str]
    defaults: ClassVar[Mapping[str, Any]]
    build: ClassVar[Callable[..., tuple[Game[Any], Terms]]]

    def __init__(self, params: Mapping[str, Any] | None = None) -> None:
        params = {**self.defaults, **(params or {})}
        rules, terms = type(self).build(**params)
        game_type = spiel_type(self.name, rules, self.defaults, terms.total)
        super().__init__(game_type, rules, terms, params)

    def __reduce__(self) -> tuple[Any, ...]:
        # OpenSpiel's own pickle restores the C++ half of a game alone.
        return type(self), (self.get_parameters(),)


class SpielGuess(_Registered):
    name, build = "jinx_guess", _guess
    defaults: ClassVar = {
        "players": 2,
        "low": 1,
        "high": 3,
        "tiers": 2,
        "submission": "sealed",
        "rounds": 1,
        "returns": "reward",
    }


class SpielAuction(_Registered):
    name, build = "jinx_auction", _auction
    defaults: ClassVar = {
        "players": 2,
        "evil": 0,
        "gold": 7,
        "days": 1,
        "values": "[10]",
        "payoff": "individual",
        "reveal": "none",
    }


_GAMES: dict[str, type[_Registered]] = {"guess": SpielGuess, "auction": SpielAuction}


def load(game: str, /, **options: Any) -> SpielGame:
    """`pyspiel.load_game`, with the names, options and errors of `jinx_envs.env`."""
    check_choice("an OpenSpiel game", game, tuple(_GAMES))
    registered = _GAMES[game]
    params = {**registered.defaults, **options}
    own = {"returns": params.pop("returns")} if game == "guess" else {}
    if game == "auction" and "values" not in options:
        params["values"] = _read_values(params["values"])
    params = make_game(game, **params).options.as_dict() | own
    if "values" in params:
        params["values"] = f"[{' '.join(map(str, params['values']))}]"
    return registered(params)


for _game in _GAMES.values():
    _rules, _terms = _game.build(**_game.defaults)
    pyspiel.register_game(spiel_type(_game.name, _rules, _game.defaults, _terms.total), _game)
