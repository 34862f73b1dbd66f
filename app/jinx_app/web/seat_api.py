"""What a seat's token can do: see its own view, move, and step through a finished game."""

import asyncio
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import JSONResponse
from pydantic import BaseModel, StrictInt

from jinx_app.web.guards import Limiter, bearer
from jinx_app.web.hall import Hall
from jinx_app.web.room import MoveError, Room
from jinx_envs import Record

LONG_POLL = 25  # seconds, which is under what proxies usually allow
RECALLED = 4  # earlier lines shown with a step of a replay


class Move(BaseModel):
    turn: StrictInt
    action: StrictInt
    since: StrictInt = 0


def _reply(room: Room, seat: int, since: int) -> JSONResponse:
    shown = room.show(seat)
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


def seat_routes(hall: Hall) -> APIRouter:
    router, limiter = APIRouter(prefix="/api/seat"), Limiter(rate=40, burst=120)

    def sitting(request: Request) -> tuple[Room, int]:
        found = hall.find(bearer(request))
        limiter.spend(found and (found[0].id, found[1]))  # strangers share one allowance
        if found is None:
            raise HTTPException(404, "This link opens no seat. Was all of it copied?")
        return found

    @router.get("/about")
    async def about(request: Request) -> JSONResponse:
        room, seat = sitting(request)
        game = room.game
        facts = {"game": game.name, "title": game.title, "options": game.options.as_dict()}
        table = {"seat": seat, "names": room.table.names, "study": room.participant is not None}
        rules = {"rules": game.how_to_play(), "patience": hall.timing.patience}
        return JSONResponse({**facts, **table, **rules})

    @router.get("/view")
    async def view(
        request: Request, tag: str = "", since: int = 0, ready: bool = True
    ) -> JSONResponse:
        """Answers once the view differs from the one with this `tag`, or after `LONG_POLL`.

        A person who is not `ready` can look without starting the game.
        """
        room, seat = sitting(request)
        if ready:
            room.arrive(seat)
        with suppress(TimeoutError):
            async with asyncio.timeout(LONG_POLL):
                while room.show(seat)["tag"] == tag and not hall.stopping:
                    await room.changed()
        return _reply(room, seat, since)

    @router.post("/move")
    async def move(request: Request, move: Move) -> JSONResponse:
        room, seat = sitting(request)
        try:
            room.move(seat, move.turn, move.action)
        except MoveError as error:
            raise HTTPException(409, str(error)) from error
        return _reply(room, seat, move.since)

    @router.post("/back")
    async def back(request: Request) -> JSONResponse:
        room, seat = sitting(request)
        room.come_back(seat)
        return JSONResponse({})

    @router.get("/replay")
    async def replay(request: Request, step: int = 0) -> JSONResponse:
        room, _ = sitting(request)
        if not room.table.over:
            raise HTTPException(403, "the game is not over")
        return JSONResponse(await asyncio.to_thread(_frame, Record.of(room.table), step))

    return router
