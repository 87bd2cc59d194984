"""Django's ASGI handler, mended so that every request gives its database connection back."""

import asyncio
import logging
import threading
from typing import IO, Any

from asgiref.sync import sync_to_async
from asgiref.typing import ASGIReceiveCallable, ASGIReceiveEvent, ASGISendCallable, Scope
from django.core.handlers.asgi import ASGIHandler
from django.core.handlers.exception import response_for_exception
from django.db import close_old_connections
from django.http import HttpRequest, HttpResponseBadRequest, HttpResponseBase

from .community.heavy_work import VISITOR_LEFT

# Daphne would say so every second of a request that outlives its visitor, and it is no longer true.
logging.getLogger("daphne.server").addFilter(
    lambda record: not ("was killed" in str(record.msg) and "clientproto=HTTP" in record.getMessage())
)


class Handler(ASGIHandler):
    async def __call__(self, scope: Any, receive: ASGIReceiveCallable, send: ASGISendCallable) -> None:
        """Ten seconds after a visitor has left, Daphne cancels this, and does so again every second.

        That cannot stop the request's thread. It would only drop Django's clean-up, which waits for that
        thread. Django stops the request by itself, when it hears that the visitor has left.
        """
        left = threading.Event()

        async def listen() -> ASGIReceiveEvent:
            message = await receive()
            if message["type"] == "http.disconnect":
                left.set()
            return message

        request = asyncio.create_task(super().__call__(scope | {VISITOR_LEFT: left}, listen, send))
        while not request.done():
            try:
                await asyncio.wait([request])
            except asyncio.CancelledError:
                left.set()
        request.result()

    async def handle(self, scope: Scope, receive: ASGIReceiveCallable, send: ASGISendCallable) -> None:
        """Django does not clean up after an answer that fails while it is being streamed."""
        try:
            await super().handle(scope, receive, send)
        except Exception:
            await sync_to_async(close_old_connections)()
            raise

    def create_request(self, scope: Any, body_file: IO[bytes]) -> Any:
        """Django lets the error through when a parameter of Content-Type names an unknown charset."""
        try:
            return super().create_request(scope, body_file)
        except ValueError:
            return None, HttpResponseBadRequest()

    async def _get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        """Django would draw an error page in a shared thread, which would take a connection and keep it."""
        try:
            return await super()._get_response_async(request)  # type: ignore[misc, no-any-return]
        except Exception as error:
            return await sync_to_async(response_for_exception)(request, error)
