"""Small puzzles of our own, for what the published ones that we can play do not use."""

import pytest

from puzzles import formulas
from puzzles.driver import replay
from puzzles.reading import Puzzle

PLAYERS = ["You", "Ada", "Ben", "Cy", "Di", "Ed", "Flo"]
CLAIMS = ["Artist", "Monk", "Soldier", "Mayor", "Virgin", "Chef", "Empath"]


def replays(claims, timeline=(), minion="Witch", roles=None):
    """Ed is the Minion and Flo the Imp. A seat that says nothing else claims as in `CLAIMS`."""
    named = {claim["name"] for claim in claims}
    plain = [{"type": c, "name": p} for p, c in zip(PLAYERS, CLAIMS, strict=True) if p not in named]
    dealt = {claim["name"]: claim["type"] for claim in [*claims, *plain]}
    dealt |= {"Ed": minion, "Flo": "Imp", **(roles or {})}
    events = [{"timing": when, "type": kind, "players": [who]} for when, kind, who in timeline]
    data = {
        "players": PLAYERS,
        "script": sorted({"Witch", *CLAIMS, *dealt.values(), *(each["type"] for each in claims)}),
        "setup": "none",
    }
    puzzle = Puzzle({**data, "claims": [*claims, *plain], "timeline": events})
    return replay(puzzle, {"roles": dealt}) is not None


@pytest.mark.parametrize(
    ("expression", "true"),
    [
        ("Flo.type == Demon", True),  # these four are really asked
        ("Flo.type != Demon", False),
        ("Ed.role == Witch", True),
        ("Ed.role == Monk", False),
        ("Demon in {Ada, Flo}.type", True),  # and these are beyond the Artist's questions
        ("Demon in {Ada, Ed}.type", False),
    ],
)
def test_a_sober_artist_is_told_the_truth_and_a_poisoned_one_anything(expression, true):
    info = [{"timing": "day_1", "expression": expression}]
    claims = [{"type": "Artist", "name": "You", "info": info}]
    assert replays(claims) == true
    assert replays(claims, minion="Poisoner")


@pytest.mark.parametrize(
    ("minion", "true"), [("Pit-Hag", True), ("Cerenovus", True), ("Witch", False)]
)
def test_a_second_character_takes_a_pit_hag_or_madness(minion, true):
    oracle = {"type": "Oracle", "name": "You", "timing": "night_2", "count": 0}
    claims = [{"type": "Artist", "name": "You"}, oracle]
    assert replays(claims, [("day_1", "execution", "Cy")], minion, {"You": "Artist"}) == true


@pytest.mark.parametrize(("chosen", "true"), [("Ben", True), ("Ed", False)])
def test_a_klutz_that_the_game_outlived_pointed_at_a_good_seat(chosen, true):
    claim = {"type": "Klutz", "name": "You", "timing": "day_1", "chosen": chosen}
    assert replays([claim], [("day_1", "execution", "You")]) == true


@pytest.mark.parametrize(("twin", "true"), [("Ed", True), ("Flo", False)])
def test_a_good_twin_names_the_evil_one(twin, true):
    claim = {"type": "Artist", "name": "You", "knownEvilTwin": twin}
    assert replays([claim], minion="Evil Twin") == true


@pytest.mark.parametrize(("count", "true"), [(1, True), (0, False)])
def test_a_mathematician_counts_a_false_answer_to_a_formula(count, true):
    info = [{"timing": "day_1", "expression": "Demon in {Ada, Ed}.type"}]
    claims = [
        {"type": "Artist", "name": "You", "info": info},
        {"type": "Mathematician", "name": "Ben", "timing": "night_2", "count": count},
    ]
    assert replays(claims, [("day_1", "execution", "Cy")], roles={"Flo": "No Dashii"}) == true


def test_a_curse_needs_a_witch():
    timeline = [("day_1", "witchCurse", "Ben"), ("day_1", "execution", "Cy")]
    assert replays([], timeline)
    assert not replays([], timeline, minion="Baron")


def test_a_soldier_dies_at_night_only_if_poisoned():
    timeline = [("night_2", "nightDeath", "Ben")]
    assert not replays([], timeline)
    assert replays([], timeline, minion="Poisoner")


@pytest.mark.parametrize(("nominators", "true"), [(["Ada", "Ed"], True), (["Ada", "Ben"], False)])
def test_the_town_criers_nominators_nominate(nominators, true):
    check = {"timing": "night_2", "nominators": nominators, "minionNominated": True}
    claims = [{"type": "Town Crier", "name": "You", "checks": [check]}]
    assert replays(claims, [("day_1", "execution", "Cy")]) == true


@pytest.mark.parametrize(("told", "true"), [("Flo", True), ("Ben", False)])
def test_a_puzzlemaster_whose_guess_must_be_right_is_told_the_demon(told, true):
    guess = {"timing": "day_1", "player": "Ada", "learnedDemon": told}
    claims = [
        {"type": "Puzzlemaster", "name": "You", "guesses": [guess]},
        {"type": "Chef", "name": "Ada", "count": 0},
    ]
    assert replays(claims) == true


@pytest.mark.parametrize("timing", ["day_1", "night_2"])
@pytest.mark.parametrize(("count", "true"), [(2, True), (1, False)])
def test_a_jugglers_guesses_are_made_in_public(count, true, timing):
    guesses = {"Ada": "Monk", "Ben": "Chef", "Flo": "Imp"}
    claim = {"type": "Juggler", "name": "You", "timing": timing, "guesses": guesses}
    assert replays([{**claim, "correctCount": count}], [("day_1", "execution", "Cy")]) == true


@pytest.mark.parametrize(("aligned", "true"), [(True, True), (False, False)])
def test_a_philosopher_reports_the_ability_that_it_took_up(aligned, true):
    seamstress = {"timing": "night_1", "among": ["Ed", "Flo"], "aligned": aligned}
    claim = {"type": "Philosopher", "name": "You", "role": "Seamstress", "seamstress": seamstress}
    assert replays([claim, {"type": "Seamstress", "name": "Ada"}]) == true


@pytest.mark.parametrize("expression", ["Ed.type == Demon", "Demon in {Ada, Ed}.type"])
def test_under_a_vortox_an_artist_is_told_just_what_is_false(expression):
    for said, true in [(expression, True), (expression.replace("Ed", "Flo"), False)]:
        info = [{"timing": "day_1", "expression": said}]
        claims = [{"type": "Artist", "name": "You", "info": info}]
        assert replays(claims, roles={"Flo": "Vortox"}) == true


@pytest.mark.parametrize(("name", "true"), [("You", False), ("Ada", True)])
def test_anyone_but_you_may_have_charmed_the_demon_and_lie_about_it(name, true):
    check = {"timing": "night_1", "player": "Flo", "demon": False}
    assert replays([{"type": "Snake Charmer", "name": name, "checks": [check]}]) == true


@pytest.mark.parametrize(
    ("formula", "true"),
    [
        ("some p : Ada.neighbors | p.alignment == Evil", True),
        ("all p : Ada.neighbors | p.alignment == Evil", False),
        ("#{p : players | p.type == Townsfolk} == 2", True),
        ("#((Ada + Ben + Di).type) = 3", False),
        ("one demons.~role && no `Fang Gu`.~role", True),
        ("some Imp.~role => #minions.~role = 2", False),
        ("chef(1)", True),
        ("townsfolk_chain_length(1)", False),
        ("role_distance(2, Imp, Monk)", True),
    ],
)
def test_formulas(formula, true):
    roles = {"Ada": "chef", "Ben": "monk", "Cy": "witch", "Di": "imp"}
    types = {"chef": "townsfolk", "monk": "townsfolk", "witch": "minion", "imp": "demon"}
    grimoire = formulas.Grimoire(roles, {"Cy", "Di"}, {**types, "fanggu": "demon"})
    assert formulas.holds(formula, grimoire) == true


@pytest.mark.parametrize("formula", ["Ada.age == 3", "lucky(Ada)", "Ada.role == Chief", "Ada Ada"])
def test_a_formula_that_cannot_be_read_is_never_taken_for_false(formula):
    with pytest.raises(NotImplementedError):
        formulas.holds(formula, formulas.Grimoire({"Ada": "chef"}, set(), {"chef": "townsfolk"}))
