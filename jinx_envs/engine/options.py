"""Validated options. Compiled rules check no bounds, so every limit is enforced here."""

from collections.abc import Callable, Mapping
from dataclasses import MISSING, dataclass, field, fields
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np

MAX_SEED = (1 << 63) - 1


class Spec(NamedTuple):
    accepts: str
    meaning: str
    clean: Callable[[Any], Any]  # the value to keep, or MISSING if it is not accepted
    bounds: tuple[int, int] | None = None  # of a whole number


def is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def check_whole(name: str, value: Any, low: int, high: int) -> int:
    if not is_whole(value) or not low <= value <= high:
        raise ValueError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}")
    return int(value)


def check_seed(seed: Any) -> int:
    return check_whole("seed", seed, 0, MAX_SEED)


def check_choice(name: str, value: Any, choices: tuple[Any, ...]) -> None:
    if not isinstance(value, str | None) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(str, choices))}, not {value!r}")


def option(default: Any, accepts: str, meaning: str, clean: Callable[[Any], Any]) -> Any:
    """Declare an option. `clean` returns the value to keep, or `dataclasses.MISSING` to refuse."""
    return field(default=default, metadata={"spec": Spec(accepts, meaning, clean)})


def whole(default: int | None, low: int, high: int, meaning: str) -> Any:
    """A whole number. With a default of None, `Options.check` works the value out."""

    def clean(value: Any) -> Any:
        if value is None and default is None:
            return None
        return int(value) if is_whole(value) and low <= value <= high else MISSING

    spec = Spec(f"a whole number from {low:,} to {high:,}", meaning, clean, (low, high))
    return field(default=default, metadata={"spec": spec})


def one_of(choices: tuple[str, ...], meaning: str) -> Any:
    """A word; the first choice is the default."""

    def clean(value: Any) -> Any:
        return str(value) if isinstance(value, str) and value in choices else MISSING

    return option(choices[0], f"one of {', '.join(choices)}", meaning, clean)


def flag(default: bool | None, meaning: str) -> Any:
    def clean(value: Any) -> Any:
        if value is None and default is None:
            return None
        return bool(value) if isinstance(value, bool | np.bool_) else MISSING

    return option(default, "true or false", meaning, clean)


@dataclass(frozen=True)
class Options:
    """The base of each game's options, which declares `players` again with its own limits."""

    players: int

    def __post_init__(self) -> None:
        for name, spec in self.specs().items():
            given = getattr(self, name)
            value = spec.clean(given)
            if value is MISSING:
                raise ValueError(f"{name} must be {spec.accepts}, not {given!r:.80}")
            self.settle(name, value)
        self.check()

    def check(self) -> None:
        """Raise `ValueError` if the options do not fit together."""

    def settle(self, name: str, value: Any) -> None:
        """Fill in, during `check`, an option whose default depends on the others."""
        object.__setattr__(self, name, value)

    @classmethod
    def specs(cls) -> dict[str, Spec]:
        return {each.name: each.metadata["spec"] for each in fields(cls)}

    @classmethod
    def read(cls, game: str, given: Mapping[str, Any]) -> Self:
        known = cls.specs()
        for name in given:
            if name not in known:
                raise ValueError(f"{game} has no option {name!r}; it has {', '.join(known)}")
        return cls(**given)

    def as_dict(self) -> dict[str, Any]:
        """Every option as a JSON value, so that a stored game does not depend on defaults."""
        values = {name: getattr(self, name) for name in self.specs()}
        return {name: list(v) if isinstance(v, tuple) else v for name, v in values.items()}
