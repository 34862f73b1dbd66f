"""How every config outside the core is read and checked: by pydantic, with one-line errors."""

import json
import re
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache
from numbers import Integral, Real
from os.path import isfile
from pathlib import Path
from typing import Annotated, Any, get_type_hints

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    create_model,
    model_validator,
)

from jinx_envs.engine.files import PathLike, read_bytes

MAX_BYTES = 1 << 20
_WANTED = {
    "string_type": "text in quotes",
    "int_type": "a whole number",
    "float_type": "a number",
    "bool_type": "true or false",
    "list_type": "a list",
    "tuple_type": "a list",
    "dict_type": "a table",
}


def _built_in(value: Any) -> Any:
    """Strict validation would refuse NumPy's numbers, which a sweep gives."""
    if isinstance(value, bool) or not isinstance(value, Real):
        return value
    return int(value) if isinstance(value, Integral) else float(value)


Whole = Annotated[int, Field(strict=True), BeforeValidator(_built_in)]
Number = Annotated[float, Field(strict=True, allow_inf_nan=False), BeforeValidator(_built_in)]
AS_TUPLE = BeforeValidator(lambda value: tuple(value) if isinstance(value, list) else value)


def within(low: float, high: float, meaning: str | None = None) -> Any:
    return Field(ge=low, le=high, description=meaning)


def check_keys(given: Any, known: Collection[str]) -> Any:
    for key in given if isinstance(given, dict) else ():
        if key not in known:
            raise ValueError(f"there is no key {key!r:.80}; use {', '.join(known)}")
    return given


class Section(BaseModel):
    """A table of a config file."""

    model_config = ConfigDict(strict=True, frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        return check_keys(given, cls.model_fields)


@cache
def model_of(settings: type) -> type[Section]:
    """The model that a dataclass's annotations describe."""
    hints = get_type_hints(settings, include_extras=True)
    fields: dict[str, Any] = {name: (hint, ...) for name, hint in hints.items()}
    return create_model(settings.__name__, __base__=Section, **fields)


def check_fields(settings: Any, declared: type) -> None:
    """Validate and convert the fields that a frozen dataclass declares, but not a subclass's."""
    model = model_of(declared)
    try:
        checked = model.model_validate({key: getattr(settings, key) for key in model.model_fields})
    except ValidationError as error:
        raise ValueError(first_fault(error)) from None
    vars(settings).update(checked)


def first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    place = " ".join(str(part + 1) if isinstance(part, int) else part for part in fault["loc"])
    kind, cause = fault["type"], fault["msg"].removeprefix("Value error, ")
    if kind == "missing":
        return f"{place} is missing"
    wanted = _WANTED.get(kind) or cause.partition("Input should be ")[2]
    if wanted:
        return f"{place} must be {wanted}, not {fault['input']!r:.80}"
    cause = cause.replace(" after validation", "").replace("Tuple", "List")
    return f"{place}: {cause[0].lower()}{cause[1:]}" if place else cause


def _parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        if not (found := re.search(r"at line (\d+), column \d+\)$", str(error))):
            raise
        # Quoted with escapes, since the fault may be unseen, as a no-break space is.
        line = text.split("\n")[int(found[1]) - 1]
        raise ValueError(f"{error}: {line[:80]!r}") from error


@contextmanager
def config_file(path: PathLike) -> Iterator[dict[str, Any]]:
    """A TOML file of at most 1 MiB, in UTF-8 or UTF-16. A fault found in the block names it."""
    data = read_bytes(path, MAX_BYTES)
    try:
        text = data.decode(json.detect_encoding(data))
        yield _parse(text.replace("\r\n", "\n").replace("\r", "\n"))
        return
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        cause = f"line {line} is not UTF-8 text; save the file as UTF-8"
    except ValidationError as error:
        cause = first_fault(error)
    except RecursionError:
        cause = "it is nested too deeply"
    except ValueError as error:
        cause = str(error)
    raise ValueError(f"cannot use the config {path}: {cause}")


def beside(config: PathLike, value: Any) -> Any:
    """The file that a value names from the config's own folder, or else the value."""
    found = Path(config).parent / value if isinstance(value, str) and Path(value).suffix else None
    return found if found and isfile(found) else value
