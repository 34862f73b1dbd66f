"""What a seat's token can do: see its own view, move, and step through a finished game."""

import asyncio
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import JSONResponse
from pydantic import BaseModel, StrictInt

from jinx_app.web.guards import Limiter, bearer
from jinx_app.web.live_table import LiveTable, MoveError
from jinx_app.web.lobby import Lobby
from jinx_envs import Record

LONG_POLL = 25  # seconds, which is under what proxies usually allow
RECALLED = 4  # earlier lines shown with a step of a replay


class Move(BaseModel):
    turn: StrictInt
    action: StrictInt
    since: StrictInt = 0
    words: str = ""


def _reply(live: LiveTable, seat: int, since: int) -> JSONResponse:
    shown = live.show(seat)
    since = min(max(since, 0), shown["event_count"])
    events = [{"kind": e.kind, "text": e.text, **e.values} for e in shown["events"][since:]]
    return JSONResponse({**shown, "since": since, "events": events})


def _frame(record: Record, step: int) -> dict[str, Any]:
    """The picture after a step, all that the step told anyone, and the lines just before it."""
    told = 0
    for number, table in enumerate(record.steps()):
        if number == step - 1:
            told = len(table.history(None))
        elif number == step:
            events = table.history(None)
            return {
                "step": step,
                "last": len(record.actions),
                "svg": table.svg(None),
                "before": [event.text for event in events[:told] if event.text][-RECALLED:],
                "lines": [event.text for event in events[told:] if event.text],
            }
    raise HTTPException(404, "there is no such step")


def seat_routes(lobby: Lobby) -> APIRouter:
    router, limiter = APIRouter(prefix="/api/seat"), Limiter(rate=40, burst=120)

    def sitting(request: Request) -> tuple[LiveTable, int]:
        found = lobby.find(bearer(request))
        limiter.spend(found and (found[0].id, found[1]))  # strangers share one allowance
        if found is None:
            raise HTTPException(404, "This link opens no seat. Was all of it copied?")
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
        request: Request, tag: str = "", since: int = 0, ready: bool = True
    ) -> JSONResponse:
        """Answers once the view differs from the one with this `tag`, or after `LONG_POLL`.

        A person who is not `ready` can look without starting the game.
        """
        live, seat = sitting(request)
        if ready:
            live.arrive(seat)
        with suppress(TimeoutError):
            async with asyncio.timeout(LONG_POLL):
                while live.show(seat)["tag"] == tag and not lobby.stopping:
                    await live.changed()
        return _reply(live, seat, since)

    @router.post("/move")
    async def move(request: Request, move: Move) -> JSONResponse:
        live, seat = sitting(request)
        try:
            live.move(seat, move.turn, move.action, move.words)
        except MoveError as error:
            raise HTTPException(409, str(error)) from error
        return _reply(live, seat, move.since)

    @router.post("/back")
    async def back(request: Request) -> JSONResponse:
        live, seat = sitting(request)
        live.come_back(seat)
        return JSONResponse({})

    @router.get("/replay")
    async def replay(request: Request, step: int = 0) -> JSONResponse:
        live, _ = sitting(request)
        if not live.table.over:
            raise HTTPException(403, "the game is not over")
        return JSONResponse(await asyncio.to_thread(_frame, Record.of(live.table), step))

    return router
