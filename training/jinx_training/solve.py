"""Solves a game with its own exact method."""

from typing import Any

from jinx_agents.loading import no_solver
from jinx_agents.solver.solutions import Solution
from jinx_envs import Game, make_game
from jinx_training.exact import method_for


def solve(game: str | Game[Any], *, progress: bool = False, **options: Any) -> Solution:
    """A near-equilibrium for these options. Once saved, its path names an agent."""
    rules = make_game(game, **options)
    method = method_for(rules)
    if method is None:
        raise no_solver(rules)
    return Solution.of(rules, method.solve(rules, progress))
