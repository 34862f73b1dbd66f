"""The decisions of one table's agents and stand-ins."""

import logging
from collections.abc import Hashable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from jinx_envs import Table
from jinx_envs.engine.jit.intrinsics import random_bits
from jinx_envs.engine.runtime.policy import choose, uniform
from jinx_envs.engine.runtime.sampling import Sampler
from jinx_envs.engine.streams import WEB_TABLE

if TYPE_CHECKING:
    from jinx_app.web.live_table import LiveTable

log = logging.getLogger("jinx")


class Decision(NamedTuple):
    action: int
    made_by: str
    words: str = ""


class Bots:
    def __init__(self, live: "LiveTable") -> None:
        self._live = live
        self._chairs: dict[tuple[int, str], Hashable] = {}  # where each agent's memory is kept
        self._taken = 0

    async def decide(self, table: Table, seat: int, seconds: float) -> Decision:
        """That of the seat's agent or stand-in, or a random one if that fails."""
        live, lobby = self._live, self._live.lobby
        agent, table = live.agents[seat] or lobby.stand_in(live.game), table.copy()
        turn = sum(actor == seat for actor, _ in table.decisions)
        luck = random_bits(table.seed or 0, WEB_TABLE + (turn << 4) + seat)
        if (seat, agent) not in self._chairs:
            self._taken += 1
            self._chairs[seat, agent] = live.id, self._taken
        players = lobby.players(agent, live.id)
        think = partial(players.choose, self._chairs[seat, agent], table, seat, luck)
        try:
            action, words = await lobby.agent_threads.run(agent, think, seconds)
        except (RuntimeError, TimeoutError) as error:
            log.warning("table %d: %s failed: %s", live.id, agent, str(error) or "it took too long")
            live.flag("an agent failed")
            self._vacate(seat, agent)  # an abandoned thread may still be changing its memory
            return Decision(choose(uniform, table, seat, Sampler([luck])), "stand-in")
        return Decision(action, "agent" if live.agents[seat] else "stand-in", words)

    def _vacate(self, seat: int, agent: str) -> None:
        if (chair := self._chairs.pop((seat, agent), None)) is not None:
            self._live.lobby.players(agent, self._live.id).forget(chair)

    def dismiss(self) -> None:
        for seat, agent in list(self._chairs):
            self._vacate(seat, agent)
