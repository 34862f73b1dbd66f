import io
import json
import shlex
from dataclasses import replace
from pathlib import Path

import pytest

from jinx_app.choices import legal_choices, read_choice, summarise
from jinx_app.cli import main
from jinx_app.terminal import Terminal
from jinx_envs import Record, Table, game_names


@pytest.fixture
def jinx(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(command, typed="", status=0):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        assert main(shlex.split(command)) == status
        out, err = capsys.readouterr()
        return err if status else out

    return run


def test_choices_are_grouped_by_verb():
    choices = ["bid 0", "bid 1", "bid 2", "bid 7", "pass", "pass Bo", "jinx Al B", "jinx Bo"]
    assert summarise([*choices, "claim town crier", "claim monk"], ["Al B", "Bo"]).splitlines() == [
        "  bid 0..2 | 7",
        "  pass",
        "  pass Bo",
        "  jinx Al B | Bo",
        "  claim town crier | monk",
    ]


def test_short_forms():
    table = Table("guess")
    table.reset(0)

    def read(text):
        view = table.view(0)
        return legal_choices(table.game, view)[read_choice(table.game, view, text)]

    assert [read(text) for text in ("4", "G 42", " 300 ")] == ["guess 4", "guess 42", "guess 300"]
    for text in ("", "301", "-4", "4.5", "!", "shield", "guess"):
        with pytest.raises(ValueError, match=r"choices|cannot play|could mean"):
            read(text)
    for seat in range(4):
        table.play(seat, 1)
    assert [read(text) for text in ("jinx 2", "m 2", "sh", "no")] == [
        "jinx player_2",
        "meta jinx player_2",
        "shield",
        "no move",
    ]


def test_a_typo_gets_another_try_and_secrets_wait_for_the_reveal(jinx):
    out = jinx("play guess --seed 1 --seat 2 --save g.json", "gess\nhelp\n42\nshield\n")
    before = out.partition("The secret was")[0]
    assert "'gess' is not one of your choices." in before
    assert before.count("guess 1..300") == 3
    assert (before.count(" guesses 42."), before.count("Round 1.")) == (1, 1)
    assert "player_0 guesses" not in out
    assert "in secret" not in out
    assert [action for seat, action in Record.load("g.json").actions if seat == 2] == [42, 302]


@pytest.mark.parametrize("leaving", ["quit\n", ""])
@pytest.mark.parametrize("against", ["random", "stranger", "stateful_examples:Hasher"])
def test_leaving_loses_nothing(jinx, leaving, against):
    start = f"play guess --seed 5 --set rounds=2 --seat 1 --against {against}"
    jinx(f"{start} --save whole.json", "7\nshield\n9\nno\n")
    out = jinx(start, f"7\nshield\n{leaving}")
    assert "Game over" in jinx(out.partition("To play on: jinx ")[2], "9\nno\n")
    assert Record.load("guess-1.json") == Record.load("whole.json")


@pytest.mark.parametrize("game", game_names())
def test_every_game_can_be_played_by_its_listed_choices(jinx, monkeypatch, game):
    ask = Terminal.ask

    def answer(self, view):
        choices = list(legal_choices(self.game, view).values())
        line = "" if len(choices) == 1 else choices[len(view.events) % len(choices)]
        monkeypatch.setattr("sys.stdin", io.StringIO(f"{line}\n"))
        return ask(self, view)

    monkeypatch.setattr(Terminal, "ask", answer)
    assert "Return: player_0" in jinx(f"play {game} --seed 2 --save g.json")
    assert json.loads(jinx("replay g.json --json"))["over"]


def test_bad_arguments_change_nothing(jinx):
    Path("mine.json").write_text("mine")
    assert "already exists" in jinx("play guess --save mine.json", status=2)
    assert "--seat" in jinx("play guess --seat 4 --save new.json", status=2)
    assert "no agent" in jinx("play guess --against nobody --save new.json", status=2)
    assert "not valid JSON" in jinx("replay mine.json", status=2)
    assert [path.read_text() for path in Path().iterdir()] == ["mine"]


def test_replay_shows_a_spectator_everything_and_a_seat_its_own(jinx):
    jinx("play guess --seed 1 --save g.json", "42\nshield\n")
    assert "The host draws" in jinx("replay g.json")
    own = jinx("replay g.json --seat player_1 --svg g.svg")
    assert ("player_1 guesses" in own, "player_0 guesses" in own) == (True, False)
    assert "<svg" in Path("g.svg").read_text()
    facts = json.loads(jinx("replay g.json --seat 1 --json"))
    assert (facts["seed"], list(facts["returns"])) == (None, ["player_1"])
    assert "would replace" in jinx("replay g.json --svg g.json", status=2)


def test_names_in_a_record_cannot_drive_the_terminal(jinx):
    table = Table("guess", players=2)
    table.reset(0)
    table.play(0, 1)
    record = replace(Record.of(table), names=["A\x1b[2J\n\x9b", "A[2J"])
    record.save("g.json")
    record.actions[0][1] = 301
    record.save("bad.json")
    out = (
        jinx("replay g.json") + jinx("play guess --resume g.json") + jinx("replay bad.json", "", 2)
    )
    assert "A[2J#0 guesses 1." in out
    assert out.replace("\n", "").isprintable()


def test_names_are_escaped_on_a_terminal_that_lacks_their_script(jinx, monkeypatch):
    table = Table("guess", players=2)
    table.reset(0)
    table.play(0, 5)
    replace(Record.of(table), names=["\x1b[32m李\x1b[0m\tLi", "Bo"]).save("game.json")
    for command in ("replay game.json", "play guess --resume game.json"):
        terminal = io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True)
        monkeypatch.setattr("sys.stdout", terminal)
        jinx(command)
        assert rb"\u674e Li guesses 5." in terminal.buffer.getvalue().splitlines()
