"""Worlds of the small games, against a walk of the whole game tree."""

from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from jinx_envs import FewWorldsWarning, Record, Table, make_game, worlds
from jinx_envs.engine.events import numbered
from jinx_envs.engine.runtime.policy import uniform
from jinx_envs.engine.worlds.modelled import TREMBLE

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def sight(table, seat):
    view = table.view(seat)
    return view.events, view.observation.tobytes(), view.action_mask.tobytes(), view.over


def played(game, seed, decisions, **options):
    table, rng = Table(game, **options), np.random.default_rng(seed)
    table.reset(seed)
    while len(table.decisions) < decisions and not table.over:
        table.play(table.seat, int(rng.choice(np.flatnonzero(table.observe(table.seat)[1]))))
    return table


def outcomes(table, step, answers=()):
    """Every way for one step's luck to fall, with its chance."""
    after = table.copy()
    step(after, answers)
    waiting = after.chances()[len(table.presets) + len(answers) :]
    if not waiting:
        yield after, 1.0
        return
    kind, legal, _ = waiting[0]
    for answer in legal:
        for each, chance in outcomes(table, step, (*answers, (kind, answer))):
            yield each, chance / len(legal)


def exact(real, seat, policy, about):
    """The chance of each value of `about`, over all games that look like `real` to the seat."""
    found, seen = Counter(), sight(real, seat)

    def walk(table, chance):
        if table.history(seat) != seen[0][: len(table.history(seat))]:
            return
        if len(table.decisions) == len(real.decisions) or table.over:
            found[about(table)] += chance * (sight(table, seat) == seen)
            return
        actor = table.seat
        observation, mask = (each[None] for each in table.observe(actor))
        weights = (uniform if actor == seat else policy)(observation, mask)[0]
        weights = (1 - TREMBLE) * weights + TREMBLE * uniform(observation, mask)[0]
        for action in np.flatnonzero(mask[0]).tolist():

            def step(copy, answers, action=action):
                copy.queue(answers, len(copy.decisions))
                copy.play(actor, action)

            for after, luck in outcomes(table, step):
                walk(after, chance * weights[action] * luck)

    for dealt, luck in outcomes(Table(real.game), lambda copy, answers: copy.deal(0, answers)):
        walk(dealt, luck)
    return {value: chance / found.total() for value, chance in found.items() if chance}


def distance(values, weights, truth):
    sampled = Counter()
    for value, weight in zip(values, weights, strict=True):
        sampled[value] += weight
    assert set(sampled) <= set(truth)
    return sum(abs(sampled[value] - chance) for value, chance in truth.items()) / 2


def spendthrift(observation, mask):
    """Each action is three times as likely as the one before."""
    weights = mask * 3.0 ** np.arange(mask.shape[-1])
    return weights / weights.sum(-1, keepdims=True)


def whole_state(table):
    return table.state().tobytes()


def whole_states(found):
    return map(np.ndarray.tobytes, found.batch(range(len(found)))[0].state())


def secret_and_first_number(table):
    return int(table.true_state.now.secret), int(table.true_state.now.number[0])


@cache
def auction(reveal, seed):
    return played("auction", seed, 6, players=3, gold=2, days=3, values=[5], reveal=reveal)


@pytest.mark.parametrize("model", [None, spendthrift])
@pytest.mark.parametrize(("reveal", "seed"), [("none", 1), ("winner", 4), ("bids", 7)])
def test_an_auctions_weights_match_enumeration(reveal, seed, model):
    table = auction(reveal, seed)
    truth = exact(table, 0, model or uniform, whole_state)
    found = worlds(table.game, table.view(0), 5000, model=model)
    assert found.weights.sum() == pytest.approx(1)
    assert distance(whole_states(found), found.weights, truth) < 0.05


def test_the_comparison_notices_the_wrong_model():
    table = auction("none", 1)
    truth, found = exact(table, 0, spendthrift, whole_state), worlds(table.game, table.view(0))
    assert distance(whole_states(found), found.weights, truth) > 0.2


def test_beliefs_match_enumeration():
    table = auction("winner", 4)
    truth = exact(table, 0, uniform, lambda each: tuple(each.teams))
    evil = sum(np.array(teams) * chance for teams, chance in truth.items())
    assert worlds(table.game, table.view(0), 5000).belief("evil") == pytest.approx(evil, abs=0.02)


@pytest.mark.parametrize("model", [None, spendthrift])
def test_a_sealed_guess_follows_the_model_in_a_later_round(model):
    table = played("guess", 3, 3, players=2, high=3, tiers=0, rounds=2)
    truth = exact(table, 1, model or uniform, secret_and_first_number)
    found = worlds(table.game, table.view(1), 600, model=model)
    values = [secret_and_first_number(found.table(i)) for i in range(600)]
    assert distance(values, found.weights, truth) < 0.08


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("guess", {"rounds": 4}),
        ("guess", {"rounds": 4, "submission": "open", "tiers": 4, "low": -5}),
        ("dice", {}),
        ("dice_choice", {"players": 3}),
        ("auction", {}),
        ("auction", {"reveal": "winner", "players": 12}),
        ("auction", {"reveal": "bids", "payoff": "individual"}),
    ],
)
@pytest.mark.parametrize("model", [None, "random"])
def test_every_world_shows_the_seat_what_it_saw(game, options, model):
    for seed, decisions in enumerate((0, 5, 23, 60 if model else 10_000)):
        table = played(game, seed, decisions, **options)
        seat = seed % table.game.players
        found = worlds(table.game, table.view(seat), 9, seed, model=model)
        assert len(found) == 9
        assert all(sight(found.table(i), seat) == sight(table, seat) for i in (0, 8))


def test_a_stateful_model_keeps_a_style_for_each_seat():
    table = played("auction", 2, 14, reveal="winner")
    found = worlds(table.game, table.view(0), 50, model="stranger")
    assert sight(found.table(0), 0) == sight(table, 0)


def test_a_model_that_hears_events_is_told_just_what_its_seat_was():
    class Listener:
        hears_events = True

        def initial_state(self, seeds):
            return np.zeros((len(seeds), 1), np.int64)

        def step(self, state, decisions):
            for row, seat in enumerate(decisions.events.seats.tolist()):
                heard.add((seat, int(state[row, 0]), *decisions.events.of(row)[:, 0].tolist()))
            return uniform(decisions.observation, decisions.action_mask), state + 1

    table, heard = auction("none", 1), set()
    assert worlds(table.game, table.view(0), 5, model=Listener())
    expected, read = set(), [0] * 3
    for earlier in Record.of(table).steps():
        if (seat := earlier.seat) and len(earlier.decisions) < len(table.decisions):
            kinds = [row[0] for row in numbered(table.game.events, earlier.history(seat))]
            turn = sum(actor == seat for actor, _ in earlier.decisions)
            expected.add((seat, turn, *kinds[read[seat] :]))
            read[seat] = len(kinds)
    assert expected <= heard


def test_games_that_look_the_same_give_the_same_worlds():
    tables = [Table("guess"), Table("guess")]
    for table, secret, guess in zip(tables, (7, 290), (20, 200), strict=True):
        table.reset(secret, {"secret": secret})
        table.play(0, guess)
    one, other = (worlds(table.game, table.view(1), 5, seed=3) for table in tables)
    assert all(one.table(i).snapshot() == other.table(i).snapshot() for i in range(5))
    assert one.table(0).snapshot() != worlds("guess", tables[0].view(1), 5).table(0).snapshot()


def test_plain_rules_give_the_same_worlds_and_rollouts():
    table = auction("winner", 4)
    both = [worlds(table.game, table.view(0), 20, compiled=flag) for flag in (True, False)]
    assert both[0].table(3).snapshot() == both[1].table(3).snapshot()
    assert np.array_equal(*(each.rollouts(30).rewards for each in both))


def test_plain_rules_choose_among_more_actions_than_a_byte_counts():
    table = Table("guess", players=2, tiers=0)
    table.reset(1)
    table.play(0, 7)
    both = [worlds(table.game, table.view(1), 20, compiled=flag) for flag in (True, False)]
    assert both[0].table(3).snapshot() == both[1].table(3).snapshot()


def test_rollouts_from_worlds_find_the_worth_of_a_guess():
    table = Table("guess", players=2, tiers=0)
    table.reset(1, {"secret": 7})
    table.play(0, 7)
    result = worlds(table.game, table.view(1), 5000).rollouts(10_000, action=150)
    assert (result.rewards[:, 1] > 0).mean() == pytest.approx(0.625, abs=0.025)


def test_a_view_that_no_game_gives_has_no_worlds_and_says_so():
    table = auction("none", 1)
    view = table.view(0)
    with pytest.warns(FewWorldsWarning, match="no world of auction"):
        found = worlds(table.game, replace(view, observation=view.observation + 1), 10)
    assert (len(found), found.effective_size, found.too_few) == (0, 0, True)
    with pytest.raises(ValueError, match="no world was found"):
        found.belief("evil")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda t: worlds(t.game, t.view(None)), "not a spectator's"),
        (lambda t: worlds(t.game, t), "needs one seat's view"),
        (lambda t: worlds("auction", t.view(0)), "not of auction with these options"),
        (lambda t: worlds(make_game("dice"), t.view(0)), "not of dice"),
        (lambda t: worlds(t.game, t.view(0), 0), "count must be"),
        (lambda t: worlds(t.game, t.view(0), replays=0), "replays must be"),
        (lambda t: worlds(t.game, t.view(0), model="nobody"), "has no agent 'nobody'"),
        (lambda t: worlds(t.game, t.view(0), model=lambda o, m: 0 * m), "not all 0"),
        (lambda t: worlds(t.game, t.view(0), 5).belief("demon"), "a belief must be"),
        (lambda t: worlds(t.game, t.view(0), 5).table(5), "i must be"),
        (lambda t: worlds(t.game, t.view(0), 5).rollouts(1, action=3), "cannot play 'bid 2'"),
        (lambda t: worlds(t.game, t.view(0), previous=worlds(t.game, t.view(1), 5)), "this seat"),
    ],
)
def test_bad_input_is_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call(auction("none", 1))
