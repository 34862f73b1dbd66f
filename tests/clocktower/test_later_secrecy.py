"""Pairs of games that differ in a secret of one of the last characters to be added.

A watcher's whole record is compared: each event that it was told, with the beat that it came in,
and its observation and mask at each of its own decisions.
"""

import pytest
from town import Town

from jinx_envs.engine import rule
from jinx_envs.engine.runtime import kernels
from jinx_envs.games.clocktower.mechanics import messages
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.rules import voting
from jinx_envs.testing import check_secrecy

BLUFFS = {"bluffs": ["monk", "mayor", "virgin"]}


class Watched(Town):
    def __init__(self, *arguments, **options):
        self.frames = {}
        super().__init__(*arguments, **options)

    def play(self, seat, *actions):
        for words in actions:
            self.until(lambda: self.prompt(seat))
            seen = [each.tobytes() for each in self.table.observe(seat)]
            self.frames.setdefault(seat, []).append((self.s.beats, seen, self.table.text(seat)))
            super().play(seat, words)
        return self


def noticing(one, other):
    """The seats that can tell two games apart."""
    records = [
        [(town.frames.get(seat), town.table.history(seat)) for seat in range(7)]
        for town in (one, other)
    ]
    return {seat for seat in range(7) if records[0][seat] != records[1][seat]}


def tie_a_bid(town, seat):
    return town.to_prompt(2, "bid").play(2, "bid 2").play(seat, "bid 2")


@pytest.mark.parametrize(
    "token", ["empath", "steward", "amnesiac", "cannibal", "zealot", "hatter", "alchemist"]
)
def test_a_marionette_sees_what_its_token_would_and_no_other_minion_sees_it(token):
    def game(character, presets):
        presets |= {
            "steward_seat": 1,
            "alchemist_ability": "poisoner",
            "amnesiac_counts": "outsiders",
            **BLUFFS,
        }
        seats = {1: "chef", 3: "baron", 5: "imp", 6: character}
        town = Watched(seats, also=["marionette", token], presets=presets, lots=["soldier"])
        return tie_a_bid(town, 6).execute(1, by=6).to_day(3)

    counts = {"empath": [1] * 3, "amnesiac": [0] * 3, "cannibal": [0]}
    false = {"false_token": token, "impaired_number": counts.get(token, [])}
    seen = noticing(
        game(token, {"impaired_number": [1]} if token == "alchemist" else {}),
        game("marionette", false),
    )
    assert seen - {1} == {5}  # the Chef in seat 1 counts one more pair


GOOD = "chef empath soldier mayor virgin slayer steward knight noble saint recluse lunatic"


def briefings(script, players, deal, character):
    """The forms of first night that a character has: each clue's topic, and if it is next door."""
    forms = set()
    for seed in range(12):
        town = Town.dealt(f"{GOOD} {script}", players, seed, deal=deal).to_day(1)
        if ("lunatic" in town.cast) == (character == "lunatic"):
            seat = town.cast.index(character)
            beside = {(seat + 1) % players, (seat - 1) % players}
            matters = "lordoftyphon" in script
            clues = [(topic, parts[:1]) for topic, *parts in town.clues(seat)]
            forms.add(
                tuple(
                    (topic, (matters or topic == "marionette") and bool(beside & set(about)))
                    for topic, about in clues
                )
            )
    return forms


@pytest.mark.parametrize(
    ("script", "players", "with_lunatic", "without"),
    [
        ("imp marionette baron", 6, "marionette", "imp marionette"),
        ("imp marionette baron", 8, "marionette", "imp marionette"),
        ("imp marionette witch", 11, "marionette", "imp marionette"),
        ("imp marionette witch magician", 8, "marionette magician", "imp marionette magician"),
        ("imp marionette poppygrower", 8, "marionette poppygrower", "imp marionette poppygrower"),
        ("imp lilmonsta goblin witch", 8, "lilmonsta", "imp"),
        ("imp atheist goblin", 8, "atheist", "imp"),
        ("lordoftyphon goblin witch", 8, "lordoftyphon", "lordoftyphon"),
        ("lordoftyphon marionette witch", 8, "lordoftyphon", "lordoftyphon"),
    ],
)
def test_a_lunatic_is_briefed_as_its_token_would_be(script, players, with_lunatic, without):
    real = briefings(script, players, ["saint", *without.split()], script.split()[0])
    false = briefings(script, players, ["lunatic", *with_lunatic.split()], "lunatic")
    assert false == real != set()


def test_a_lunatic_kazali_is_told_of_the_marionette_that_it_named():
    def first_night(character):
        seats = {0: character} if character == "kazali" else {0: character, 3: "kazali"}
        town = Town(
            seats, also=["marionette"], presets={**BLUFFS, "lunatic_bluffs": BLUFFS["bluffs"]}
        )
        return town.pick(0, "kazali minion", "choose p1", "name marionette").to_day(1).clues(0)

    assert first_night("lunatic") == first_night("kazali")
    assert ("marionette", 1) in first_night("lunatic")


@pytest.mark.parametrize(("poisoned", "told"), [(4, [(1,)]), (3, [])])
def test_only_a_sober_poppy_growers_death_shows_the_demon_its_marionette(poisoned, told):
    town = Town({0: "imp", 1: "marionette", 2: "poisoner", 3: "poppygrower"})
    town.choose(2, "poisoner", 3).to_day(1).choose(2, "poisoner", poisoned)
    assert town.told(0, "marionette") == []
    assert town.choose(0, "imp", 3).to_day(4).told(0, "marionette") == told


def test_a_hermit_sees_what_a_drunk_would():
    script = [
        "empath",
        "chef",
        "monk",
        "mayor",
        "virgin",
        "soldier",
        "slayer",
        "hermit",
        "drunk",
        "saint",
        "recluse",
        "baron",
        "imp",
    ]
    presets = {
        "drunk_token": "empath",
        "false_token": "empath",
        "impaired_number": [2, 1],
        **BLUFFS,
    }
    pair = (
        Watched({0: each, 5: "imp", 6: "baron"}, script=script, presets=presets)
        for each in ("drunk", "hermit")
    )
    assert noticing(*(town.to_day(2) for town in pair)) == set()


def test_an_ogre_cannot_tell_which_team_it_joined():
    def game(one, other):
        town = Watched({0: "ogre", 3: one, 4: other, 5: "imp"}, presets=BLUFFS, lots=["soldier"])
        return tie_a_bid(town.choose(0, "ogre", 3), 0).to_day(2)

    one, other = game("baron", "soldier"), game("soldier", "baron")
    assert (0 in one.evil, 0 in other.evil, noticing(one, other)) == (True, False, {3, 4, 5})


def test_an_amnesiac_cannot_tell_two_abilities_that_give_one_number():
    pair = (
        Watched(
            {0: "amnesiac", 5: "imp"}, presets={"amnesiac_counts": thing, "amnesiac_place": place}
        )
        for thing, place in (("evil", "dead"), ("outsiders", "picks"))
    )
    assert noticing(*(town.to_day(2) for town in pair)) == set()


def test_a_cannibal_cannot_tell_a_minion_from_its_bluff():
    def game(one, other, **presets):
        town = Watched({0: "cannibal", 3: one, 4: other, 5: "imp"}, presets=BLUFFS | presets)
        return town.say(3, "claim undertaker").execute(3).to_day(2)

    true = game("undertaker", "baron")
    assert noticing(true, game("baron", "undertaker", impaired_character="undertaker")) == {3, 4, 5}


@pytest.mark.parametrize("drunk", [0, 1])
def test_no_village_idiot_sees_which_is_drunk(drunk):
    seats, presets = {0: "villageidiot", 1: "villageidiot", 5: "imp"}, {"impaired_yes_no": "no"}
    one, other = (Watched(seats, presets=presets | {"idiot_drunk": n}) for n in (drunk, 1 - drunk))
    assert noticing(one.to_day(1), other.to_day(1)) == set()


def test_no_good_seat_sees_whom_a_lycanthrope_taints_or_an_atheist_frames():
    pair = (Watched({0: "lycanthrope", 5: "imp"}, presets={"lycanthrope_taint": n}) for n in (2, 3))
    assert noticing(*(town.to_day(1) for town in pair)) == set()
    pair = (Watched({0: "atheist"}, presets={"atheist_framed": n}) for n in ([1, 2], [3, 4]))
    assert noticing(*(town.to_day(2) for town in pair)) == set()


@pytest.mark.parametrize("headless", ["summoner", "lilmonsta", "kazali", "legion"])
def test_the_clock_does_not_show_which_set_up_was_dealt(headless):
    also, presets = ["summoner", "lilmonsta", "kazali", "legion"], {"new_character": "xaan"}
    one, other = (
        Watched({5: each, 6: "baron"}, also=also, presets=presets) for each in ("imp", headless)
    )
    assert noticing(one.to_day(2), other.to_day(2)) <= {5, 6}


def hidden_votes(first, second):
    """Seat 1 is dead, and two nominations get the votes given."""
    town = Watched({5: "imp", 6: "organgrinder"}).execute(1)
    return town.nominate(0, 2, votes=first).nominate(2, 3, votes=second).to_day(3)


def test_a_secret_vote_is_seen_only_by_its_voter_even_if_that_is_dead():
    assert noticing(hidden_votes({0}, {4}), hidden_votes({1}, {4})) == {0, 1}


def test_nobody_sees_who_is_on_the_block_after_secret_votes():
    tied, idle = hidden_votes({4, 5, 6}, {4, 5, 6}), hidden_votes((), ())
    assert noticing(tied, idle) == {4, 5, 6}


def test_the_pairs_catch_a_secret_vote_that_is_announced(monkeypatch):
    def blurts(s, seat, yes):
        messages.announce(s, events.VOTED, seat, s.nominee, yes, 0)

    monkeypatch.setattr(kernels, "_LOADED", {})
    monkeypatch.setattr(voting, "confirm_vote", rule(blurts))
    assert len(noticing(hidden_votes({0}, {4}), hidden_votes({1}, {4}))) == 7


@pytest.mark.parametrize(
    "script",
    [
        "cannibal amnesiac villageidiot steward ogre zealot marionette organgrinder imp",
        "alchemist poppygrower banshee lycanthrope golem damsel boffin wraith alhadikhia legion",
    ],
)
def test_twins_find_no_leak(script):
    options = {"script": script.split(), "players": 6, "talk_rounds": 0, "max_days": 2}
    check_secrecy("clocktower", games=1, twins=4, pictures=0, compiled=False, **options)
