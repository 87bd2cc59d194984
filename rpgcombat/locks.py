"""What keeps a site's processes from migrating together, or restoring under a running server."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError, connection

ADVISORY_KEY = int.from_bytes(b"rpgcomba")


@contextmanager
def migrating() -> Iterator[None]:
    """Waits for whoever else is changing or copying the tables."""
    if connection.vendor != "postgresql":
        with _file_lock("migrating.lock", "EXCLUSIVE"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_KEY])
    try:
        yield
    finally:
        with suppress(DatabaseError), connection.cursor() as cursor:  # a lost connection holds no lock
            cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_KEY])


@contextmanager
def serving() -> Iterator[None]:
    """Any number of workers may hold this, once a restore has finished."""
    with _file_lock("serving.lock", "DEFERRED"):
        yield


@contextmanager
def not_serving() -> Iterator[None]:
    with _file_lock("serving.lock", "EXCLUSIVE", refusal="The site is running. Stop every worker first."):
        yield


@contextmanager
def _file_lock(name: str, mode: str, refusal: str = "") -> Iterator[None]:
    """An empty SQLite file is a lock that works on every system, and that a killed process lets go of."""
    file = settings.DATA_DIR / name
    with closing(sqlite3.connect(file, timeout=0.5, isolation_level=None)) as lock:
        while True:  # in short waits, since Ctrl-C does not interrupt one
            try:
                lock.execute(f"BEGIN {mode}")
                lock.execute("SELECT * FROM sqlite_master")
                break
            except sqlite3.OperationalError as error:
                if error.sqlite_errorname != "SQLITE_BUSY":
                    raise
                if refusal:
                    raise CommandError(refusal) from None
                lock.rollback()
        yield
