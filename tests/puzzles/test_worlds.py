"""Told that good seats are truthful, `worlds` solves published puzzles from one seat's view."""

import pytest

from puzzles import conventions, reading, testimony
from puzzles.driver import is_evil

if not reading.published():
    pytest.skip("needs the published puzzles", allow_module_level=True)

from puzzles.test_published import PLAYABLE, opened


@pytest.mark.parametrize("name", ["03b", "19", "29", "43", "63"])
def test_it_finds_the_published_world_and_no_other(name):
    """`python -m puzzles.testimony` tries them all."""
    puzzle, solutions = opened(name)
    assert testimony.solve(puzzle, solutions, 600) == (testimony.published(solutions), {})


def why(name, turned=None, **changes):
    """Of the last published seating with some changes, if only that good player turns evil."""
    puzzle, solutions = opened(name)
    roles = testimony.published(solutions)[-1] | changes
    ending = {each: role for each, role in roles.items() if not is_evil(role) and each != turned}
    return conventions.why_unlisted(puzzle, roles, [ending])


@pytest.mark.parametrize("name", PLAYABLE)
def test_no_convention_bars_a_published_seating(name):
    puzzle, solutions = opened(name)
    assert not any(conventions.miscast(puzzle, each) for each in testimony.published(solutions))


def test_a_planted_wrong_seating_is_not_explained_away():
    assert why("55") == conventions.FITS
    # The Clockmaker's 4 is then true under a Vortox. That is said aloud, so it is no convention.
    assert why("55", Jasmine="oracle", Matt="witch") == conventions.UNEXPLAINED
    assert why("65", turned="Dan") == conventions.FITS
    # The Klutz has then pointed at the Witch. Leaving out the Artist's formula does not mend that.
    assert why("65", turned="Fraser", Dan="witch", Fraser="mutant") == conventions.UNEXPLAINED


def test_a_seating_that_breaks_a_convention_is_told_by_which():
    assert why("55", Jasmine="oracle", Steph="witch", Matt="mutant") == conventions.MUTANT
    assert why("55", You="mutant") == conventions.BARRED
