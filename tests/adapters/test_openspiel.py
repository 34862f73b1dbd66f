"""The number game and the auction, as OpenSpiel's own algorithms see them."""

import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest

pyspiel = pytest.importorskip("pyspiel")

from open_spiel.python.algorithms import best_response, cfr, exploitability  # noqa: E402
from open_spiel.python.algorithms.expected_game_score import policy_value  # noqa: E402

from jinx_envs import Table  # noqa: E402
from jinx_envs.openspiel import from_openspiel, load, to_openspiel  # noqa: E402
from jinx_training.exploit import exploit  # noqa: E402

Utility = pyspiel.GameType.Utility


def play(game, *names):
    state = game.new_initial_state()
    for name in names:
        state.apply_action(state.string_to_action(name))
    return state


def walk(state):
    yield state
    for action in state.legal_actions():
        yield from walk(state.child(action))


@pytest.mark.parametrize(
    "name",
    [
        "jinx_guess",
        "jinx_guess(players=3,low=-2,high=4,tiers=4,rounds=2,submission=open)",
        "jinx_guess(players=4,tiers=0,rounds=3,returns=win_chance)",
        "jinx_auction",
        "jinx_auction(players=4,evil=2,days=3,values=[2 5],payoff=team,reveal=bids)",
    ],
)
def test_openspiels_own_checker_passes(name):
    pyspiel.random_sim_test(pyspiel.load_game(name), num_sims=3, serialize=True, verbose=False)


def test_a_jinx_steals_the_win_and_the_loser_saw_only_its_own_entry():
    game = load("guess", high=5)
    entered = ("secret 2", "order 0", "guess 3", "guess 5")
    state = play(game, *entered)
    assert state.information_state_string(0) == (
        "player_0\nround round=1\n> guess 3\nguessed seat=0 number=3"
    )
    assert play(game, *entered, "no move", "jinx player_0").returns() == [-1, 1]
    with pytest.raises(ValueError, match="action 1 is not legal"):
        state.apply_action(1)
    assert state.history() == [1, 0, 3, 5]


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_copied_game_plays_on(clone):
    game = clone(load("auction", days=2, values=[4, 10]))
    assert play(game, "lot 10", "bid 3", "bid 2", "lot 4", "bid 0", "bid 1").returns() == [7, 1]
    game = pyspiel.load_game("jinx_guess(high=4,returns=win_chance)")
    assert (str(clone(game)), clone(game).min_utility()) == (str(game), 0)


def test_a_solver_and_a_converted_policy_survive_a_pickle():
    game = load("guess", tiers=0)
    solver = cfr.CFRSolver(game)
    solver.evaluate_and_update_policy()
    both = solver, pickle.loads(pickle.dumps(solver))
    for each in both:
        each.evaluate_and_update_policy()
    policies = [from_openspiel(game, each.average_policy(), 0) for each in both]
    table = Table(game.rules)
    table.reset(0)
    seen = table.observe(0)
    assert np.array_equal(policies[0](*seen), pickle.loads(pickle.dumps(policies[1]))(*seen))


def test_clones_and_restored_states_play_on_alone():
    game = load("auction", days=2, values=[4, 10])
    state = play(game, "lot 10", "bid 3", "bid 2")
    _, restored = pyspiel.deserialize_game_and_state(pyspiel.serialize_game_and_state(game, state))
    for twin in (state.clone(), restored, pickle.loads(pickle.dumps(state))):
        for name in ("lot 4", "bid 0", "bid 1"):
            twin.apply_action(twin.string_to_action(name))
        assert twin.returns() == [7, 1]
    assert state.chance_outcomes() == [(0, 0.5), (1, 0.5)]


@pytest.mark.parametrize(
    ("name", "options", "counts"),
    [
        # A first decision, then one for each own number.
        ("guess", {"high": 2}, [3, 3]),
        # Going first, or after either number.
        ("guess", {"high": 2, "tiers": 0, "submission": "open"}, [3, 3]),
        # Round two follows 2 secrets x 6: two numbers each, and two winners where they tie.
        ("guess", {"high": 2, "tiers": 0, "rounds": 2}, [13, 13]),
        # Day two follows a pass, a lost bid or a won bid.
        ("auction", {"gold": 1, "days": 2}, [4, 4]),
        # Good, or evil with either partner.
        ("auction", {"players": 3, "evil": 2, "gold": 1, "payoff": "team"}, [3, 3, 3]),
    ],
)
def test_information_states_hold_what_a_seat_knows_and_no_more(name, options, counts):
    seen = [{} for _ in counts]
    for state in walk(load(name, **options).new_initial_state()):
        if (seat := state.current_player()) >= 0:
            view = state.observation_tensor(seat), state.legal_actions()
            assert seen[seat].setdefault(state.information_state_string(seat), view) == view
    assert [len(states) for states in seen] == counts


@pytest.mark.parametrize(
    ("name", "options", "utility", "bounds"),
    [
        ("guess", {"high": 1}, Utility.ZERO_SUM, (-1, 1)),
        ("guess", {"players": 3, "high": 1, "tiers": 0, "rounds": 2}, Utility.ZERO_SUM, (-1, 2)),
        ("guess", {"high": 1, "returns": "win_chance"}, Utility.GENERAL_SUM, (0, 1)),
        ("guess", {"tiers": 0, "returns": "win_chance"}, Utility.CONSTANT_SUM, (0, 1)),
        ("auction", {"gold": 2, "days": 3}, Utility.GENERAL_SUM, (-2, 18)),
        ("auction", {"gold": 1, "evil": 1, "payoff": "team"}, Utility.ZERO_SUM, (-1, 1)),
        (
            "auction",
            {"players": 3, "gold": 1, "evil": 1, "payoff": "team"},
            Utility.GENERAL_SUM,
            (-1, 1),
        ),
    ],
)
def test_the_stated_utilities_are_those_of_the_tree(name, options, utility, bounds):
    game = load(name, **options)
    ends = np.array([s.returns() for s in walk(game.new_initial_state()) if s.is_terminal()])
    assert (game.min_utility(), game.max_utility()) == (ends.min(), ends.max()) == bounds
    assert game.get_type().utility == utility
    totals = set(ends.sum(axis=1))
    assert game.utility_sum() == (totals.pop() if len(totals) == 1 else None)


def test_a_seeded_table_and_the_bridge_play_the_same_game():
    game = load("auction", players=5, evil=2, days=3, values=[1, 4, 9])
    table, state, rng = Table(game.rules), game.new_initial_state(), np.random.default_rng(0)
    table.reset(7)
    answered = 0
    while not table.over:
        for _, _, answer in table.chances()[answered:]:
            state.apply_action(answer)
            answered += 1
        for seat in range(5):
            assert state.observation_tensor(seat) == table.observe(seat)[0].tolist()
        action = rng.choice(state.legal_actions())
        state.apply_action(action)
        table.play(table.seat, action)
    assert answered == 5
    assert state.returns() == table.returns


def test_cfr_plus_drives_exploitability_down():
    game = load("guess", high=3, tiers=1)
    solver = cfr.CFRPlusSolver(game)
    before = exploitability.exploitability(game, solver.average_policy())
    for _ in range(20):
        solver.evaluate_and_update_policy()
    assert before > 0.3
    assert exploitability.exploitability(game, solver.average_policy()) < 0.01


def test_the_best_reply_to_uniform_play_has_its_known_win_chance():
    game = load("guess", high=5, returns="win_chance")
    root, policy = game.new_initial_state(), to_openspiel(game, "random")
    assert policy_value(root, [policy] * 2) == pytest.approx([4 / 9] * 2)
    assert best_response.BestResponsePolicy(game, 0, policy).value(root) == pytest.approx(0.78)


def test_a_policy_comes_back_from_openspiel_unchanged():
    game = load("auction", gold=2)
    spiel = to_openspiel(game, lambda _, mask: mask * np.array([9, 1, 2, 5]))
    state = play(game, "lot 10")
    assert spiel.action_probabilities(state) == {1: 0.125, 2: 0.25, 3: 0.625}
    policy = from_openspiel(game, spiel, seat=0)
    assert policy(*state.observe(0)).tolist() == [0, 0.125, 0.25, 0.625]
    with pytest.raises(ValueError, match=r"seat 0 .* never decides"):
        policy(*state.observe(1))


def test_a_policy_that_needs_its_memory_does_not_come_back():
    class Remembering:
        def action_probabilities(self, state):
            return {1 if "day=1 value=1" in state.information_state_string() else 2: 1.0}

    game = load("auction", gold=1, days=3, values=[1, 2])
    with pytest.raises(ValueError, match="acts on memories"):
        from_openspiel(game, Remembering(), seat=0)


@pytest.mark.parametrize("weights", [[[1, 0, 0]], [[0, np.nan, 1]], [[0, -1, 2]], [[1, 1]]])
def test_unusable_probabilities_are_refused(weights):
    game = load("auction", gold=1)
    with pytest.raises(ValueError, match="the policy"):
        to_openspiel(game, lambda *_: weights).action_probabilities(play(game, "lot 10"))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: load("dice"), "one of guess, auction"),
        (lambda: load("guess", colour=1), "no option 'colour'"),
        (lambda: load("guess", returns="wins"), "returns must be one of"),
        (lambda: pyspiel.load_game("jinx_guess(players=1)"), "players must be"),
        (lambda: pyspiel.load_game("jinx_auction(values=ten)"), "values must look like"),
    ],
)
def test_bad_parameters_are_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_openspiel_is_needed_only_by_the_bridge():
    code = "import sys; sys.modules['pyspiel'] = None; import jinx_envs; import jinx_envs.openspiel"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stderr.strip().endswith('pip install ".[openspiel]"')


def lopsided(observation, mask):
    """Uneven odds that change with the observation, so that a move depends on the number."""
    lean = observation @ np.linspace(1, 3, observation.shape[-1])
    weights = mask * np.exp(2 * np.sin(np.arange(mask.shape[-1]) * (1.7 + lean[..., None])))
    return weights / weights.sum(axis=-1, keepdims=True)


@pytest.fixture(
    scope="module",
    params=[
        "jinx_guess(players=2,high=3,returns=win_chance)",
        "jinx_guess(players=3,high=1,returns=win_chance)",
        "jinx_guess(players=3,high=4,tiers=0,returns=win_chance)",
        "jinx_guess(players=4,high=2,tiers=0,returns=win_chance)",
        "jinx_auction(players=2,values=[3 10])",
        "jinx_auction(players=3)",
        "jinx_auction(players=4,gold=3)",
    ],
)
def small_game(request):
    return pyspiel.load_game(request.param)


@pytest.mark.parametrize("agent", ["random", "scripted", lopsided])
def test_our_exact_gains_are_openspiels(small_game, agent):
    ours = exploit(small_game.rules, agent)
    theirs = exploitability.nash_conv(small_game, to_openspiel(small_game, agent), False)
    assert ours.exact
    assert ours.gain == pytest.approx(theirs.player_improvements, abs=1e-6, rel=0)
    assert ours.nash_conv == pytest.approx(theirs.nash_conv, abs=1e-6, rel=0)


def test_the_comparison_notices_a_slightly_different_policy():
    game = load("auction")
    nudged = to_openspiel(game, lambda seen, mask: lopsided(seen, mask) + 1e-4 * mask)
    gap = exploitability.nash_conv(game, nudged) - exploit(game.rules, lopsided).nash_conv
    assert abs(gap) > 1e-4


@pytest.mark.parametrize(("name", "options"), [("guess", {}), ("auction", {"days": 2, "gold": 3})])
def test_a_resampled_state_looks_the_same_to_the_player_and_differs_beneath(name, options):
    game, rng = load(name, **options), np.random.default_rng(0)
    state, sampler = game.new_initial_state(), pyspiel.UniformProbabilitySampler(0, 0.0, 1.0)
    while len(state.history()) < 4 or state.current_player() != 1:
        state.apply_action(int(rng.choice(state.legal_actions())))
    twins = [state.resample_from_infostate(1, sampler) for _ in range(20)]
    assert {twin.current_player() for twin in twins} == {1}
    assert {twin.information_state_string() for twin in twins} == {state.information_state_string()}
    assert len({twin.history_str() for twin in twins}) > 1


def test_ismcts_searches_without_peeking():
    from open_spiel.python.algorithms import ismcts, mcts

    game = load("guess", tiers=0)

    def search(secret, peeking):
        state, rng = game.new_initial_state(), np.random.RandomState(0)
        state.apply_action(secret)
        while state.is_chance_node():
            state.apply_action(0)
        evaluator, sampler = (
            mcts.RandomRolloutEvaluator(1, rng),
            pyspiel.UniformProbabilitySampler(0, 0.0, 1.0),
        )
        bot = ismcts.ISMCTSBot(game, evaluator, 1.0, 200, random_state=rng)
        bot.set_resampler(
            lambda state, player: (
                state.clone() if peeking else state.resample_from_infostate(player, sampler)
            )
        )
        return dict(bot.get_policy(state))

    assert search(0, False) == search(2, False)
    assert search(0, True) != search(2, True)
