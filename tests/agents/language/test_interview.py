"""A model is asked whom it suspects."""

import json

import pytest
from town import Town

from jinx_agents.language import LanguageAgent, read_transcript

SEATS = [f"p{seat}" for seat in range(1, 7)]
GOOD = {"evil": dict.fromkeys(SEATS, 0.25), "demon": dict.fromkeys(SEATS, 0) | {"p5": 1}}
READ = {"evil": [0, *[0.25] * 6], "demon": [0, 0, 0, 0, 0, 1, 0]}
TEXT = json.dumps(GOOD)


def asked(*replies, **settings):
    """The answer, and what the model was sent."""
    table, left, sent = Town({5: "imp"}).to_prompt(0, "floor").table, [*replies], []
    agent = LanguageAgent(lambda prompt: sent.append(prompt) or left.pop(0), **settings)
    agent.reset(table.game, 0)
    return agent.suspect(table.view(0)), sent, agent


@pytest.mark.parametrize(
    "reply",
    [
        TEXT,
        f'I doubt {{p5}}.\n```json\n{json.dumps(GOOD, indent=2)}\n```\nSo {{"a": 1}}',
        TEXT.replace("0.25", "0.9") + "\nOn second thoughts: " + TEXT,
        TEXT.replace("0.25", '"25%"').replace("demon", "Demon").replace("p5", "P5"),
        TEXT + "<think>" + TEXT.replace("0.25", "0.9"),
        json.dumps({"reasoning": "Hm.", **GOOD}),
    ],
)
def test_the_last_answer_is_read(reply):
    assert asked(reply)[0] == READ


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("Action: pass", "no JSON"),
        (f"<think>{TEXT}</think>", "no JSON"),
        ('{"a":' * 5000, "no JSON"),
        (TEXT.replace("0.25", "25"), "p1 needs a number from 0 to 1"),
        (TEXT.replace("0.25", "NaN"), "p1 needs a number from 0 to 1"),
        (TEXT.replace('"p2"', '"p9"'), "p2 needs a number"),
        (json.dumps({"evil": GOOD["evil"]}), '"demon" needs a chance'),
    ],
    ids=range(7),
)
def test_an_unusable_answer_is_asked_for_again_and_then_left_blank(reply, reason):
    answer, sent, agent = asked(reply, reply, retries=1)
    assert (answer, agent.replaced) == (None, 0)
    assert sent[1].startswith(sent[0])
    assert reason in sent[1]


def test_the_question_asks_for_no_move_and_is_marked_in_the_transcript(tmp_path):
    answer, sent, _ = asked("?", TEXT, conversation=True, transcripts=tmp_path)
    assert [message["role"] for message in sent[1]] == ["system", "user", "assistant", "user"]
    assert "You are p0" in sent[0][1]["content"]
    assert "You may nominate" not in sent[0][1]["content"]
    calls = read_transcript(next(tmp_path.iterdir()))
    assert [(call["aside"], call["suspicions"]) for call in calls] == [(True, None), (True, answer)]
