"""The Barber, Politician and Puzzlemaster. Seat 0 is the Imp, 1 a Minion and 2 the Outsider."""

import pytest
from town import Town

from jinx_envs.games.clocktower.cast import CHARACTERS, NUMBERS
from jinx_envs.games.clocktower.model.events import PROMPTS


def home_of(outsider, seats=None, **options):
    town = Town({0: "imp", 1: "baron", 2: outsider, **(seats or {})}, filler="slayer", **options)
    town.idle = town.s.players - 1
    return town


def swapped(a, b, seats=None, **options):
    """The Barber is executed, the Imp kills nobody, and the two seats trade."""
    town = home_of("barber", seats, **options).execute(2).choose(0, "imp", 2)
    return town.choose(0, "barber", a, b).to_day(2)


def offers(town, seat=0):
    asked = town.events(seat, "asked")
    barber, wake = NUMBERS["barber"], PROMPTS.index("wake")
    return sum((event["prompt"], event["topic"]) == (wake, barber) for event in asked)


def test_imp_that_trades_with_its_minion_gets_no_second_kill():
    town = swapped(0, 1)
    assert (town.character(0), town.character(1), town.dead) == ("baron", "imp", {2})
    assert town.choose(1, "imp", 3).to_day(3).dead == {2, 3}


def test_swap_keeps_alignments_and_brings_first_night_clues():
    town = swapped(1, 3, {3: "noble"})
    assert (town.character(3), town.seats(town.s.evil)) == ("baron", {0, 1})
    assert town.clues(1)[-1][0] == "noble"
    assert [len(town.events(seat, "token")) for seat in (1, 3, 4)] == [2, 2, 1]


def test_swap_may_be_passed_and_is_offered_once():
    town = home_of("barber").choose(0, "imp", 2).to_day(3)
    assert (offers(town), town.character(2)) == (1, "barber")


def test_poisoned_barber_gives_no_swap_but_a_poisoned_demon_gets_it():
    town = home_of("barber", {1: "poisoner"}).choose(1, "poisoner", 2).execute(2).to_day(2)
    assert offers(town) == 0
    town = home_of("barber", {1: "poisoner"}).execute(2).choose(1, "poisoner", 0)
    town.choose(0, "barber", 1, 3).to_day(2)
    assert (town.character(3), town.s.poisoned) == ("poisoner", 0)


def test_demon_token_on_a_corpse_wins_for_good():
    assert swapped(0, 2).winner == "good"


def test_a_good_demons_death_wins_for_good():
    assert swapped(0, 3).execute(3).winner == "good"


def test_only_a_living_new_barber_triggers_again():
    assert offers(swapped(2, 3).execute(3).to_day(3)) == 2
    town = home_of("barber").execute(2).choose(0, "imp", 3).choose(0, "barber", 2, 3)
    assert offers(town.to_day(3)) == 1


def test_swap_renews_a_spent_ability():
    town = home_of("barber").shoot(3, 4).execute(2).choose(0, "barber", 3, 4).to_day(2)
    assert town.shoot(3, 0).winner == "good"


def test_new_drunk_is_shown_a_townsfolk_not_in_play():
    town = swapped(3, 4, {3: "drunk"})
    shown = CHARACTERS[town.events(4, "token")[-1]["character"]]
    assert (shown.type, town.seats(town.s.drunk)) == (0, {4})
    assert shown.id != "slayer"


def test_heir_cannot_pick_the_dead_imp_and_acts_as_what_it_becomes():
    town = home_of("barber", {3: "empath"}).execute(2).choose(0, "imp", 0)
    legal = town.to_prompt(1, "wake", "barber").legal(1)
    assert legal == {"pass", *(f"choose p{seat}" for seat in range(1, 7))}
    assert town.choose(1, "barber", 1, 3).to_day(2).clues(1)[-1] == ("empath", 0)


def test_storyteller_picks_among_living_demons():
    town = home_of("barber", {3: "nodashii"}).preset(barber_demon=3).execute(2).to_day(2)
    assert (town.offered("barber_demon"), offers(town, 0), offers(town, 3)) == ([{0, 3}], 0, 1)


def test_swap_moves_no_dashii_poison():
    town = home_of("barber", {0: "nodashii"}).execute(2).choose(0, "barber", 0, 4).to_day(2)
    assert town.seats(town.s.poisoned) == {3, 5}


def test_swapped_lleech_takes_a_new_host_that_night():
    town = home_of("barber", {0: "lleech"}).choose(0, "lleech host", 3).execute(2)
    town.choose(0, "barber", 0, 1).choose(1, "lleech host", 4).to_day(2)
    assert (town.seats(town.s.poisoned), town.dead) == ({4}, {2})


def test_snake_charmers_poison_stays_with_the_seat():
    town = home_of("barber", {3: "snakecharmer"}).choose(3, "snake charmer", 0).execute(2)
    town.choose(3, "barber", 0, 4).to_day(2)
    assert (town.character(4), town.seats(town.s.poisoned)) == ("snakecharmer", {0})


def test_barber_lot_needs_its_holder_to_die():
    assert offers(home_of("saint", lots=["barber"]).buy(3).choose(0, "imp", 3).to_day(3)) == 1
    assert offers(home_of("saint", lots=["barber"]).buy(3).choose(0, "imp", 4).to_day(2)) == 0
    assert offers(home_of("saint", lots=["barber"]).execute(3).buy(3).to_day(3)) == 0


def test_barber_and_its_lot_each_give_a_swap():
    town = home_of("barber", lots=["barber"]).buy(3).execute(2).choose(0, "imp", 3)
    assert offers(town.to_day(2)) == 2


def last_day(outsider="politician", seats=None, **options):
    """Seats 0, 2 and 3 are alive on day 2."""
    town = home_of(outsider, seats, players=5, **options)
    return town.execute(1).choose(0, "imp", 4).to_day(2)


def winners(town):
    town.to_day(3)
    assert town.table.over
    return {seat for seat in range(town.s.players) if town.table.returns[seat] > 0}


@pytest.mark.parametrize(
    ("nominator", "votes", "won"),
    [
        (2, [0, 2], {0, 1, 2}),
        (2, [0, 2, 4], {0, 1}),  # its vote was not needed
        (0, [0, 2], {0, 1, 2}),  # the only good voter
        (0, [2, 4], {0, 1}),
        (2, [2, 4], {0, 1, 2}),
        (2, [0, 1], {0, 1}),
    ],
)
def test_politician_changes_sides_only_if_most_to_blame(nominator, votes, won):
    assert winners(last_day().nominate(nominator, 3, votes)) == won


def test_politician_wins_with_its_own_team():
    assert winners(last_day().nominate(2, 0, [2, 3])) == {2, 3, 4}


def test_politician_that_ties_the_vote_wins_dead_in_the_night():
    town = last_day().nominate(3, 0, [3, 4]).nominate(0, 3, [0, 2])
    assert winners(town.choose(0, "imp", 2)) == {0, 1, 2}


def test_politician_is_not_blamed_for_a_quiet_day_or_a_hopeless_tie():
    assert winners(last_day().choose(0, "imp", 3)) == {0, 1}
    town = last_day().nominate(3, 0, [3]).nominate(2, 3, [2])
    assert winners(town.choose(0, "imp", 3)) == {0, 1}


def test_poisoned_politician_stays_loyal():
    town = home_of("politician", {0: "lleech"}, players=5).choose(0, "lleech host", 2)
    town.execute(1).choose(0, "lleech", 4).nominate(2, 3, [0, 2])
    assert winners(town) == {0, 1}


def test_politician_that_hangs_the_saint_wins():
    town = home_of("politician", {3: "saint"}).nominate(2, 3, [0, 1, 2, 4])
    assert winners(town) == {0, 1, 2}


def test_evil_politician_can_turn_good():
    town = swapped(1, 3, {3: "politician"}).nominate(4, 0, [1, 4, 5])
    assert winners(town) == {1, 2, 3, 4, 5, 6}


def test_politician_lot():
    town = last_day("recluse", lots=["politician"]).buy(2).nominate(2, 3, [0, 2])
    assert winners(town) == {0, 1, 2}


def puzzle(seats=None, **options):
    return home_of("puzzlemaster", seats, presets={"puzzlemaster_drunk": 3}, **options)


def guess(town, seat, named, prompt="talk"):
    return town.to_prompt(seat, prompt).play(seat, "ask puzzlemaster", f"choose p{named}")


def test_puzzlemasters_drunk_is_any_other_seat_and_usually_a_townsfolk():
    towns = [home_of("puzzlemaster", seed=seed) for seed in range(20)]
    assert towns[0].offered("puzzlemaster_drunk") == [{0, 1, 3, 4, 5, 6}]
    assert set().union(*(town.seats(town.s.drunk) for town in towns)) == {3, 4, 5, 6}


def test_right_guess_names_the_demon_once():
    town = guess(puzzle(), 2, 3)
    assert (town.clues(2), town.offered("puzzlemaster_answer")) == ([("puzzlemaster", 3, 0)], [{0}])
    assert "ask puzzlemaster" not in town.to_day(2).legal(2)


def test_a_poisoned_seat_is_a_wrong_guess():
    town = guess(puzzle({1: "poisoner"}).choose(1, "poisoner", 4), 2, 4)
    assert town.offered("puzzlemaster_answer") == [{1, 2, 3, 4, 5, 6}]


def test_wrong_guess_usually_names_another_living_seat():
    towns = (puzzle(players=5, seed=seed).choose(0, "imp", 4) for seed in range(10))
    assert {guess(town, 2, 1).clues(2)[-1][-1] for town in towns} == {1, 3}


def test_dead_puzzlemaster_keeps_its_drunk_and_cannot_guess():
    town = puzzle().execute(2).to_day(2)
    assert "ask puzzlemaster" not in town.legal(2)
    assert (town.shoot(3, 0).dead, town.character(3)) == ({2}, "slayer")


def test_poisoned_puzzlemaster_alive_or_dead_sobers_its_drunk():
    town = guess(puzzle({1: "poisoner"}).choose(1, "poisoner", 2), 2, 3)
    assert (town.s.drunk, town.offered("puzzlemaster_answer")) == (0, [set(range(7))])
    assert town.seats(town.execute(2).s.drunk) == {3}
    assert town.choose(1, "poisoner", 2).to_day(2).shoot(3, 0).winner == "good"


def test_moved_puzzlemaster_gets_a_new_drunk_and_a_new_guess():
    town = guess(puzzle({4: "barber"}), 2, 3).execute(4).preset(puzzlemaster_drunk=6)
    town.choose(0, "barber", 2, 5).to_day(2)
    assert town.seats(town.s.drunk) == {6}
    assert guess(town, 5, 6).clues(5) == [("puzzlemaster", 6, 0)]


def test_puzzlemaster_lot_has_its_own_drunk_from_the_win_to_dawn():
    town = puzzle(lots=["puzzlemaster"]).preset(puzzlemaster_drunk=5).buy(4)
    assert town.seats(town.s.drunk) == {3, 5}
    assert guess(town, 4, 3, "floor").offered("puzzlemaster_answer") == [{1, 2, 3, 4, 5, 6}]
    assert town.seats(town.to_day(2).s.drunk) == {3}
