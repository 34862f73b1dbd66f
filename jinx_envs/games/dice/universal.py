"""The board game's layout for any number of players."""

from jinx_envs.engine import Field
from jinx_envs.engine.universal import SEAT, Universal
from jinx_envs.games.dice.options import MAX_PLAYERS


class DiceUniversal(Universal):
    max_seats = MAX_PLAYERS

    def fields(self) -> list[Field]:
        common = self.widened("board", "supply", "won", "turn", per=SEAT)
        if not self.game.choice:
            return common
        return [*common, *self.widened("rerolls", per=SEAT), *self.widened("dice", "landing")]
