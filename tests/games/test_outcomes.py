"""What the web table says of a small game's end."""

from jinx_envs import Table

NAMES = ["Ada", "Ben", "Cy"]


def played(game, presets, *beats, **options):
    table = Table(game, names=NAMES[: options["players"]], compiled=False, **options)
    table.reset(0, presets)
    for words in beats:
        table.play(table.seat, table.game.parse_action(table.seat, words, table.names))
    return table, table.game.narrator.outcome(table)


def test_a_tie_in_the_number_game_is_called_one():
    moves = ["guess 90", "guess 110", "guess 5", "shield", "shield", "shield"]
    table, outcome = played("guess", {"secret": 100}, *moves, players=3)
    winner = NAMES[table.returns.index(1)]
    tie = f"Ada and Ben are equally close, and a random draw favours {winner}"
    assert outcome == f"{winner} wins: the secret is 100. {tie}."
    lines = table.game.narrator.lines(table, table.history(2))
    assert f"{tie}: a Normal Win." in lines
    assert not any("closest" in line for line in lines)
    assert table.game.narrator.scoring(table, 2).endswith("each of the others loses 1/2.")


def test_a_steal_a_forfeit_and_a_match():
    moves = ["guess 100", "guess 110", "guess 5", "jinx Ada", "jinx Cy", "jinx Ben"]
    assert played("guess", {"secret": 100}, *moves, players=3)[1] == (
        "Cy wins: the secret is 100. Ben is closest of those who did not forfeit, "
        "but Cy steals it as a Jinx Win."
    )
    guesses, presets = ["guess 1", "guess 9"] * 3, {"secret": [1, 9, 9]}
    _, outcome = played("guess", presets, *guesses, players=2, tiers=0, rounds=3)
    assert outcome == "Ben wins, with the most rounds: 2 of 3."


def test_the_board_game_names_the_winning_line():
    rolls = [(1, 3), (6, 6), (2, 2), (6, 1), (3, 1)]
    presets = {"opening": [(6, 6), (1, 1)], "roll": rolls}
    assert played("dice", presets, *["roll"] * 5, players=2, rounds_to_win=1)[1] == (
        "Ada wins the match, as the first to win 1 round, with a line from row 1, column 3 to "
        "row 3, column 1. Rounds won: Ada 1 and Ben 0."
    )
    assert "limit of 1 turn" in played("dice", {}, "roll", players=2, max_turns=1)[1]


def test_the_auction_gives_the_teams_totals():
    bids, presets = (
        ["bid 3", "bid 1", "bid 0", "bid 0", "bid 0", "bid 1"],
        {"evil": 2, "lot": [4, 9]},
    )
    assert played("auction", presets, *bids, players=3, days=2)[1] == (
        "Evil wins: evil (Cy) won lots worth 9 in all, and good (Ada and Ben) won 4."
    )
    table, outcome = played("auction", presets, *bids, players=3, days=2, payoff="individual")
    assert outcome == "Cy wins, with the highest score: 8."
    assert table.game.narrator.scoring(table, 0) == "You won lots worth 4, and paid 3 gold."
