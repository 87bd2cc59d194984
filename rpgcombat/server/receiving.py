"""Refuses a request's body that is too large, or that the disk cannot take, before Django is asked."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from typing import Any

from daphne.http_protocol import HTTPFactory, WebRequest
from django.http import HttpRequest, parse_cookie
from django.template.loader import render_to_string
from django.utils import translation

from ..community.views import not_saved
from ..settings import BODY_LIMIT_MB
from ..write_failures import LASTING, Cause, cause_of, disk_trouble
from . import reactor

logger = logging.getLogger(__name__)

BODY_LIMIT = BODY_LIMIT_MB * 1024 * 1024
LINGER_SECONDS = 60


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
