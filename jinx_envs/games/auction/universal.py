"""The auction's layout for any number of players, and of evil ones."""

import numpy as np

from jinx_envs.engine import Field
from jinx_envs.engine.universal import SEAT, Named, Universal, category, one_hot_place
from jinx_envs.games.auction.observation import OWN
from jinx_envs.games.auction.options import MAX_PLAYERS


class AuctionUniversal(Universal):
    max_seats, free = MAX_PLAYERS, ("players", "evil")

    def fields(self) -> list[Field]:
        o, most = self.game.options, self.max_seats
        return [
            *self.widened(*(field.name for field in self.game.layout.fields[:OWN])),
            category("evil_seats", (1,), "how many are evil", most),
            category(
                "rank", (1,), "a good seat's number, or an evil one's among evil, plus 1", most
            ),
            category("today", (1,), "the day, from 1", o.days + 1),
            category("purse", (1,), "the observer's gold, plus 1", o.gold + 1),
            Field("fellow", (self.seats,), "the other evil seats, for an evil observer", per=SEAT),
            *self.widened("last_winner", "all_won", "last_bids", "all_bids", per=SEAT),
        ]

    def fill(self, seen: Named, out: Named) -> None:
        o = self.game.options
        out["evil_seats"][:] = o.evil
        out["rank"][:, 0] = one_hot_place(seen["rank"])
        out["today"][:] = np.rint(seen["day"] * o.days) + 1
        out["purse"][:] = np.rint(seen["gold"] * o.gold) + 1
        out["fellow"][:, 1 : o.players] = seen["known_evil"]
