"""A batch gives each acting seat the events that a table would have told it."""

import pickle

import numpy as np
import pytest

from jinx_benchmarks.benchmark import players
from jinx_benchmarks.benchmark.driver import Games
from jinx_benchmarks.playing import alternating, play_games, play_table
from jinx_envs import Batch, Table, make_game
from jinx_envs.adapters.gym_vector import JinxVectorEnv
from jinx_envs.engine.policy import Actor
from jinx_envs.engine.runtime import heard
from jinx_envs.engine.runtime.batch import game_seeds
from jinx_envs.engine.runtime.policy import uniform


@pytest.mark.parametrize(
    ("game", "options", "steps"),
    [
        ("guess", {"rounds": 2}, 40),
        ("auction", {"reveal": "bids", "compiled": False}, 40),
        ("dice_choice", {"max_cycles": 9}, 40),
        ("clocktower", {"players": 9}, 400),
    ],
)
def test_the_events_are_the_seats_history_since_it_last_decided(game, options, steps, monkeypatch):
    monkeypatch.setattr(heard, "_FIRST_ROOM", 2)  # so that the rings must grow
    batch = Batch(game, 3, seed=1, events=True, **options)
    step, kinds = batch.reset(), batch.game.events
    tables, known = [Table(game, **options) for _ in range(3)], np.zeros((3, batch.players), int)
    fresh, ended = np.ones(3, bool), 0
    for turn in range(steps):
        batch = pickle.loads(pickle.dumps(batch)) if turn == 5 else batch
        news, actions, where = batch.events(), batch.random_actions(), np.arange(3) != turn % 7
        assert (news.seats == step.seat).all()
        for row, (table, seat) in enumerate(zip(tables, step.seat.tolist(), strict=True)):
            if fresh[row]:
                table.reset(int(batch.seeds()[row]))
                known[row] = 0
            history = table.history(seat)
            for ours, theirs in zip(news.of(row), history[known[row, seat] :], strict=True):
                name, *keys = kinds[ours[0]].split()
                assert (name, dict(zip(keys, ours[1:], strict=False))) == (
                    theirs.kind,
                    theirs.values,
                )
            if where[row]:
                known[row, seat] = len(history)
                table.play(seat, int(actions[row]))
        step = batch.step(actions, where)
        fresh, ended = step.ended, ended + step.ended.sum()
    assert ended


def test_padding_and_picking_games():
    batch = Batch("auction", 40, seed=0, events=True)
    batch.reset()
    padded, evil = batch.events().padded(), batch.teams()[:, 0] == 1
    assert padded.shape == (40, 3, 7)  # an evil seat hears of both evil seats, and then of the lot
    assert ((padded[:, 2] == -1).all(axis=1) == ~evil).all()
    assert (batch.events([5, 2]).of(1) == batch.events().of(2)).all()


def test_what_cannot_keep_events_says_so():
    plain, keeping = Batch("guess", 2, seed=0), Batch("guess", 2, seed=0, events=True)
    plain.reset(), keeping.reset()
    with pytest.raises(ValueError, match="make it with events=True"):
        plain.events()
    plain.step([1, 1])
    with pytest.raises(ValueError, match="began with no events kept"):
        Actor(plain, Listener())
    with pytest.raises(ValueError, match="no `until`"):
        keeping.step_games([0, 1], [1, 1], until=[1, 1])


class Listener:
    """Its choice turns on every event that it has ever heard."""

    hears_events = True

    def __init__(self):
        self.kinds = set()

    def initial_state(self, seeds):
        return np.zeros(len(seeds), np.int64)

    def step(self, state, decisions):
        self.kinds.update(decisions.events.events[:, 0].tolist())
        chances = np.zeros(decisions.action_mask.shape)
        for row, mask in enumerate(decisions.action_mask):
            state[row] += (decisions.events.of(row) + 1).sum()
            chances[row, np.flatnonzero(mask)[state[row] % mask.sum()]] = 1
        return chances, state


def test_a_policy_hears_the_same_in_a_batch_at_a_table_and_in_the_benchmark():
    game, seeds, agent = make_game("auction", reveal="bids"), game_seeds(0, 3), Listener()
    played = play_games(game, [agent], seeds, lambda teams: alternating(0, 1, teams), range(3))
    tables = [play_table(game, [agent] * 7, seed).decisions for seed in seeds.tolist()]
    assert [played.records[row].replay().decisions for row in range(3)] == tables

    class Repeating(players.Screen):
        def tell(self, events, row, seat):
            return list(events)

    for screen in (players.Screen, Repeating):
        games = Games(game, seeds)
        player = players.seat(agent, games, screen(games), 0)
        games.play(np.ones((3, 7), bool), player, player)
        assert [games.table(row).decisions for row in range(3)] == tables


def test_a_benchmarks_screen_keeps_events_from_it():
    class NoLots(players.Screen):
        def tell(self, events, row, seat):
            return [event for event in events if event.kind != "lot"]

    games, agent = Games(make_game("auction"), game_seeds(0, 2)), Listener()
    others = players.seat(uniform, games, players.Screen(games), 1)
    games.play(np.eye(2, 7, dtype=bool), players.seat(agent, games, NoLots(games), 0), others)
    assert {games.game.events[kind].split()[0] for kind in agent.kinds} == {"team", "bid", "result"}


def test_it_can_be_a_vector_envs_opponent():
    envs = JinxVectorEnv("guess", 4, opponents=(agent := Listener()))
    envs.reset(seed=0)
    envs.step(np.ones(4, int))
    assert agent.kinds
