"""A stateful policy plays the same games through every interface."""

import pickle

import gymnasium
import numpy as np
import pytest
from stateful_examples import Hasher, actions_of

import jinx_envs
from jinx_benchmarks.playing import AgentError, play_games, play_table
from jinx_envs.engine.policy import Actor
from jinx_envs.engine.runtime.batch import game_seeds
from jinx_envs.engine.runtime.policy import choose, seated
from jinx_envs.engine.runtime.sampling import Sampler

GAMES = [
    ("guess", {"rounds": 3, "submission": "open"}),
    ("dice_choice", {"size": 3, "rounds_to_win": 1}),
    ("auction", {}),
]
short_games = pytest.mark.parametrize(("name", "options"), GAMES)
every_game = pytest.mark.parametrize(("name", "options"), [*GAMES, ("clocktower", {"players": 5})])


def one_agent(teams):
    return np.zeros_like(teams)


@every_game
def test_a_table_and_a_batch_play_the_same_game(name, options):
    game, seeds = jinx_envs.make_game(name, **options), game_seeds(3, 5)
    played = play_games(game, [Hasher()], seeds, one_agent, range(5))
    for row, seed in enumerate(seeds.tolist()):
        assert played.records[row].actions == actions_of(game, seed)


def test_each_seat_of_each_game_has_its_own_seed_and_is_told_its_last_action():
    class Climber:
        def initial_state(self, seeds):
            seen.extend(seeds.tolist())
            return np.zeros(len(seeds))

        def step(self, state, decisions):
            action = np.where(decisions.last_action < 0, 7, decisions.last_action + 10)
            return np.eye(decisions.action_mask.shape[1])[action], state

    seen, game = [], jinx_envs.make_game("guess", players=3, tiers=0, rounds=3)
    played = play_games(game, [Climber()], game_seeds(0, 4), one_agent, [2])
    assert len(seen) == len(set(seen)) == 12
    assert [action for seat, action in played.records[2].actions if seat == 1] == [7, 17, 27]


@short_games
def test_an_actor_starts_afresh_in_each_new_game(name, options):
    batch = jinx_envs.Batch(name, 3, **options)
    actor = Actor(batch, Hasher())
    for _ in range(2):  # the second reset deals the games that the first did
        step, games = batch.reset(seed=5), {}
        for _ in range(100):
            actions = actor.act(step)
            for seed, seat, action in zip(batch.seeds(), step.seat, actions, strict=True):
                games.setdefault(int(seed), []).append([seat, action])
            step = batch.step(actions)
            batch, actor = pickle.loads(pickle.dumps((batch, actor)))
        assert len(games) > 3
        for seed, moves in games.items():
            assert moves == actions_of(batch.game, seed)[: len(moves)]
        actor.act(batch.reset(seed=5))


def test_an_actor_plays_only_where_it_is_asked():
    batch = jinx_envs.Batch("guess", 4, seed=0)
    step, where = batch.reset(), np.array([False, True, False, True])
    whole = Actor(batch, Hasher()).act(step)
    assert Actor(batch, Hasher()).act(step, where).tolist() == whole[where].tolist()
    assert len(Actor(batch, Hasher()).act(step, where & False)) == 0


@every_game
@pytest.mark.parametrize("paced", [False, True])
def test_a_policy_that_joins_late_catches_up(name, options, paced):
    table = jinx_envs.Table(name, paced=paced, **options)
    table.reset(8)
    while not table.over:
        if not table.owed:
            table.idle()
            continue
        newcomer = seated(Hasher(), table.game, table.seat)
        action = choose(newcomer, table, table.seat, Sampler([0]))
        assert choose(newcomer, table, table.seat, Sampler([0])) == action  # asked twice
        table.play(table.seat, action)
    assert [list(each) for each in table.decisions] == actions_of(table.game, 8)


def test_catching_up_keeps_the_presets():
    def last_action(late):
        table = jinx_envs.Table("guess", players=2, rounds=4, tiers=0)
        table.reset(1, {"secret": 5})
        table.preset(secret=9)
        players = [seated(Hasher(), table.game, seat) for seat in range(2)]
        for turn in range(8):
            player = seated(Hasher(), table.game, 1) if late and turn == 7 else players[turn % 2]
            table.play(turn % 2, choose(player, table, turn % 2, Sampler([0])))
        return table.decisions[-1]

    assert last_action(late=True) == last_action(late=False)


def test_the_one_seat_envs_meet_the_same_opponents():
    options = {"opponents": Hasher(), "seat": 1, "rounds": 3}
    env = gymnasium.make("jinx/Guess-v0", **options)
    envs = gymnasium.make_vec("jinx/Guess-v0", num_envs=3, **options)
    (one, info), (many, _) = env.reset(seed=4), envs.reset(seed=4)
    for _ in range(3):  # games, each dealt by the last
        over = False
        while not over:
            assert np.array_equal(one, many[0])
            action = int(np.flatnonzero(info["action_mask"])[0])
            one, _, over, _, info = env.step(action)
            many = envs.step(np.full(3, action))[0]
        assert np.array_equal(one, many[0])
        (one, info), many = env.reset(), envs.step(np.zeros(3, int))[0]


def test_a_failure_names_the_game_and_the_seat():
    class Fragile(Hasher):
        def step(self, state, decisions):
            if (decisions.last_action == 100).any():
                raise KeyError("a round number")
            return super().step(state, decisions)

    game = jinx_envs.make_game("guess")
    with pytest.raises(AgentError, match=r"KeyError: 'a round number'$") as caught:
        play_games(game, [Fragile()], game_seeds(0, 500), one_agent)
    assert [caught.value.seat, 100] in caught.value.record.actions


@pytest.mark.parametrize(
    ("first", "answer", "cause"),
    [
        (lambda n: np.zeros(n + 1), None, r"initial_state returned a state of the shape \(2,\)"),
        (lambda n: None, None, r"initial_state returned a state of the shape \(\)"),
        (np.zeros, lambda state, mask: mask, "step must return a pair"),
        (np.zeros, lambda state, mask: (mask, state[:, None]), r"step returned .* \(1, 1\)"),
        (np.arange, lambda state, mask: (mask, state + 0.5), "float64, which does not fit"),
        (np.zeros, lambda state, mask: (mask * np.nan, state), "NaN"),
    ],
)
def test_a_wrong_answer_is_explained(first, answer, cause):
    class Wrong:
        def initial_state(self, seeds):
            return first(len(seeds))

        def step(self, state, decisions):
            return answer(state, decisions.action_mask)

    game = jinx_envs.make_game("guess")
    with pytest.raises(AgentError, match=cause):
        play_games(game, [Wrong()], game_seeds(0, 6), one_agent)
    with pytest.raises(AgentError, match=cause):
        play_table(game, [Wrong()] * 4, 0)
