"""`text_env`, and the chats that are made of the same prompts."""

import json

import numpy as np
import pytest
from pettingzoo.test import api_test

import jinx_envs
from jinx_agents.language import prompt_for
from jinx_app.cli import main
from jinx_benchmarks.chats import chats, write_chats
from jinx_benchmarks.playing import play_table
from jinx_envs.engine.runtime.policy import uniform


@pytest.mark.filterwarnings("ignore::UserWarning")  # it would rather have arrays than text
@pytest.mark.parametrize("seats", [None, [1, "player_3"]])
def test_it_keeps_pettingzoo_s_promises(seats):
    api_test(jinx_envs.text_env("guess", seats=seats, rounds=2), num_cycles=30)


def test_an_unusable_reply_is_asked_for_again_and_then_replaced():
    env = jinx_envs.text_env("guess", seats=[2], opponents="scripted", retries=1)
    env.reset(seed=0)
    assert env.last()[0] == prompt_for(env.game, env.table.view(2))
    env.step("Action: shield")
    assert "You cannot play 'shield' now." in env.last()[0]
    env.step("No idea.")
    assert "Choose your move" in env.last()[0]
    env.step("I shield.")
    _, reward, over, _, info = env.last()
    assert (over, reward) == (True, env.record().replay().returns[2])
    assert info == {"action": "shield", "problem": None, "replaced": 1}


def test_each_other_seat_may_have_its_own_agent():
    def always(number):
        return lambda observation, mask: mask * (np.arange(mask.shape[1]) == number)

    env = jinx_envs.text_env("guess", opponents={0: always(5), 2: always(9)}, players=3, tiers=0)
    env.reset(seed=0)
    env.step("7")
    assert (env.possible_agents, env.table.decisions) == (["player_1"], [(0, 5), (1, 7), (2, 9)])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"seats": [9]}, "no seat 9"),
        ({"seats": []}, "at least one seat"),
        ({"seats": [0], "opponents": {1: "random"}}, r"just the seats \[1, 2, 3\]"),
    ],
)
def test_bad_seats_are_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        jinx_envs.text_env("guess", **options)


@pytest.mark.parametrize(
    ("name", "options"),
    [("auction", {}), ("clocktower", {"max_days": 2, "players": 5})],
)
@pytest.mark.parametrize("conversation", [False, True])
def test_a_game_s_chats_are_the_env_s_prompts_and_replay_it(name, options, conversation):
    game = jinx_envs.make_game(name, **options)
    record = jinx_envs.Record.of(play_table(game, [uniform] * game.players, 3))
    script = {agent: [] for agent in game.agents}
    for chat in chats(record, conversation):
        script[game.agents[chat["seat"]]] += [m for m in chat["messages"] if m["role"] != "system"]
    env = jinx_envs.text_env(game, conversation=conversation)
    env.reset(seed=3)
    while not env.table.over:
        turns = script[env.agent_selection]
        assert env.last()[0] == turns.pop(0)["content"]
        env.step(turns.pop(0)["content"])
    assert env.record() == record
    assert not any(script.values())


def test_words_are_in_the_chats():
    env = jinx_envs.text_env("clocktower", seats=[0], free_talk=True, max_days=1, retries=0)
    env.reset(seed=1)
    reply = 'Action: whisper player_2, say\nWords: "Psst."'
    while not env.table.over:
        env.step(reply)
    assert reply in [chat["messages"][-1]["content"] for chat in chats(env.record())]


def test_the_command_writes_a_new_file_of_chats(tmp_path, capsys):
    path = tmp_path / "data" / "guess.jsonl"
    assert main(["chats", "guess", "solver", "random", "--games", "3", "--out", str(path)]) == 0
    rows = [json.loads(line) for line in path.read_text().splitlines()]
    assert "Wrote 24 chats from 3 games" in capsys.readouterr().out
    assert [row["agent"] for row in rows[:8:2]] == ["solver", "random"] * 2
    assert sum(row["won"] for row in rows) == pytest.approx(2 * 3)
    with pytest.raises(ValueError, match="exists already"):
        write_chats("guess", ["random"], path, 1)
    assert list(path.parent.iterdir()) == [path]
