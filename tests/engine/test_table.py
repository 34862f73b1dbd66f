import pickle
import sys
import weakref

import pytest

from jinx_envs import Table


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
