"""What a character's file gets wrong is refused at once, and so is what a game has no room for."""

import json

import pytest
from pages import ROOT
from town import Town

from jinx_envs import Table, make_game
from jinx_envs.games.clocktower import cast, planning, topics
from jinx_envs.games.clocktower.mechanics import deaths, effects, uses
from jinx_envs.games.clocktower.model import catalogue, declare, dispatch, on, setup
from jinx_envs.games.clocktower.model.effects import MEMO
from jinx_envs.games.clocktower.model.terms import EXPERIMENTAL, SHOT, TOWNSFOLK
from jinx_envs.games.clocktower.rules import night_order
from jinx_envs.games.clocktower.storyteller import kinds

OFFICIAL = ROOT.parent / "shared" / "official"
FREE = len(cast.CHARACTERS)
needs_official = pytest.mark.skipif(not OFFICIAL.exists(), reason="needs the official data")


def official(name):
    return json.loads((OFFICIAL / f"{name}.json").read_text("utf-8"))


def character(number, name="Newcomer", **options):
    return declare.character(number, name, TOWNSFOLK, EXPERIMENTAL, "It sits.", **options)


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: character(144), "a number from 0 to 143"),
        (lambda: character(3), "which Chef has"),
        (lambda: character(FREE, "Chef"), "two characters have the id 'chef'"),
        (lambda: character(FREE, outsiders=[4]), "by at most 3"),
        (lambda: declare.topic(cast.CHEF, "seat", "{0}"), "which chef has"),
        (lambda: declare.topic(cast.CHEF, "seat", "{0}", number=255, name="b"), "0 to 254"),
        (
            lambda: declare.topic(cast.PO, "seat", "{0}", number=169, name="b"),
            "which leviathan has",
        ),
        (lambda: declare.topic(cast.PO, "seat " * 4, "", number=254, name="b"), "up to 3 parts"),
        (lambda: declare.topic(cast.PO, "colour", "", number=254, name="b"), "not 'colour'"),
        (lambda: declare.night(cast.CHEF), "needs a place"),
        (lambda: declare.night(cast.CHEF, topics.MONK, first=1), "a topic of the Chef"),
        (lambda: on.dusk(cast.MAYOR)(print), "two hooks on.dusk"),
        (lambda: kinds.kind("imp_heir", "number"), "declared twice"),
        (lambda: kinds.kind("new", "seat"), "needs words, or forms"),
    ],
)
def test_a_mistaken_declaration_is_refused(mistake, words):
    with pytest.raises(ValueError, match=words):
        mistake()


def test_a_hook_that_asks_for_what_its_occasion_lacks_is_refused():
    with pytest.raises(TypeError, match="takes 'victim'; it can be given s, step, use"):
        dispatch.switch("wakes", "s step use", {0: lambda s, victim: True})


def test_a_gap_in_the_numbers_and_a_question_without_an_answer_are_refused(monkeypatch):
    monkeypatch.delitem(catalogue.DAY_ACTS, topics.FISHERMAN)
    with pytest.raises(ValueError, match="'fisherman' needs a rule"):
        cast._check_declarations()
    monkeypatch.delitem(catalogue.CHARACTERS, cast.MONK)
    with pytest.raises(ValueError, match="the next free number is 7"):
        cast._check_declarations()


@pytest.mark.parametrize(
    ("module", "limit", "words"),
    [
        (setup, "MAX_SCRIPT", "at most 9 characters; this has 22"),
        (setup, "MAX_QUESTIONS", "13 things to ask or declare"),
        (planning, "MAX_WORDS", "has room for 288"),
    ],
)
def test_a_game_too_large_for_the_state_is_refused(monkeypatch, module, limit, words):
    monkeypatch.setattr(module, limit, 9)
    planning._from_setup.cache_clear()
    with pytest.raises(ValueError, match=words):
        make_game("clocktower").settings()


def test_the_largest_game_fits():
    ids = list(cast.NUMBERS)
    needed = {each for topic in topics.TOPICS.values() for each in topic.needs.split()}
    script = sorted(ids, key=lambda each: (each not in needed, -cast.NUMBERS[each]))[:60]
    table = Table("clocktower", players=15, script=script, lots=ids, compiled=False)
    table.reset(0)
    assert table.observe(table.seat)[1].any()


@pytest.mark.parametrize(
    ("fill", "words"),
    [
        (lambda s, n: effects.place(s, -1, MEMO + n, 1, 99), "table of effects is full"),
        (lambda s, n: deaths.doom(s, 0, SHOT, -1, 0), "queue of deaths is full"),
        (lambda s, n: uses.gain(s, 14 + n if n else 0, cast.CHEF), "pool of uses is full"),
    ],
)
def test_a_full_table_raises_and_overwrites_nothing(fill, words):
    s = Town({5: "imp"}).s
    with pytest.raises(RuntimeError, match=words):
        [fill(s, n) for n in range(60)]


def test_a_later_script_takes_presets_by_id_and_refuses_others_by_name():
    script = ["juggler", "philosopher", "chef", "saint", "pithag", "po"]
    table = Table("clocktower", players=6, script=script, compiled=False)
    table.reset(0, {"seating": script, "lot": "juggler"})
    dealt = [event["character"] for event in table.history(None) if event.kind == "became"]
    assert dealt == [cast.NUMBERS[each] for each in script]
    with pytest.raises(ValueError, match="'imp' is not legal for this deal"):
        table.reset(0, {"deal": "imp"})
    with pytest.raises(ValueError, match="'vortox' is not legal for this deal"):
        Table("clocktower", compiled=False).reset(0, {"deal": "vortox"})


@needs_official
def test_names_types_and_editions_are_the_official_ones():
    roles = {role["id"]: role for role in official("roles")}
    editions = {"tb": "trouble_brewing", "bmr": "bad_moon_rising", "snv": "sects_and_violets"}
    for each in cast.CHARACTERS:
        role = roles[each.id]
        assert (each.name, cast.TYPE_NAMES[each.type].lower()) == (role["name"], role["team"])
        assert each.edition == editions.get(role["edition"], "experimental"), each.id
        assert role["ability"].lower()[:25] not in each.summary.lower(), each.id


@needs_official
@pytest.mark.parametrize(("night", "sheet"), [("first", "firstNight"), ("other", "otherNight")])
def test_every_ability_that_the_sheet_wakes_has_a_step_at_its_official_place(night, sheet):
    order = official("nightsheet")[sheet]
    for each in cast.CHARACTERS:
        places = [p for s in catalogue.STEPS if s.source == each.number for p in getattr(s, night)]
        if places and each.id in order:
            assert order.index(each.id) in places, each.id
    steps = night_order.FIRST_NIGHT if night == "first" else night_order.OTHER_NIGHTS
    names = [cast.CHARACTERS[catalogue.STEPS[step].source].id for step in steps if step >= 0]
    assert names.index("poisoner") < names.index("empath") < names.index("chambermaid")


@needs_official
def test_every_official_jinx_between_two_characters_here_is_declared():
    declared = {frozenset((cast.CHARACTERS[j.character].id, j.other)) for j in catalogue.JINXES}
    pairs = {frozenset((a["id"], b["id"])) for a in official("jinxes") for b in a["jinx"]}
    assert declared <= pairs
    assert {pair for pair in pairs if pair <= cast.NUMBERS.keys()} <= declared
