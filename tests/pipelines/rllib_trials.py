"""The half of test_rllib.py that starts Ray. Writes what each trial found to findings.json."""

import json
import runpy
import socket
import sys
import traceback
from pathlib import Path

import ray
import torch
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.env.wrappers.pettingzoo_env import ParallelPettingZooEnv, PettingZooEnv
from ray.rllib.utils.pre_checks.env import check_multiagent_environments

import jinx_envs

EXAMPLE = Path(__file__).parents[2] / "examples" / "rllib_ppo.py"
configure = runpy.run_path(str(EXAMPLE))["configure"]


def train_once(config):
    algorithm = config.build_algo()
    module = algorithm.get_module("shared")
    before = [weights.clone() for weights in module.parameters()]
    result = algorithm.train()
    after = list(module.parameters())
    algorithm.stop()
    return {
        "steps": int(result["num_env_steps_sampled_lifetime"]),
        "games": int(result["env_runners"]["num_episodes"]),
        "learned": not all(map(torch.equal, before, after)),
        "finite": all(bool(weights.isfinite().all()) for weights in after),
        "illegal": config.env_config["illegal"],
    }


def masked(game):
    return train_once(configure(game, batch=128))


def default_model(layout, illegal):
    config = configure("guess", batch=128).rl_module(rl_module_spec=RLModuleSpec())
    options = {"layout": layout, "illegal": illegal}
    return train_once(
        config.environment(env_config=options, disable_env_checking=illegal == "raise")
    )


def wrapped(game):
    """Passes RLlib's checker in both APIs, and says if each wrapper renders as the env does."""
    alike = []
    for wrapper, make in (
        (PettingZooEnv, jinx_envs.env),
        (ParallelPettingZooEnv, jinx_envs.parallel_env),
    ):
        inner = make(game, layout="rllib", render_mode="ansi")
        env = wrapper(inner)
        check_multiagent_environments(env)
        alike.append(env.render() == inner.table.text(None))
    return alike


def attempt(trial, *arguments):
    try:
        return trial(*arguments)
    except Exception:
        return {"error": traceback.format_exc()}


if __name__ == "__main__":
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("Ray probes outside addresses: run this where loopback is the only interface")
    ray.init(num_cpus=1, include_dashboard=False)
    findings = {
        "flat": attempt(default_model, "flat", "replace"),
        "flat, strict": attempt(default_model, "flat", "raise"),
        "dict": attempt(default_model, "dict", "replace"),
    }
    for game in sys.argv[1:]:
        findings[game] = attempt(masked, game)
        findings[f"{game}, wrapped"] = attempt(wrapped, game)
    Path("findings.json").write_text(json.dumps(findings))
