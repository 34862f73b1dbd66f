"""The agents of a tournament: loaded, labelled and ready for a worker."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import jinx_agents
from jinx_agents.language import LanguageAgent
from jinx_agents.networks.policies import StoredNetwork
from jinx_agents.neural import NeuralPolicy
from jinx_benchmarks.matches import agent_label
from jinx_benchmarks.tournament.fingerprints import fingerprint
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
    whole = isinstance(agent, NeuralPolicy | StoredNetwork | ArchivePolicy | LanguageAgent)
    portable = agent if whole else given
    talks = isinstance(agent, LanguageAgent) and agent.conversation
    return Entrant(label, agent, portable, fingerprint(given, agent) + ":conversation" * talks)
