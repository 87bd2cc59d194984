"""The socket of a dashboard, a player's page or a log. It only pushes: commands are ordinary POSTs."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qs, urlsplit

from asgiref.typing import ASGIReceiveCallable, Scope
from channels.routing import URLRouter
from channels.sessions import CookieMiddleware
from django.conf import settings
from django.http.request import split_domain_port, validate_host
from django.urls import path, re_path

from . import admission, feed
from .readings import Audience

Send = Callable[[dict[str, object]], Awaitable[None]]


@dataclass(eq=False, slots=True)
class Socket:
    audience: Audience
    admitted_by: str
    send: Send

    async def push(self, message: str) -> None:
        await self.send({"type": "websocket.send", "text": message})

    async def close(self, code: int) -> None:
        await self.send({"type": "websocket.close", "code": code})


async def _follow(scope: dict[str, Any], receive: ASGIReceiveCallable, send: Send) -> None:
    """Not a consumer of Channels', which keeps a second task for each socket."""
    await receive()
    address = scope["url_route"]["kwargs"]
    pk, slug, token = address.get("pk"), address.get("slug", ""), address.get("token", "")
    key = scope["cookies"].get(settings.SESSION_COOKIE_NAME, "") if pk else token or slug
    combat_id = None
    if _from_our_pages(scope["headers"]):
        combat_id = await (admission.as_gm(key, pk) if pk else admission.by_link(slug, token))
    if combat_id is None:
        await send({"type": "websocket.close"})
        return
    await send({"type": "websocket.accept"})
    feed.watch(combat_id, socket := Socket(Audience(bool(pk), _language(scope)), key, send))
    try:
        while (await receive())["type"] != "websocket.disconnect":
            pass
    finally:  # Daphne cancels an application without a word at times
        feed.leave(combat_id, socket)


def _language(scope: dict[str, Any]) -> str:
    asked = parse_qs(scope["query_string"].decode("latin-1")).get("language", [""])[0]
    return asked if asked in dict(settings.LANGUAGES) else settings.LANGUAGE_CODE


async def _refuse(scope: Scope, receive: ASGIReceiveCallable, send: Send) -> None:
    await receive()
    await send({"type": "websocket.close"})


def _from_our_pages(raw_headers: Iterable[tuple[bytes, bytes]]) -> bool:
    """The whole origin counts, scheme and port too: another site must not borrow a GM's cookies."""
    headers = {name: value.decode("latin-1") for name, value in raw_headers}
    origin, host = headers.get(b"origin", ""), headers.get(b"host", "")
    if origin and origin == settings.PUBLIC_URL:
        return True
    domain, _port = split_domain_port(host)
    if domain == urlsplit(settings.PUBLIC_URL).hostname and settings.PUBLIC_URL.startswith("https:"):
        return False
    return origin == f"http://{host}" and validate_host(domain, settings.ALLOWED_HOSTS)


sockets = URLRouter(
    [
        path("combats/<int:pk>/socket/", CookieMiddleware(_follow)),
        path("play/<slug:token>/socket/", _follow),  # type: ignore[arg-type]
        path("log/<slug:slug>/socket/", _follow),  # type: ignore[arg-type]
        re_path("", _refuse),  # type: ignore[arg-type]
    ]
)
