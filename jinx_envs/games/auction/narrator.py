"""How an auction ended."""

from typing import Any

from jinx_envs.engine.narration import Narrator, listed
from jinx_envs.games.auction.state import TEAMS


class AuctionNarrator(Narrator):
    def outcome(self, table: Any) -> str:
        if not table.game.teams:
            return super().outcome(table)
        members = [[s for s, own in enumerate(table.teams) if own == team] for team in (0, 1)]
        totals = [sum(int(table.true_state.won[seat]) for seat in seats) for seats in members]
        first, second = (1, 0) if totals[1] > totals[0] else (0, 1)

        def side(team: int) -> str:
            return f"{TEAMS[team]} ({listed([table.names[seat] for seat in members[team]])})"

        verdict = "The teams draw" if totals[0] == totals[1] else f"{TEAMS[first].title()} wins"
        return (
            f"{verdict}: {side(first)} won lots worth {totals[first]:,} in all, "
            f"and {side(second)} won {totals[second]:,}."
        )

    def scoring(self, table: Any, seat: int) -> str:
        if table.game.teams:
            team = TEAMS[table.teams[seat]]
            return f"You were {team}. The winning team scores 1 each, and the other -1."
        s = table.true_state
        paid = table.game.options.gold - int(s.purse[seat])
        return f"You won lots worth {int(s.won[seat]):,}, and paid {paid} gold."
