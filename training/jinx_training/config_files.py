"""Config files: all that a training run needs, as TOML."""

from os.path import isfile
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationInfo, field_validator

from jinx_envs.engine.files import PathLike
from jinx_training.config import PPOConfig
from jinx_training.native.config import NativeConfig
from jinx_training.validation import Section, beside, check_keys, config_file, model_of

BASELINES = Path(__file__).with_name("configs")
SETTINGS: dict[str, type] = {"ppo": PPOConfig, "native": NativeConfig}


class RunConfig(Section):
    game: str | None = None
    opponents: str | None = None
    options: dict[str, Any] = Field(default={})
    ppo: dict[str, Any] = Field(default={})
    """Just the fields of `PPOConfig` that the file sets."""
    native: dict[str, Any] = Field(default={})
    """The same for `NativeConfig`."""

    @field_validator(*SETTINGS)
    @classmethod
    def _is_a_config(cls, given: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        settings = SETTINGS[str(info.field_name)]
        settings(**check_keys(given, model_of(settings).model_fields))
        return given

    @property
    def learner(self) -> Literal["sb3", "native"]:
        return "native" if self.native and not self.ppo else "sb3"


def read_run_config(path: PathLike, game: str) -> RunConfig:
    """A config file for `game`. The paths "baseline" and "selfplay" name the shipped ones."""
    if path == "baseline" or (path == "selfplay" and not isfile(path)):
        folder = BASELINES if path == "baseline" else BASELINES / "selfplay"
        known = sorted(each.stem for each in folder.glob("*.toml"))
        if game not in known:
            raise ValueError(f"{game} has no {path} config; {', '.join(known)} have one")
        path = folder / f"{game}.toml"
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

    def with_agents(table: dict[str, Any]) -> dict[str, Any]:
        agents: dict[str, Any] = {
            key: found(table[key]) for key in ("anchor", "init") if key in table
        }
        if "sparring" in table:
            agents["sparring"] = list(map(found, table["sparring"]))
        return table | agents

    return RunConfig(
        game=config.game,
        opponents=found(config.opponents),
        options={key: found(value) for key, value in config.options.items()},
        ppo=with_agents(config.ppo),
        native=with_agents(config.native),
    )
