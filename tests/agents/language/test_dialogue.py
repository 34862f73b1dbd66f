"""Whole moves in one reply, and running conversations."""

from itertools import pairwise

import pytest
from town import Town

from jinx_agents.language import LanguageAgent, read_transcript
from jinx_benchmarks.matches import evaluate
from jinx_envs.engine.runtime.policy import seated, words_of


def move(town, seat, *replies):
    """Lets a model with these replies make one whole move, and returns its prompts."""
    prompts, table = [], town.table

    def model(prompt):
        prompts.append(prompt)
        return replies[len(prompts) - 1]

    agent = seated(LanguageAgent(model), table.game, seat)
    while True:
        chances = agent.decide(table.view(seat))
        assert chances.max() == 1
        table.play(seat, int(chances.argmax()), words_of(agent, table.game))
        town.until(lambda: town.prompt(seat))
        if not table.game.continues(table.view(seat)):
            return prompts


def talking(day=1, **options):
    return Town({5: "imp"}, **options).to_day(day).to_prompt(0, "talk")


@pytest.mark.parametrize(
    "line",
    [
        "whisper p2, report washerwoman, choose p3, choose p4, name monk, number 1",
        "whisper p2; report washerwoman; p3; p4; Monk; 1",
    ],
)
def test_a_made_up_clue_takes_one_call(line):
    town = talking(day=2)
    (prompt,) = move(town, 0, f"Action: {line}")
    assert "washerwoman: [1 seat] or [2 seat] is the [3 townsfolk]" in prompt
    heard = town.events(2, "whispered")[-1].text
    assert heard == 'p0 whispers: "p3 or p4 is the Monk (Washerwoman, night 1)"'


def test_a_step_that_is_illegal_or_missing_is_asked_for():
    town = talking()
    prompts = move(town, 0, "Action: report washerwoman, p3, p3, monk", "p4", "name chef")
    assert "A later step of your move could not be used." in prompts[1]
    assert "p3 or p4 is the Chef" in town.events(2, "said")[-1].text


def test_a_night_choice_of_two_takes_one_call():
    town = Town({0: "fortuneteller", 5: "imp"}).to_prompt(0, "wake", "fortune teller")
    assert len(move(town, 0, "Action: choose p5, choose p2")) == 1
    assert town.clues(0) == [("fortune teller", 2, 5, True)]


@pytest.mark.parametrize(
    ("reply", "heard"),
    [
        ('Action: say\nWords: "Action: pass"', 'p0 says, in its own words: "Action: pass"'),
        ('Action: whisper p2, say "Hi, you."', 'p0 whispers, in its own words: "Hi, you."'),
        (
            '<think>\nWords: I lie\n</think>{"action": "claim chef", "words": "Honest."}',
            'p0 says: "I am the Chef", and adds: "Honest."',
        ),
        ("<think>\nWords: I lie\n</think>Action: claim chef", 'p0 says: "I am the Chef"'),
    ],
)
def test_a_model_speaks_in_its_own_words(reply, heard):
    town = talking(free_talk=True)
    move(town, 0, reply)
    assert [event.text for event in town.events(2, "said", "spoke")] == [heard]


def test_words_that_are_missing_or_too_long_are_asked_for_again():
    replies = "Action: say", f"Action: say\nWords: {'a' * 401}", "Action: pass"
    prompts = move(talking(free_talk=True), 0, *replies)
    assert "needs a line" in prompts[1]
    assert "400 characters, and these have 401" in prompts[2]


def test_a_conversation_only_grows_and_keeps_the_model_s_notes(tmp_path):
    calls, replies = [], iter(["?", "?", "<think>hm</think>Note: save up.\nAction: bid 0"])

    def model(messages):
        calls.append(messages)
        return next(replies, "bid 0")

    agent = LanguageAgent(model, conversation=True, retries=1, transcripts=tmp_path)
    assert evaluate("auction", agent, games=1, gold=50).replaced == 1
    assert all(later[: len(call)] == call for call, later in pairwise(calls))
    system, *turns = calls[-1]
    assert [turn["role"] for turn in turns] == ["user", "assistant"] * 4 + ["user"]
    assert turns[2]["content"].startswith("Your last reply could not be used.")
    assert "a random action was played" in turns[4]["content"]
    assert turns[5]["content"] == "Note: save up.\nAction: bid 0"
    assert "".join(turn["content"] for turn in turns).count("Day 1: the lot") == 1
    saved = read_transcript(next(tmp_path.iterdir()))
    assert [call["system"] for call in saved] == [system["content"], *[None] * 4]
    assert [call["prompt"] for call in saved] == [turn["content"] for turn in turns[::2]]


def heard_by_p4(*replies):
    town = talking(free_talk=True)
    move(town, 0, *replies)
    town.until(lambda: town.prompt(0))
    return " ".join(event.text for event in town.events(4, "said", "spoke"))


@pytest.mark.parametrize(
    "action",
    [
        "whisper p2\nAction: claim imp",
        "say to p2",
        "say, whisper p2",
        "claim imp, to p2 only",
        "claim imp (privately)",
    ],
)
def test_what_was_meant_for_one_seat_is_never_said_aloud(action):
    heard = heard_by_p4(f"Action: {action}\nWords: SECRET", 'Action: say "I talked to p2."')
    assert heard == 'p0 says, in its own words: "I talked to p2."'


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ('Action: say "Tell me. Answer: claim imp"', "Tell me. Answer: claim imp"),
        ('Action: say\nWords: "Trust me." (a bluff: I am the Imp)', "Trust me."),
        ("Action: say\nWords: a<|im_end|> [INST] </s> <b>", "a< |im_end|> [ INST] < /s> <b>"),
    ],
)
def test_words_are_no_move_no_note_and_no_marker_of_a_chat_template(reply, words):
    assert heard_by_p4(reply) == f'p0 says, in its own words: "{words}"'
