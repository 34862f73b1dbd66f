from itertools import permutations, product

import numpy as np
import pytest

import jinx_agents
from jinx_agents.solver.guess import aiming, from_tables
from jinx_agents.solver.solutions import Solution
from jinx_envs import make_game
from jinx_envs.engine.runtime.batch import Batch
from jinx_envs.engine.runtime.policy import uniform
from jinx_envs.games.guess.steals import MAX_CHAIN, NO_SEAT, settle_guesses
from jinx_training.exact import guess
from jinx_training.exact.guess_payoffs import forfeiting, moves_of, steal_table, win_chances


def lopsided(game, seed=0):
    """A policy whose move and target depend on its number, and which sometimes forfeits."""
    numbers = game.options.numbers
    weights = np.random.default_rng(seed).random((numbers, game.actions)) ** 3

    def policy(observation, mask):
        own = game.layout.split(observation)["number"][:, 0] * (numbers - 1)
        return weights[np.rint(own).astype(int)]

    return policy


def brute_force(game, strategy):
    """Seat 0's win chances, from every secret, tie order and set of entries."""
    n, numbers = game.players, game.options.numbers
    moves, orders = moves_of(n, game.options.tiers), list(permutations(range(n)))
    rank, exact, holders, wins = ([0] * MAX_CHAIN for _ in range(4))
    played = [tuple(entry) for entry in np.argwhere(strategy).tolist()]
    chances = np.zeros_like(strategy)
    for entries in product(np.ndindex(strategy.shape), *[played] * (n - 1)):
        number = [entry[0] for entry in entries]
        move, steps = zip(*(moves[entry[1]] for entry in entries), strict=True)
        target = [NO_SEAT if s == NO_SEAT else (seat + s) % n for seat, s in enumerate(steps)]
        won = 0
        for secret, order in product(range(numbers), orders):
            held = settle_guesses(
                n, secret, number, order, move, target, rank, exact, holders, wins
            )
            won += held > 0 and holders[held - 1] == 0
        chances[entries[0]] += won * np.prod([strategy[entry] for entry in entries[1:]])
    return chances / numbers / len(orders)


def gain(game, policy):
    values, best = guess.exploit(game, policy)
    return (best - values).max()


@pytest.mark.parametrize(
    ("options", "value", "reply"),
    [
        ({"players": 2, "tiers": 0}, 1 / 2, 0.624994),
        ({"players": 3, "tiers": 0}, 1 / 3, 0.416663),
        ({"players": 4, "tiers": 0}, 1 / 4, 0.296874),
        ({"players": 2, "high": 5}, 0.444444, 0.78),
        ({"players": 3, "high": 3}, 0.328125, 0.507523),
    ],
)
def test_the_best_reply_to_uniform_play_has_its_reference_value(options, value, reply):
    game = make_game("guess", **options)
    values, best = guess.exploit(game, uniform)
    assert values == pytest.approx([value] * game.players, abs=5e-7)
    assert best == pytest.approx([reply] * game.players, abs=5e-7)


def test_150_with_a_jinx_beats_three_uniform_players_41_times_in_100():
    game = make_game("guess")
    chances = guess.reply_chances(game, guess.read_strategy(game, uniform))
    assert chances[149, moves_of(4, 2).index((1, 1))] == pytest.approx(0.41, abs=0.005)


@pytest.mark.parametrize(
    ("players", "tiers", "numbers", "played"),
    [(2, 4, 6, 72), (2, 2, 1, 6), (3, 2, 4, 16), (3, 4, 3, 14), (4, 0, 5, 5), (4, 2, 3, 6)],
)
def test_every_entry_agrees_with_brute_force(players, tiers, numbers, played):
    game = make_game("guess", players=players, tiers=tiers, high=numbers)
    rng = np.random.default_rng(1)
    strategy = np.zeros((numbers, len(moves_of(players, tiers))))
    strategy.flat[rng.choice(strategy.size, played, replace=False)] = rng.dirichlet([2] * played)
    assert guess.reply_chances(game, strategy) == pytest.approx(
        brute_force(game, strategy), abs=1e-12
    )


def test_a_lopsided_policy_and_its_best_reply_win_as_often_in_real_play():
    game, games = make_game("guess", low=-2, high=4), 100_000
    policy = lopsided(game)
    chances = guess.reply_chances(game, guess.read_strategy(game, policy))
    number, choice = np.unravel_index(chances.argmax(), chances.shape)
    batch = Batch(game, games, seed=0)
    step = batch.reset()
    for reply in (1 + number, 1 + 7 + choice):
        for seat in range(4):
            actions = batch.sampler.weighted(policy(step.observation, None), step.action_mask)
            step = batch.step(np.full(games, reply) if seat == 2 else actions)
    assert (step.rewards[:, 2] > 0).mean() == pytest.approx(
        guess.exploit(game, policy)[1][2], abs=0.005
    )


@pytest.mark.parametrize("numbers", [1, 8, 9, 101])
def test_the_mirrored_shortcut_changes_nothing(numbers):
    strategy = np.random.default_rng(0).random((numbers, 10))
    strategy = (strategy + strategy[::-1]) / (2 * strategy.sum())
    given = steal_table(4, 2), forfeiting(4, 2), strategy
    assert win_chances(*given, mirrored=True) == pytest.approx(win_chances(*given), abs=1e-12)


def test_two_players_in_the_middle_are_an_equilibrium_and_two_at_the_end_are_not():
    game = make_game("guess", players=2, tiers=0)
    middle, end = np.zeros((2, 300, 1))
    middle[149:151], end[0] = 0.5, 1
    assert gain(game, from_tables(game, {"entries": middle})) == pytest.approx(0, abs=1e-12)
    assert gain(game, from_tables(game, {"entries": end})) == pytest.approx(299 / 300 - 0.5)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_best_reply_gains_under_a_thousandth_on_the_shipped_solver(players):
    game = make_game("guess", players=players)
    solver = jinx_agents.load(game, "solver")
    assert 0 <= gain(game, solver) <= 0.001
    expected = solver.entries @ aiming(players, 2)
    assert guess.read_strategy(game, solver) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize(("players", "tiers"), [(2, 0), (3, 1), (3, 3), (4, 2)])
def test_a_fresh_solution_plays_from_its_file(players, tiers, tmp_path):
    game = make_game("guess", players=players, tiers=tiers, low=5, high=16)
    Solution.of(game, guess.solve(game)).save(tmp_path / "small.safetensors")
    assert gain(game, jinx_agents.load(game, tmp_path / "small.safetensors")) <= 0.001


def test_other_options_are_told_how_to_get_a_solution():
    with pytest.raises(ValueError, match=r"high=300, not high=50.*jinx solve guess"):
        jinx_agents.load("guess", "solver", high=50)


@pytest.mark.parametrize("options", [{"players": 5}, {"rounds": 2}, {"submission": "open"}])
def test_options_beyond_the_exact_method_are_refused(options):
    game = make_game("guess", **options)
    assert not guess.covers(game)
    for refused in (guess.solve, lambda g: guess.exploit(g, uniform)):
        with pytest.raises(ValueError, match="one sealed round with 2 to 4 players"):
            refused(game)
    with pytest.raises(ValueError, match=r"no solver.*random, scripted"):
        jinx_agents.load(game, "solver")


@pytest.mark.parametrize(
    "tables", [{}, {"entries": np.ones((3, 4)) / 12}, {"entries": np.ones((300, 4))}]
)
def test_tables_that_are_no_strategy_are_refused(tables):
    with pytest.raises(ValueError, match="'entries'"):
        from_tables(make_game("guess"), tables)


def test_a_policy_that_returns_nan_is_refused():
    with pytest.raises(ValueError, match="NaN"):
        guess.exploit(make_game("guess"), lambda _, mask: np.full(mask.shape, np.nan))


def test_the_pictures_of_the_solutions_can_be_drawn():
    pytest.importorskip("matplotlib")
    from jinx_benchmarks.experiments.equilibrium_figure import draw_entries

    assert draw_entries().startswith(b"\x89PNG")


@pytest.mark.parametrize("jinx", [0, 0.25])
def test_two_players_have_more_than_one_equilibrium(jinx):
    game, entries = make_game("guess", players=2), np.zeros((300, 4))
    entries[149:151] = [0, jinx / 2, 0, (1 - jinx) / 2]
    assert gain(game, from_tables(game, {"entries": entries})) == pytest.approx(0, abs=1e-7)
