"""The generator's scripts: pinned, apart, sensible and within the game's limits."""

import json
from collections import Counter
from hashlib import sha256

import numpy as np
import pytest

from jinx_app.commands.train import spelt_out
from jinx_envs import make_game
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.model import catalogue
from jinx_envs.games.clocktower.model.plan import MAX_QUESTIONS
from jinx_envs.games.clocktower.model.setup import MAX_DECLARATIONS
from jinx_envs.games.clocktower.scripts import generator
from jinx_envs.games.clocktower.scripts.generator import SPLITS, generate, names
from jinx_envs.games.clocktower.worlds import habits


@pytest.fixture(scope="module")
def splits():
    return {split: [generate(split, number) for number in range(100)] for split in SPLITS}


def test_the_splits_never_change(splits):
    digests = {
        key: sha256(json.dumps(each).encode()).hexdigest()[:12] for key, each in splits.items()
    }
    assert digests == {"train": "df5908dc6d70", "test": "ff86156ea985"}
    assert SPLITS == {"train": 1_000_000, "test": 100}


def test_a_later_character_shifts_nothing(splits, monkeypatch):
    later = catalogue.Character(138, "later", "Later", cast.DEMON, "experimental", "?", False, "")
    monkeypatch.setattr(cast, "CHARACTERS", [*cast.CHARACTERS, later])
    monkeypatch.setattr(catalogue, "JINXES", [*catalogue.JINXES, catalogue.Jinx(138, "spy", "?")])
    for number in range(10):
        assert list(generator._generate.__wrapped__("test", number)) == splits["test"][number]


def test_a_set_of_characters_belongs_to_one_split(splits):
    for split, scripts in splits.items():
        assert {generator.split_of(ids[::-1]) for ids in scripts} == {split}
        assert len(set(map(frozenset, scripts))) == len(scripts)


def test_each_split_has_every_character_and_only_sensible_scripts(splits):
    for scripts in splits.values():
        assert len({each for ids in scripts for each in ids}) == 138
        for ids in scripts:
            types = Counter(cast.TYPE_OF[cast.NUMBERS[each]] for each in set(ids))
            assert (types[0], types[1]) == (13, 4)
            assert (types[2], types[3]) in [(4, 4), (5, 3), (4, 3), (4, 1)]
            assert "king" in ids or "choirboy" not in ids
            assert "damsel" in ids or "huntsman" not in ids
            assert not {"heretic", "baron"} <= set(ids)


def test_they_seat_the_smallest_table_and_the_largest():
    for number, name in enumerate(names("test", 20)):
        assert make_game("clocktower", script=name, players=(5, 15)[number % 2]).settings()


def test_no_draw_can_have_too_much_to_do_by_day():
    def most(counts):
        topics = Counter(row.source for row in catalogue.TOPICS.values() if counts(row))
        ranked = [sorted(topics[c] for c in cast.members_of(each)) for each in cast.OF_TYPE]
        return sum(sum(each[-size:]) for each, size in zip(ranked, (13, 4, 5, 4), strict=True))

    assert most(lambda row: row.public) <= MAX_DECLARATIONS
    assert most(lambda row: row.public or row.by_day) <= MAX_QUESTIONS


def test_a_name_is_stored_as_its_characters():
    options = make_game("clocktower", script="generated:train/17").options
    assert options == make_game("clocktower", script=generate("train", 17)).options
    assert options.script_title == "generated:train/17"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("test/100", "a test script must be a whole number from 0 to 99, not 100"),
        ("train/-1", "from 0 to 999,999, not -1"),
        ("dev/1", "one of train, test, not 'dev'"),
        ("train", "as generated:train/N or generated:test/N"),
    ],
)
def test_a_bad_name_is_refused(name, cause):
    with pytest.raises(ValueError, match=cause):
        make_game("clocktower", script=f"generated:{name}")


def test_the_learner_varies_over_a_range():
    assert spelt_out("generated:train/0..2") == names("train", 3)
    assert spelt_out(["5..7", 9]) == [5, 6, 7, 9]
    with pytest.raises(ValueError, match="must go up, over at most 256"):
        spelt_out("generated:train/0..999999")


def test_the_sampler_counts_habits_once_for_them_all_and_not_on_the_test_split(monkeypatch):
    counted = []

    def tally(game, agent, seeds):
        counted.append(game.options.script_title)
        return np.ones((2, *habits.BLIND.rates.shape))

    monkeypatch.setattr(habits, "_tally", tally)
    monkeypatch.setattr(habits, "_COUNTED", {})
    monkeypatch.setattr(habits, "remembered", lambda key, agent, count: count())
    for name in names("test", 3):
        habits.habits_of(make_game("clocktower", script=name), "random")
    stored = make_game("clocktower", script="generated:test/9").options.as_dict()  # as in a record
    habits.habits_of(make_game("clocktower", **stored), "random")
    assert counted == names("train", 32)
