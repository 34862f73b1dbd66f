"""The referee agrees with the rules, reads a table however it was saved, and never crashes."""

import csv
import io
import re
from dataclasses import replace
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import openpyxl
from hypothesis import given
from hypothesis import strategies as st

from jinx_envs import Table
from jinx_envs.referee import auction_day, auction_file, guess_file, guess_round
from properties.harness import attempt, examples
from properties.strategies import damaged

# Names that are awkward for a reader of tables or of moves.
NAMES = ["Ana", "Bo", "Zoë", "李雷", "Юля", "O'Neil", "Smith, Jo", "a;b", "x|y", 'Al "Ace"', "007"]
NAMES += ["Jinx", "Shield", "Ana and Bo", "Player 2", "#1", "🎲", "Mary-Jo"]
PLAYERS = st.lists(st.sampled_from(NAMES), min_size=2, max_size=7, unique=True)
GUESS_HEADER, AUCTION_HEADER = ("player", "number", "move"), ("player", "team", "bid")


@st.composite
def rounds(draw):
    """A round that the environment played: (secret, tiers, entries, returns)."""
    names, tiers, secret = draw(PLAYERS), draw(st.integers(0, 4)), draw(st.integers(1, 9))
    table = Table("guess", names=names, players=len(names), high=9, tiers=tiers, compiled=False)
    table.reset(0, {"secret": secret, "order": list(range(1, len(names)))})
    cells = {name: [name] for name in names}
    while not table.over:
        seat = table.seat
        action = draw(st.sampled_from(table.observe(seat)[1].nonzero()[0].tolist()))
        words = table.game.named_actions(seat, [f'"{name}"' for name in names])[action]
        cells[names[seat]].append(words.removeprefix("guess "))
        table.play(seat, action)
    return secret, tiers, [(*row, "")[:3] for row in cells.values()], table.returns


@st.composite
def bids(draw):
    teams = st.sampled_from(["good", "evil"])
    return [(name, draw(teams), draw(st.integers(0, 7))) for name in draw(PLAYERS)]


def _parts(rows):
    """The files inside a workbook, less the time of writing, which would make examples differ."""
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    with ZipFile(content) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    return {
        name: re.sub(rb"[-\d]+T[:\d]+Z", b"2024-05-01T12:00:00Z", parts[name]) for name in parts
    }


def _zipped(parts):
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for name, part in parts.items():
            archive.writestr(ZipInfo(name), part, ZIP_DEFLATED)
    return content.getvalue()


@st.composite
def saved(draw, header, entries):
    """The bytes of a table, as any spreadsheet or form might save it."""
    case = draw(st.sampled_from([str.lower, str.title, str.upper]))
    rows = [[*map(case, header)], *map(list, entries)]
    if draw(st.booleans()):
        rows = [[*row, "2024-05-01 12:00" if at else "Timestamp"] for at, row in enumerate(rows)]
    order = draw(st.permutations(range(len(rows[0]))))
    rows = [[row[place] for place in order] for row in rows]
    rows.insert(draw(st.integers(0, len(rows))), [])
    rows = draw(st.sampled_from([[], [["Friday's game"]]])) + rows
    separator = draw(st.sampled_from([",", ";", "\t", "|", "xlsx"]))
    if separator == "xlsx":
        return _zipped(_parts(rows))
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=separator,
        lineterminator=draw(st.sampled_from(["\n", "\r\n", "\r"])),
        quoting=draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
    ).writerows(rows)
    return text.getvalue().encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])))


def verdict(result):
    """A result without its story, which also tells how the file was read."""
    return replace(result, story=[])


@examples(40)
@given(data=st.data(), played=rounds())
def test_a_round_has_the_environments_winner_however_it_is_saved(path, data, played):
    secret, tiers, entries, returns = played
    result = guess_round(secret, entries, high=9, tiers=tiers)
    winners = [name for (name, *_), paid in zip(entries, returns, strict=True) if paid > 0]
    assert winners == ([result.winner] if result.winner else [])
    path.write_bytes(data.draw(saved(GUESS_HEADER, entries)))
    assert verdict(guess_file(secret, path, high=9, tiers=tiers)) == verdict(result)


@examples(40)
@given(data=st.data(), entries=bids())
def test_a_day_follows_the_djinns_rule_however_it_is_saved(path, data, entries):
    offers = [bid for _, _, bid in entries]
    alone = {bid: name for name, _, bid in entries if bid and offers.count(bid) == 1}
    result = auction_day(entries)
    assert result.winner == (alone[max(alone)] if alone else None)
    for name, team, bid in entries:
        assert result.paid[name] == (bid if team == "good" or bid in alone else 0)
    path.write_bytes(data.draw(saved(AUCTION_HEADER, data.draw(st.permutations(entries)))))
    assert verdict(auction_file(path)) == verdict(result)


@examples(15)
@given(data=st.data(), played=rounds(), seed=st.integers(0, 9))
def test_an_unknown_order_ignores_the_order_of_rows(data, played, seed):
    secret, tiers, entries, _ = played
    first, second = (
        guess_round(secret, rows, high=9, tiers=tiers, order="unknown", seed=seed)
        for rows in (entries, data.draw(st.permutations(entries)))
    )
    assert (first.holders, first.win) == (second.holders, second.win)


_WORDS = [
    *NAMES[:3],
    "jinx",
    "meta",
    "shield",
    "and",
    "me",
    "@",
    '"',
    "+",
    "1",
    "2,5",
    "1e9",
    "٣",
    "²",
]
CELLS = (
    st.lists(st.sampled_from(_WORDS), max_size=4).map(" ".join)
    | st.sampled_from(["good", "evil", None, True, 10**400])
    | st.text(max_size=8)
    | st.integers(-1, 9)
    | st.floats()
)


@examples(150)
@given(entries=st.lists(st.tuples(CELLS, CELLS, CELLS), max_size=3))
def test_any_cells_are_settled_or_refused_by_row(entries):
    for settle in (auction_day, lambda rows: guess_round(5, rows)):
        result, refusal = attempt(settle, entries)
        assert result or refusal.startswith("row ")
        lines = result.story if result else refusal.split("\n")
        assert not any(ord(letter) < 32 for line in lines for letter in line)


ENTRIES = [("Ana", 4, "shield"), ("Zoë", 6, "meta jinx Ana"), ("Smith, Jo", 9, "")]
PARTS = _parts([GUESS_HEADER, *ENTRIES])


@st.composite
def damaged_inside(draw):
    """A sound archive with one damaged part."""
    name = draw(st.sampled_from([name for name in PARTS if "theme" not in name]))
    return _zipped({**PARTS, name: draw(damaged(PARTS[name]))})


@examples(150)
@given(content=saved(GUESS_HEADER, ENTRIES).flatmap(damaged) | damaged_inside())
def test_a_damaged_table_is_settled_or_refused(path, content):
    path.write_bytes(content)
    result, refusal = attempt(guess_file, 5, path)
    assert refusal or "The secret is 5." in result.story
