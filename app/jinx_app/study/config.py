"""A study's TOML file, and the copy of it that the study's database keeps."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    StringConstraints,
    field_validator,
    model_validator,
)

from jinx_agents import agent_names
from jinx_agents.loading import RESERVED_NAMES
from jinx_app.web.database import Database
from jinx_app.web.timing import Timing
from jinx_envs import Game, make_game
from jinx_envs.engine.files import PathLike, check_stamp, stamp
from jinx_envs.engine.options import is_whole
from jinx_training.validation import Section, beside, check_keys, config_file, model_of

FORMAT_VERSION = 1
MAX_ANSWER = 1000  # characters; twenty such answers fit in one request
_FREE = ("title", "completion_code", "debrief", "max_participants")  # these may change mid-study

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Question(Section):
    id: str
    text: Text
    kind: Literal["scale", "choice", "text"]
    required: bool = True
    choices: list[Text] = Field(default=[])
    points: int = Field(5, ge=2, le=11)
    ends: list[Text] = Field([], min_length=2, max_length=2)

    @field_validator("id")
    @classmethod
    def _can_head_a_column(cls, given: str) -> str:
        if not re.fullmatch("[A-Za-z][A-Za-z0-9_]{0,39}", given):
            raise ValueError("it must be a letter and then up to 39 letters, digits or underscores")
        return given

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        for key, kind in (("choices", "choice"), ("points", "scale"), ("ends", "scale")):
            if key in self.model_fields_set and self.kind != kind:
                raise ValueError(f"only a {kind} question has {key}")
        if self.kind == "choice" and not 2 <= len(set(self.choices)) == len(self.choices):
            raise ValueError("a choice question needs two or more choices, all different")
        return self

    def clean(self, answer: Any) -> int | str | None:
        """The answer to store: None if an optional question was left out."""
        if isinstance(answer, str):
            answer = answer.encode(errors="replace").decode().strip() or None
        if answer is None:
            if self.required:
                raise ValueError(f"please answer: {self.text}")
            return None
        if self.kind == "scale":
            fits, wanted = is_whole(answer) and 1 <= answer <= self.points, f"1 to {self.points}"
        elif self.kind == "choice":
            fits, wanted = answer in self.choices, "one of its choices"
        else:
            fits = isinstance(answer, str) and len(answer) <= MAX_ANSWER
            wanted = f"text of at most {MAX_ANSWER:,} characters"
        if not fits:
            raise ValueError(f"the answer to {self.id} must be {wanted}")
        return answer


class Config(Section):
    title: Text = "A study of play"
    game: Text
    opponents: list[Text] = Field(min_length=1, max_length=50)
    games_per_person: int = Field(ge=1, le=200)
    max_participants: int = Field(1000, ge=1, le=5000)
    consent: Text
    completion_code: Text
    debrief: str = ""
    database: Text | None = None
    options: dict[str, Any] = Field(default={})
    agents: dict[str, Text] = Field(default={})
    timing: dict[str, Any] = Field(default={})
    questions: list[Question] = Field([], max_length=20)

    @field_validator("timing")
    @classmethod
    def _known_timings(cls, given: dict[str, Any]) -> dict[str, Any]:
        return check_keys(given, model_of(Timing).model_fields)

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        ids = [question.id for question in self.questions]
        for what, names in (("opponent", self.opponents), ("question id", ids)):
            for name in names:
                if names.count(name) > 1:
                    raise ValueError(f"the {what} {name!r} is there twice")
        return self


@dataclass(frozen=True)
class Study:
    """A config, with its game made and its paths resolved."""

    config: Config
    game: Game[Any]
    timing: Timing
    agents: dict[str, str | Path]
    database: Path

    def as_dict(self) -> dict[str, Any]:
        """Defaults are filled in, and an agent's file stands as its digest, wherever it lies."""
        agents = {name: _identity(agent) for name, agent in self.agents.items()}
        settled = {
            "game": self.game.name,
            "rules_version": self.game.version,
            "options": self.game.options.as_dict(),
            "timing": asdict(self.timing),
            "agents": agents,
        }
        written = self.config.model_dump(exclude={"database"})
        return stamp("study", FORMAT_VERSION, {**written, **settled})

    def claim(self, database: Database) -> None:
        """Store the config, unless the database holds a study of another design."""
        text = json.dumps(self.as_dict())
        ours, theirs = json.loads(text), json.loads(database.setting("study", text))
        try:
            check_stamp(theirs, "study", FORMAT_VERSION)
        except ValueError as error:
            raise ValueError(f"cannot use the database {database.path}: {error}") from error
        if changed := [key for key in ours if key not in _FREE and ours[key] != theirs.get(key)]:
            raise ValueError(
                f"{database.path} belongs to a study that differs in {', '.join(changed)}; "
                "undo the change, or name another database"
            )
        database.run("UPDATE settings SET value = ? WHERE key = 'study'", text)


def _identity(agent: str | Path) -> str:
    if isinstance(agent, str):
        return agent
    with agent.open("rb") as file:
        return f"sha256:{hashlib.file_digest(file, 'sha256').hexdigest()}"


def read_study(path: PathLike) -> Study:
    """A config file, whose paths start from its own folder."""
    with config_file(path) as content:
        return _settle(Config.model_validate(content), Path(path))


def _settle(config: Config, path: Path) -> Study:
    game = make_game(config.game, **{key: beside(path, v) for key, v in config.options.items()})
    shipped = agent_names(game.name)
    for name in config.agents:
        if name in shipped and name in RESERVED_NAMES:
            raise ValueError(f"[agents] cannot reuse the name {name!r}, which comes with the game")
        if name not in config.opponents:
            raise ValueError(f"[agents] has {name!r}, which is not among the opponents")
    for name in config.opponents:
        if name not in (*shipped, *config.agents):
            raise ValueError(
                f"{game.name} has no agent {name!r}; use {', '.join(shipped)} or a name in [agents]"
            )
    agents = {name: beside(path, agent) for name, agent in config.agents.items()}
    for name, agent in agents.items():
        # It would be found in the working folder instead, and escape the digest.
        if isinstance(agent, str) and ":" not in agent and agent not in shipped:
            agents[name] = file = path.parent / agent
            if not file.is_file():
                raise ValueError(f"[agents] {name}: there is no file {file}")
    database = path.parent / (config.database or f"{path.stem}.sqlite")
    return Study(config, game, Timing(**config.timing), agents, database)
