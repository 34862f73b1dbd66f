"""The few numbers that, with a game, fix a network's shape."""

from dataclasses import dataclass
from typing import Any, Self

from jinx_envs import Game
from jinx_envs.engine.options import check_choice, check_whole

DENSE, SEATS, ADVISED = KINDS = "dense", "seats", "advised"
MAX_LAYERS, MAX_WIDTH = 8, 2048


@dataclass(frozen=True)
class Design:
    kind: str
    hidden: tuple[int, ...]
    """Where seats share weights, the table's width as it is read, and after each round."""
    seat_width: int = 0
    memory: int = 0
    """The width of a GRU, or 0 for none."""

    def free(self, game: Game[Any]) -> tuple[str, ...]:
        """The options over which one set of weights may range."""
        if self.kind == DENSE or not game.universal_type:
            return ()
        return game.universal.free if self.kind == SEATS else ("players",)

    def as_dict(self) -> dict[str, Any]:
        return {**vars(self), "hidden": list(self.hidden)}

    @classmethod
    def read(cls, stored: dict[str, Any]) -> Self:
        hidden = stored.get("hidden")
        if set(stored) != set(cls.__annotations__) or not isinstance(hidden, list):
            raise ValueError(f"this release cannot run {stored!r:.120}")
        check_choice("a network's kind", stored["kind"], KINDS)
        check_whole("the number of layers", len(hidden), 1, MAX_LAYERS)
        for width in (*hidden, stored["seat_width"], stored["memory"]):
            check_whole("a layer's width", width, 0, MAX_WIDTH)
        return cls(stored["kind"], tuple(hidden), stored["seat_width"], stored["memory"])
