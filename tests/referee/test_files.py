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
        "Number,Name,Your guess,Move\n4,Ana,120,shield\n135,José,9,meta jinx Ana\n",
        "player,number,move,Guess who wins\nAna,120,shield,me\nJosé,9,meta jinx Ana,Ana\n",
        "round,day,player,number,move\n3,Mon,Ana,120,shield\n3,Tue,José,9,meta jinx Ana\n",
        CLEAN.replace("Ana,", '"Ana\n",'),
        CLEAN.replace("Ana,120", '"\nAna","120\n"').replace("\n", "\r\n"),
        CLEAN + '"Lee,\nCy",300,\n#1 fan,299,\n#winning!,298,\n',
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
        ("Number,Name,Guess,Move\n2,A,120,\n1,B,9,\n", "row 1: 'Number' and 'Guess' could each"),
        ("Name,Number,Guess,Move\nA,1,120,\nB,2,9,\n", "row 1: 'Number' and 'Guess' could each"),
        ("Number,Name,Pick,Move\n1,A,5,\n2,B,9,\n3,C,7,\n", "row 1: 'Number' only counts"),
        (CLEAN + "#N/A,136,\n", "row 4: the player '#N/A' is a spreadsheet's error"),
        (CLEAN + "#BEZUG!,136,\n", "row 4: the player '#BEZUG!' is a spreadsheet's error"),
        (CLEAN + "Cy,136,#REF!\n", "row 4: the move '#REF!' is a spreadsheet's error"),
        ({"S": [["player", "number", "move"], ["#N/A", 1]]}, "row 2: the player '#N/A' is"),
        ({"S": [["player", "number", "move"], ["=Z9", 1]]}, "row 2: the player '=Z9' is a formula"),
        ("Round no.,player,number,move\n1,A,5,\n2,B,6,\n", "'Round no.' holds '1' and '2'"),
        ("Which round is this?,player,number,move\n1,A,5,\n2,B,6,\n", "this\\?' holds '1' and"),
        ("player,number,move,game\nA,5,shield,x\nA,5,jinx A,y\n", "'game' holds 'x' and 'y'"),
        ('player,number,move\nA,",shield\nC,",5\n', "row 2: a stray quotation"),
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


def workbook(folder, rows, merged=(), hidden=()):
    """`hidden` holds rows' numbers and columns' letters."""
    book = Workbook()
    book.create_sheet("Old", 0).sheet_state = "hidden"
    page = book.worksheets[1]
    book.active = page
    for row in rows:
        page.append(row)
    for span in merged:
        page.merge_cells(span)
    for each in hidden:
        (page.row_dimensions if isinstance(each, int) else page.column_dimensions)[each].hidden = 1
    book.save(folder / "book.xlsx")
    return folder / "book.xlsx"


BIDS = [["Monday"], ["player", "team", "bid"], ["Di", "good", 5], ["Ed", "evil"], ["Flo", None, 4]]
GUESSES = [["player", "number", "move"], ["Di", 100], ["Trial run", 137], ["Ed", 9]]


def test_a_cell_merged_down_counts_for_each_of_its_rows(tmp_path):
    result = auction_file(workbook(tmp_path, BIDS, ["A1:C1", "C3:C4", "B4:B5"]))
    assert (result.winner, result.paid) == ("Flo", {"Di": 5, "Ed": 0, "Flo": 4})
    result = auction_file(workbook(tmp_path, BIDS, ["C3:C4", "B4:B5"], hidden=[3]))
    assert (result.winner, list(result.paid)) == ("Ed", ["Ed", "Flo"])


def test_a_cell_merged_across_two_columns_is_refused(tmp_path):
    with pytest.raises(ValueError, match="row 4: the bid is merged with the cell on its left"):
        auction_file(workbook(tmp_path, BIDS[:4], ["B4:C4"]))


def test_hidden_rows_and_sheets_are_left_out_with_a_note(tmp_path):
    result = guess_file(137, workbook(tmp_path, GUESSES, hidden=[1, 3]))
    assert result.winner == "Di"
    assert result.story[:2] == [
        "Hidden sheets are left out: 'Old'.",
        "Hidden rows are left out: 3.",
    ]
    with pytest.raises(ValueError, match="no visible entries"):
        guess_file(137, workbook(tmp_path, GUESSES, hidden=[2, 3, 4]))


def test_a_hidden_column_is_read_only_if_no_visible_one_could_be_meant(tmp_path):
    result = guess_file(137, workbook(tmp_path, GUESSES, hidden=["B"]))
    assert result.story[1] == "The hidden column 'number' is read as the number."
    rows = [["player", "team", "bid", "Final bid"], ["Di", "good", 1, 2]]
    with pytest.raises(ValueError, match="'bid' and 'Final bid' could each be the bid"):
        auction_file(workbook(tmp_path, rows, hidden=["C"]))


def test_an_auction_s_table_holds_one_day(save):
    with pytest.raises(ValueError, match="'Day' holds '1' and '2'"):
        auction_file(save("Day,player,team,bid\n1,A,good,2\n2,B,good,3\n"))
