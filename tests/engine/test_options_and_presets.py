import numpy as np
import pytest

from jinx_envs import Batch, Table, make_game


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"players": 1}, "players must be a whole number from 2 to 16, not 1"),
        ({"players": 17}, "players must be"),
        ({"players": "4"}, "players must be"),
        ({"players": 4.0}, "players must be"),
        ({"players": None}, "players must be"),
        ({"tiers": True}, "tiers must be"),
        ({"tiers": 5}, "tiers must be a whole number from 0 to 4"),
        ({"rounds": 0}, "rounds must be"),
        ({"rounds": 1001}, "rounds must be a whole number from 1 to 1,000"),
        ({"high": 10_001}, "high must be"),
        ({"low": 5, "high": 4}, "high must be"),
        ({"low": -(2**40)}, "low must be"),
        ({"submission": "secret"}, "submission must be one of sealed, open"),
        ({"player": 4}, "no option 'player'; it has players, low"),
        ({"max_cycles": 0}, "max_cycles must be"),
    ],
)
@pytest.mark.parametrize("make", [Table, Batch])
def test_a_bad_option_is_named_with_what_it_accepts(make, options, cause):
    with pytest.raises(ValueError, match=cause):
        make("guess", **options)


def test_an_unknown_game_lists_the_known():
    with pytest.raises(ValueError, match=r"no game 'chess'.*guess"):
        make_game("chess")


def test_numpy_integers_become_plain_ones():
    assert type(make_game("guess", players=np.int8(3)).options.players) is int


@pytest.mark.parametrize("names", [["Al"], ["Al", "Al"], "Al", [1, 2]])
def test_names_must_be_one_different_text_for_each_seat(names):
    with pytest.raises(ValueError, match="names must be 2 different names"):
        Table("guess", players=2, names=names)


def test_an_action_is_read_whatever_its_case_and_punctuation():
    game = make_game("guess", players=2, low=-2, high=2)
    assert game.parse_action(0, "  Meta-Jinx @BO! ", ["Al", "Bo"]) == 11
    assert (game.parse_action(0, "guess -2"), game.parse_action(0, "guess 2")) == (1, 5)
    with pytest.raises(ValueError, match="'guess 3' is not an action"):
        game.parse_action(0, "guess 3")


def test_names_that_differ_only_in_case_or_symbols_are_not_confused():
    game, names = make_game("guess", high=1, tiers=1), ["Bo", "bo", "🙂", "🙃"]
    assert [game.parse_action(0, f"jinx {name}", names) for name in names] == [3, 4, 5, 6]
    with pytest.raises(ValueError, match="could mean 'jinx Bo' or 'jinx bo'"):
        game.parse_action(0, "jinx BO", names)


def secrets_of(table):
    while not table.over:
        table.play(table.seat, 1)
    return [event["secret"] for event in table.history(0) if event.kind == "revealed"]


def dealt(presets=None, **options):
    table = Table("guess", tiers=0, rounds=3, **options)
    table.reset(0, presets)
    return table


def test_presets_are_used_in_order_and_leave_later_luck_alone():
    assert secrets_of(dealt({"secret": [7, 8]})) == [7, 8, secrets_of(dealt())[2]]


def test_a_preset_given_midway_fixes_the_next_draw():
    table = dealt()
    table.preset(secret=9)
    assert secrets_of(table)[1] == 9


def test_a_reset_drops_unused_presets():
    table = dealt({"secret": [7, 8, 9]})
    table.reset(0)
    assert secrets_of(table) == secrets_of(dealt())


@pytest.mark.parametrize(
    ("presets", "cause"),
    [
        ({"secret": 301}, "preset secret must be a whole number from 1 to 300"),
        ({"secret": "7"}, "preset secret must be"),
        ({"die": 1}, "no chance 'die'; it has secret, order, first_seat"),
        ({"order": 2}, "preset answer 2 is not legal for this order"),
        ({"secret": [1] * 97}, "at most 96"),
        ([137], "presets must map"),
    ],
)
def test_a_bad_preset_leaves_the_game_in_progress_alone(presets, cause):
    table = dealt({"secret": [7, 8, 9]})
    table.play(0, 1)
    with pytest.raises(ValueError, match=cause):
        table.reset(1, presets)
    assert table.seat == 1
    assert secrets_of(table) == [7, 8, 9]


def test_a_preset_refused_midway_undoes_the_step_until_it_is_cleared():
    table = dealt(players=2)
    table.preset(order=5)
    table.play(0, 1)
    before = table.snapshot()
    with pytest.raises(ValueError, match="not legal"):
        table.play(1, 1)
    assert table.snapshot() == before
    table.clear_presets()
    assert secrets_of(table) == secrets_of(dealt(players=2))
