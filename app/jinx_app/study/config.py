"""A study's TOML file, and the copy of it that the study's database keeps."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field, field_validator, model_validator

from jinx_agents import agent_names
from jinx_agents.loading import RESERVED_NAMES
from jinx_app.study.sections import Bonus, Condition, Practice, Question, Quiz, Text, WaitingRoom
from jinx_app.web.database import Database
from jinx_app.web.timing import STEPWISE, Timing
from jinx_envs import Game, make_game
from jinx_envs.engine.files import PathLike, check_stamp, stamp
from jinx_training.validation import (
    Number,
    Section,
    beside,
    check_keys,
    config_file,
    model_of,
    within,
)

FORMAT_VERSION = 1
# These may change mid-study.
_FREE = (
    *("title", "completion_code", "debrief", "return_link"),
    *("max_participants", "abandon_after", "waiting_room"),
)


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
    people_per_table: int = Field(1, ge=1)
    agents_per_table: int = Field(1, ge=1)
    waiting_room: WaitingRoom = WaitingRoom()
    instructions: str = ""
    conditions: list[Condition] = Field([], max_length=20)
    practice: Practice | None = None
    quiz: Quiz | None = None
    game_questions: list[Question] = Field([], max_length=20)
    turing_test: bool = False
    bonus: Bonus | None = None
    return_link: str | None = None
    abandon_after: Annotated[Number, within(60, 30 * 86400)] = 900.0
    simulated: bool = False

    @field_validator("return_link")
    @classmethod
    def _is_a_web_address(cls, given: str) -> str:
        if given and not given.startswith(("https://", "http://")):
            raise ValueError('it must start with https://, or be "" for none')
        return given

    @field_validator("timing")
    @classmethod
    def _known_timings(cls, given: dict[str, Any]) -> dict[str, Any]:
        return check_keys(given, model_of(Timing).model_fields)

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        for what, names in (
            ("opponent", self.opponents),
            ("question id", [each.id for each in self.questions]),
            ("game question id", [each.id for each in self.game_questions]),
            ("condition", [each.name for each in self.conditions]),
            *(("opponent", each.opponents or []) for each in self.conditions),
        ):
            for name in names:
                if names.count(name) > 1:
                    raise ValueError(f"the {what} {name!r} is there twice")
        return self


class Arm(NamedTuple):
    """What the people of one condition play. A study without conditions has one, unnamed."""

    name: str | None
    game: Game[Any]
    opponents: list[str]
    instructions: str
    practice: Game[Any] | None


@dataclass(frozen=True)
class Study:
    """A config, with its game made and its paths resolved."""

    config: Config
    game: Game[Any]
    timing: Timing
    agents: dict[str, str | Path]
    database: Path
    arms: dict[str | None, Arm]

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
        for condition in written["conditions"]:
            condition["options"] = self.arms[condition["name"]].game.options.as_dict()
        return stamp("study", FORMAT_VERSION, {**written, **settled})

    def begun_in(self, database: Database) -> Self:
        """A config that names no timing mode keeps the one that its study began with."""
        for (text,) in database.rows("SELECT value FROM settings WHERE key = 'study'"):
            with suppress(ValueError, TypeError, KeyError):  # `claim` names the fault
                mode = self.config.timing.get("mode", _timing(json.loads(text)).mode)
                return replace(self, timing=replace(self.timing, mode=mode))
        return self

    def claim(self, database: Database) -> None:
        """Store the config, unless the database holds a study of another design."""
        text = json.dumps(self.begun_in(database).as_dict())
        ours, theirs = json.loads(text), json.loads(database.setting("study", text))
        try:
            check_stamp(theirs, "study", FORMAT_VERSION)
            ours, theirs = _design(ours), _design(theirs)
        except (ValueError, TypeError) as error:
            raise ValueError(f"cannot use the database {database.path}: {error}") from error
        if changed := [key for key in ours if ours[key] != theirs.get(key)]:
            raise ValueError(
                f"{database.path} belongs to a study that differs in {', '.join(changed)}; "
                "undo the change, or name another database"
            )
        database.run("UPDATE settings SET value = ? WHERE key = 'study'", text)


def _timing(stored: dict[str, Any]) -> Timing:
    return Timing(**{"mode": STEPWISE, **stored["timing"]})


def _design(stored: dict[str, Any]) -> dict[str, Any]:
    """What must not change mid-study. A key that is newer than the file has its default."""

    def options(given: dict[str, Any]) -> Any:
        return json.loads(json.dumps(make_game(stored["game"], **given).options.as_dict()))

    fields = Config.model_fields.items()
    defaults = {key: field.default for key, field in fields if not field.is_required()}
    design = {key: value for key, value in (defaults | stored).items() if key not in _FREE}
    return design | {
        "options": options(design["options"]),
        "timing": _timing(design),
        "conditions": [
            each | {"options": options(each["options"])} for each in design["conditions"]
        ],
        "quiz": design["quiz"] and design["quiz"] | {"code": None},
    }


def _identity(agent: str | Path) -> str:
    if isinstance(agent, str):
        return agent
    with agent.open("rb") as file:
        return f"sha256:{hashlib.file_digest(file, 'sha256').hexdigest()}"


def read_study(path: PathLike) -> Study:
    """A config file, whose paths start from its own folder."""
    with config_file(path) as content:
        return _settle(Config.model_validate(content), Path(path))


def _game(config: Config, path: Path, more: dict[str, Any]) -> Game[Any]:
    options = config.options | more
    return make_game(config.game, **{key: beside(path, value) for key, value in options.items()})


def _arm(config: Config, path: Path, condition: Condition | None) -> Arm:
    options = condition.options if condition else {}
    game, opponents = _game(config, path, options), condition and condition.opponents
    for name in opponents or ():
        if name not in config.opponents:
            raise ValueError(f"a condition has {name!r}, which is not among the opponents")
    opponents, people = opponents or config.opponents, config.people_per_table
    if people > game.players:
        raise ValueError(f"people_per_table is {people}, but the game has {game.players} seats")
    most = min(len(opponents), max(game.players - people, 1))
    if config.agents_per_table > most:
        raise ValueError(f"agents_per_table can be at most {most}, for these opponents and seats")
    return Arm(
        condition.name if condition else None,
        game,
        opponents,
        f"{config.instructions}\n\n{condition.instructions if condition else ''}".strip(),
        _game(config, path, options | config.practice.options) if config.practice else None,
    )


def _settle(config: Config, path: Path) -> Study:
    game = _game(config, path, {})
    shipped = agent_names(game.name)
    for name in config.agents:
        if name in shipped and name in RESERVED_NAMES:
            raise ValueError(f"[agents] cannot reuse the name {name!r}, which comes with the game")
        if name not in config.opponents:
            raise ValueError(f"[agents] has {name!r}, which is not among the opponents")
    partner = config.practice and config.practice.opponent
    for name in [*config.opponents, *([partner] if partner else [])]:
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
    conditions: list[Condition | None] = [*config.conditions] or [None]
    arms = [_arm(config, path, each) for each in conditions]
    timing = Timing(**config.timing)
    return Study(config, game, timing, agents, database, {arm.name: arm for arm in arms})
