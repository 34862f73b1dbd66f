"""What `scripted` and the strangers both make of the characters that change how a game is won."""

import numpy as np
import pytest
from town import Town

from jinx_agents.scripted.clocktower import Scripted
from jinx_agents.strangers.clocktower.policy import Strangers
from jinx_envs.engine.policy import Decisions

PLAIN = {
    **dict.fromkeys(("reserve", "bluffing", "reticence", "whispering", "promising", "whim"), 0),
    **dict.fromkeys(("chatter", "initiative", "bussing"), 1),
}
QUIET = ["soldier", "mayor", "virgin", "slayer", "ravenkeeper", "undertaker", "saint"]


@pytest.fixture(params=["scripted", "stranger"])
def plans(request):
    """The actions that the agent might take at a seat's next prompt, or the next of some kind."""

    def ask(town, seat, *prompt):
        game = town.table.game
        town.to_prompt(seat, *prompt) if prompt else town.until(lambda: town.prompt(seat))
        seen, mask = town.table.observe(seat)
        if request.param == "scripted":
            chances = Scripted(game)(seen, mask)
        else:
            agent, last = Strangers(game, {"plain": PLAIN}), np.array([-1])
            state = agent.initial_state(np.array([0]))
            chances = agent.step(state, Decisions(seen[None], mask[None], last))[0][0]
        names = game.named_actions(seat, town.table.names)
        return {names[action] for action in np.flatnonzero(chances > 0.02)}

    return ask


def town_of(seats, *also, **options):
    """On a small script, with a different character in each seat."""
    seats = dict(enumerate(QUIET)) | seats
    script = list(dict.fromkeys([*QUIET, *seats.values(), "chef", "imp", "baron", *also]))
    return Town(seats, script=script, **options)


def follow(plans, town, seat, *words):
    for each in words:
        assert each in plans(town, seat)
        town.play(seat, each)


def test_legion_shares_out_its_claims_and_votes_only_for_good_seats(plans):
    town = town_of(dict.fromkeys((1, 2, 3, 5, 6), "legion"), "monk", "empath", "librarian")
    claims = [claim for seat in (1, 2, 3, 5, 6) for claim in plans(town, seat, "talk")]
    assert len(set(claims)) == len(claims)
    assert plans(town.nominate(0, 2), 3, "vote") == {"no"}
    assert plans(town.nominate(1, 4), 5, "vote") == {"yes"}


def test_a_good_seat_that_sees_legion_in_the_claims_executes_nobody_yet(plans):
    def floor(demon):
        town = town_of(dict.fromkeys((1, 2, 3, 5, 6), "imp"), demon).to_day(1)
        for seat, claim in enumerate(["mayor", "mayor", "chef", "slayer", "chef", "soldier"], 1):
            town.play(seat, f"claim {claim}")
        return plans(town, 0, "floor")

    assert floor("legion") == {"pass"} != floor("imp")


def test_good_expects_the_lord_of_typhon_in_the_middle_of_a_row():
    def demons(*also):
        town = town_of({2: "baron", 3: "imp", 4: "spy"}, *also).to_day(1)
        for seat in (2, 3, 4):
            town.play(seat, "claim baron")
        town.to_prompt(0, "floor")
        return Scripted(town.table.game).suspect(*town.table.observe(0))["demon"]

    assert demons("lordoftyphon")[3] > 0.5 > 0.4 > demons()[3]


def test_a_heretic_owns_up_on_the_last_day_and_both_teams_play_for_the_reverse(plans):
    town = town_of({0: "heretic", 5: "imp", 6: "baron"})
    assert "claim heretic" not in plans(town, 0, "talk")
    town.execute(6, by=1).choose(5, "imp", 2).execute(3, by=1).choose(5, "imp", 4)
    assert plans(town, 0, "talk") == {"claim heretic"}
    town.play(0, "claim heretic").play(1, "claim mayor")
    assert plans(town, 1, "floor") == {"nominate p1"}
    assert plans(town, 5, "floor") == {"nominate p5"}


def test_a_demon_that_hears_of_a_heretic_attacks_itself(plans):
    town = town_of({0: "heretic", 5: "imp"}).say(0, "claim heretic")
    assert plans(town, 5, "wake", "imp") == {"choose p5"}


@pytest.mark.parametrize(("rival", "signs"), [("claim chef", True), ("claim mayor", False)])
def test_good_votes_against_the_storyteller_unless_somebody_has_lied(plans, rival, signs):
    town = town_of({0: "atheist", 5: "imp", 6: "baron"}).execute(6, by=1).choose(5, "imp", 2)
    assert "declare atheist" not in plans(town.say(0, "claim atheist"), 1, "floor")
    town.execute(3, by=1).choose(5, "imp", 4).to_day(3).play(1, "claim mayor").play(5, rival)
    assert ("declare atheist" in plans(town, 1, "floor")) == signs


def test_evil_executes_the_storyteller_once_it_is_half_the_town(plans):
    town = town_of({5: "imp", 6: "baron"}, "atheist").execute(0, by=1).choose(5, "imp", 2)
    assert "declare atheist" not in plans(town, 5, "floor")
    town.execute(3, by=1).choose(5, "imp", 4)
    assert plans(town, 5, "floor") == plans(town, 6, "floor") == {"declare atheist"}


def test_a_mezepheles_turns_a_seat_and_tells_it_who_the_demon_is(plans):
    presets = {"mezepheles_password": [3, 6]}
    town = town_of({5: "imp", 6: "mezepheles"}, talk_rounds=2, presets=presets)
    assert plans(town, 6, "talk") == {f"whisper p{seat}" for seat in range(5)}
    follow(plans, town, 6, "whisper p1", "share clue 1")
    town.until(lambda: town.s.round == 2)
    follow(plans, town, 1, "whisper p6", "report mezepheles", "number 3", "number 6")
    assert town.choose(5, "imp", 0).to_day(2).evil == {1, 5, 6}
    follow(plans, town, 6, "whisper p1", "share clue 2")
    assert plans(town.nominate(3, 5), 1, "vote") == {"no"}


def test_a_made_up_password_wins_no_favour_with_evil(plans):
    town = town_of({5: "imp", 6: "mezepheles"})
    town.say(1, "whisper p5", "report mezepheles", "number 0", "number 0")
    assert "choose p1" in plans(town, 5, "wake", "imp")


def test_a_summoner_takes_a_good_seat_and_then_spares_it(plans):
    town = town_of({6: "summoner"})
    assert plans(town, 6, "wake", "summoner") == {f"choose p{seat}" for seat in range(6)}
    town.play(6, "choose p1", "name imp").choose(1, "imp", 0)
    assert plans(town.nominate(3, 1), 6, "vote") == {"no"}


def test_only_the_last_of_an_al_hadikhias_three_chooses_death(plans):
    town = town_of({5: "alhadikhia", 6: "baron"}).execute(6, by=1)
    assert plans(town, 5, "wake", "al-hadikhia") == {"choose p6"}
    town.play(5, "choose p6", "choose p1", "choose p3")
    for seat, answer in [(6, "yes"), (1, "yes"), (3, "no")]:
        assert plans(town, seat, "wake", "al-hadikhia fate") == {answer}
        town.play(seat, answer)
    assert town.to_day(2).dead == {3}


def test_nobody_wastes_a_day_on_the_vizier(plans):
    town = town_of({5: "imp", 6: "vizier"})
    assert plans(town.nominate(1, 6), 0, "vote") == {"no"}


def test_a_psychopaths_blow_shows_it_to_be_the_minion():
    town = town_of({5: "imp", 6: "psychopath"}).declare(6, "psychopath", "choose p1").to_day(2)
    beliefs = Scripted(town.table.game).suspect(*town.to_prompt(0, "floor").table.observe(0))
    assert beliefs["evil"].argmax() == 6 != beliefs["demon"].argmax()


def test_a_seat_that_outlives_a_golems_nomination_is_taken_for_the_demon(plans):
    town = town_of({1: "golem", 5: "imp", 6: "baron"}).nominate(1, 5)
    assert plans(town, 1, "vote") == {"yes"}
    beliefs = Scripted(town.table.game).suspect(*town.table.observe(1))
    assert beliefs["demon"][4] > 0.5


def test_a_lycanthrope_goes_after_prey_that_lived(plans):
    town = town_of({0: "lycanthrope", 5: "imp", 6: "baron"}).choose(0, "lycanthrope", 6)
    assert plans(town.choose(5, "imp", 2), 0, "floor") == {"nominate p6"}


def test_an_awoken_banshee_does_not_save_its_vote(plans):
    town = town_of({0: "banshee", 5: "imp", 6: "baron"}).choose(5, "imp", 0).say(6, "claim baron")
    assert plans(town.nominate(1, 6), 0, "vote") == {"yes"}


def test_a_yaggababble_that_has_a_claim_says_its_phrase_in_both_rounds(plans):
    town = town_of({5: "yaggababble", 6: "baron"}, talk_rounds=2)
    assert all(words.startswith("claim") for words in plans(town, 5, "talk"))
    [phrase] = plans(town.play(5, "claim chef"), 5, "talk")
    assert phrase.split()[0] in {"suspect", "trust"}
    assert plans(town.to_day(2), 5, "talk") == {phrase}


def test_a_wraith_does_not_risk_being_seen(plans):
    assert plans(town_of({5: "imp", 6: "wraith"}), 6, "wake", "wraith") == {"pass"}


def test_a_demon_whispers_no_bluff_to_its_marionette():
    town = town_of({5: "imp", 6: "marionette"}, talk_rounds=2).to_prompt(5, "talk")
    chances = Scripted(town.table.game)(*town.table.observe(5))
    assert town.table.game.named_actions(5)[chances.argmax()].startswith("claim")
