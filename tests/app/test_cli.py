import json
from argparse import ArgumentTypeError

import pytest

from jinx_app.arguments import positive, read_options
from jinx_app.cli import main


def test_list_shows_a_game_with_its_options(capsys):
    assert main(["list", "guess", "--json"]) == 0
    facts = json.loads(capsys.readouterr().out)["games"]["guess"]
    assert (facts["id"], facts["players"], facts["actions"]) == ("jinx/guess-v0", [2, 16], 311)
    assert facts["options"]["tiers"]["default"] == 2
    assert main(["list"]) == main(["list", "guess"]) == 0
    assert "The Jinx number game" in capsys.readouterr().out


def test_evaluate_prints_an_interval_around_the_win_rate(capsys):
    assert main(["evaluate", "guess", "scripted", "--games", "2000", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert 0.25 < result["low"] < result["win_rate"] < result["high"] < 0.42


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("evaluate chess random", "there is no game 'chess'"),
        ("evaluate guess clever", "guess has no agent 'clever'; use random, scripted"),
        ("evaluate guess random --set players=17", "players must be a whole number from 2 to 16"),
        ("evaluate guess random --set colour=red", "guess has no option 'colour'"),
        ("evaluate guess random --set players", "--set takes KEY=VALUE"),
        ("evaluate guess random --games 0", "--games: must be a whole number from 1"),
        ("evaluate guess random --seed -1", "--seed: must be a whole number from 0"),
        ("evaluate guess random --team good", "guess has no teams"),
        ("evaluate guess missing.safetensors", "missing.safetensors"),
        ("evaluate guess nowhere:policy", "cannot import the agent nowhere:policy"),
        ("dance", "invalid choice"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(words, cause, capsys):
    assert main(words.split()) == 2
    out, err = capsys.readouterr()
    assert out == ""
    assert cause in err.splitlines()[-1]
    assert "Traceback" not in err


def test_a_comma_in_a_number_must_mark_thousands():
    assert read_options(["high=1,000", "values=1,100"]) == {"high": 1000, "values": [1, 100]}
    assert positive("12,500") == 12500
    with pytest.raises(ArgumentTypeError, match="not '1,5'"):
        positive("1,5")


def test_set_reads_numbers_words_and_lists():
    pairs = ["a=3", "b=open", "c=True", "d=1,2", "e=[1, 2]", "f=imp, spy", "g=[chef]"]
    assert read_options(pairs) == {
        "a": 3,
        "b": "open",
        "c": True,
        "d": [1, 2],
        "e": [1, 2],
        "f": ["imp", "spy"],
        "g": ["chef"],
    }
