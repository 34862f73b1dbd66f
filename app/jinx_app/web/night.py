"""A brisk night: people choose at once, and their choices are played in the rules' order.

The night is played out of sight, on a copy, and seats see the table of dusk until dawn. Its length
is fixed at dusk from public facts: a first call, and a further call for each stretch of the order
in which someone might be woken whom dusk could not foresee.
"""

import asyncio
from typing import TYPE_CHECKING

from jinx_app.web.bots import Bots
from jinx_app.web.offers import MoveError, Offer, question_of, rehearse
from jinx_app.web.stored import skip_idle_beats
from jinx_app.web.timing import LAST_MOMENT, OWN_SHARE, Span, now
from jinx_envs import Table

if TYPE_CHECKING:
    from jinx_app.web.live_table import LiveTable

FIRST_CALL = 1.5  # steps, since a seat may have a lot to use as well as its own ability
_AGAIN = " again"  # marks a question as it is put in a later call


class Night:
    def __init__(self, live: "LiveTable", bots: Bots) -> None:
        assert live.game.lookahead
        self._live, self._bots, self._lookahead = live, bots, live.game.lookahead
        self._table, self._idled = live.table.copy(), 0
        self._table.words = live.table.words  # shared, since a deletion may remove some
        for seat, action in live.held:  # from before a restart
            self._idled += skip_idle_beats(self._table)
            self._table.play(seat, action)

        step, dusk = live.lobby.timing.night_step, now()
        spare, dawn = (1 - OWN_SHARE) * step, dusk + FIRST_CALL * step
        self._first_call, self._calls = Span(dusk, dawn - spare), {}
        for place in self._lookahead.surprises(live.table):
            self._calls[place] = Span(dawn, dawn + step - spare)
            dawn += step
        self._dawn, self._last_moment = dawn, dawn - LAST_MOMENT * step

        self._people = set(filter(live.attended, range(live.game.players)))
        self._foreseen: dict[int, dict[str, Offer]] = {seat: {} for seat in self._people}
        for seat, copies in self._lookahead.ahead(live.table).items():
            for copy in copies if seat in self._people else ():
                question = question_of(copy, seat)
                self._foreseen[seat].setdefault(question.key, Offer(copy, question, dusk))
        live.ahead = {seat: list(offers.values()) for seat, offers in self._foreseen.items()}
        live.clocks, live.night = dict.fromkeys(self._people, self._first_call), Span(dusk, dawn)

    async def run(self) -> tuple[Table, int]:
        """At dawn, the table and the number of beats in which nobody decided."""
        async with asyncio.TaskGroup() as group:
            group.create_task(self._end_first_call())
            await self._play_out()
        await asyncio.sleep(self._dawn - now())
        return self._table, self._idled

    async def _end_first_call(self) -> None:
        await asyncio.sleep(self._first_call.end - now())
        self._live.ahead = {}
        self._live.notify()

    async def _play_out(self) -> None:
        table = self._table
        while not table.over and table.game.secret_beat(table.view(0)):
            if not table.owed:
                table.idle()
                self._idled += 1
                continue
            before = len(self._live.held)
            async with asyncio.TaskGroup() as group:
                for seat in table.owing:
                    group.create_task(self._serve(seat))
            for seat, action in self._live.held[before:]:
                table.play(seat, action)

    async def _serve(self, seat: int) -> None:
        live, table, since = self._live, self._table, now()
        if seat in self._people:
            key, view = question_of(table, seat).key, table.view(seat)
            asked = live.game.continues(view) or await self._consult(seat, key)
            key += _AGAIN if live.early.of(seat, key + _AGAIN) else ""
            for move in live.early.waiting(seat, key)[:1]:
                if view.action_mask[move.action]:
                    live.commit_early(move, move.action)
                    return
            live.flag("a player timed out" if asked else "a choice came too late in the night")
        decision = await self._bots.decide(table, seat, self._last_moment - now())
        live.commit(seat, decision, now() - since)

    def _answered(self, seat: int, offer: Offer) -> bool:
        given = [move.action for move in self._live.early.of(seat, offer.question.key)]
        return rehearse(offer.table, seat, given) is None

    def _still_stands(self, seat: int, key: str) -> bool:
        given = [move.action for move in self._live.early.waiting(seat, key)]
        news = self._table.history(seat)[len(self._live.table.history(seat)) :]
        try:
            return rehearse(self._table, seat, given) is None and not self._lookahead.upsets(news)
        except MoveError:
            return False

    async def _consult(self, seat: int, key: str) -> bool:
        """Give a person their chance to answer. False if the night has no call left for it."""
        live = self._live
        if offer := self._foreseen[seat].pop(key, None):
            left = self._first_call.end - now()
            answered = await live.until(lambda: self._answered(seat, offer), left)
            if not answered or self._still_stands(seat, key):
                return True
        place = self._lookahead.place(self._table)
        call = next((span for last, span in self._calls.items() if place <= last), None)
        if call is None or call.end <= now():
            return False
        await asyncio.sleep(call.start - now())
        question = question_of(self._table, seat)._replace(key=key + _AGAIN)
        late = Offer(self._lookahead.alone(self._table, seat), question, now())
        live.woken[seat], live.ahead[seat], live.clocks[seat] = self._table.copy(), [late], call
        live.notify()
        await live.until(lambda: self._answered(seat, late), call.end - now())
        live.ahead.pop(seat, None)
        live.notify()
        return True
