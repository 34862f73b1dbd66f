"""Config files: all that a training run needs, as TOML."""

import codecs
import json
import tomllib
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from jinx_envs.engine.files import PathLike, read_bytes
from jinx_training.config import PPOConfig

BASELINES = Path(__file__).with_name("configs")
MAX_BYTES = 1 << 20
_KEYS = {"game": str, "opponents": str, "options": dict, "ppo": dict}


@dataclass(frozen=True)
class Recipe:
    game: str | None = None
    opponents: str = "random"
    options: dict[str, Any] = field(default_factory=dict)
    ppo: dict[str, Any] = field(default_factory=dict)
    """Fields of `PPOConfig`."""


def read_recipe(path: PathLike, game: str) -> Recipe:
    """A config file of at most 1 MiB for `game`. The path "baseline" names the shipped one."""
    if path == "baseline":
        known = sorted(each.stem for each in BASELINES.glob("*.toml"))
        if game not in known:
            raise ValueError(f"{game} has no baseline config; {', '.join(known)} have one")
        path = BASELINES / f"{game}.toml"
    data = read_bytes(path, MAX_BYTES)
    try:
        text = codecs.decode(data, json.detect_encoding(data))
        recipe = _checked(tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n")))
        if recipe.game not in (None, game):
            raise ValueError(f"it is for {recipe.game}, not {game}")
    except ValueError as error:
        raise ValueError(f"cannot use the config {path}: {error}") from error
    return recipe


def _checked(content: dict[str, Any]) -> Recipe:
    if not content:
        raise ValueError("it is empty")
    for key, value in content.items():
        if key not in _KEYS:
            raise ValueError(f"it has no use for {key!r}; its keys are {', '.join(_KEYS)}")
        if not isinstance(value, _KEYS[key]):
            raise ValueError(f"{key} must be {'a name' if _KEYS[key] is str else 'a table'}")
    recipe, known = Recipe(**content), [each.name for each in fields(PPOConfig)]
    for key in recipe.ppo.keys() - set(known):
        raise ValueError(f"[ppo] has no setting {key!r}; it has {', '.join(known)}")
    PPOConfig(**recipe.ppo)
    return recipe
