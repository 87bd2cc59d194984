"""Each request has a thread of its own, so Django would open the database anew for each.

That means reading the whole schema, and the last connection to close also copies the log into the file.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Connection, Cursor
from time import monotonic
from typing import Any
from weakref import WeakSet

from . import read_only

MOST_IDLE = 4
RENEWAL_SECONDS = 60
"""So that the file never stays far behind its log."""


class Pool:
    """Idle connections. They were all opened under the same `conditions`, and go when those change."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[Connection] = []
        self._conditions: object = None
        self._room = 0

    @contextmanager
    def in_use(self) -> Iterator[None]:
        self._room = MOST_IDLE
        try:
            yield
        finally:
            self._room = 0
            self.take(None)

    def take(self, conditions: object) -> Connection | None:
        with self._lock:
            if conditions != self._conditions:
                self._conditions = conditions
                while self._idle:
                    self._idle.pop().close()
            return self._idle.pop() if self._idle else None

    def keep(self, connection: Connection, conditions: object) -> bool:
        with self._lock:
            if kept := conditions == self._conditions and len(self._idle) < self._room:
                self._idle.append(connection)
            return kept


pool = Pool()


def _conditions(file: Path) -> object:
    """An open connection would not notice that its file was replaced, or made read-only, or writable."""
    try:
        inode = file.stat().st_ino
    except OSError:
        return object()
    writable = os.access(file, os.W_OK), os.access(file.parent, os.W_OK)
    return file, inode, writable, monotonic() // RENEWAL_SECONDS


class DatabaseWrapper(read_only.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        self._opened_under = _conditions(Path(conn_params["database"]))
        self._cursors: WeakSet[Cursor] = WeakSet()
        return pool.take(self._opened_under) or super().get_new_connection(conn_params)

    def create_cursor(self, name: str | None = None) -> Any:
        self._cursors.add(cursor := super().create_cursor(name))
        return cursor

    def _close(self) -> None:
        if not (self.reads_only or self.in_atomic_block or self.connection.in_transaction):
            for cursor in self._cursors:  # one that is half read would show the next request the past
                cursor.close()
            if pool.keep(self.connection, self._opened_under):
                return
        super()._close()
