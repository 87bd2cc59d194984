"""How many requests a visitor may make in a minute. Each process counts for itself, with no database."""

import logging
import math
import threading
from collections import Counter
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse

from . import proxy

logger = logging.getLogger(__name__)

Handler = Callable[[HttpRequest], HttpResponse]
Receive = Callable[[], Awaitable[dict[str, object]]]
Send = Callable[[dict[str, object]], Awaitable[None]]
Application = Callable[[dict[str, Any], Receive, Send], Awaitable[None]]

WINDOW_SECONDS = 60
SIGN_IN_COST = 20  # checking a password takes as long as many pages


class RequestCounter:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._spent: Counter[proxy.Address] = Counter()
        self._ends = -math.inf

    def wait(self, visitor: proxy.Address | None, cost: int = 1) -> int:
        """Counts a request. Returns 0 if it may go ahead, or else the seconds to wait."""
        limit: int = settings.RATE_LIMIT
        if not limit or visitor is None or visitor.is_loopback:
            return 0
        with self._lock:
            now = monotonic()
            if now >= self._ends:
                self._spent.clear()
                self._ends = now + WINDOW_SECONDS
            before = self._spent[visitor]
            self._spent[visitor] += cost
            seconds = math.ceil(self._ends - now)
        if before < limit <= before + cost:
            logger.warning("%s reached the limit of %d requests a minute", visitor, limit)
        return seconds if before >= limit else 0


tally = RequestCounter()


def limit_pages(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        with_a_password = map(reverse, (settings.LOGIN_URL, "community:account"))
        cost = SIGN_IN_COST if request.method == "POST" and request.path in with_a_password else 1
        if seconds := tally.wait(proxy.visitor_of(request), cost):
            page = render_to_string("429.html", {"seconds": seconds})
            return HttpResponse(page, status=429, headers={"Retry-After": str(seconds)})
        return get_response(request)

    return middleware


def limit_sockets(sockets: Application) -> Application:
    """Opening a socket counts as a request. A page whose socket is refused tries again by itself."""

    async def application(scope: dict[str, Any], receive: Receive, send: Send) -> None:
        if tally.wait(proxy.visitor_of_socket(scope)):
            await receive()
            await send({"type": "websocket.close"})
        else:
            await sockets(scope, receive, send)

    return application
