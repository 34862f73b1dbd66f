import numpy as np
import pytest
from town import EVERYONE, Town

import jinx_agents
from jinx_agents.scripted.clocktower import make
from jinx_envs import Batch
from jinx_envs.games.clocktower import cast

SEATING = ["empath", "monk", "chef", "slayer", "mayor", "imp", "baron"]


def town_of(changes=(), **options):
    return Town(dict(enumerate(SEATING)) | dict(changes), **options)


def plans(town, seat):
    """The actions that the agent would take, with their chances."""
    game = town.table.game
    chances = make(game)(*town.table.observe(seat))
    names = game.named_actions(seat, town.table.names)
    return {names[action]: float(chances[action]) for action in np.flatnonzero(chances > 1e-3)}


def follow(town, seat):
    chances = plans(town.until(lambda: town.prompt(seat)), seat)
    words = max(chances, key=chances.get)
    town.play(seat, words)
    return words


def test_good_claims_and_then_shares_its_clue():
    town = town_of(talk_rounds=2).to_prompt(0, "talk")
    assert follow(town, 0) == "claim empath"
    assert plans(town.to_prompt(0, "talk"), 0) == {"share clue 1": 1.0}


def test_an_empath_between_two_evil_seats_votes_for_them_alone():
    seats = {1: "imp", 5: "monk"}
    for nominee, vote in [(1, "yes"), (6, "yes"), (3, "no")]:
        town = town_of(seats).nominate(2, nominee).to_prompt(0, "vote")
        assert plans(town, 0) == {vote: 1.0}


def test_it_nominates_whoever_claims_its_own_character():
    town = town_of().say(5, "claim mayor").to_prompt(4, "floor")
    assert plans(town, 4) == {"nominate p5": 1.0}


def test_it_believes_a_report_that_it_heard():
    town = town_of({2: "investigator"})
    town.say(2, "report investigator", "choose p5", "choose p6", "name baron")
    assert set(plans(town.to_prompt(4, "floor"), 4)) <= {"nominate p5", "nominate p6"}


def test_the_demon_whispers_a_bluff_that_its_minion_then_claims():
    town = town_of(talk_rounds=2).to_prompt(5, "talk")
    assert follow(town, 5) == "whisper p6"
    follow(town, 5)
    town.until(lambda: town.events(6, "whispered")).to_prompt(6, "talk")
    bluff = EVERYONE[town.events(6, "whispered")[0]["a"]]
    assert follow(town, 6).replace(" ", "") == f"claim{bluff}"


def test_a_false_empath_covers_for_the_demon_beside_it():
    town = town_of({0: "virgin"}, talk_rounds=3).say(6, "claim empath").to_prompt(6, "talk")
    assert follow(town, 6) == "report empath"
    assert plans(town.to_prompt(6, "number", "empath"), 6) == {"number 0": 1.0}
    follow(town, 6)
    assert "report empath" not in plans(town.to_prompt(6, "talk"), 6)


def test_evil_neither_votes_for_nor_kills_its_own():
    town = town_of().nominate(0, 5).to_prompt(6, "vote")
    assert plans(town, 6) == {"no": 1.0}
    assert set(plans(town.to_prompt(5, "wake", "imp"), 5)) == {f"choose p{n}" for n in range(5)}


def test_evil_blocks_a_promised_bid():
    town = town_of(lots=["empath"]).say(2, "promise bid 4").to_prompt(6, "bid")
    assert plans(town, 6)["bid 4"] > 0.9


def test_it_uses_the_lots_that_it_wins():
    town = town_of(lots=["slayer"]).say(5, "claim mayor").buy(4).to_prompt(4, "floor")
    assert plans(town, 4) == {"shoot p5": 1.0}
    town = town_of(lots=["artist"]).say(5, "claim mayor").buy(4).to_prompt(4, "floor")
    assert [follow(town, 4), follow(town, 4)] == ["ask artist is evil", "choose p5"]


@pytest.mark.parametrize(
    "options",
    [
        {"players": 5, "talk_rounds": 0},
        {"players": 6, "auction": False, "talk_rounds": 1},
        {"players": 8, "script": EVERYONE, "lots": EVERYONE, "auction_timing": "late"},
        {"players": 5, "script": ["chef", "monk", "artist", "witch", "imp"], "talk_rounds": 8},
        {"players": 15, "script": EVERYONE},
        {"players": 9, "script": "buyers_remorse"},
        {"players": 7, "script": list(cast.NUMBERS)[34:84], "lots": list(cast.NUMBERS)[:84]},
        {"players": 7, "script": list(cast.NUMBERS)[84:], "lots": list(cast.NUMBERS)},
        {"players": 11, "script": list(cast.NUMBERS)[84:], "talk_rounds": 0},
    ],
)
def test_it_gives_legal_chances_whatever_the_options_and_the_company(options):
    batch = Batch("clocktower", games=8, seed=0, **options)
    policy, step, ended = make(batch.game), batch.reset(), 0
    while ended < 8:
        chances = policy(step.observation, step.action_mask)
        assert np.allclose(chances.sum(axis=1), 1)
        assert not chances[step.action_mask == 0].any()
        # No row leaves anything behind for the next.
        assert (policy(step.observation[::-1], step.action_mask[::-1])[::-1] == chances).all()
        chosen = batch.sampler.weighted(chances, step.action_mask)
        step = batch.step(np.where(step.seat % 3 == 0, batch.random_actions(), chosen))
        ended += step.ended.sum()


def good_wins(good, evil, games=300):
    """Good's share of wins, and the decisions in a game."""
    batch = Batch("clocktower", games=games, seed=0)
    policies = [jinx_agents.load("clocktower", name) for name in (good, evil)]
    step, playing, won, decisions = batch.reset(), np.ones(games, bool), 0, 0
    split = batch.game.layout.split
    while playing.any():
        as_good, as_evil = (policy(step.observation, step.action_mask) for policy in policies)
        chances = np.where(split(step.observation)["evil"] > 0, as_evil, as_good)
        step = batch.step(batch.sampler.weighted(chances, step.action_mask))
        decisions += playing.sum()
        won += (playing & ((step.rewards > 0).sum(axis=1) > 3)).sum()  # good is the larger team
        playing &= ~step.ended
    return won / games, decisions / games


def test_it_beats_random_as_either_team_and_is_even_with_itself():
    usual, _ = good_wins("random", "random")
    assert good_wins("scripted", "random")[0] > usual + 0.2
    assert good_wins("random", "scripted")[0] < usual - 0.2
    share, decisions = good_wins("scripted", "scripted")
    assert 0.3 < share < 0.7
    assert decisions < 400


@pytest.mark.parametrize("value", [-1.0, 1000.0, np.nan])
def test_it_refuses_what_is_not_an_observation(value):
    town = town_of()
    observation, mask = town.table.observe(0)
    with pytest.raises(ValueError, match="numbers from 0 to 6"):
        make(town.table.game)(np.full_like(observation, value), mask)


def test_a_town_where_nobody_dies_will_execute_anyone():
    town = town_of({0: "soldier"}).say(5, "claim mayor")  # the Imp attacks the Soldier
    assert plans(town.nominate(1, 2).to_prompt(4, "vote"), 4) == {"no": 1.0}
    town.to_day(3).nominate(1, 2).to_prompt(4, "vote")
    assert not town.dead
    assert plans(town, 4) == {"yes": 1.0}


def remorse(changes=(), **options):
    seats = ["noble", "seamstress", "fisherman", "undertaker", "ravenkeeper", "imp", "xaan"]
    return Town(dict(enumerate(seats)) | dict(changes), script="buyers_remorse", **options)


def claimed(town, claims):
    """Everyone named makes a claim in the same round."""
    town.to_prompt(min(claims), "talk")
    for seat, character in claims.items():
        town.play(seat, f"claim {character}")
    return town


@pytest.mark.parametrize(
    ("report", "suspects"),
    [
        (["noble", "choose p4", "choose p5", "choose p6"], {5, 6}),
        (["seamstress", "choose p5", "choose p6", "no"], {5, 6}),
        (["fisherman", "choose p5", "word execute"], {5}),
        (["fisherman", "choose p6", "word doubt"], {6}),
        (["chambermaid", "choose p5", "choose p6", "number 2"], {5, 6}),
    ],
)
def test_it_follows_each_new_report(report, suspects):
    claims = {1: "pixie", 2: "librarian", 3: "undertaker", 5: "town crier", 6: "magician"}
    town = claimed(remorse(talk_rounds=2), claims | {0: "balloonist"})
    town.say(2, f"report {report[0]}", *report[1:]).to_prompt(4, "floor")
    assert set(plans(town, 4)) <= {f"nominate p{seat}" for seat in suspects}


def test_a_pixie_explains_itself_and_then_claims_what_it_was_shown():
    town = remorse({1: "pixie"}, talk_rounds=2, presets={"pixie_seat": [3]})
    assert follow(town.to_prompt(1, "talk"), 1) == "share clue 1"
    town.play(3, "claim undertaker")
    assert follow(town, 1) == "claim undertaker"
    assert not {"nominate p1", "nominate p3"} & set(plans(town.to_prompt(3, "floor"), 3))


def test_it_asks_as_the_fisherman_at_once_and_as_the_puzzlemaster_a_day_later():
    town = remorse({3: "puzzlemaster"}).to_prompt(2, "floor")
    assert plans(town, 2) == {"ask fisherman": 1.0}
    assert "ask puzzlemaster" not in plans(town, 3)
    town.choose(5, "imp", 0).to_prompt(3, "floor")
    assert plans(town, 3) == {"ask puzzlemaster": 1.0}


def test_it_obeys_the_harpy_by_word_or_else_by_deed():
    town = remorse({6: "harpy"}).choose(6, "harpy", 3, 4).to_prompt(3, "talk")
    assert plans(town, 3) == {"suspect p4": 1.0}
    town = remorse({6: "harpy"}, talk_rounds=0).choose(6, "harpy", 3, 4).to_prompt(3, "floor")
    assert plans(town, 3) == {"nominate p4": 1.0}


@pytest.mark.parametrize("pick", [1, 3])
def test_the_fearmonger_nominates_its_pick(pick):
    town = remorse({6: "fearmonger"}).choose(6, "fearmonger", pick).to_prompt(6, "floor")
    assert plans(town, 6) == {f"nominate p{pick}": 1.0}


def test_the_demon_whispers_to_no_possible_magician_and_hunts_it_once_it_claims():
    town = remorse({4: "magician"}, talk_rounds=2).to_prompt(5, "talk")
    assert all(words.startswith("claim") for words in plans(town, 5))
    targets = plans(town.say(4, "claim magician").to_prompt(5, "wake", "imp"), 5)
    assert "choose p4" in targets
    assert "choose p6" not in targets


def test_a_lleech_spares_its_host_and_good_does_not_execute_it_twice():
    town = remorse({5: "lleech"}).choose(5, "lleech host", 1).say(5, "claim undertaker")
    town.execute(5, by=0).to_prompt(5, "wake", "lleech")
    assert set(plans(town, 5)) == {f"choose p{seat}" for seat in (0, 2, 3, 4)}
    town.choose(5, "lleech", 0).nominate(2, 5).to_prompt(3, "vote")
    assert plans(town, 3) == {"no": 1.0}


def test_a_demon_takes_the_barbers_swap_only_when_suspected():
    town = remorse({3: "barber"}).execute(3, by=0).to_prompt(5, "wake", "barber")
    assert plans(town, 5) == {"pass": 1.0}
    town = remorse({3: "barber"}).say(0, "suspect p5").execute(3, by=0)
    town.to_prompt(5, "wake", "barber")
    assert [follow(town, 5), follow(town, 5)] == ["choose p6", "choose p5"]


def test_a_false_seamstress_ties_its_demon_to_a_good_seat():
    town = remorse(talk_rounds=2).say(6, "claim seamstress").to_prompt(6, "talk")
    assert follow(town, 6) == "report seamstress"
    town.play(6, "choose p5", "choose p0").to_prompt(6, "answer", "seamstress")
    assert plans(town, 6) == {"yes": 1.0}
