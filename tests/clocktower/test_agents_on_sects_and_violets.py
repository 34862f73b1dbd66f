"""`scripted` and the strangers use, bluff and weigh the characters of Sects & Violets."""

from functools import cache

import pytest

import jinx_agents
from jinx_benchmarks.playing import play_table
from jinx_envs import make_game, statements
from jinx_envs.games.clocktower import cast, topics

pytestmark = pytest.mark.parametrize("agent", ["scripted", "stranger"])
CLUES = {"clockmaker", "mathematician", "flowergirl", "oracle", "savant", "evil twin sibling"}


@cache
def games(agent):
    game = make_game("clocktower", script="sects_and_violets", players=8)
    seats = [jinx_agents.load(game, agent)] * game.players
    return [play_table(game, seats, seed) for seed in range(80)]


def test_good_shares_each_clue_and_evil_makes_it_up(agent):
    said = [each for table in games(agent) for each in statements(table)]
    assert {each.topic for each in said if each.team == "good" and each.sincere} >= CLUES
    lies = [each for each in said if each.team == "evil" and each.sincere is False]
    assert {each.topic for each in lies if each.possible} >= CLUES


def test_madness_is_almost_never_punished(agent):
    breaches = days = 0
    for table in games(agent):
        kind = table.game.chances.index("madness_execution")  # the dead are spared, and know it
        breaches += sum(answer for each, _, answer in table.chances() if each == kind)
        learnt = (event for event in table.history(None) if event.kind == "learnt")
        days += sum(event["topic"] == topics.CERENOVUS_MADNESS for event in learnt)
    assert days > 20
    assert breaches < days / 4


def test_a_living_mutant_passes_for_a_townsfolk(agent):
    said = [each for table in games(agent) for each in statements(table)]
    claims = [e for e in said if (e.character, e.kind, e.day) == ("mutant", "claim", 1)]
    aloud = {each.text for each in claims if each.audience == "everyone"}
    assert aloud
    assert f"I am the {cast.CHARACTERS[cast.MUTANT].name}" not in aloud
