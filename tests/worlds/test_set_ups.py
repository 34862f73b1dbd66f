"""Worlds on scripts with the experimental characters, many of which change the deal."""

from collections import Counter

import numpy as np
import pytest

from jinx_benchmarks.experiments.worlds import play, play_script
from jinx_envs import Table, make_game, worlds
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.storyteller import kinds
from jinx_envs.games.clocktower.storyteller.presets import numbered
from jinx_envs.games.clocktower.worlds import keyed

pytestmark = pytest.mark.filterwarnings("ignore::jinx_envs.FewWorldsWarning")
GOOD = "soldier mayor virgin slayer ravenkeeper undertaker saint recluse"
ARRANGERS = [
    "marionette imp",
    "baron kazali",
    "baron scarletwoman lordoftyphon",
    "baron scarletwoman lilmonsta",
    "summoner imp",
    "huntsman damsel choirboy king villageidiot baron imp",
    "alchemist hermit drunk heretic baron scarletwoman imp",
    "atheist baron riot",
    "legion",  # with no Minion, so there is no bag to draw from
]


def game_of(characters, players=7, **options):
    script = f"{GOOD} {characters}".split()
    return make_game("clocktower", script=script, players=players, **options)


def sight(table, seat):
    view = table.view(seat)
    return view.events, view.observation.tobytes(), view.action_mask.tobytes()


def check_worlds(played):
    table = played.any_position()
    found = worlds(table.game, table.view(table.seat), 3)
    assert len(found) == 3
    for world in map(found.table, range(3)):
        assert sight(world, table.seat) == sight(table, table.seat)


@pytest.mark.parametrize(("players", "games"), [(7, 16), (12, 3)])
def test_every_world_of_a_generated_script_shows_the_seat_what_it_saw(players, games):
    for played in play_script("generated:train", players, "random", games, first=0):
        check_worlds(played)


@pytest.mark.parametrize("characters", ARRANGERS)
def test_so_does_every_world_of_a_script_that_changes_the_deal(characters):
    for played in play(game_of(characters), "random", 2):
        check_worlds(played)


def as_dealt(table):
    return [row[3] for row in table.log() if row[1] == events.BECAME][: table.game.players]


@pytest.mark.parametrize("characters", ARRANGERS)
def test_a_deal_foretells_the_cast_that_its_set_up_ends_in(characters):
    table = Table(game_of(characters))
    table.reset(0)
    found, order = worlds(table.game, table.view(0), 6), numbered(table.game.setup.script)
    foretold = np.array(order)[found.particles.deals & keyed.CHARACTER]
    assert foretold.tolist() == [as_dealt(found.table(i)) for i in range(6)]


def test_the_weights_match_real_deals_that_a_marionette_and_a_choirboy_change():
    table, deals = Table(game_of("choirboy king marionette baron imp", 6, auction=False)), []
    for seed in range(12_000):
        table.reset(seed)
        if table.true_state.shown[0] == cast.NUMBERS["soldier"]:
            deals.append(table.true_state.character[:6].copy())
            last = seed
    table.reset(last)  # nobody on this script acts on night 1, so all those look the same
    found, deals = worlds(table.game, table.view(0), 3000), np.array(deals)
    for number in table.game.setup.script:
        real = (deals == number).mean(0)
        assert found.belief(cast.CHARACTERS[number].id) == pytest.approx(real, abs=0.05)


def test_a_keyed_choice_keeps_the_storyteller_s_odds():
    keys = np.random.default_rng(0).integers(1 << 62, size=(3000, 1))
    state = type("OneSeat", (), {"players": 1})
    given = (kinds.SETUP_SEAT, 0b1111, 0b0011, 0b0100, 4)  # legal, usual, and rare one time in 4
    drawn = Counter(keyed.choose(state, deal, 0, [0], 0.2, *given) for deal in keys.tolist())
    shares = [drawn[answer, 1.0] / len(keys) for answer in range(4)]
    assert shares == pytest.approx([0.35, 0.35, 0.25, 0.05], abs=0.03)


def test_only_truthful_with_repeats_finds_a_seating_with_a_character_twice():
    seating = ["soldier", "soldier", "soldier", "mayor", "virgin", "scarletwoman", "imp"]
    table = Table("clocktower", auction=False)
    table.reset(0, {"free_seating": seating})
    for seat, claim in enumerate([*seating[:5], "soldier", "soldier"]):
        table.play(seat, table.game.parse_action(seat, f"claim {claim}"))
    assert not worlds(table.game, table.view(0), 50, model="truthful", replays=500)
    found = worlds(table.game, table.view(0), 50, model="truthful_with_repeats")
    assert found.holds("soldier").sum(1).max() > 1
    assert sight(found.table(0), 0) == sight(table, 0)


def test_a_minion_that_was_outvoted_on_lil_monsta_s_sitter_has_worlds():
    table = Table(game_of("monk empath chef baron scarletwoman goblin lilmonsta", 10))
    seating = "lilmonsta goblin scarletwoman soldier mayor virgin slayer monk undertaker chef"
    table.reset(0, {"seating": seating.split()})
    while table.true_state.night:
        sitter = table.names[1 if table.seat == 1 else 2]
        table.play(table.seat, table.game.parse_action(table.seat, f"choose {sitter}"))
    assert table.true_state.sitter == 1 << 2
    assert len(worlds(table.game, table.view(1), 20, replays=500)) == 20
