"""Finds an agent from its name, its file or its place in a module."""

import os
import re
import sys
from collections.abc import Collection
from importlib import import_module
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from jinx_agents.language import LanguageAgent, OpenAIChat
from jinx_agents.neural import load_policy
from jinx_agents.search import Budget
from jinx_agents.solver.solutions import Solution, is_solution
from jinx_envs import Game, make_game
from jinx_envs.engine.runtime.policy import Agent, Policy, find_agent, is_agent

_IMPORT_PATH = re.compile(r"[A-Za-z_][\w.]*:[A-Za-z_][\w.]*")
_BUDGETED = re.compile(r"search:(?![A-Za-z_])")  # "search:act" is a module's policy
_LANGUAGE = ("llm:", "openai:")
# By agent, the package that has a module for each game that it can play.
_FAMILIES = {
    "scripted": "scripted",
    "solver": "solver",
    "stranger": "strangers",
    "search": "search",
}
# By shipped network, which has a folder of its name, the config that makes it.
_NETWORKS = {"ppo": "baseline", "selfplay": "selfplay"}
FILE_READERS = "jinx_agents.files"
"""The entry points by which a package offers `read(game, path)` for a file suffix."""
RESERVED_NAMES = ("random", "scripted", "solver", "ppo")
"""A user's own file or label goes before any other name, so that a new agent breaks nothing."""


def _module(family: str, game: str) -> str | None:
    name = f"jinx_agents.{_FAMILIES[family]}.{game}"
    return name if game.isidentifier() and find_spec(name) else None


def _shipped(network: str, game: str) -> Path:
    return Path(__file__).with_name(network) / f"{game}.safetensors"


def _is_among(agent: Any, names: Collection[str]) -> bool:
    named = isinstance(agent, str) and agent in names
    return named and (agent in RESERVED_NAMES or not Path(agent).is_file())


def agent_names(game: str) -> list[str]:
    """The agents that come with a game."""
    trained = [network for network in _NETWORKS if _shipped(network, game).is_file()]
    return ["random", *(family for family in _FAMILIES if _module(family, game)), *trained]


def load(game: str | Game[Any], agent: Any, /, **options: Any) -> Any:
    """An agent for a game with these options, from a name, a path or "module:callable".

    An agent itself passes through. Call a policy as `policy(observation, action_mask)`, on one
    decision or a batch of them, and sample from the probabilities that it returns. "stranger" gives
    a `StatefulPolicy`, and "llm:module:callable" and "openai:MODEL@URL" give a `LanguageAgent`.
    """
    rules = make_game(game, **options)
    if not isinstance(agent, str | os.PathLike) or agent == "random":
        return find_agent(rules, agent)
    if is_language(agent):
        return with_transcripts(agent, None)
    if _is_among(agent, _FAMILIES) and (module := _module(str(agent), rules.name)):
        return import_module(module).make(rules)
    if _BUDGETED.match(str(agent)) and (module := _module("search", rules.name)):
        return import_module(module).make(rules, Budget.read(str(agent).partition(":")[2]))
    if isinstance(agent, str) and _IMPORT_PATH.fullmatch(agent) and not Path(agent).exists():
        return _imported(agent)
    if _is_among(agent, _NETWORKS) and (shipped := _shipped(str(agent), rules.name)).is_file():
        return load_policy(rules, shipped, f" --config {_NETWORKS[str(agent)]}")
    if agent == "solver":
        raise no_solver(rules)
    path = Path(agent)
    for reader in entry_points(group=FILE_READERS, name=path.suffix[1:].lower()):
        return reader.load()(rules, path)
    if path.exists() or path.suffix or len(path.parts) > 1:
        if is_solution(path):
            return solved_policy(rules, Solution.load(path, rules))
        return load_policy(rules, path)
    raise ValueError(
        f"{rules.name} has no agent {agent!r}; use {', '.join(agent_names(rules.name))}, "
        "a weights file, module:callable, llm:module:callable or openai:MODEL@URL"
    )


def solved_policy(game: Game[Any], solution: Solution) -> Policy:
    """The policy that plays a solution of this game."""
    module = _module("solver", game.name)
    if module is None:
        raise no_solver(game)
    return import_module(module).from_tables(game, solution.tables)


def no_solver(game: Game[Any], covered: str = "") -> ValueError:
    """The error for a game without a solver, or with options other than those `covered`."""
    limit = f" for these options, only for {covered}" if covered else ""
    others = ", ".join(name for name in agent_names(game.name) if name != "solver")
    return ValueError(f"{game.name} has no solver{limit}; use {others}")


def import_object(name: str) -> Any:
    """The object at "module:name", or an instance of it if it is a class.

    This looks in the working folder too, as `python -m` does.
    """
    here = os.getcwd()
    sys.path.append(here)
    try:
        found = resolve_name(name)
        return found() if isinstance(found, type) else found
    except (ImportError, AttributeError) as error:
        raise ValueError(f"cannot import the agent {name}: {error}") from error
    except (Exception, SystemExit) as error:  # the module is the user's, and may do anything
        cause = f"{type(error).__name__}: {error}"
        raise ValueError(f"cannot load the agent {name}: {cause}") from error
    finally:
        sys.path.pop(len(sys.path) - 1 - sys.path[::-1].index(here))


class _ImportedModel:
    """Pickles as its name, so that each worker imports the model for itself."""

    def __init__(self, name: str) -> None:
        if not _IMPORT_PATH.fullmatch(name):
            raise ValueError(f"write a language agent as llm:module:callable, not llm:{name}")
        self.name, self.__wrapped__ = name, import_object(name)
        if not callable(self.__wrapped__):
            raise ValueError(f"{name} is not a callable(prompt) -> str")

    def __call__(self, prompt: Any, **schema: Any) -> Any:
        return self.__wrapped__(prompt, **schema)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.name,)


def is_language(agent: Any) -> bool:
    # "llm:act" is the policy `act` of a module that happens to be called llm.
    if not isinstance(agent, str) or not agent.startswith(_LANGUAGE):
        return False
    return not (agent.startswith("llm:") and _IMPORT_PATH.fullmatch(agent))


def with_transcripts(agent: Any, folder: str | os.PathLike[str] | None, **settings: Any) -> Any:
    """The language agent of this name, saving its calls in `folder`. Others pass through.

    `settings` are further arguments of `LanguageAgent`.
    """
    if not is_language(agent):
        return agent
    kind, _, rest = agent.partition(":")
    if kind == "llm":
        return LanguageAgent(_ImportedModel(rest), transcripts=folder, name=agent, **settings)
    model, *base_url = re.split(r"@(?=\w+://)", rest, maxsplit=1)  # a model's name may hold "@"
    return LanguageAgent(OpenAIChat(model, *base_url), transcripts=folder, name=agent, **settings)


def _imported(name: str) -> Agent:
    agent: Agent = import_object(name)
    if not is_agent(agent):
        raise ValueError(
            f"{name} is neither a policy nor an agent with reset and decide, "
            "nor one with initial_state and step"
        )
    return agent
