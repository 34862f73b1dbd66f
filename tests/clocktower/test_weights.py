"""The weights that the Storyteller's choices state agree with what the default really draws."""

from collections import Counter
from copy import deepcopy
from math import sqrt

import pytest
from town import Town

from jinx_envs.engine.events import CHANCE
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.characters.experimental import highpriestess
from jinx_envs.games.clocktower.model import catalogue, on
from jinx_envs.games.clocktower.storyteller import choices

DRAWS = 400


def answers(s, act, seed, presets=()):
    """Run an ability on a settled state, and undo what would change its next run."""
    memory, s.seed, s.told, s.likelihood[0] = s.memory.copy(), seed, 0, 1.0
    s.presets[: len(presets)], s.preset_count = presets or 0, len(presets)
    act(s)
    s.memory[:] = memory
    assert not s.fault
    return tuple((row[2], row[4]) for row in s.outbox[: s.told].tolist() if row[1] == CHANCE)


def misfit(s, act):
    """The furthest that any course of choices is from its stated chance, in standard errors."""
    drawn, worst, total = Counter(answers(s, act, seed) for seed in range(DRAWS)), 0.0, 0.0
    assert len(drawn) > 1
    for course, count in drawn.items():
        assert answers(s, act, 0, course) == course
        chance = s.likelihood[0]
        total += chance
        error = sqrt(DRAWS * chance * (1 - chance)) + 0.5
        worst = max(worst, abs(count - DRAWS * chance) / error if chance else DRAWS)
    assert 0.8 < total < 1 + 1e-9
    return worst


def table_with(ability, state):
    seats = {0: ability, 1: "recluse", 2: "saint", 3: "spy", 4: "imp"}
    seats |= {"sober": {}, "poisoned": {2: "poisoner"}, "misled": {4: "vortox"}}[state]
    town = Town(seats, 5, presets={"puzzlemaster_drunk": 1}, talk_rounds=0)
    if state == "poisoned":
        town.choose(2, "poisoner", 0)
    return deepcopy(town.to_day(1).s)


def acting(ability, *picks):
    number = cast.NUMBERS[ability]
    steps = [step.act for step in catalogue.STEPS if step.source == number]
    act = steps[0] if steps else catalogue.DAY_ACTS[cast.CHARACTERS[number].topic]
    return lambda s: act(s, 0, *picks)


@pytest.mark.parametrize(
    ("ability", "picks", "states"),
    [
        ("librarian", (), "sober"),
        ("chef", (), "sober poisoned misled"),
        ("ravenkeeper", (1,), "sober poisoned"),
        ("fortuneteller", (1, 3), "poisoned"),
        ("noble", (), "sober poisoned misled"),
        ("highpriestess", (), "sober poisoned"),
        ("balloonist", (), "sober poisoned"),
        ("fisherman", (), "sober poisoned misled"),
        ("puzzlemaster", (2,), "poisoned"),
    ],
)
def test_a_clues_weights_match_its_draws(ability, picks, states):
    for state in states.split():
        assert misfit(table_with(ability, state), acting(ability, *picks)) < 4, state


def test_the_mayors_weights_match_its_draws():
    redirect = on.attack.hooks[cast.MAYOR]
    assert misfit(table_with("mayor", "sober"), lambda s: redirect(s, 0, 0)) < 4


@pytest.mark.parametrize("lots", [["chef", "monk", "spy"], ["chef", "po", "juggler"]])
def test_each_lot_is_as_likely_as_another(lots):
    assert misfit(Town({5: "imp"}, lots=lots).s, choices.choose_lot) < 4


def test_a_game_with_forced_answers_carries_their_chance():
    town = Town({0: "drunk", 5: "imp"}, presets={"drunk_token": "empath", "impaired_number": 2})
    spare = cast.ALL_TOWNSFOLK & town.table.game.script & ~(1 << cast.SOLDIER)
    assert town.clues(0) == [(topics.TOPICS[topics.EMPATH].name, 2)]
    assert town.s.likelihood[0] == pytest.approx(1 / spare.bit_count() * 3 / 4 / 2)


def test_weights_that_are_misstated_are_caught(monkeypatch):
    def draws_evenly(s, kind, legal):
        return choices.choose_drawn(s, kind, legal, choices.pick(s, legal))

    s = table_with("highpriestess", "sober")
    s.informed = 0b110
    monkeypatch.setattr(highpriestess.choices, "choose_weighted", draws_evenly)
    assert misfit(s, acting("highpriestess")) > 4
