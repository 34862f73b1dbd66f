import pytest
from town import Town


def town_of(**options):
    return Town({0: "klutz", 2: "chef", 5: "imp", 6: "baron"}, **options)


@pytest.mark.parametrize(("seat", "winner"), [(5, "evil"), (6, "evil"), (3, None)])
def test_a_klutz_killed_at_night_points_at_the_demon_and_loses(seat, winner):
    town = town_of().choose(5, "imp", 0).to_day(2)
    assert town.legal(0) == {"declare klutz"}
    assert town.declare(0, "klutz", f"choose p{seat}").winner == winner


def test_any_other_seat_may_pretend_or_pass():
    town = town_of().choose(5, "imp", 2).to_day(2)
    assert town.legal(2) == {"declare klutz", "pass"}
    assert town.declare(2, "klutz", "choose p5").winner is None


def test_an_evil_seat_with_the_lot_loses_for_evil():
    town = town_of(lots=["klutz"]).buy(6).nominate(1, 6, {0, 1, 2, 3})
    assert town.declare(6, "klutz", "choose p5").winner == "good"
