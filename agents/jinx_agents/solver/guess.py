"""The number game's solver: a table of (number, move) chances, aimed at a rival at random."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jinx_agents.base import WeighingPolicy
from jinx_agents.loading import no_solver
from jinx_agents.solver.solutions import Solution, Tables, solve_command
from jinx_envs import Game
from jinx_envs.engine import Floats, Mask
from jinx_envs.games.guess import Guess
from jinx_envs.games.guess.steals import move_choices, read_move

MAX_PLAYERS = 4  # each further player makes the exact sums over ten times larger
COVERS = f"one sealed round with 2 to {MAX_PLAYERS} players"


def covers(game: Game[Any]) -> bool:
    if not isinstance(game, Guess):
        return False
    o = game.options
    return o.players <= MAX_PLAYERS and o.submission == "sealed" and o.rounds == 1


def aiming(players: int, tiers: int) -> NDArray[np.float64]:
    """The chance of each choice of move, by move, when every rival is an equally likely target."""
    if not tiers:
        return np.ones((1, 1))
    spread = np.zeros((2 * tiers, move_choices(tiers, players)))
    for choice in range(spread.shape[1]):
        move, steps = read_move(choice, tiers, players)
        spread[move, choice] = steps != 0
    return spread / spread.sum(axis=1, keepdims=True)


class Solver(WeighingPolicy[Guess]):
    def __init__(self, game: Guess, tables: Tables) -> None:
        super().__init__(game)
        if not covers(game):
            raise no_solver(game, COVERS)
        o = game.options
        spread = aiming(o.players, o.tiers)
        entries, shape = tables.get("entries"), (o.numbers, len(spread))
        if entries is None or entries.shape != shape:
            raise ValueError(f"this game's solution needs a table 'entries' of the shape {shape}")
        if not ((entries >= 0).all() and abs(entries.sum(dtype=float) - 1) < 1e-4):
            raise ValueError("the table 'entries' must hold chances that sum to 1")
        self.entries = entries.astype(np.float64)
        """The chance of each (number, move), with moves numbered as in `steals.MOVES`."""
        self._numbers = self.entries.sum(axis=1)
        # A number that is never played may still be forced on the agent.
        moves = np.where(self._numbers[:, None] > 0, self.entries, self.entries.sum(axis=0))
        self._moves = (moves / moves.sum(axis=1, keepdims=True)) @ spread

    def weigh(self, observation: Floats, mask: Mask) -> NDArray[Any]:
        numbers = self.game.options.numbers
        weights = np.zeros(mask.shape, np.float32)
        weights[:, 1 : 1 + numbers] = self._numbers
        if self.game.options.tiers:
            scaled = self.game.layout.split(observation)["number"][:, 0]
            own = np.rint(scaled * (numbers - 1)).astype(int)
            weights[:, 1 + numbers :] = self._moves.take(own, axis=0, mode="clip")
        return weights


from_tables = Solver


def make(game: Guess) -> Solver:
    if not covers(game):
        raise no_solver(game, COVERS)
    solution = Solution.load(Path(__file__).with_name(f"guess-{game.players}.safetensors"))
    if cause := solution.misfit(game):
        raise ValueError(
            f"the solver that comes with guess does not fit: {cause}. "
            f"Make a solution, and give its file as the agent: {solve_command(game)}"
        )
    return Solver(game, solution.tables)
