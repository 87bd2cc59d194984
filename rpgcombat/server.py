"""Daphne, mended where its defaults would hurt a small site.

Importing this module installs Twisted's reactor, so only `rpgcombat serve` does.
"""

import asyncio
import gc
import logging
import os
import threading
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from typing import Any

from daphne.server import Server  # isort: skip  (first, since it chooses the reactor)
from channels.db import aclose_old_connections
from daphne.endpoints import build_endpoint_description_strings
from daphne.http_protocol import HTTPFactory, WebRequest
from django.http import HttpRequest, parse_cookie
from django.template.loader import render_to_string
from django.utils import translation
from twisted.internet import reactor as _reactor
from twisted.internet.defer import Deferred

from .community.views import not_saved
from .settings import BODY_LIMIT_MB
from .sockets import CrowdSocket, unsent
from .write_failures import LASTING, Cause, cause_of, disk_trouble

logger = logging.getLogger(__name__)
reactor: Any = _reactor  # a module that replaces itself with an object

BODY_LIMIT = BODY_LIMIT_MB * 1024 * 1024
LINGER_SECONDS = 60
SHUTDOWN_SECONDS = 10
STALL_SECONDS = 60
UNSENT_LIMIT = 256 * 1024
BACKLOG = 2048  # after a restart every page reconnects at once, and Twisted queues only 50


class CappedRequest(WebRequest):
    """Daphne stores a whole body before Django sees it. This answers 413 instead, and stores nothing.

    A body of over 100 KB goes to a temporary file, so a full or read-only disk is met here first.
    """

    channel: Any
    content: Any
    received = 0
    refused = False

    def gotLength(self, length: int | None) -> None:
        if length is not None and length > BODY_LIMIT:
            self._refuse()
        else:
            with self._storing():
                super().gotLength(length)

    def handleContentChunk(self, data: bytes) -> None:
        self.received += len(data)
        if self.refused:
            return
        if self.received > BODY_LIMIT:  # a chunked body announces no length
            self._refuse()
        else:
            with self._storing():
                super().handleContentChunk(data)
                self.content.flush()

    def requestReceived(self, command: bytes, path: bytes, version: bytes) -> None:
        if self.refused:
            self.channel.loseConnection()
        else:
            super().requestReceived(command, path, version)

    @contextmanager
    def _storing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            # Python says only "not found" when no temporary folder takes a file.
            if not (cause := cause_of(error) or disk_trouble()):
                raise
            logger.error("An upload could not be received, %s: %s", cause, error, extra=LASTING)
            self._refuse(cause)

    def _refuse(self, cause: Cause | None = None) -> None:
        """Without a cause, it is too large."""
        self.refused = True
        if self.content:
            with suppress(OSError):
                self.content.close()
        self.content = BytesIO()
        self.requestHeaders.removeHeader(b"Expect")  # or Twisted would answer "100 Continue" too
        with translation.override(self._language()):
            if cause:
                status, template = b"503 Service Unavailable", "community/not_saved.html"
                context = not_saved.words(cause) | {"was_a_form": True}
            else:
                status, template, context = b"413 Content Too Large", "413.html", {"megabytes": BODY_LIMIT_MB}
            page = render_to_string(template, context).encode()
        self.channel.write(
            b"HTTP/1.1 %s\r\nContent-Type: text/html; charset=utf-8\r\n"
            b"Connection: close\r\nContent-Length: %d\r\n\r\n%s" % (status, len(page), page)
        )
        # A browser reads the answer only after sending everything; hanging up now would hide it.
        reactor.callLater(LINGER_SECONDS, self.channel.transport.loseConnection)

    def _language(self) -> str:
        request = HttpRequest()
        request.META["HTTP_ACCEPT_LANGUAGE"] = (self.getHeader(b"Accept-Language") or b"").decode("latin-1")
        request.COOKIES = parse_cookie((self.getHeader(b"Cookie") or b"").decode("latin-1"))
        return translation.get_language_from_request(request)


class CappedFactory(HTTPFactory):
    def buildProtocol(self, addr: object) -> Any:
        protocol = super().buildProtocol(addr)
        protocol.requestFactory = CappedRequest
        return protocol


async def _at_the_readers_pace(request: Any, sending: Awaitable[None]) -> None:
    """Daphne takes an answer as fast as it comes, and keeps in memory all that has not been read."""

    def is_behind() -> bool:
        return request.channel is not None and unsent(request.transport) > UNSENT_LIMIT

    await sending
    if not is_behind():
        return
    await aclose_old_connections()
    try:
        async with asyncio.timeout(STALL_SECONDS):
            while is_behind():
                await asyncio.sleep(0.02)
    except TimeoutError:
        request.transport.abortConnection()
        await asyncio.Future()  # until Django hears of it


def _exit_within(seconds: float) -> None:
    """A request may never end. Its transaction is then rolled back."""

    def force() -> None:
        logger.error("Some work had not ended after %s seconds, so the server was stopped by force.", seconds)
        os._exit(1)

    deadline = threading.Timer(seconds, force)
    deadline.daemon = True
    deadline.start()


class SiteServer(Server):
    failure: OSError | None = None

    def listen_success(self, port: Any) -> None:
        port.factory = CappedFactory(self)  # Daphne has no option for its request class
        self.ws_factory.protocol = CrowdSocket
        super().listen_success(port)

    def listen_error(self, failure: Any) -> None:
        self.failure = getattr(failure.value, "socketError", failure.value)
        self.stop()

    def handle_reply(self, protocol: Any, message: dict[str, object]) -> Coroutine[None, None, None]:
        sending: Coroutine[None, None, None] = super().handle_reply(protocol, message)
        return _at_the_readers_pace(protocol, sending) if message.get("more_body") else sending

    def kill_all_applications(self) -> object:
        """Hangs up on everyone, then waits for every application, since a request's thread needs the loop.

        Daphne waits only for the first to end. A request stops by itself, as when its visitor leaves.
        """
        _exit_within(SHUTDOWN_SECONDS)
        reactor.disconnectAll()
        running = []
        for protocol, entry in self.connections.items():
            if application := entry.get("application_instance"):
                running.append(application)
                if not isinstance(protocol, WebRequest):
                    application.cancel()
        return Deferred.fromFuture(asyncio.gather(*running, return_exceptions=True))


def run(
    application: object,
    host: str,
    port: int,
    greeting: Callable[[int], str],
    background: Callable[[], Coroutine[None, None, None]] | None = None,
) -> None:
    """Serves until SIGTERM or Ctrl-C, or raises OSError.

    Once the port listens, it prints `greeting(port)` and starts `background`.
    """

    def start_background(work: Coroutine[None, None, None]) -> None:
        task = asyncio.ensure_future(work)
        reactor.addSystemEventTrigger("before", "shutdown", task.cancel)

    def ready() -> None:
        gc.freeze()  # what is loaded by now stays, and looking through it would hold up a push
        if background:
            reactor.callWhenRunning(start_background, background())
        # Printing waits for the signal handlers, so that whoever reads it can stop the server cleanly.
        reactor.callWhenRunning(print, greeting(server.listening_addresses[0][1]), flush=True)

    endpoints = build_endpoint_description_strings(host=host, port=port)
    server = SiteServer(
        application,
        endpoints=[f"{one}:backlog={BACKLOG}" for one in endpoints],
        websocket_handshake_timeout=20,  # the last of a crowd waits for the others
        websocket_timeout=-1,  # by default a socket is closed after a day, and a round may take a week
        action_logger=None,  # no access log: some addresses are private links
        ready_callable=ready,
    )
    server.run()
    if server.failure:
        raise server.failure
