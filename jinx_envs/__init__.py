"""Reinforcement-learning environments for games of bluff and hidden information."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from jinx_envs.adapters.aec import JinxAECEnv
from jinx_envs.adapters.parallel import JinxParallelEnv
from jinx_envs.adapters.registration import register_everywhere
from jinx_envs.engine.game import Game
from jinx_envs.engine.registry import game_names, make_game
from jinx_envs.engine.runtime.batch import Batch, Step
from jinx_envs.engine.runtime.records import Record
from jinx_envs.engine.runtime.rollouts import rollouts
from jinx_envs.engine.runtime.statements import statements, write_statements
from jinx_envs.engine.runtime.table import IllegalActionError, Table
from jinx_envs.engine.talk import Statement
from jinx_envs.engine.worlds.result import Worlds
from jinx_envs.engine.worlds.sampling import FewWorldsWarning, worlds
from jinx_envs.games import GAMES

if TYPE_CHECKING:
    from jinx_envs.adapters.text import JinxTextEnv
    from jinx_envs.games.guess.wrapper import with_jinx

__all__ = [
    "Batch",
    "FewWorldsWarning",
    "Game",
    "IllegalActionError",
    "Record",
    "Statement",
    "Step",
    "Table",
    "Worlds",
    "env",
    "game_names",
    "make_game",
    "parallel_env",
    "register",
    "rollouts",
    "statements",
    "text_env",
    "with_jinx",
    "worlds",
    "write_statements",
]


def env(game: str | Game[Any], **options: Any) -> JinxAECEnv:
    """A game in PettingZoo's AEC API."""
    return JinxAECEnv(game, **options)


def parallel_env(game: str | Game[Any], **options: Any) -> JinxParallelEnv:
    """A game in PettingZoo's Parallel API."""
    return JinxParallelEnv(game, **options)


def text_env(game: str | Game[Any], **options: Any) -> "JinxTextEnv":
    """A game in PettingZoo's AEC API, in words: a prompt in, a reply out."""
    from jinx_envs.adapters.text import JinxTextEnv  # here, to keep `import jinx_envs` quick

    return JinxTextEnv(game, **options)


def register(game: type[Game[Any]]) -> None:
    """Make a game of your own known by name here, in PettingZoo and in Gymnasium."""
    register_everywhere(game.name, game, game.version)


def __getattr__(name: str) -> Any:
    # Loaded on first use, to keep `import jinx_envs` quick.
    if name in ("referee", "testing"):
        return import_module(f"{__name__}.{name}")
    if name == "with_jinx":
        return import_module(f"{__name__}.games.guess.wrapper").with_jinx
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


for _name, (_game, _version) in GAMES.items():
    register_everywhere(_name, _game, _version)
