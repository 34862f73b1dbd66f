"""`search` is honest, repeatable and bounded, and its rollouts find what wins."""

import numpy as np
import pytest

import jinx_agents
import jinx_envs
from jinx_agents.search import Budget
from jinx_agents.search.clocktower import Search
from jinx_agents.search.clocktower import agent as deciding
from jinx_agents.search.clocktower.company import company
from jinx_agents.search.clocktower.rollouts import appraise
from jinx_agents.strangers.clocktower.policy import Strangers, memories
from jinx_benchmarks.matches import evaluate
from jinx_envs.engine.runtime.policy import choose, seated
from jinx_envs.engine.runtime.sampling import Sampler
from jinx_envs.games.clocktower import cast

GAME = jinx_envs.make_game("clocktower")


def play(game, agent, seed, seat=0):
    """Yields the table before each decision of the agent, and its answer."""
    table, sampler = jinx_envs.Table(game), Sampler([seed])
    table.reset(seed)
    strangers = [seated(Strangers(game), game, each) for each in range(game.players)]
    own = seated(agent, game, seat)
    while not table.over:
        if table.seat != seat:
            table.play(table.seat, choose(strangers[table.seat], table, table.seat, sampler))
            continue
        chances = own.probabilities(table)
        yield table, chances[0]
        table.play(seat, int(sampler.weighted(chances, table.observe(seat)[1][None])[0]))


def answers(agent, seed):
    return np.array([chances for _, chances in play(GAME, agent, seed)])


def say(table, *turns):
    for words in turns:
        table.play(table.seat, table.game.parse_action(table.seat, words))


def test_a_seed_repeats_and_no_budget_is_the_plain_policy():
    first, again = (answers(jinx_agents.load(GAME, "search:16,48"), 3) for _ in range(2))
    plain = answers(jinx_agents.load(GAME, "selfplay"), 3)
    assert np.array_equal(first, again)
    assert answers(Search(GAME, Budget(0, 0)), 3) == pytest.approx(plain, abs=1e-5)
    assert np.abs(first[:6] - plain[:6]).max() > 0.01


def test_two_games_that_look_alike_get_the_same_answer():
    def answer(*others):
        table = jinx_envs.Table(GAME)
        table.reset(0, {"seating": ["soldier", *others]})
        for _ in range(2):
            say(table, *(f"claim {each}" for each in CLAIMS))
        return seated(Search(GAME, Budget(16, 48)), GAME, 0).probabilities(table)

    one = answer("imp", "scarletwoman", "virgin", "slayer", "mayor", "ravenkeeper")
    other = answer("monk", "undertaker", "imp", "scarletwoman", "mayor", "ravenkeeper")
    assert (one > 0).sum() > 1
    assert np.array_equal(one, other)


CLAIMS = "soldier", "monk", "undertaker", "virgin", "slayer", "mayor", "ravenkeeper"


def test_no_decision_goes_over_its_budget(monkeypatch):
    spent = []

    def counted(worlds, actions, count, *rest):
        spent.append((len(worlds), len(actions) * count))
        return appraise(worlds, actions, count, *rest)

    monkeypatch.setattr(deciding, "appraise", counted)
    for seed in range(3):
        answers(Search(GAME, Budget(10, 50)), seed)
    assert spent
    assert all(worlds <= 10 and rollouts <= 50 for worlds, rollouts in spent)


@pytest.mark.parametrize("valued", [False, True])
def test_rollouts_find_the_shot_that_wins(valued):
    table = jinx_envs.Table(GAME)
    seating = ["slayer", "imp", "baron", "saint", "butler", "mayor", "soldier"]
    table.reset(0, {"seating": seating})
    while not GAME.layout.split(table.observe(table.seat)[0])["phase"][1]:
        table.play(table.seat, int(table.observe(table.seat)[1].argmax()))
    say(table, *(f"claim {each}" for each in ["slayer", "imp", *seating[2:]]))
    worlds = jinx_envs.worlds(GAME, table.view(0), 200, model="stranger")
    shots = np.array([GAME.parse_action(0, f"shoot player_{seat}") for seat in (1, 5)])
    strangers, network = Strangers(GAME), jinx_agents.load(GAME, "selfplay") if valued else None
    returns = appraise(
        worlds, shots, 100, 0, strangers, strangers.initial_state(shots[:1]), network
    )
    # Whoever claims the Imp is the Demon in many worlds, and then only the shot at it wins at once.
    hits = worlds.holds("demon")[worlds.draw(100, 0), 1]
    assert hits.mean() > 0.2
    assert (returns[0, hits] == 1).mean() > max(0.85, (returns[0, ~hits] == 1).mean() + 0.1)
    assert returns[0, hits].mean() > returns[1, hits].mean()


def test_strangers_who_take_over_keep_to_what_they_have_said():
    table = jinx_envs.Table(GAME)
    seating = ["soldier", "imp", "baron", "saint", "recluse", "mayor", "virgin"]
    table.reset(0, {"seating": seating})
    say(table, "pass", "claim chef", *["pass"] * 6, "report chef", *["pass"] * 5, "number 1")
    strangers = Strangers(GAME)
    states = company(strangers, table.view(0), strangers.initial_state(np.arange(1)), np.arange(9))
    liars = memories(states[:, 1].copy())
    assert set(liars["persona"]) == {cast.CHEF}
    assert liars["told"].all()
    assert not memories(states[:, 2].copy())["told"].any()
    assert len(set(liars["heed"])) == 9


@pytest.mark.parametrize(
    "options", [{"script": "bad_moon_rising"}, {"script": "sects_and_violets", "players": 5}]
)
def test_it_plays_scripts_that_selfplay_does_not(options):
    game = jinx_envs.make_game("clocktower", **options)
    agent = jinx_agents.load(game, "search:8,24")
    assert agent.network is None
    for table, chances in play(game, agent, 1):
        assert chances @ table.observe(0)[1] == pytest.approx(1)


def test_it_beats_random_a_game_at_a_time(monkeypatch):
    rows, step = set(), Search.step
    monkeypatch.setattr(Search, "step", lambda *given: rows.add(len(given[1])) or step(*given))
    assert evaluate(GAME, "search:4,0", games=12, team="evil").win_rate > 0.6
    assert rows == {1}


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("search:100", "write a budget as search:WORLDS,ROLLOUTS"),
        ("search:-1,5", "write a budget"),
        ("search:0,5", "worlds must be at least 1"),
        ("search:99999,0", "worlds must be"),
    ],
)
def test_a_bad_budget_is_refused(name, cause):
    with pytest.raises(ValueError, match=cause):
        jinx_agents.load(GAME, name)
