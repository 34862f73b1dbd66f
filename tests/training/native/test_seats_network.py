"""One network for any table."""

import json
from dataclasses import replace

import numpy as np
import pytest

import jinx_agents
from jinx_agents.networks.design import Design
from jinx_agents.networks.graph import GraphReader
from jinx_agents.networks.network import NUMPY, Network
from jinx_agents.neural import policy_of
from jinx_agents.weights import Weights
from jinx_app.cli import main
from jinx_envs import Batch, make_game
from jinx_training.exploit import exploit
from jinx_training.native.config import NativeConfig
from jinx_training.native.plan import make_plans
from jinx_training.native.ppo import train

DESIGN = Design("seats", (12, 10, 8), 6)
SEATS = NativeConfig(network="seats", hidden=(16, 16), seat_width=8)


def random_weights(game):
    rng, shapes = np.random.default_rng(0), Network(DESIGN, game).shapes
    tensors = {name: rng.normal(0, 0.3, shape).astype(np.float32) for name, shape in shapes.items()}
    return Weights((), game.name, 0, game.options.as_dict(), design=DESIGN, tensors=tensors)


def after(game, steps):
    batch = Batch(game, 8, seed=0)
    step = batch.reset()
    for _ in range(steps):
        step = batch.step(batch.random_actions())
    return step


def test_one_run_learns_several_tables():
    small = {"high": 9, "tiers": 1}
    config = replace(
        SEATS, steps=100_000, games=512, horizon=4, learning_rate=0.02, vary={"players": [2, 3]}
    )
    weights = train("guess", config, progress=False, **small).weights
    for players in (2, 3):
        game = make_game("guess", players=players, **small)
        assert exploit(game, policy_of(game, weights)).gain[0] < exploit(game, "random").gain[0] / 4


def test_one_file_plays_every_script_and_player_count(tmp_path):
    random_weights(make_game("clocktower")).save(path := tmp_path / "w.safetensors")
    for options in (
        {"players": 5, "auction": False},
        {"players": 15, "script": "sects_and_violets"},
        {"players": 9, "script": "bad_moon_rising", "talk_rounds": 1, "max_days": 50},
    ):
        game = make_game("clocktower", **options)
        step = after(game, 150)
        chances = jinx_agents.load(game, path)(step.observation, step.action_mask)
        assert ((chances > 0) == step.action_mask).all()
        assert chances.sum(axis=1) == pytest.approx(1, abs=1e-5)


def test_swapping_two_seats_swaps_the_logits_that_aim_at_them():
    game = make_game("guess", players=5, submission="open")
    tensors, seen = random_weights(game).tensors, np.zeros((2, game.layout.size), np.float32)
    tensors["seat.words"][: 2 * 16] = 0  # where a seat sits, which alone tells seats apart
    fields = game.layout.split(seen)
    for row, (one, other) in enumerate([(1, 3), (3, 1)]):
        fields["entered"][row, [one, other]] = 1
        fields["number"][row, [one, other]] = 0.2, 0.9
        fields["target"][row, one, other] = 1
    outputs, _ = Network(DESIGN, game)(NUMPY, tensors, seen)
    one, other = (game.parse_action(0, f"jinx player_{seat}") for seat in (1, 3))
    assert outputs[0, [one, other, 1]] == pytest.approx(outputs[1, [other, one, 1]], abs=1e-5)
    assert abs(outputs[0, one] - outputs[0, other]) > 1e-3


def test_a_row_is_answered_alike_alone_and_among_others():
    game = make_game("clocktower")
    policy, step = policy_of(game, random_weights(game)), after(game, 60)
    alone = [policy(*row) for row in zip(step.observation, step.action_mask, strict=True)]
    assert policy(step.observation, step.action_mask) == pytest.approx(np.array(alone), abs=1e-5)


def test_a_number_that_is_no_category_is_refused_and_not_looked_up():
    game = make_game("auction")
    layout = game.universal.layout
    with pytest.raises(ValueError, match="a category is out of range"):
        GraphReader(layout.fields, game.universal.seats)(np.full((1, layout.size), 1e6, np.float32))


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        ({}, {"gold": 5}, "trained with gold=7, not gold=5"),
        ({"design": replace(DESIGN, seat_width=7)}, {}, r"has the shape \(6, 6\), not \(7, 7\)"),
        ({"design": replace(DESIGN, kind="wheel")}, {}, "kind must be one of dense, seats"),
        ({"design": replace(DESIGN, hidden=())}, {}, "the number of layers"),
    ],
)
def test_a_file_that_does_not_fit_says_why(change, options, cause, tmp_path):
    replace(random_weights(make_game("auction")), **change).save(tmp_path / "w.safetensors")
    with pytest.raises(ValueError, match=cause):
        jinx_agents.load("auction", tmp_path / "w.safetensors", **options)


def test_each_table_gets_its_share_and_its_own_defaults():
    plans = make_plans(make_game("auction"), replace(SEATS, vary={"players": [3, 9, 9, 9]}))
    assert [(p.game.players, p.game.options.evil, p.games) for p in plans] == [
        (3, 1, 128),
        (9, 3, 384),
    ]


def test_a_curriculum_goes_on_at_other_tables_and_gains_a_memory(tmp_path, capsys):
    def run(name, flags):
        words = f"train auction --learner native --steps 1 --games 8 --quiet --json {flags}".split()
        assert main([*words, "--eval-games", "0", "--out", str(tmp_path / name)]) == 0
        return json.loads(capsys.readouterr().out)["weights"]

    first = run("a", "--network seats --hidden 8 8 --vary players=3,4 --imitation-steps 1024")
    second = run("b", f"--set players=12 --init {first} --memory 4 --learning-rate 1e-9")
    before, now = Weights.load(first), Weights.load(second)
    assert now.design == replace(before.design, memory=4)
    assert now.tensors["seat.words"] == pytest.approx(before.tensors["seat.words"], abs=1e-6)
