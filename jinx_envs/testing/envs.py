"""`check_env`: PettingZoo's tests, and what they miss."""

import io
import warnings
from collections.abc import Callable, Collection
from contextlib import redirect_stdout, suppress
from random import Random
from typing import Any

from jinx_envs.engine.options import check_choice, check_whole
from jinx_envs.engine.runtime.table import IllegalActionError
from jinx_envs.testing.drivers import AECDriver, Driver, MakeEnv, drive, play, start
from jinx_envs.testing.promises import PROMISES, BrokenPromiseError, blaming, freeze
from jinx_envs.testing.repeats import check_copying, check_observing, check_seeding
from jinx_envs.testing.returns import Inspector
from jinx_envs.testing.secrecy import Audit, Comparisons, Knows, check_effort


def check_env(
    make_env: MakeEnv,
    *,
    knows: Knows | None = None,
    stochastic: bool | None = None,
    skip: Collection[str] = (),
    games: int = 3,
    twins: int = 8,
    steps: int = 500,
    seed: int = 0,
) -> Comparisons:
    """Raise `BrokenPromiseError` at the first promise that an AEC or Parallel env breaks.

    `make_env()` returns a new env. One that does not run on our engine needs `knows(env, agent)`,
    which returns all that the agent may know, for its secrecy to be checked. `stochastic` says
    whether seeds must matter; by default they must if the env holds a generator. `skip` names
    promises to leave out. Returns how many comparisons the secrecy check made.
    """
    if not callable(make_env):
        raise ValueError(f"make_env must be a function that makes an env, not {make_env!r:.80}")
    check_effort(games=games, twins=twins, steps=steps)
    check_whole("seed", seed, 0, 2**31 - 1)
    skip = (skip,) if isinstance(skip, str) else skip
    for promise in skip:
        check_choice("skip", promise, tuple(PROMISES))
    driver = drive(make_env())
    audit = Audit(seed, seats=4, pictures=1, knows=knows)

    def check_secrets() -> None:
        if knows is None and driver.table is None:
            _check_without_knowing(make_env, driver, seed, steps)
        else:
            audit.run(make_env, games, twins, steps)
            audit.compare_deals(make_env, 2 * games * twins)
            audit.conclude()

    with blaming("api", "random legal play"):
        inspector = Inspector(driver, skip)
        for game in range(games):
            inspector.play(seed + game, steps)
    checks: dict[str, Callable[[], None]] = {
        "seed": lambda: check_seeding(make_env, seed, steps, stochastic),
        "copy": lambda: check_copying(make_env, seed, steps),
        "secrecy": check_secrets,
        "observe": lambda: check_observing(make_env, seed, steps),
        "api": lambda: _run_pettingzoo_tests(make_env, driver, steps),
    }
    for promise, check in checks.items():
        if promise not in skip:
            with blaming(promise, f"the {promise} check"):
                check()
    driver.env.close()
    return audit.counts


def _check_without_knowing(make_env: MakeEnv, driver: Driver, seed: int, steps: int) -> None:
    """An AEC env that claims simultaneous moves must not show one before the cycle ends."""
    claims = getattr(driver.env, "metadata", {}).get("is_parallelizable")
    if isinstance(driver, AECDriver) and claims:
        driver = start(make_env, seed)
        waiting: dict[Any, Any] = {}
        for step in play(driver, Random(seed), steps):
            for agent in driver.acting():
                if agent not in waiting:
                    waiting = {each: freeze(driver.env.observe(each)) for each in driver.present()}
                seen = driver.see(agent)
                changed = waiting.pop(agent) != freeze(seen["observation"])
                if changed and not (seen["termination"] or seen["truncation"]):
                    raise BrokenPromiseError(
                        "secrecy",
                        f"the env is marked is_parallelizable, but the observation of {agent} "
                        f"changed with an earlier move of its cycle, at step {step} of seed {seed}",
                    )
    warnings.warn(
        "check_env cannot tell what this env's agents may know, so a leaked secret can pass; "
        "give it knows=..., or skip=['secrecy'] if the game has no secrets",
        stacklevel=4,
    )


def _run_pettingzoo_tests(make_env: MakeEnv, driver: Driver, steps: int) -> None:
    # They print their progress, and warn about matters of taste such as a Dict observation.
    with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        from pettingzoo import test  # slow to import

        env = make_env()
        for number, agent in enumerate(getattr(env, "possible_agents", ())):
            env.action_space(agent).seed(number)
        if isinstance(driver, AECDriver):
            test.api_test(env, steps)
            test.seed_test(make_env, steps)
        else:
            test.parallel_api_test(env, steps)
            with suppress(IllegalActionError):  # it ignores masks, which a strict env refuses
                test.parallel_seed_test(make_env, steps)
        env.close()
