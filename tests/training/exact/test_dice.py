from functools import cache
from itertools import product

import numpy as np
import pytest

from jinx_agents import load
from jinx_agents.solver.dice_choice import from_tables
from jinx_agents.solver.dice_search import Expectimax
from jinx_envs import make_game
from jinx_envs.engine.runtime.batch import Batch
from jinx_envs.engine.runtime.policy import uniform
from jinx_training.exact.dice_choice import covers, decisions, exploit, solve
from jinx_training.exact.dice_fit import fit

ROLLS = list(product(range(3), repeat=2))
LINES = [
    *({(i, j) for j in range(3)} for i in range(3)),
    *({(j, i) for j in range(3)} for i in range(3)),
    {(0, 0), (1, 1), (2, 2)},
    {(0, 2), (1, 1), (2, 0)},
]


def small(**options):
    return make_game("dice_choice", **{"size": 3, "rounds_to_win": 1, **options})


def whims(top_row, rivals, my_reroll, their_reroll, white, black):
    """Weights of place, swap and reroll that would show any mix-up of seats or of dice."""
    return 1 + 3 * white + 4 * my_reroll, 1 + 5 * top_row + rivals, 1 + black + 3 * their_reroll


def whimsical(game):
    def policy(observation, mask):
        seen = game.layout.split(observation)
        counts = seen["board"][:, 0, 0].sum(axis=1), seen["board"][:, 1].sum(axis=(1, 2))
        weights = whims(*counts, *seen["rerolls"].T, *seen["dice"].argmax(axis=2).T)
        return np.column_stack([np.ones(len(mask)), *weights])  # neither masked nor scaled

    return policy


def plain_chance(pieces, turns, replying):
    """Our win chance against `whims`, by recursion on rules that share no code with the game."""

    @cache
    def landing(mine, theirs, square, rerolls, ours, left):
        after = mine | {square}
        if any(line <= after for line in LINES):
            return float(ours)
        if square in mine or len(after) == pieces:
            after = frozenset()
        return turn(theirs - {square}, after, rerolls[::-1], not ours, left - 1)

    @cache
    def turn(mine, theirs, rerolls, ours, left):
        total = 0.0
        for roll in ROLLS if left else ():
            worths = {0: landing(mine, theirs, roll, rerolls, ours, left)}
            if roll[0] != roll[1]:
                worths[1] = landing(mine, theirs, roll[::-1], rerolls, ours, left)
            if rerolls[0]:
                worths[2] = turn(mine, theirs, (0, rerolls[1]), ours, left)
            if ours and replying:
                total += max(worths.values())
            else:
                odds = whims(sum(row == 0 for row, _ in mine), len(theirs), *rerolls, *roll)
                total += sum(odds[a] * worths[a] for a in worths) / sum(odds[a] for a in worths)
        return total / 9

    return sum(turn(frozenset(), frozenset(), (1, 1), ours, turns) for ours in (True, False)) / 2


def seat_zero_wins(game, first, second, games=20_000):
    batch = Batch(game, games, seed=1)
    step, playing, wins = batch.reset(), np.arange(games), 0
    on = ~step.ended
    while len(playing):
        seen, masks = step.observation[on], step.action_mask[on]
        odds = np.where(step.seat[on, None] == 0, first(seen, masks), second(seen, masks))
        step = batch.step_games(playing, batch.sampler.weighted(odds, masks, playing))
        wins += (step.rewards[:, 0] > 0).sum()
        on = ~step.ended
        playing = playing[on]
    return wins / games


@pytest.mark.parametrize("pieces", [3, 9])
def test_every_decision_met_in_play_is_one_that_the_policy_is_asked(pieces):
    def rows(observations, masks):
        return {hash(row.tobytes()) for row in np.hstack([observations, masks])}

    game, met = small(pieces=pieces), set()
    asked = set().union(*(rows(seen, masks) for _, seen, masks in decisions(game)))
    batch = Batch(game, 500, seed=0)
    step = batch.reset()
    for _ in range(100):
        met |= rows(step.observation, step.action_mask)
        step = batch.step(batch.random_actions())
    assert len(met) > 10_000
    assert met <= asked
    assert not rows(batch.observe(1 - step.seat), step.action_mask) & asked


@pytest.mark.parametrize(("pieces", "turns"), [(3, 7), (9, 5)])
def test_values_agree_with_a_plain_recursion(pieces, turns):
    game = small(pieces=pieces, max_turns=turns)
    values, best = exploit(game, whimsical(game))
    assert values == pytest.approx([plain_chance(pieces, turns, False)] * 2, abs=1e-9)
    assert best == pytest.approx([plain_chance(pieces, turns, True)] * 2, abs=1e-9)
    assert 0 < values[0] < best[0]


def test_a_truncated_round_is_nobodys_win_as_in_play():
    game = small(pieces=4, max_turns=14)
    policy = whimsical(game)
    value = exploit(game, policy)[0][0]
    assert value < 0.4
    assert seat_zero_wins(game, policy, policy) == pytest.approx(value, abs=0.012)


def test_perfect_play_takes_nearly_all_that_random_gives_away():
    game = small()
    values, best = exploit(game, uniform)
    assert values == pytest.approx([0.5, 0.5], abs=1e-9)
    assert best == pytest.approx([0.776036] * 2, abs=1e-6)
    assert seat_zero_wins(game, load(game, "solver"), uniform) == pytest.approx(best[0], abs=0.012)


@pytest.mark.parametrize("pieces", [3, 4, 9])
def test_no_reply_gains_on_the_solution_which_the_solver_plays(pieces):
    game = small(pieces=pieces)
    solved, solver = from_tables(game, solve(game)), load(game, "solver")
    values, best = exploit(game, solved)
    assert best - values == pytest.approx([0, 0], abs=1e-8)
    assert all((solver(*asked) == solved(*asked)).all() for _, *asked in decisions(game))


def test_a_solution_that_forgets_the_rerolls_is_exploited():
    game = small(pieces=4)
    chances = solve(game)["chances"]
    chances[:] = chances[0, 0]
    values, best = exploit(game, from_tables(game, {"chances": chances}))
    assert best[0] - values[0] > 0.01


@pytest.mark.parametrize("options", [{"size": 4}, {"players": 3}, {"rounds_to_win": 2}])
def test_larger_games_are_refused(options):
    game = small(**options)
    assert not covers(game)
    with pytest.raises(ValueError, match="exact only with"):
        exploit(game, uniform)
    with pytest.raises(ValueError, match=r"size=3 .* the agent solver searches"):
        solve(game)


def test_a_policy_that_play_would_refuse_is_refused():
    with pytest.raises(ValueError, match="NaN"):
        exploit(small(pieces=3), lambda _, mask: np.full(mask.shape, np.nan))


def test_a_short_fit_gives_a_search_that_is_harder_to_exploit_than_scripted():
    game = small()
    fitted = exploit(game, Expectimax(game, fit(3, rounds=300)))[1][0]
    assert fitted < exploit(game, load(game, "scripted"))[1][0] - 0.005


def test_the_search_with_its_own_weights_is_close_to_perfect():
    game = small()
    assert exploit(game, Expectimax(game))[1][0] < 0.505
