"""What the web table says of a finished game: who won and why, and who lied."""

import re
from pathlib import Path

import pytest
from town import Town

from jinx_envs.engine.language.choices import read_choice
from jinx_envs.games.clocktower import cast, characters
from jinx_envs.games.clocktower.display.lots import lot_card
from jinx_envs.games.clocktower.labels.ending import Ending


def to_the_end(town):
    return town.until(lambda: town.table.over)


def thinned(seats):
    """Five seats, of which two are executed."""
    return Town(seats, players=5).execute(3).execute(4)


def all_declare(seats, count, *words):
    town = Town(seats, players=5, also=["atheist"])
    for seat in range(count):
        town.declare(seat, *words)
    return town


def mastermind():
    return Town({4: "mastermind", 5: "imp"}).execute(5)


STORIES = {
    "Good wins: p5 (the Imp) was executed, and no Demon lives.": (
        "no demon",
        lambda: Town({5: "imp"}).execute(5),
    ),
    "Good wins: p5 (the Imp) was shot by the Slayer, and no Demon lives.": (
        "no demon",
        lambda: Town({1: "slayer", 5: "imp"}).shoot(1, 5),
    ),
    "Good wins: p5 (the Imp) died by its own attack, and no Demon lives.": (
        "no demon",
        lambda: Town({5: "imp"}).choose(5, "imp", 5),
    ),
    "Good wins: the last Demon was changed into another character, so no Demon lives.": (
        "no demon",
        lambda: (
            Town({4: "pithag", 5: "imp"})
            .to_prompt(4, "wake", "pit-hag")
            .play(4, "choose p5", "name baron")
        ),
    ),
    "Good wins: p5 (the Imp) was executed, and no Demon lives. The Evil Twin had held that win "
    "back until now.": (
        "no demon",
        lambda: Town({4: "eviltwin", 5: "imp"}).execute(5).execute(4),
    ),
    "Evil wins: p2 (the Soldier) was executed, which left only p0 (the Soldier) and p1 (the Imp) "
    "alive.": ("two alive", lambda: thinned({1: "imp"}).execute(2)),
    "Evil wins: p1 (the Saint) was executed, which loses its team the game.": (
        "saint",
        lambda: Town({1: "saint", 5: "imp"}).execute(1),
    ),
    "Good wins: the day ended with three alive and no execution, which wins for p2 (the Mayor).": (
        "mayor",
        lambda: to_the_end(thinned({1: "imp", 2: "mayor"})),
    ),
    "Evil wins: nobody was executed today, which wins for p5 (the Vortox).": (
        "vortox",
        lambda: to_the_end(Town({5: "vortox"})),
    ),
    "Evil wins: p4 (the Fearmonger) had chosen p1 (the Soldier) by night, and got them executed.": (
        "fearmonger",
        lambda: Town({4: "fearmonger", 5: "imp"}).choose(4, "fearmonger", 1).execute(1, by=4),
    ),
    "Evil wins: the town executed p1 (the Soldier), the good twin of p4 (the Evil Twin).": (
        "eviltwin",
        lambda: Town({4: "eviltwin", 5: "imp"}, presets={"eviltwin_seat": 1}).execute(1),
    ),
    "Evil wins: p1 (the Klutz) died, and pointed at p5 (the Imp), who counted as evil.": (
        "klutz",
        lambda: Town({1: "klutz", 5: "imp"}).choose(5, "imp", 1).declare(1, "klutz", "choose p5"),
    ),
    "Evil wins: the Demon was executed, but p4 (the Mastermind) won evil one more day, on which "
    "the town executed p1 (the Soldier), who was good.": (
        "mastermind",
        lambda: mastermind().execute(1),
    ),
    "Good wins: the Demon was executed, but p4 (the Mastermind) won evil one more day, on which "
    "nobody was executed.": ("mastermind", lambda: to_the_end(mastermind())),
    "Evil wins: p1 (the Saint) was executed, which loses its team the game. p0 changes team and "
    "wins too, as a Politician whose vote lost it.": (
        "saint",
        lambda: to_the_end(
            Town({0: "politician", 1: "saint", 5: "imp"}).nominate(0, 1, votes={0, 2, 3, 5})
        ),
    ),
    "Good wins: p0 (the Alsaahir) named every Minion and Demon.": (
        "alsaahir",
        lambda: Town({0: "alsaahir", 5: "imp"}).declare(0, "alsaahir", "choose p5", "number 1"),
    ),
    "Good wins: every good seat joined the cult of p0 (the Cult Leader).": (
        "cultleader",
        lambda: all_declare({0: "cultleader", 4: "imp"}, 4, "cult leader", "choose p0"),
    ),
    "Evil wins: the town executed the Storyteller, and no sober Atheist is in play.": (
        "atheist",
        lambda: all_declare({4: "imp"}, 3, "atheist"),
    ),
    "Evil wins: p6 (the Baron) guessed that p0 (the Damsel) had the Damsel's ability.": (
        "damsel",
        lambda: Town({0: "damsel", 5: "imp", 6: "baron"}).declare(6, "damsel", "choose p0"),
    ),
    "Evil wins: p6 (the Goblin) said what it was, and was executed.": (
        "goblin",
        lambda: Town({5: "imp", 6: "goblin"}).execute(6, plea="declare goblin"),
    ),
    "Evil wins: p3 (the Wizard) had wished to win, and the day is over.": (
        "wizard",
        lambda: Town({3: "wizard", 4: "imp"}, 5).pick(3, "wizard", "number 3").to_end(),
    ),
    "Evil wins: day 5 ended, which wins for p5 (the Leviathan).": (
        "leviathan",
        lambda: Town({5: "leviathan"}).to_end(),
    ),
    "Evil wins: p2 (the Soldier) was one good seat too many to execute, against p5 "
    "(the Leviathan).": (
        "leviathan",
        lambda: Town({5: "leviathan"}).execute(1).execute(2),
    ),
    "Good wins: p5 (the Riot) nominated a seat that was guarded against it, and had it executed.": (
        "riot",
        lambda: Town({5: "riot"}).execute(1, by=5),
    ),
    "Good wins: no Demon lives, and no Summoner is left to make one.": (
        "no demon",
        lambda: Town({6: "summoner"}).execute(6),
    ),
    "Evil wins: an Alchemist with the Summoner's ability died before it could summon.": (
        "summoner",
        lambda: Town(
            {1: "alchemist"}, also=["summoner"], presets={"alchemist_ability": "summoner"}
        ).execute(1),
    ),
    "Evil wins: p5 (the Imp) was executed, and no Demon lives. That would win for good, "
    "but a Heretic reverses it.": (
        "heretic",
        lambda: Town({0: "heretic", 5: "imp"}).execute(5),
    ),
    "Nobody wins: day 1 was the last, and neither team had won by its end.": (
        "time",
        lambda: to_the_end(Town({5: "imp"}, max_days=1)),
    ),
}


@pytest.mark.parametrize(
    ("text", "story"), STORIES.items(), ids=[cause for cause, _ in STORIES.values()]
)
def test_an_ending_says_who_won_and_why(text, story):
    cause, play = story
    ending = Ending(play().table)
    assert (ending.cause, ending.text) == (cause, text)


def test_every_character_that_can_end_a_game_has_a_story():
    files = Path(characters.__file__).parent.glob("*/*.py")
    enders = {file.stem for file in files if "declare_winner(" in file.read_text("utf-8")}
    told = {cause for cause, _ in STORIES.values()}
    assert "saint" in enders
    assert enders <= told, "give each a reason in labels/ending.py, and a story here"


def test_the_chapters_mark_lies_and_false_clues():
    town = Town(
        {0: "empath", 4: "poisoner", 5: "imp"}, presets={"impaired_number": 2}, talk_rounds=2
    )
    town.choose(4, "poisoner", 0).say(0, "share clue 1").say(5, "claim monk").execute(5)
    chapters = town.table.game.narrator.chapters(town.table)
    marked = [
        (c["title"], x["mark"], x["text"][:12]) for c in chapters for x in c["lines"] if x["mark"]
    ]
    assert marked == [
        ("Night 1", "false clue", "p0 notes in "),
        ("Day 1", "untrue", 'p0 says: "ev'),
        ("Day 1", "lie", 'p5 says: "I '),
    ]
    assert [chapter["seats"][5]["dead"] for chapter in chapters] == [False, False, True]
    assert town.table.game.narrator.scoring(town.table, 5).startswith("You were the evil Imp.")


def test_a_game_that_runs_out_on_a_nomination_shows_no_vote_and_explains_its_zero():
    town = Town({1: "virgin", 5: "imp"}, max_days=1).act(0, "floor", "nominate p1")
    table = to_the_end(town).table
    assert (town.dead, table.game.scene(table.view(0))["vote"]) == ({0}, None)
    assert table.game.narrator.scoring(table, 0).endswith("When nobody wins, everyone scores 0.")


def test_a_draft_marks_the_blank_that_is_filled_next():
    town = Town({0: "fisherman", 5: "imp"}, talk_rounds=1).to_prompt(0, "talk")
    drafts = []
    for step in ("report fisherman", "choose p1"):
        town.play(0, step).until(lambda: town.prompt(0))
        request = town.table.game.scene(town.table.view(0))["request"]
        drafts.append((request["draft"], request["blank"]))
    assert drafts == [("I was advised to ___ ___", 1), ("I was advised to ___ p1", 0)]


def test_a_lots_card_speaks_of_one_night():
    cards = {character.id: lot_card(character.number) for character in cast.CHARACTERS}
    assert cards["empath"].startswith("Tonight the buyer hears a count")
    assert "while nominations are open" in cards["slayer"]
    for card in cards.values():
        assert not re.search("(each|every|its first|second) (night|day)|once a day", card, re.I)
        assert not re.search("(is|be) dealt", card)
    town = Town({5: "imp"}, lots=["widow"]).to_prompt(0, "bid")
    assert "poisons a seat until the next dusk" in town.table.game.status(town.table.view(0))


def test_the_status_dates_announcements_and_knows_a_riot():
    town = Town({5: "riot", 6: "leviathan"}).to_day(3).to_prompt(0, "floor")
    status = town.table.game.status(town.table.view(0))
    assert "Announced on night 1: the Leviathan is in play." in status
    assert "Announced on day 3: today is a riot" in status
    assert "nominate (the nominee dies)" in status


@pytest.mark.parametrize(("typed", "number"), [("to win", 3), ("grimoire", 0), ("2", 2)])
def test_a_number_that_stands_for_words_may_be_given_in_them(typed, number):
    town = Town({5: "imp", 6: "wizard"})
    game, view = town.table.game, town.table.view(6)
    assert "3 = to win" in game.status(view)
    assert read_choice(game, view, typed) == game.parse_action(6, f"number {number}")
    with pytest.raises(ValueError, match="could mean"):
        read_choice(game, view, "the")


def test_a_scene_keeps_every_clue_and_both_claims():
    town = Town({0: "empath", 1: "soldier", 5: "imp"}, talk_rounds=2, max_days=9)
    town.idle = 1
    town.say(1, "claim chef").say(1, "whisper p0", "claim monk").to_day(7)
    seen = [town.table.game.scene(town.table.view(seat)) for seat in (0, 2)]
    claims = [(scene["seats"][1]["claim"], scene["seats"][1]["whispered"]) for scene in seen]
    assert claims == [("Chef", "Monk"), ("Chef", None)]
    assert len(seen[0]["me"]["clues"]) == 7
