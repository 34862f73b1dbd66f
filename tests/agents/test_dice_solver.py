import numpy as np
import pytest

from jinx_agents import load
from jinx_agents.solver.dice_choice import from_tables
from jinx_agents.solver.dice_evaluation import MOVING, WAITING, WEIGHTS, features, strength
from jinx_agents.solver.dice_search import read_boards
from jinx_envs import make_game
from jinx_envs.engine.runtime.batch import Batch
from jinx_envs.engine.runtime.table import Table
from jinx_envs.games.dice.board import JINX, LINE, bumped, has_line, land, square_at, swapped
from jinx_envs.games.dice.state import PLACE, REROLL, SWAP

SMALL = {"size": 3, "rounds_to_win": 1}


def answer(rolls, **options):
    """The solver's choice on the last roll, after the others were placed as they fell."""
    table = Table("dice_choice", **options)
    table.reset(0, {"opening": [(3, 3), (1, 1)], "roll": rolls})
    for _ in rolls[1:]:
        table.play(table.seat, PLACE)
    return load(table.game, "solver")(*table.observe(table.seat)).argmax()


@pytest.mark.parametrize("options", [{}, SMALL])
def test_it_swaps_to_make_a_line(options):
    assert answer([(1, 1), (2, 2), (1, 2), (3, 2), (3, 1)], **options) == SWAP


@pytest.mark.parametrize("options", [{}, SMALL])
def test_it_rerolls_a_double_that_would_jinx_it(options):
    assert answer([(2, 2), (3, 1), (1, 2), (2, 3), (2, 2)], **options) == REROLL


def test_it_swaps_to_break_up_a_pair():
    assert answer([(1, 1), (3, 4), (6, 6), (3, 5), (5, 3)]) == SWAP


def test_the_evaluation_counts_rolls_as_the_rules_do():
    rng, squares = np.random.default_rng(0), [square_at(*at) for at in np.ndindex(6, 6)]
    for _ in range(200):
        mine = sum(1 << int(square) for square in rng.choice(squares, 6, replace=False))
        ends = [{land(mine, at, 9)[1] for at in (roll, swapped(roll))} for roll in squares]
        values = features(mine, 0, 6, 9)
        assert values[7] == ends.count({JINX}) / 36
        assert has_line(mine) or values[0] == sum(LINE in end for end in ends) / 36


def test_the_compiled_search_is_plain_expectimax():
    batch, weights = Batch("dice_choice", 30, seed=0, size=4), WEIGHTS[4]
    squares = [square_at(*at) for at in np.ndindex(4, 4)]

    def roll(worth, pick, reroll):
        floor = [roll(worth, pick, 0)] if reroll else []
        offers = ([worth(at, reroll), worth(swapped(at), reroll), *floor] for at in squares)
        return sum(map(pick, offers)) / 16

    def expected(mine, theirs, my_reroll, their_reroll, rolled):
        def move(at, held):
            after, outcome = land(mine, at, 9)

            def reply(to, kept):
                answered, ending = land(bumped(theirs, at), to, 9)
                own = strength(bumped(after, to), held, 4, 9, weights[MOVING])
                rival = strength(answered, kept, 4, 9, weights[WAITING])
                return 0 if ending == LINE else own / (own + rival)

            return 1 if outcome == LINE else roll(reply, min, their_reroll)

        now = [move(rolled, my_reroll), move(swapped(rolled), my_reroll)]
        return [0, *now, roll(move, max, 0) if my_reroll and max(now) < 1 else 0]

    solver, step = load(batch.game, "solver"), batch.reset()
    for _ in range(25):
        step = batch.step(batch.sampler.weighted(step.action_mask * [0, 6, 6, 1], step.action_mask))
    boards, rerolls, dice = read_boards(batch.game, step.observation)
    assert len(np.unique(rerolls, axis=0)) == 4
    rows = np.column_stack([boards, rerolls, square_at(*dice)]).tolist()
    assert solver.chances(step.observation) == pytest.approx(np.array([expected(*r) for r in rows]))


@pytest.mark.parametrize(
    ("options", "least"),
    [({}, 0.88), ({"players": 6, "size": 4}, 0.4), ({"pieces": 3, "size": 3}, 0.7)],
)
def test_it_beats_random_at_any_table(options, least):
    batch = Batch("dice_choice", 300, seed=0, **options)
    solver, other = load(batch.game, "solver"), load(batch.game, "random")
    step, playing, wins = batch.reset(), np.arange(300), 0
    on = ~step.ended
    while len(playing):
        seen, masks, ours = step.observation[on], step.action_mask[on], step.seat[on] == 0
        odds = other(seen, masks)
        odds[ours] = solver(seen[ours], masks[ours])
        step = batch.step_games(playing, batch.sampler.weighted(odds, masks, playing))
        wins += (step.rewards[:, 0] > 0).sum()
        on = ~step.ended
        playing = playing[on]
    assert wins / 300 > least


@pytest.mark.parametrize("options", [{}, SMALL])
def test_it_waits_when_it_is_not_to_move(options):
    table = Table("dice_choice", **options)
    table.reset(0)
    solver = load(table.game, "solver")
    assert solver(*table.observe(1 - table.seat)).tolist() == [1, 0, 0, 0]
    while not table.over:
        table.play(table.seat, PLACE)
    assert [solver(*table.observe(seat)).tolist() for seat in (0, 1)] == [[1, 0, 0, 0]] * 2


@pytest.mark.parametrize(
    "tables", [{}, {"chances": np.zeros((2, 2, 7))}, {"chances": np.full((2, 2, 11125), np.nan)}]
)
def test_tables_that_do_not_fit_are_refused(tables):
    with pytest.raises(ValueError, match=r"shape \(2, 2, 11125\)"):
        from_tables(make_game("dice_choice", **SMALL), tables)
    with pytest.raises(ValueError, match="only for players=2"):
        from_tables(make_game("dice_choice"), tables)
