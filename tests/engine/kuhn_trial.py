"""Plays a small game in every way, and prints what it saw and whether any shortcut was in use."""

import sys
import zlib
from importlib import import_module
from pathlib import Path

import jinx_envs
from jinx_envs.engine.jit.internals import shortcuts

sys.path.insert(0, str(Path(__file__).parents[2] / "examples"))
import_module("kuhn")
batch, seen = jinx_envs.Batch("kuhn", 40, 0), 0
step = batch.reset()
for _ in range(20):
    step = batch.step(batch.sampler.weighted(step.action_mask / 3, step.action_mask))
    step = batch.step(batch.random_actions())
    for array in (step.observation, step.rewards, step.final_observation, batch.state()):
        seen = zlib.crc32(array, seen)
env = jinx_envs.env("kuhn")
env.reset(seed=1)
while not env.last()[2]:
    env.step(env.last()[0]["action_mask"].argmax())
print(seen, env.rewards, repr(env.render("ansi")))
print(any(shortcuts().values()))
