"""A move is played only if the model chose it."""

import pytest
from town import Town

from jinx_envs import Table
from jinx_envs.engine.language.choices import legal_choices
from jinx_envs.engine.language.replies import read_move


def at(place):
    if place == "poisoning":
        return Town({0: "poisoner", 5: "imp"}).to_prompt(0, "wake", "poisoner").table
    if place == "lot":
        return Town({5: "imp"}, lots=["chef"]).to_prompt(0, "bid").table
    if place in ("floor", "talk"):
        return Town({5: "imp"}, free_talk=True).to_prompt(0, place).table
    table = Table("auction" if place == "auction" else "guess")
    table.reset(0)
    for seat in range(4 if place == "move" else 0):
        table.play(seat, 10 + seat)
    return table


def read(place, reply):
    table = at(place)
    view = table.view(0)
    return legal_choices(table.game, view)[read_move(table.game, view, reply).action]


@pytest.mark.parametrize(
    ("place", "reply"),
    [
        ("auction", "I could bid 3, which is timid.\nFinal move: bid 10"),
        ("auction", "Last time I went for bid 3.\nSo now: bid 10"),
        ("auction", "To bid 3 is timid.\n10"),
        ("auction", "I might bid 3"),
        ("auction", "I will not pass."),
        ("move", "Action: jinx player_9 instead of shield"),
        ("move", "Action: jinx on player_9, or else shield"),
        ("move", "Action: guess 7 rather than a shield"),
        ("move", "Shield is dull, so guess 7."),
        ("guess", "[THINK]Action: guess 7[/THINK]"),
        ("guess", "[THINK]Action: guess 7"),
        ("guess", "<thinking>\nAction: guess 7\n</thinking>\nHard to say."),
        ("guess", "Action: guess 7</think>"),
        ("guess", "<think>a</think><think>Action: guess 7"),
        ("guess", "<|channel|>analysis<|message|>Action: guess 7"),
        ("guess", '<think>{"action": "guess 7"}</think>'),
        ("poisoning", "Action: I will not poison p4"),
        ("poisoning", "Action: poison p4 or p3"),
        ("poisoning", "Action: choose p4, choose p3"),
        ("poisoning", "Action: suspect p4"),
        ("floor", "Action: I defend p4"),
        ("auction", "I have 7 gold."),
        ("auction", "Player 2 will bid 3."),
        ("auction", "I don't think I should bid 3"),
        ("auction", "Bid 3 is a bad idea."),
        ("auction", "Options:\n- bid 3\n- bid 4"),
        ("auction", "Action: bid 3\nWait, no. I'll bid 5."),
        ("move", "After a shield has been"),
        ("move", "Action: mega jinx player_2"),
        ("move", "Action: jinx Bob, or else shield"),
        ("move", "Action: jinx player_1 and player_2"),
        ("guess", "There are 4 players."),
        ("guess", "Action: guess one hundred and 5"),
        ("poisoning", "p4 is my ally."),
        ("poisoning", "Action: anyone but p4"),
        ("poisoning", "Action: avoid p4"),
        ("talk", "Action: whisper Bob, claim chef"),
    ],
)
def test_what_the_model_did_not_choose_is_not_played(place, reply):
    with pytest.raises(ValueError, match=r"no action|no legal action|cannot play|could mean"):
        read(place, reply)


@pytest.mark.parametrize(
    ("place", "reply", "action"),
    [
        ("auction", "I could bid 3, which is timid.\nFinal move: bid 5", "bid 5"),
        ("auction", "I could bid 3, but I bid 5.", "bid 5"),
        ("auction", "I pass.", "bid 0"),
        ("lot", "Action: pass", "bid 0"),
        ("move", "Action: jinx player_2 instead of shield", "jinx player_2"),
        ("guess", "[THINK]Action: guess 7[/THINK]Action: guess 8", "guess 8"),
        ("guess", "Action: guess 8\n[THINK]Action: guess 7[/THINK]", "guess 8"),
        ("guess", "<|channel|>analysis<|message|>7<|end|><|channel|>final<|message|>8", "guess 8"),
        ("guess", '{"action": "guess 8", "reasoning": "Action: guess 7 is poor"}', "guess 8"),
        ("poisoning", "Action: I chose to poison p4", "choose p4"),
        ("poisoning", "Action: choose p4, who has been quiet", "choose p4"),
        ("poisoning", "Tonight I will target p4 because he is loud.", "choose p4"),
        ("auction", "I have decided to bid 4 gold.", "bid 4"),
        ("auction", "The lot is cheap so I will bid 2 today", "bid 2"),
        ("auction", "Hm. 4 is my final bid", "bid 4"),
        ("talk", "Action: whisper to p2, claim chef", "whisper p2"),
        ("talk", "Action: whisper p2: claim chef", "whisper p2"),
    ],
)
def test_what_the_model_chose_is_played(place, reply, action):
    assert read(place, reply) == action


@pytest.mark.parametrize(("line", "words"), [('"Hello,\nall."', "Hello, all."), ("(none)", "")])
def test_words_may_run_over_lines_and_a_blank_form_is_not_spoken(line, words):
    table = at("talk")
    assert read_move(table.game, table.view(0), f"Action: pass\nWords: {line}").words == words


@pytest.mark.parametrize(
    "reply",
    [
        "Action: bid 3\nHmm, that is timid.\nFinal move: bid 5",
        "Action: bid 3\nBut wait, that is too low. I bid 5.",
        '{"action": "bid 3"}\nWait, no. I bid 5.',
        "Player 2's last action: bid 3\nI will bid 5.",
        "Action:\n- bid 3\n- bid 4",
        "I must not play:\nbid 3",
    ],
)
def test_a_move_that_is_revised_listed_or_anothers_is_not_played(reply):
    with pytest.raises(ValueError, match=r"^It "):
        read("auction", reply)


@pytest.mark.parametrize(
    "reply",
    [
        "Action: bid 5\nExpected rival action: bid 3",
        "My previous action: bid 3\nFinal move: bid 5",
        "Bids are low. So my final answer: bid 5",
    ],
)
def test_only_a_label_that_opens_its_clause_counts(reply):
    assert read("auction", reply) == "bid 5"
