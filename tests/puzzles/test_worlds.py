"""Told that good seats are truthful, `worlds` solves published puzzles from one seat's view."""

import pytest

from jinx_envs import worlds
from puzzles import reading, testimony

if not reading.published():
    pytest.skip("needs the published puzzles", allow_module_level=True)

from puzzles.test_published import ids, opened


@pytest.mark.filterwarnings("ignore::jinx_envs.FewWorldsWarning")
@pytest.mark.parametrize("name", ["03a", "03b", "19", "77"])
def test_it_finds_the_published_world_and_no_other(name):
    puzzle, solutions = opened(name)
    game, view = testimony.view_of(puzzle, solutions[0])
    found = worlds(game, view, 1000, model="truthful")
    assert list(testimony.deals(found, puzzle)) == [ids(each) for each in solutions]
