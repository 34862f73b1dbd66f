"""The universal and compact encodings hold what the ordinary one does, in every interface."""

import hashlib

import gymnasium
import numpy as np
import pytest
from pettingzoo.test import api_test, parallel_api_test

import jinx_envs
from jinx_envs import Batch, Table, make_game
from jinx_envs.engine.policy import Actor
from jinx_envs.games.clocktower import cast

TABLES = {
    "guess": [{"players": 2}, {"players": 16}],
    "dice_choice": [{"players": 2}, {"players": 6}],
    "auction": [{"players": 2}, {"players": 15, "evil": 14}],
    "clocktower": [
        {"players": 5, "auction": False},
        {"players": 8, "script": "buyers_remorse", "talk_rounds": 1},
        {"players": 9, "script": "bad_moon_rising", "max_days": 50},
        {"players": 15, "script": "sects_and_violets", "talk_rounds": 1},
    ],
}
EACH = [(game, options) for game, tables in TABLES.items() for options in tables]


def side_by_side(game, options, encoding, steps, games=6):
    plain, other = (
        Batch(game, games, 0, encoding=name, **options) for name in ("ordinary", encoding)
    )
    pair = plain.reset(), other.reset()
    for _ in range(steps):
        yield other, *pair
        pair = plain.step(plain.random_actions()), other.step(other.random_actions())


@pytest.mark.parametrize(
    ("game", "size", "actions", "digest"),
    [
        ("guess", 809, 335, "75acdc1e"),
        ("dice_choice", 348, 4, "0b69dc7c"),
        ("auction", 135, 9, "07c3ab2f"),
        ("clocktower", 5900, 1241, "221e6987"),
    ],
)
def test_every_table_has_the_layout_that_stored_weights_rely_on(game, size, actions, digest):
    for options in TABLES[game]:
        universal = make_game(game, **options).universal
        fields = [(f.name, f.shape, f.categories, f.per, f.points) for f in universal.layout.fields]
        found = hashlib.sha256(repr((fields, universal.seat_actions)).encode()).hexdigest()[:8]
        assert (universal.layout.size, universal.actions, found) == (size, actions, digest)


@pytest.mark.parametrize(("game", "options"), EACH)
def test_the_universal_encoding_plays_the_same_games_and_loses_nothing(game, options):
    meanings = {}
    for batch, plain, step in side_by_side(
        game, options, "universal", 300 if game == "clocktower" else 40
    ):
        universal, seen = batch.game.universal, step.observation
        layout = universal.layout
        assert (step.rewards == plain.rewards).all()
        assert (step.action_mask[:, universal.places] == plain.action_mask).all()
        assert step.action_mask.sum() == plain.action_mask.sum()
        assert ((layout.low <= seen) & (seen <= layout.high)).all()
        for ours, theirs in zip(seen, plain.observation, strict=True):
            assert meanings.setdefault(hash(ours.tobytes()), theirs.tobytes()) == theirs.tobytes()
    fields = layout.split(seen)
    assert all((fields[f.name] % 1 == 0).all() for f in layout.fields if f.categories)
    assert len(set(universal.action_names)) == universal.actions


def test_a_report_names_its_seats_and_character_by_the_catalogue():
    table = Table("clocktower", players=5, auction=False)
    table.reset(0)
    while not table.view(table.seat).action_mask[table.game.parse_action(0, "claim chef")]:
        table.play(table.seat, int(table.observe(table.seat)[1].argmax()))

    def say(seat, *steps):
        for words in steps:
            table.play(seat, table.game.parse_action(seat, words))

    for seat in range(5):
        say(seat, "claim poisoner" if seat in (3, 4) else "claim investigator")
    for seat in range(5):
        say(seat, "report investigator" if seat == 2 else "pass")
    while table.seat == 2 and table.view(2).fields["subject"].any():
        wanted = ("number 1", "choose player_0", "choose player_3", "name poisoner")
        mask = table.observe(2)[1]
        say(2, next(words for words in wanted if mask[table.game.parse_action(2, words)]))
    universal = table.game.universal
    seen = universal.layout.split(universal.observe(table.observe(1)[0]))
    (row,) = np.flatnonzero(seen["origin"] == 4)  # as seat 1 sees it, so seat 2 is one step on
    assert (seen["speaker"][row], seen["topic"][row]) == (2, cast.INVESTIGATOR + 1)
    assert seen["named_seats"][row].tolist() == [5, 3, 0]
    assert seen["named_characters"][row].tolist() == [0, 0, cast.POISONER + 1]
    assert (seen["fits_claim"][row].tolist(), seen["in_character"][row]) == ([0, 1, 0], 1)
    assert np.flatnonzero(seen["same_claim"][2]).tolist() == [3]
    assert seen["next_alive"][:5].argmax(axis=1).tolist() == [1, 2, 3, 4, 0]


def test_the_dice_outlook_counts_rolls():
    game = make_game("dice_choice")
    seen = np.zeros(game.layout.size, np.float32)
    fields = game.layout.split(seen)
    fields["board"][0, 0, 0] = fields["board"][1, 1, 0] = fields["turn"][0] = 1
    fields["dice"][0, 0] = fields["dice"][1, 1] = 1  # placing makes a pair, and a swap bumps
    out = game.universal.layout.split(game.universal.observe(seen))
    assert (4 * out["change"][0, :, :2]).tolist() == [[1, 2], [1, 2]]
    assert (4 * out["change"][1, :, 0]).tolist() == [0, -1]


@pytest.mark.parametrize(
    "options", [{}, *TABLES["clocktower"][1:], {"script": "sects_and_violets", "compiled": False}]
)
def test_compact_observations_are_the_ordinary_ones_in_bytes(options):
    steps = 300 if options.get("compiled", True) else 20
    for batch, plain, step in side_by_side("clocktower", options, "compact", steps, games=5):
        units = batch.game.compact_units
        assert step.observation.dtype == np.uint8
        assert (step.observation * units == plain.observation).all()
        if step.ended.any():
            assert (step.final_observation * units == plain.final_observation).all()
        assert (batch.observe(step.seat) == step.observation).all()


@pytest.mark.parametrize(("game", "encoding"), [("guess", "universal"), ("clocktower", "compact")])
def test_an_encoded_batch_fills_lent_arrays(game, encoding):
    batch = Batch(game, 3, seed=0, encoding=encoding)
    first = batch.reset(0)
    out = {name: np.ones_like(getattr(first, name)) for name in ("observation", "action_mask")}
    again = batch.reset(0, out=out)
    for name, array in out.items():
        assert getattr(again, name) is array
        assert (array == getattr(first, name)).all()


def test_bad_uses_are_named():
    batch = Batch("guess", 1, seed=0, encoding="universal")
    batch.reset()
    with pytest.raises(ValueError, match="action 310 in game 0 is masked"):
        batch.step([310])  # a jinx on a seat that this table lacks
    with pytest.raises(ValueError, match="from 0 to 334"):
        batch.step([335])
    with pytest.raises(ValueError, match="agents read ordinary observations"):
        Actor(batch, "scripted")
    with pytest.raises(ValueError, match="guess has no compact encoding"):
        Batch("guess", encoding="compact")
    with pytest.raises(ValueError, match="encoding must be one of ordinary, universal, not"):
        jinx_envs.env("clocktower", encoding="compact")


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_other_interfaces_have_the_same_spaces_at_any_table():
    api_test(jinx_envs.env("guess", encoding="universal", illegal="raise"), num_cycles=20)
    parallel_api_test(jinx_envs.parallel_env("guess", encoding="universal", illegal="raise"), 20)
    strict = {"encoding": "universal", "illegal": "raise", "opponents": "scripted"}
    one = gymnasium.make("jinx/Guess-v0", players=3, **strict).unwrapped
    many = gymnasium.make_vec("jinx/Guess-v0", 2, players=9, **strict)
    assert one.observation_space == many.single_observation_space
    assert one.action_space == many.single_action_space
    one.reset(seed=0, options={"seat": 0}), many.reset(seed=0)
    meta_jinx = one.parse_action(0, "meta jinx player_1")
    assert one.game.universal.action_names[meta_jinx] == "meta jinx +1"
    assert one.action_name(0, meta_jinx) == "meta jinx player_1"
    assert one.step(7)[4]["action_mask"][meta_jinx] == one.action_masks()[meta_jinx] == 1
    assert many.step(np.array([7, 7]))[4]["action_mask"][:, meta_jinx].all()
    assert many.step(np.array([meta_jinx] * 2))[2].all()
    assert one.step(meta_jinx)[2]
    assert one.action_name(0, meta_jinx + 5) == "meta jinx +6"
