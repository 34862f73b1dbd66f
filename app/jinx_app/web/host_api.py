"""What the host's token can do: make tables, see their links, and remove them."""

import asyncio
from typing import Any

from fastapi import APIRouter, Depends, HTTPException, Request
from pydantic import BaseModel

from jinx_agents import agent_names as shipped_names
from jinx_app.web import options
from jinx_app.web.guards import Limiter, bearer, is_token
from jinx_app.web.lobby import Lobby, Seat
from jinx_app.web.stored import rebuild, seats_of
from jinx_envs import Record, game_names, make_game

LISTED = 200
# By game and agent, what the host is told on seating it.
CAUTIONS = {
    "clocktower": {
        "ppo": "The talk of ppo is not meant for people. It learnt to signal to its own copies, so "
        "do not read its claims and reports as clues. For a game with people, seat search."
    }
}


class NewSeat(BaseModel):
    name: str
    agent: str | None = None


class Settings(BaseModel):
    game: str
    options: dict[str, Any] = {}


class NewTable(Settings):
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
    facts = {"name": name, "title": game.title, "players": game.options.specs()["players"].bounds}
    names = lobby.agent_names(name)
    usual = "search" if "search" in shipped_names(name) else lobby.stand_in(game)
    agents = {"agents": names, "usual": usual, "cautions": CAUTIONS.get(name, {})}
    return {**facts, "options": options.controls(game), **agents}


def _fit(lobby: Lobby, wanted: Settings) -> dict[str, Any]:
    game = options.make_plain(wanted.game, wanted.options)
    misfits = {name: lobby.misfit(game, name) for name in lobby.agent_names(game.name)}
    return {
        "agents": [name for name, cause in misfits.items() if not cause],
        "misfits": [name for name, cause in misfits.items() if cause],
    }


def _listing(lobby: Lobby, row: Any) -> dict[str, Any]:
    seats = [
        {key: seat[key] for key in ("name", "agent", "token")}
        for seat in seats_of(lobby.database, row["id"])
    ]
    return {
        **{key: row[key] for key in ("id", "game", "started", "finished", "flag")},
        "seats": seats,
        "stranded": lobby.stranded.get(row["id"]),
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
        game = options.make_plain(wanted.game, {**wanted.options, "players": len(wanted.seats)})
        agents = [seat.agent for seat in wanted.seats if seat.agent is not None]
        await asyncio.to_thread(lobby.prepare, game, agents)
        seats = [Seat(seat.name.strip(), seat.agent) for seat in wanted.seats]
        return _listing(lobby, stored(lobby.create(game, seats)))

    @router.post("/preview")
    async def preview(wanted: Settings) -> dict[str, Any]:
        """The options with their defaults filled in, and what else they may hold."""
        game = options.make_plain(wanted.game, wanted.options)
        return {"options": game.options.as_dict(), "menus": game.menus()}

    @router.post("/agents")
    async def fitting_agents(wanted: Settings) -> dict[str, Any]:
        """Apart from the preview, since loading an agent may mean compiling it."""
        return await asyncio.to_thread(_fit, lobby, wanted)

    @router.post("/file")
    async def file(request: Request, game: str, option: str) -> dict[str, Any]:
        """The options that a file gives, such as a script's. The body is the file."""
        return options.read_file(game, option, await request.body())

    @router.delete("/tables/{table_id}")
    async def remove(table_id: int) -> dict[str, Any]:
        if stored(table_id)["purpose"] is not None:
            raise HTTPException(409, "a study's table goes only when its participants are deleted")
        lobby.database.run("DELETE FROM tables WHERE id = ?", table_id)
        lobby.forget(table_id)
        return {}

    @router.get("/tables/{table_id}/record")
    async def record(table_id: int) -> dict[str, Any]:
        row = stored(table_id)
        if not row["finished"]:  # the host may be playing, and a record gives away every secret
            raise HTTPException(403, "the game is not over")
        return Record.of(rebuild(lobby.database, row)).as_dict()

    return router
