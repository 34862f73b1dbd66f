"""Scripts given by name, as a list and as a file."""

import csv
import json
import re
import warnings
from pathlib import Path

import pytest

from jinx_app.cli import main
from jinx_envs import Table, make_game
from jinx_envs.engine.runtime.records import Record
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.display import text
from jinx_envs.games.clocktower.options import SCRIPTS, ClocktowerOptions, ids_of
from jinx_envs.games.clocktower.scripts.files import ScriptNotice
from jinx_envs.games.clocktower.storyteller import kinds

ROOT = Path(__file__).parents[2]
REAL = ROOT.parent / "shared" / "scripts"
SMALL = ["chef", "empath", "fortuneteller", "monk", "noble", "saint", "scarletwoman", "nodashii"]
RULE = "Abilities go to AUCTION. All have 7 gold, and the top unique bid wins."


def load(script, **options):
    """The options, and the notices that loading gave."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        settled = ClocktowerOptions(script=script, **options)
    assert all(each.category is ScriptNotice for each in caught)
    return settled, [str(each.message) for each in caught]


@pytest.fixture
def save(tmp_path):
    def write(data, encoding="utf-8"):
        path = tmp_path / "Mine.json"
        if not isinstance(data, bytes):
            words = json.dumps(data, ensure_ascii=False, indent=1)
            data = words.replace("\n", "\r\n").encode(encoding)
        path.write_bytes(data)
        return path

    return write


def meta(**keys):
    return {"id": "_meta", **keys}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("data", "title"),
    [
        (SMALL, "Mine"),
        ([*({"id": each} for each in SMALL), meta(name="Café 鐘", author="Jo")], "Café 鐘, by Jo"),
        ([meta(name="", author=None, logo="x", colour=3), *SMALL[::-1]], "Mine"),
        ([meta(name="A\x1b\nB"), *SMALL], "A B"),
        ([*SMALL[:2], "fortune_teller", *SMALL[3:6], "Scarlet Woman", "no-dashii"], "Mine"),
        ({"title": "Wrapped", "author": "Jo", "characters": SMALL}, "Wrapped, by Jo"),
        ({"name": "Outer", "roles": [meta(name="Inner"), *SMALL]}, "Inner"),
    ],
)
def test_every_form_of_file_gives_the_same_script(save, data, title, encoding):
    options, notices = load(save(data, encoding))
    assert (options, notices) == load(SMALL, auction=False)
    assert f"The script is {title}." in text.how_to_play(options.setup, 2, options.script_title)


def test_all_that_is_skipped_makes_one_notice(save):
    first = meta(bootlegger="No whispers.", firstNight=["dawn", "dusk"])
    extras = ["Bone Collector", {"id": "ghost", "team": "traveler"}, "sentinel", meta(name="x")]
    path = save([first, *SMALL, *extras, {"id": "chef", "team": "townsfolk", "ability": "?"}])
    options, notices = load(str(path))
    assert set(options.script) == set(SMALL)
    assert notices == [
        f"{path}: travellers, fabled and loric are not applied: bonecollector, ghost, sentinel; "
        "repeats count once: chef; the built-in rules are used, not the file's text, for chef; "
        'house rules are not applied: "No whispers."; '
        "the official night order is used, not firstNight; only the first _meta is read"
    ]


@pytest.mark.parametrize(
    ("entry", "wish", "auction", "notice"),
    [
        (meta(bootlegger=[RULE]), None, True, ""),
        (meta(bootlegger=RULE), False, False, ""),
        (meta(), True, True, ""),
        (meta(bootlegger=[RULE.replace("7", "ten")]), None, True, "7 gold, not ten"),
        ({"id": "market", "team": "loric", "ability": RULE}, None, True, "market"),
        (meta(name="Buyer's Remorse"), None, True, "because of the script's name"),
        (meta(name="Buyer's Remorse"), False, False, ""),
        (meta(name="Buyer's Remorse", bootlegger=["gold", "unique auction"]), None, False, "house"),
        ("djinn", None, False, "djinn"),
    ],
)
def test_whether_a_file_has_the_auction(save, entry, wish, auction, notice):
    options, notices = load(save([entry, *SMALL]), auction=wish)
    assert options.auction is auction
    assert [notice in each for each in notices] == ([True] if notice else [])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'["chef",\n "imp"', r"not valid JSON.*line 2, column 7"),
        (b'["caf\xe9"]', "not UTF-8 or UTF-16"),
        (b" " * (2**20 + 1), "limit of 1 MiB"),
        ({"name": "x"}, "must hold an array"),
        (["chef"] * 202, "202 entries; the limit is 201"),
        ([], "no Townsfolk or Minion or Demon"),
        (SMALL[1:], "7 players need 5 Townsfolk; this script has 4"),
        (
            ["zz", 3, {"id": 4}, "x" * 51, {"id": "b_1", "name": "Bee"}, "chef", "spy",
             {"id": "imp", "team": "minion"}],
            r"at entry 2, 3;.* 50 characters at entry 4;.*: zz, b1 \(Bee\), imp \(as minion\);"
            ".* no Demon",
        ),
    ],
    ids=range(8),
)  # fmt: skip
def test_a_refusal_names_every_cause(save, data, cause):
    with pytest.raises(ValueError, match=cause):
        load(save(data))


@pytest.mark.parametrize(
    ("script", "cause"),
    [("trouble", "must be trouble_brewing"), ("gone.json", "cannot read gone"), (3, "must be")],
)
def test_what_is_no_script_is_refused(script, cause):
    with pytest.raises(ValueError, match=cause):
        load(script)


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_built_in_script_is_the_same_however_it_is_given(name, save):
    ids = ids_of(SCRIPTS[name])[::-1]
    assert load(ids) == load(save(ids), auction=True) == load(name)


def test_a_record_needs_no_script_file(save):
    path = save([meta(bootlegger=[RULE]), *SMALL])
    table = Table("clocktower", script=path, max_days=1, compiled=False)
    table.reset(0)
    while not table.over:
        table.play(table.seat, int(table.observe(table.seat)[1].argmax()))
    stored = json.dumps(Record.of(table).as_dict())
    path.unlink()
    assert "Mine" not in stored
    record = Record.from_dict(json.loads(stored))
    again = Table(record.game, compiled=False, **record.options)  # `replay` would compile
    again.reset(record.seed)
    for seat, action in table.decisions:
        again.play(seat, action)
    assert again.text(0) == table.text(0)
    assert record.options["auction"] is True
    assert record.options["lots"] == ["chef", "empath", "fortuneteller", "monk", "noble"]


@pytest.mark.filterwarnings("default")
def test_the_command_prints_a_notice_as_one_line(save, capsys):
    path = save([*SMALL, "thief"])
    assert main(["list", "clocktower", "--set", f"script={path}"]) == 0
    notice = "travellers, fabled and loric are not applied: thief"
    assert capsys.readouterr().err == f"jinx: {path}: {notice}\n"


@pytest.mark.skipif(not REAL.is_dir(), reason="the real scripts are not in the repository")
def test_real_files_give_their_listed_results():
    with (REAL / "SOURCES.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert {row["file"] for row in rows} == {path.name for path in REAL.glob("*.json")}
    for row in rows:
        path, expected = REAL / row["file"], row["expected result"]
        if expected.startswith("refused"):  # when Jinx had 44 characters
            assert set(expected.split("naming ")[1].split(", ")) < set(load(path)[0].script)
            continue
        most = int(re.search(r"5-(\d+) players", expected)[1])
        for players in range(5, most + 1):
            options, notices = load(path, players=players)
        for players in range(most + 1, 16):
            with pytest.raises(ValueError, match="Townsfolk; this script has"):
                load(path, players=players)
        counts = "/".join(str((options.characters & int(of)).bit_count()) for of in cast.OF_TYPE)
        assert f"({counts}); auction {'on' if options.auction else 'off'};" in expected
        ignored = expected.partition("with a notice: ")[2]
        assert [set(each.split(": ")[-1].split(", ")) for each in notices] == (
            [set(ignored.split(", "))] if ignored else []
        )


def test_trouble_brewing_keeps_its_sizes():
    game = make_game("clocktower")
    assert (game.layout.size, game.actions) == (947, 194)


def test_the_manual_keeps_step_with_the_game():
    game = make_game("clocktower")
    page = (ROOT / "docs/games/clocktower.md").read_text(encoding="utf-8")
    assert f"`Discrete({game.actions})`" in page
    assert f"| {game.layout.size} numbers |" in page
    for field in game.fields():
        assert f"| `{field.name}` | {' × '.join(map(str, field.shape))} |" in page  # noqa: RUF001
    for start, stop in zip(game.first_actions, game.first_actions[1:-1], strict=False):
        assert (f"| {start} to {stop - 1} |" if stop > start + 1 else f"| {start} |") in page
    page = (ROOT / "docs/games/clocktower-scripts.md").read_text(encoding="utf-8")
    game = make_game("clocktower", script="buyers_remorse")
    assert f"{game.layout.size:,} numbers and {game.actions} actions" in page
    page = (ROOT / "docs/games/clocktower-characters.md").read_text(encoding="utf-8")
    for number, each in enumerate(cast.CHARACTERS):
        assert f"| {text.summary(number)} | {'yes' if each.lot else ''} |" in page, each.id
    assert [kind for kind in kinds.KINDS if f"`{kind}`" not in page] == []
