"""Quick refusals, and headers that keep a page to itself. No address is read or kept."""

import secrets
import time
from collections.abc import Hashable

from fastapi import HTTPException, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY = 64 << 10
MAX_FILE, FILE_ROUTE = 1 << 20, "/api/host/file"
_HEADERS = [
    (b"content-security-policy", b"default-src 'self'; img-src 'self' data:; base-uri 'none'; "
     b"frame-ancestors 'none'; form-action 'self'"),
    (b"referrer-policy", b"no-referrer"),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-store"),
]  # fmt: skip


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        headers = dict(scope["headers"])
        length = headers.get(b"content-length", b"0")
        limit = MAX_FILE if scope["path"] == FILE_ROUTE else MAX_BODY
        # A body of unstated length is refused too, so nothing is ever read to find out.
        if b"transfer-encoding" in headers or len(length) > 9 or int(length) > limit:
            refusal = {"detail": f"a request must state its length, of at most {limit:,} bytes"}
            await JSONResponse(refusal, 413, {"connection": "close"})(
                scope, receive, send_with_headers
            )
        else:
            await self.app(scope, receive, send_with_headers)


class Limiter:
    """Lets each key make `burst` requests at once, and `rate` a second after that."""

    def __init__(self, rate: float, burst: int) -> None:
        self._rate, self._burst = rate, burst
        self._full_at: dict[Hashable, float] = {}

    def spend(self, key: Hashable) -> None:
        now = time.monotonic()
        full_at = max(self._full_at.get(key, now), now) + 1 / self._rate
        if (full_at - now) * self._rate > self._burst:
            raise HTTPException(429, "too many requests; wait a moment", {"retry-after": "1"})
        if len(self._full_at) > 100_000:
            self._full_at = {each: at for each, at in self._full_at.items() if at > now}
        self._full_at[key] = full_at


def bearer(request: Request) -> str:
    """The request's token. Pages keep it in the link's fragment, which no server or log sees."""
    token = request.headers.get("authorization", "").removeprefix("Bearer ")
    return token if token.isascii() and len(token) <= 64 else ""


def is_token(given: str, wanted: str) -> bool:
    return secrets.compare_digest(given, wanted)
