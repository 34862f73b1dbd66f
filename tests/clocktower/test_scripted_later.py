"""What `scripted` does with the characters beyond the classic ones."""

import numpy as np
from town import Town

from jinx_agents.scripted.clocktower import make


def plans(town, seat):
    game = town.table.game
    chances = make(game)(*town.table.observe(seat))
    names = game.named_actions(seat, town.table.names)
    return {names[action]: float(chances[action]) for action in np.flatnonzero(chances > 0.02)}


def test_a_juggler_and_its_impostor_put_the_claims_to_the_test():
    town = Town({0: "juggler", 5: "imp", 6: "baron"}).to_prompt(0, "talk").play(0, "pass")
    town.play(2, "claim chef").say(6, "claim juggler").to_prompt(0, "floor")
    assert plans(town, 0) == plans(town, 6) == {"declare juggler guess": 1.0}
    town.play(0, "declare juggler guess").until(lambda: town.prompt(0))
    assert plans(town, 0).keys() == {"choose p2", "choose p6"}
    assert plans(town.play(0, "choose p2"), 0) == {"name chef": 1.0}


def test_a_juggler_turns_on_the_seat_whose_claim_proved_false():
    town = Town({0: "juggler", 5: "imp", 6: "baron"}).say(5, "claim chef")
    town.declare(0, "juggler guess", "choose p5", "name chef").to_day(2).to_prompt(0, "floor")
    assert plans(town, 0) == {"nominate p5": 1.0}


def test_a_philosopher_takes_up_an_ability_that_goes_on_working():
    chosen = plans(Town({0: "philosopher", 5: "imp"}), 0).keys()
    assert {"name empath", "name fortune teller"} <= chosen
    assert not {"pass", "name saint", "name drunk"} & chosen


def test_a_pit_hag_makes_an_enemy_an_outsider():
    town = Town({5: "imp", 6: "pithag"}).to_prompt(6, "wake", "pit-hag")
    assert not {"choose p5", "choose p6"} & plans(town, 6).keys()
    assert "name saint" in plans(town.play(6, "choose p0"), 6)
    assert not {"name empath", "name lleech"} & plans(town, 6).keys()


def test_a_po_saves_up_while_the_town_is_large():
    town = Town({5: "po", 6: "baron"}).to_prompt(5, "wake", "po")
    assert plans(town, 5) == {"pass": 1.0}


def test_with_two_alive_the_town_goes_after_a_corpse_that_may_be_the_zombuul():
    town = Town({3: "zombuul", 4: "baron"}, 5, filler="chef").execute(3).choose(3, "zombuul", 1)
    town.execute(2).to_day(4).to_prompt(0, "floor")
    assert town.dead == {1, 2, 3}
    assert plans(town, 0).keys() <= {"nominate p2", "nominate p3"}


def test_an_amnesiac_keeps_the_half_of_a_guess_that_was_right():
    presets = {"amnesiac_counts": "outsiders", "amnesiac_place": "dead"}
    town = Town({0: "amnesiac", 5: "imp"}, presets=presets).to_prompt(0, "floor")
    town.play(0, "ask amnesiac guess", "number 2", "number 0").to_day(2).to_prompt(0, "floor")
    assert plans(town, 0).keys() == {"ask amnesiac guess"}
    town.play(0, "ask amnesiac guess").until(lambda: town.prompt(0))
    assert plans(town, 0).keys() == {"number 2"}
    town.play(0, "number 2").until(lambda: town.prompt(0))
    assert plans(town, 0).keys() == {"number 1", "number 2"}


def test_an_ojo_names_what_a_foe_has_claimed():
    town = Town({0: "empath", 5: "ojo", 6: "baron"}).say(0, "claim empath")
    assert plans(town.to_prompt(5, "wake", "ojo"), 5).keys() == {"name empath"}


def test_a_goblin_owns_up_when_it_is_nominated():
    town = Town({5: "imp", 6: "goblin"}).to_prompt(0, "floor").play(0, "nominate p6")
    town.until(lambda: town.events(6, "nominated")).until(lambda: town.prompt(6))
    assert [words.split()[:2] for words in plans(town, 6)] == [["declare", "goblin"]]


def test_a_knight_does_not_think_either_of_its_two_the_demon():
    script = ["knight", "soldier", "monk", "mayor", "virgin", "imp", "baron"]
    town = Town(
        dict(enumerate(script)), script=script, lots=["slayer"], presets={"knight_seats": [1, 2]}
    )
    shots = plans(town.buy(0).to_prompt(0, "floor"), 0)
    assert shots
    assert shots.keys() <= {f"shoot p{seat}" for seat in (3, 4, 5, 6)}
