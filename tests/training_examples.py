"""What every training example promises, whatever its library."""

import re
import runpy
import sys
from pathlib import Path

import numpy as np

from jinx_envs import Batch

EXAMPLES = Path(__file__).parent.parent / "examples"
GAMES = ["guess", "dice_choice", "auction", "clocktower"]


def check_training(example, game, steps):
    """The examples' envs are strict, so one masked action in training raises."""
    policy = runpy.run_path(str(EXAMPLES / example))["train"](game, steps)
    batch = Batch(game, games=16, seed=0)
    step = batch.reset()
    for _ in range(10):
        probabilities = policy(step.observation, step.action_mask)
        assert not probabilities[step.action_mask == 0].any()
        np.testing.assert_allclose(probabilities.sum(axis=1), 1, rtol=1e-4)
        step = batch.step(batch.sampler.weighted(probabilities, step.action_mask))


def check_learning(example, steps, monkeypatch, capsys):
    """Run from the command line, it wins more than a fair share of `guess`."""
    monkeypatch.setattr(sys, "argv", [example, "guess", str(steps)])
    runpy.run_path(str(EXAMPLES / example), run_name="__main__")
    (low,) = re.findall(r"win rate \S+ \((\S+) to", capsys.readouterr().out)
    assert float(low) > 0.3  # a fair share is 0.25
