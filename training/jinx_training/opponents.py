"""Agents that a learner meets, guarded so that a failure of theirs is named as theirs."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

from jinx_envs import Game
from jinx_envs.engine.runtime.policy import BatchedPolicy, find_policy, uniform
from jinx_envs.engine.runtime.sampling import PolicyError
from jinx_envs.engine.runtime.stateful import StatefulPolicy, hears_events, is_stateful

FAILURES = (Exception, SystemExit)


def load_opponent(game: Game[Any], agent: Any) -> BatchedPolicy:
    """An agent for batched play. Whatever it raises becomes a `PolicyError`."""
    policy: Any = find_policy(game, agent)
    if is_stateful(policy):
        return _Guarded(policy)
    return policy if policy is uniform else partial(_ask, policy)  # batches know `uniform` by sight


def name_of(agent: Any) -> str:
    named = isinstance(agent, str | os.PathLike)
    return str(agent) if named else getattr(agent, "__name__", type(agent).__name__)


class _Guarded:
    def __init__(self, policy: StatefulPolicy) -> None:
        self.initial_state = partial(_ask, policy.initial_state)
        self.step = partial(_ask, policy.step)
        self.hears_events = hears_events(policy)


def _ask(call: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return call(*arguments)
    except PolicyError:
        raise
    except FAILURES as error:
        raise PolicyError(describe_failure(error)) from error


def describe_failure(error: BaseException) -> str:
    if isinstance(error, PolicyError):
        return str(error)
    return f"the policy raised {type(error).__name__}: {error}"
