import random

import numpy as np
import pytest

from jinx_envs.referee import auction_day, guess_round

CHAIN = [("A", 136, "shield"), ("B", 1, "meta jinx A"), ("C", 2, "jinx B"), ("D", 3, "meta jinx C")]


def test_the_longest_chain_is_told_in_order():
    result = guess_round(137, [*CHAIN, ("E", 300, "jinx D"), ("F", 137, "jinx F")])
    assert (result.winner, result.win, result.holders) == ("D", "meta_jinx", list("ABCD"))
    assert result.story == [
        "The secret is 137.",
        "F forfeits by targeting themselves.",
        "A is closest with 136 (1 away) and holds a Normal Win.",
        "B breaks the shield of A and takes the Normal Win.",
        "C steals it from B: a Jinx Win.",
        "D steals it from C: a Meta Jinx Win.",
        "The Jinx by E does nothing to a Meta Jinx Win.",
        "D wins with a Meta Jinx Win.",
    ]


def test_an_exact_guess_is_safe_and_forfeits_can_leave_no_winner():
    assert guess_round(5, [("A", 5), ("B", 6, "jinx A")]).winner == "A"
    result = guess_round(5, [("A", 5, "jinx me")])
    assert (result.winner, result.win) == (None, None)
    assert guess_round(5, []).winner is None


def test_ties_go_to_the_earlier_row_or_to_a_fair_coin():
    rows = [("A", 4), ("B", 6)]
    assert [guess_round(5, r).winner for r in (rows, rows[::-1])] == ["A", "B"]
    tosses = [guess_round(5, rows, order="unknown", seed=seed) for seed in range(200)]
    assert 75 < sum(toss.winner == "A" for toss in tosses) < 125
    assert "wins the coin toss" in " ".join(tosses[0].story)
    for seed in range(10):
        assert guess_round(5, rows[::-1], order="unknown", seed=seed).winner == tosses[seed].winner


@pytest.mark.parametrize(
    ("name", "move"),
    [
        ("Ana", "  JINX   @ana! "),
        ("Ana", "jinx: Ana."),
        ("Ana", "Jinx on \u201cAna\u201d"),
        ("@Ana", "jinx Ana"),
        ("Ana", "/jinx, [Ana]"),
        ("Ana", "**Jinx** Ana"),
        ("I\u015f\u0131k", "JINX I\u015eIK"),
        ("Νίκος", "JINX " + "νικος".upper()),
        ("Shield", "jinx shield"),
        ("Meta Jinx", "jinx meta jinx"),
        ("Salt and Pepper", "jinx salt and pepper"),
        ("C++", "jinx c++"),
        ("O'Neil", "jinx O\u2019Neil"),
        ("Jos\xe9", "jinx JOSE\u0301"),
        ("李明", "jinx李明"),
        ("me", "jinx me"),
        ("🎲", "jinx 🎲"),
    ],
)
def test_a_target_is_found_however_it_is_typed(name, move):
    result = guess_round(5, [(name, 4), ("Thief", 9, move)])
    assert (result.holders, result.forfeits) == ([name, "Thief"], [])


@pytest.mark.parametrize(
    "moves",
    [
        ["shield + jinx Bo"],
        ["jinx Bo and shield"],
        ["jinx Bo, Cy"],
        ["jinx @Bo @Cy"],
        ["Meta-Jinx Bo & jinx Bo"],
        ["shield", "jinx Bo"],
        ["jinx Bo", "jinx Cy"],
    ],
)
def test_two_moves_or_targets_forfeit(moves):
    result = guess_round(5, [*(("Ana", 5, move) for move in moves), ("Bo", 7), ("Cy", 9)])
    assert (result.winner, result.forfeits) == ("Bo", ["Ana"])


@pytest.mark.parametrize("second", ["JINX @bo", ""])
def test_a_second_row_with_no_new_move_is_the_same_entry(second):
    result = guess_round(5, [("Ana", 9, "jinx Bo"), ("Bo", 6), ("ana", 9.0, second)])
    assert result.winner == "Ana"
    assert "Ana has 2 rows, which count as one entry." in result.story


@pytest.mark.parametrize("blank", ["None.", "(none)", "NA", "---", "Pass!", "no bid", "No move."])
def test_ways_of_leaving_a_cell_empty(blank):
    assert guess_round(5, [("A", 4, blank), ("B", 9, "jinx A")]).holders == ["A", "B"]
    assert auction_day([("A", "good", blank)]).paid == {"A": 0}


def test_entries_may_be_the_rows_of_an_array():
    assert guess_round(5, np.array([("A", 4, ""), ("B", 9, "jinx A")], object)).winner == "B"


def test_a_name_that_is_also_two_targets_needs_quotation_marks():
    rows = [("A and B", 6), ("A", 20), ("B", 30)]
    with pytest.raises(ValueError, match=r"row 4: .* two ways"):
        guess_round(5, [*rows, ("C", 9, "jinx A and B")])
    assert guess_round(5, [*rows, ("C", 9, 'jinx "A and B"')]).winner == "C"


@pytest.mark.parametrize(
    "number", ["1200.0", "1200,00", "1,200", "1.200", "1\u202f200", "\uff11\uff12\uff10\uff10"]
)
def test_numbers_as_they_are_saved(number):
    assert "with 1200 (exactly" in guess_round(1200, [("A", number)], high=5000).story[1]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (("B", 301), "'301' is out of range"),
        (("B", "1.000"), "could be 1 or 1000"),
        (("B", 2.5), "not a whole number"),
        (("B", True), "not a whole number"),
        (("B", ""), "number is missing"),
        (("a", 7), "two different numbers, 7 here and 6 in row 1"),
        (("", 7), "no name"),
        (("B", 7, "jinx Zed"), "unknown target"),
        (("B", 7, "jinx A and Zed"), "unknown target"),
        (("B", 7, "jinx"), "needs a target"),
        (("B", 7, "shield A"), "names nobody"),
        (("B", 7, "mega jinx A"), "needs tiers=3"),
        (("B", 7, "dance"), "not one of"),
        ("B7", "not a tuple"),
    ],
)
def test_a_faulty_entry_is_refused_by_row(row, cause):
    with pytest.raises(ValueError, match=f"row 2: .*{cause}"):
        guess_round(5, [("A", 6), row])


def test_faults_come_together_up_to_a_bound():
    with pytest.raises(ValueError, match=r"(?s)row 1: .*row 20: [^\n]*\nThere are 30 more"):
        guess_round(5, [(f"P{i}", 0) for i in range(50)])
    with pytest.raises(ValueError, match="limit of 100,000"):
        guess_round(5, [("A", 1)] * 100_001)


def test_a_crowd_that_all_attack():
    rng = random.Random(0)
    crowd = [(f"P {i}", rng.randint(200, 300), "jinx A") for i in range(2000)]
    assert guess_round(137, [*CHAIN, *crowd]).holders == list("ABCD")


def test_the_auction_refunds_only_matched_evil_bids():
    teams = ["good", "good", "evil", "good", "good", "evil", "evil"]
    result = auction_day(zip("ABCDEFG", teams, [7, 7, 7, 6, 5, 5, 4], strict=True))
    assert (result.winner, list(result.paid.values())) == ("D", [7, 7, 0, 6, 5, 0, 4])
    assert [line.split()[0] for line in result.story if "back" in line] == ["C", "F"]
    result = auction_day([("A", "good", 6), ("B", "Evil.", 6, 9), ("C", "good", "")])
    assert (result.winner, result.gold) == (None, {"A": 1, "B": 9, "C": 7})


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (("B", "good", "2,5"), "not a whole number"),
        (("B", "good", 8), "B has 7 gold"),
        (("B", "good", 4, 3), "B has 3 gold"),
        (("B", "good", -1), "out of range"),
        (("B", "blue", 1), "good or evil"),
        (("A", "good", 2), "different bid"),
    ],
)
def test_a_faulty_bid_is_refused_by_row(row, cause):
    with pytest.raises(ValueError, match=f"row 2: .*{cause}"):
        auction_day([("A", "good", 1), row])
