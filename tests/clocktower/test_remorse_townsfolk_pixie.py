"""The Pixie. It sits at 2 and has marked 3; 0 is the Imp, and unnamed seats are Saints."""

import pytest
from town import Town

from jinx_envs.games.clocktower import cast


def marked(character, seats=None, presets=None, **options):
    seats = {0: "imp", 1: "baron", 2: "pixie", 3: character, **(seats or {})}
    return Town(seats, filler="saint", presets={"pixie_seat": 3, **(presets or {})}, **options)


def mad(character, seats=None, **options):
    name = cast.CHARACTERS[cast.NUMBERS[character]].name.lower()
    return marked(character, seats, **options).say(2, f"claim {name}")


def gained(character, seats=None, **options):
    return mad(character, seats, **options).execute(3)


def topics_of(town):
    return [clue[0] for clue in town.clues(2)]


def test_it_may_be_shown_any_townsfolk_or_the_spy_but_by_default_another_townsfolk():
    seats = {0: "imp", 1: "spy", 2: "pixie", 3: "mayor", 4: "virgin", 5: "recluse"}
    towns = [Town(seats, filler="saint", seed=seed) for seed in range(20)]
    assert towns[0].offered("pixie_seat") == [{1, 2, 3, 4}]
    assert {town.clues(2)[0] for town in towns} == {("pixie", "mayor"), ("pixie", "virgin")}
    assert Town({0: "imp", 2: "pixie"}, filler="saint").clues(2) == [("pixie", "pixie")]


def test_it_keeps_its_token_and_is_not_told():
    town = gained("noble", {4: "ravenkeeper"}).choose(0, "imp", 4).choose(4, "ravenkeeper", 2)
    assert town.to_day(2).clues(4) == [("ravenkeeper", 2, "pixie")]
    assert topics_of(town) == ["pixie", "noble"]
    assert len(town.events(2, "token")) == 1


def test_only_its_latest_public_claim_counts():
    town = mad("noble", talk_rounds=2).say(2, "claim pixie").execute(3)
    assert topics_of(town.to_day(2)) == ["pixie"]
    town = marked("noble").say(2, "whisper p4", "claim noble").execute(3)
    assert topics_of(town.to_day(2)) == ["pixie"]
    assert topics_of(marked("noble").execute(3).to_day(2)) == ["pixie"]
    assert topics_of(marked("noble", talk_rounds=0).execute(3).to_day(2)) == ["pixie", "noble"]


def test_a_death_by_night_brings_the_clue_that_same_night():
    assert topics_of(mad("noble").choose(0, "imp", 3).to_day(2)) == ["pixie", "noble"]


def test_it_gains_nothing_when_dead_or_poisoned_at_the_death():
    assert topics_of(mad("noble").execute(2).choose(0, "imp", 3).to_day(2)) == ["pixie"]
    town = mad("empath", {1: "poisoner"}).choose(1, "poisoner", 2).choose(0, "imp", 3)
    assert topics_of(town.to_day(3)) == ["pixie"]


def test_poisoned_when_shown_it_sees_a_townsfolk_not_in_play_and_never_gains():
    script = ["imp", "poisoner", "saint", "pixie", "empath", "chef"]
    seats = {0: "imp", 1: "poisoner", 2: "pixie", 3: "empath"}
    town = Town(seats, 5, "saint", script=script, talk_rounds=0).choose(1, "poisoner", 2)
    assert town.choose(0, "imp", 3).to_day(3).clues(2) == [("pixie", "chef")]


def test_the_gained_ability_fails_with_the_pixie():
    town = gained("empath", {1: "poisoner"}).choose(1, "poisoner", 2).to_day(2)
    assert town.offered("impaired_number") == [{0, 1, 2}]
    assert topics_of(town.execute(2).to_day(3)) == ["pixie", "empath"]


def test_it_gains_what_it_was_shown_though_the_seat_has_changed():
    town = mad("chef", {4: "barber"}).execute(4, by=5).choose(0, "imp", 4).choose(0, "barber", 1, 3)
    assert town.to_day(2).execute(3).to_day(3).clues(2)[1:] == [("chef", 1)]


def test_a_spy_may_pass_for_any_townsfolk_even_the_pixie():
    town = marked("spy", {4: "chef"}, {"pixie_character": "pixie"}).say(2, "claim pixie")
    town.preset(pixie_seat=4).execute(3).say(2, "claim chef").execute(4).to_day(3)
    assert town.clues(2) == [("pixie", "pixie"), ("pixie", "chef"), ("chef", 1)]


def test_as_a_lot_it_only_informs():
    town = Town({0: "imp", 3: "empath"}, filler="saint", lots=["pixie"], talk_rounds=0).buy(2)
    assert town.choose(0, "imp", 4).to_day(2).execute(3).to_day(3).clues(2) == [("pixie", "empath")]


@pytest.mark.parametrize(
    ("character", "clues"),
    [
        *((each, [each]) for each in ("washerwoman", "librarian", "investigator", "chef", "noble")),
        *((each, [each] * 2) for each in ("empath", "balloonist", "dreamer", "chambermaid")),
        ("undertaker", ["undertaker"]),
        ("highpriestess", ["high priestess"] * 2),
        ("towncrier", ["town crier"] * 2),
        ("fortuneteller", ["fortune teller"] * 2),
    ],
)
def test_it_gains_each_clue_as_often_as_the_character_would(character, clues):
    assert topics_of(gained(character).to_day(3))[1:] == clues


def test_a_gained_fortune_teller_has_its_own_red_herring():
    town = mad("fortuneteller").preset(red_herring=5).execute(3).choose(2, "fortune teller", 5, 6)
    assert town.to_day(2).clues(2)[-1] == ("fortune teller", 5, 6, True)


def test_a_gained_seamstress_is_unspent():
    town = marked("seamstress").choose(3, "seamstress", 0, 1).say(2, "claim seamstress").execute(3)
    assert town.choose(2, "seamstress", 0, 4).to_day(2).clues(2)[-1] == ("seamstress", 0, 4, False)


@pytest.mark.parametrize(
    ("character", "ask"), [("fisherman", "ask fisherman"), ("artist", "ask artist evil alive 1")]
)
def test_a_gained_question_can_be_asked_once(character, ask):
    town = mad(character)
    assert ask not in town.to_prompt(2, "floor").legal(2)
    town.execute(3).to_prompt(2, "talk").play(2, ask)
    assert len(town.clues(2)) == 2
    assert ask not in town.to_prompt(2, "floor").legal(2)


def test_gained_protection():
    assert gained("soldier").choose(0, "imp", 2).to_day(2).dead == {3}
    assert gained("monk").choose(2, "monk", 5).choose(0, "imp", 5).to_day(2).dead == {3}
    assert gained("mayor").preset(mayor_victim=6).choose(0, "imp", 2).to_day(2).dead == {3, 6}


def test_gained_powers_by_day():
    assert gained("slayer").to_day(2).shoot(2, 0).winner == "good"
    assert gained("virgin", {4: "chef"}).to_day(2).nominate(4, 2).dead == {3, 4}


def test_a_gained_ravenkeeper():
    town = gained("ravenkeeper").choose(0, "imp", 2).choose(2, "ravenkeeper", 1).to_day(2)
    assert town.clues(2)[-1] == ("ravenkeeper", 1, "baron")


def test_a_gained_snake_charmer_leaves_the_demon_a_pixie():
    town = gained("snakecharmer").choose(2, "snake charmer", 0).to_day(2)
    assert (town.character(0), town.character(2)) == ("pixie", "imp")
    assert town.seats(town.s.evil) == {1, 2}
    assert town.seats(town.s.poisoned) == {0}


def test_a_gained_magician_blinds_the_spy():
    view = gained("magician", {1: "spy"}).to_day(2).events(1, "grimoire")[-7:]
    assert {event["about"] for event in view if event["character"] < 0} == {0, 2}


def test_the_chambermaid_counts_a_gained_ability():
    town = gained("empath", {4: "chambermaid"}).choose(4, "chambermaid", 2, 5).to_day(2)
    assert town.clues(4)[-1] == ("chambermaid", 2, 5, 1)
