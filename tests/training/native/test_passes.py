"""The compiled passes give what plain PyTorch gives."""

from threading import Lock

import numpy as np
import pytest
import torch

from jinx_envs import make_game
from jinx_training.native import kernels
from jinx_training.native.autograd import Autograd, Loss
from jinx_training.native.compiled import CHUNK, Compiled
from jinx_training.native.config import NativeConfig
from jinx_training.native.network import Model
from jinx_training.native.plan import make_plan
from jinx_training.native.worker import Worker


def played(game, **settings):
    """A rollout, and parameters that have since moved far enough for some ratios to be clipped."""
    config, rng = NativeConfig(games=96, horizon=16, **settings), np.random.default_rng(0)
    plan = make_plan(make_game(game), config)
    model = Model(plan.game, config)
    old = torch.from_numpy(rng.normal(0, 0.3, model.size).astype(np.float32))
    worker = Worker(plan, config.games, Compiled(model), Lock())
    worker.deal(rng, [])
    worker.play(old)
    new = old + torch.from_numpy(rng.normal(0, 0.05, model.size).astype(np.float32))
    return model, worker.seen, worker.seen.estimate(0.99, 0.9), old, new


def tilted(observations, masks):
    odds = masks * np.arange(1, masks.shape[1] + 1)
    return np.log(odds / odds.sum(axis=1, keepdims=True) + 1e-9, dtype=np.float32)


@pytest.mark.parametrize("pull", [None, "magnet", "anchor"])
@pytest.mark.parametrize(
    ("game", "settings"),
    [
        ("guess", {"hidden": (24, 16)}),
        ("dice_choice", {"hidden": (7,)}),
        ("auction", {"hidden": (16, 9, 12), "critic": True}),
    ],
)
def test_the_hand_tuned_gradient_equals_autograds(game, settings, pull):
    model, seen, rows, old, new = played(game, **settings)
    towards = {None: {}, "magnet": {"magnet": old}, "anchor": {"anchor": tilted}}[pull]
    loss = Loss(clip=0.2, entropy=0.07, kl=0.3 if pull else 0, value=0.5, **towards)
    plain = Autograd(model, torch.device("cpu"))
    ours, our_sums = Compiled(model).gradient(new, seen, rows, loss)
    theirs, their_sums = plain.gradient(new, seen, rows, loss)

    def differs(a, b):
        return (a - b).norm() > 1e-4 * b.norm()

    assert len(rows) > CHUNK
    assert 0 < their_sums[2] < len(rows)  # some rows are clipped, and some not
    assert our_sums == pytest.approx(their_sums, rel=1e-3)
    for network in model.networks:
        for pair in zip(network.layers(ours), network.layers(theirs), strict=True):
            assert not any(differs(a, b) for a, b in zip(*pair, strict=True))
    # Every term is large enough for the comparison to notice a fault in it.
    for term in ("clip", "entropy", "value", *["kl"] * bool(pull)):
        wrong = loss._replace(**{term: 1.5 * getattr(loss, term)})
        assert differs(ours, plain.gradient(new, seen, rows, wrong)[0]), term


@pytest.mark.parametrize("game", ["guess", "auction"])
def test_both_draw_the_same_legal_actions_from_the_same_luck(game):
    model, seen, rows, old, _ = played(game, critic=True)
    luck = np.random.default_rng(1).random(len(rows), np.float32)
    luck[::7], luck[1::7] = 0, np.nextafter(np.float32(1), 0)
    view = seen.observations[rows], seen.masks[rows], luck
    compiled, plain = Compiled(model), Autograd(model, torch.device("cpu"))
    ours, theirs = compiled.act(old, *view), plain.act(old, *view)
    for actions, _, _ in (ours, theirs):
        assert seen.masks[rows, actions].all()
    same = ours[0] == theirs[0]
    assert same[luck < 0.999].mean() > 0.99
    assert ours[1][same] == pytest.approx(theirs[1][same], abs=1e-3)
    assert ours[2] == pytest.approx(theirs[2], abs=1e-3)
    truths = seen.truths[rows]
    assert compiled.judge(old, truths) == pytest.approx(plain.judge(old, truths), abs=1e-3)


def test_tanh_is_good_to_five_places_everywhere():
    values = np.concatenate([np.linspace(-20, 20, 40_001), [-1e30, 1e30]]).astype(np.float32)
    exact = np.tanh(values)
    kernels.tanh(values)
    assert np.abs(values - exact).max() < 1e-5
