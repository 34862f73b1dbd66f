import io
import random

import numpy as np
import pytest
from town import Town

from jinx_app.terminal import Terminal
from jinx_envs import Table
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.display import wording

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
    for row in topics.TOPICS.values():
        assert row.says.count("{") == len(row.parts), row.name


@pytest.mark.parametrize("script", ["trouble_brewing", "buyers_remorse"])
@pytest.mark.parametrize("players", [5, 7, 15])
def test_a_whole_game_is_worded_and_drawn_at_one_size(players, script):
    table, rng, sizes = (
        Table("clocktower", players=players, script=script, compiled=False),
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


def status(story, seat):
    return story.table.game.status(story.table.view(seat))


@pytest.mark.parametrize(
    ("topic", "parts", "words"),
    [
        (topics.MY_BID, [3, 0], "did my bid of 3 win? No"),
        (cast.FISHERMAN, [1, topics.SPARE], "I was advised to spare Ben"),
        (cast.HARPY, [2, 0], "I chose to make Cy mad that Ada is evil"),
        (cast.PUZZLEMASTER, [2, 1], "if Cy is my drunk then Ben is the Demon"),
    ],
)
def test_parts_land_in_the_right_blanks(topic, parts, words):
    assert wording.phrase(topic, parts, NAMES).startswith(words)


def test_the_harpys_victim_is_reminded_until_it_complies():
    story = Town({1: "harpy", 5: "imp"}, talk_rounds=3).choose(1, "harpy", 3, 4)
    story.say(3, "whisper p2", "suspect p4")
    assert "suspect p4 aloud, nominate them or vote" in status(story, 3)
    assert "Harpy" not in status(story, 4)
    assert "p3: mad about p4" in story.table.svg(None)
    assert "aloud" not in status(story.say(3, "suspect p4"), 3)


def test_everyone_hears_of_the_fearmongers_new_pick():
    story = Town({1: "fearmonger", 5: "imp"}).choose(1, "fearmonger", 3).to_day(1)
    assert "The Fearmonger has chosen a new seat." in story.table.text(6)
    assert "Fearmonger" in status(story, 6)
    assert "Fearmonger" not in status(story.choose(1, "fearmonger", 3).to_day(2), 6)


def test_a_spy_reads_no_token_that_the_magician_hides():
    words = Town({1: "spy", 4: "magician", 5: "imp"}).to_day(1).table.text(1)
    assert "Grimoire: p4's token is hidden." in words
    assert "Grimoire: p5's token is hidden." in words
    assert "Lleech" not in words


def test_the_demon_is_told_what_a_host_and_a_swap_are_for():
    story = Town({2: "barber", 5: "lleech"}).to_prompt(5, "wake", "lleech host")
    assert "Take a host." in status(story, 5)
    story.choose(5, "lleech host", 3).execute(2).to_prompt(5, "wake", "barber")
    assert "The Barber has died, so you may" in status(story, 5)
    assert "You wake as" not in status(story, 5)
    assert "s host" in story.table.svg(None)


def test_a_seat_is_told_that_its_nomination_went_unheard():
    story = Town({5: "imp"}, presets={"first_to_act": 1}).to_prompt(0, "floor")
    story.play(0, "nominate p2").nominate(1, 3, votes=())
    assert "p1 spoke first, so your nomination of p2 was not heard" in status(story, 0)
    assert "not heard" in story.table.game.scene(story.table.view(0))["me"]["notices"][0]
    assert "not heard" not in status(story, 1) + status(story, 4)
    assert "not heard" not in status(story.nominate(0, 2), 0)


def test_a_whispered_claim_is_told_apart_from_a_public_one():
    story = Town({5: "imp"}, talk_rounds=4).say(1, "whisper p0", "claim chef")
    assert "p1 (whispered Chef)" in status(story, 0)
    assert "p1 (claims Monk)" in status(story.say(1, "claim monk"), 0)
    assert "p1 (claims Monk)" in status(story.say(1, "whisper p0", "claim monk"), 0)


def test_a_spy_keeps_the_grimoire_in_sight():
    story = Town({1: "spy", 2: "saint", 4: "magician", 5: "imp"}).to_day(1)
    assert "p2 is the Saint (good); " in status(story, 1)
    assert ">Saint<" in story.table.svg(1)
    assert "Imp" not in status(story, 1) + story.table.svg(1)
    assert "Saint" not in status(story, 5) + story.table.svg(5)


@pytest.mark.parametrize(("lot", "told"), [("slayer", True), ("monk", False)])
def test_the_slayers_jinx_is_explained_where_it_can_apply(lot, told):
    game = Table("clocktower", script="buyers_remorse", lots=[lot], compiled=False).game
    assert ("kills the Lleech's host" in game.how_to_play()) is told
