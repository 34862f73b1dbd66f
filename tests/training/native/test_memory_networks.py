"""Recurrent networks: they learn what needs memory, and play wherever an agent does."""

import json
import subprocess
import sys
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

import pytest

import jinx_agents
from jinx_agents.neural import policy_of
from jinx_app.cli import main
from jinx_benchmarks.matches import evaluate
from jinx_benchmarks.playing import alternating, play_games, play_table
from jinx_envs import engine as e
from jinx_envs import make_game
from jinx_envs.engine.runtime.batch import game_seeds
from jinx_training.native.config import NativeConfig
from jinx_training.native.ppo import train

CARDS, LAST_TURN = 4, 3


@dataclass(frozen=True)
class Options(e.Options):
    players: int = e.whole(2, 2, 2, "seats at the table")


@dataclass
class State(e.Core):
    card: Annotated[e.Ints, 2]
    turn: int


@e.rule
def reset(s):
    for seat in range(2):
        s.card[seat] = e.draw(s, CARDS)
    s.owed = 3


@e.rule
def legal(s, seat, mask):
    mask[1 : 1 + (CARDS if s.turn == LAST_TURN else 1)] = 1


@e.rule
def apply(s, seat, action):
    if s.turn == LAST_TURN and action == 1 + s.card[seat]:
        e.pay(s, seat, 1.0)


@e.rule
def advance(s):
    s.turn += 1
    s.owed = 3
    if s.turn > LAST_TURN:
        e.end(s)


@e.rule
def observe(s, seat, out):
    out[s.card[seat] if s.turn == 0 else CARDS] = 1
    return CARDS + 1


class Recall(e.Game[Options]):
    """Each seat sees a card once, and three turns later is paid for naming it.

    The last observation is always the same, so with no memory any policy earns 1/4.
    """

    name, title, options_type, state_type = "recall", "Recall", Options, State
    rules = e.Rules(reset, legal, apply, advance, observe)
    events: ClassVar = {}

    def fields(self):
        return [e.Field("card", (CARDS + 1,), "the card, or that it is hidden")]

    def action_names(self, around):
        return [f"name {card}" for card in range(CARDS)]

    def describe(self, event, names):
        return ""

    def how_to_play(self):
        return self.__doc__


def test_a_recurrent_policy_solves_a_game_that_no_memoryless_one_can():
    game = Recall()
    # A horizon of 13 ends most rollouts in the middle of a game.
    config = NativeConfig(steps=40_000, games=64, horizon=13, hidden=(16,), learning_rate=0.02)

    def earned(memory):
        weights = train(game, replace(config, memory=memory), progress=False).weights
        policy = policy_of(game, weights)
        return evaluate(game, policy, policy, games=1000).mean_return

    assert earned(memory=16) > 0.95
    assert earned(memory=0) == pytest.approx(1 / CARDS, abs=0.05)


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recurrent")
    shape = {"network": "seats", "hidden": (8, 8), "seat_width": 4, "memory": 4}
    config = NativeConfig(steps=600, games=16, horizon=16, learning_rate=0.1, **shape)
    train("auction", config, folder=folder, progress=False)
    return str(folder / "weights.safetensors")


def test_it_plays_the_same_games_in_a_batch_and_at_a_table(stored):
    game, seeds = make_game("auction"), game_seeds(0, 3)
    agent = jinx_agents.load(game, stored)
    played = play_games(game, [agent], seeds, lambda teams: alternating(0, 1, teams), range(3))
    for row, seed in enumerate(seeds.tolist()):
        table = play_table(game, [agent] * game.players, seed)
        assert played.records[row].replay().decisions == table.decisions


@pytest.mark.parametrize(
    "command",
    [
        "evaluate auction FILE --games 14",
        "tournament auction FILE random --games 14 --workers 1 --out OUT",
        "benchmark auction FILE --practice --games 14 --reference-games 14 --out OUT",
        "exploit auction FILE --steps 1 --games 5 --team evil",
        "train auction --learner native --against FILE --steps 1 --games 4 --eval-games 0",
        "train auction --learner native --init FILE --steps 1 --games 4 --eval-games 0 --out OUT",
    ],
)
def test_each_command_takes_it(command, stored, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = [{"FILE": stored, "OUT": "out"}.get(word, word) for word in command.split()]
    assert main([*words, "--json"]) == 0
    assert "weights" in json.dumps(json.loads(capsys.readouterr().out))


def test_it_plays_without_torch(stored):
    script = (
        "import sys; from jinx_benchmarks.matches import evaluate\n"
        "evaluate('auction', sys.argv[1], games=7); sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, stored], check=True)
