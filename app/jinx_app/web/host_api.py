"""What the host's token can do: make tables, and see their links."""

import asyncio
import re
from typing import Any

from fastapi import APIRouter, Depends, HTTPException, Request
from pydantic import BaseModel

from jinx_app.web.guards import Limiter, bearer, is_token
from jinx_app.web.lobby import Lobby, Seat
from jinx_app.web.stored import rebuild, seats_of
from jinx_envs import Record, game_names, make_game

LISTED = 200
_WORD = re.compile("[A-Za-z0-9_]*")
_OR_A_FILE = re.compile(r",? or [^,]*\bfile\b.*")  # a request cannot name one
# By game and agent, what the host is told on seating it.
CAUTIONS = {
    "clocktower": {
        "ppo": "The talk of ppo is not meant for people. It learnt to signal to its own copies, so "
        "do not read its claims and reports as clues. For a game with people, seat scripted."
    }
}


class NewSeat(BaseModel):
    name: str
    agent: str | None = None


class NewTable(BaseModel):
    game: str
    options: dict[str, Any] = {}
    seats: list[NewSeat]


def host_only(lobby: Lobby) -> Any:
    """A dependency that lets only the host's token through."""
    limiter = Limiter(rate=50, burst=500)

    async def check(request: Request) -> None:
        is_host = is_token(bearer(request), lobby.host_token)
        limiter.spend(is_host)
        if not is_host:
            raise HTTPException(403, "This needs the private link that the server printed.")

    return Depends(check)


def _catalogue(lobby: Lobby, name: str) -> dict[str, Any]:
    game = make_game(name)
    specs, defaults = game.options.specs(), game.options.as_dict()
    options = {
        key: {
            "default": defaults.get(key, getattr(game.options, key)),
            "accepts": _OR_A_FILE.sub("", spec.accepts),
            "meaning": _OR_A_FILE.sub("", spec.meaning),
        }
        for key, spec in specs.items()
    }
    facts = {"name": name, "title": game.title, "players": specs["players"].bounds}
    agents = {"agents": lobby.agent_names(name), "cautions": CAUTIONS.get(name, {})}
    return {**facts, "options": options, **agents}


def _check_plain(wanted: NewTable) -> None:
    """Some options can name a file, and a request must not make the server open one."""
    for key, spec in make_game(wanted.game).options.specs().items():
        value = wanted.options.get(key)
        if not isinstance(value, str):
            continue
        # Even a bare word can be a file in the working folder, so it must be a listed choice.
        unlisted = "file" in spec.accepts and value not in spec.accepts.split(", ")
        if unlisted or not _WORD.fullmatch(value):
            raise ValueError(f"{key} cannot name a file here; give a known name or a list")


def _listing(lobby: Lobby, row: Any) -> dict[str, Any]:
    seats = [
        {key: seat[key] for key in ("name", "agent", "token")}
        for seat in seats_of(lobby.database, row["id"])
    ]
    return {
        **{key: row[key] for key in ("id", "game", "started", "finished", "flag")},
        "seats": seats,
    }


def host_routes(lobby: Lobby) -> APIRouter:
    router = APIRouter(prefix="/api/host", dependencies=[host_only(lobby)])

    def stored(table_id: int) -> Any:
        for row in lobby.database.rows(
            "SELECT * FROM tables WHERE id = ?", min(max(table_id, 0), 2**62)
        ):
            return row
        raise HTTPException(404, "there is no such table")

    @router.get("/games")
    async def games() -> list[dict[str, Any]]:
        return [_catalogue(lobby, name) for name in game_names()]

    @router.get("/tables")
    async def tables() -> list[dict[str, Any]]:
        query = "SELECT * FROM tables WHERE purpose IS NULL ORDER BY id DESC LIMIT ?"
        return [_listing(lobby, row) for row in lobby.database.rows(query, LISTED)]

    @router.post("/tables")
    async def create(wanted: NewTable) -> dict[str, Any]:
        _check_plain(wanted)
        game = make_game(wanted.game, **{**wanted.options, "players": len(wanted.seats)})
        agents = [seat.agent for seat in wanted.seats if seat.agent is not None]
        await asyncio.to_thread(lobby.prepare, game, agents)
        seats = [Seat(seat.name.strip(), seat.agent) for seat in wanted.seats]
        return _listing(lobby, stored(lobby.create(game, seats)))

    @router.get("/tables/{table_id}/record")
    async def record(table_id: int) -> dict[str, Any]:
        row = stored(table_id)
        if not row["finished"]:  # the host may be playing, and a record gives away every secret
            raise HTTPException(403, "the game is not over")
        return Record.of(rebuild(lobby.database, row)).as_dict()

    return router
