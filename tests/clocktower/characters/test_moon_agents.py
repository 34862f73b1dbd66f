"""What `scripted` makes of Bad Moon Rising. The strangers share its picks and its evidence."""

import numpy as np
import pytest
from town import Town

import jinx_agents
from jinx_benchmarks.playing import play_table
from jinx_envs import make_game
from jinx_envs.games.clocktower import topics

SEATS = {0: "gambler", 1: "gossip", 2: "courtier", 3: "professor", 4: "grandmother"}
SEATS |= {5: "shabaloth", 6: "devilsadvocate"}


def town_of():
    return Town(SEATS, script="bad_moon_rising", talk_rounds=2)


def chances(town, seat):
    game = town.until(lambda: town.prompt(seat)).table.game
    weights = jinx_agents.load(game, "scripted")(*town.table.observe(seat))
    names = game.named_actions(seat, town.table.names)
    return {names[action]: weights[action] for action in np.flatnonzero(weights)}


def follow(town, seat):
    options = chances(town, seat)
    words = max(options, key=options.get)
    town.play(seat, words)
    return words


def test_each_uses_its_ability_to_some_purpose():
    town = town_of().to_prompt(2, "wake", "courtier")
    assert follow(town, 2) == "pass"
    assert follow(town, 6) == "choose p5"
    town.say(3, "claim professor").say(4, "claim grandmother").to_prompt(1, "floor")
    assert [follow(town, 1) for _ in range(3)][::2] == ["declare gossip is evil", "yes"]
    town.preset(gossip_victim=1).execute(4).to_prompt(2, "wake", "courtier")
    assert follow(town, 2).split()[1] in {"zombuul", "po", "pukka", "shabaloth"}
    assert [follow(town, 0), follow(town, 0)] == ["choose p3", "name professor"]
    town.choose(5, "shabaloth", 4, 1).to_prompt(3, "wake", "professor")
    assert follow(town, 3) == "choose p4"


def test_a_grandmothers_word_draws_the_gamblers_bet():
    for child, character in [(1, "gossip"), (2, "courtier")]:
        town = town_of().to_day(1).play(1, "claim gossip").play(2, "claim courtier")
        town.say(4, "claim grandmother")
        town.say(4, "report grandmother", f"choose p{child}", f"name {character}")
        assert follow(town.to_prompt(0, "wake", "gambler"), 0) == f"choose p{child}"


@pytest.mark.parametrize("agent", ["scripted", "stranger"])
def test_good_reports_the_new_abilities_and_evil_bluffs_them(agent):
    game, said = make_game("clocktower", script="bad_moon_rising", players=9), set()
    for seed in range(40):
        table = play_table(game, [jinx_agents.load(game, agent)] * 9, seed)
        history = table.history(None)
        evil = {each["seat"]: each["evil"] for each in reversed(history) if each.kind == "became"}
        for each in history:
            if each.kind in ("said", "declared"):
                said.add((topics.TOPICS[each["topic"]].name, evil[each["seat"]]))
    for name in ("grandmother", "gambler", "exorcist", "gossip is evil"):
        assert {(name, 0), (name, 1)} <= said
    assert ("moonchild", 0) in said
