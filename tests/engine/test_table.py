import json
import pickle
import sys
import weakref

import numpy as np
import pytest

from jinx_envs import Record, Table, rollouts


@pytest.fixture(params=[True, False], ids=["compiled", "plain"])
def table(request):
    table = Table("guess", players=2, compiled=request.param)
    table.reset(0)
    return table


def test_a_view_comes_in_arrays_that_the_caller_alone_holds(table):
    arrays = table.observe(0)
    assert [(a.dtype.name, a.flags.owndata, a.flags.writeable) for a in arrays] == [
        ("float32", True, True),
        ("int8", True, True),
    ]
    watched = [weakref.ref(array) for array in arrays]
    del arrays
    assert [each() for each in watched] == [None, None]


def test_observing_keeps_no_memory(table):
    before = sys.getallocatedblocks()
    for _ in range(2000):
        table.observe(1)
    assert sys.getallocatedblocks() - before < 200


@pytest.mark.parametrize("seat", [-2, 0, 2, 64])
@pytest.mark.parametrize("action", [0, 1])
def test_a_seat_that_owes_nothing_cannot_play(table, seat, action):
    table.play(0, 5)
    before = table.snapshot()
    with pytest.raises(ValueError, match=f"seat {seat} owes no decision"):
        table.play(seat, action)
    assert (table.snapshot(), table.decisions) == (before, [(0, 5)])


def test_an_action_is_named_by_text(table):
    with pytest.raises(ValueError, match="must be text, not 3"):
        table.game.parse_action(0, 3)


def test_a_fraction_is_no_seat(table):
    with pytest.raises(TypeError):
        table.play(table.seat + 0.5, 1)


def test_a_table_unpickled_from_read_only_memory_leaves_it_alone():
    table, buffers = Table("guess"), []
    table.reset(0)
    data = pickle.dumps(table, 5, buffer_callback=buffers.append)
    shared = [bytes(buffer) for buffer in buffers]
    one, other = (pickle.loads(data, buffers=shared) for _ in range(2))
    one.play(0, 5)
    assert other.snapshot() == table.snapshot() != one.snapshot()


BY_SEAT = {
    "observe": lambda table, seat: [array.tolist() for array in table.observe(seat)],
    "glance": lambda table, seat: table.glance(seat, {}),
    "history": lambda table, seat: table.history(seat),
    "view": lambda table, seat: json.dumps(table.view(seat).seat),
    "text": lambda table, seat: table.text(seat),
    "svg": lambda table, seat: table.svg(seat),
    "rgb": lambda table, seat: table.rgb(seat).tobytes(),
    "illegal": lambda table, seat: str(table.illegal(seat, 1)),
    "redealt": lambda table, seat: table.redealt(seat, 1).history(1),
    "rollouts": lambda table, seat: rollouts(table, seat, 2, 0).rewards.tolist(),
}


@pytest.mark.parametrize("call", BY_SEAT.values(), ids=BY_SEAT)
def test_only_a_seat_of_the_table_is_taken_for_one(table, call):
    for seat in (2, 99, -1, 2**31, 2**64, 1.5, 0.0, True, "", "1", [0], np.float32(1)):
        with pytest.raises(ValueError, match="seat must be from 0 to 1, not"):
            call(table, seat)


@pytest.mark.parametrize("call", BY_SEAT.values(), ids=BY_SEAT)
def test_a_numpy_integer_is_a_seat(table, call):
    table.play(0, 5)
    assert call(table, np.int8(1)) == call(table, np.uint64(1)) == call(table, 1)


@pytest.mark.parametrize("kind", [np.int8, np.uint8, np.int64, np.uint64])
def test_a_game_played_with_numpy_integers_is_the_same_game(table, kind):
    def record(whole):
        table.deal(whole(3), [(whole(0), whole(7))])
        table.queue([(whole(0), whole(9))], whole(0))
        table.play(whole(0), whole(5))
        return json.dumps(Record.of(table).as_dict())

    assert record(kind) == record(int)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda t: t.deal(-1, ()), "seed must be"),
        (lambda t: t.deal(2**63, ()), "seed must be"),
        (lambda t: t.deal(1.0, ()), "seed must be"),
        (lambda t: t.deal(None, ()), "seed must be"),
        (lambda t: t.deal(1, [(0, 1), (9, 1)]), "a kind of chance must be"),
        (lambda t: t.deal(1, [(0, 2**31)]), "a preset answer must be"),
        (lambda t: t.deal(1, {"secret": 1}), "presets must be .kind, answer. pairs"),
        (lambda t: t.queue([(0, 1), (0, -2)], 1), "a preset answer must be"),
        (lambda t: t.queue([(0, 1.5)], 1), "a preset answer must be"),
        (lambda t: t.queue([0, 1], 1), "presets must be .kind, answer. pairs"),
        (lambda t: t.queue([(0, 1)], 2), "at must be"),
        (lambda t: t.glance(0, None), "out must be a dict"),
        (lambda t: t.illegal(0, 999), "an action must be"),
        (lambda t: t.redealt(0, -1), "seed must be"),
    ],
)
def test_a_bad_call_names_its_cause_and_changes_nothing(table, call, cause):
    table.play(0, 5)
    before = table.snapshot(), Record.of(table)
    with pytest.raises(ValueError, match=cause):
        call(table)
    assert (table.snapshot(), Record.of(table)) == before


@pytest.mark.parametrize(
    "call", [Table.idle, Table.state, Record.of, lambda t: t.play(0, 1), lambda t: t.glance(0, {})]
)
def test_no_rule_runs_before_the_deal(call):
    with pytest.raises(RuntimeError, match="call reset"):
        call(Table("guess"))


def test_a_glance_is_an_observation_in_a_dict(table):
    seen = {}
    table.glance(1, seen)
    assert [seen[key].tolist() for key in ("observation", "action_mask")] == [
        array.tolist() for array in table.observe(1)
    ]


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("Bo\nAction: pass", r"Bo\nAction: pass"),
        ("Bo\r\x0b\x0c\x1c\x85\u2028\u2029", r"Bo\r\x0b\x0c\x1c\x85\u2028\u2029"),
        ("\x1b[2JBo\x9b\u202e", r"\x1b[2JBo\x9b\u202e"),
        *[(name, name) for name in ("Zoë O'Neil", "李\u3000雷", "ب\u200cس", "👩\u200d🔬", "a\\b")],
    ],
)
def test_a_name_stays_one_line_of_text(name, kept):
    table = Table("guess", players=2, names=[name, "Cy"])
    table.reset(0)
    table.play(0, 5)
    table.play(1, 6)
    assert f"{kept} guesses 5." in [event.text for event in table.history(0)]
    assert f"jinx {kept}" in table.game.named_actions(1, table.names)
    assert Record.of(table).replay().names == (kept, "Cy")


def test_a_stored_game_opens_though_its_names_differ_only_in_line_breaks(table):
    stored = Record.of(table).as_dict() | {"names": ["A B", "A\nB"]}
    assert Record.from_dict(stored).replay().names == ("A B", r"A\nB")
