"""Daphne's WebSocket, made cheap for a crowd that all gets the same message."""

from functools import lru_cache
from typing import Any

from autobahn.websocket.protocol import PreparedMessage
from daphne.ws_protocol import WebSocketProtocol

from .sending import unsent

UNREAD_LIMIT = 1024 * 1024


@lru_cache(maxsize=4)
def _framed(text: str) -> bytes:
    return PreparedMessage(text.encode(), isBinary=False, applyMask=False, doNotCompress=True).payloadHybi


class CrowdSocket(WebSocketProtocol):
    transport: Any

    def onOpen(self) -> None:
        super().onOpen()
        self.transport.unregisterProducer()  # or it would keep the HTTP request that opened the socket

    def serverSend(self, content: Any, binary: bool = False) -> None:
        if self.state in (self.STATE_CLOSING, self.STATE_CLOSED):
            return  # Daphne would raise, and the viewers after this one would get nothing
        if binary or self.state != self.STATE_OPEN:
            super().serverSend(content, binary)
        else:
            self._write(_framed(content))

    def _write(self, frame: bytes) -> None:
        """Straight to the network if nothing is waiting: Twisted would first ask whether there is room."""
        out = self.transport
        unread = unsent(out)
        if unread > UNREAD_LIMIT:  # once dropped, its page reconnects and catches up
            self.dropConnection(abort=True)
            return
        sent = 0 if unread or not out.connected else out.writeSomeData(frame)
        # After an error, Twisted tries again, and then closes the connection.
        out.write(frame[sent:] if isinstance(sent, int) else frame)
