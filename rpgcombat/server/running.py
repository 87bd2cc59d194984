"""Starts the server, and stops it."""

import asyncio
import gc
import logging
import os
import threading
from collections.abc import Callable, Coroutine
from typing import Any

from daphne.endpoints import build_endpoint_description_strings
from daphne.http_protocol import WebRequest
from daphne.server import Server
from twisted.internet.defer import Deferred

from . import reactor
from .receiving import CappedFactory
from .sending import at_the_readers_pace
from .sockets import CrowdSocket

logger = logging.getLogger(__name__)

SHUTDOWN_SECONDS = 10
BACKLOG = 2048  # after a restart every page reconnects at once, and Twisted queues only 50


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
        return at_the_readers_pace(protocol, sending) if message.get("more_body") else sending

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
