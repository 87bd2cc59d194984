"""In WAL mode even a reader writes: it makes the log, `-wal`, and the log's index, `-shm`.

If the disk refuses, the database is opened to read only. Such a connection lasts for one request, so the site
recovers as soon as the disk does.
"""

import os
import sqlite3
import threading
from pathlib import Path
from typing import Any
from weakref import WeakSet

from django.db.backends.sqlite3 import base

from ..write_failures import Cause, cause_of, disk_trouble

DRAIN_SECONDS = 2

_opening = threading.Condition()
_readers: "WeakSet[DatabaseWrapper]" = WeakSet()
"""A process's connections share one index. While one has it to read only, no new one could write."""


def _would_keep_the_log(reader: sqlite3.Connection) -> bool:
    """On closing, a connection that thinks itself alone copies the log into the file, and deletes the log.

    A reader fails to, unless it found no commit there. It would then delete all that was committed since.
    """
    try:
        reader.execute("PRAGMA wal_checkpoint")
    except sqlite3.OperationalError:
        return True
    return False


class DatabaseWrapper(base.DatabaseWrapper):
    init_commands: list[str]
    reads_only = False
    _unguarded_since: int | None = None

    def get_connection_params(self) -> dict[str, Any]:
        params: dict[str, Any] = super().get_connection_params()
        # Django would leave the connection open when one of them fails.
        self._pragmas, self.init_commands = self.init_commands, []
        return params

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        with _opening:
            if self._is_worth_trying_to_write():
                try:
                    return self._open(conn_params, *self._pragmas)
                except sqlite3.OperationalError as error:
                    if cause_of(error) not in (Cause.FULL, Cause.READ_ONLY) or not self._file().exists():
                        raise
            connection = self._open_to_read(conn_params)
            self.reads_only = True
            _readers.add(self)
            return connection

    def check_undisturbed(self) -> None:
        """For a long read. Without SQLite's locks, a disk that recovers may be written under it."""
        if self._unguarded_since and self._unguarded_since != self._file().stat().st_mtime_ns:
            raise sqlite3.OperationalError("it changed while it was being read; try again")

    def _close(self) -> None:
        super()._close()  # type: ignore[misc]
        if self.reads_only:
            self.reads_only, self._unguarded_since = False, None
            with _opening:
                _readers.discard(self)
                _opening.notify_all()

    def _is_worth_trying_to_write(self) -> bool:
        if not os.access(self._file(), os.W_OK) and self._file().exists():
            return False
        return not _readers or (not disk_trouble() and _opening.wait_for(lambda: not _readers, DRAIN_SECONDS))

    def _open_to_read(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        def opened(options: str, *pragmas: str) -> sqlite3.Connection:
            address = f"{self._file().as_uri()}?mode=ro&{options}"
            return self._open(conn_params | {"database": address}, *pragmas, "PRAGMA schema_version")

        has_log = self._file("-wal").exists()
        if has_log and self._file("-shm").exists():
            return opened("readonly_shm=1")
        self._unguarded_since = self._file().stat().st_mtime_ns
        if has_log and self._file("-wal").stat().st_size:  # `immutable` would miss the commits that it holds
            connection = opened("vfs=unix-none", "PRAGMA locking_mode=EXCLUSIVE")
            if _would_keep_the_log(connection):
                return connection
            connection.close()
        return opened("immutable=1")

    def _open(self, conn_params: dict[str, Any], *pragmas: str) -> sqlite3.Connection:
        connection: sqlite3.Connection = super().get_new_connection(conn_params)
        try:
            for pragma in pragmas:
                connection.execute(pragma)
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def _file(self, suffix: str = "") -> Path:
        return Path(f"{self.settings_dict['NAME']}{suffix}").absolute()
