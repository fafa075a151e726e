"""The play server: one page, one WebSocket and the replays of finished games."""

import asyncio
import ipaddress
import socket
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketClose, WebSocketDisconnect

from evenhand.errors import InputError
from evenhand.web import pages
from evenhand.web.clients import Link
from evenhand.web.lobby import Lobby
from evenhand.web.protocol import MAX_MESSAGE
from evenhand.web.workers import WorkerError

MAX_CONNECTIONS = 1000
_HEADERS = {
    "Content-Security-Policy": "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


class OwnPagesOnly:
    """Refuses other sites' pages, and a name that is not ours, as when one is rebound to us."""

    def __init__(self, app: ASGIApp, origins: Sequence[str]) -> None:
        self._app, self._origins = app, {origin.lower().rstrip("/") for origin in origins}
        self._names = {"localhost", *(urlsplit(origin).hostname for origin in self._origins)}

    def _allows(self, headers: Headers) -> bool:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        own = origin is None or origin.lower() in {f"http://{host}", *self._origins}
        return own and (name in self._names or _is_address(name))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._app
        if scope["type"] != "lifespan" and not self._allows(Headers(scope=scope)):
            text = "Refused. To serve under this name, start the server with --origin URL."
            answer = PlainTextResponse(text, 403) if scope["type"] == "http" else WebSocketClose()
        await answer(scope, receive, send)


async def _write(connection: WebSocket, link: Link) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):  # the reader hears of it too
        while (text := await link.next()) is not None:
            await connection.send_text(text)
        await connection.close()


def application(lobby: Lobby, origins: Sequence[str] = ()) -> Starlette:
    page, links, drawing = pages.render("play", connect="'self'"), set[Link](), asyncio.Lock()
    sources = [
        offer.source | {"bot_titles": {spec: bot["title"] for spec, bot in offer.bots.items()}}
        for offer in lobby.offers
    ]

    async def home(request: Request) -> Response:
        return HTMLResponse(page, headers=_HEADERS)

    async def replay(request: Request) -> Response:
        path = await lobby.on_disk(lobby.ledger.trace_file, request.path_params["id"])
        if path is None:
            return PlainTextResponse("No finished game has this id.", 404, _HEADERS)
        try:
            async with drawing:  # one at a time, so that replays leave workers for the bots
                html = await lobby.workers.run({"trace": str(path), "sources": sources})
        except WorkerError as error:
            return PlainTextResponse(f"This game cannot be replayed: {error}.", 409, _HEADERS)
        return HTMLResponse(html, headers=_HEADERS)

    async def talk(connection: WebSocket) -> None:
        if len(links) >= MAX_CONNECTIONS:
            await connection.close()
            return
        await connection.accept()
        links.add(link := Link())
        writer = asyncio.create_task(_write(connection, link))
        try:
            while (event := await connection.receive())["type"] == "websocket.receive":
                if not link.closed:
                    await lobby.receive(link, event.get("text"))
                await asyncio.sleep(0)  # a flood of messages takes its turn with the rest
        finally:
            links.remove(link)
            lobby.disconnected(link)
            writer.cancel()

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        yield
        await lobby.close()

    return Starlette(
        routes=[Route("/", home), Route("/replay/{id}", replay), WebSocketRoute("/ws", talk)],
        middleware=[Middleware(OwnPagesOnly, origins=origins)],
        lifespan=lifespan,
    )


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=MAX_CONNECTIONS)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        fix = "Choose another --port or --host."
        raise InputError(f"cannot listen on {host}, port {port} ({cause})", fix) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # connections inherit it
    return listener


def run(app: Starlette, listener: socket.socket) -> None:
    config = uvicorn.Config(
        app,
        ws="websockets-sansio",
        ws_max_size=MAX_MESSAGE,
        log_level="warning",
        server_header=False,
        timeout_graceful_shutdown=2,
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
