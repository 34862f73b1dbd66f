"""The Sentinel and a script's own night order, which the option `script_rules` plays."""

import json
import warnings

import numpy as np
import pytest
from town import COMPILED, Town

from jinx_app.cli import main
from jinx_app.web.options import make_plain, read_file
from jinx_envs import Record, Table, make_game
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.audit.soak import GENERATED, Soak, SoakError
from jinx_envs.games.clocktower.mechanics import casting
from jinx_envs.games.clocktower.model import catalogue
from jinx_envs.games.clocktower.rules.night_order import steps_under
from jinx_envs.games.clocktower.script_files import ScriptNotice
from jinx_envs.games.clocktower.worlds.deals import Deals

GOOD = ["chef", "empath", "monk", "soldier", "mayor", "ravenkeeper", "slayer"]
IDS = [*GOOD, "saint", "recluse", "butler", "poisoner", "imp"]
META = {"id": "_meta", "otherNight": ["dusk", "poisoner", "Imp", "monk", "thief", "dawn"]}
RULES = {"sentinel": True, "otherNight": ["poisoner", "imp", "monk"]}
SENTINEL = {"sentinel": True}


@pytest.fixture
def path(tmp_path):
    (tmp_path / "mine.json").write_text(json.dumps([META, *IDS, "sentinel"]))
    return tmp_path / "mine.json"


def dealt(seed=0, players=8, script=IDS, script_rules=SENTINEL, **presets):
    town, options = Town.__new__(Town), {"script": script, "script_rules": script_rules}
    town.table = Table("clocktower", players=players, compiled=COMPILED, paced=True, **options)
    town.table.reset(seed, presets)
    return town


def waking(rules, night, among):
    game = make_game("clocktower", script_rules=rules)
    steps = (catalogue.STEPS[each] for each in steps_under(game.setup.rules, night) if each >= 0)
    ids = (cast.CHARACTERS[step.source].id for step in steps)
    return [each for each in ids if each in among]


def test_without_the_option_a_file_is_its_characters_and_the_notice_names_the_option(path):
    with pytest.warns(ScriptNotice, match="unless script_rules is on: sentinel, otherNight$"):
        game = make_game("clocktower", script=path)
    assert game.options == make_game("clocktower", script=IDS, auction=False).options
    assert "script_rules" not in game.options.as_dict()


def test_with_it_the_rules_are_stored_and_told(path):
    with warnings.catch_warnings(action="error"):
        table = Table("clocktower", script=path, script_rules=True, compiled=False)
    table.reset(0)
    stored = Record.from_dict(json.loads(json.dumps(Record.of(table).as_dict()))).options
    assert stored["script_rules"] == RULES
    assert make_game("clocktower", **stored).options == table.game.options
    assert "has the Sentinel" in table.game.how_to_play()
    assert "an order of its own: Poisoner, Imp, Monk." in table.game.how_to_play()


def test_rules_that_change_nothing_are_no_rules():
    official = {"firstNight": ["minioninfo", "poisoner", "chef"], "sentinel": False}
    for given in True, official, {}:
        assert (
            make_game("clocktower", script_rules=given).options == make_game("clocktower").options
        )


def test_the_command_takes_the_option(path, capsys):
    assert (
        main(["list", "clocktower", "--set", f"script={path}", "--set", "script_rules=true"]) == 0
    )
    assert capsys.readouterr().err == ""


def test_an_upload_offers_the_rules_to_the_switch(path):
    answer = read_file("clocktower", "script", path.read_bytes())
    assert answer["notes"] == ["not applied unless script_rules is on: sentinel, otherNight"]
    assert make_plain("clocktower", answer["options"] | answer["offers"]).options.as_dict() == (
        answer["options"] | {"script_rules": RULES}
    )


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("yes", "script_rules must be true, false, or a mapping"),
        ({"angel": True}, "no key 'angel'; it has sentinel, firstNight, otherNight"),
        ({"sentinel": 1}, "sentinel must be true or false, not 1"),
        ({"firstNight": "imp"}, "firstNight must be a list of at most 256 ids"),
        ({"otherNight": ["imp", 3]}, "otherNight must be a list"),
        ({"otherNight": ["imp"] * 257}, "at most 256 ids"),
    ],
)
def test_bad_rules_are_refused(given, cause):
    with pytest.raises(ValueError, match=cause):
        make_game("clocktower", script_rules=given)


def test_a_damaged_order_is_refused_only_if_it_is_to_be_played(path):
    path.write_text(json.dumps([{"id": "_meta", "firstNight": 3}, *IDS]))
    with pytest.warns(ScriptNotice, match="firstNight"):
        make_game("clocktower", script=path)
    with pytest.raises(ValueError, match=r"mine\.json: firstNight must be a list"):
        make_game("clocktower", script=path, script_rules=True)


@pytest.mark.parametrize(("players", "counts"), [(7, {0, 1}), (8, {0, 1, 2}), (9, {1, 2, 3})])
def test_the_sentinel_leaves_the_outsiders_to_the_storyteller(players, counts):
    assert dealt(players=players).offered("outsider_count") == [counts]
    for count in counts:
        town = dealt(players=players, outsider_count=count)
        assert len(town.of_type(cast.OUTSIDER)) == count
        assert town.s.likelihood[0] == pytest.approx(1 / len(counts))
    with pytest.raises(ValueError, match="outsider_count"):
        dealt(players=players, outsider_count=max(counts) + 1)


def test_it_adds_to_what_the_characters_call_for():
    assert dealt(0, 7, [*IDS, "baron"], deal=["baron"]).offered("outsider_count") == [{1, 2, 3}]
    seatless = [*IDS[:-1], "spy", "lilmonsta"]
    assert dealt(script=seatless).offered("setup_outsiders") == [{0, 1, 2}]


def test_the_audit_allows_it_only_where_it_is_played():
    options = {"script": IDS, "players": 8, "talk_rounds": 0, "max_days": 1, "auction": False}
    Soak(compiled=False).play(0, 4, script_rules=SENTINEL, **options)

    def always(s, counts):
        return counts << 1

    always.is_rule = True
    with pytest.raises(SoakError, match="night 1"):
        Soak(compiled=False, replacing={casting.with_sentinel: always}).play(0, 1, **options)


def test_the_samplers_deals_have_each_count():
    setup = make_game("clocktower", script=IDS, players=8, script_rules=SENTINEL).setup
    deals = Deals(setup, np.zeros((1, 8, len(IDS))), np.zeros((1, 8, 8, 3, 3)))
    drawn = deals.draw(200, np.random.default_rng(0))
    assert set((cast.TYPE_OF[drawn] == cast.OUTSIDER).sum(axis=1)) == {0, 1, 2}


@pytest.mark.parametrize(
    ("rules", "dead"), [(False, set()), ({"otherNight": ["imp", "monk"]}, {1})]
)
def test_a_monk_that_wakes_after_the_imp_is_too_late(rules, dead):
    town = Town({0: "monk", 1: "chef", 5: "imp"}, script_rules=rules).to_night(2)
    for seat in (5, 0) if rules else (0, 5):
        town.choose(seat, town.character(seat), 1)
    assert town.to_day(2).dead == dead


def test_an_empath_that_wakes_before_the_poisoner_is_sober():
    rules, presets = {"firstNight": ["empath", "poisoner"]}, {"impaired_number": 0}
    town = Town({0: "empath", 1: "poisoner", 6: "imp"}, presets=presets, script_rules=rules)
    town.choose(1, "poisoner", 0).say(0, "share clue 1")
    assert town.clues(0) == [("empath", 2)]


def test_labels_judge_a_clue_at_its_own_turn():
    rules = {"otherNight": ["empath", "imp"]}
    town = Town({0: "empath", 1: "chef", 2: "imp"}, script_rules=rules, max_days=2)
    town.choose(2, "imp", 1).to_day(2).say(0, "share clue 2").to_end()
    assert town.clues(0) == [("empath", 0)] * 2  # the Chef still sat between them
    assert [said.true for said in town.table.game.statements(town.table)] == [True]


def test_the_web_table_looks_ahead_in_the_same_order():
    town = Town({0: "monk", 5: "imp"}, script_rules={"otherNight": ["imp", "monk"]})
    town.to_prompt(5, "wake", "imp")
    assert set(town.table.game.lookahead.ahead(town.table)) == {0, 5}


def test_as_few_turns_move_as_can_and_each_moves_whole():
    rules = {"otherNight": ["empath", "monk", "po", "imp"]}
    among = {"poisoner", "monk", "imp", "po", "assassin", "empath"}
    assert " ".join(waking(rules, 1, among)) == "poisoner empath monk po po imp assassin"


@pytest.mark.parametrize(
    ("key", "order", "notice", "played"),
    [
        ("firstNight", "chef snitch", "firstNight does not move snitch", "snitch chef"),
        ("otherNight", "ravenkeeper imp monk", "later: ravenkeeper", "imp ravenkeeper monk"),
        ("otherNight", "imp nobody monk", "ids that Jinx lacks: nobody", "imp monk"),
    ],
)
def test_what_an_order_cannot_do_gets_a_notice(key, order, notice, played):
    with pytest.warns(ScriptNotice, match=notice):
        found = waking({key: order.split()}, int(key == "otherNight"), order.split())
    assert found == played.split()


def test_random_games_under_random_rules_pass_the_audit():
    Soak(compiled=False).run(3, 0, [GENERATED], script_rules=True)
