import io
import random

import numpy as np
import pytest

from jinx_app.terminal import Terminal
from jinx_envs import Table
from jinx_envs.games.clocktower import cast, topics, wording

NAMES = ["Ada", "Ben", "Cy", "Di", "Ed", "Flo", "Gus"]
SEATING = ["empath", "imp", "baron", "drunk", "saint", "chef", "soldier"]


def town(seating=SEATING, **presets):
    table = Table("clocktower", names=NAMES, compiled=False)
    table.reset(0, {"seating": seating, "lot": "monk", **presets})
    return table


def type_line(table, line, monkeypatch):
    """Ada types one line while the others pass, until she is asked for another."""
    monkeypatch.setattr("sys.stdin", io.StringIO(line))
    terminal = Terminal(table.game)
    while True:
        seat = table.seat
        action = table.game.parse_action(seat, "pass") if seat else terminal.ask(table.view(0))
        if action is None:
            return
        table.play(seat, action)


def test_the_status_says_who_i_am_and_what_i_know():
    status = town().game.status(town().view(0))
    assert "You are Ada, the good Empath." in status
    assert "Clue 1: evil among my living neighbours: 1 (Empath, night 1)" in status
    assert "Lot: Monk." in status
    assert "Imp" not in status


def test_a_whisper_typed_on_one_line_reaches_only_its_listener(monkeypatch):
    table = town()
    type_line(table, "whisper cy, report fortune, ben, di, yes", monkeypatch)
    assert 'Ada whispers: "is Ben or Di a Demon? Yes (Fortune Teller, night 1)"' in table.text(2)
    assert "Ada takes Cy aside." in table.text(4)
    assert "Fortune" not in table.text(4)


@pytest.mark.parametrize(
    ("line", "notice"),
    [
        ("claim chef, claim monk", "'claim monk' was not used"),
        ("report dreamer, zed, 3", '"___ is the ___ or the ___". Choose a seat'),
    ],
)
def test_the_rest_of_a_line_is_dropped(line, notice, monkeypatch, capsys):
    table = town()
    type_line(table, line, monkeypatch)
    assert notice in " ".join(capsys.readouterr().out.split())
    assert sum(seat == 0 for seat, _ in table.decisions) == 1


def test_the_block_empties_when_its_seat_is_executed():
    table = town()
    wishes = ["nominate Ben", "yes", "bid 0", "pass"]
    while not table.over:
        last, mask = table.game.status(table.view(0)), table.observe(table.seat)[1]
        actions = (table.game.parse_action(table.seat, wish, NAMES) for wish in wishes)
        table.play(table.seat, next(action for action in actions if mask[action]))
    assert "On the block: Ben, with 7 votes" in last
    assert "On the block" not in table.game.status(table.view(0))


def test_only_a_spectator_can_tell_the_drunk():
    real = town()
    drunk = town(["drunk", "imp", "baron", "monk", "saint", "chef", "soldier"],
                 drunk_token="empath", impaired_number=1)  # fmt: skip
    assert (real.text(0), real.svg(0)) == (drunk.text(0), drunk.svg(0))
    assert "Ada: 7 gold, shown Empath, drunk" in drunk.svg(None)


def test_every_phrase_uses_all_of_its_topics_parts():
    rows = {row.name: row for row in topics.TOPICS.values()}
    for name, words in wording.PHRASES.items():
        assert words.count("{") == len(rows[name].parts), name


def test_a_topic_without_a_phrase_lists_its_parts(monkeypatch):
    monkeypatch.delitem(wording.PHRASES, "dreamer")
    assert wording.phrase(cast.DREAMER, [1, cast.CHEF], NAMES) == "dreamer: Ben, Chef, ___"


@pytest.mark.parametrize("players", [5, 7, 15])
def test_a_whole_game_is_worded_and_drawn_at_one_size(players):
    table, rng, sizes = (
        Table("clocktower", players=players, compiled=False),
        random.Random(0),
        set(),
    )
    table.reset(players)
    while not table.over:
        seat = table.seat
        if seat == 0:
            for view in (table.view(0), table.view(None)):
                assert table.game.status(view)
                picture = table.game.picture(view)
                sizes.add((picture.width, picture.height))
        table.play(seat, rng.choice(np.flatnonzero(table.observe(seat)[1])))
    assert len(sizes) == 1
    assert {event.kind for event in table.history(None) if not event.text} == {"asked", "chose"}
