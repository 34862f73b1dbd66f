"""Stories in which one ability changes what another does."""

from collections import Counter

from town import Town

from jinx_envs.games.clocktower.mechanics import effects
from jinx_envs.games.clocktower.model.effects import RED_HERRING


def test_an_artist_who_became_the_imp_unawares_may_still_ask_and_gets_any_answer():
    town = Town({0: "artist", 1: "slayer", 5: "imp"}, lots=["scarletwoman"])
    town.buy(0).shoot(1, 5)
    assert town.character(0) == "imp"
    town.play(0, "ask artist is demon", "choose p0")
    assert town.offered("impaired_yes_no") == [{"no", "yes"}]
    assert [event["character"] for event in town.events(0, "token")] == [22]  # still the Artist


def test_poison_pauses_while_the_poisoner_is_poisoned():
    town = Town({0: "empath", 4: "witch", 5: "imp", 6: "poisoner"}, lots=["poisoner"])
    town.choose(6, "poisoner", 6).choose(4, "witch", 4).buy(1)
    town.choose(6, "poisoner", 0).choose(1, "poisoner", 6).choose(4, "witch", 4)
    assert town.seats(town.s.impaired) == {6}


def test_a_curse_pauses_when_the_witch_is_made_drunk():
    town = Town({0: "chef", 3: "sweetheart", 4: "witch", 5: "imp"}, presets={"sweetheart_drunk": 4})
    town.to_night(2).choose(4, "witch", 0).choose(5, "imp", 3).nominate(0, 1)
    assert town.dead == {3}


def test_a_red_herring_that_turns_evil_stays_the_red_herring():
    seats = {0: "fortuneteller", 1: "snakecharmer", 2: "chef", 5: "imp"}
    town = Town(seats, presets={"red_herring": 1})
    town.choose(1, "snake charmer", 5).choose(0, "fortune teller", 2, 5)
    assert town.clues(0) == [("fortune teller", 2, 5, False)]
    assert effects.marked(town.s, 0, RED_HERRING) == 1 << 1


def test_protection_ends_when_the_monk_dies_that_night():
    town = Town({0: "monk", 2: "chef", 5: "imp"}, lots=["imp"])
    town.buy(1).choose(0, "monk", 2).choose(5, "imp", 0).choose(1, "imp", 2).to_day(2)
    assert town.dead == {0, 2}


def test_a_dead_master_frees_the_butler_only_by_spending_its_vote():
    for votes, allowed in (({2}, True), (set(), False)):
        town = Town({2: "chef", 3: "butler", 5: "imp"})
        town.to_night(2).choose(5, "imp", 2).choose(3, "butler", 2).nominate(4, 1)
        town.play(2, "yes" if votes else "no")
        assert ("yes" in town.legal(3)) is allowed


def test_the_ravenkeeper_sees_a_character_that_changed_that_night():
    town = Town({0: "ravenkeeper", 1: "snakecharmer", 5: "imp"})
    town.to_night(2).choose(1, "snake charmer", 5).choose(1, "imp", 0)
    town.choose(0, "ravenkeeper", 5).to_day(2)
    assert town.clues(0) == [("ravenkeeper", 5, "snakecharmer")]


def test_by_default_an_impaired_empath_is_misled_three_times_in_four():
    towns = (
        Town({0: "drunk", 3: "imp"}, presets={"drunk_token": "empath"}, seed=seed)
        for seed in range(240)
    )
    heard = Counter(town.clues(0)[0][1] for town in towns)
    assert 40 <= heard[0] <= 80  # the truth: 60 expected
    assert min(heard[1], heard[2]) >= 68  # 90 expected of each


def test_the_undertaker_is_shown_a_corpse_as_the_barbers_swap_left_it():
    town = Town({0: "undertaker", 2: "barber", 3: "saint", 5: "imp"}).execute(2)
    town.choose(5, "barber", 2, 3).to_day(2)
    assert town.clues(0) == [("undertaker", 2, "saint")]
