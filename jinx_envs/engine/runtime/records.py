"""Game records: a seed and the decisions, which replay exactly."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from jinx_envs.engine.files import PathLike, check_stamp, read_json, stamp, write_atomically
from jinx_envs.engine.options import check_seed, check_whole, is_whole
from jinx_envs.engine.registry import make_game
from jinx_envs.engine.runtime.table import Table

FORMAT_VERSION = 2  # adds words; a game without any is still written as version 1
MAX_BYTES = 64 << 20


def _all(kind: type | tuple[type, ...], values: Any) -> bool:
    return isinstance(values, list) and all(isinstance(value, kind) for value in values)


def _is_decision(row: list[Any]) -> bool:
    return len(row) == 2 and all(map(is_whole, row))


def _is_preset(row: list[Any]) -> bool:
    return len(row) == 3 and is_whole(row[0]) and isinstance(row[1], str) and is_whole(row[2])


def _is_speech(row: list[Any]) -> bool:
    return len(row) == 2 and is_whole(row[0]) and isinstance(row[1], str)


_SHAPES: dict[str, tuple[str, Any]] = {
    "game": ("a name", lambda v: isinstance(v, str)),
    "rules_version": ("a whole number", is_whole),
    "options": ("an object", lambda v: isinstance(v, dict)),
    "seed": ("a whole number", is_whole),
    "actions": ("[seat, action] pairs", lambda v: _all(list, v) and all(map(_is_decision, v))),
    "returns": ("a list of numbers", lambda v: _all((int, float), v)),
    "over": ("true or false", lambda v: isinstance(v, bool)),
    "names": ("a list of names", lambda v: _all(str, v)),
    "max_cycles": ("a whole number or null", lambda v: v is None or is_whole(v)),
    "presets": ("[at, kind, answer] rows", lambda v: _all(list, v) and all(map(_is_preset, v))),
}


@dataclass(frozen=True)
class Record:
    """A whole game, or the start of one. `returns` and `over` let a replay check itself."""

    game: str
    rules_version: int
    options: dict[str, Any]
    seed: int
    actions: list[list[int]]
    returns: list[float]
    over: bool
    names: list[str]
    max_cycles: int | None = None
    presets: list[list[Any]] = field(default_factory=list)
    words: list[list[Any]] = field(default_factory=list)
    """Under free talk, [index in `actions`, text] for each decision that came with words."""

    @classmethod
    def of(cls, table: Table) -> Self:
        table.started()
        assert table.seed is not None
        game = table.game
        return cls(
            game.name,
            game.version,
            game.options.as_dict(),
            table.seed,
            [[seat, action] for seat, action in table.decisions],
            list(table.returns),
            table.over,
            list(table.names),
            table.max_cycles,
            [[at, game.chances[kind], answer] for at, kind, answer in table.presets],
            [[at, text] for at, text in table.words.items()],
        )

    def as_dict(self) -> dict[str, Any]:
        content = asdict(self)
        if not self.words:
            del content["words"]
        return stamp("record", FORMAT_VERSION if self.words else 1, content)

    @classmethod
    def from_dict(cls, data: Any) -> Self:
        check_stamp(data, "record", FORMAT_VERSION)
        for key, (shape, fits) in _SHAPES.items():
            if key not in data:
                raise ValueError(f"it lacks {key!r}")
            if not fits(data[key]):
                raise ValueError(f"its {key!r} must be {shape}")
        words = data.get("words", [])
        if not (_all(list, words) and all(map(_is_speech, words))):
            raise ValueError("its 'words' must be [at, text] pairs")
        return cls(**{key: data[key] for key in _SHAPES}, words=words)

    def save(self, path: PathLike) -> None:
        write_atomically(path, json.dumps(self.as_dict()) + "\n")

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a record of at most 64 MiB, and check that it replays."""
        data = read_json(path, MAX_BYTES)
        try:
            record = cls.from_dict(data)
            record.replay()
        except ValueError as error:
            raise ValueError(f"cannot use the record {path}: {error}") from error
        return record

    def steps(self, compiled: bool = True) -> Iterator[Table]:
        """The same table after the deal and after each decision."""
        game = make_game(self.game, **self.options)
        if self.rules_version != game.version:
            raise ValueError(
                f"it was played on {self.game}-v{self.rules_version}, "
                f"and this release has {self.game}-v{game.version}"
            )
        presets: dict[int, list[tuple[int, int]]] = {}
        for at, kind, answer in self.presets:
            if kind not in game.chances:
                raise ValueError(f"{self.game} has no chance {kind!r}")
            check_whole("a preset's place", at, -1, len(self.actions))
            check_whole(f"a preset {kind}", answer, -1, 2**31 - 1)
            presets.setdefault(at, []).append((game.chances.index(kind), answer))
        last = len(self.actions) - 1
        words = {check_whole("the place of words", at, 0, last): text for at, text in self.words}
        table = Table(game, max_cycles=self.max_cycles, compiled=compiled, names=self.names)
        table.deal(check_seed(self.seed), presets.get(-1, ()))
        yield table
        for at, (seat, action) in enumerate(self.actions):
            try:
                table.queue(presets.get(at, ()), at)
                table.play(seat, action, words.get(at))
            except ValueError as error:
                raise ValueError(f"decision {at + 1} does not replay: {error}") from error
            yield table
        table.queue(presets.get(len(self.actions), ()), len(self.actions))
        self._check_ending(table)

    def _check_ending(self, table: Table) -> None:
        if self.over and not table.over:
            raise ValueError(f"it stops after {len(self.actions)} decisions, before the game's end")
        # A Parallel game saved in an idle beat replays a little further, perhaps to its end.
        unpaid = table.over and not self.over and not any(self.returns)
        if table.returns != self.returns and not unpaid:
            raise ValueError(f"it replays to the returns {table.returns}, not {self.returns}")

    def replay(self) -> Table:
        """The table as it stood when the record was made."""
        *_, table = self.steps()
        return table
