"""The compiled passes give what plain PyTorch gives."""

from threading import Lock

import numpy as np
import pytest
import torch

from jinx_envs import make_game
from jinx_training.native import kernels
from jinx_training.native.adam import Adam
from jinx_training.native.autograd import Autograd, Loss
from jinx_training.native.compiled import Compiled
from jinx_training.native.config import NativeConfig
from jinx_training.native.hybrid import Hybrid
from jinx_training.native.inputs import CHUNK
from jinx_training.native.network import Designed, Model
from jinx_training.native.operations import TorchOperations
from jinx_training.native.plan import make_plan
from jinx_training.native.worker import Worker

SEATS = {"network": "seats", "hidden": (12, 10), "seat_width": 6}


def quick(model, settings):
    return (Hybrid if NativeConfig(**settings).design else Compiled)(model)


def pieces(model, vector):
    """Each parameter by itself, so that a fault in a small one shows."""
    if isinstance(model.policy, Designed):
        found = list(model.policy.parameters(np, vector.numpy()).values())
    else:
        found = [array for layer in model.policy.layers(vector.numpy()) for array in layer]
    critic = model.critic.layers(vector.numpy()) if model.critic else ()
    return found + [array for layer in critic for array in layer]


def played(game, **settings):
    """A rollout, and parameters that have since moved far enough for some ratios to be clipped."""
    config, rng = NativeConfig(games=96, horizon=16, **settings), np.random.default_rng(0)
    plan = make_plan(make_game(game), config)
    model = Model(plan.game, config)
    old = torch.from_numpy(rng.normal(0, 0.3, model.size).astype(np.float32))
    worker = Worker(plan, config.games, quick(model, settings), Lock())
    worker.deal(rng, [])
    for _ in range(4 if game == "clocktower" else 1):  # by then there are votes and reports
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
        ("clocktower", {"hidden": (9, 8), "critic": True}),
        ("guess", SEATS),
        ("auction", {"hidden": (9,), "memory": 5, "critic": True}),
        ("clocktower", SEATS | {"hidden": (8, 7, 6), "memory": 4}),
    ],
)
def test_the_hand_tuned_gradient_equals_autograds(game, settings, pull):
    model, seen, rows, old, new = played(game, **settings)
    towards = {None: {}, "magnet": {"magnet": old}, "anchor": {"anchor": tilted}}[pull]
    loss = Loss(clip=0.2, entropy=0.07, kl=0.3 if pull else 0, value=0.5, **towards)
    plain = Autograd(model, TorchOperations(torch.device("cpu")))
    ours, our_sums = quick(model, settings).gradient(new, seen, rows, loss)
    theirs, their_sums = plain.gradient(new, seen, rows, loss)

    def differs(a, b):
        return np.linalg.norm(a - b) > 1e-4 * np.linalg.norm(b)

    assert len(rows) > CHUNK
    assert 0 < their_sums[2] < len(rows)  # some rows are clipped, and some not
    assert our_sums == pytest.approx(their_sums, rel=1e-3)
    assert not any(map(differs, pieces(model, ours), pieces(model, theirs)))
    # Every term is large enough for the comparison to notice a fault in it.
    for term in ("clip", "entropy", "value", *["kl"] * bool(pull)):
        wrong = loss._replace(**{term: 1.5 * getattr(loss, term)})
        assert differs(ours, plain.gradient(new, seen, rows, wrong)[0]), term


def test_a_recurrent_network_is_replayed_as_it_played():
    model, seen, rows, old, _ = played("guess", memory=5)
    sums = Hybrid(model).gradient(old, seen, rows, Loss(0.01, 0, 0, 0))[1]
    assert sums[1:3] == pytest.approx(0, abs=1e-3)  # no decision's chance has moved


@pytest.mark.parametrize(
    ("game", "settings"),
    [("guess", {}), ("auction", {}), ("clocktower", {"hidden": (9, 8)}), ("guess", SEATS)],
)
def test_both_draw_the_same_legal_actions_from_the_same_luck(game, settings):
    model, seen, rows, old, _ = played(game, critic=True, **settings)
    luck = np.random.default_rng(1).random(len(rows), np.float32)
    luck[::7], luck[1::7] = 0, np.nextafter(np.float32(1), 0)
    view = seen.observations[rows], seen.masks[rows], luck
    compiled, plain = quick(model, settings), Autograd(model, TorchOperations(torch.device("cpu")))
    ours, theirs = compiled.act(old, *view), plain.act(old, *view)
    for actions, *_ in (ours, theirs):
        assert seen.masks[rows, actions].all()
    same = ours[0] == theirs[0]
    assert same[luck < 0.999].mean() > 0.99
    assert ours[1][same] == pytest.approx(theirs[1][same], abs=1e-3)
    assert ours[2] == pytest.approx(theirs[2], abs=1e-3)
    truths = seen.truths[rows]
    assert compiled.judge(old, truths) == pytest.approx(plain.judge(old, truths), abs=1e-3)


@pytest.mark.parametrize("compiled", [False, True])
def test_adam_steps_as_torchs_does(compiled):
    rng, ours, parts = np.random.default_rng(0), torch.zeros(50), torch.zeros(2, 50)
    adam, theirs = Adam(ours, list(parts), 0.8, compiled), torch.zeros(50, requires_grad=True)
    reference = torch.optim.Adam([theirs], lr=0.01, betas=(0.8, 0.999), eps=1e-5)
    for size in (1e-4, 10, 0.01, 1):  # two of them are cut, and one is as small as epsilon
        parts[:] = torch.from_numpy(rng.normal(0, size, parts.shape))
        theirs.grad = parts.sum(dim=0) / 4
        torch.nn.utils.clip_grad_norm_([theirs], 0.5)
        reference.step()
        adam.step(rows=4, rate=0.01)
    assert ours.numpy() == pytest.approx(theirs.numpy(force=True), abs=1e-6)
    parts[0, 0] = torch.inf
    with pytest.raises(ValueError, match="diverged"):
        adam.step(rows=4, rate=0.01)


def test_tanh_is_good_to_five_places_everywhere():
    values = np.concatenate([np.linspace(-20, 20, 40_001), [-1e30, 1e30]]).astype(np.float32)
    exact = np.tanh(values)
    kernels.tanh(values[None], np.zeros_like(values))
    assert np.abs(values - exact).max() < 1e-5
