"""What a seat's token can do: see its own view, move, and step through a finished game."""

import asyncio
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field, StrictInt

from jinx_app.web import seat_view
from jinx_app.web.guards import Limiter, bearer
from jinx_app.web.live_table import LiveTable
from jinx_app.web.lobby import Lobby
from jinx_envs import Record, Table

LONG_POLL = 25  # seconds, which is under what proxies usually allow
RECALLED = 4  # earlier lines shown with a step of a replay
MAX_STEPS = 16  # of one move
_NO_SEAT = "This link opens no seat. Was all of it copied, or has the table been removed?"


class Move(BaseModel):
    turn: StrictInt
    action: StrictInt
    since: StrictInt = 0
    words: str = ""
    then: list[StrictInt] = Field([], max_length=MAX_STEPS)
    question: str | None = None


class Hand(BaseModel):
    question: str
    action: StrictInt


def _reply(live: LiveTable, seat: int, since: int, clocks: bool = False) -> JSONResponse:
    shown = dict(live.show(seat))
    since = min(max(since, 0), shown["event_count"])
    told = zip(shown["events"][since:], shown.pop("lines")[since:], strict=True)
    shown["events"] = [{"kind": event.kind, "text": line, **event.values} for event, line in told]
    if clocks:
        shown["clocks"] = seat_view.clocks(live, seat)
    return JSONResponse({**shown, "since": since})


def _frame(record: Record, step: int) -> dict[str, Any]:
    """The picture after a step, all that the step told anyone, and the lines just before it."""
    told = 0
    for number, table in enumerate(record.steps()):
        if number == step - 1:
            told = len(table.history(None))
        elif number == step:
            lines = table.game.narrator.lines(table, table.history(None))
            return {
                "step": step,
                "last": len(record.actions),
                "svg": table.svg(None),
                "before": [line for line in lines[:told] if line][-RECALLED:],
                "lines": [line for line in lines[told:] if line],
            }
    raise HTTPException(404, "there is no such step")


def seat_routes(lobby: Lobby) -> APIRouter:
    router, limiter = APIRouter(prefix="/api/seat"), Limiter(rate=40, burst=120)

    def sitting(request: Request) -> tuple[LiveTable, int]:
        found = lobby.find(bearer(request))
        limiter.spend(found and (found[0].id, found[1]))  # strangers share one allowance
        if found is None:
            raise HTTPException(404, _NO_SEAT)
        return found

    @router.get("/about")
    async def about(request: Request) -> JSONResponse:
        live, seat = sitting(request)
        game = live.game
        facts = {"game": game.name, "title": game.title, "options": game.options.as_dict()}
        table = {"seat": seat, "names": live.table.names, "study": live.purpose is not None}
        rules = {"rules": game.how_to_play(), "patience": lobby.timing.patience}
        return JSONResponse({**facts, **table, **rules})

    @router.get("/view")
    async def view(
        request: Request, tag: str = "", since: int = 0, ready: bool = True, clocks: bool = False
    ) -> JSONResponse:
        """Answers once the view differs from the one with this `tag`, or after `LONG_POLL`.

        A person who is not `ready` can look without starting the game.
        """
        live, seat = sitting(request)
        if ready:
            live.arrive(seat)
        with suppress(TimeoutError):
            async with asyncio.timeout(LONG_POLL):
                while live.show(seat)["tag"] == tag and not (lobby.stopping or live.closed):
                    await live.changed()
        if live.closed and not lobby.stopping:
            raise HTTPException(404, _NO_SEAT)
        return _reply(live, seat, since, clocks)

    @router.post("/move")
    async def move(request: Request, move: Move) -> JSONResponse:
        """`then` has any further steps of the move, and `question` guards against a late one."""
        live, seat = sitting(request)
        live.move(seat, move.turn, move.action, move.words, move.then, move.question)
        return _reply(live, seat, move.since)

    @router.post("/draft")
    async def draft(request: Request, move: Move) -> JSONResponse:
        """What a move would say and need next. Nothing is played or stored."""
        (live, seat), actions = sitting(request), [move.action, *move.then]
        offer = live.rehearse(seat, move.turn, actions, move.question)
        return JSONResponse(seat_view.draft(offer, seat, actions))

    @router.post("/hand")
    async def hand(request: Request, hand: Hand) -> JSONResponse:
        live, seat = sitting(request)
        live.change_hand(seat, hand.question, hand.action)
        return JSONResponse({})

    @router.post("/back")
    async def back(request: Request) -> JSONResponse:
        live, seat = sitting(request)
        live.come_back(seat)
        return JSONResponse({})

    def finished(request: Request) -> Table:
        live, _ = sitting(request)
        if not live.table.over:
            raise HTTPException(403, "the game is not over")
        return live.table

    @router.get("/replay")
    async def replay(request: Request, step: int = 0) -> JSONResponse:
        return JSONResponse(await asyncio.to_thread(_frame, Record.of(finished(request)), step))

    @router.get("/chapters")
    async def chapters(request: Request) -> JSONResponse:
        table = finished(request).copy()
        return JSONResponse(await asyncio.to_thread(table.game.narrator.chapters, table))

    return router
