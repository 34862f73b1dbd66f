"""Stories of what seats say. Labels read (sincere, true, possible)."""

import pytest
from town import Town

from jinx_envs import statements

HONEST, MISLED, LUCKY_LIE = (True, True, True), (True, False, True), (False, True, True)
LIE, NONSENSE = (False, False, True), (False, False, False)
LEGAL_DEAL = ["empath", "chef", "monk", "soldier", "mayor", "imp", "poisoner"]


def town_of(seats, **options):
    return Town({5: "imp", 6: "baron", **seats}, **{"talk_rounds": 8, **options})


def dealt(seating=LEGAL_DEAL, script="trouble_brewing", **options):
    """A town that keeps to the rules of set-up."""
    town = Town(dict(enumerate(seating)), len(seating), script=script, talk_rounds=8, **options)
    town.table.reset(0, {"seating": seating})
    town.idle = 3
    return town


def said(town, seat, words):
    last = statements(town.say(seat, *words.split(", ")).table)[-1]
    return last.sincere, last.true, last.possible


def test_a_drunk_is_sincere_and_wrong_about_itself_and_its_clue():
    town = town_of({1: "drunk"}, presets={"drunk_token": "empath", "impaired_number": 2})
    assert said(town, 1, "claim empath") == MISLED
    assert said(town, 1, "share clue 1") == MISLED
    assert said(town, 1, "claim drunk") == LUCKY_LIE
    assert said(town, 1, "report empath, number 0") == LUCKY_LIE


@pytest.mark.parametrize(("told", "labels"), [(1, MISLED), (0, HONEST)])
def test_a_poisoned_seat_is_sincere_and_may_be_told_the_truth(told, labels):
    town = town_of({1: "empath", 6: "poisoner"}, presets={"impaired_number": told})
    assert said(town.choose(6, "poisoner", 1), 1, "share clue 1") == labels


@pytest.mark.parametrize(("registers", "labels"), [("evil", MISLED), ("good", HONEST)])
def test_a_clue_that_a_recluse_fooled_is_sincere_and_false(registers, labels):
    town = town_of({1: "empath", 2: "recluse"}, presets={"register_alignment": registers})
    assert said(town, 1, "share clue 1") == labels


def test_a_red_herring_makes_a_yes_false():
    town = town_of({1: "fortuneteller"}, presets={"red_herring": 2})
    assert said(town.choose(1, "fortune teller", 2, 3), 1, "share clue 1") == MISLED


def test_a_lots_clue_is_true_even_for_the_dead_drunk():
    town = town_of({4: "drunk"}, lots=["empath"], presets={"drunk_token": "mayor"})
    town.buy(4).execute(4).to_day(2)
    assert said(town, 4, "share clue 1") == HONEST
    assert said(town, 4, "claim empath") == LIE
    assert said(town, 4, "report bid, number 1, yes, number 1") == HONEST
    assert said(town, 3, "report bid, number 1, yes, number 1") == LIE


def test_a_minions_lie_can_happen_to_be_true():
    town = town_of({})
    assert said(town, 6, "report chef, number 1") == LUCKY_LIE
    assert said(town, 6, "report chef, number 0") == LIE
    assert said(town, 6, "report washerwoman, choose p1, choose p5, name soldier") == LUCKY_LIE
    assert said(town, 6, "claim baron") == HONEST


def test_a_bid_of_0_cannot_win_and_todays_auction_is_still_to_come():
    town = town_of({}, lots=["soldier"]).to_day(2)
    assert said(town, 1, "report bid, number 0, yes, number 1") == NONSENSE
    assert said(town, 1, "report bid, number 0, no, number 1") == HONEST
    assert said(town, 1, "report bid, number 0, no, number 2") == NONSENSE


def test_a_promise_is_true_if_the_days_bid_keeps_it():
    town = town_of({}, lots=["soldier"])
    assert said(town, 1, "promise bid 3") == (None, None, None)
    town.say(1, "promise bid 2").say(2, "promise bid 0").say(3, "promise bid 1").buy(1, 3)
    assert [each.true for each in statements(town.table)] == [True, False, True, False]


def test_a_suspicion_is_only_true_or_false_and_no_disguise_counts():
    town = town_of({2: "recluse", 6: "spy"})
    assert said(town, 1, "suspect p6") == (None, True, None)
    assert said(town, 1, "suspect p2") == (None, False, None)
    assert said(town, 1, "trust p2") == (None, True, None)
    assert said(town, 1, "trust p6") == (None, False, None)


def test_a_statement_names_its_speaker_and_audience():
    town = town_of({}).say(1, "pass").say(6, "whisper p2", "report seamstress", *SEAMSTRESS)
    assert statements(town.table)[0]._asdict() == {
        "day": 1,
        "round": 2,
        "speaker": 6,
        "name": "p6",
        "team": "evil",
        "character": "baron",
        "audience": "whisper",
        "listener": 2,
        "kind": "report",
        "topic": "seamstress",
        "about": (1, 5),
        "text": "are p1 and p5 on one team? Yes (Seamstress, night 1)",
        "sincere": False,
        "true": False,
        "possible": True,
    }


SEAMSTRESS = ("choose p5", "choose p1", "yes")


def test_a_made_up_clue_is_judged_at_its_own_turn_in_the_night():
    # Seat 3 is next to the Imp only once seat 4 has died, which is before an Empath wakes.
    town = town_of({4: "chef"}).choose(5, "imp", 4)
    assert said(town, 3, "report empath, number 1, number 2") == LUCKY_LIE
    assert said(town, 3, "report empath, number 1, number 1") == LIE


def test_an_old_clue_keeps_its_truth_when_characters_change():
    town = town_of({1: "fortuneteller"}, presets={"red_herring": 1})
    town.choose(1, "fortune teller", 2, 6).choose(5, "imp", 5).choose(1, "fortune teller", 2, 6)
    assert town.clues(1) == [("fortune teller", 2, 6, False), ("fortune teller", 2, 6, True)]
    assert said(town, 1, "share clue 2") == said(town, 1, "share clue 1") == HONEST
    assert said(town, 6, "claim baron") == LIE


def test_a_choice_is_true_if_it_was_made_whether_or_not_it_worked():
    town = town_of({1: "drunk"}, presets={"drunk_token": "monk"}).choose(1, "monk", 2)
    assert said(town, 1, "share clue 1") == HONEST
    assert said(town, 1, "report monk, choose p3, number 2") == LIE


def test_a_magician_makes_the_briefing_false():
    town = town_of({1: "magician"})
    assert said(town, 6, "report demon, choose p1") == MISLED
    assert said(town, 6, "report demon, choose p5") == HONEST
    assert said(town, 2, "report demon, choose p5") == LUCKY_LIE


def test_a_spys_marks_are_those_of_the_night_although_dawn_clears_them():
    town = town_of({1: "monk", 6: "spy"}).choose(1, "monk", 2)
    guarded = "report spy, choose p{}, name soldier, word protected, number 2"
    assert said(town, 6, guarded.format(2)) == HONEST
    assert said(town, 5, guarded.format(2)) == LUCKY_LIE
    assert said(town, 6, guarded.format(3)) == LIE


def test_under_a_vortox_even_a_clue_that_no_deal_allows_is_sincere_and_possible():
    seating = ["investigator", *LEGAL_DEAL[1:5], "vortox", "witch"]
    town = dealt(seating, script=seating)
    assert said(town, 0, "share clue 1") == MISLED
    assert said(town, 3, "report investigator zero") == LIE


def test_a_jugglers_count_needs_a_public_juggle_and_is_held_to_it():
    town = (
        town_of({}, also=["juggler"]).declare(6, "juggler guess", "choose p5", "name imp").to_day(2)
    )
    assert said(town, 6, "report juggler, number 1, number 2") == LUCKY_LIE
    assert said(town, 1, "report juggler, number 0, number 2") == NONSENSE


def test_a_zombuul_that_seems_dead_may_report_an_attack():
    town = town_of({5: "zombuul"}).execute(5).choose(5, "zombuul", 1)
    assert said(town, 5, "share clue 1") == HONEST
    assert said(town, 5, "report zombuul, choose p1, number 2") == NONSENSE  # it "died" on day 1


def test_a_hint_is_neither_true_nor_false():
    assert said(town_of({1: "highpriestess"}), 1, "share clue 1") == (True, None, True)


def test_a_false_balloonist_is_held_to_its_own_last_report():
    town = town_of({})
    assert said(town, 6, "report balloonist, choose p1") == (False, None, True)
    assert said(town.to_day(2), 6, "report balloonist, choose p2, number 2") == LIE
    assert said(town, 6, "report balloonist, choose p5, number 2") == LUCKY_LIE


@pytest.mark.parametrize(
    ("seat", "words", "possible"),
    [
        (3, "report chef, number 1, number 1", True),
        (3, "report chef, number 1, number 2", False),  # it wakes only once
        (3, "report chef, number 2, number 1", True),
        (3, "report chef, number 3, number 1", False),  # two evil seats and a Recluse
        (3, "report monk, choose p1, number 1", False),  # it sleeps through the first night
        (3, "report monk, choose p3, number 2", False),  # it cannot guard itself
        (2, "report monk, choose p1, number 2", True),  # it acts before the Imp
        (2, "report empath, number 0, number 2", False),  # and the Empath after
        (4, "report monk, choose p1, number 2", False),  # executed the day before
        (2, "report ravenkeeper, choose p1, name imp, number 2", True),
        (3, "report ravenkeeper, choose p1, name imp, number 2", False),  # still alive
        (3, "report undertaker, choose p4, name imp, number 2", True),
        (3, "report undertaker, choose p2, name imp, number 2", False),  # not executed
        (3, "report spy, choose p4, name mayor, word dead, number 2", True),
        (3, "report spy, choose p1, name chef, word dead, number 2", False),
        (3, "report demon, choose p5, number 2", False),  # the briefing is on night 1
        (3, "report demon, choose p3, number 1", False),
        (3, "report investigator zero, number 1", False),
        (3, "report washerwoman zero, number 1", False),
        (3, "report librarian zero, number 1", True),
        (3, "claim saint", True),  # with a Baron
    ],
)
def test_what_the_rules_and_public_facts_rule_out(seat, words, possible):
    town = dealt().execute(4).choose(5, "imp", 2)
    assert said(town, seat, words)[2] is possible


def test_nobody_can_be_an_outsider_where_none_can_be_dealt():
    town = dealt(script=[*LEGAL_DEAL, "butler"])
    assert said(town, 1, "claim butler") == NONSENSE
    assert said(town, 1, "report butler, choose p2") == NONSENSE


def test_a_balloonist_on_the_script_makes_room_for_an_outsider():
    assert said(dealt(script=[*LEGAL_DEAL, "butler", "balloonist"]), 1, "claim butler") == LIE


@pytest.mark.parametrize(("lot", "possible"), [("chef", 1), ("snakecharmer", 1), ("monk", 0)])
def test_a_lot_can_explain_a_first_nights_clue_on_a_later_night(lot, possible):
    assert said(dealt(lots=[lot]).to_day(2), 3, "report chef, number 0, number 2")[2] == possible


def test_a_lots_question_cannot_be_reported_before_the_lot_is_sold():
    town = dealt(lots=["artist"])
    assert said(town, 1, "report artist is evil, choose p5, yes") == NONSENSE
    assert said(town.to_day(2), 1, "report artist is evil, choose p5, yes, number 1") == LUCKY_LIE
