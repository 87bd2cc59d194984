"""The socket of a dashboard, a player's page or a log. It only pushes: commands are ordinary POSTs."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from urllib.parse import parse_qs, urlsplit

from asgiref.typing import ASGIReceiveCallable, ASGISendCallable, Scope
from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.routing import URLRouter
from channels.sessions import CookieMiddleware
from django.conf import settings
from django.http.request import split_domain_port, validate_host
from django.urls import path, re_path

from . import admission, feed
from .readings import Audience


class CombatConsumer(AsyncWebsocketConsumer):
    # The feed subscribes once for all of them.
    channel_layer_alias = None  # type: ignore[assignment]
    combat_id: int | None = None
    audience: Audience
    admitted_by: str

    async def dispatch(self, message: Mapping[str, object]) -> None:
        """Channels would first queue for the database's thread, which `connect` does only if it must."""
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        if _from_our_pages(self.scope["headers"]):
            self.combat_id = await self._admit(**self.scope["url_route"]["kwargs"])
        if self.combat_id is None:
            await self.close()  # type: ignore[no-untyped-call]
            return
        await self.accept()  # type: ignore[no-untyped-call]
        feed.watch(self.combat_id, self)

    async def _admit(self, pk: int = 0, slug: str = "", token: str = "") -> int | None:
        asked = parse_qs(self.scope["query_string"].decode("latin-1")).get("language", [""])[0]
        self.audience = Audience(
            bool(pk), asked if asked in dict(settings.LANGUAGES) else settings.LANGUAGE_CODE
        )
        if pk:
            self.admitted_by = self.scope["cookies"].get(settings.SESSION_COOKIE_NAME, "")
            return await admission.as_gm(self.admitted_by, pk)
        self.admitted_by = token or slug
        return await admission.by_link(slug, token)

    async def push(self, message: str) -> None:
        await self.base_send({"type": "websocket.send", "text": message})

    async def __call__(self, scope: Scope, receive: ASGIReceiveCallable, send: ASGISendCallable) -> None:
        """Daphne cancels a consumer without a word at times, so leaving cannot wait for `disconnect`."""
        try:
            await super().__call__(scope, receive, send)  # type: ignore[no-untyped-call]
        finally:
            if self.combat_id is not None:
                feed.leave(self.combat_id, self)


async def _refuse(
    scope: Scope, receive: ASGIReceiveCallable, send: Callable[[dict[str, str]], Awaitable[None]]
) -> None:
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


_consumer = CombatConsumer.as_asgi()  # type: ignore[no-untyped-call]
sockets = URLRouter(
    [
        path("combats/<int:pk>/socket/", CookieMiddleware(_consumer)),
        path("play/<slug:token>/socket/", _consumer),
        path("log/<slug:slug>/socket/", _consumer),
        re_path("", _refuse),  # type: ignore[arg-type]
    ]
)
