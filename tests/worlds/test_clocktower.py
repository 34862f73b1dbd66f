"""Clocktower's worlds: that they fit, that their weights are right, and that they deduce."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from jinx_agents import load
from jinx_app.cli import main
from jinx_benchmarks.experiments.worlds import play
from jinx_envs import FewWorldsWarning, Record, Table, Worlds, make_game, rollouts, worlds
from jinx_envs.engine.worlds.mending import Mender
from jinx_envs.engine.worlds.search import Found
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.worlds import store
from jinx_envs.games.clocktower.worlds.habits import BLIND

pytestmark = pytest.mark.filterwarnings("ignore::jinx_envs.FewWorldsWarning")
NAMES = ["Ada", "Ben", "Cy", "Di", "Ed", "Flo", "Gus"]
SEATING = ["empath", "imp", "poisoner", "chef", "soldier", "mayor", "virgin"]


def sight(table, seat):
    view = table.view(seat)
    return view.events, view.observation.tobytes(), view.action_mask.tobytes(), view.over


def morning(seating=SEATING, said=(), presets=None, **options):
    """Day 1, after a round of talk in which each of `said` is a seat's steps."""
    table = Table("clocktower", names=NAMES, auction=False, **options)
    table.reset(0, {"seating": seating, **(presets or {})})
    while table.true_state.night:
        table.play(table.seat, table.game.parse_action(table.seat, "choose Gus", NAMES))
    steps = {seat: list(each) for seat, each in enumerate(said)}
    first_round = table.true_state["round"]
    while said and table.true_state["round"] == first_round:
        words = (steps.get(table.seat) or ["pass"]).pop(0)
        table.play(table.seat, table.game.parse_action(table.seat, words, NAMES))
    return table


@pytest.mark.parametrize(
    ("script", "players", "agent"),
    [
        ("trouble_brewing", 7, "stranger"),
        ("trouble_brewing", 5, "random"),
        ("trouble_brewing", 12, "random"),
        ("bad_moon_rising", 7, "random"),
        ("sects_and_violets", 7, "random"),
        ("buyers_remorse", 8, "random"),
    ],
)
def test_every_world_shows_the_seat_what_it_saw(script, players, agent):
    game = make_game("clocktower", script=script, players=players)
    for played in play(game, agent, 3):
        table = played.any_position()
        found = worlds(game, table.view(table.seat), 4)
        assert len(found) == 4
        for world in map(found.table, range(4)):
            assert sight(world, table.seat) == sight(table, table.seat)
            assert world.seat == table.seat


def test_a_waiting_seat_and_a_finished_game_have_worlds_too():
    *_, table = play(make_game("clocktower", players=5), "random", 1)[0].positions()
    assert table.over
    assert sight(worlds(table.game, table.view(2), 1).table(0), 2) == sight(table, 2)
    table = morning()
    table.play(6, table.game.parse_action(6, "pass"))
    assert sight(worlds(table.game, table.view(6), 1).table(0), 6) == sight(table, 6)


def test_a_world_is_a_real_game_whose_record_replays():
    table = play(make_game("clocktower"), "random", 1)[0].any_position()
    world = worlds(table.game, table.view(table.seat), 1).table(0)
    assert Record.of(world).replay().snapshot() == world.snapshot()


def test_games_that_look_the_same_give_the_same_worlds():
    other = ["empath", "soldier", "chef", "mayor", "virgin", "poisoner", "imp"]
    one, two = morning(), morning(other)
    assert sight(one, 0) == sight(two, 0)
    found = [worlds(each.game, each.view(0), 20, seed=5) for each in (one, two)]
    assert np.array_equal(found[0].weights, found[1].weights)
    assert found[0].table(7).snapshot() == found[1].table(7).snapshot()


@cache
def by_rejection(script, character):
    """Real deals, kept if seat 0 was shown the character and, by day 1, told what is commonest."""
    table, kept = Table("clocktower", script=script, players=6, auction=False), {}
    rng = np.random.default_rng(0)
    for seed in range(25_000):
        table.reset(seed)
        if table.true_state.shown[0] != cast.NUMBERS[character]:
            continue
        while table.true_state.night:
            table.play(table.seat, int(rng.choice(np.flatnonzero(table.observe(table.seat)[1]))))
        told = str([row[1:] for row in table.log() if row[0] & 1])
        kept.setdefault(told, (table.view(0), []))[1].append(table.true_state.character[:6].copy())
    return table.game, *max(kept.values(), key=lambda pair: len(pair[1]))


@pytest.mark.parametrize(
    ("script", "character"), [("trouble_brewing", "empath"), ("buyers_remorse", "undertaker")]
)
def test_the_weights_match_real_games_that_look_the_same(script, character):
    game, view, deals = by_rejection(script, character)
    found, deals = worlds(game, view, 2000), np.array(deals)
    noise = 2 / len(deals) ** 0.5  # four standard errors, at the most
    evil = np.isin(cast.TYPE_OF[deals], (cast.MINION, cast.DEMON))
    assert found.belief("evil") == pytest.approx(evil.mean(0), abs=noise)
    for number in game.setup.script:
        in_play = (deals == number).any(1).mean()
        assert found.belief(cast.CHARACTERS[number].id).sum() == pytest.approx(in_play, abs=noise)


def test_an_empath_suspects_its_neighbours_and_a_minion_knows_its_demon():
    table = morning()
    evil = worlds(table.game, table.view(0), 500).belief("evil")
    assert (evil[0], evil.sum()) == pytest.approx((0, 2))
    assert min(evil[1], evil[6]) > 0.4 > max(evil[2:6])
    assert worlds(table.game, table.view(2), 50).belief("demon") == pytest.approx(np.eye(7)[1])


def test_a_double_claim_is_evidence_only_under_a_model():
    claims = ["empath", "soldier", "monk", "chef", "soldier", "mayor", "virgin"]
    view = morning(said=[[f"claim {each}"] for each in claims]).view(3)
    game = make_game("clocktower", auction=False)
    deaf, strangers, truthful = (
        worlds(game, view, 300, model=model) for model in (None, "stranger", "truthful")
    )
    rivals = [
        each.weights @ each.holds("evil")[:, [1, 4]].any(1) for each in (deaf, strangers, truthful)
    ]
    assert rivals[0] < 0.7 < rivals[1] < 1
    assert rivals[2] == pytest.approx(1)


def test_a_storyteller_that_leaves_its_default_is_still_explained():
    seating = ["librarian", "imp", "poisoner", "chef", "soldier", "mayor", "virgin"]
    presets = {"bluffs": ["saint", "recluse", "drunk"]}  # by default two are Townsfolk
    table = morning(seating, presets=presets)
    found = worlds(table.game, table.view(1), 1)
    assert sight(found.table(0), 1) == sight(table, 1)


@cache
def strangers_game():
    return play(make_game("clocktower"), "stranger", 3)[2]


def test_worlds_carry_on_through_talk_and_nights_for_less_than_a_fresh_search():
    played, found, carried = strangers_game(), None, []
    for table in (table for table in played.positions() if table.seat == 0):
        view, seed = table.view(0), len(table.decisions)
        found = worlds(played.game, view, 64, seed, model="stranger", previous=found)
        assert sight(found.table(0), 0) == sight(table, 0)
        carried.append(found.replays)
    assert table.true_state.day > 1
    assert np.median(carried) < 3 * 64


def test_worlds_that_carry_on_past_a_report_agree_with_fresh_ones():
    claims = ["empath", "soldier", "monk", "chef", "saint", "mayor", "virgin"]
    table = morning(said=[[f"claim {each}"] for each in claims])
    while table.true_state.day == 1 or table.true_state.night:
        words = "choose Di" if table.true_state.night else "pass"
        table.play(table.seat, table.game.parse_action(table.seat, words, NAMES))
    earlier = worlds(table.game, table.view(5), 1500, model="stranger")
    for seat, words in [(0, "share clue 1"), *((seat, "pass") for seat in range(1, 7))]:
        table.play(seat, table.game.parse_action(seat, words))
    fresh, later = (
        worlds(table.game, table.view(5), 1500, 1, model="stranger", previous=previous)
        for previous in (None, earlier)
    )
    assert set(later.particles.family) & set(earlier.found.stops[1].family)
    assert abs(later.belief("evil") - earlier.belief("evil")).max() > 0.1
    assert later.belief("evil") == pytest.approx(fresh.belief("evil"), abs=0.08)


@pytest.mark.parametrize("replays", [1, 100, 1000])
def test_a_cap_holds_even_where_no_world_fits(replays):
    view = morning().view(0)
    impossible = replace(view, events=[*view.events, view.events[-1]])
    game = make_game("clocktower", auction=False)
    assert worlds(game, view, 500, replays=replays).replays <= 1.1 * replays + 1
    found = worlds(game, impossible, 64, replays=replays)
    assert not found
    assert found.replays <= 1.1 * replays + 1


def test_a_world_that_fits_only_the_start_is_mended_and_counts_as_too_few():
    tables = [table.copy() for table in strangers_game().positions() if table.seat == 0]
    first, last = (worlds(each.game, each.view(0), 8) for each in (tables[0], tables[-1]))
    mended = Mender(last.replayer, 5000, np.random.default_rng(0)).mend(first.particles)
    found = Worlds(last.question, Found(last.replayer, mended), 0)
    assert sight(found.table(0), 0) == sight(tables[-1], 0)
    assert found.effective_size == pytest.approx(1)


def test_counted_habits_are_kept_on_disk_and_a_damaged_file_is_counted_again(monkeypatch, tmp_path):
    monkeypatch.setattr(store.config, "CACHE_DIR", str(tmp_path))
    agent, counts = load(make_game("clocktower"), "stranger"), []

    def count():
        counts.append(1)
        return BLIND.rates

    for key in ("one", "one", "other"):
        assert np.array_equal(store.remembered(key, agent, count), BLIND.rates)
    assert len(counts) == 2
    for path in tmp_path.iterdir():
        path.write_bytes(path.read_bytes()[:200])
    assert np.array_equal(store.remembered("one", agent, count), BLIND.rates)


def test_a_replay_draws_how_a_seat_s_belief_moved(tmp_path, capsys):
    *_, table = strangers_game().positions()
    Record.of(table).save(record := tmp_path / "game.json")
    drawn = tmp_path / "beliefs.svg"
    assert not main(["replay", str(record), "--seat", "0", "--beliefs", str(drawn)])
    assert all(words in drawn.read_text() for words in ("day 1", "day 2", "player_6"))
    assert main(["replay", str(record), "--beliefs", str(drawn)])
    assert "needs --seat" in capsys.readouterr().err


def test_words_are_passed_over():
    table = morning(free_talk=True)
    table.play(0, "say", words="Good morning.")
    table.play(1, table.game.parse_action(1, "whisper Ada", NAMES))
    for seat in range(2, 7):
        table.play(seat, table.game.parse_action(seat, "pass"))
    table.play(1, "say", words="Trust me.")
    world = worlds(table.game, table.view(0), 1).table(0)
    assert world.observe(0)[0].tobytes() == table.observe(0)[0].tobytes()


def test_an_observation_that_no_history_gives_has_no_worlds():
    table = morning()
    view = table.view(0)
    with pytest.warns(FewWorldsWarning, match="no world"):
        assert not worlds(table.game, replace(view, observation=view.observation[::-1]), 5)


def test_rollouts_and_redeals_show_a_seat_nothing_that_it_cannot_know():
    one, two = (
        morning(),
        morning(["empath", "soldier", "chef", "mayor", "virgin", "poisoner", "imp"]),
    )
    results = [rollouts(each, 0, 100, seed=1) for each in (one, two)]
    assert results[0].redealt
    assert np.array_equal(results[0].rewards, results[1].rewards)
    assert len({tuple(row) for row in results[0].rewards.tolist()}) > 10
    assert one.redealt(0, 4).snapshot() == two.redealt(0, 4).snapshot()


def test_a_batch_holds_the_worlds_and_plays_on_under_any_policy():
    table = morning()
    found = worlds(table.game, table.view(0), 10)
    batch, step = found.batch([3, 3, 8])
    assert (step.observation == table.observe(0)[0]).all()
    assert np.array_equal(batch.state()[2], found.table(8).state())
    assert set(found.rollouts(20, policy="stranger").rewards.ravel()) == {-1, 1}
