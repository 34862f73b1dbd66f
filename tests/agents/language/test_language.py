import io
import json
import shlex
import sys
from pathlib import Path

import numpy as np
import pytest

import jinx_agents
from jinx_agents.language import LanguageAgent, prompt_for, read_reply, read_transcript
from jinx_app.cli import main
from jinx_benchmarks.matches import evaluate
from jinx_envs import Table, game_names
from jinx_envs.engine.language.choices import legal_choices
from jinx_envs.engine.runtime.policy import seated

SAMPLE = Path(__file__).parents[2] / "samples/transcript-v1.jsonl"
MODELS = """
def mute(prompt):
    return "Hmm."

def steady(prompt):
    return "Action: no move" if "Choose your move" in prompt else "I guess 150."

number = 3
"""


def dealt(game="guess", moves=(), presets=None, **options):
    table = Table(game, **options)
    table.reset(0, presets)
    for move in moves:
        table.play(table.seat, table.game.parse_action(table.seat, move))
    return table


def moving():
    return dealt(moves=["guess 10", "guess 20", "guess 30", "guess 40"])


def heard(table, seat):
    """The prompt that a seated model is really sent."""
    prompts = []
    seated(LanguageAgent(prompts.append, retries=0), table.game, seat).decide(table.view(seat))
    return prompts


def read(table, reply):
    view = table.view(table.seat)
    return legal_choices(table.game, view)[read_reply(table.game, view, reply)]


def calls_in(folder):
    return [call for path in Path(folder).iterdir() for call in read_transcript(path)]


@pytest.fixture
def jinx(monkeypatch, capsys, tmp_path):
    (tmp_path / "talkers.py").write_text(MODELS)
    monkeypatch.chdir(tmp_path)

    def run(command, typed="", status=0):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        assert main(shlex.split(command)) == status
        return capsys.readouterr()[bool(status)]

    yield run
    sys.modules.pop("talkers", None)


def test_a_prompt_is_the_rules_the_history_and_the_legal_actions():
    table = dealt(moves=["guess 77"], submission="open", tiers=0)
    assert heard(table, 1) == [
        f"You are playing {table.game.title}. The rules:\n{table.game.how_to_play()}\n\n"
        "You are player_1. The game so far:\nRound 1.\nplayer_0 guesses 77.\n"
        "Guess a number from 1 to 300.\n\n"
        'Your legal actions (".." spans whole numbers, and "|" parts alternatives):\n'
        "  guess 1..300\n\n"
        'End your reply with a line "Action: " and then one legal action.'
    ]


@pytest.mark.parametrize(("submission", "same"), [("sealed", True), ("open", False)])
def test_twin_games_give_one_prompt_unless_the_seat_saw_them_differ(submission, same):
    one, other = (
        dealt("guess", [f"guess {number}"], {"secret": number}, submission=submission, tiers=0)
        for number in (11, 222)
    )
    assert (heard(one, 1) == heard(other, 1)) is same


@pytest.mark.parametrize("game", ["guess", "auction", "dice_choice"])
def test_redealing_what_a_seat_cannot_know_leaves_its_prompt(game):
    table, rng, compared = dealt(game), np.random.default_rng(0), 0
    while not table.over and compared < 40:
        seat = table.seat
        twin = table.redealt(seat, compared)
        assert heard(twin, seat) == heard(table, seat)
        compared += 1
        table.play(seat, rng.choice(np.flatnonzero(table.observe(seat)[1])))
    assert compared >= 2


@pytest.mark.parametrize("game", game_names())
def test_every_legal_action_of_every_game_is_read_back(game):
    table, rng = dealt(game), np.random.default_rng(0)
    while not table.over and len(table.decisions) < 60:
        view = table.view(table.seat)
        legal = legal_choices(table.game, view)
        action = rng.choice(list(legal))
        assert table.game.text(view) in prompt_for(table.game, view)
        for reply in (f"Let me see.\nAction: {legal[action]}", f"I choose **{legal[action]}**!"):
            assert read_reply(table.game, view, reply) == action
        table.play(table.seat, action)


@pytest.mark.parametrize(
    "reply",
    [
        "42",
        " GUESS 42. ",
        "I will go with 42, unlike player_1",
        "I could guess 7 or guess 9.\n\n**Action:** guess 42\nGood luck to all 4!",
        "Action:\n```\nguess 42\n```",
        "Action:\n```text\nguess 42\n```",
        "Action: guess 42\nWhy this action: 150 is crowded.",
        "In round 1 I go with 42.",
        '{"reason": "not guess 7", "action": "guess 42"}',
        "<think>Action: guess 7</think>guess 42",
        "<answer>42</answer>",
        "From 1 to 300, I won't guess 7; I guess 42 instead.",
    ],
)
def test_a_reply_is_read_leniently(reply):
    assert read(dealt(), reply) == "guess 42"


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("", "no action"),
        ("<think>guess 42", "no action"),
        ("guess 1..300", "no legal action"),
        ("Guess a number from 1 to 300.", "no legal action"),
        ("guess 4.5", "no legal action"),
        ("guess -4", "no legal action"),
        ("guess 1,000", "no legal action"),
        ("I will not guess 42", "no legal action"),
        ("Maybe guess 42.\nAction: guess 301", "no legal action"),
        ("guess 7 or guess 9", "could mean 'guess 7' or 'guess 9'"),
        ("Action: jinx player_2", "cannot play 'jinx player_2' now"),
    ],
)
def test_a_reply_that_chooses_no_one_legal_action_is_refused(reply, reason):
    with pytest.raises(ValueError, match=reason):
        read(dealt(), reply)


def test_a_longer_name_is_not_also_the_shorter_one_and_the_menu_is_no_choice():
    assert read(moving(), "So I Meta-Jinx Player 2 now") == "meta jinx player_2"
    with pytest.raises(ValueError, match="no legal action"):
        read(moving(), "jinx player_1 | player_2")


@pytest.mark.parametrize("word", ["on", "against"])
def test_a_target_may_follow_a_preposition(word):
    assert read(moving(), f"Action: use Meta Jinx {word} player_2") == "meta jinx player_2"


@pytest.mark.parametrize("reply", ["Action: no shield", "I don't want to shield"])
def test_a_move_that_is_turned_down_is_not_played(reply):
    with pytest.raises(ValueError, match="names no legal action"):
        read(moving(), reply)


def test_the_number_of_the_day_is_no_bid():
    with pytest.raises(ValueError, match="names no legal action"):
        read(dealt("auction"), "Day 1: I will sit this one out.")


def test_a_bad_reply_is_retried_with_the_reason_and_saved(tmp_path):
    replies = iter(["shield", "guess 5", "Pass \u2028\ud800", "", "?"])
    agent = LanguageAgent(lambda prompt: next(replies), transcripts=tmp_path)
    result = evaluate("guess", agent, games=1)
    assert (result.replaced, result.replaced_against) == (1, 0)
    calls = calls_in(tmp_path)
    assert [(c["decision"], c["attempt"], c["action"], c["replaced"]) for c in calls] == [
        (1, 1, None, False),
        (1, 2, "guess 5", False),
        (2, 1, None, False),
        (2, 2, None, False),
        (2, 3, None, True),
    ]
    assert "You cannot play 'shield' now." in calls[1]["prompt"]
    assert calls[2]["reply"] == "Pass \u2028\ud800"
    assert calls[0].keys() == read_transcript(SAMPLE)[0].keys()


def test_replacements_are_seeded_and_counted_for_each_side():
    mute = LanguageAgent(lambda prompt: "", retries=0)
    result = evaluate("guess", mute, mute, games=5)
    assert (result.replaced, result.replaced_against) == (10, 30)
    assert evaluate("guess", mute, mute, games=5) == result


def test_a_lone_legal_action_needs_no_call():
    assert heard(dealt(high=1), 0) == []


def test_a_model_that_fails_stops_the_run():
    with pytest.raises(ValueError, match="must return a str, not int"):
        evaluate("guess", LanguageAgent(len), games=1)


def test_the_commands_seat_a_function_and_keep_its_transcripts(jinx):
    result = json.loads(jinx("evaluate guess llm:talkers:steady --games 3 --json"))
    assert (result["agent"], result["replaced"]) == ("llm:talkers:steady", 0)
    actions = sorted(call["action"] for call in calls_in("runs/transcripts"))
    assert actions == ["guess 150"] * 3 + ["no move"] * 3
    assert "llm:talkers:mute replaced: 4." in jinx("evaluate guess llm:talkers:mute --games 2")
    said = jinx("play guess --against llm:talkers:mute --transcripts kept", "5\nshield\n")
    assert "replaced: 6." in said
    assert len(calls_in("kept")) == 18


def test_tournament_workers_count_and_save_every_replacement(jinx):
    agents = "llm:talkers:mute llm:talkers:steady --set players=2 --set low=149 --set high=151"
    out = jinx(f"tournament guess {agents} --games 130 --workers 2 --transcripts kept --json")
    assert json.loads(out)["replaced"] == {"llm:talkers:mute": 260, "llm:talkers:steady": 0}
    assert sum(call["replaced"] for call in calls_in("kept")) == 260
    assert len(list(Path("kept").iterdir())) == 260


@pytest.mark.parametrize(
    ("agent", "cause"),
    [
        ("llm:talkers:absent", "cannot import"),
        ("llm:talkers:number", "not a callable"),
        ("llm:", "llm:module:callable"),
        ("llm:talkers:mute --transcripts talkers.py", "cannot keep transcripts in talkers.py"),
    ],
)
def test_a_bad_agent_gets_one_line(jinx, agent, cause):
    assert cause in jinx(f"evaluate guess {agent}", status=2)


def test_other_agents_leave_no_folder(jinx):
    jinx("evaluate guess random --games 2")
    assert jinx_agents.load("guess", "llm:talkers:mute").transcripts is None
    assert not Path("runs").exists()


def test_a_stored_transcript_opens_however_it_was_saved(tmp_path):
    calls = read_transcript(SAMPLE)
    assert [call["action"] for call in calls] == [None, "guess 42", "shield"]
    path = tmp_path / "copy.jsonl"
    path.write_text(SAMPLE.read_text(), "utf-16", newline="\r\n")
    assert read_transcript(path) == calls
    path.write_text(SAMPLE.read_text()[:-9])
    with pytest.raises(ValueError, match="line 3"):
        read_transcript(path)
