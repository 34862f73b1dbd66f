"""What tells one version of an agent from the next, so that no run resumes with another."""

import inspect
import sys
from hashlib import sha256
from os import PathLike
from os.path import isfile
from pathlib import Path
from typing import Any

from jinx_agents.language import LanguageAgent
from jinx_agents.networks.policies import StoredNetwork
from jinx_agents.neural import NeuralPolicy
from jinx_agents.tensor_files import checksum
from jinx_training.sb3.archives import ArchivePolicy

_OUR_PACKAGES = ("jinx_envs.", "jinx_agents.")
# Stored tallies know these agents by the hash of their first source. Move a key with its code.
_RELEASED = {
    "jinx_envs.engine.runtime.policy": (
        "c5ea10e28b2b806b3464f266c197aa46fe199cf7ab04a9ab8ea8931ac01b1445"
    ),
    "jinx_agents.language.client": (
        "d725672fd62edd09c36b8b67a005182ce95307d5246442c548f537f99d3cddc9"
    ),
    "jinx_agents.scripted.auction": (
        "4877086dcf4cbc6c86981892ad5191c253c010d5e84984c53096243318061066"
    ),
    "jinx_agents.scripted.clocktower.policy": (
        "25c0ebf00d364f0a7b0a91bf388d4217f85118fdc54bec42f3c43394f9c0d926"
    ),
    "jinx_agents.scripted.dice_choice": (
        "29936db224e15a25e940622e198d4e9c6f4b9696c04f681e8c653dd0d79e707d"
    ),
    "jinx_agents.scripted.guess": (
        "349b288be5af9a3221d4cbe81b0d029d8b60dcf2b65d97b2de633f93690ee7c4"
    ),
    "jinx_agents.solver.auction": (
        "ed503eeb278bb73dcd7130e2e62fd2d7301d38404fc4993e795bb5b9fb6d70a4"
    ),
    "jinx_agents.solver.dice_search": (
        "ab3c206df7670b42f9e109d18cc7b619c05c7adf240cf475923c6ec94714ed15"
    ),
    "jinx_agents.solver.dice_small": (
        "70ccd5f4fbb0072978fda5ba722aad169453990cf1320e3fc023f0cee8c4fa14"
    ),
    "jinx_agents.solver.guess": (
        "7b97eef3e114ee7800f9e92a9ca8f6466754a1dabd95b14936b1c875ef93be36"
    ),
}


def fingerprint(given: Any, agent: Any) -> str:
    """A hash of the agent's weights, its file or its module's source.

    Shipped agents keep their play, so an edit to their source changes no fingerprint.
    """
    if isinstance(agent, NeuralPolicy | ArchivePolicy):
        layers = agent.weights.layers if isinstance(agent, NeuralPolicy) else agent.layers
        return sha256(b"".join(array.tobytes() for layer in layers for array in layer)).hexdigest()
    if isinstance(agent, StoredNetwork):
        return checksum({}, agent.weights.tensors).removeprefix("sha256:")
    code = _code(agent)
    module = str(getattr(code, "__module__", ""))
    ours = module.startswith(_OUR_PACKAGES)
    is_file = isinstance(given, str | PathLike) and isfile(given)
    paths = [given] if is_file else [None if ours else _source(code), _named_module(given, agent)]
    found = {
        Path(path).resolve(): Path(path).read_bytes() for path in paths if path and isfile(path)
    }
    if found:
        return sha256(b"".join(found.values())).hexdigest()
    return _RELEASED.get(module, module) if ours else ""


def _named_module(given: Any, agent: Any) -> str | None:
    """The file of "module:name", which may only set up an object whose class is elsewhere."""
    name = getattr(agent.model, "name", "") if isinstance(agent, LanguageAgent) else given
    if not isinstance(name, str) or ":" not in name:
        return None
    return getattr(sys.modules.get(name.partition(":")[0]), "__file__", None)


def _code(agent: Any) -> Any:
    """The function or the class that decides."""
    if isinstance(agent, LanguageAgent):
        agent = inspect.unwrap(agent.model)
    return agent if inspect.isroutine(agent) else type(agent)


def _source(code: Any) -> str | None:
    try:
        return inspect.getsourcefile(code)
    except (TypeError, OSError):  # built in, or typed at a prompt
        return None
