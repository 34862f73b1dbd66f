"""Config files: all that a training run needs, as TOML."""

from os.path import isfile
from pathlib import Path
from typing import Any

from pydantic import Field, field_validator

from jinx_envs.engine.files import PathLike
from jinx_training.config import PPOConfig
from jinx_training.validation import Section, beside, check_keys, config_file, model_of

BASELINES = Path(__file__).with_name("configs")


class RunConfig(Section):
    game: str | None = None
    opponents: str = "random"
    options: dict[str, Any] = Field(default={})
    ppo: dict[str, Any] = Field(default={})
    """Just the fields of `PPOConfig` that the file sets."""

    @field_validator("ppo")
    @classmethod
    def _is_a_config(cls, given: dict[str, Any]) -> dict[str, Any]:
        PPOConfig(**check_keys(given, model_of(PPOConfig).model_fields))
        return given


def read_run_config(path: PathLike, game: str) -> RunConfig:
    """A config file for `game`. The path "baseline" names the shipped one."""
    if path == "baseline":
        known = sorted(each.stem for each in BASELINES.glob("*.toml"))
        if game not in known:
            raise ValueError(f"{game} has no baseline config; {', '.join(known)} have one")
        path = BASELINES / f"{game}.toml"
    with config_file(path) as content:
        if not content:
            raise ValueError("it is empty")
        config = RunConfig.model_validate(content)
        if config.game not in (None, game):
            raise ValueError(f"it is for {config.game!r:.80}, not {game}")
        return _with_files_found(config, path)


def _with_files_found(config: RunConfig, path: PathLike) -> RunConfig:
    def found(value: Any) -> Any:
        # The working folder goes first, as it does for the flags that override the file.
        named = value if isinstance(value, str) and isfile(value) else beside(path, value)
        return str(named) if isinstance(named, Path) else named

    ppo = dict(config.ppo)
    if "sparring" in ppo:
        ppo["sparring"] = list(map(found, ppo["sparring"]))
    options = {key: found(value) for key, value in config.options.items()}
    return RunConfig(game=config.game, opponents=found(config.opponents), options=options, ppo=ppo)
