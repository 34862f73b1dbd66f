"""Puts the routes and pages together, and serves them."""

import asyncio
import socket
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from jinx_app.web.database import DatabaseError
from jinx_app.web.guards import Guard, bearer, is_token
from jinx_app.web.host_api import host_routes
from jinx_app.web.lobby import Lobby, StrandedError
from jinx_app.web.offers import MoveError
from jinx_app.web.seat_api import seat_routes

STATIC = Path(__file__).with_name("static")


def make_app(lobby: Lobby, more: Sequence[APIRouter] = ()) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        lobby.resume()
        checkpoints = asyncio.create_task(lobby.keep_file_current())
        try:
            yield
        finally:
            checkpoints.cancel()
            lobby.close()

    async def unavailable(request: Request, error: Any) -> JSONResponse:
        lobby.report(error)
        for_host = is_token(bearer(request), lobby.host_token)
        detail = (
            str(error) if for_host else "The server cannot save just now; please tell the host."
        )
        return JSONResponse({"detail": detail}, 503, {"retry-after": "5"})

    async def stranded(_: Request, error: Exception) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 503, {"retry-after": "5"})

    async def too_late(_: Request, error: Exception) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 409)

    async def refuse(_: Request, error: Exception) -> JSONResponse:
        cause = str(error)
        if isinstance(error, RequestValidationError):
            first = error.errors()[0]
            cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
        return JSONResponse({"detail": cause.encode(errors="replace").decode()[:500]}, 400)

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.add_exception_handler(DatabaseError, unavailable)
    app.add_exception_handler(StrandedError, stranded)
    app.add_exception_handler(MoveError, too_late)
    app.add_exception_handler(ValueError, refuse)
    app.add_exception_handler(RequestValidationError, refuse)
    for router in (seat_routes(lobby), host_routes(lobby), *more):
        app.include_router(router)
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    app.add_middleware(Guard)
    return app


def listen(host: str, port: int) -> tuple[socket.socket, str]:
    """A listening socket, and its address for a link. Port 0 takes any free one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, OverflowError) as error:
        raise ValueError(f"cannot listen on {host}, port {port}: {error}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener, f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"


class _Server(uvicorn.Server):
    def __init__(self, settings: uvicorn.Config, lobby: Lobby) -> None:
        super().__init__(settings)
        self._lobby = lobby

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._lobby.end_long_polls()  # Uvicorn would cancel them, with a traceback for each
        await super().shutdown(sockets)


def serve(lobby: Lobby, listener: socket.socket, more: Sequence[APIRouter] = ()) -> None:
    # No access log, since it would keep people's addresses.
    settings = uvicorn.Config(
        make_app(lobby, more),
        access_log=False,
        log_level="warning",
        server_header=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=1,
    )
    _Server(settings, lobby).run([listener])
