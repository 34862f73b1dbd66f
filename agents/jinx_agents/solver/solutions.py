"""A solved game on disk: named tables in one safetensors file, described in its metadata."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from jinx_agents.compatibility import command, mismatch
from jinx_agents.tensor_files import decode, encode, unpack
from jinx_agents.weights import MAX_BYTES
from jinx_envs import Game
from jinx_envs.engine.files import PathLike, read_bytes, write_atomically

FORMAT_VERSION = 1
_DESCRIPTION: dict[str, Any] = {"game": str, "rules_version": int, "options": dict}

Tables = dict[str, NDArray[Any]]


@dataclass(frozen=True, eq=False)
class Solution:
    """Tables that the game's own module in `jinx_agents.solver` knows how to play."""

    game: str
    rules_version: int
    options: dict[str, Any]
    tables: Tables = field(repr=False)

    def __post_init__(self) -> None:
        if not self.tables:
            raise ValueError("the solution has no tables")
        for name, table in self.tables.items():
            if table.dtype.kind not in "biuf" or not np.isfinite(table).all():
                raise ValueError(f"the table {name!r} must hold finite numbers")

    @classmethod
    def of(cls, game: Game[Any], tables: Tables) -> Self:
        return cls(game.name, game.version, game.options.as_dict(), tables)

    def save(self, path: PathLike) -> None:
        about = {key: getattr(self, key) for key in _DESCRIPTION}
        data = encode("solution", FORMAT_VERSION, about, self.tables)
        if len(data) > MAX_BYTES:
            raise ValueError(f"this solution is larger than the limit of {MAX_BYTES >> 20} MiB")
        write_atomically(path, data)

    @classmethod
    def load(cls, path: PathLike, game: Game[Any] | None = None) -> Self:
        """The solution at `path`. Given a `game`, it must have been made for those options."""
        data = read_bytes(path, MAX_BYTES)
        try:
            solution = cls._decode(data)
        except ValueError as error:
            raise ValueError(f"cannot use the solution {path}: {error}") from error
        if game is not None and (cause := solution.misfit(game)):
            raise ValueError(
                f"the solution {path} does not fit: {cause}. "
                f"Make a new one with: {solve_command(game)}"
            )
        return solution

    @classmethod
    def _decode(cls, data: bytes) -> Self:
        about, tables = decode(data, "solution", FORMAT_VERSION, _DESCRIPTION)
        return cls(tables=tables, **{key: about[key] for key in _DESCRIPTION})

    def misfit(self, game: Game[Any]) -> str:
        """Why this solution cannot play `game`, or "" if it can."""
        cause, _ = mismatch(game, self.game, self.rules_version, self.options)
        return cause and f"it solves {cause}"


def is_solution(path: PathLike) -> bool:
    """Whether a file says that it is a solution. Weights have the same suffix."""
    try:
        about, _ = unpack(read_bytes(path, MAX_BYTES))
        return isinstance(about, dict) and about.get("format") == "jinx-solution"
    except ValueError:
        return False


def solve_command(game: Game[Any]) -> str:
    """The shell command that solves this game with these options."""
    return command("solve", game)
