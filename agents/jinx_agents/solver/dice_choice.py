"""The house variant's solver: perfect play where the game is small enough, and else a search."""

from jinx_agents.solver.dice_search import Expectimax
from jinx_agents.solver.dice_small import Perfect, is_small, solution
from jinx_envs.games.dice import DiceChoice


def make(game: DiceChoice) -> Perfect | Expectimax:
    if is_small(game):
        return Perfect(game, {"chances": solution(game.options.pieces)})
    return Expectimax(game)


from_tables = Perfect
