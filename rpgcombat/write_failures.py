"""Why a write failed, when that is no bug: the database is busy, or the disk is full or read-only."""

import errno
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path

from django.conf import settings

NEARLY_FULL = 1024 * 1024
PROBE_BYTES = 64 * 1024
LASTING = {"lasting": True}
"""The `extra` of a log line that would come again and again while a fault lasts. See `logs.NotAgain`."""


class Cause(StrEnum):
    BUSY = "database busy"
    FULL = "disk full"
    READ_ONLY = "disk read-only"


_ERRNOS = {
    errno.ENOSPC: Cause.FULL,
    errno.EDQUOT: Cause.FULL,
    errno.EFBIG: Cause.FULL,
    errno.EROFS: Cause.READ_ONLY,
}
_NOT_THE_DISK = (errno.EMFILE, errno.ENFILE, errno.ENOMEM)
_SQLSTATES = {
    "25006": Cause.READ_ONLY,  # read_only_sql_transaction
    "40001": Cause.BUSY,  # serialization_failure
    "40P01": Cause.BUSY,  # deadlock_detected
    "53100": Cause.FULL,  # disk_full
    "55P03": Cause.BUSY,  # lock_not_available
    "57014": Cause.BUSY,  # query_canceled, by the host's statement_timeout
}


def cause_of(error: BaseException | None) -> Cause | None:
    """It looks at what led to the error too: a full disk often fails the rollback that follows."""
    return next(filter(None, map(_own_cause, _chain(error))), None)


def disk_trouble() -> Cause | None:
    """What keeps the data folder or the uploads from taking a write at this moment."""
    folders = filter(os.path.isdir, (settings.DATA_DIR, settings.MEDIA_ROOT))
    return next(filter(None, map(_probe, folders)), None)


def _probe(folder: Path) -> Cause | None:
    try:
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(bytes(PROBE_BYTES))  # a quota does not show in the free space
    except OSError as error:
        return None if error.errno in _NOT_THE_DISK else _ERRNOS.get(error.errno or 0, Cause.READ_ONLY)
    return Cause.FULL if shutil.disk_usage(folder).free < NEARLY_FULL else None


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _own_cause(error: BaseException) -> Cause | None:
    if isinstance(error, sqlite3.Error):
        return _sqlite_cause(getattr(error, "sqlite_errorcode", 0) & 0xFF)
    if isinstance(error, PermissionError):
        return disk_trouble()
    if isinstance(error, OSError):
        return _ERRNOS.get(error.errno or 0)
    # By name, since psycopg is installed only with the `cluster` extra.
    if type(error).__name__ == "PoolTimeout":
        return Cause.BUSY
    sqlstate = getattr(error, "sqlstate", "")
    if sqlstate == "42501" and "Read-only file system" in str(error):  # it has no code of its own
        return Cause.READ_ONLY
    return _SQLSTATES.get(sqlstate)


def _sqlite_cause(code: int) -> Cause | None:
    match code:
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return Cause.BUSY
        case sqlite3.SQLITE_FULL:
            return Cause.FULL
        case sqlite3.SQLITE_READONLY:  # a full disk makes `rpgcombat.sqlite` open it so
            return disk_trouble() or Cause.READ_ONLY
        case sqlite3.SQLITE_IOERR | sqlite3.SQLITE_CANTOPEN:
            return disk_trouble()
    return None
