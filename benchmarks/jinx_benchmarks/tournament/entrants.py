"""The agents of a tournament: their labels, and what tells one version from the next."""

import inspect
import sys
from collections.abc import Mapping, Sequence
from hashlib import sha256
from os import PathLike
from os.path import isfile
from pathlib import Path
from typing import Any, NamedTuple

import jinx_agents
from jinx_agents.language import LanguageAgent
from jinx_agents.neural import NeuralPolicy
from jinx_benchmarks.matches import agent_label
from jinx_benchmarks.tournament.tally import MAX_AGENTS
from jinx_envs import Game
from jinx_envs.engine.runtime.policy import Agent
from jinx_training.sb3.archives import ArchivePolicy

Agents = Sequence[Any] | Mapping[str, Any]


class Entrant(NamedTuple):
    label: str
    agent: Agent
    portable: Any
    """What a worker loads. Networks travel whole, so that it needs neither the file nor torch."""
    fingerprint: str
    """A hash of the agent's weights, its file or its module's source."""


def enter(game: Game[Any], agents: Agents) -> list[Entrant]:
    """Load the agents. A mapping gives their labels; a label that repeats is numbered."""
    if isinstance(agents, str) or not isinstance(agents, Sequence | Mapping):
        raise ValueError(f"agents must be a list, or a dict by label, not {agents!r}")
    if not 2 <= len(agents) <= MAX_AGENTS:
        raise ValueError(f"a tournament takes from 2 to {MAX_AGENTS} agents, not {len(agents)}")
    named = agents.items() if isinstance(agents, Mapping) else [(agent_label(a), a) for a in agents]
    entrants: list[Entrant] = []
    for name, given in named:
        label, copies = str(name), 1
        while any(label == entrant.label for entrant in entrants):
            copies += 1
            label = f"{name} #{copies}"
        entrants.append(load_entrant(game, label, given))
    return entrants


def load_entrant(game: Game[Any], label: str, given: Any) -> Entrant:
    agent = jinx_agents.load(game, given)
    portable = agent if isinstance(agent, NeuralPolicy | ArchivePolicy | LanguageAgent) else given
    talks = isinstance(agent, LanguageAgent) and agent.conversation
    return Entrant(label, agent, portable, _fingerprint(given, agent) + ":conversation" * talks)


def _fingerprint(given: Any, agent: Any) -> str:
    if isinstance(agent, NeuralPolicy | ArchivePolicy):
        layers = agent.weights.layers if isinstance(agent, NeuralPolicy) else agent.layers
        return sha256(b"".join(array.tobytes() for layer in layers for array in layer)).hexdigest()
    is_file = isinstance(given, str | PathLike) and isfile(given)
    paths = [given] if is_file else [_source(agent), _named_module(given, agent)]
    found = {
        Path(path).resolve(): Path(path).read_bytes() for path in paths if path and isfile(path)
    }
    return sha256(b"".join(found.values())).hexdigest() if found else ""


def _named_module(given: Any, agent: Any) -> str | None:
    """The file of "module:name", which may only set up an object whose class is elsewhere."""
    name = getattr(agent.model, "name", "") if isinstance(agent, LanguageAgent) else given
    if not isinstance(name, str) or ":" not in name:
        return None
    return getattr(sys.modules.get(name.partition(":")[0]), "__file__", None)


def _source(agent: Any) -> str | None:
    if isinstance(agent, LanguageAgent):
        agent = inspect.unwrap(agent.model)
    try:
        return inspect.getsourcefile(agent if inspect.isroutine(agent) else type(agent))
    except (TypeError, OSError):  # built in, or typed at a prompt
        return None
