import io
import json
import sys

import pytest
from openpyxl import Workbook

from jinx_app.cli import main
from jinx_envs.referee import auction_file, guess_file

CLEAN = "player,number,move\nAna,120,shield\nJosé,9,Meta-Jinx @Ana\n"
FORM = (
    "Timestamp,What is your name?,Phone number,Pick a number from 1 to 300,"
    "Your move (shield or jinx a player)\n"
    "1/2/2026 10:00,Ana,555,120,shield\n1/2/2026 10:05,José,556,9,meta jinx Ana\n"
)


@pytest.fixture
def save(tmp_path):
    def write(content):
        path = tmp_path / "entries"
        if isinstance(content, dict):
            book = Workbook()
            for title, rows in content.items():
                page = book.create_sheet(title)
                for row in rows:
                    page.append(row)
            book.save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return str(path)

    return write


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(e) for e in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
        "sep=;\r\n" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        "Name, number and move: Friday\n\n" + CLEAN.replace(",", " , ") + ",,\n" + CLEAN,
        "MOVE,Target,Guess,Name\nshield,,120,Ana\nmeta jinx,Ana,9,José\n",
        FORM,
        "player,number,move,\nAna,120,shield,paid\nJosé,9,meta jinx Ana,\n",
        "Email,Name,Name2,Number,Move\nanonymous,,Ana,120,shield\nanonymous,,José,9,meta jinx Ana",
        "Username,Your name,Number,Move\na@x.org,Ana,120,shield\nj@x.org,José,9,meta jinx Ana",
        "|player|number|move|\n|---|--:|---|\n|Ana|120|shield|\n|José|9|meta jinx Ana|",
        'player,number,move,note\nAna,120,shield,"hi\nwell, er, um, bye"\nJosé,9,meta jinx Ana,',
        CLEAN + "Player,Number,Move\nTotal,129,\n",
        ("猜数字" * 50 + "\n" + CLEAN).encode("utf-16-le"),
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace("Ana,", "\x1b[31mAna\x1b[0m,"),
        CLEAN.replace("Ana,", "Ana\0,"),
        {
            "Notes": [["hello"]],
            "Round": [["Friday"], [], *(r.split(",") for r in CLEAN.split("\n"))],
        },
    ],
)
def test_every_way_of_saving_reads_the_same(save, content):
    assert guess_file(137, save(content)).holders == ["Ana", "José"]


def test_code_pages_are_reported_or_asked_for(save):
    result = guess_file(5, save(b"player,number,move\n" + "Иван,6,".encode("cp1251")))
    assert result.winner == "Иван"
    assert "cp1251" in result.story[0]
    path = save("player,number,move\n山田さくら,6,\n".encode("cp932"))
    with pytest.raises(ValueError, match="--encoding"):
        guess_file(5, path)
    assert guess_file(5, path, encoding="cp932").winner == "山田さくら"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"Title\n\n{CLEAN}\nCy,0,\nDi,5,jinx Zed\n", r"(?s)row 7: .*'0'.*row 8: .*Zed"),
        (CLEAN + "Cy,5,jinx Ana, José\n", "row 4: 'José' is under no heading"),
        (CLEAN + 'Cy,5,"shield\nDi,6,\n', "row 4: a quotation mark"),
        (CLEAN + "Total,130,\n", "row 4: 'Total' looks like a summary"),
        (CLEAN + "Secret,137,\n", "row 4: 'Secret' looks like a summary"),
        ("Number,Name,Guess,Move\n1,A,120,\n2,B,9,\n", "row 1: 'Number' and 'Guess' could each"),
        ("player,number,move,note\nA,1,,\nB,2,,\nC,5,jinx A, B,\n", "row 4: it has more cells"),
        ('player,number,move,note\nA,1,,late\nB,2,,"\nC,136,,"\n', "row 3: a stray quotation"),
        ("player,number,number,move\nA,1,2,\n", "row 1: .* could each be the number"),
        ("player,number,move\n", "no entries"),
        ("", "no header"),
        (b"\xd0\xcf\x11\xe0", "legacy .xls"),
        (b"PK\x03\x04mimetypeapplication/vnd.oasis.opendocument", "OpenDocument"),
        (b"PK\x03\x04cut short", "cannot be read as xlsx"),
    ],
)
def test_a_faulty_file_is_refused(save, content, cause):
    with pytest.raises(ValueError, match=cause):
        guess_file(137, save(content))


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("player,number,move,move 2\nA,1,shield,jinx A\n", "the move, and 'move 2' left out."),
        ("player,number,move,\nA,1,,B\n", "such as 'B' in row 2."),
        ({"Round": [["player", "number", "move"], ["A", 1, "", "B"]]}, "such as 'B' in row 2."),
        (CLEAN + "Total,129,\n", "Row 4 adds up the rows above it, and is left out."),
    ],
)
def test_the_story_tells_what_was_left_out(save, content, note):
    assert guess_file(137, save(content)).story[0].endswith(note)


def test_a_target_column_tells_a_name_from_a_blank(save):
    path = save("player,number,move,target\nNa,120,,n/a\nBo,9,jinx,Na\nCy,1,shield,nobody\n")
    assert guess_file(137, path).holders == ["Na", "Bo"]


def test_sheets_and_formulas(save):
    header = ["player", "team", "bid"]
    path = save({"Mon": [header, ["A", "good", 2.0]], "Tue": [header, ["B", "good", "=1+2"]]})
    with pytest.raises(ValueError, match="'Mon' and 'Tue' each hold entries"):
        auction_file(path)
    assert auction_file(path, sheet="Mon").paid == {"A": 2}
    with pytest.raises(ValueError, match=r"row 2: the bid '=1\+2'"):
        auction_file(path, sheet="Tue")


def test_a_question_about_gold_is_the_bid(save):
    path = save("Name,Good or evil?,How much gold do you bid?,Gold left\nA,good,9,12\n")
    assert auction_file(path).gold == {"A": 3}


def test_the_command(save, capsys):
    assert main(["referee", "guess", save(CLEAN), "--secret", "137", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["winner"], result["win"]) == ("José", "normal")
    assert main(["referee", "guess", save(CLEAN), "--secret", "137", "--set", "tiers=1"]) == 2
    assert "row 2: the move 'shield' needs tiers=2" in capsys.readouterr().err
    path = save("wer;team;bid\nA;good;9\n")
    options = ["--column", "player=Wer", "--set", "gold=9", "--json"]
    assert main(["referee", "auction", path, *options]) == 0
    assert json.loads(capsys.readouterr().out)["paid"] == {"A": 9}


def test_names_print_safely_on_an_ascii_terminal(save, monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True)
    monkeypatch.setattr(sys, "stdout", terminal)
    assert main(["referee", "auction", save("player,team,bid\n李\x1b\u202e,good,1\n")]) == 0
    assert terminal.buffer.getvalue().splitlines()[-1] == rb"\u674e wins the lot."
