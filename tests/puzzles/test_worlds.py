"""Told that good seats are truthful, `worlds` solves published puzzles from one seat's view."""

import pytest

from puzzles import reading, testimony

if not reading.published():
    pytest.skip("needs the published puzzles", allow_module_level=True)

from puzzles.test_published import opened


@pytest.mark.parametrize("name", ["03b", "19", "43", "63"])
def test_it_finds_the_published_world_and_no_other(name):
    """`python -m puzzles.testimony` tries them all."""
    puzzle, solutions = opened(name)
    assert testimony.solve(puzzle, solutions, 600) == testimony.published(solutions)
