"""The advised network starts as its adviser, learns a belief, and never reads the truth to play."""

import numpy as np
import pytest

from jinx_agents.advisers import adviser_of
from jinx_agents.networks.network import Network
from jinx_agents.neural import policy_of
from jinx_envs import Batch, make_game
from jinx_envs.engine.policy import Actor, Decisions
from jinx_training.native.config import NativeConfig
from jinx_training.native.ppo import train

SMALL = {"network": "advised", "hidden": (12, 12), "seat_width": 8, "games": 128, "horizon": 16}
GAME = make_game("clocktower")


@pytest.fixture(scope="module")
def position():
    """A decision in each of some games among strangers, and the truth behind it."""
    batch = Batch(GAME, 400, seed=5)
    actor, step = Actor(batch, "stranger"), batch.reset()
    for _ in range(70):
        step = batch.step(actor.act(step))
    decisions = Decisions(step.observation, step.action_mask, np.full(400, -1))
    return decisions, adviser_of(GAME).truths(batch.hidden_state(), step.seat).reshape(400, 7, 2)


def trained(**settings):
    config = NativeConfig(**SMALL | {"kl": 0.02, "entropy": 0} | settings)
    return policy_of(GAME, train(GAME, config, progress=False).weights)


def test_untrained_it_plays_its_advisers_prior(position):
    policy, decisions = trained(steps=1, learning_rate=1e-9), position[0]
    state = policy.initial_state(np.arange(400))
    notes, opened = policy.adviser.step(state.copy(), decisions)[0]
    prior = np.exp(policy.adviser.layout.split(notes)["prior"]) * opened
    assert (opened <= decisions.action_mask).all()
    assert (opened.sum(axis=1) > 2).sum() > 50
    assert policy.step(state, decisions)[0] == pytest.approx(prior, abs=0.02)


def test_the_truth_is_seen_from_the_deciding_seat(position):
    decisions, truths = position
    assert (truths[:, 0, 0] == GAME.layout.split(decisions.observation)["evil"][:, 0]).all()
    assert (truths[..., 1].sum(axis=1) == 1).all()
    assert (truths[..., 1] <= truths[..., 0]).all()


def test_the_belief_head_learns_only_from_its_own_loss(position):
    def error(weight):
        policy = trained(steps=12_000, minibatches=16, learning_rate=0.01, belief_weight=weight)
        chances = policy.suspect(policy.initial_state(np.arange(400)), position[0])["evil"]
        return ((chances - position[1][..., 0]) ** 2).mean()

    assert error(1) < error(0) - 0.002


def test_plain_torch_trains_it_too():
    ours, plain = (trained(steps=1, games=32, autograd=each).weights for each in (False, True))
    assert np.abs(ours.tensors["out.belief.bias"]).max() > 1e-3
    assert ours.tensors["out.belief.bias"] == pytest.approx(
        plain.tensors["out.belief.bias"], abs=1e-4
    )


@pytest.mark.parametrize(
    ("game", "settings", "cause"),
    [
        ("guess", {}, "guess has no adviser"),
        ("clocktower", {"memory": 8}, "takes no memory"),
        ("clocktower", {"vary": {"talk_rounds": [1, 2]}}, "only players can vary"),
    ],
)
def test_what_it_cannot_do_is_refused(game, settings, cause):
    with pytest.raises(ValueError, match=cause):
        train(game, NativeConfig(**SMALL | settings), progress=False)


def test_its_shape_is_the_same_at_every_table():
    design = NativeConfig(**SMALL).design
    shapes = [Network(design, make_game("clocktower", players=n)).shapes for n in range(5, 16)]
    assert all(each == shapes[0] for each in shapes)
