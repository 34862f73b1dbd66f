"""Stories of the board game. A roll is (white, black), which is (row, column)."""

import itertools
import random

import numpy as np
import pytest

import jinx_envs
from jinx_envs.engine.runtime.table import Table
from jinx_envs.games.dice.board import has_line, square_at, winning_squares

NAMES = ["Ada", "Ben", "Cy", "Di", "Ed", "Flo"]
TOP_ROW = [(1, 1), (3, 1), (1, 2), (3, 3), (1, 3)]  # the starter wins a round


def deal(*rolls, game="dice", players=2, presets=None, **options):
    """A match that Ada starts, unless `presets` says otherwise."""
    table = Table(game, players=players, names=NAMES[:players], **options)
    opening = [(3, 3)] + [(1, 1)] * (players - 1)
    table.reset(0, {"opening": opening, "roll": list(rolls), **(presets or {})})
    return table


def say(table, *words):
    for word in words:
        table.play(table.seat, table.game.parse_action(table.seat, word))
    return table


def roll(*rolls, **options):
    return say(deal(*rolls, **options), *["roll"] * len(rolls))


def seen(table, field, seat=0):
    return table.view(seat).fields[field].tolist()


def pieces(table):
    return [[(r + 1, c + 1) for r, c in np.argwhere(own).tolist()] for own in seen(table, "board")]


def last(table, count=1):
    return [event.text for event in table.history(0)[-count:]]


def offered(table):
    return list(itertools.compress(table.game.named_actions(0), table.observe(table.seat)[1]))


def test_the_highest_opening_roll_starts_and_only_the_tied_roll_again():
    table = deal(players=3, presets={"opening": [(4, 5), (1, 2), (6, 3), (2, 2), (1, 4)]})
    assert last(table, 3) == [
        "Ada rolls 4 for the start.",
        "Cy rolls 5 for the start.",
        "Round 1: Cy starts.",
    ]
    assert [table.seat, say(table, "roll").seat, say(table, "roll").seat] == [2, 0, 1]


def test_a_lot_ends_an_endless_opening_tie():
    table = deal(presets={"opening": [(2, 2)] * 24, "lot": 1})
    assert last(table, 2) == ["Ben rolls 4 for the start.", "Round 1: Ben starts."]


def test_white_picks_the_row_and_the_only_action_is_to_roll():
    table = roll((2, 5))
    assert pieces(table) == [[(2, 5)], []]
    assert table.game.named_actions(0) == ["wait", "roll"]


def test_a_replaced_piece_returns_to_its_supply():
    table = roll((2, 5), (2, 5), pieces=4)
    assert last(table) == ["Ben lands on row 2, column 5, replacing Ada's piece."]
    assert pieces(table) == [[], [(2, 5)]]
    assert (seen(table, "supply"), seen(table, "supply", seat=1)) == ([1, 0.75], [0.75, 1])


def test_a_jinx_clears_your_pieces_alone_and_ends_the_turn():
    table = roll((1, 1), (4, 4), (2, 5), (6, 1), (1, 1))
    assert "a Jinx!" in last(table)[0]
    assert (pieces(table), table.seat) == ([[], [(4, 4), (6, 1)]], 1)


@pytest.mark.parametrize(
    ("mine", "won"),
    [
        ([(1, 4), (1, 6), (1, 5)], 1),
        ([(4, 6), (5, 6), (6, 6)], 1),
        ([(4, 4), (6, 6), (5, 5)], 1),
        ([(4, 6), (5, 5), (6, 4)], 1),
        ([(1, 1), (1, 2), (1, 4)], 0),
        ([(1, 5), (1, 6), (2, 1)], 0),
        ([(1, 1), (1, 2), (2, 2)], 0),
    ],
)
def test_three_adjacent_pieces_in_a_line_win_the_round(mine, won):
    table = roll(mine[0], (3, 1), mine[1], (6, 1), mine[2], rounds_to_win=1)
    assert (table.over, table.returns) == (bool(won), [won, -won])


@pytest.mark.parametrize("size", [3, 4, 5, 6])
def test_bitboards_find_the_lines_that_a_plain_search_does(size):
    squares = list(itertools.product(range(size), repeat=2))
    ways = itertools.product(squares, [(0, 1), (1, 0), (1, 1), (1, -1)])
    lines = [{(r + i * dr, c + i * dc) for i in range(3)} for (r, c), (dr, dc) in ways]
    lines = [line for line in lines if line <= set(squares)]
    rng = random.Random(0)
    for _ in range(500):
        mine = set(rng.sample(squares, rng.randrange(10)))
        bits = sum(1 << square_at(*square) for square in mine)
        gaps = {square for line in lines if len(line - mine) == 1 for square in line - mine}
        assert has_line(bits) == any(line <= mine for line in lines)
        assert winning_squares(bits, size) == sum(1 << square_at(*square) for square in gaps)


def test_a_round_s_winner_starts_the_next_on_an_empty_board():
    table = roll((6, 6), *TOP_ROW, rounds_to_win=2)
    assert last(table, 2) == ["Ben wins the round, and has won 1.", "Round 2: Ben starts."]
    assert (pieces(table), table.seat, table.returns) == ([[], []], 1, [0, 0])
    assert (seen(table, "won"), seen(table, "turn", seat=1)) == ([0, 0.5], [1, 0])


def test_a_last_piece_without_a_line_still_replaces_and_then_all_leave():
    table = roll((1, 1), (4, 4), (2, 5), (6, 1), (4, 4), pieces=3)
    assert "last piece" in last(table)[0]
    assert (pieces(table), table.seat) == ([[], [(6, 1)]], 1)


def test_a_last_piece_can_make_a_line():
    assert roll(*TOP_ROW, pieces=3, rounds_to_win=1).returns == [1, -1]


def test_three_rounds_win_the_match():
    table = roll(*TOP_ROW * 3)
    assert last(table) == ["Ada wins the match."]
    assert (table.over, table.truncated, table.returns) == (True, False, [1, -1])


def test_the_losers_share_the_loss():
    rolls = [(1, 1), (3, 1), (2, 2), (1, 2), (3, 3), (2, 1), (1, 3)]
    assert roll(*rolls, players=3, size=3, rounds_to_win=1).returns == [1, -0.5, -0.5]


def test_max_turns_truncates_unless_the_last_turn_wins():
    cut, won = roll(*TOP_ROW, max_turns=5), roll(*TOP_ROW, max_turns=5, rounds_to_win=1)
    assert (cut.over, cut.truncated, cut.returns) == (True, True, [0, 0])
    assert (won.over, won.truncated, won.returns) == (True, False, [1, -1])


def test_a_swap_exchanges_row_and_column_and_is_masked_on_doubles():
    table = deal((2, 5), (3, 3), game="dice_choice")
    assert offered(table) == ["place", "swap", "reroll"]
    assert pieces(say(table, "swap")) == [[(5, 2)], []]
    assert offered(table) == ["place", "reroll"]


def test_each_player_has_one_reroll_a_round_and_it_is_not_a_turn():
    table = say(deal((6, 6), (2, 1), (4, 5), (1, 1), game="dice_choice", max_turns=3), "reroll")
    assert (table.seat, offered(table), seen(table, "rerolls")) == (0, ["place", "swap"], [0, 1])
    assert offered(say(table, "place")) == ["place", "swap", "reroll"]
    assert offered(say(table, "place")) == ["place"]
    assert say(table, "place").truncated


def test_a_new_round_restores_rerolls():
    table = say(deal((6, 6), *TOP_ROW, game="dice_choice"), "reroll", *["place"] * 4)
    assert seen(table, "rerolls") == [0, 1]
    assert seen(say(table, "place"), "rerolls") == [1, 1]


def test_the_observation_says_what_each_square_would_do():
    rolls = [(1, 1), (3, 1), (1, 2), (3, 3), (1, 3)]
    table = say(deal(*rolls, game="dice_choice", size=3), *["place"] * 4)
    assert seen(table, "dice") == [[1, 0, 0], [0, 0, 1]]
    assert seen(table, "landing") == [[0, 0, 1], [0, 1, 0]]
    table = say(deal((1, 2), (3, 3), (2, 1), game="dice_choice"), "place", "place")
    assert seen(table, "landing") == [[0, 0, 0], [1, 0, 0]]


def test_text_shows_real_seats_to_any_observer():
    table = say(deal((1, 2), (3, 1), game="dice_choice", size=3), "place")
    assert table.text(1).splitlines()[-7:] == [
        "  1 2 3",
        "1 . A .",
        "2 . . .",
        "3 . . .",
        "A is Ada: 8 in hand, 0 of 3 rounds, reroll unused",
        "B is Ben: 9 in hand, 0 of 3 rounds, reroll unused",
        "Choose: place (row 3, column 1) or swap (row 1, column 3) or reroll.",
    ]


@pytest.mark.parametrize("game", ["dice", "dice_choice"])
def test_every_seat_is_told_and_shown_the_same_throughout(game):
    table = Table(game, players=3, size=3, rounds_to_win=2)
    table.reset(1)
    while not table.over:
        assert table.svg(1) == table.svg(2) == table.svg(None)
        table.play(table.seat, 1)
    assert table.history(1) == table.history(None)
    assert "wins the match" in table.svg(1)


@pytest.mark.parametrize(
    ("name", "values"),
    {
        "players": (1, 7),
        "rounds_to_win": (0, 101),
        "pieces": (2, 37),
        "size": (2, 7),
        "max_turns": (0, 10**9 + 1),
    }.items(),
)
def test_options_out_of_range_are_refused(name, values):
    for value in values:
        with pytest.raises(ValueError, match=f"{name} must be"):
            jinx_envs.make_game("dice", **{name: value})


@pytest.mark.parametrize("bad", [3, (1,), (0, 1), (1, 5), "12"])
def test_a_preset_roll_is_two_faces(bad):
    with pytest.raises(ValueError, match="a preset"):
        deal(bad, size=4)
