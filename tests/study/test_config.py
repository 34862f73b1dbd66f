import json
import re
from collections import Counter
from contextlib import closing
from itertools import product
from pathlib import Path

import pytest

from jinx_app.study.config import read_study
from jinx_app.study.plan import Sitting, plan_for
from jinx_app.web.database import Database

TESTS = Path(__file__).parents[1]
EXAMPLE = (TESTS.parent / "examples/study.toml").read_text("utf-8")
MINE = EXAMPLE.replace('"scripted"]', '"mine"]') + '[agents]\nmine = "mine.safetensors"\n'


def study(folder, text=EXAMPLE, encoding="utf-8"):
    (folder / "study.toml").write_bytes(text.encode(encoding))
    return read_study(folder / "study.toml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_config_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    text = EXAMPLE.replace("A guessing game", "Café")
    saved = study(tmp_path, text.replace("\n", newline), encoding)
    assert saved.as_dict() == study(tmp_path, text).as_dict()
    assert (saved.config.title, saved.timing.patience) == ("Café", 180)
    assert saved.database == tmp_path / "../runs/study.sqlite"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("games_per_person = 4", "", "games_per_person is missing"),
        ("games_per_person = 4", "games = 4", "there is no key 'games'; use title, game,"),
        ("games_per_person = 4", "games_per_person = 0", "greater than or equal to 1"),
        ("games_per_person = 4", "games_per_person = true", "must be a whole number, not True"),
        ('"REPLACE-ME"', "1234", "completion_code must be text in quotes, not 1234"),
        ('"scripted"]', '"random"]', "the opponent 'random' is there twice"),
        ('"scripted"]', '"clever"]', "guess has no agent 'clever'"),
        ("players = 4", "players = 99", "players must be a whole number"),
        ("patience = 180", "wait = 1", "timing: there is no key 'wait'"),
        ("patience = 180", "patience = nan", "patience must be a finite number"),
        ('id = "others"', 'id = "strategy"', "the question id 'strategy' is there twice"),
        ('id = "others"', 'id = "=1"', "questions 2 id: it must be a letter"),
        ('kind = "scale"', 'kind = "text"', "questions 1: only a scale question has points"),
        ('"Programs"', '"People"', "questions 2: a choice question needs two or more"),
        ('game = "guess"', "game = guess", "line 3"),
        ("A guessing game", "Café", "line 2 is not UTF-8 text"),
    ],
)
def test_a_bad_config_names_its_fault(tmp_path, old, new, cause):
    with pytest.raises(ValueError, match=f"study.toml: .*{re.escape(cause)}"):
        study(tmp_path, EXAMPLE.replace(old, new), "cp1252")


def test_a_fault_that_cannot_be_seen_is_shown(tmp_path):
    with pytest.raises(ValueError, match=re.escape("""column 7): 'game =\\xa0"guess"'""")):
        study(tmp_path, EXAMPLE.replace('game = "guess"', 'game =\xa0"guess"'))


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("people_per_table = 5", "people_per_table is 5, but the game has 4 seats"),
        ("agents_per_table = 3", "agents_per_table can be at most 2"),
        ('waiting_room = {then = "release"}', "to release people it needs a code"),
        ('practice = {opponent = "clever"}', "guess has no agent 'clever'"),
        ("practice = {options = {players = 99}}", "players must be a whole number"),
        ('conditions = [{name = "a"}, {name = "a"}]', "the condition 'a' is there twice"),
        ('conditions = [{name = "a", opponents = ["ppo"]}]', "not among the opponents"),
        ('quiz.questions = [{text = "?", choices = ["a", "b"], answer = "c"}]', "not among its"),
        ("bonus = {most = 3}", "it needs per_win or per_game"),
        ("bonus = {per_win = -1}", "per_win must be greater than or equal to 0"),
        ('return_link = "javascript:x"', "it must start with https://"),
    ],
)
def test_a_bad_part_names_its_fault(tmp_path, more, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        study(tmp_path, f"{more}\n{EXAMPLE}")


def test_the_team_example_keeps_to_its_design_but_for_its_codes_and_its_wait(tmp_path):
    text = (TESTS.parent / "examples/team-study.toml").read_text("utf-8")
    with closing(Database(tmp_path / "study.sqlite")) as database:
        study(tmp_path, text).claim(database)
        eased = text.replace("wait = 240", "wait = 60").replace("[quiz]", '[quiz]\ncode = "Q"')
        study(tmp_path, eased).claim(database)
        for old, new, key in (("0.75", "1", "bonus"), ("Most of", "Some of", "conditions")):
            with pytest.raises(ValueError, match=f"differs in {key};"):
                study(tmp_path, text.replace(old, new)).claim(database)


def test_an_agents_file_is_looked_for_beside_the_config_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.safetensors").touch()
    (tmp_path / "elsewhere").mkdir()
    with pytest.raises(ValueError, match=r"mine: there is no file .*elsewhere"):
        study(tmp_path / "elsewhere", MINE)


def test_a_database_keeps_to_one_design(tmp_path):
    (tmp_path / "mine.safetensors").write_bytes(b"first")
    with closing(Database(tmp_path / "study.sqlite")) as database:
        study(tmp_path, MINE).claim(database)
        study(tmp_path, MINE.replace("REPLACE-ME", "C0DE")).claim(database)
        with pytest.raises(ValueError, match="differs in options;"):
            study(tmp_path, MINE.replace("players = 4", "players = 3")).claim(database)
        (tmp_path / "mine.safetensors").write_bytes(b"retrained")
        with pytest.raises(ValueError, match="differs in agents;"):
            study(tmp_path, MINE).claim(database)
        stored = json.loads(database.setting("study", ""))
    assert (stored["completion_code"], stored["options"]["players"]) == ("C0DE", 4)


def test_a_stored_design_of_format_1_is_still_recognised(tmp_path):
    with closing(Database(tmp_path / "study.sqlite")) as database:
        database.setting("study", (TESTS / "samples/study-v1.json").read_text("utf-8"))
        study(tmp_path).claim(database)
        with pytest.raises(ValueError, match="differs in consent;"):
            study(tmp_path, EXAMPLE.replace("four short", "two")).claim(database)
        with pytest.raises(ValueError, match="differs in people_per_table;"):
            study(tmp_path, f"people_per_table = 2\n{EXAMPLE}").claim(database)


def test_a_study_keeps_the_timing_that_it_began_with(tmp_path):
    with closing(Database(tmp_path / "study.sqlite")) as database:
        assert study(tmp_path).begun_in(database).timing.mode == "brisk"
        database.setting("study", (TESTS / "samples/study-v1.json").read_text("utf-8"))
        study(tmp_path).claim(database)
        assert study(tmp_path).begun_in(database).timing.mode == "stepwise"
        with pytest.raises(ValueError, match="differs in timing;"):
            study(tmp_path, EXAMPLE.replace("[timing]", '[timing]\nmode = "brisk"')).claim(database)


def even(values, kinds):
    counts = Counter(values)
    return max(counts.values()) - min(counts[kind] for kind in kinds) <= 1


def balanced(sittings, names, seats):
    return (
        even((each.opponent for each in sittings), names)
        and even((each.seat for each in sittings), range(seats))
        and even(sittings, product(names, range(seats)))
    )


@pytest.mark.parametrize("names", ["a", "ab", "abc", "abcd"])
def test_plans_are_balanced_within_a_person_and_across_people(names):
    for seats, games in product([2, 3, 4, 6], [1, 2, 5, 12, 25]):
        people = range(2 * len(names) * seats + 1)
        plans = [plan_for(slot, names, seats, games, "seed") for slot in people]
        assert all(len(plan) == games and balanced(plan, names, seats) for plan in plans)
        for joined, place in product(people, {0, games // 2, games - 1}):
            assert balanced([plan[place] for plan in plans[: joined + 1]], names, seats)


def test_the_balance_check_catches_an_opponent_tied_to_a_seat():
    assert not balanced([Sitting("a", 0), Sitting("b", 1)] * 2, "ab", 2)


def test_every_order_of_opponents_comes_up():
    plans = [plan_for(0, "ab", 4, 4, str(seed)) for seed in range(60)]
    orders = {"".join(each.opponent for each in plan) for plan in plans}
    assert orders == {"aabb", "abab", "abba", "baab", "baba", "bbaa"}
