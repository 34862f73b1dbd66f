import numpy as np
import pytest
from stateful_examples import moves_digest
from town import Town

import jinx_envs
from jinx_agents.strangers import clocktower as strangers
from jinx_benchmarks.playing import play_table
from jinx_envs.engine.policy import Actor, Decisions
from jinx_envs.games.clocktower import cast

SEATING = ["soldier", "monk", "virgin", "slayer", "mayor", "imp", "baron"]
CLAIMS = ["soldier", "monk", "virgin", "slayer", "mayor", "ravenkeeper", "undertaker"]
PLAIN = {
    **dict.fromkeys(("reserve", "bluffing", "reticence", "whispering", "vouching", "whim"), 0),
    **dict.fromkeys(("promising", "bussing", "thrift"), 0),
    **dict.fromkeys(("chatter", "heed", "conformity", "faith", "wariness", "zeal"), 1),
}


def test_no_weight_rounds_below_zero(monkeypatch):
    def rounded(minds, states, observations, masks, last, out):
        out[:, :2] = 1, -3e-17

    monkeypatch.setattr(strangers.policy, "_compiled", lambda: rounded)
    game = jinx_envs.make_game("clocktower")
    policy, blank = strangers.make(game), np.zeros((1, game.layout.size))
    decisions = Decisions(blank, np.ones((1, game.actions)), np.array([-1]))
    assert policy.step(policy.initial_state(np.array([0])), decisions)[0].min() == 0


def town_of(changes=(), **options):
    options = {"script": "trouble_brewing", "talk_rounds": 8, **options}
    return Town(dict(enumerate(SEATING)) | dict(changes), **options)


def everyone_claims(town, changes=()):
    for seat, claim in (dict(enumerate(CLAIMS)) | dict(changes)).items():
        town.to_prompt(seat, "talk").play(seat, f"claim {claim}")
    return town


def plans(town, seat, prompt, **traits):
    """What a stranger that sat down just now would do, with the chances."""
    game = town.to_prompt(seat, prompt).table.game
    policy = strangers.make(game, {"plain": PLAIN | traits})
    observation, mask = town.table.observe(seat)
    decisions = Decisions(observation[None], mask[None], np.array([-1]))
    chances = policy.step(policy.initial_state(np.array([0])), decisions)[0][0]
    names = game.named_actions(seat, town.table.names)
    return {names[action]: float(chances[action]) for action in np.flatnonzero(chances > 1e-3)}


def test_an_accusation_moves_a_listener_unless_it_pays_no_heed():
    town = everyone_claims(town_of()).say(2, "suspect p4")
    assert plans(town, 0, "talk") == {"suspect p4": 1.0}
    assert plans(town, 0, "talk", heed=0) == {"suspect p1": 1.0}


@pytest.mark.parametrize(
    "nonsense",
    [
        ["claim imp"],
        ["claim drunk"],
        ["report bluff", "name chef"],
        ["report chef", "number 0"],  # it has claimed another character
        ["report undertaker", "choose p1", "name monk"],  # nobody has been executed
    ],
)
def test_nonsense_makes_a_suspect_of_its_speaker_and_voids_its_accusations(nonsense):
    town = everyone_claims(town_of()).say(6, "suspect p4")
    assert plans(town, 0, "talk") == {"suspect p4": 1.0}
    assert plans(town.say(6, *nonsense), 0, "talk") == {"suspect p6": 1.0}


def test_a_credible_accuser_outweighs_one_that_accuses_everybody():
    town = everyone_claims(town_of()).say(2, "suspect p4")
    for seat in (1, 3, 5):
        town.say(6, f"suspect p{seat}")
    assert plans(town, 0, "talk") == {"suspect p4": 1.0}


def test_a_report_counts_once_however_often_it_is_repeated():
    report = ("report investigator", "choose p3", "choose p4", "name spy")
    town = everyone_claims(town_of(), {6: "investigator"}).say(6, *report)
    assert set(plans(town, 0, "talk")) <= {"suspect p3", "suspect p4"}
    town.say(1, "suspect p5").say(2, "suspect p5").say(3, "suspect p5")
    assert plans(town, 0, "talk") == {"suspect p5": 1.0}
    town.say(6, *report).say(6, *report)
    assert plans(town, 0, "talk") == {"suspect p5": 1.0}


def test_two_versions_of_one_clue_give_their_speaker_away():
    town = everyone_claims(town_of(), {6: "chef"}).say(6, "report chef", "number 0")
    assert plans(town, 0, "talk") != {"suspect p6": 1.0}
    assert plans(town.say(6, "report chef", "number 1"), 0, "talk") == {"suspect p6": 1.0}


def chance_of_bidding(lot, seat, town=None):
    town = town or everyone_claims(town_of(lots=[lot], talk_rounds=1))
    return 1 - plans(town, seat, "bid").get("bid 0", 0)


def test_a_lot_is_worth_what_it_would_tell_or_do():
    assert chance_of_bidding("fortuneteller", 0) > 0.9
    assert 0.1 < chance_of_bidding("chef", 0) < 0.7
    assert chance_of_bidding("sweetheart", 0) == pytest.approx(0)
    assert chance_of_bidding("witch", 6) > chance_of_bidding("witch", 0) + 0.2


def test_a_night_clue_is_worthless_on_the_last_day_and_a_shot_is_not():
    for lot, chance in (("fortuneteller", 0), ("slayer", 1)):
        town = town_of({2: "chef"}, lots=[lot], talk_rounds=1)
        town.execute(1).choose(5, "imp", 2).execute(3).choose(5, "imp", 4)
        assert chance_of_bidding(lot, 0, town) == pytest.approx(chance)


@pytest.fixture(scope="module")
def said():
    game = jinx_envs.make_game("clocktower")
    tables = (play_table(game, [strangers.make(game)] * 7, seed) for seed in range(80))
    return [each for table in tables for each in jinx_envs.statements(table)]


def test_both_teams_bluff_and_whisper_and_neither_talks_nonsense(said):
    for team in ("good", "evil"):
        own = [each for each in said if each.team == team]
        assert any(each.listener is not None for each in own)
        assert any(each.kind == "claim" and each.sincere is False for each in own)
        assert np.mean([each.possible is False for each in own]) < 0.01


def test_good_reports_what_it_learnt_and_evil_makes_its_clues_up(said):
    def sincere(team):
        return np.mean([e.sincere for e in said if e.team == team and e.kind == "report"])

    assert sincere("good") == 1
    assert sincere("evil") < 0.3


def edges():
    luck = np.random.default_rng(0)
    return {
        f"edge {n}": {name: luck.choice([t.least, t.most]) for name, t in strangers.TRAITS.items()}
        for n in range(40)
    }


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"players": 5, "talk_rounds": 0, "auction": False},
        {"players": 9, "script": "buyers_remorse", "auction_timing": "late"},
        {"players": 15, "script": "buyers_remorse", "talk_rounds": 1},
        {
            "script": [c.id for c in cast.CHARACTERS[:44]],
            "lots": ["spy", "imp", "artist", "barber"],
        },
    ],
)
@pytest.mark.parametrize("styles", [None, edges()], ids=["practice", "edges"])
def test_it_plays_legally_even_when_half_its_moves_are_made_for_it(options, styles):
    games = 4 if options.get("players") == 15 else 24
    batch = jinx_envs.Batch("clocktower", games, 0, **options)
    policy, step, rows = strangers.make(batch.game, styles), batch.reset(), np.arange(games)
    fresh = policy.initial_state(np.arange(games * batch.players)).reshape(games, batch.players, -1)
    state, last = fresh.copy(), np.full((games, batch.players), -1)
    for _ in range(400):
        own = rows, step.seat
        decisions = Decisions(step.observation, step.action_mask, last[own])
        chances, state[own] = policy.step(state[own], decisions)
        assert chances.min() >= 0
        assert np.allclose((chances * step.action_mask).sum(axis=1), 1, atol=1e-4)
        chosen = batch.sampler.weighted(chances, step.action_mask)
        last[own] = np.where((rows + step.seat) % 2, chosen, batch.random_actions())
        step = batch.step(last[own])
        state[step.ended], last[step.ended] = fresh[step.ended], -1


def test_games_among_strangers_end():
    batch = jinx_envs.Batch("clocktower", 100, 0, script="buyers_remorse")
    actor, step, ended, truncated = Actor(batch, "stranger"), batch.reset(), 0, 0
    for _ in range(500):
        step = batch.step(actor.act(step))
        ended, truncated = ended + step.ended.sum(), truncated + step.truncated.sum()
    assert ended > 200
    assert truncated <= 0.01 * ended


@pytest.mark.parametrize(
    ("script", "digest"), [("trouble_brewing", "e8ca6c0921b5"), ("buyers_remorse", "9dff3462b270")]
)
def test_the_practice_styles_keep_their_play(script, digest):
    game = jinx_envs.make_game("clocktower", script=script)
    assert moves_digest(game, strangers.make(game), games=200, steps=300) == digest


def test_strangers_for_other_options_say_so():
    policy = strangers.make(jinx_envs.make_game("clocktower", players=5))
    step = jinx_envs.Batch("clocktower", 1, 0).reset()
    decisions = Decisions(step.observation, step.action_mask, np.array([-1]))
    with pytest.raises(ValueError, match="load them with the env's options"):
        policy.step(policy.initial_state(np.array([0])), decisions)


@pytest.mark.parametrize("players", [6, 10])
def test_they_finish_games_of_the_last_characters_with_legal_moves(players):
    batch = jinx_envs.Batch(
        "clocktower", 24, seed=0, script=list(cast.NUMBERS)[84:], players=players
    )
    actor, step, won = Actor(batch, strangers.make(batch.game)), batch.reset(), 0
    while won < 24:
        actions = actor.act(step)
        assert step.action_mask[np.arange(24), actions].all()
        step = batch.step(actions)
        won += step.rewards.any(axis=1).sum()
